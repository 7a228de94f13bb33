package parquet

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"runnel.example/runnel/catalog/internal/avrovalue"
	"runnel.example/runnel/catalog/internal/parquetfile"
	"runnel.example/runnel/record"
)

// maxRecordValues bounds the lists and maps of one record, which a few bytes can make any length.
const maxRecordValues = 16 << 20

var (
	errLevels     = parquetfile.Damaged("its columns disagree on the nesting of the record")
	errColumnEnds = parquetfile.Damaged("the column has fewer rows than its row group")
	errRecordSize = fmt.Errorf("the record has more than 16 million values, or more than %d MB of pages", parquetfile.MaxHeldBytes>>20)
)

// assembler puts values together from the entries of columns. Its methods take the
// repetition level that the first entry of each column must have.
type assembler struct {
	file     *parquetfile.File
	columns  []column
	arena    record.Arena
	decimals avrovalue.Decimals
	// stack has the elements of the lists and maps that are open, whose lengths are not known yet.
	stack []record.Value
	// count is the values of the record so far, and loaded what the file had loaded before it.
	count  int
	loaded int64
	// err is the first fault. What is returned after it means nothing.
	err error
}

func (a *assembler) fail(err error) record.Value {
	if a.err == nil {
		a.err = err
	}
	return record.Value{}
}

// more reports whether a column has another entry.
func (a *assembler) more(c *column) bool { return c.entry < len(c.Def) || a.refill(c) }

func (a *assembler) refill(c *column) bool {
	more, err := c.more(&a.decimals)
	if err != nil {
		c.entry = len(c.Def)
		a.fail(err)
	}
	return more
}

func (a *assembler) value(s *shape, rep byte) record.Value {
	if s.form == formNull {
		return record.Null()
	}
	c := &a.columns[s.first]
	if !a.more(c) {
		return a.fail(errColumnEnds)
	}
	switch def := c.Def[c.entry]; {
	case c.Rep[c.entry] != rep, def < s.def && (!s.optional || def+1 != s.def):
		return a.fail(errLevels)
	case def < s.def:
		a.skip(s, rep, def)
		return record.Null()
	case s.form != formColumn:
		return a.nested(s, rep, def)
	case c.next == len(c.values):
		return a.fail(c.unfit)
	}
	c.entry, c.next = c.entry+1, c.next+1
	return c.values[c.next-1]
}

// skip passes the one entry that each column has for a value that is null or empty.
func (a *assembler) skip(s *shape, rep, def byte) {
	for i := s.first; i < s.end; i++ {
		c := &a.columns[i]
		if !a.more(c) || c.Rep[c.entry] != rep || c.Def[c.entry] != def {
			a.fail(errLevels)
			return
		}
		c.entry++
	}
}

func (a *assembler) nested(s *shape, rep, def byte) record.Value {
	switch s.form {
	case formRecord:
		return a.arena.Nest(a.record(s, rep, nil))
	case formUnion:
		return a.union(s, rep)
	}
	start := len(a.stack)
	if def == s.def {
		a.skip(s, rep, def)
	} else {
		a.elements(s, rep)
	}
	gathered := a.stack[start:]
	a.stack = a.stack[:start]
	switch {
	case a.err != nil:
		return record.Value{}
	case s.form == formMap:
		return a.entries(gathered)
	}
	return record.Array(append(a.arena.Values(len(gathered))[:0], gathered...))
}

// record leaves missing the fields that are marked in unwanted.
func (a *assembler) record(s *shape, rep byte, unwanted []bool) record.Record {
	r := a.arena.Record(s.typ.Schema)
	a.count += len(s.parts)
	for i, part := range s.parts {
		if i < len(unwanted) && unwanted[i] {
			continue
		}
		if r.Values[i] = a.value(part, rep); a.err != nil {
			a.err = record.InField(r.Schema.Fields[i].Name, a.err)
			break
		}
	}
	return r
}

func (a *assembler) union(s *shape, rep byte) record.Value {
	chosen := record.Null()
	for _, member := range s.parts {
		switch v := a.value(member, rep); {
		case a.err != nil:
			return v
		case v.IsNull():
		case !chosen.IsNull():
			return a.fail(errors.New("it has values for two members of its union"))
		default:
			chosen = v
		}
	}
	return chosen
}

// elements puts those of a list on the stack, or the keys and values of a map in turn.
func (a *assembler) elements(s *shape, rep byte) {
	first := &a.columns[s.first]
	for i := 0; ; i++ {
		for _, part := range s.parts {
			v := a.value(part, rep)
			if a.err != nil {
				a.err = record.InField("["+strconv.Itoa(i)+"]", a.err)
				return
			}
			a.stack = append(a.stack, v)
		}
		if a.count += len(s.parts); a.count > maxRecordValues || a.file.Loaded-a.loaded > parquetfile.MaxHeldBytes {
			a.fail(errRecordSize)
			return
		}
		if rep = s.rep; !a.more(first) || first.Rep[first.entry] != rep {
			return
		}
	}
}

// mostScannedKeys is the largest map whose keys are quicker to compare than to hash.
const mostScannedKeys = 16

func (a *assembler) entries(pairs []record.Value) record.Value {
	entries := a.arena.Entries(len(pairs) / 2)
	var seen map[string]bool
	if len(entries) > mostScannedKeys {
		seen = make(map[string]bool, len(entries))
	}
	for i := range entries {
		key := pairs[2*i].Text()
		if pairs[2*i].IsNull() {
			return a.fail(errors.New("the map has a key that is null"))
		} else if key == "" { // it may be a number or a date
			key = pairs[2*i].String()
		}
		if seen[key] || seen == nil && slices.ContainsFunc(entries[:i], func(e record.Entry) bool { return e.Key == key }) {
			return a.fail(fmt.Errorf("the map has the key %.100q twice", key))
		}
		if entries[i] = (record.Entry{Key: key, Value: pairs[2*i+1]}); seen != nil {
			seen[key] = true
		}
	}
	return record.Map(entries)
}
