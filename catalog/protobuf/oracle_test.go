package protobuf

import (
	"math"
	"strconv"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
	"pgregory.net/rapid"

	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

func definition(text string) *service.SchemaDefinition {
	return &service.SchemaDefinition{Language: language, Text: text}
}

func parcel(t testing.TB) protoreflect.MessageDescriptor {
	s, err := compiled(definition(shop(t)))
	if err != nil {
		t.Fatal(err)
	}
	return s.file.Messages().ByName("Parcel")
}

func drawMessage(t *rapid.T, d protoreflect.MessageDescriptor, depth int) protoreflect.Message {
	m := dynamicpb.NewMessage(d)
	for i := range d.Fields().Len() {
		f := d.Fields().Get(i)
		if f.Message() != nil && (depth > 2 || f.Message().Name() == "Any") {
			continue
		}
		for range rapid.IntRange(0, 2).Draw(t, "count") {
			switch {
			case f.IsMap():
				m.Mutable(f).Map().Set(drawValue(t, f.MapKey(), depth).MapKey(), drawValue(t, f.MapValue(), depth))
			case f.IsList():
				m.Mutable(f).List().Append(drawValue(t, f, depth))
			default:
				m.Set(f, drawValue(t, f, depth))
			}
		}
	}
	return m
}

func drawValue(t *rapid.T, f protoreflect.FieldDescriptor, depth int) protoreflect.Value {
	bits, text := rapid.Uint64().Draw(t, "bits"), rapid.StringN(0, 3, -1).Draw(t, "text")
	switch f.Kind() {
	case protoreflect.MessageKind:
		return protoreflect.ValueOfMessage(drawMessage(t, f.Message(), depth+1))
	case protoreflect.EnumKind:
		return protoreflect.ValueOfEnum(protoreflect.EnumNumber(bits % 2))
	case protoreflect.StringKind:
		return protoreflect.ValueOfString(text)
	case protoreflect.BytesKind:
		return protoreflect.ValueOfBytes([]byte(text))
	case protoreflect.BoolKind:
		return protoreflect.ValueOfBool(bits%2 == 1)
	case protoreflect.FloatKind:
		return protoreflect.ValueOfFloat32(rapid.Float32().Draw(t, "float"))
	case protoreflect.DoubleKind:
		return protoreflect.ValueOfFloat64(rapid.Float64().Draw(t, "double"))
	case protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind:
		return protoreflect.ValueOfInt32(int32(bits))
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return protoreflect.ValueOfUint32(uint32(bits))
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return protoreflect.ValueOfUint64(bits)
	}
	return protoreflect.ValueOfInt64(int64(bits))
}

func sameMessage(got record.Value, want protoreflect.Message) bool {
	for i := range want.Descriptor().Fields().Len() {
		f := want.Descriptor().Fields().Get(i)
		v := got.Record().Get(string(f.Name()))
		var same bool
		switch {
		case v.IsNull():
			same = !want.Has(f)
		case f.IsMap():
			entries := map[string]record.Value{}
			for _, e := range v.Map() {
				entries[e.Key] = e.Value
			}
			same = len(v.Map()) == want.Get(f).Map().Len()
			for key, value := range want.Get(f).Map().Range {
				same = same && sameValue(entries[key.String()], value, f.MapValue())
			}
		case f.IsList():
			same = len(v.Array()) == want.Get(f).List().Len()
			for at, element := range v.Array() {
				same = same && sameValue(element, want.Get(f).List().Get(at), f)
			}
		default:
			same = (want.Has(f) || !f.HasPresence()) && sameValue(v, want.Get(f), f)
		}
		if !same {
			return false
		}
	}
	return true
}

func sameValue(got record.Value, want protoreflect.Value, f protoreflect.FieldDescriptor) bool {
	switch k := got.Kind(); {
	case got.IsNull():
		return false
	case k == record.KindRecord:
		return sameMessage(got, want.Message())
	case k == record.KindEnum:
		return got.Text() == string(f.Enum().Values().ByNumber(want.Enum()).Name())
	case k == record.KindBytes:
		return got.Text() == string(want.Bytes())
	case k == record.KindFloat || k == record.KindDouble:
		return got.Float() == want.Float() || math.IsNaN(got.Float()) && math.IsNaN(want.Float())
	}
	return got.String() == want.String()
}

// Two messages in a row are one, into which the second is merged.
func TestAgreesWithGooglesLibrary(t *testing.T) {
	d, reader := parcel(t), readerOf(t, shop(t), "shop.Parcel")
	rapid.Check(t, func(t *rapid.T) {
		var content []byte
		for range rapid.IntRange(1, 2).Draw(t, "parts") {
			content, _ = proto.MarshalOptions{Deterministic: true}.MarshalAppend(content, drawMessage(t, d, 0).Interface())
		}
		want := dynamicpb.NewMessage(d)
		if err := proto.Unmarshal(content, want); err != nil {
			t.Fatal(err)
		}
		if _, all, err := recordtest.ReadAll(reader, recordtest.NewInput(content), record.ReadOptions{}); err != nil || !sameMessage(record.Nested(&all[0]), want) {
			t.Fatalf("got %s, %v; want %v", recordtest.Lines(all), err, want)
		}
	})
}

func order(lines int) string {
	content := within(1, within(1, "nut")+"\x10\x05") + within(2, "visa") + "\x20\xff\xff\x01\x28\x01" + within(7, "\x01\x02") + within(8, "\x08\x01")
	for i := range lines {
		content += within(6, within(1, "item "+strconv.Itoa(i))+"\x10\x02")
	}
	return content
}

func FuzzMessage(f *testing.F) {
	f.Add([]byte(within(4, order(2)) + within(3, "\x08\x01\x4d\x00\x00\x80\x3f") + within(2, "\x08\x01\x12\x00")))
	f.Add([]byte(within(1, packedAny("shop.Order", order(1)))))
	d, reader := parcel(f), readerOf(f, shop(f), "shop.Parcel")
	f.Fuzz(func(t *testing.T, content []byte) {
		_, all, err := recordtest.ReadAll(reader, recordtest.NewInput(content), record.ReadOptions{})
		want := dynamicpb.NewMessage(d)
		// The library leaves an Any packed. A record that has one has a schema of no subject.
		if err != nil || proto.Unmarshal(content, want) != nil || all[0].Schema.Subject == "" {
			return
		}
		if !sameMessage(record.Nested(&all[0]), want) {
			t.Errorf("got %s, want %v", recordtest.Lines(all), want)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	in, factory := recordtest.NewInput(order(10)), readerOf(b, shop(b), "shop.Order")
	b.ReportAllocs()
	for b.Loop() {
		r, err := factory.NewReader(b.Context(), in, record.ReadOptions{})
		if err != nil {
			b.Fatal(err)
		}
		r.Close()
	}
}
