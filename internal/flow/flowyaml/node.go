package flowyaml

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/internal/field"
	"runnel.example/runnel/internal/secret"
)

// plain matches the numbers and bools that every YAML tool would print as they are written.
var plain = regexp.MustCompile(`^(true|false|0|-?[1-9]\d{0,14}|-?(0|[1-9]\d*)\.\d*[1-9])$`)

// text returns a node that reads back as exactly s.
func text(s string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	switch {
	case plain.MatchString(s):
		n.Tag = ""
	case s == "<<" || strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsPrint(r) && r != '\n' && r != '\t' }):
		n.Style = yaml.DoubleQuotedStyle
	case strings.Contains(s, "\n") && (s != strings.TrimLeft(s, " \t\n") || strings.HasSuffix(s, "\n\n")):
		// A literal block does not reliably keep white space at its edges.
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func null() *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"} }

func list() *yaml.Node { return &yaml.Node{Kind: yaml.SequenceNode} }

func inline(n *yaml.Node) *yaml.Node {
	n.Style = yaml.FlowStyle
	return n
}

// texts is a list on one line, or its only item.
func texts(items []string) *yaml.Node {
	if len(items) == 1 {
		return text(items[0])
	}
	n := inline(list())
	for _, item := range items {
		n.Content = append(n.Content, text(item))
	}
	return n
}

func point(p flow.Point) *yaml.Node {
	return texts([]string{field.FormatNumber(p.X), field.FormatNumber(p.Y)})
}

// block is a mapping being written.
type block struct{ *yaml.Node }

func newBlock() block { return block{&yaml.Node{Kind: yaml.MappingNode}} }

func (b block) set(key string, n *yaml.Node) { b.Content = append(b.Content, text(key), n) }

// setAny leaves out a list or mapping that is empty.
func (b block) setAny(key string, n *yaml.Node) {
	if n.Kind == yaml.ScalarNode || len(n.Content) > 0 {
		b.set(key, n)
	}
}

func textMap(entries map[string]string) *yaml.Node {
	b := newBlock()
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		b.set(key, text(entries[key]))
	}
	return b.Node
}

// setChanged writes the tagged fields in which source differs from defaults. Those that only
// identify or draw a component go to details, which the caller puts last.
func (b block) setChanged(source, defaults any, details block) {
	defaultFields := field.Of(defaults)
	for i, f := range field.Of(source) {
		if f.Key == "" || f.Equal(defaultFields[i]) {
			continue
		}
		out := b
		if f.Canvas || f.Identity {
			out = details
		}
		switch v := f.Value().(type) {
		case secret.Value:
		case []string:
			out.set(f.Key, texts(v))
		case map[string]string:
			out.set(f.Key, textMap(v))
		default:
			out.set(f.Key, text(f.Text()))
		}
	}
}

// withOptions writes a property or parameter: its bare value, unless options differs from defaults.
func withOptions(value *string, options, defaults any, extra flow.Extra) *yaml.Node {
	b, bare := newBlock(), null()
	if value != nil {
		bare = text(*value)
		b.set("value", bare)
	}
	written := len(b.Content)
	b.setChanged(options, defaults, b)
	b.setAny("extra", textMap(extra))
	switch {
	case len(b.Content) == written:
		return bare
	case strings.Contains(bare.Value, "\n") || len(extra) > 0:
		return b.Node
	default:
		return inline(b.Node)
	}
}
