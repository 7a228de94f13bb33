package function

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/types"
)

var textFunctions = map[string]scalar{
	"||":      {2, 2, concatenation},
	"UPPER":   ofSameLength(strings.ToUpper),
	"LOWER":   ofSameLength(strings.ToLower),
	"INITCAP": ofSameLength(initcap),

	"CHAR_LENGTH": charLength, "CHARACTER_LENGTH": charLength,
	"OCTET_LENGTH": fixed(types.Integer, 1, params(types.Varbinary), func(v []value) (value, error) {
		return record.Int(int32(len(v[0].Text()))), nil
	}),
	"ASCII": fixed(types.Integer, 1, params(types.Varchar), func(v []value) (value, error) {
		for _, first := range v[0].Text() {
			return record.Int(first), nil
		}
		return record.Int(0), nil
	}),

	"SUBSTRING": fixed(types.Varchar, 2, params(types.Varchar, types.Integer, types.Integer), substring),
	"OVERLAY":   fixed(types.Varchar, 3, params(types.Varchar, types.Varchar, types.Integer, types.Integer), overlay),
	"POSITION":  fixed(types.Integer, 2, params(types.Varchar, types.Varchar, types.Integer), position),
	"TRIM":      fixed(types.Varchar, 3, repeated(types.Varchar, 3), trim),
	"REPLACE":   fixed(types.Varchar, 3, repeated(types.Varchar, 3), replace),
}

var errTooLong = fmt.Errorf("the result is longer than %d MB", record.MaxRecordBytes>>20)

var charLength = fixed(types.Integer, 1, params(types.Varchar), func(v []value) (value, error) {
	return record.Int(int32(length(v[0].Text()))), nil
})

func length(text string) int64 { return int64(utf8.RuneCountInString(text)) }

// after returns what follows the first n characters.
func after(text string, n int64) string { return text[len(types.Prefix(text, max(n, 0))):] }

func concatenation(args []Arg) (Call, error) {
	t := types.Varchar
	if args[0].Kind == record.KindBytes && args[1].Kind == record.KindBytes {
		t = types.Varbinary
	}
	call := Call{Params: params(t, t), Result: t, Apply: func(v []value) (value, error) {
		if len(v[0].Text())+len(v[1].Text()) > record.MaxRecordBytes {
			return value{}, errTooLong
		}
		return record.Textual(t.Kind, v[0].Text()+v[1].Text()), nil
	}}
	if args[0].Padded && args[1].Padded {
		call.Result = types.Char(min(args[0].Precision+args[1].Precision, record.MaxRecordBytes))
	}
	return call, nil
}

func ofSameLength(change func(string) string) scalar {
	return scalar{1, 1, func(args []Arg) (Call, error) {
		t := types.Varchar
		if args[0].Padded {
			t = args[0].Type
		}
		return Call{Params: params(t), Result: t, Apply: func(v []value) (value, error) { return record.String(change(v[0].Text())), nil }}, nil
	}}
}

func initcap(text string) string {
	inWord := false
	return strings.Map(func(r rune) rune {
		starts := !inWord
		if inWord = unicode.IsLetter(r) || unicode.IsDigit(r); starts {
			return unicode.ToUpper(r)
		}
		return unicode.ToLower(r)
	}, text)
}

func substring(v []value) (value, error) {
	start, count := v[1].Int()-1, int64(math.MaxInt64)
	if len(v) == 3 {
		if count = v[2].Int(); count < 0 {
			return value{}, errors.New("the length is below 0")
		}
	}
	return record.String(types.Prefix(after(v[0].Text(), start), max(0, count+min(start, 0)))), nil
}

func overlay(v []value) (value, error) {
	text, start, count := v[0].Text(), v[2].Int()-1, length(v[1].Text())
	if len(v) == 4 {
		count = v[3].Int()
	}
	switch {
	case start < 0 || count < 0:
		return value{}, errors.New("the start is below 1, or the length below 0")
	case len(text)+len(v[1].Text()) > record.MaxRecordBytes:
		return value{}, errTooLong
	}
	return record.String(types.Prefix(text, start) + v[1].Text() + after(text, start+count)), nil
}

func position(v []value) (value, error) {
	sought, text, from := v[0].Text(), v[1].Text(), int64(1)
	if len(v) == 3 {
		from = v[2].Int()
	}
	at := -1
	switch {
	case from > 0 && from <= length(text)+1:
		rest := after(text, from-1)
		if at = strings.Index(rest, sought); at >= 0 {
			at += len(text) - len(rest)
		}
	case from < 0 && -from <= length(text):
		at = strings.LastIndex(types.Prefix(text, length(text)+from+length(sought)), sought)
	}
	if at < 0 {
		return record.Int(0), nil
	}
	return record.Int(int32(length(text[:at]) + 1)), nil
}

func trim(v []value) (value, error) {
	side, character, text := v[0].Text(), v[1].Text(), v[2].Text()
	if length(character) != 1 {
		return value{}, fmt.Errorf("it removes one character, not %.20q", character)
	}
	if side != "TRAILING" {
		text = strings.TrimLeft(text, character)
	}
	if side != "LEADING" {
		text = strings.TrimRight(text, character)
	}
	return record.String(text), nil
}

func replace(v []value) (value, error) {
	text, old, with := v[0].Text(), v[1].Text(), v[2].Text()
	switch {
	case old == "":
		return record.String(text), nil
	case len(with) > len(old) && len(text)+strings.Count(text, old)*(len(with)-len(old)) > record.MaxRecordBytes:
		return value{}, errTooLong
	}
	return record.String(strings.ReplaceAll(text, old, with)), nil
}
