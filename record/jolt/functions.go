package jolt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"runnel.example/runnel/expression/javastring"
	"runnel.example/runnel/record"
)

// A function gives the absent Value for arguments that it has no answer to.
type function func(w *Workspace, args []Value) Value

var functions = map[string]function{
	"toLower": each(onText(javastring.Lower)), "toUpper": each(onText(javastring.Upper)), "trim": each(onText(javastring.Trim)),
	"concat": ofList(concat), "join": led(join), "split": led(split), "substring": ofList(substring),
	"leftPad": led(pad(true)), "rightPad": led(pad(false)), "replace": ofList(replace), "replaceAll": ofList(replaceAll),

	"min": extreme(-1), "max": extreme(1), "abs": each(abs), "avg": ofList(average),
	"intSum": ofList(wholeSum(toInteger)), "longSum": ofList(wholeSum(toLong)), "doubleSum": ofList(doubleSum),
	"intSubtract": ofList(wholeSubtract(record.KindInt, toInteger)), "longSubtract": ofList(wholeSubtract(record.KindLong, toLong)),
	"doubleSubtract": ofList(doubleSubtract), "multiply": ofList(multiply), "divide": ofList(divide),
	"multiplyAndRound": ofList(rounded(multiply, true)), "divideAndRound": ofList(rounded(divide, false)),

	"toInteger": each(toInteger), "toLong": each(toLong), "toDouble": each(toDouble), "toBoolean": each(toBoolean),
	"toString": each(func(v Value) Value { return text(v.asText()) }),

	"size": size, "toList": toList, "sort": sortList, "elementAt": led(elementAt),
	"firstElement": ofList(func(_ *Workspace, list []Value) Value { return list[0] }),
	"lastElement":  ofList(func(_ *Workspace, list []Value) Value { return list[len(list)-1] }),
	"squashNulls":  ofWhole(squashNulls), "recursivelySquashNulls": ofWhole(squashAllNulls), "squashDuplicates": ofWhole(squashDuplicates),

	"noop": firstIf(func(Value) bool { return false }), "isPresent": firstIf(Value.present),
	"isNull": firstIf(Value.isNull), "notNull": firstIf(func(v Value) bool { return !v.isNull() }), "uuid": newUUID,

	"now": ofList(now), "nowEpochMillis": nowEpochMillis, "fromEpochMilli": fromEpochMilli, "toEpochMilli": ofList(toEpochMilli),
	"formatDate": ofList(formatDate), "dateAdd": ofList(moveDate(1)), "dateSubstract": ofList(moveDate(-1)),
}

// Functions returns the names of the functions of modify, in order.
func Functions() []string { return slices.Sorted(maps.Keys(functions)) }

// spread reads arguments as most functions do: several, or one array, are a list. One other value
// is single. Null and an empty array are neither.
func spread(args []Value) (list []Value, single Value) {
	switch {
	case len(args) != 1:
		return args, Value{}
	case args[0].isArray():
		return args[0].box.values, Value{}
	case args[0].isNull():
		return nil, Value{}
	}
	return nil, args[0]
}

// ofList makes a function of one that needs a list with something in it.
func ofList(f function) function {
	return func(w *Workspace, args []Value) Value {
		if list, _ := spread(args); len(list) > 0 {
			return f(w, list)
		}
		return Value{}
	}
}

// each makes a function that converts one value, or all that it can of a list.
func each(convert func(Value) Value) function {
	return func(w *Workspace, args []Value) Value {
		list, single := spread(args)
		if len(list) > 0 {
			return w.convertAll(list, convert)
		}
		if single.present() {
			return convert(single)
		}
		return Value{}
	}
}

func (w *Workspace) convertAll(list []Value, convert func(Value) Value) Value {
	out := w.array(list...)
	for i, v := range list {
		if v = convert(v); v.present() {
			out.box.values[i] = v
		}
	}
	return out
}

// led makes a function whose first argument says what to do with the rest, which is a list or a single value.
func led(f func(w *Workspace, first Value, list []Value, single Value) Value) function {
	return func(w *Workspace, args []Value) Value {
		if args, _ = spread(args); len(args) < 2 {
			return Value{}
		}
		list, single := spread(args[1:])
		if len(args) == 2 && args[1].isNull() {
			single = null
		}
		return f(w, args[0], list, single)
	}
}

// ofWhole makes a function of one value, which several arguments are as an array.
func ofWhole(f func(*Workspace, Value) Value) function {
	return func(w *Workspace, args []Value) Value {
		if len(args) > 1 {
			return f(w, w.array(args...))
		}
		if list, single := spread(args); len(list) > 0 || single.present() {
			return f(w, args[0])
		}
		return Value{}
	}
}

func firstIf(wanted func(Value) bool) function {
	return func(_ *Workspace, args []Value) Value {
		if len(args) > 0 && wanted(args[0]) {
			return args[0]
		}
		return Value{}
	}
}

func newUUID(*Workspace, []Value) Value { return text(uuid.NewString()) }

func toBoolean(v Value) Value {
	if v.kind() == record.KindBoolean {
		return v
	}
	if s, ok := v.string(); ok && (strings.EqualFold(s, "true") || strings.EqualFold(s, "false")) {
		return Value{scalar: record.Bool(len(s) == len("true"))}
	}
	return Value{}
}

func size(_ *Workspace, args []Value) Value {
	switch {
	case len(args) > 1:
		return integer(int64(len(args)))
	case len(args) == 0:
	case args[0].box != nil:
		return integer(int64(len(args[0].box.values)))
	case args[0].kind().IsText():
		return integer(javastring.Length(args[0].scalar.Text()))
	}
	return Value{}
}

func toList(w *Workspace, args []Value) Value {
	list, single := spread(args)
	if single.present() {
		return w.array(single)
	}
	if len(list) > 0 {
		return w.array(list...)
	}
	return Value{}
}

func elementAt(_ *Workspace, index Value, list []Value, _ Value) Value {
	if i, ok := index.int(); ok && 0 <= i && i < len(list) {
		return list[i]
	}
	return Value{}
}

// sortList orders numbers, strings or booleans, but no mixture of them.
func sortList(w *Workspace, args []Value) Value {
	list, single := spread(args)
	if len(list) == 0 {
		return single
	}
	all := func(is func(record.Kind) bool) bool {
		return !slices.ContainsFunc(list, func(v Value) bool { return !is(v.kind()) })
	}
	out := w.array(list...)
	switch first := list[0].kind(); {
	case len(list) == 1:
	case all(record.Kind.IsNumber):
		slices.SortStableFunc(out.box.values, compareNumbers)
	case all(record.Kind.IsText), (first == record.KindBoolean || first.IsTemporal()) && all(func(k record.Kind) bool { return k == first }):
		slices.SortStableFunc(out.box.values, func(a, b Value) int { return strings.Compare(a.asText(), b.asText()) })
	default:
		return Value{}
	}
	return out
}

// squashNulls changes its argument where that stands, as in Jolt.
func squashNulls(_ *Workspace, v Value) Value {
	if b := v.box; b != nil {
		b.deleteWhere(func(i int) bool { return b.values[i].isNull() })
	}
	return v
}

func squashAllNulls(w *Workspace, v Value) Value {
	if squashNulls(w, v); v.box != nil {
		for _, inner := range v.box.values {
			squashAllNulls(w, inner)
		}
	}
	return v
}

func squashDuplicates(w *Workspace, v Value) Value {
	if !v.isArray() {
		return v
	}
	out, seen := w.array(v.box.values...), map[string]bool{}
	out.box.deleteWhere(func(i int) bool {
		w.scratch = appendIdentity(w.scratch[:0], sortKeys(w, w.copy(v.box.values[i])))
		if seen[string(w.scratch)] {
			return true
		}
		seen[string(w.scratch)] = true
		return false
	})
	return out
}

// appendIdentity appends text that only equal values share.
func appendIdentity(dst []byte, v Value) []byte {
	if v.box == nil {
		s := v.asText()
		return fmt.Appendf(dst, "%d,%d:%s", v.kind(), len(s), s)
	}
	dst = fmt.Appendf(dst, "%t%d%q", v.box.object, len(v.box.values), v.box.names)
	for _, inner := range v.box.values {
		dst = appendIdentity(dst, inner)
		checkText(len(dst))
	}
	return dst
}
