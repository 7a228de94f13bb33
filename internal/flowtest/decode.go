package flowtest

import (
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"runnel.example/runnel/internal/flow"
)

// maxNodes bounds what aliases can make of a file.
const maxNodes = 1 << 20

// place is where a value stands in its file. The decoder fills it in wherever it is embedded.
type place struct {
	line int
	null bool
}

func (p *place) setPlace(at place) { *p = at }

// decoder fills structs from YAML. A field's key tag names it, and the option
// "short" marks the field that takes a bare value in place of the mapping.
type decoder struct {
	dir      string // that file names are relative to
	nodes    int
	problems flow.Problems
}

// finisher checks or completes a struct once its fields are filled.
type finisher interface{ finish(dir string) error }

func (d *decoder) fail(line int, format string, args ...any) {
	d.problems.Add(flow.Problem{Line: line, Message: fmt.Sprintf(format, args...)})
}

// expand copies a tree, following aliases and merge keys, and replacing words in its text.
func (d *decoder) expand(n *yaml.Node, words *strings.Replacer, depth int) *yaml.Node {
	if d.nodes++; d.nodes > maxNodes || depth > 2*flow.MaxDepth {
		if d.problems == nil {
			d.fail(n.Line, "aliases expand to more than %d values, or %d levels", maxNodes, 2*flow.MaxDepth)
		}
		d.nodes = maxNodes
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	if n.Kind == yaml.AliasNode {
		return d.expand(n.Alias, words, depth+1)
	}
	if strings.HasPrefix(n.LineComment, "#{") {
		d.fail(n.Line, "YAML takes %s for a comment; put the whole value in quotes", n.LineComment)
	}
	out := &yaml.Node{Kind: n.Kind, Tag: n.Tag, Style: n.Style, Value: words.Replace(n.Value), Line: n.Line}
	for _, child := range n.Content {
		out.Content = append(out.Content, d.expand(child, words, depth+1))
	}
	if out.Kind == yaml.MappingNode {
		d.settleKeys(out)
	}
	return out
}

// settleKeys refuses a repeated key, and replaces "<<" with what it brings.
func (d *decoder) settleKeys(n *yaml.Node) {
	var own, merged []*yaml.Node
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		switch key, value := pair[0], pair[1]; {
		case key.Tag == "!!merge":
			merged = append(merged, items(value)...)
		case seen[key.Value]:
			d.fail(key.Line, "%q is given twice", key.Value)
		default:
			seen[key.Value], own = true, append(own, key, value)
		}
	}
	n.Content = own
	for _, defaults := range merged {
		if defaults.Kind != yaml.MappingNode {
			d.fail(defaults.Line, `"<<" takes a mapping`)
		}
		inherit(n, defaults)
	}
}

// inherit gives a mapping those keys of another that it lacks.
func inherit(n, defaults *yaml.Node) {
	if n.Kind != yaml.MappingNode || defaults.Kind != yaml.MappingNode {
		return
	}
	for pair := range slices.Chunk(defaults.Content, 2) {
		if lookup(n, pair[0].Value) == nil {
			n.Content = append(n.Content, pair...)
		}
	}
}

func lookup(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// items reads a list, of which a single item needs no brackets.
func items(n *yaml.Node) []*yaml.Node {
	switch {
	case isNull(n):
		return nil
	case n.Kind == yaml.SequenceNode:
		return n.Content
	}
	return []*yaml.Node{n}
}

// decode fills v from the value of key, which stands on the given line.
func (d *decoder) decode(n *yaml.Node, v reflect.Value, key string, line int) {
	target := v.Addr().Interface()
	if placed, ok := target.(interface{ setPlace(place) }); ok {
		placed.setPlace(place{line, isNull(n)})
	}
	raw, isRaw := target.(**yaml.Node)
	_, isText := target.(encoding.TextUnmarshaler)
	switch {
	case isNull(n):
	case isRaw:
		*raw = n
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.decode(n, v.Elem(), key, line)
	case isText:
		d.scalar(n, target, key)
	case v.Kind() == reflect.Struct:
		d.record(n, v, key, line)
	case v.Kind() == reflect.Slice:
		list := items(n)
		v.Set(reflect.MakeSlice(v.Type(), len(list), len(list)))
		for i, item := range list {
			d.decode(item, v.Index(i), key, item.Line)
		}
	case v.Kind() == reflect.Map && n.Kind != yaml.MappingNode:
		d.fail(n.Line, "%q must be a mapping", key)
	case v.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for pair := range slices.Chunk(n.Content, 2) {
			entry := reflect.New(v.Type().Elem()).Elem()
			d.decode(pair[1], entry, pair[0].Value, pair[0].Line)
			v.SetMapIndex(reflect.ValueOf(pair[0].Value), entry)
		}
	default:
		d.scalar(n, target, key)
	}
}

func (d *decoder) scalar(n *yaml.Node, target any, key string) {
	if n.Kind != yaml.ScalarNode {
		d.fail(n.Line, "%q must be a single value; quote one that starts with { or [", key)
		return
	}
	var err error
	switch target := target.(type) {
	case encoding.TextUnmarshaler:
		if err = target.UnmarshalText([]byte(n.Value)); err != nil {
			d.fail(n.Line, "%q: %v", key, err)
		}
	case *string:
		*target = n.Value
	case *bool:
		if *target, err = strconv.ParseBool(n.Value); err != nil {
			d.fail(n.Line, "%q must be true or false, not %q", key, n.Value)
		}
	case *int64:
		if *target, err = strconv.ParseInt(n.Value, 10, 64); err != nil {
			d.fail(n.Line, "%q must be a whole number, not %q", key, n.Value)
		}
	case *int:
		if *target, err = strconv.Atoi(n.Value); err != nil || *target < 0 {
			d.fail(n.Line, "%q must be a whole number that is not negative, not %q", key, n.Value)
		}
	}
}

func (d *decoder) record(n *yaml.Node, v reflect.Value, key string, line int) {
	fields, short := map[string]reflect.Value{}, reflect.Value{}
	for _, f := range reflect.VisibleFields(v.Type()) {
		if name, option, _ := strings.Cut(f.Tag.Get("key"), ","); name != "" {
			if fields[name] = v.FieldByIndex(f.Index); option == "short" {
				short = fields[name]
			}
		}
	}
	before := len(d.problems)
	switch {
	case n.Kind == yaml.ScalarNode && short.IsValid():
		d.decode(n, short, key, line)
	case n.Kind != yaml.MappingNode:
		d.fail(n.Line, "%q must be a mapping", key)
	default:
		for pair := range slices.Chunk(n.Content, 2) {
			name := pair[0].Value
			if field, ok := fields[name]; ok {
				d.decode(pair[1], field, name, pair[0].Line)
			} else {
				d.fail(pair[0].Line, "unknown key %q%s", name, flow.Hint(name, sortedKeys(fields)))
			}
		}
	}
	if f, ok := v.Addr().Interface().(finisher); ok && len(d.problems) == before {
		if err := f.finish(d.dir); err != nil {
			d.fail(line, "%v", err)
		}
	}
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
