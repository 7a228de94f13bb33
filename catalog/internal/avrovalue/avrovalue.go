// Package avrovalue fits values to Avro's types, for the formats whose schema is an Avro
// schema: Avro itself, and Parquet.
package avrovalue

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel.example/runnel/expression/javatime"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
	"runnel.example/runnel/record/lru"
)

// textFormats reads text that is written to a date, a time or a timestamp. The writers have no properties for that.
var textFormats = record.Formats{
	Date:      javatime.MustCompile("yyyy-MM-dd"),
	Time:      javatime.MustCompile("HH:mm:ss"),
	Timestamp: javatime.MustCompile("yyyy-MM-dd HH:mm:ss"),
}

// Fitter remembers how records pair with Avro's. The zero Fitter is ready for one goroutine.
type Fitter struct {
	sources lru.Memo[pairing, []int]
	// decimal is the room for what Bytes returns.
	decimal []byte
}

type pairing struct {
	node   *avroschema.Node
	schema *record.Schema
}

// Sources returns the place of each of an Avro record's fields in records of a schema, or -1.
func (f *Fitter) Sources(n *avroschema.Node, s *record.Schema) []int {
	return f.sources.Get(pairing{n, s}, pairing.sources)
}

func (p pairing) sources() []int {
	sources := make([]int, len(p.node.Fields))
	for i, field := range p.node.Fields {
		sources[i] = p.schema.Find(field.Name, field.Aliases)
	}
	return sources
}

// Field returns what to write for a field of an Avro record: the value at its source, or its default.
func Field(n *avroschema.Node, i int, values []record.Value, source int) (v record.Value) {
	if source >= 0 {
		v = values[source]
	}
	if v.IsNull() {
		if field := &n.Type.Schema.Fields[i]; v.Kind() == record.KindMissing || !field.Nullable {
			return field.Default
		}
	}
	return v
}

// Suits reports whether a value needs no [Convert].
func Suits(n *avroschema.Node, v record.Value) bool {
	return v.Kind() == n.Type.Kind && n.Kind != avroschema.Null
}

// Convert gives a value the kind of a type that is no union. It is null only for Avro's null.
func Convert(n *avroschema.Node, v record.Value) (record.Value, error) {
	v, err := convert(n, v)
	if err == nil && v.IsNull() != (n.Kind == avroschema.Null) {
		err = nullFault(v)
	}
	return v, err
}

func nullFault(v record.Value) error {
	if v.IsNull() {
		return record.ErrRequired
	}
	return errors.New("it has a value, and the schema allows only null")
}

// convert leaves what a value holds to be converted as that is written.
func convert(n *avroschema.Node, v record.Value) (record.Value, error) {
	switch k := n.Type.Kind; {
	case v.IsNull(), k == record.KindString && v.Kind().IsText(), v.Kind() == record.KindTimestamp && n.Logical != "" && k == record.KindLong:
		return v, nil
	case k.IsTemporal():
		return textFormats.Convert(v, n.Type)
	case k >= record.KindRecord:
		return record.Formats{}.Convert(v, k.Type())
	}
	return record.Formats{}.Convert(v, n.Type)
}

// Symbol returns the place of a value among the symbols of an enum.
func Symbol(n *avroschema.Node, v record.Value) (int, error) {
	i := slices.Index(n.Symbols, v.Text())
	if i < 0 {
		return 0, fmt.Errorf("%.100q is none of %.200s", v.Text(), strings.Join(n.Symbols, ", "))
	}
	return i, nil
}
