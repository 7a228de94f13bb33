package recordpath

import (
	"encoding/binary"
	"fmt"
	"strings"

	"runnel.example/runnel/record"
)

// schemaMemo gives records that are edited alike the same schema. An edit of any number of
// fields is one step, so renaming every field of a wide record makes one schema.
type schemaMemo struct {
	known  map[memoKey]*record.Schema
	fields int
	// edit describes the edit in hand.
	edit []byte
	// choices has, for a type, the choice between it and text.
	choices map[*record.Type]*record.Type
}

type memoKey struct {
	base *record.Schema
	typ  *record.Type
	edit string
}

// The kinds of edit.
const (
	opMake byte = iota
	opAdd
	opRemove
	opRename
	opRetype
)

// maxMemoFields bounds the memo, whatever names the data brings.
const maxMemoFields = 20_000

func (m *schemaMemo) begin(op byte) { m.edit = append(m.edit[:0], op) }

func (m *schemaMemo) note(n int, name string) {
	m.edit = append(binary.AppendVarint(binary.AppendVarint(m.edit, int64(n)), int64(len(name))), name...)
}

// get returns what the edit in hand makes of a schema. It asks for the fields only the first time.
func (m *schemaMemo) get(base *record.Schema, typ *record.Type, edited func() []record.Field) (*record.Schema, error) {
	if s := m.known[memoKey{base, typ, string(m.edit)}]; s != nil {
		return s, nil
	}
	fields := edited()
	if len(fields) > record.MaxFields {
		return nil, errTooWide
	}
	taken := make(map[string]bool, len(fields))
	for i := range fields {
		if taken[fields[i].Name] {
			return nil, fmt.Errorf("the record would have two fields named %.100q", fields[i].Name)
		}
		fields[i].Name = strings.Clone(fields[i].Name)
		taken[fields[i].Name] = true
	}
	var id record.Identity
	if base != nil {
		id.Name, id.Namespace = base.Name, base.Namespace
	}
	s := record.Define(id, func(*record.Schema) []record.Field { return fields })
	// A few schemas always fit, however wide.
	if m.known == nil || m.fields > maxMemoFields && len(m.known) >= 64 {
		m.known, m.fields = map[memoKey]*record.Schema{}, 0
	}
	m.known[memoKey{base, typ, string(m.edit)}] = s
	m.fields += len(fields) + 1
	return s, nil
}

func (m *schemaMemo) orText(t *record.Type) *record.Type {
	if m.choices[t] == nil {
		if m.choices == nil || len(m.choices) > 1000 {
			m.choices = map[*record.Type]*record.Type{}
		}
		m.choices[t] = record.ChoiceOf(t, record.KindString.Type())
	}
	return m.choices[t]
}

var errTooWide = fmt.Errorf("a record would have more than %d fields", record.MaxFields)
