package function

import (
	"fmt"
	"strings"
	"sync"

	"runnel.example/runnel/expression/jsonpath"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/types"
)

var jsonFunctions = map[string]scalar{
	"JSON_VALUE": ofJSON(types.Varchar, record.Null(), func(found jsonpath.Value) value {
		if !found.IsScalar() {
			return record.Null()
		}
		return record.String(string(found.AppendText(nil)))
	}),
	"JSON_QUERY": ofJSON(types.Varchar, record.Null(), func(found jsonpath.Value) value {
		if found.IsScalar() {
			return record.Null()
		}
		return record.String(string(found.AppendJSON(nil)))
	}),
	"JSON_EXISTS": ofJSON(types.Boolean, record.Bool(false), func(jsonpath.Value) value { return record.Bool(true) }),
	"IS JSON": fixed(types.Boolean, 2, repeated(types.Varchar, 2), func(v []value) (value, error) {
		text := strings.TrimSpace(v[0].Text())
		object, array := strings.HasPrefix(text, "{"), strings.HasPrefix(text, "[")
		class := v[1].Text()
		other := class == "OBJECT" && !object || class == "ARRAY" && !array || class == "SCALAR" && (object || array)
		return record.Bool(!other && jsonpath.Valid(text)), nil
	}),
}

var documents = sync.Pool{New: func() any { return new(jsonpath.Document) }}

// ofJSON defines a function of what a path finds. As the standard has it, text that is not JSON has nothing.
func ofJSON(result types.Type, nothing value, convert func(jsonpath.Value) value) scalar {
	return scalar{2, 2, func(args []Arg) (Call, error) {
		pathFor, err := prepared(args[1:], func(v []value) (*jsonpath.Path, error) {
			start := strings.IndexByte(v[0].Text(), '$')
			if mode := strings.ToLower(strings.TrimSpace(v[0].Text()[:max(start, 0)])); start < 0 || mode != "" && mode != "lax" && mode != "strict" {
				return nil, fmt.Errorf("the path %.100q does not start with $, lax $ or strict $", v[0].Text())
			}
			return jsonpath.Compile(v[0].Text()[start:])
		})
		return Call{Params: repeated(types.Varchar, 2), Result: result, MayBeNull: true, Apply: func(v []value) (value, error) {
			path, err := pathFor(v[1:])
			if err != nil {
				return nothing, err
			}
			document := documents.Get().(*jsonpath.Document)
			defer documents.Put(document)
			if document.ParseString(v[0].Text()) == nil {
				if found, err := path.Read(document); err == nil && found.Kind() != jsonpath.Null {
					return convert(found), nil
				}
			}
			return nothing, nil
		}}, err
	}}
}
