package protobuf

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unsafe"

	"runnel.example/runnel/record"
)

// finisher does what must wait until all parts of a message have been merged: it fills
// in defaults, demands required fields, and puts what an Any holds in its place.
type finisher struct {
	*decoder
	// lenient lets a required field be absent.
	lenient bool
	// unpacked counts each Any, since the types around one must change with it.
	unpacked int
}

func (f *finisher) message(v *record.Value, m *message, depth int) error {
	if m.isAny {
		return f.unpack(v, depth)
	}
	r := v.Record()
	for i := range m.fields {
		field, value := &m.fields[i], &r.Values[i]
		switch declared := &m.schema.Fields[i]; {
		case value.IsNull() && !declared.Nullable && !f.lenient:
			return record.InField(field.name, record.ErrRequired)
		case value.IsNull() && field.rivals == nil:
			*value = declared.Default
		case !value.IsNull() && field.message != nil && field.message.unfinished:
			before := f.unpacked
			if err := f.members(value, field, depth+1); err != nil {
				return record.InField(field.name, err)
			}
			if f.unpacked > before && !value.IsNull() {
				r.Schema = r.Schema.Replacing(i, field.name, record.TypeOf(*value))
			}
		}
	}
	return nil
}

func (f *finisher) members(v *record.Value, field *field, depth int) error {
	switch {
	case field.isMap:
		for i, e := range v.Map() {
			if err := f.message(&v.Map()[i].Value, field.message.fields[1].message, depth); err != nil {
				return record.InField(e.Key, err)
			}
		}
	case field.repeated:
		for i := range v.Array() {
			if err := f.message(&v.Array()[i], field.message, depth); err != nil {
				return record.InField("["+strconv.Itoa(i)+"]", err)
			}
		}
	default:
		return f.message(v, field.message, depth)
	}
	return nil
}

func (f *finisher) unpack(v *record.Value, depth int) error {
	url, content := v.Record().Get("type_url").Text(), v.Record().Get("value").Text()
	if f.unpacked++; url == "" {
		if content != "" {
			return errors.New("the Any does not say what type it holds")
		}
		*v = record.Null()
		return nil
	}
	name := url[strings.LastIndexByte(url, '/')+1:]
	m := f.schema.messages[name]
	if m == nil {
		return fmt.Errorf("the Any holds a %.200q, which the schema neither declares nor imports", name)
	}
	var err error
	*v, err = f.nested(unsafe.Slice(unsafe.StringData(content), len(content)), m, record.Value{}, depth+1)
	if err != nil || !m.unfinished {
		return err
	}
	return f.message(v, m, depth+1)
}
