package recordpath

import (
	"errors"
	"fmt"

	"runnel.example/runnel/record"
)

func replaceNull(c *call) node {
	return func(e *Evaluator, at scope) {
		base := len(e.stack)
		for i, f := range e.run(c.args[0], at) {
			if !f.Value.IsNull() {
				continue
			}
			if v := e.value(c.args[1], at); !v.IsNull() {
				e.stack[base+i] = e.changed(f, v)
			}
		}
	}
}

func coalesce(c *call) node {
	return func(e *Evaluator, at scope) {
		for _, arg := range c.args {
			if f := e.first(arg, at); f != nil && !f.Value.IsNull() {
				e.push(f)
				return
			}
		}
	}
}

func count(c *call) node {
	return c.gather(c.args, func(_ *Evaluator, _ scope, fields []*Field) (record.Value, error) {
		return record.Long(int64(len(fields))), nil
	})
}

func fieldName(c *call) node {
	return func(e *Evaluator, at scope) {
		fields := e.run(c.args[0], at)
		for i, f := range fields {
			if f.Name == "" && f.place == nowhere {
				c.fail(e, nil, errors.New("a literal has no name"))
			}
			fields[i] = e.changed(f, record.String(f.Name))
		}
	}
}

// anchored evaluates a path with a record as its root, or with each record of an array.
func anchored(c *call) node {
	return func(e *Evaluator, at scope) {
		base := len(e.stack)
		within := func(v record.Value) {
			if v.Kind() == record.KindRecord && e.err == nil {
				root := e.root(v)
				c.args[1].run(e, scope{root, root})
			}
		}
		anchors := e.run(c.args[0], at)
		for _, anchor := range anchors {
			within(anchor.Value)
			for _, element := range anchor.Value.Array() {
				within(element)
			}
		}
		e.stack = append(e.stack[:base], e.stack[base+len(anchors):]...)
	}
}

func arrayOf(c *call) node {
	return c.gather(c.args, func(e *Evaluator, _ scope, fields []*Field) (record.Value, error) {
		if len(fields) == 0 {
			return record.Value{}, nil
		}
		elements := e.values(len(fields))
		for i, f := range fields {
			elements[i] = orNull(f.Value)
		}
		return record.Array(elements), nil
	})
}

func orNull(v record.Value) record.Value {
	if v.IsNull() {
		return record.Null()
	}
	return v
}

// paired builds a function whose arguments are names and values in turn.
func (c *call) paired(combine func(e *Evaluator, entries []record.Entry) (record.Value, error)) node {
	return c.gather(nil, func(e *Evaluator, at scope, _ []*Field) (record.Value, error) {
		entries := e.entries(len(c.args) / 2)
		for i, arg := range c.args {
			switch f := e.first(arg, at); {
			case f == nil:
				return record.Value{}, fmt.Errorf("argument %d selects nothing", i+1)
			case i%2 == 0:
				entries[i/2].Key = e.Spelled(f.Value)
			default:
				entries[i/2].Value = orNull(f.Value)
			}
		}
		return combine(e, entries)
	})
}

func mapOf(c *call) node {
	return c.paired(func(e *Evaluator, entries []record.Entry) (record.Value, error) {
		for i := range entries {
			entries[i].Value = record.String(e.Spelled(entries[i].Value))
		}
		return record.Map(lastOfEachKey(entries)), nil
	})
}

func recordOf(c *call) node { return c.paired((*Evaluator).recordFrom) }

// RecordOf returns a record of some fields, whose names must differ.
func (e *Evaluator) RecordOf(fields []*Field) (record.Value, error) {
	entries := e.entries(len(fields))
	for i, f := range fields {
		entries[i] = record.Entry{Key: f.Name, Value: orNull(f.Value)}
	}
	return e.recordFrom(entries)
}

func (e *Evaluator) recordFrom(entries []record.Entry) (record.Value, error) {
	values := e.values(len(entries))
	e.schemas.begin(opMake)
	for i, entry := range entries {
		values[i] = entry.Value
		e.schemas.note(int(entry.Value.Kind()), entry.Key)
	}
	s, err := e.schemas.get(nil, nil, func() (fields []record.Field) {
		for _, entry := range entries {
			fields = append(fields, record.Field{Name: entry.Key, Type: roughType(entry.Value), Nullable: true})
		}
		return fields
	})
	if err != nil {
		return record.Value{}, err
	}
	return e.nest(s, values), nil
}

// roughType is the type of a value's kind, which is the same pointer each time. A [Shape] finds the rest.
func roughType(v record.Value) *record.Type {
	if v.IsNull() || v.Kind() == record.KindEnum {
		return record.KindString.Type()
	}
	return v.Kind().Type()
}
