package otlp

import (
	"encoding/base64"
	"io"
	"math"
	"strconv"
	"strings"
	"sync"

	common "go.opentelemetry.io/proto/otlp/common/v1"
	"google.golang.org/protobuf/reflect/protoreflect"

	"runnel.example/runnel/expression/javanum"
	"runnel.example/runnel/expression/jsontext"
)

// flushSize is how much JSON gathers before it is written.
const flushSize = 32 << 10

// layout is how the messages of one type are written.
type layout struct{ fields []field }

type field struct {
	descriptor protoreflect.FieldDescriptor
	label      string // such as "name":
	kind       protoreflect.Kind
	// isOptional is true for what is left out while it is not set.
	isList, isOptional bool
	// hasIDs is true for an id, and for a message that may have one. idSize is an id's bytes.
	hasIDs bool
	idSize int
	inner  *layout
}

var layouts = sync.OnceValue(func() map[protoreflect.MessageDescriptor]*layout {
	all := map[protoreflect.MessageDescriptor]*layout{}
	for _, s := range signals {
		addLayout(all, s.empty().ProtoReflect().Descriptor())
	}
	return all
})

func layoutOf(kind protoreflect.MessageDescriptor) *layout { return layouts()[kind] }

func addLayout(all map[protoreflect.MessageDescriptor]*layout, kind protoreflect.MessageDescriptor) *layout {
	if all[kind] != nil {
		return all[kind]
	}
	l := new(layout)
	all[kind] = l
	for i := range kind.Fields().Len() {
		d := kind.Fields().Get(i)
		f := field{descriptor: d, label: `"` + d.JSONName() + `":`, kind: d.Kind(), isList: d.IsList()}
		// An index into a table of strings is for profiles alone.
		f.isOptional = d.HasPresence() || strings.HasSuffix(d.JSONName(), "Strindex")
		f.idSize = map[string]int{"traceId": 16, "spanId": 8, "parentSpanId": 8}[d.JSONName()]
		if f.hasIDs = f.idSize > 0; d.Message() != nil {
			f.inner, f.hasIDs = addLayout(all, d.Message()), d.Message().ParentFile().Package() != "opentelemetry.proto.common.v1"
		}
		l.fields = append(l.fields, f)
	}
	return l
}

type encoder struct {
	jsontext.Printer
	out io.Writer
	err error
}

var encoders = sync.Pool{New: func() any { return &encoder{Printer: jsontext.Printer{EscapePairs: true}} }}

// writeJSON writes some resources as an export request whose one field has that name.
func writeJSON(out io.Writer, name string, resources protoreflect.List, first, count int) error {
	e := encoders.Get().(*encoder)
	e.out = out
	e.add(`{"` + name + `":[`)
	for i := range count {
		e.Element(i == 0)
		m := resources.Get(first + i).Message()
		e.message(m, layoutOf(m.Descriptor()))
	}
	e.add("]}")
	e.flush()
	err := e.err
	if e.out, e.err = nil, nil; cap(e.Out) <= 4*flushSize {
		encoders.Put(e)
	}
	return err
}

func (e *encoder) add(text string) { e.Out = append(e.Out, text...) }

func (e *encoder) flush() {
	if e.err == nil {
		_, e.err = e.out.Write(e.Out)
	}
	e.Out = e.Out[:0]
}

func (e *encoder) message(m protoreflect.Message, l *layout) {
	if len(e.Out) >= flushSize {
		e.flush()
	}
	// Most of any request is attributes with text, which need no reflection.
	if pair, ok := m.Interface().(*common.KeyValue); ok && pair.Key != "" {
		if text, ok := pair.Value.GetValue().(*common.AnyValue_StringValue); ok {
			e.add(`{"key":`)
			e.String(pair.Key)
			e.add(`,"value":{"stringValue":`)
			e.String(text.StringValue)
			e.add("}}")
			return
		}
	}
	e.add("{")
	first := true
	for i := range l.fields {
		f := &l.fields[i]
		if f.isOptional && !m.Has(f.descriptor) {
			continue
		}
		e.Element(first)
		e.add(f.label)
		if first = false; !f.isList {
			e.value(m.Get(f.descriptor), f)
			continue
		}
		e.add("[")
		list := m.Get(f.descriptor).List()
		for j := range list.Len() {
			e.Element(j == 0)
			e.value(list.Get(j), f)
		}
		e.add("]")
	}
	e.add("}")
}

func (e *encoder) value(v protoreflect.Value, f *field) {
	switch f.kind {
	case protoreflect.MessageKind:
		e.message(v.Message(), f.inner)
	case protoreflect.StringKind:
		e.String(v.String()) // decoding has checked that it is UTF-8
	case protoreflect.BytesKind:
		e.bytes(v.Bytes(), f.idSize > 0)
	case protoreflect.BoolKind:
		e.Out = strconv.AppendBool(e.Out, v.Bool())
	case protoreflect.EnumKind:
		e.Out = strconv.AppendInt(e.Out, int64(v.Enum()), 10)
	case protoreflect.DoubleKind, protoreflect.FloatKind:
		if n := v.Float(); math.IsNaN(n) || math.IsInf(n, 0) {
			e.String(javanum.FormatDouble(n))
		} else {
			e.Out = javanum.AppendDouble(e.Out, n)
		}
	case protoreflect.Uint32Kind, protoreflect.Uint64Kind, protoreflect.Fixed32Kind, protoreflect.Fixed64Kind:
		e.Out = strconv.AppendUint(e.Out, v.Uint(), 10)
	default:
		e.Out = strconv.AppendInt(e.Out, v.Int(), 10)
	}
}

func (e *encoder) bytes(data []byte, isID bool) {
	const digits = "0123456789ABCDEF"
	e.add(`"`)
	if isID {
		for _, b := range data {
			e.Out = append(e.Out, digits[b>>4], digits[b&15])
		}
	} else {
		e.Out = base64.StdEncoding.AppendEncode(e.Out, data)
	}
	e.add(`"`)
}
