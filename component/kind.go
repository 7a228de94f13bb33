package component

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode/utf32"

	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/internal/suggest"
)

// Kind is a property's parser, validator and form control.
type Kind[T any] struct {
	name    string
	choices []Choice
	service string
	parse   func(s *Spec, text string) (T, error)
}

// NewKind makes a kind. The name picks the form control, and reads well in
// "a name", such as "JSONPath". parse must be safe for concurrent use.
func NewKind[T any](name string, parse func(text string) (T, error)) Kind[T] {
	return Kind[T]{name: name, parse: func(_ *Spec, text string) (T, error) { return parse(text) }}
}

// Convert derives a kind that checks or converts the values of another.
func Convert[T, U any](from Kind[T], convert func(T) (U, error)) Kind[U] {
	parse := func(s *Spec, text string) (U, error) {
		value, err := from.parse(s, text)
		if err != nil {
			var zero U
			return zero, err
		}
		return convert(value)
	}
	return Kind[U]{name: from.name, choices: from.choices, service: from.service, parse: parse}
}

func (k Kind[T]) describe(name, doc string, scope ExpressionScope) *Descriptor {
	return &Descriptor{Name: name, Doc: doc, Kind: k.name, Required: true, Scope: scope, Choices: k.choices, Service: k.service}
}

// The common kinds.
var (
	String   = NewKind("text", func(text string) (string, error) { return text, nil })
	NonEmpty = NewKind("text", func(text string) (string, error) {
		if text == "" {
			return "", errors.New("must not be empty")
		}
		return text, nil
	})
	Bool = Convert(OneOf("true", "false"), strconv.ParseBool)

	Int            = IntBetween(math.MinInt, math.MaxInt)
	NonNegativeInt = IntBetween(0, math.MaxInt)
	PositiveInt    = IntBetween(1, math.MaxInt)
	Port           = IntBetween(0, math.MaxUint16)

	// DataSize is a number of bytes, written like "10 MB".
	DataSize = NewKind("data size", ParseDataSize)
	// Duration is written like "30 sec".
	Duration = NewKind("duration", ParseDuration)
	// Regex is a regular expression in Java's syntax.
	Regex = NewKind("regular expression", func(text string) (*javaregex.Regexp, error) { return javaregex.Compile(text, 0) })
	// Charset is a character set by its IANA name, such as "UTF-8".
	Charset = NewKind("character set", ParseCharset)

	// Directory is the path of a directory that exists.
	Directory = pathKind("directory", true)
	// File is the path of a file that exists.
	File = pathKind("file", false)
)

// IntBetween is a whole number from low to high.
func IntBetween(low, high int) Kind[int] {
	return NewKind("whole number", func(text string) (int, error) {
		n, err := strconv.Atoi(strings.TrimSpace(text))
		switch {
		case err != nil:
			return 0, fmt.Errorf("%q is not a whole number", text)
		case n < low:
			return 0, fmt.Errorf("%d is less than %d", n, low)
		case n > high:
			return 0, fmt.Errorf("%d is more than %d", n, high)
		}
		return n, nil
	})
}

// OneOf is one of some values that explain themselves.
func OneOf(values ...string) Kind[string] {
	choices := make([]Choice, len(values))
	for i, value := range values {
		choices[i].Value = value
	}
	return Choices(choices...)
}

// Choices is one of some values. Case does not matter, and the result is spelled
// as it is here.
func Choices(choices ...Choice) Kind[string] {
	kind := NewKind("choice", func(text string) (string, error) { return choose(choices, text) })
	kind.choices = choices
	return kind
}

func choose(choices []Choice, text string) (string, error) {
	for _, choice := range choices {
		if strings.EqualFold(choice.Value, text) {
			return choice.Value, nil
		}
	}
	values, quoted := make([]string, len(choices)), make([]string, len(choices))
	for i, choice := range choices {
		values[i], quoted[i] = choice.Value, strconv.Quote(choice.Value)
	}
	return "", fmt.Errorf("%q is not one of %s%s", text, strings.Join(quoted, ", "), didYouMean(text, values))
}

func didYouMean(name string, candidates []string) string {
	if nearest, ok := suggest.Nearest(name, candidates); ok {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

// ServiceOf refers to a controller service whose value is a T. api is the full
// name of NiFi's interface for it.
func ServiceOf[T any](api string) Kind[T] {
	parse := func(s *Spec, id string) (T, error) {
		var zero T
		if s.config.Services == nil {
			return zero, fmt.Errorf("no controller service %q", id)
		}
		service, err := s.config.Services(id)
		if err != nil {
			return zero, err
		}
		value, ok := service.Service.(T)
		if !ok {
			return zero, fmt.Errorf("needs a %s, and a %s is not one", ShortName(api), service.Description.Name)
		}
		return value, nil
	}
	return Kind[T]{name: "controller service", service: api, parse: parse}
}

func pathKind(name string, directory bool) Kind[string] {
	return NewKind(name, func(path string) (string, error) {
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, os.ErrNotExist):
			return "", fmt.Errorf("the %s %q does not exist", name, path)
		case err != nil:
			return "", err
		case info.IsDir() != directory:
			return "", fmt.Errorf("%q is not a %s", path, name)
		}
		return path, nil
	})
}

// javaCharsetNames are spellings that Java takes and IANA does not list.
var javaCharsetNames = map[string]string{
	"utf8": "UTF-8", "utf16": "UTF-16", "ascii": "US-ASCII", "iso8859_1": "ISO-8859-1", "iso8859-1": "ISO-8859-1",
	"cp1250": "windows-1250", "cp1251": "windows-1251", "cp1252": "windows-1252", "sjis": "Shift_JIS",
}

// wideCharsets are those that the IANA index knows only by name.
var wideCharsets = map[string]encoding.Encoding{
	"UTF-32":   utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	"UTF-32BE": utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM),
	"UTF-32LE": utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM),
}

// ParseCharset finds a character set by its IANA name, or by one of Java's.
func ParseCharset(name string) (encoding.Encoding, error) {
	if iana, ok := javaCharsetNames[strings.ToLower(name)]; ok {
		name = iana
	}
	if charset, ok := wideCharsets[strings.ToUpper(name)]; ok {
		return charset, nil
	}
	charset, err := ianaindex.IANA.Encoding(name)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%q is not the name of a character set", name)
	case charset == nil:
		return nil, NotSupported("the character set %q", name)
	}
	return charset, nil
}
