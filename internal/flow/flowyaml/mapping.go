package flowyaml

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/internal/field"
)

// value is a node being read. A missing value and a null one both have a nil node, and give the
// zero value of whatever is asked for.
type value struct {
	node *yaml.Node
	// key and line say where the value is, for messages.
	key  string
	line int
	// blame is the component that the value belongs to, or nil.
	blame    *flow.Meta
	problems *flow.Problems
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

func (v value) at(n *yaml.Node, key string, line int) value {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	v.node, v.key, v.line = n, key, line
	if isNull(n) {
		v.node = nil
	}
	return v
}

func (v value) fail(format string, args ...any) {
	p := flow.Problem{Line: v.line, Message: fmt.Sprintf(format, args...)}
	if v.blame != nil {
		p.ComponentID = v.blame.ID
	}
	v.problems.Add(p)
}

func (v value) is(kind yaml.Kind) bool { return v.node != nil && v.node.Kind == kind }

// text returns a scalar as it was typed, whatever type YAML would give it.
func (v value) text() string {
	if v.node == nil {
		return ""
	}
	if v.node.Kind != yaml.ScalarNode {
		v.fail("%q must be a single value; quote one that starts with [ or {", v.key)
	}
	return v.node.Value
}

// items returns a list's items. Anything else counts as a list of one.
func (v value) items() []value {
	switch {
	case v.node == nil:
		return nil
	case v.node.Kind != yaml.SequenceNode:
		return []value{v}
	}
	items := make([]value, len(v.node.Content))
	for i, n := range v.node.Content {
		items[i] = v.at(n, v.key, n.Line)
	}
	return items
}

func (v value) texts() []string {
	var texts []string
	for _, item := range v.items() {
		if item.node == nil || item.is(yaml.ScalarNode) && item.node.Value == "" {
			item.fail("%q has an empty item; quote a name such as null", v.key)
		}
		texts = append(texts, item.text())
	}
	return texts
}

// entries returns a mapping's values in the order written, followed by those merged in with <<.
func (v value) entries() []value {
	if v.node == nil {
		return nil
	}
	if v.node.Kind != yaml.MappingNode {
		v.fail("%q must hold keys and values", v.key)
		return nil
	}
	var entries, merged []value
	lines := map[string]int{}
	for pair := range slices.Chunk(v.node.Content, 2) {
		key, line := pair[0], pair[0].Line
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		entry := v.at(pair[1], key.Value, line)
		switch first, repeated := lines[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			entry.fail("a key of %q is not a single value; quote one that starts with [ or {", v.key)
		case key.ShortTag() == "!!merge":
			for _, source := range entry.items() {
				merged = append(merged, source.entries()...)
			}
		case repeated:
			entry.fail("%q is also on line %d", key.Value, first)
		default:
			lines[key.Value] = line
			entries = append(entries, entry)
		}
	}
	for _, entry := range merged {
		if _, overridden := lines[entry.key]; !overridden {
			lines[entry.key] = entry.line
			entries = append(entries, entry)
		}
	}
	return entries
}

// named returns entries, and takes a list of names for a mapping whose values are all empty.
func (v value) named() []value {
	if v.is(yaml.MappingNode) {
		return v.entries()
	}
	items := v.items()
	for i, item := range items {
		if item.is(yaml.MappingNode) {
			item.fail(`%q holds "NAME:" entries, with no dash before them`, v.key)
			return nil
		}
		items[i].key, items[i].node = item.text(), nil
	}
	return items
}

func (v value) point() flow.Point {
	if items := v.items(); len(items) == 2 {
		x, errX := field.ParseNumber(items[0].text())
		y, errY := field.ParseNumber(items[1].text())
		if errors.Join(errX, errY) == nil {
			return flow.Point{X: x, Y: y}
		}
	}
	v.fail("%q needs two numbers: [x, y]", v.key)
	return flow.Point{}
}

func (v value) extra() flow.Extra {
	var extra flow.Extra
	for _, entry := range v.entries() {
		text := entry.text()
		if !json.Valid([]byte(text)) || strings.Count(entry.key, "/") > 1 {
			entry.fail("%q must name a field of NiFi's JSON, and hold JSON in quotes", entry.key)
			continue
		}
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		var decoded any
		err := decoder.Decode(&decoded)
		if err == nil {
			text, err = flow.ExtraValue(decoded)
		}
		if err != nil {
			entry.fail("%q: %v", entry.key, err)
		}
		extra = extra.With(entry.key, text)
	}
	return extra
}

// record is a mapping with fixed keys. It notes the keys that are asked for, which finish then
// offers in place of those that are not.
type record struct {
	value
	fields []value
	known  []string
}

func (v value) record() *record { return &record{value: v, fields: v.entries()} }

func (r *record) get(key string) value {
	r.known = append(r.known, key)
	found := r.value
	found.node, found.key = nil, key
	if i := slices.IndexFunc(r.fields, func(v value) bool { return v.key == key }); i >= 0 {
		found.node, found.line = r.fields[i].node, r.fields[i].line
	}
	return found
}

func (r *record) finish() {
	for _, v := range r.fields {
		if !slices.Contains(r.known, v.key) && !r.problems.Full() {
			v.blame = r.blame
			v.fail("unknown key %q%s", v.key, flow.Hint(v.key, r.known))
		}
	}
}

// fill sets the tagged fields of a struct. Those that r lacks keep their value.
func (r *record) fill(target any) {
	for _, f := range field.Of(target) {
		if f.Key == "" {
			continue
		}
		if v := r.get(f.Key); v.node != nil {
			v.fill(f)
		}
	}
}

func (v value) fill(f field.Field) {
	switch f.Value().(type) {
	case []string:
		f.SetList(v.texts())
	case map[string]string:
		entries := map[string]string{}
		for _, entry := range v.entries() {
			entries[entry.key] = entry.text()
		}
		f.SetMap(entries)
	default:
		if err := f.SetText(v.text()); err != nil {
			v.fail("%s: %v", v.key, err)
		}
	}
}
