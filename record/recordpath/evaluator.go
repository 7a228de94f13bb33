package recordpath

import (
	"fmt"
	"strings"
	"time"

	"runnel.example/runnel/expression/jsonpath"
	"runnel.example/runnel/record"
)

// Evaluator runs paths and edits what they select. The zero value is ready. It is for one
// goroutine at a time, and is worth keeping: it reuses its memory and the schemas that it makes.
type Evaluator struct {
	// Zone is that of dates which name none. Nil means the machine's.
	Zone *time.Location
	// Arena, if it is set, gives the memory for edited records and for new arrays and records.
	Arena *record.Arena
	// MatchNull makes * and // select fields that are null too, as renaming a whole schema needs.
	MatchNull bool

	// stack has the results of the nodes that are running.
	stack []*Field
	// blocks has the fields, of which used are taken.
	blocks []*[blockSize]Field
	used   int
	copied int
	// err is the first failure. Nodes carry on after it, with nothing to work on.
	err error

	scratch  []byte
	order    []renaming
	texts    strings.Builder
	schemas  schemaMemo
	document jsonpath.Document
}

const blockSize = 64

// node pushes its results on the evaluator's stack.
type node func(e *Evaluator, at scope)

// scope is what "/" and "." stand for.
type scope struct{ root, current *Field }

// Reset takes back every [Field] that the evaluator has given. Call it for each record.
func (e *Evaluator) Reset() {
	e.stack, e.used, e.copied = e.stack[:0], 0, 0
}

// Release is Reset for an evaluator that is put aside. It lets go of the data it has seen.
func (e *Evaluator) Release() {
	const keptBlocks, keptScratch = 4, 64 << 10
	if len(e.blocks) > keptBlocks || cap(e.scratch) > keptScratch {
		e.blocks, e.stack, e.scratch = nil, nil, nil
	}
	for _, block := range e.blocks {
		clear(block[:])
	}
	e.document = jsonpath.Document{}
	e.Reset()
}

// Select returns what a path selects in a record. A relative path starts at the root.
func (e *Evaluator) Select(p *Path, r *record.Record) ([]*Field, error) {
	return e.SelectFrom(p, r, nil)
}

// SelectFrom is Select with the field that "." stands for.
func (e *Evaluator) SelectFrom(p *Path, r *record.Record, current *Field) ([]*Field, error) {
	e.err = nil
	root := e.root(record.Nested(r))
	if current == nil {
		current = root
	}
	fields := e.run(p.expr, scope{root, current})
	if e.err != nil {
		return nil, e.err
	}
	return fields, nil
}

// Value returns the first value that a path selects, which is missing if there is none. It needs no Reset.
func (e *Evaluator) Value(p *Path, r *record.Record) (record.Value, error) {
	if p.plain != nil {
		v := record.Nested(r)
		for _, m := range p.plain {
			v = m.valueIn(v.Record())
		}
		return v, nil
	}
	defer e.rewind(e.mark())
	fields, err := e.Select(p, r)
	if len(fields) == 0 {
		return record.Value{}, err
	}
	return fields[0].Value, nil
}

func (e *Evaluator) root(v record.Value) *Field {
	f := e.field()
	*f = Field{Value: v, Name: "root", Type: v.Record().Schema.Type(), place: atRoot}
	return f
}

// field returns room for a field, which the caller overwrites.
func (e *Evaluator) field() *Field {
	if e.used == len(e.blocks)*blockSize {
		if e.used >= MaxValues {
			e.fail(fmt.Errorf("the RecordPath selects more than %d values", MaxValues))
			return new(Field)
		}
		e.blocks = append(e.blocks, new([blockSize]Field))
	}
	f := &e.blocks[uint(e.used)/blockSize][uint(e.used)%blockSize]
	e.used++
	return f
}

func (e *Evaluator) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *Evaluator) push(f *Field) {
	if e.err == nil {
		e.stack = append(e.stack, f)
	}
}

// run returns the results of a part, which stay on the stack.
func (e *Evaluator) run(x expr, at scope) []*Field {
	base := len(e.stack)
	x.run(e, at)
	return e.stack[base:len(e.stack):len(e.stack)]
}

// first returns the first result of a part, or nil.
func (e *Evaluator) first(x expr, at scope) (f *Field) {
	base := len(e.stack)
	if fields := e.run(x, at); len(fields) > 0 {
		f = fields[0]
	}
	e.stack = e.stack[:base]
	return f
}

// value is first for a caller who needs no place, so that the fields can be used again.
func (e *Evaluator) value(x expr, at scope) (v record.Value) {
	if !x.literal.IsNull() {
		return x.literal
	}
	before := e.mark()
	if fields := e.run(x, at); len(fields) > 0 {
		v = fields[0].Value
	}
	e.rewind(before)
	return v
}

type mark struct{ stack, used int }

func (e *Evaluator) mark() mark    { return mark{len(e.stack), e.used} }
func (e *Evaluator) rewind(m mark) { e.stack, e.used = e.stack[:m.stack], m.used }

// give pushes a result that has no place in the record.
func (e *Evaluator) give(name string, v record.Value) {
	f := e.field()
	*f = Field{Value: v, Name: name}
	e.push(f)
}

// changed returns a field with another value. As in NiFi it keeps its name and its place.
func (e *Evaluator) changed(f *Field, v record.Value) *Field {
	out := e.field()
	*out = *f
	if out.Value = v; !v.IsNull() {
		out.Type = nil
	}
	return out
}

func (e *Evaluator) formats() record.Formats { return record.Formats{Zone: e.Zone} }

// Text returns a value as functions see it: a date is its milliseconds, and null is empty.
func (e *Evaluator) Text(v record.Value) string {
	if text := v.Text(); text != "" {
		return text
	}
	var room [64]byte
	return e.keep(e.formats().AppendText(room[:0], v))
}

// keep copies text into a chunk that many strings share, and that is never reused.
func (e *Evaluator) keep(text []byte) string {
	const chunk = 4096
	if len(text) > chunk/4 {
		return string(text)
	}
	if e.texts.Cap()-e.texts.Len() < len(text) {
		e.texts = strings.Builder{}
		e.texts.Grow(chunk)
	}
	e.texts.Write(text)
	return e.texts.String()[e.texts.Len()-len(text):]
}

// built keeps what was appended to the scratch buffer.
func (e *Evaluator) built(text []byte) record.Value {
	e.scratch = text
	return record.String(e.keep(text))
}

func (e *Evaluator) values(n int) []record.Value {
	if e.Arena == nil {
		return make([]record.Value, n)
	}
	return e.Arena.Values(n)
}

func (e *Evaluator) entries(n int) []record.Entry {
	if e.Arena == nil {
		return make([]record.Entry, n)
	}
	return e.Arena.Entries(n)
}

func (e *Evaluator) nest(s *record.Schema, values []record.Value) record.Value {
	if e.Arena == nil {
		return record.Nested(&record.Record{Schema: s, Values: values})
	}
	return e.Arena.Nest(record.Record{Schema: s, Values: values})
}
