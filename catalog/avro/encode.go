package avro

import (
	"encoding/binary"
	"errors"
	"math"
	"strconv"

	"runnel.example/runnel/catalog/internal/avrovalue"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// encoder turns values into Avro's binary encoding, converting those of other types.
type encoder struct {
	avrovalue.Fitter
	out []byte
}

func (e *encoder) record(n *avroschema.Node, values []record.Value, sources []int, depth int) error {
	for i, at := range sources {
		if err := e.value(n.Fields[i].Node, avrovalue.Field(n, i, values, at), depth); errors.Is(err, errDepth) {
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
		if i, v, err = e.Branch(n, v); err != nil {
			return err
		}
		e.long(int64(i))
		n = n.Branches[i]
	}
	if !avrovalue.Suits(n, v) {
		if v, err = avrovalue.Convert(n, v); err != nil {
			return err
		}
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
		i, err := avrovalue.Symbol(n, v)
		e.long(int64(i))
		return err
	default:
		return e.nested(n, v, depth+1)
	}
	return nil
}

func (e *encoder) bytes(n *avroschema.Node, v record.Value) error {
	data, err := e.Bytes(n, v)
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
		return e.record(n, r.Values, e.Sources(n, r.Schema), depth)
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
