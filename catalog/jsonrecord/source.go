package jsonrecord

import (
	"runnel.example/runnel/expression/jsonpath"
	"runnel.example/runnel/record"
)

// copySource writes a record as it came, less its white space and the fields that the schema lacks.
func (e *encoder) copySource(source *record.Source, schema *record.Schema) error {
	if source.Tidy {
		e.Out = append(e.Out, source.Text...)
		return nil
	}
	if err := e.doc.ParseString(source.Text); err != nil {
		return err
	}
	e.EscapePairs = false // NiFi escapes them only in what it writes from values
	t := schema.Type()
	if e.raw {
		t = nil
	}
	e.copyValue(e.doc.Root(), t)
	e.EscapePairs = true
	return nil
}

// copyValue copies all of a value that has no type.
func (e *encoder) copyValue(v jsonpath.Value, t *record.Type) {
	first := true
	switch v.Kind() {
	case jsonpath.Object:
		asRecord, elem := only(t, record.KindRecord), elemOf(only(t, record.KindMap))
		e.OpenObject()
		for name, member := range v.Members() {
			if asRecord != nil && asRecord.Schema != nil {
				at := asRecord.Schema.Index(name)
				if at < 0 {
					continue
				}
				elem = asRecord.Schema.Fields[at].Type
			}
			e.Name(name, first)
			e.copyValue(member, elem)
			first = false
		}
		e.CloseObject(first)
	case jsonpath.Array:
		elem := elemOf(only(t, record.KindArray))
		e.OpenArray()
		for element := range v.Elements() {
			e.Element(first)
			e.copyValue(element, elem)
			first = false
		}
		e.CloseArray()
	default:
		start := len(e.Out)
		if e.Out = v.AppendJSON(e.Out); v.Kind() == jsonpath.Number {
			e.dropExponent(start)
		}
	}
}

func elemOf(t *record.Type) *record.Type {
	if t == nil {
		return nil
	}
	return t.Elem
}
