package jsonrecord

import (
	"errors"
	"strconv"
	"unsafe"

	"runnel.example/runnel/expression/jsonpath"
	"runnel.example/runnel/expression/jsontext"
	"runnel.example/runnel/record"
)

var errNotUTF8 = errors.New("it is not UTF-8, so JSON cannot hold it")

// encoder prints records.
type encoder struct {
	jsontext.Printer
	formats                   record.Formats
	scientific                bool
	writesNull, writesMissing bool
	// copies says that a record's source may stand for it.
	copies bool
	// raw has records written with the fields and the values that they have, whatever the schema.
	raw bool

	layouts map[[2]*record.Schema]*layout
	columns int
	last    *layout
	scratch []byte
	doc     jsonpath.Document
}

func (e *encoder) record(r *record.Record, schema *record.Schema) error {
	if e.raw {
		schema = r.Schema
	}
	l := e.last
	if l == nil || l.from != r.Schema || l.to != schema {
		l = e.layoutOf(r.Schema, schema)
		e.last = l
	}
	if l.copies {
		if source := r.Source(); source != nil {
			return e.copySource(source, schema)
		}
	}
	e.OpenObject()
	skip := 1 // the first key's comma
	for i := range l.columns {
		c := &l.columns[i]
		v := &c.field.Default
		if c.source >= 0 && r.Values[c.source].Kind() != record.KindMissing {
			v = &r.Values[c.source]
		} else if e.raw || v.IsNull() && !e.writesMissing {
			continue
		}
		switch {
		case v.IsNull() && !e.writesNull:
			continue
		case c.key == "":
			return record.InField(c.field.Name, errNotUTF8)
		case e.Pretty:
			e.Name(c.field.Name, skip == 1)
		default:
			e.Out = append(e.Out, c.key[skip:]...)
		}
		skip = 0
		if err := e.value(v, c.field.Type); err != nil {
			return record.InField(c.field.Name, err)
		}
	}
	e.CloseObject(skip == 1)
	return nil
}

// value writes a value as one of a type, or as it is if that is nil.
func (e *encoder) value(v *record.Value, t *record.Type) (err error) {
	k := v.Kind()
	if e.raw {
		t = nil
	}
	if t != nil && (k != t.Kind || k == record.KindEnum) && !v.IsNull() {
		var converted record.Value
		if converted, t, err = e.convert(*v, t); err != nil {
			return err
		}
		v, k = &converted, converted.Kind()
	}
	switch k {
	case record.KindMissing, record.KindNull:
		e.Out = append(e.Out, "null"...)
	case record.KindBoolean:
		e.Out = strconv.AppendBool(e.Out, v.Bool())
	case record.KindByte, record.KindShort, record.KindInt, record.KindLong:
		e.Out = strconv.AppendInt(e.Out, v.Int(), 10)
	case record.KindFloat, record.KindDouble:
		e.floating(v.Float(), k)
	case record.KindBigInt, record.KindDecimal:
		e.decimal(v.Text())
	case record.KindTimestamp, record.KindDate, record.KindTime:
		e.temporal(*v)
	case record.KindBytes:
		printBytes(&e.Printer, v.Text())
	case record.KindRecord, record.KindArray, record.KindMap:
		return e.nested(*v, t)
	default:
		if !e.String(v.Text()) {
			return errNotUTF8
		}
	}
	return nil
}

// convert also returns the alternative that it chose. A value stays what it is if the choice allows.
func (e *encoder) convert(v record.Value, t *record.Type) (record.Value, *record.Type, error) {
	if t.Kind == record.KindChoice {
		if same := only(t, v.Kind()); same != nil && same.Kind != record.KindEnum {
			return v, same, nil
		}
		if chosen, converted, err := e.formats.Choose(v, t); err == nil {
			return converted, chosen, nil
		}
	}
	v, err := e.formats.Convert(v, t)
	return v, t, err
}

func (e *encoder) temporal(v record.Value) {
	if e.formats.Pattern(v.Kind()) == nil {
		e.Out = e.formats.AppendText(e.Out, v)
		return
	}
	e.scratch = e.formats.AppendText(e.scratch[:0], v)
	e.String(unsafe.String(unsafe.SliceData(e.scratch), len(e.scratch)))
}

func (e *encoder) nested(v record.Value, t *record.Type) error {
	if t == nil {
		t = v.Kind().Type()
	}
	switch r := v.Record(); {
	case r != nil && t.Schema != nil:
		return e.record(r, t.Schema)
	case r != nil:
		return e.record(r, r.Schema)
	case v.Kind() == record.KindArray:
		e.OpenArray()
		elements := v.Array()
		for i := range elements {
			e.Element(i == 0)
			if err := e.value(&elements[i], t.Elem); err != nil {
				return record.InField("["+strconv.Itoa(i)+"]", err)
			}
		}
		e.CloseArray()
		return nil
	}
	e.OpenObject()
	entries := v.Map()
	for i := range entries {
		err := errNotUTF8
		if e.Name(entries[i].Key, i == 0) {
			err = e.value(&entries[i].Value, t.Elem)
		}
		if err != nil {
			return record.InField(entries[i].Key, err)
		}
	}
	e.CloseObject(len(entries) == 0)
	return nil
}

func printBytes(p *jsontext.Printer, data string) {
	p.OpenArray()
	for i := range len(data) {
		p.Element(i == 0)
		p.Out = strconv.AppendInt(p.Out, int64(int8(data[i])), 10)
	}
	p.CloseArray()
}
