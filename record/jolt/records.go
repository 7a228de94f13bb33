package jolt

import (
	"encoding/binary"
	"fmt"
	"strings"

	"runnel.example/runnel/record"
)

// FromRecord returns a record as an object. A field that is missing is null.
func (w *Workspace) FromRecord(r *record.Record) Value {
	o := w.newBox(true, len(r.Values))
	for i, v := range r.Values {
		o.box.names = append(o.box.names, r.Schema.Fields[i].Name)
		o.box.values = append(o.box.values, w.fromField(v))
	}
	return o
}

func (w *Workspace) fromField(v record.Value) Value {
	switch v.Kind() {
	case record.KindRecord:
		return w.FromRecord(v.Record())
	case record.KindArray:
		a := w.newBox(false, len(v.Array()))
		for _, element := range v.Array() {
			a.box.values = append(a.box.values, w.fromField(element))
		}
		return a
	case record.KindMap:
		o := w.newBox(true, len(v.Map()))
		for _, entry := range v.Map() {
			o.box.names, o.box.values = append(o.box.names, entry.Key), append(o.box.values, w.fromField(entry.Value))
		}
		return o
	default:
		return Value{scalar: v}.orNull()
	}
}

// Recorder makes records of documents. The zero value is ready.
type Recorder struct {
	// Arena holds the records. They share no memory with the workspace but their strings.
	Arena record.Arena

	// Objects with the same names and kinds share a schema, so that a writer matches it to its own only once.
	schemas   map[string]*record.Schema
	signature []byte
}

// Forget drops the schemas, so that the types of one input do not depend on an earlier one.
func (r *Recorder) Forget() { clear(r.schemas) }

// Append adds the records of a document: one for an object, one for each object of an array, and none for null.
func (r *Recorder) Append(batch []record.Record, doc Value) ([]record.Record, error) {
	objects := []Value{doc}
	if doc.isArray() {
		objects = doc.box.values
	}
	for _, v := range objects {
		switch {
		case v.isObject():
			batch = append(batch, r.record(v.box))
		case v.isArray():
			return nil, fmt.Errorf("the result has an array in an array; %s", mustBeObjects)
		case !v.isNull():
			return nil, fmt.Errorf("the result has a bare %s; %s", v.kind(), mustBeObjects)
		}
	}
	return batch, nil
}

const mustBeObjects = "it must be an object, or an array of objects"

func (r *Recorder) record(b *box) record.Record {
	const mostSchemas = 1024
	values := r.fields(b)
	r.signature = r.signature[:0]
	for i, name := range b.names {
		r.signature = append(append(binary.AppendUvarint(r.signature, uint64(len(name))), name...), byte(values[i].Kind()))
	}
	schema := r.schemas[string(r.signature)]
	if schema == nil {
		if r.schemas == nil || len(r.schemas) == mostSchemas {
			r.schemas = map[string]*record.Schema{}
		}
		fields := make([]record.Field, len(values))
		for i, name := range b.names {
			fields[i] = record.Field{Name: strings.Clone(name), Type: record.TypeOf(values[i]), Nullable: true}
		}
		schema = record.NewSchema(fields...)
		r.schemas[string(r.signature)] = schema
	}
	return record.Record{Schema: schema, Values: values}
}

func (r *Recorder) fields(b *box) []record.Value {
	values := r.Arena.Values(len(b.values))
	for i, v := range b.values {
		switch {
		case v.isObject():
			values[i] = r.Arena.Nest(r.record(v.box))
		case v.isArray():
			values[i] = record.Array(r.fields(v.box))
		default:
			values[i] = v.scalar
		}
	}
	return values
}
