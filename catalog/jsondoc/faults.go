package jsondoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"runnel.example/runnel/expression/jsonpath"
)

const maxFaults = 100

// check lists where a document breaks a schema. The error is for one that is not JSON.
func (w *workspace) check(schema *jsonschema.Schema, content []byte) (faults string, err error) {
	if err = w.doc.Parse(content); err != nil && bytes.IndexByte(content, '/') >= 0 {
		w.text = append(w.text[:0], content...)
		blankComments(w.text)
		err = w.doc.Parse(w.text)
	}
	if err != nil {
		return "", err
	}
	value := plainValue(w.doc.Root(), &err)
	if err != nil {
		return "", err
	}
	err = schema.Validate(value)
	broken, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return "", err
	}
	found := appendFaults(nil, broken)
	slices.Sort(found)
	return "[" + strings.Join(found, ", ") + "]", nil
}

func appendFaults(found []string, e *jsonschema.ValidationError) []string {
	if len(e.Causes) == 0 {
		return append(found, fmt.Sprintf("%.500s", e.Error()))
	}
	for _, cause := range e.Causes {
		if len(found) < maxFaults {
			found = appendFaults(found, cause)
		}
	}
	return found
}

// plainValue gives a value the form that the validator takes. It shares the document's memory.
func plainValue(v jsonpath.Value, err *error) any {
	switch v.Kind() {
	case jsonpath.Object:
		members := make(map[string]any, v.Len())
		for name, member := range v.Members() {
			members[name] = plainValue(member, err)
		}
		return members
	case jsonpath.Array:
		elements := make([]any, 0, v.Len())
		for element := range v.Elements() {
			elements = append(elements, plainValue(element, err))
		}
		return elements
	case jsonpath.String:
		return v.View()
	case jsonpath.Bool:
		return v.View() == "true"
	case jsonpath.Number:
		text := v.View()
		// Numbers are compared exactly, at a cost that grows with the exponent.
		if at := strings.IndexAny(text, "eE"); at >= 0 && len(strings.TrimLeft(text[at+1:], "+-0")) > 3 {
			*err = fmt.Errorf("the exponent of %.50s has more digits than the limit of 3", text)
		}
		return json.Number(text)
	default:
		return nil
	}
}

// blankComments puts spaces in place of comments, so that all else keeps its line and column.
func blankComments(text []byte) {
	for i, quoted := 0, false; i < len(text); i++ {
		length := 0
		switch rest := text[i:]; {
		case rest[0] == '"':
			quoted = !quoted
		case quoted && rest[0] == '\\':
			i++
		case quoted:
		case bytes.HasPrefix(rest, []byte("//")):
			if length = bytes.IndexAny(rest, "\r\n"); length < 0 {
				length = len(rest)
			}
		case bytes.HasPrefix(rest, []byte("/*")):
			if length = bytes.Index(rest[2:], []byte("*/")) + 4; length < 4 {
				return
			}
		}
		for j := i; j < i+length; j++ {
			if text[j] != '\n' {
				text[j] = ' '
			}
		}
	}
}
