package record

import (
	"fmt"
	"strings"
)

// FieldError is a fault in one field.
type FieldError struct {
	// Path leads to it from the record: "address/lines[2]".
	Path string
	Err  error
}

func (e *FieldError) Error() string { return fmt.Sprintf("field %.200q: %v", e.Path, e.Err) }
func (e *FieldError) Unwrap() error { return e.Err }

// InField says that an error lies in a field, a map's entry, or an element such as "[2]".
func InField(name string, err error) error {
	inner, ok := err.(*FieldError) //nolint:errorlint // only one that says nothing more can be extended
	switch {
	case !ok:
		return &FieldError{name, err}
	case strings.HasPrefix(inner.Path, "["):
		return &FieldError{name + inner.Path, inner.Err}
	}
	return &FieldError{name + "/" + inner.Path, inner.Err}
}

// Malformed is input that cannot be read or written as it stands, however often that is tried.
type Malformed struct {
	// Record and Line count from 1, and are 0 where unknown.
	Record, Line int64
	Err          error
}

func (e *Malformed) Error() string {
	var where []string
	if e.Record > 0 {
		where = append(where, fmt.Sprintf("record %d", e.Record))
	}
	if e.Line > 0 {
		where = append(where, fmt.Sprintf("line %d", e.Line))
	}
	if where == nil {
		return e.Err.Error()
	}
	return strings.Join(where, ", ") + ": " + e.Err.Error()
}

func (e *Malformed) Unwrap() error { return e.Err }
