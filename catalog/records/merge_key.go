package records

import (
	"encoding/binary"
	"slices"

	"runnel.example/runnel/record"
)

// schemaKeys gives the same text for schemas whose records may share a bin.
type schemaKeys struct {
	own, wanted *record.Schema
	last        string

	key []byte
	// seen is the schemas that are in the key already, since one may hold itself or be held many times.
	seen []*record.Schema
}

// of takes the schema that records have, and the one that the writer wants for them.
func (k *schemaKeys) of(own, wanted *record.Schema) string {
	if own == k.own && wanted == k.wanted {
		return k.last
	}
	k.own, k.wanted, k.key, k.seen = own, wanted, k.key[:0], k.seen[:0]
	k.schema(own)
	k.schema(wanted)
	if string(k.key) != k.last {
		k.last = string(k.key)
	}
	return k.last
}

func (k *schemaKeys) number(n int) { k.key = binary.AppendVarint(k.key, int64(n)) }

func (k *schemaKeys) text(s string) {
	k.number(len(s))
	k.key = append(k.key, s...)
}

func (k *schemaKeys) schema(s *record.Schema) {
	at := slices.Index(k.seen, s)
	if k.number(at); at >= 0 || s == nil {
		return
	}
	k.seen = append(k.seen, s)
	if k.text(s.Avro); s.Avro != "" {
		return
	}
	k.number(len(s.Fields))
	for i := range s.Fields {
		k.text(s.Fields[i].Name)
		k.typ(s.Fields[i].Type)
	}
}

// typ leaves out how precise a fraction or a time is. Inference takes that from the values, so
// it varies among the FlowFiles of one source.
func (k *schemaKeys) typ(t *record.Type) {
	switch {
	case t == nil:
		k.number(int(record.KindMissing))
		return
	case t.Kind == record.KindFloat || t.Kind == record.KindDecimal:
		t = record.KindDouble.Type()
	}
	switch k.number(int(t.Kind)); t.Kind {
	case record.KindRecord:
		k.schema(t.Schema)
	case record.KindArray, record.KindMap:
		k.typ(t.Elem)
	case record.KindChoice:
		k.number(len(t.Choices))
		for _, each := range t.Choices {
			k.typ(each)
		}
	default:
	}
}
