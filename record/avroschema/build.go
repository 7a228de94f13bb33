package avroschema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"runnel.example/runnel/record"
)

const builtNamespace = "org.apache.nifi"

// builder makes an Avro type for a schema that was not read from one, with the names that NiFi gives.
type builder struct {
	records map[*record.Schema]*Node
	names   names
}

// names are those in use, each with the last number that was put after it.
type names map[string]int

func (used names) unique(name string) string {
	candidate := name
	for {
		if _, taken := used[candidate]; !taken {
			used[candidate] = 0
			return candidate
		}
		used[name]++
		candidate = name + "_" + strconv.Itoa(used[name])
	}
}

func legalName(name string) string {
	first := true
	return cmp.Or(strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && (first || !unicode.IsDigit(r)) {
			r = '_'
		}
		first = false
		return r
	}, name), "UNNAMED_FIELD")
}

func build(s *record.Schema) *Node {
	return (&builder{map[*record.Schema]*Node{}, names{}}).record(s, "nifiRecord", "")
}

func (b *builder) record(s *record.Schema, name, prefix string) *Node {
	if known := b.records[s]; known != nil {
		return known
	}
	n := &Node{Kind: Record, Type: s.Type(), Name: b.names.unique(name), Namespace: builtNamespace}
	b.records[s] = n
	used := names{}
	for _, f := range s.Fields {
		used[f.Name] = 0
	}
	for _, f := range s.Fields {
		built := Field{Name: f.Name, Aliases: f.Aliases}
		if legal := legalName(f.Name); legal != f.Name {
			built.Name, built.Aliases = used.unique(legal), append([]string{f.Name}, f.Aliases...)
		}
		built.Node = orNull(b.node(f.Type, built.Name, prefix), f.Nullable)
		if value, ok := built.Node.defaultJSON(f.Default); ok && !f.Default.IsNull() {
			built.rest = object{{"default", value}}
		}
		if len(built.Aliases) > 0 {
			built.rest = append(built.rest, member{"aliases", listOf(built.Aliases)})
		}
		n.Fields = append(n.Fields, built)
	}
	return n
}

// orNull adds null to a type that has just been made, if it is nullable.
func orNull(n *Node, nullable bool) *Node {
	if !nullable {
		return n
	}
	if n.Kind != Union {
		n = &Node{Kind: Union, Branches: []*Node{n}}
	}
	n.Branches = append(n.Branches, &Node{Kind: Null, Type: record.KindString.Type()})
	return n
}

var plainKinds = map[record.Kind]Kind{
	record.KindBoolean: Boolean, record.KindByte: Int, record.KindShort: Int, record.KindInt: Int, record.KindLong: Long,
	record.KindFloat: Float, record.KindDouble: Double, record.KindBytes: Bytes,
}

func logical(k Kind, name string, more ...member) *Node {
	n := &Node{Kind: k, extra: append(object{{"logicalType", name}}, more...)}
	n.applyLogicalType(n.extra)
	return n
}

func (b *builder) node(t *record.Type, field, prefix string) *Node {
	t = cmp.Or(t, record.KindString.Type())
	switch k, unit := t.Kind, cmp.Or(t.Unit, time.Millisecond); {
	case k == record.KindDecimal && t.Precision > 0 && t.Scale >= 0 && t.Scale <= record.MaxDigits:
		return logical(Bytes, "decimal", member{"precision", numberOf(int64(max(t.Precision, t.Scale)))}, member{"scale", numberOf(int64(t.Scale))})
	case k == record.KindDate:
		return logical(Int, "date")
	case k == record.KindTime && unit < time.Millisecond:
		return logical(Long, "time-micros")
	case k == record.KindTime:
		return logical(Int, "time-millis")
	case k == record.KindTimestamp && unit < time.Microsecond:
		return logical(Long, "timestamp-nanos")
	case k == record.KindTimestamp && unit < time.Millisecond:
		return logical(Long, "timestamp-micros")
	case k == record.KindTimestamp:
		return logical(Long, "timestamp-millis")
	case k == record.KindUUID:
		return logical(String, "uuid")
	case k == record.KindEnum && !slices.ContainsFunc(t.Symbols, func(s string) bool { return legalName(s) != s }):
		if slices.Contains(kindNames, field) {
			field += "Type"
		}
		return &Node{Kind: Enum, Type: t, Name: b.names.unique(field), Namespace: builtNamespace, Symbols: t.Symbols, doc: object{{"doc", ""}}}
	case k == record.KindArray && t.Elem != nil && t.Elem.Kind == record.KindByte && !t.NullElems:
		return b.node(record.KindBytes.Type(), field, prefix)
	case k == record.KindArray:
		return &Node{Kind: Array, Type: t, Elem: orNull(b.node(t.Elem, field, prefix), t.NullElems)}
	case k == record.KindRecord && t.Schema != nil:
		return b.record(t.Schema, prefix+field+"Type", prefix+field+"_")
	case k == record.KindMap, k == record.KindRecord:
		return &Node{Kind: Map, Type: record.MapOf(t.Elem), Elem: orNull(b.node(t.Elem, field, prefix), t.NullElems || k == record.KindRecord)}
	case k == record.KindChoice && len(t.Choices) > 0:
		return b.union(t.Choices, field, prefix)
	}
	k := cmp.Or(plainKinds[t.Kind], String)
	return &Node{Kind: k, Type: primitiveTypes[k].Type()}
}

// union may have each unnamed kind only once. Arrays or maps become one, and
// other types that clash, as an int and a date do, are left to a string.
func (b *builder) union(choices []*record.Type, field, prefix string) *Node {
	n := &Node{Kind: Union}
	var add func(*Node)
	add = func(branch *Node) {
		at := slices.IndexFunc(n.Branches, func(had *Node) bool { return had.Kind == branch.Kind && had.Name == branch.Name })
		switch {
		case at < 0:
			n.Branches = append(n.Branches, branch)
		case n.Branches[at].Type.Equal(branch.Type):
		case branch.Kind == String:
			n.Branches[at] = b.node(nil, field, prefix)
		default:
			add(b.node(nil, field, prefix))
		}
	}
	records := 0
	for _, t := range mergeCollections(choices) {
		name := field
		if t.Kind == record.KindRecord {
			if records++; records > 1 {
				name += strconv.Itoa(records)
			}
		}
		add(b.node(t, name, prefix))
	}
	return n
}

func mergeCollections(choices []*record.Type) (merged []*record.Type) {
	for _, t := range choices {
		at := slices.IndexFunc(merged, func(had *record.Type) bool { return had.Kind == t.Kind })
		if at >= 0 && (t.Kind == record.KindArray || t.Kind == record.KindMap || t.Kind == record.KindDecimal || t.Kind.IsTemporal()) {
			merged[at] = record.Merge(merged[at], t)
		} else {
			merged = append(merged, t)
		}
	}
	return merged
}
