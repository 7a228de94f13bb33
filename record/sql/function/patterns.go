package function

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/types"
)

var patternFunctions = map[string]scalar{"LIKE": matching(like), "SIMILAR TO": matching(similar)}

const noEscape = -1

type matcher = func(text string) bool

func matching(compile func(pattern string, escape rune) (matcher, error)) scalar {
	return scalar{2, 3, func(args []Arg) (Call, error) {
		matcherFor, err := prepared(args[1:], func(v []value) (matcher, error) {
			if len(v) == 1 {
				return compile(v[0].Text(), noEscape)
			}
			if escape := []rune(v[1].Text()); len(escape) == 1 {
				return compile(v[0].Text(), escape[0])
			}
			return nil, fmt.Errorf("ESCAPE takes one character, not %.20q", v[1].Text())
		})
		return Call{Params: repeated(types.Varchar, 3), Result: types.Boolean, Apply: func(v []value) (value, error) {
			matches, err := matcherFor(v[1:])
			return record.Bool(err == nil && matches(v[0].Text())), err
		}}, err
	}}
}

// prepared compiles some arguments now if they are constant text, and otherwise at each call.
func prepared[T any](args []Arg, compile func([]value) (T, error)) (func([]value) (T, error), error) {
	var constants []value
	for _, arg := range args {
		if constants = append(constants, arg.Constant); !arg.Constant.Kind().IsText() {
			return compile, nil
		}
	}
	compiled, err := compile(constants)
	return func([]value) (T, error) { return compiled, nil }, err
}

func badEscape(pattern string) error {
	return fmt.Errorf("in the pattern %.100q, the escape character is not followed by a special one", pattern)
}

// anyCharacter stands for _ in a part of a pattern. UTF-8 has no such byte.
const anyCharacter = "\xff"

func like(pattern string, escape rune) (matcher, error) {
	var parts []string
	var part []byte
	escaped := false
	for _, r := range pattern {
		switch {
		case escaped && r != '%' && r != '_' && r != escape:
			return nil, badEscape(pattern)
		case escaped:
			part, escaped = utf8.AppendRune(part, r), false
		case r == escape:
			escaped = true
		case r == '%':
			parts, part = append(parts, string(part)), part[:0]
		case r == '_':
			part = append(part, anyCharacter...)
		default:
			part = utf8.AppendRune(part, r)
		}
	}
	if escaped {
		return nil, badEscape(pattern)
	}
	last, lastLength := string(part), utf8.RuneCount(part)
	return func(text string) (ok bool) {
		for i, part := range parts {
			if i == 0 {
				text, ok = cutPart(text, part)
			} else {
				text, ok = cutThrough(text, part)
			}
			if !ok {
				return false
			}
		}
		if parts != nil {
			text = suffix(text, lastLength)
		}
		text, ok = cutPart(text, last)
		return ok && text == ""
	}, nil
}

func suffix(text string, characters int) string {
	start := len(text)
	for range characters {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return text[start:]
}

// cutPart takes a part of a pattern off the start of a text.
func cutPart(text, part string) (rest string, ok bool) {
	for i := range len(part) {
		size := 1
		if text == "" || part[i] != anyCharacter[0] && part[i] != text[0] {
			return "", false
		} else if part[i] == anyCharacter[0] {
			_, size = utf8.DecodeRuneInString(text)
		}
		text = text[size:]
	}
	return text, true
}

// cutThrough returns what follows the first match of a part of a pattern.
func cutThrough(text, part string) (rest string, ok bool) {
	if !strings.Contains(part, anyCharacter) {
		_, rest, ok = strings.Cut(text, part)
		return rest, ok
	}
	for i := range text {
		if rest, ok = cutPart(text[i:], part); ok {
			break
		}
	}
	return rest, ok
}

var (
	className  = regexp.MustCompile(`\[:[A-Za-z]+:\]`)
	classNames = strings.NewReplacer("[:whitespace:]", "[:space:]", "[:space:]", " ")
)

func similar(pattern string, escape rune) (matcher, error) {
	var re strings.Builder
	escaped, brackets := false, 0
	for _, r := range classNames.Replace(className.ReplaceAllStringFunc(pattern, strings.ToLower)) {
		switch {
		case escaped && r != escape && !strings.ContainsRune(`[]()|^-+*_%?{}$.\`, r):
			return nil, badEscape(pattern)
		case !escaped && r == escape:
			escaped = true
		case escaped, r == '\\', brackets == 0 && strings.ContainsRune(".^$", r):
			fmt.Fprintf(&re, `\x{%x}`, r)
			escaped = false
		case brackets == 0 && r == '%':
			re.WriteString(".*")
		case brackets == 0 && r == '_':
			re.WriteString(".")
		default:
			if re.WriteRune(r); r == '[' {
				brackets++
			} else if r == ']' && brackets > 0 {
				brackets--
			}
		}
	}
	compiled, err := regexp.Compile("(?s)^(?:" + re.String() + ")$")
	if err != nil || escaped {
		return nil, fmt.Errorf("%.100q is not a valid pattern", pattern)
	}
	return compiled.MatchString, nil
}
