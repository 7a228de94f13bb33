package avro

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/expression/javatime"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// textFormats reads text that is written to a date, a time or a timestamp. The writer has no properties for that.
var textFormats = record.Formats{
	Date:      javatime.MustCompile("yyyy-MM-dd"),
	Time:      javatime.MustCompile("HH:mm:ss"),
	Timestamp: javatime.MustCompile("yyyy-MM-dd HH:mm:ss"),
}

// maxPairings bounds what an encoder remembers, whatever schemas the data brings.
const maxPairings = 256

// encoder turns values into Avro's binary encoding, converting those of other types.
type encoder struct {
	out []byte
	// sources has the place of each of an Avro record's fields in records of some schema, or -1.
	sources map[pairing][]int
}

type pairing struct {
	node   *avroschema.Node
	schema *record.Schema
}

func (e *encoder) sourcesOf(n *avroschema.Node, s *record.Schema) []int {
	sources, known := e.sources[pairing{n, s}]
	if known {
		return sources
	}
	for _, f := range n.Fields {
		at := s.Index(f.Name)
		for i := 0; at < 0 && i < len(f.Aliases); i++ {
			at = s.Index(f.Aliases[i])
		}
		sources = append(sources, at)
	}
	if e.sources == nil || len(e.sources) >= maxPairings {
		e.sources = map[pairing][]int{}
	}
	e.sources[pairing{n, s}] = sources
	return sources
}

func (e *encoder) record(n *avroschema.Node, values []record.Value, sources []int, depth int) error {
	for i, at := range sources {
		var v record.Value
		if at >= 0 {
			v = values[at]
		}
		if v.IsNull() {
			if field := &n.Type.Schema.Fields[i]; v.Kind() == record.KindMissing || !field.Nullable {
				v = field.Default
			}
		}
		if err := e.value(n.Fields[i].Node, v, depth); errors.Is(err, errDepth) {
			return errDepth
		} else if err != nil {
			return record.InField(n.Fields[i].Name, err)
		}
	}
	return nil
}

func (e *encoder) long(x int64) { e.out = binary.AppendVarint(e.out, x) }

func (e *encoder) text(s string) { e.out = append(binary.AppendVarint(e.out, int64(len(s))), s...) }

func (e *encoder) value(n *avroschema.Node, v record.Value, depth int) (err error) {
	if n.Kind == avroschema.Union {
		var i int
		if i, v, err = e.branch(n, v); err != nil {
			return err
		}
		e.long(int64(i))
		n = n.Branches[i]
	}
	if v.Kind() != n.Type.Kind {
		if v, err = convert(n, v); err != nil {
			return err
		}
	}
	if v.IsNull() != (n.Kind == avroschema.Null) {
		return nullFault(v)
	}
	switch n.Kind {
	case avroschema.Null:
	case avroschema.Boolean:
		if e.out = append(e.out, 0); v.Bool() {
			e.out[len(e.out)-1] = 1
		}
	case avroschema.Int, avroschema.Long:
		x, err := n.ToLong(v)
		e.long(x)
		return err
	case avroschema.Float:
		e.out = binary.LittleEndian.AppendUint32(e.out, math.Float32bits(float32(v.Float())))
	case avroschema.Double:
		e.out = binary.LittleEndian.AppendUint64(e.out, math.Float64bits(v.Float()))
	case avroschema.String:
		e.text(v.Text())
	case avroschema.Bytes, avroschema.Fixed:
		return e.bytes(n, v)
	case avroschema.Enum:
		i := slices.Index(n.Symbols, v.Text())
		if e.long(int64(i)); i < 0 {
			return fmt.Errorf("%.100q is none of %.200s", v.Text(), strings.Join(n.Symbols, ", "))
		}
	default:
		return e.nested(n, v, depth+1)
	}
	return nil
}

func nullFault(v record.Value) error {
	if v.IsNull() {
		return record.ErrRequired
	}
	return errors.New("it has a value, and the schema allows only null")
}

// convert gives a value the kind of a type that is no union. What it holds is converted as that is encoded.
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

func (e *encoder) bytes(n *avroschema.Node, v record.Value) error {
	if v.Kind() == record.KindDecimal {
		if unscaled, ok := quickUnscaled(v.Text(), n.Type); ok {
			size := n.Size
			if n.Kind == avroschema.Bytes {
				size = signedSize(unscaled)
				e.long(int64(size))
			}
			e.out = appendBigEndian(e.out, unscaled, size)
			return nil
		}
	}
	data, err := n.ToBytes(v)
	if n.Kind == avroschema.Bytes {
		e.long(int64(len(data)))
	}
	e.out = append(e.out, data...)
	return err
}

func (e *encoder) nested(n *avroschema.Node, v record.Value, depth int) error {
	if depth > record.MaxDepth {
		return errDepth
	}
	if r := v.Record(); r != nil {
		return e.record(n, r.Values, e.sourcesOf(n, r.Schema), depth)
	}
	if count := len(v.Array()) + len(v.Map()); count > 0 {
		e.long(int64(count))
	}
	for i, element := range v.Array() {
		if err := e.value(n.Elem, element, depth); err != nil {
			return record.InField("["+strconv.Itoa(i)+"]", err)
		}
	}
	for _, entry := range v.Map() {
		e.text(entry.Key)
		if err := e.value(n.Elem, entry.Value, depth); err != nil {
			return record.InField(entry.Key, err)
		}
	}
	e.long(0)
	return nil
}
