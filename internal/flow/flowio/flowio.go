// Package flowio is the one way to read a flow in any form, and to write one.
package flowio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowjson"
	"runnel.example/runnel/internal/flow/flowyaml"
)

// Load reads the flow file at path. Its error is flow.Problems, each naming the file.
func Load(path string, catalog flow.Catalog) (*flow.Document, error) {
	data, err := readFile(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, flow.Problems{{File: path, Message: err.Error()}}
	}
	return Read(path, data, catalog)
}

// readFile stops one byte past the limit, which is enough for Read to refuse the file.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, flow.MaxBytes+1))
}

// Read reads a flow, telling its form from its content. Its error is flow.Problems, each with
// name as its File.
func Read(name string, data []byte, catalog flow.Catalog) (*flow.Document, error) {
	d, err := read(data, catalog)
	if err == nil {
		return d, nil
	}
	problems, ok := errors.AsType[flow.Problems](err)
	if !ok {
		problems = flow.Problems{{Message: err.Error()}}
	}
	for i := range problems {
		problems[i].File = name
	}
	return nil, problems
}

var minifiConfig = regexp.MustCompile(`(?m)^(MiNiFi Config Version|Flow Controller):`)

// commentedJSON is comments, and then an object with a quoted key. After # that may be good YAML.
var commentedJSON = regexp.MustCompile(`\A(?:\s*(?://.*\n|#.*\n|/\*(?s:.*?)\*/))+\s*\{\s*"`)

func read(data []byte, catalog flow.Catalog) (*flow.Document, error) {
	switch {
	case len(data) > flow.MaxBytes:
		return nil, fmt.Errorf("the file is larger than the limit of %d MB", flow.MaxBytes>>20)
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		return nil, unsupported("a compressed file, such as flow.json.gz or flow.xml.gz,")
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	number := 0
	for line := range bytes.Lines(data) {
		if number++; !utf8.Valid(line) {
			return nil, flow.Problems{{Line: number, Message: "the file is not UTF-8 text"}}
		}
	}
	switch start := bytes.TrimSpace(data); {
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	case start[0] == '{' || start[0] == '[':
		return flowjson.Read(data)
	case start[0] == '<' && !bytes.HasPrefix(start, []byte("<<")):
		return nil, unsupported("XML, such as a NiFi 1.x template or flow.xml,")
	case minifiConfig.Match(data):
		return nil, errors.New("MiNiFi's config.yml is not supported; use the flow definition JSON that it was made from")
	default:
		d, err := flowyaml.Read(data, catalog)
		if err != nil && commentedJSON.Match(data) && (start[0] == '/' || bytes.Contains(data, []byte(`"flowContents"`))) {
			return nil, errors.New("the file is JSON that starts with a comment, and JSON has no comments; remove what comes before the first {")
		}
		return d, err
	}
}

func unsupported(form string) error {
	return fmt.Errorf("%s is not supported; %s", form, flowjson.DownloadAdvice)
}

// Format is a form that Write can produce.
type Format string

// The formats.
const (
	JSON Format = "json"
	YAML Format = "yaml"
)

// Write returns the flow in that format, and the secrets that it left out.
func Write(d *flow.Document, format Format, catalog flow.Catalog) ([]byte, []flow.Omission, error) {
	switch format {
	case JSON:
		return flowjson.Write(d, catalog)
	case YAML:
		return flowyaml.Write(d, catalog)
	default:
		return nil, nil, fmt.Errorf("the format must be %s or %s, not %q", JSON, YAML, format)
	}
}
