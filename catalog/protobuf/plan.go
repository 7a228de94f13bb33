package protobuf

import (
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"runnel.example/runnel/record"
)

// message says how a message type becomes a record.
type message struct {
	schema *record.Schema
	// fields are in the order of the schema's.
	fields []field
	// Most numbers are small, and index a slice.
	low  []*field
	high map[protowire.Number]*field
	// isAny marks google.protobuf.Any.
	isAny bool
	// unfinished says that it, or a message within it, has an Any, a default or a required field.
	unfinished bool
}

type field struct {
	name  string
	place int
	kind  protoreflect.Kind
	wire  protowire.Type
	// A map is repeated too: its message is an entry.
	repeated, isMap bool
	message         *message
	symbols         map[int32]string
	// zero is what a map's key or value is when it is left out.
	zero record.Value
	// rivals are the places of the fields of its oneof.
	rivals []int
}

const lowNumbers = 512

func (m *message) field(number protowire.Number) *field {
	if int(number) < len(m.low) {
		return m.low[number]
	}
	return m.high[number]
}

type planner struct {
	messages   map[string]*message
	enums      map[protoreflect.FullName]enum
	extensions map[protoreflect.FullName][]protoreflect.FieldDescriptor
	declared   []protoreflect.MessageDescriptor
	seen       map[string]bool
	// users has the messages that hold each message.
	users map[*message][]*message
}

type enum struct {
	typ     *record.Type
	symbols map[int32]string
}

// plan returns the messages of a file and its imports, by full name.
func plan(file protoreflect.FileDescriptor) map[string]*message {
	p := planner{
		messages: map[string]*message{}, enums: map[protoreflect.FullName]enum{}, seen: map[string]bool{},
		extensions: map[protoreflect.FullName][]protoreflect.FieldDescriptor{}, users: map[*message][]*message{},
	}
	p.gatherFile(file)
	for _, d := range p.declared {
		p.message(d)
	}
	for _, m := range p.messages {
		if m.isAny || slices.ContainsFunc(m.schema.Fields, func(f record.Field) bool { return !f.Nullable || !f.Default.IsNull() }) {
			p.markUnfinished(m)
		}
	}
	return p.messages
}

func (p *planner) markUnfinished(m *message) {
	if !m.unfinished {
		m.unfinished = true
		for _, user := range p.users[m] {
			p.markUnfinished(user)
		}
	}
}

func (p *planner) gatherFile(file protoreflect.FileDescriptor) {
	if p.seen[file.Path()] {
		return
	}
	p.seen[file.Path()] = true
	p.gather(file.Messages(), file.Extensions())
	for i := range file.Imports().Len() {
		p.gatherFile(file.Imports().Get(i).FileDescriptor)
	}
}

func (p *planner) gather(messages protoreflect.MessageDescriptors, extensions protoreflect.ExtensionDescriptors) {
	for i := range extensions.Len() {
		extended := extensions.Get(i).ContainingMessage().FullName()
		p.extensions[extended] = append(p.extensions[extended], extensions.Get(i))
	}
	for i := range messages.Len() {
		d := messages.Get(i)
		p.declared = append(p.declared, d)
		p.gather(d.Messages(), d.Extensions())
	}
}

// ordered returns a message's fields in NiFi's order: the plain ones, the extensions, and those of oneofs.
func (p *planner) ordered(d protoreflect.MessageDescriptor) []protoreflect.FieldDescriptor {
	var plain, chosen []protoreflect.FieldDescriptor
	for i := range d.Fields().Len() {
		if f := d.Fields().Get(i); f.ContainingOneof() != nil && !f.ContainingOneof().IsSynthetic() {
			chosen = append(chosen, f)
		} else {
			plain = append(plain, f)
		}
	}
	return slices.Concat(plain, p.extensions[d.FullName()], chosen)
}

func (p *planner) message(d protoreflect.MessageDescriptor) *message {
	name := string(d.FullName())
	if m := p.messages[name]; m != nil {
		return m
	}
	m := &message{isAny: name == "google.protobuf.Any", high: map[protowire.Number]*field{}}
	p.messages[name] = m
	id := record.Identity{Name: string(d.Name()), Namespace: string(d.FullName().Parent()), SchemaID: record.SchemaID{Subject: name}}
	record.Define(id, func(self *record.Schema) []record.Field {
		m.schema = self // for the fields that lead back here
		return p.fields(m, p.ordered(d))
	})
	return m
}

func (p *planner) fields(m *message, declared []protoreflect.FieldDescriptor) []record.Field {
	m.fields = make([]field, len(declared))
	fields, names := make([]record.Field, len(declared)), make([]string, len(declared))
	oneofs := map[protoreflect.OneofDescriptor][]int{}
	for i, d := range declared {
		names[i] = string(d.Name())
		if oneof := d.ContainingOneof(); oneof != nil && oneof.Fields().Len() > 1 {
			oneofs[oneof] = append(oneofs[oneof], i)
		}
	}
	record.UniqueNames(names) // an extension may have the name of a field
	for i, d := range declared {
		f := &m.fields[i]
		*f = field{
			name: names[i], place: i, kind: d.Kind(), wire: kinds[d.Kind()].wire, rivals: oneofs[d.ContainingOneof()],
			repeated: d.Cardinality() == protoreflect.Repeated, isMap: d.IsMap(),
		}
		fields[i] = record.Field{Name: f.name, Type: p.typeOf(m, f, d), Nullable: d.Cardinality() != protoreflect.Required}
		if d.HasDefault() {
			fields[i].Default = f.zero
		}
		if number := int(d.Number()); number < lowNumbers {
			m.low = append(m.low, make([]*field, max(0, number+1-len(m.low)))...)
			m.low[number] = f
		} else {
			m.high[d.Number()] = f
		}
	}
	return fields
}

// typeOf also completes the field.
func (p *planner) typeOf(owner *message, f *field, d protoreflect.FieldDescriptor) *record.Type {
	t := kinds[f.kind].kind.Type()
	switch {
	case d.Message() != nil:
		f.message = p.message(d.Message())
		p.users[f.message] = append(p.users[f.message], owner)
		if t = f.message.schema.Type(); f.isMap {
			// The entry may still be under construction, if its value holds this message.
			return record.MapOf(p.typeOf(f.message, new(field{kind: d.MapValue().Kind()}), d.MapValue()))
		}
	case d.Enum() != nil:
		e := p.enum(d.Enum())
		t, f.symbols, f.zero = e.typ, e.symbols, record.Textual(record.KindEnum, e.typ.Symbols[0])
		if chosen := d.DefaultEnumValue(); chosen != nil {
			f.zero = record.Textual(record.KindEnum, string(chosen.Name()))
		}
	case !f.repeated:
		f.zero = constant(d.Default(), t.Kind)
	}
	if f.repeated {
		return record.ArrayOf(t)
	}
	return t
}

func (p *planner) enum(d protoreflect.EnumDescriptor) enum {
	e, found := p.enums[d.FullName()]
	if !found {
		names := make([]string, d.Values().Len())
		e.symbols = map[int32]string{}
		for i := len(names) - 1; i >= 0; i-- { // the first of two aliases wins
			names[i] = string(d.Values().Get(i).Name())
			e.symbols[int32(d.Values().Get(i).Number())] = names[i]
		}
		e.typ = record.EnumOf(names...)
		p.enums[d.FullName()] = e
	}
	return e
}

func constant(v protoreflect.Value, k record.Kind) record.Value {
	switch x := v.Interface().(type) {
	case bool:
		return record.Bool(x)
	case int32, int64:
		return record.Integer(k, v.Int())
	case uint32:
		return record.Long(int64(x))
	case uint64:
		return record.Textual(k, strconv.FormatUint(x, 10))
	case float32:
		return record.Float(x)
	case float64:
		return record.Double(x)
	case string:
		return record.String(x)
	}
	return record.Bytes(v.Bytes())
}

// kinds has what each kind of field is on the wire and in a record. As in NiFi, sint32 is a long.
var kinds = [...]struct {
	wire protowire.Type
	kind record.Kind
}{
	protoreflect.BoolKind:     {protowire.VarintType, record.KindBoolean},
	protoreflect.EnumKind:     {protowire.VarintType, record.KindEnum},
	protoreflect.Int32Kind:    {protowire.VarintType, record.KindInt},
	protoreflect.Sint32Kind:   {protowire.VarintType, record.KindLong},
	protoreflect.Uint32Kind:   {protowire.VarintType, record.KindLong},
	protoreflect.Int64Kind:    {protowire.VarintType, record.KindLong},
	protoreflect.Sint64Kind:   {protowire.VarintType, record.KindLong},
	protoreflect.Uint64Kind:   {protowire.VarintType, record.KindBigInt},
	protoreflect.Sfixed32Kind: {protowire.Fixed32Type, record.KindInt},
	protoreflect.Fixed32Kind:  {protowire.Fixed32Type, record.KindLong},
	protoreflect.FloatKind:    {protowire.Fixed32Type, record.KindFloat},
	protoreflect.Sfixed64Kind: {protowire.Fixed64Type, record.KindLong},
	protoreflect.Fixed64Kind:  {protowire.Fixed64Type, record.KindBigInt},
	protoreflect.DoubleKind:   {protowire.Fixed64Type, record.KindDouble},
	protoreflect.StringKind:   {protowire.BytesType, record.KindString},
	protoreflect.BytesKind:    {protowire.BytesType, record.KindBytes},
	protoreflect.MessageKind:  {protowire.BytesType, record.KindRecord},
	protoreflect.GroupKind:    {protowire.StartGroupType, record.KindRecord},
}
