package function

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
	"runnel.example/runnel/record/sql/types"
)

var pathFunctions = map[string]scalar{
	"RPATH": ofPath(types.Any, func(_ *recordpath.Evaluator, found []value) (value, error) {
		if len(found) == 1 {
			return found[0], nil
		}
		return record.Array(slices.Clone(found)), nil
	}),
	"RPATH_STRING": ofOneValue(types.Varchar, func(e *recordpath.Evaluator, v value) (value, error) { return record.String(e.Spelled(v)), nil }),
	"RPATH_INT":    ofNumber(types.Integer, true),
	"RPATH_LONG":   ofNumber(types.BigInt, true),
	"RPATH_FLOAT":  ofNumber(types.Real, true),
	"RPATH_DOUBLE": ofNumber(types.Double, true),
	// As in NiFi, it gives milliseconds.
	"RPATH_DATE": ofNumber(types.BigInt, false),
}

func ofNumber(t types.Type, takesText bool) scalar {
	convert, _ := types.Cast(types.Any, t) // anything may turn out to be a number
	return ofOneValue(t, func(_ *recordpath.Evaluator, v value) (value, error) {
		if v.Kind().IsTemporal() {
			v = record.Long(v.Time(time.Local).UnixMilli())
		} else if v.Kind().IsText() && !takesText {
			return v, errors.New(`the value is text; read it in the path, as with toDate(/field, "yyyy-MM-dd")`)
		}
		return convert(v)
	})
}

func ofOneValue(t types.Type, convert func(*recordpath.Evaluator, value) (value, error)) scalar {
	return ofPath(t, func(e *recordpath.Evaluator, found []value) (value, error) {
		switch found = slices.DeleteFunc(found, value.IsNull); len(found) {
		case 0:
			return record.Null(), nil
		case 1:
			return convert(e, found[0])
		}
		return value{}, fmt.Errorf("the path selects %d values, and must select one at most", len(found))
	})
}

type selector struct {
	recordpath.Evaluator
	found []value
}

var (
	selectors = sync.Pool{New: func() any { return new(selector) }}
	// A map is given to a path as the one field of a record, which "." stands for.
	mapHolder = record.NewSchema(record.Field{Name: "root", Type: record.KindMap.Type()})
	heldMap   = recordpath.MustCompile("/root")
)

// ofPath defines a function of the values that a path selects, of which there is at least one.
func ofPath(t types.Type, result func(*recordpath.Evaluator, []value) (value, error)) scalar {
	return scalar{2, 2, func(args []Arg) (Call, error) {
		pathFor, err := prepared(args[1:], func(v []value) (*recordpath.Path, error) { return recordpath.Cached(v[0].Text()) })
		return Call{Params: params(types.Any, types.Varchar), Result: t, MayBeNull: true, Apply: func(v []value) (value, error) {
			path, err := pathFor(v[1:])
			if err != nil {
				return value{}, err
			}
			s := selectors.Get().(*selector)
			defer s.release()
			for _, each := range Elements(v[0]) {
				if err := s.add(path, each); err != nil {
					return value{}, err
				}
			}
			if len(s.found) == 0 {
				return record.Null(), nil
			}
			return result(&s.Evaluator, s.found)
		}}, err
	}}
}

func (s *selector) release() {
	s.Release()
	clear(s.found)
	s.found = s.found[:0]
	selectors.Put(s)
}

func (s *selector) add(path *recordpath.Path, in value) (err error) {
	var fields []*recordpath.Field
	switch s.Reset(); {
	case in.IsNull():
	case in.Kind() == record.KindRecord:
		fields, err = s.Select(path, in.Record())
	case in.Kind() == record.KindMap:
		holder := &record.Record{Schema: mapHolder, Values: []value{in}}
		if fields, err = s.Select(heldMap, holder); err == nil {
			fields, err = s.SelectFrom(path, holder, fields[0])
		}
	default:
		err = fmt.Errorf("it takes a record, an array of records or a map, not a %s", in.Kind())
	}
	for _, f := range fields {
		s.found = append(s.found, f.Value)
	}
	return err
}
