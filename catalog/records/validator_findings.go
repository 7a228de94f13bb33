package records

import (
	"fmt"
	"strings"

	"runnel.example/runnel/record"
)

type faultKind byte

const (
	missing faultKind = iota
	extra
	unfit
)

// anyElement stands in a path for an index or a key, so that a fault of many elements is told once.
const anyElement = "[]"

const mostFaults = 100

// findings is why records are invalid. It quotes no value, since it goes into provenance.
type findings struct {
	records, invalid int64
	faults           []string
	// more says that there are faults beyond those.
	more bool

	// path leads to the value that is being checked. While quiet is above 0, its faults are not told.
	path  []string
	quiet int
	told  map[string]bool
	key   []byte
}

func (f *findings) enter(name string) { f.path = append(f.path, name) }
func (f *findings) leave()            { f.path = f.path[:len(f.path)-1] }

// require notes a fault unless ok, which it returns.
func (f *findings) require(ok bool, kind faultKind, v record.Value, t *record.Type) bool {
	if !ok {
		f.fault(kind, v, t)
	}
	return ok
}

// fault notes one at the present path.
func (f *findings) fault(kind faultKind, v record.Value, t *record.Type) {
	if f.quiet > 0 || f.more {
		return
	}
	f.key = append(f.key[:0], byte(kind))
	for _, name := range f.path {
		if name != anyElement {
			f.key = append(f.key, '/')
		}
		f.key = append(f.key, name...)
	}
	if f.told[string(f.key)] {
		return
	}
	if f.more = len(f.faults) == mostFaults; f.more {
		return
	}
	if f.told == nil {
		f.told = map[string]bool{}
	}
	f.told[string(f.key)] = true
	f.faults = append(f.faults, fmt.Sprintf("%.200s %s (record %d)", f.key[1:], kind.describe(v, t), f.records))
}

func (kind faultKind) describe(v record.Value, t *record.Type) string {
	switch k := v.Kind(); {
	case kind == missing:
		return "is missing"
	case kind == extra:
		return "is not in the schema"
	case k == t.Kind || k.IsText() && t.Kind.IsText() || k.IsNumber() && t.Kind == record.KindDecimal:
		return fmt.Sprintf("does not fit its %s", t)
	}
	return fmt.Sprintf("is of type %s, not %s", v.Kind(), t)
}

func (f *findings) String() string {
	text := fmt.Sprintf("%d of %d records are invalid: %s", f.invalid, f.records, strings.Join(f.faults, "; "))
	if f.more {
		text += "; and more"
	}
	return text
}
