package function

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/syntax"
	"runnel.example/runnel/record/sql/types"
)

var collectionFunctions = map[string]scalar{
	syntax.Index: {2, 2, index},
	"CARDINALITY": {1, 1, func(args []Arg) (Call, error) {
		_, err := Element(args[0].Type)
		return Call{Result: types.Integer, Apply: func(v []value) (value, error) { return record.Int(int32(cardinality(v[0]))), nil }}, err
	}},
	"IS EMPTY": {1, 1, func(args []Arg) (Call, error) {
		_, err := Element(args[0].Type)
		return Call{Result: types.Boolean, Apply: func(v []value) (value, error) { return record.Bool(cardinality(v[0]) == 0), nil }}, err
	}},
	"ELEMENT": {1, 1, func(args []Arg) (Call, error) {
		t, err := Element(args[0].Type)
		return Call{Result: t, MayBeNull: true, Apply: func(v []value) (value, error) {
			switch elements := Elements(v[0]); len(elements) {
			case 0:
				return record.Null(), nil
			case 1:
				return elements[0], nil
			}
			return value{}, errors.New("there is more than one element")
		}}, err
	}},
	"MEMBER OF": {2, 2, func(args []Arg) (Call, error) {
		_, err := Element(args[1].Type)
		compare := types.Comparer(types.Any)
		return Call{Result: types.Boolean, Apply: func(v []value) (value, error) {
			return record.Bool(slices.ContainsFunc(Elements(v[1]), func(e value) bool { return compare(e, v[0]) == 0 })), nil
		}}, err
	}},
}

// Elements returns the elements of an array. Where a field is sometimes an array and sometimes
// one value, as a repeated XML element is, that value is the only element.
func Elements(v record.Value) []record.Value {
	if v.Kind() == record.KindArray || v.IsNull() {
		return v.Array()
	}
	return []value{v}
}

func cardinality(v value) int {
	switch v.Kind() {
	case record.KindMap:
		return len(v.Map())
	case record.KindBytes:
		return len(v.Text())
	}
	return len(Elements(v))
}

// Element returns the type of an array's elements or a map's values.
func Element(t types.Type) (types.Type, error) {
	switch t.Kind {
	case record.KindArray, record.KindMap:
		return types.Of(t.Source.Elem), nil
	case types.KindAny, record.KindNull:
		return types.Any, nil
	}
	return t, fmt.Errorf("it takes an array or a map, not %s", t)
}

// FieldIndex returns where a schema has a name, in that case if it can and else in any, or -1.
func FieldIndex(s *record.Schema, name string) int {
	if at := s.Index(name); at >= 0 {
		return at
	}
	return slices.IndexFunc(s.Fields, func(f record.Field) bool { return strings.EqualFold(f.Name, name) })
}

// Member returns a field of a record or an entry of a map.
func Member(v record.Value, name string) record.Value {
	if r := v.Record(); r != nil {
		if at := FieldIndex(r.Schema, name); at >= 0 {
			return r.Values[at]
		}
	}
	for _, e := range v.Map() {
		if e.Key == name {
			return e.Value
		}
	}
	return record.Null()
}

func index(args []Arg) (Call, error) {
	of, key := args[0].Type, args[1]
	call := Call{Params: params(of, types.Varchar), Result: types.Any, MayBeNull: true}
	call.Apply = func(v []value) (value, error) { return Member(v[0], v[1].Text()), nil }
	if of.Kind == record.KindRecord {
		if s := of.Source.Schema; s != nil && key.Constant.Kind().IsText() {
			at := FieldIndex(s, key.Constant.Text())
			if at < 0 {
				return call, fmt.Errorf("the record has no field %.100q", key.Constant.Text())
			}
			call.Result = types.Of(s.Fields[at].Type)
		}
		return call, nil
	}
	if of.Kind == record.KindArray || of.Kind != record.KindMap && key.Kind.IsNumber() {
		call.Params[1] = types.BigInt
		call.Apply = func(v []value) (value, error) {
			if elements, at := Elements(v[0]), v[1].Int(); at >= 1 && at <= int64(len(elements)) {
				return elements[at-1], nil
			}
			return record.Null(), nil
		}
	}
	var err error
	call.Result, err = Element(of)
	return call, err
}
