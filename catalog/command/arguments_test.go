package command

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/expression"
	_ "runnel.example/runnel/internal/rapidseed"
)

func compile(t testing.TB, text string) *expression.Expr {
	t.Helper()
	template, err := expression.Compile(text, expression.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return template
}

func TestSplitting(t *testing.T) {
	attributes := expression.Map{"empty": "", "blank": " "}
	for text, want := range map[string][]string{
		"":                       nil,
		" ":                      nil,
		"${empty}":               nil,
		"${missing}":             nil,
		"${blank}":               {" "},
		"a;${missing};${empty};": {"a", "", "", ""},
		`a"b;c"d;é`:              {"ab;cd", "é"},
		"a\tb\nc":                {"a", "b", "c"},
		`"open;`:                 {"open;"},
	} {
		if got, _, err := splitAround(compile(t, text), attributes, ";"); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestAnAttributeStaysOneArgument(t *testing.T) {
	text := rapid.StringOf(rapid.SampledFrom([]rune("; \t\r\n\"'\\${}a§")))
	rapid.Check(t, func(r *rapid.T) {
		a, b := text.Draw(r, "a"), text.Draw(r, "b")
		delimiter := rapid.SampledFrom([]string{";", " ", "§"}).Draw(r, "delimiter")
		template := compile(t, strings.Join([]string{"${a}", `"x${b}"`, "-o=${a}${b}"}, delimiter))
		got, _, err := splitAround(template, expression.Map{"a": a, "b": b}, delimiter)
		if want := []string{a, "x" + b, "-o=" + a + b}; err != nil || !slices.Equal(got, want) {
			r.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}

func FuzzSplit(f *testing.F) {
	f.Add(`a;"b;c";;é`)
	f.Fuzz(func(t *testing.T, text string) {
		arguments := split(text, ";")
		if again := split(`"`+strings.Join(arguments, `";"`)+`"`, ";"); !slices.Equal(again, arguments) {
			t.Errorf("%q gives %q, which quoted gives %q", text, arguments, again)
		}
	})
}
