package jolt

import (
	"errors"
	"strings"

	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/expression/javastring"
	"runnel.example/runnel/record/lru"
)

func onText(change func(string) string) func(Value) Value {
	return func(v Value) Value {
		if s, ok := v.string(); ok {
			return text(change(s))
		}
		return Value{}
	}
}

// texts reports whether a list is so many strings.
func texts(list []Value, n int) bool {
	for _, v := range list {
		if !v.kind().IsText() {
			return false
		}
	}
	return len(list) == n
}

func concat(w *Workspace, list []Value) Value { return join(w, text(""), list, Value{}) }

// join passes over what is null or empty. As in Jolt, a separator is left at the end if the last is.
func join(w *Workspace, separator Value, list []Value, single Value) Value {
	between, ok := separator.string()
	if !ok || single.present() {
		return Value{}
	}
	built := w.scratch[:0]
	for i, v := range list {
		before := len(built)
		if !v.isNull() {
			built = v.appendText(built)
		}
		if len(built) > before && i < len(list)-1 {
			built = append(built, between...)
		}
		checkText(len(built))
	}
	return w.newText(built)
}

// cached makes a compiler that remembers, and that gives nil for text that does not compile.
func cached[T any](compile func(string) (*T, error)) func(string) *T {
	cache := lru.New[string, *T](256)
	return func(s string) *T {
		compiled, found := cache.Get(s)
		if !found {
			s = strings.Clone(s) // It may be part of a document.
			var err error
			if compiled, err = compile(s); err != nil {
				compiled = nil
			}
			cache.Put(s, compiled, len(s))
		}
		return compiled
	}
}

var regexOf = cached(func(s string) (*javaregex.Regexp, error) { return javaregex.Compile(s, 0) })

func split(w *Workspace, separator Value, list []Value, single Value) Value {
	spelled, ok := separator.string()
	re := regexOf(spelled)
	if !ok || re == nil {
		return Value{}
	}
	splitOne := func(v Value) Value {
		s, ok := v.string()
		if !ok {
			return Value{}
		}
		pieces, err := re.Split(s, 0)
		if err != nil {
			fail("split: %w", err)
		}
		out := w.newBox(false, len(pieces))
		for _, piece := range pieces {
			out.box.values = append(out.box.values, text(piece))
		}
		return out
	}
	if single.present() {
		return splitOne(single)
	}
	return w.convertAll(list, splitOne)
}

func substring(_ *Workspace, list []Value) Value {
	if len(list) != 3 {
		return Value{}
	}
	s, isText := list[0].string()
	start, startOK := list[1].int()
	end, endOK := list[2].int()
	if !isText || !startOK || !endOK || start < 0 || start >= end || int64(end) > javastring.Length(s) {
		return Value{}
	}
	return text(s[javastring.Offset(s, int64(start)):javastring.Offset(s, int64(end))])
}

func pad(left bool) func(*Workspace, Value, []Value, Value) Value {
	const widest = 500
	return func(_ *Workspace, first Value, list []Value, _ Value) Value {
		s, isText := first.string()
		if !isText || len(list) < 2 {
			return Value{}
		}
		width, widthOK := list[0].int()
		filler, fillerOK := list[1].string()
		if !widthOK || !fillerOK || width <= 0 || width > widest || javastring.Length(filler) != 1 {
			return Value{}
		}
		padded, _ := javastring.Pad(s, int64(width), filler, left, maxText)
		return text(padded)
	}
}

func replace(w *Workspace, list []Value) Value {
	if !texts(list, 3) {
		return Value{}
	}
	s, old, with := list[0].asText(), list[1].asText(), list[2].asText()
	checkText(strings.Count(s, old) * len(with))
	return w.counted(strings.ReplaceAll(s, old, with))
}

func replaceAll(w *Workspace, list []Value) Value {
	if !texts(list, 3) {
		return Value{}
	}
	re := regexOf(list[1].asText())
	if re == nil {
		return Value{}
	}
	replaced, err := re.ReplaceAll(list[0].asText(), list[2].asText())
	if errors.Is(err, javaregex.ErrTimeout) || errors.Is(err, javaregex.ErrBacktrackLimit) {
		fail("replaceAll: %w", err)
	}
	if err != nil {
		return Value{}
	}
	return w.counted(replaced)
}
