package jsonrecord

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/jsontext"
	"runnel.example/runnel/record"
)

// YamlTreeReader reads each mapping of YAML content as a record.
var YamlTreeReader = component.Service("org.apache.nifi.yaml.YamlTreeReader",
	"Reads YAML mappings as records: a sequence of them, one in each document, or a mix.", func(s *component.Spec) record.ReaderFactory {
		s.Tags("yaml", "record", "reader")
		s.Details(yamlDetails + inferenceDetails + startDetails)
		s.Obsolete(allowComments, "Parsing Strategy")
		f := declareTree(s)
		f.formats = recordio.DeclareFormats(s)
		return f
	}).In(bundle)

const yamlDetails = `The content may have any number of documents. Each is held in memory, and may have 16 MB. Aliases and merge keys (<<) are resolved, and may add 64 MB to a document.

| Without quotes | Is |
| --- | --- |
| true, false, True, FALSE | A boolean. yes, no, on and off are strings. |
| null, ~, nothing | Null |
| 12, 1_000, 0x1F, 0o17, 0b11, 1.5, 1e3 | A number |
| 00731, 12:30, 2024-05-06 | A string |
| .inf, .nan | The strings Infinity and NaN, which a double takes |

A value tagged !!binary is an array of bytes. A key twice in one mapping, with different values, fails.

`

const (
	maxYAMLDocument = 16 << 20
	maxAliasBytes   = 64 << 20
)

// yamlToJSON translates one document at a time.
type yamlToJSON struct {
	in      io.Reader
	decoder *yaml.Decoder
	// read counts the bytes of the present document, and readErr is the input's own error, which the decoder would reword.
	read    int
	readErr error

	printer jsontext.Printer
	line    int
	// visited counts nodes and keys, since merging can do much work and write little.
	visited int
}

// decode starts the library on input that follows some lines, which it must count to name the right one in an error.
func (y *yamlToJSON) decode(in io.Reader, lines int) {
	y.in = in
	y.decoder = yaml.NewDecoder(io.MultiReader(strings.NewReader(strings.Repeat("\n", lines)), y))
}

func (y *yamlToJSON) Read(p []byte) (int, error) {
	n, err := y.in.Read(p)
	if y.read += n; y.read > maxYAMLDocument {
		err = &record.Malformed{Line: int64(y.line), Err: fmt.Errorf("a YAML document is larger than %d MB: divide it with lines of ---", maxYAMLDocument>>20)}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		y.readErr = err
	}
	return n, err
}

func (y *yamlToJSON) more(out []byte) ([]byte, error) {
	var document yaml.Node
	y.read, y.visited = 0, 0
	switch err := y.decoder.Decode(&document); {
	case y.readErr != nil:
		return out, y.readErr
	case errors.Is(err, io.EOF):
		return out, io.EOF
	case err != nil:
		return out, &record.Malformed{Err: err}
	case len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null":
		return out, nil
	}
	y.printer.Out = out
	if err := y.value(document.Content[0], 0); err != nil {
		return out, &record.Malformed{Line: int64(y.line), Err: err}
	}
	return append(y.printer.Out, ' '), nil
}

// reach brings the output to a line of the input, so that an error in the JSON names that.
func (y *yamlToJSON) reach(line int) {
	for ; y.line < line; y.line++ {
		y.printer.Out = append(y.printer.Out, '\n')
	}
}

// enter keeps the output on the node's line, and within the limits.
func (y *yamlToJSON) enter(n *yaml.Node, depth int) (*yaml.Node, error) {
	y.reach(n.Line)
	if y.visited++; y.visited+len(y.printer.Out) > 8*y.read+maxAliasBytes {
		return nil, fmt.Errorf("aliases add more than %d MB to the document", maxAliasBytes>>20)
	}
	if depth > record.MaxDepth {
		return nil, fmt.Errorf("values nest deeper than %d levels, or an alias is inside its own anchor", record.MaxDepth)
	}
	if n.Kind == yaml.AliasNode {
		return n.Alias, nil
	}
	return n, nil
}

func (y *yamlToJSON) value(n *yaml.Node, depth int) error {
	n, err := y.enter(n, depth)
	if err != nil {
		return err
	}
	switch p := &y.printer; n.Kind {
	case yaml.MappingNode:
		p.OpenObject()
		var written int
		err = y.members(n, depth, nil, &written)
		p.CloseObject(false)
	case yaml.SequenceNode:
		p.OpenArray()
		for i := 0; err == nil && i < len(n.Content); i++ {
			p.Element(i == 0)
			err = y.value(n.Content[i], depth+1)
		}
		p.CloseArray()
	default:
		err = y.scalar(n)
	}
	return err
}

// members writes those of a mapping, and then those that it merges in. Unless taken is nil, it
// has the keys that are written already, and that win.
func (y *yamlToJSON) members(n *yaml.Node, depth int, taken map[string]bool, written *int) error {
	var merged []*yaml.Node
	for i := 0; i < len(n.Content); i += 2 {
		key, err := y.enter(n.Content[i], depth)
		switch value := n.Content[i+1]; {
		case err != nil:
			return err
		case key.Kind != yaml.ScalarNode:
			return errors.New("a key is a mapping or a sequence, and cannot name a field")
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case !taken[key.Value]:
			y.printer.Name(key.Value, *written == 0)
			*written++
			if err := y.value(value, depth+1); err != nil {
				return err
			}
		}
	}
	if taken == nil && merged != nil {
		taken = map[string]bool{}
	}
	for i := 0; taken != nil && i < len(n.Content); i += 2 {
		key, _ := y.enter(n.Content[i], 0)
		if key != nil {
			taken[key.Value] = true
		}
	}
	for _, each := range merged {
		each, err := y.enter(each, depth+1)
		if err == nil && each.Kind != yaml.MappingNode {
			err = errors.New("<< needs a mapping, or a sequence of them")
		}
		if err == nil {
			err = y.members(each, depth+1, taken, written)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
