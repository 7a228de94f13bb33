package jolt

import (
	"slices"
	"strconv"
	"time"

	"runnel.example/runnel/record"
)

// Value is a document or a part of one. The zero Value is absent.
type Value struct {
	// A scalar keeps its kind, so that a record's date is still one after it has been moved.
	scalar record.Value
	box    *box
}

// A box is an array or an object.
type box struct {
	object bool
	values []Value
	names  []string
	// index finds the members of a large object. It is made when first needed.
	index map[string]int
}

// indexFrom is the size from which a hash table beats a search.
const indexFrom = 32

var null = Value{scalar: record.Null()}

func text(s string) Value    { return Value{scalar: record.String(s)} }
func double(f float64) Value { return Value{scalar: record.Double(f)} }
func long(n int64) Value     { return Value{scalar: record.Long(n)} }

// integer is an int if that holds n, or else a long.
func integer(n int64) Value {
	if small := int32(n); int64(small) == n { //nolint:gosec // this is the check
		return Value{scalar: record.Int(small)}
	}
	return long(n)
}

func (v Value) kind() record.Kind { return v.scalar.Kind() }
func (v Value) present() bool     { return v.box != nil || v.kind() != record.KindMissing }
func (v Value) isNull() bool      { return v.box == nil && v.scalar.IsNull() }
func (v Value) isArray() bool     { return v.box != nil && !v.box.object }
func (v Value) isObject() bool    { return v.box != nil && v.box.object }

func (v Value) orNull() Value {
	if v.present() {
		return v
	}
	return null
}

func (v Value) string() (string, bool) { return v.scalar.Text(), v.kind().IsText() }

func (v Value) int() (int, bool) { return int(v.scalar.Int()), v.kind().IsInteger() }

func (v Value) member(name string) Value {
	if v.isObject() {
		if i := v.box.find(name); i >= 0 {
			return v.box.values[i]
		}
	}
	return Value{}
}

func (v Value) element(i int) Value {
	if v.isArray() && 0 <= i && i < len(v.box.values) {
		return v.box.values[i]
	}
	return Value{}
}

func (b *box) find(name string) int {
	if len(b.names) < indexFrom {
		return slices.Index(b.names, name)
	}
	if b.index == nil {
		b.index = make(map[string]int, 2*len(b.names))
		for i, n := range b.names {
			b.index[n] = i
		}
	}
	if i, ok := b.index[name]; ok {
		return i
	}
	return -1
}

// key is the name of a member, or the index of an element as text.
func (b *box) key(i int) string {
	if b.object {
		return b.names[i]
	}
	return strconv.Itoa(i)
}

// deleteWhere calls unwanted once for each place, in order, before anything at or after that place has moved.
func (b *box) deleteWhere(unwanted func(i int) bool) {
	kept := 0
	for i := range b.values {
		if unwanted(i) {
			continue
		}
		if b.values[kept] = b.values[i]; b.object {
			b.names[kept] = b.names[i]
		}
		kept++
	}
	if kept == len(b.values) {
		return
	}
	if b.values, b.index = b.values[:kept], nil; b.object {
		b.names = b.names[:kept]
	}
}

// asText returns a value as Java prints it, which is what keys match and what concat joins.
func (v Value) asText() string {
	if s, ok := v.string(); ok {
		return s
	}
	return string(v.appendText(nil))
}

func (v Value) appendText(dst []byte) []byte {
	switch k := v.kind(); {
	case v.box != nil:
		return v.box.appendText(dst)
	case v.isNull():
		return append(dst, "null"...)
	case k == record.KindDate:
		return v.scalar.Time(time.UTC).AppendFormat(dst, time.DateOnly)
	case k == record.KindTime:
		return v.scalar.Time(time.UTC).AppendFormat(dst, time.TimeOnly)
	case k == record.KindTimestamp:
		t := v.scalar.Time(time.Local)
		if t.Nanosecond() == 0 {
			return t.AppendFormat(dst, time.DateTime+".0")
		}
		return t.AppendFormat(dst, time.DateTime+".999999999")
	}
	return record.Formats{}.AppendText(dst, v.scalar)
}

func (b *box) appendText(dst []byte) []byte {
	brackets := "[]"
	if b.object {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for i, v := range b.values {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if b.object {
			dst = append(append(dst, b.names[i]...), '=')
		}
		dst = v.appendText(dst)
		checkText(len(dst))
	}
	return append(dst, brackets[1])
}
