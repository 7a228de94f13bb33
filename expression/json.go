package expression

import (
	"errors"
	"fmt"
	"sync"

	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/expression/javastring"
	"runnel.example/runnel/expression/jsonpath"
)

var jsonFunctions = []*function{
	text.fn("isJson").gives(boolean, unary(falseValue, isJSON),
		"Whether the subject is a JSON object or array."),
	text.fn("jsonPath", text.arg("path")).gives(text, onJSON(readJSON),
		"What a JSONPath selects: a scalar as text, a list of one as its item, anything else as JSON. Empty if the path is not there."),
	text.fn("jsonPathSet", text.arg("path"), anything.arg("value")).gives(text, onJSON(setJSON),
		"The document with the values at the path replaced. Unchanged if the path is not there."),
	text.fn("jsonPathAdd", text.arg("path"), anything.arg("value")).gives(text, onJSON(addJSON),
		"The document with a value added to the array at the path. Unchanged if the path is not there."),
	text.fn("jsonPathDelete", text.arg("path")).gives(text, onJSON(deleteJSON),
		"The document without what the path selects. Unchanged if the path is not there."),
	text.fn("jsonPathPut", text.arg("path"), text.arg("key"), text.arg("value")).gives(text, onJSON(putJSON),
		"The document with a key set to a string in the object at the path, which must be there."),
}

func isJSON(s value) (value, error) {
	doc := javastring.Trim(s.s)
	return boolValue(doc != "" && (doc[0] == '{' || doc[0] == '[') && jsonpath.Valid(doc)), nil
}

// jsonOperation appends its result. It gets the arguments after the path.
type jsonOperation func(dst []byte, path *jsonpath.Path, doc *jsonpath.Document, a, b value) ([]byte, error)

var documents = sync.Pool{New: func() any { return new(jsonpath.Document) }}

func onJSON(operation jsonOperation) func(*call) node {
	return func(c *call) node {
		compiled := prepared(c, 0, jsonpath.Compile)
		for i := range c.args {
			c.args[i] = c.printable(c.args[i])
		}
		return c.apply(passNull, func(sc scope, s value) (value, error) {
			if s.s == "" {
				return null, errors.New("its subject is null or empty")
			}
			path, err := compiled(sc)
			if path == nil {
				return null, c.orMissing(err, 0)
			}
			var args [2]value
			if err := evalAll(sc, c.args[1:], args[:]); err != nil {
				return null, err
			}
			doc := documents.Get().(*jsonpath.Document)
			defer documents.Put(doc)
			if err := doc.ParseString(s.s); err != nil {
				return null, fmt.Errorf("its subject is not JSON: %w", err)
			}
			return build(func(dst []byte) ([]byte, error) { return operation(dst, path, doc, args[0], args[1]) })
		})
	}
}

func readJSON(dst []byte, path *jsonpath.Path, doc *jsonpath.Document, _, _ value) ([]byte, error) {
	v, err := path.Read(doc)
	if errors.Is(err, javaregex.ErrTimeout) || errors.Is(err, javaregex.ErrBacktrackLimit) {
		return dst, err
	}
	// Any other error means that there is no such value: no member, or nothing to sum.
	if err == nil {
		for v.Kind() == jsonpath.Array && v.Len() == 1 {
			v = v.Index(0)
		}
		if v.Kind() != jsonpath.Null {
			dst = v.AppendText(dst)
		}
	}
	return dst, nil
}

func setJSON(dst []byte, path *jsonpath.Path, doc *jsonpath.Document, v, _ value) ([]byte, error) {
	out, err := path.Set(dst, doc, v.toJSON())
	return orUnchanged(dst, doc, out, err)
}

func addJSON(dst []byte, path *jsonpath.Path, doc *jsonpath.Document, v, _ value) ([]byte, error) {
	out, err := path.Add(dst, doc, v.toJSON())
	return orUnchanged(dst, doc, out, err)
}

func deleteJSON(dst []byte, path *jsonpath.Path, doc *jsonpath.Document, _, _ value) ([]byte, error) {
	out, err := path.Delete(dst, doc)
	return orUnchanged(dst, doc, out, err)
}

func putJSON(dst []byte, path *jsonpath.Path, doc *jsonpath.Document, key, v value) ([]byte, error) {
	if key.isNull() {
		return dst, errors.New("its key is null")
	}
	return path.Put(dst, doc, key.s, v.toJSON())
}

// orUnchanged gives the document as it was when an edit found nothing to change.
func orUnchanged(dst []byte, doc *jsonpath.Document, edited []byte, err error) ([]byte, error) {
	if errors.Is(err, jsonpath.ErrNotFound) {
		return doc.Root().AppendJSON(dst), nil
	}
	return edited, err
}

func (v value) toJSON() any {
	switch v.kind {
	case none:
		return nil
	case boolean:
		return v.isTrue()
	case whole:
		return v.n
	case decimal:
		return v.float()
	default:
		return v.String()
	}
}
