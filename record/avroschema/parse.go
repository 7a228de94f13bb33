package avroschema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel.example/runnel/record"
)

type parser struct {
	named map[string]*Node
	// defaults are read last, since one may be a record whose fields are still being read.
	defaults []pendingDefault
}

func parse(text string, imports []string) (root *Node, err error) {
	p := parser{named: map[string]*Node{}}
	for _, text := range append(slices.Clip(imports), text) {
		if root, err = p.document(text); err != nil {
			return nil, fmt.Errorf("the Avro schema is not valid: %w", err)
		}
	}
	if err := p.readDefaults(); err != nil {
		root.flaw = fmt.Errorf("the Avro schema is not valid: %w", err)
	}
	if root.Kind == Record {
		root.Type.Schema.Avro, root.Type.Schema.Subject = root.String(), root.Name
	}
	return root, nil
}

func (p *parser) document(text string) (*Node, error) {
	switch {
	case strings.TrimSpace(text) == "":
		return nil, errors.New("it is empty")
	case len(text) > MaxBytes:
		return nil, fmt.Errorf("it is larger than %d MB", MaxBytes>>20)
	}
	value, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	return p.node(value, "")
}

var primitiveTypes = [...]record.Kind{
	Null: record.KindString, Boolean: record.KindBoolean, Int: record.KindInt, Long: record.KindLong,
	Float: record.KindFloat, Double: record.KindDouble, Bytes: record.KindBytes, String: record.KindString,
}

func (p *parser) node(value any, namespace string) (*Node, error) {
	switch value := value.(type) {
	case string:
		if k := slices.Index(kindNames[:String+1], value); k >= 0 {
			return &Node{Kind: Kind(k), Type: primitiveTypes[k].Type()}, nil
		}
		if n := p.named[namespace+"."+value]; n != nil && !strings.Contains(value, ".") {
			return n, nil
		}
		if n := p.named[strings.TrimPrefix(value, ".")]; n != nil {
			return n, nil
		}
		return nil, fmt.Errorf("there is no type %.100q", value)
	case []any:
		return p.union(value, namespace)
	case object:
		return p.object(value, namespace)
	}
	return nil, fmt.Errorf("%.100s is not a type", appendJSON(nil, value))
}

func (p *parser) union(branches []any, namespace string) (*Node, error) {
	n, seen := &Node{Kind: Union, Type: record.KindString.Type()}, map[string]bool{}
	var types []*record.Type
	for _, value := range branches {
		branch, err := p.node(value, namespace)
		if err != nil {
			return nil, err
		}
		key := strings.TrimSpace(branch.Kind.String() + " " + branch.FullName())
		switch {
		case branch.Kind == Union:
			return nil, errors.New("a union holds another")
		case seen[key]:
			return nil, fmt.Errorf("a union has %.100s twice", key)
		case branch.Kind != Null:
			types = append(types, branch.Type)
		}
		seen[key], n.Branches = true, append(n.Branches, branch)
	}
	// record.ChoiceOf would compare records whose fields are still being read.
	if len(types) == 1 {
		n.Type = types[0]
	} else if len(types) > 1 {
		n.Type = &record.Type{Kind: record.KindChoice, Choices: types}
	}
	return n, nil
}

func (p *parser) object(o object, namespace string) (n *Node, err error) {
	name, ok := o.text("type")
	switch {
	case !ok:
		return nil, errors.New(`a type that is an object needs a "type" that is a name`)
	case name == "record" || name == "error":
		return p.record(o, namespace)
	case name == "enum":
		return p.enum(o, namespace)
	case name == "fixed":
		if n, err = p.define(Fixed, o, namespace, "size"); err != nil {
			return nil, err
		}
		if n.Size, ok = o.integer("size"); !ok || n.Size < 0 {
			return nil, fmt.Errorf(`the fixed type %.100q needs a "size"`, n.Name)
		}
		n.Type = record.KindBytes.Type()
	case name == "array":
		return p.collection(Array, o, namespace, "items", record.ArrayOf)
	case name == "map":
		return p.collection(Map, o, namespace, "values", record.MapOf)
	default:
		if n, err = p.node(name, namespace); err != nil || n.Kind.named() {
			return n, err
		}
		n.extra = o.without("type", "doc", "name", "namespace", "aliases")
	}
	n.applyLogicalType(o)
	return n, nil
}

func (p *parser) collection(k Kind, o object, namespace, key string, typeOf func(*record.Type) *record.Type) (*Node, error) {
	value, ok := o.get(key)
	if !ok {
		return nil, fmt.Errorf("the type %s needs %q", k, key)
	}
	elem, err := p.node(value, namespace)
	if err != nil {
		return nil, err
	}
	return &Node{Kind: k, Elem: elem, Type: typeOf(elem.Type).WithNullElems(elem.Nullable()), extra: o.without("type", key, "doc", "name", "namespace", "aliases")}, nil
}

// define starts a named type. body is the member that its kind adds.
func (p *parser) define(k Kind, o object, namespace, body string) (*Node, error) {
	name, _ := o.text("name")
	if own, ok := o.text("namespace"); ok {
		namespace = own
	}
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		namespace, name = name[:dot], name[dot+1:]
	}
	n := &Node{Kind: k, Name: name, Namespace: namespace, doc: o.only("doc")}
	n.extra = append(o.without("type", "name", "namespace", "doc", "aliases", body), o.only("aliases")...)
	switch {
	case name == "":
		return nil, fmt.Errorf(`the type %s needs a "name"`, k)
	case slices.Contains(kindNames[:String+1], name):
		return nil, fmt.Errorf("a type cannot be named %q", name)
	case p.named[n.FullName()] != nil:
		return nil, fmt.Errorf("the type %.100q is defined twice", n.FullName())
	}
	p.named[n.FullName()] = n
	return n, nil
}

func (p *parser) enum(o object, namespace string) (*Node, error) {
	n, err := p.define(Enum, o, namespace, "symbols")
	if err != nil {
		return nil, err
	}
	symbols, ok := o.texts("symbols")
	if _, present := o.get("symbols"); !ok || !present || len(slices.Compact(slices.Sorted(slices.Values(symbols)))) < len(symbols) {
		return nil, fmt.Errorf(`the enum %.100q needs a list of "symbols" that differ`, n.Name)
	}
	n.Symbols, n.Type = symbols, record.EnumOf(symbols...)
	return n, nil
}

func (p *parser) record(o object, namespace string) (*Node, error) {
	n, err := p.define(Record, o, namespace, "fields")
	if err != nil {
		return nil, err
	}
	value, _ := o.get("fields")
	list, ok := value.([]any)
	if !ok || len(list) > record.MaxFields {
		return nil, fmt.Errorf(`the record %.100q needs a list of at most %d "fields"`, n.Name, record.MaxFields)
	}
	fields, seen := make([]record.Field, len(list)), map[string]bool{}
	n.Type = record.Define(record.Identity{Name: n.Name, Namespace: n.Namespace}, func(*record.Schema) []record.Field { return fields }).Type()
	for i, value := range list {
		o, _ := value.(object)
		name, ok := o.text("name")
		switch {
		case !ok:
			return nil, fmt.Errorf(`field %d of the record %.100q needs a "name"`, i+1, n.Name)
		case seen[name]:
			return nil, fmt.Errorf("the record %.100q has the field %.100q twice", n.Name, name)
		}
		f, err := p.field(name, o, n.Namespace)
		if err != nil {
			return nil, record.InField(name, err)
		}
		seen[name], n.Fields = true, append(n.Fields, f)
		fields[i] = record.Field{Name: name, Type: f.Node.Type, Nullable: f.Node.Nullable(), Aliases: f.Aliases}
		if value, ok := o.get("default"); ok {
			p.defaults = append(p.defaults, pendingDefault{&fields[i], f.Node, value})
		}
	}
	return n, nil
}

func (p *parser) field(name string, o object, namespace string) (Field, error) {
	value, ok := o.get("type")
	if !ok {
		return Field{}, errors.New(`it needs a "type"`)
	}
	aliases, ok := o.texts("aliases")
	if !ok {
		return Field{}, errors.New(`its "aliases" must be a list of names`)
	}
	rest := append(o.only("doc", "default", "order", "aliases"), o.without("name", "type", "doc", "default", "order", "aliases")...)
	rest = slices.DeleteFunc(rest, func(m member) bool {
		return m.name == "order" && m.value == "ascending" || m.name == "aliases" && len(aliases) == 0
	})
	n, err := p.node(value, namespace)
	return Field{name, n, aliases, rest}, err
}
