package freeform

import (
	"errors"
	"iter"
	"time"
	"unicode/utf8"
	"unsafe"

	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// fields shows a record to an expression, in front of the FlowFile's attributes.
type fields struct {
	record     record.Record
	attributes expression.Attributes
	texts      *texts
	// err is for a field that was asked for and is no text.
	err error
	// asked is the names that the last record of this schema was asked for, in order. The next will
	// mostly be asked the same, which spares looking them up. turn counts the present one's.
	asked []askedName
	turn  int
}

type askedName struct {
	name  string
	index int
}

func (f *fields) show(r record.Record) {
	if r.Schema != f.record.Schema {
		f.asked = f.asked[:0]
	}
	f.record, f.turn = r, 0
}

func (f *fields) get(name string) record.Value {
	if f.turn == len(f.asked) || f.asked[f.turn].name != name {
		f.asked = append(f.asked[:f.turn], askedName{name, f.record.Schema.Index(name)})
	}
	index := f.asked[f.turn].index
	if f.turn++; index < 0 {
		return record.Value{}
	}
	return f.record.Values[index]
}

var errNotText = errors.New("its bytes are not UTF-8, so it cannot be written as text")

func (f *fields) Lookup(name string) (string, bool) {
	switch v := f.get(name); {
	case v.Kind() == record.KindBytes && !utf8.ValidString(v.Text()):
		f.err = record.InField(name, errNotText)
	case !v.IsNull():
		return f.texts.of(v), true
	case f.attributes != nil:
		return f.attributes.Lookup(name)
	}
	return "", false
}

func (f *fields) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		s := f.record.Schema
		for i, field := range s.Fields {
			if !yield(field.Name) {
				return
			}
			for _, alias := range field.Aliases {
				if alias != field.Name && s.Index(alias) == i && !yield(alias) {
					return
				}
			}
		}
		if f.attributes == nil {
			return
		}
		for name := range f.attributes.Names() {
			if s.Index(name) < 0 && !yield(name) {
				return
			}
		}
	}
}

// texts spells values into blocks that are never written over, since an expression may keep a string.
type texts struct{ block []byte }

func (t *texts) of(v record.Value) string {
	if text := v.Text(); text != "" {
		return text
	}
	const blockSize, longestScalar = 4 << 10, 64
	if cap(t.block) < longestScalar {
		t.block = make([]byte, 0, blockSize)
	}
	text := appendValue(t.block, v)
	t.block = text[len(text):]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

func appendValue(dst []byte, v record.Value) []byte {
	zone := time.UTC // which shows the clock of a value that has no zone
	switch v.Kind() {
	case record.KindRecord:
		if source := v.Record().Source(); source != nil {
			return append(dst, source.Text...)
		}
	case record.KindArray:
		dst = append(dst, '[')
		for i, element := range v.Array() {
			if i > 0 {
				dst = append(dst, ", "...)
			}
			dst = appendValue(dst, element)
		}
		return append(dst, ']')
	case record.KindMissing, record.KindNull:
		return append(dst, "null"...)
	case record.KindDate:
		return v.Time(zone).AppendFormat(dst, time.DateOnly)
	case record.KindTime:
		return v.Time(zone).AppendFormat(dst, time.TimeOnly+".999999999")
	case record.KindTimestamp:
		if !v.IsLocal() {
			zone = time.Local
		}
		return v.Time(zone).AppendFormat(dst, time.DateTime+".999999999")
	}
	return record.Formats{}.AppendText(dst, v)
}
