package expression_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"runnel.example/runnel/expression"
	"runnel.example/runnel/expression/javatime"
)

// A case is a line of a file in testdata:
//
//	VALUE => TEXT    the value evaluates to the text
//	VALUE ~> REGEXP  or to something that matches
//	VALUE !! TEXT    it does not compile, and the error contains the text
//	VALUE !> TEXT    it fails when evaluated, and the error contains the text
//
// The lines "set", "state", "param" and "secret" NAME = TEXT and "unset" NAME
// define an attribute, a state value or a parameter for the cases below. A
// value or definition in double quotes has Go's escapes.
type testCase struct {
	place, value, outcome, want string
	attrs, state                map[string]string
	params                      map[string]expression.Parameter
}

var (
	caseLine   = regexp.MustCompile(`^(.*?) (=>|~>|!!|!>) ?(.*)$`)
	definition = regexp.MustCompile(`^(set|state|param|secret|unset) (.+?)(?: = ?(.*))?$`)
)

func loadCases(tb testing.TB) []testCase {
	files, _ := filepath.Glob("testdata/*.txt")
	var cases []testCase
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		attrs, state, params := map[string]string{}, map[string]string{}, map[string]expression.Parameter{}
		for i, line := range strings.Split(string(data), "\n") {
			place := filepath.Base(file) + ":" + strconv.Itoa(i+1)
			switch d, c := definition.FindStringSubmatch(line), caseLine.FindStringSubmatch(line); {
			case line == "" || strings.HasPrefix(line, "//"):
			case d != nil && d[1] == "set":
				attrs[d[2]] = unquoted(d[3])
			case d != nil && d[1] == "state":
				state[d[2]] = unquoted(d[3])
			case d != nil:
				params[d[2]] = expression.Parameter{Value: unquoted(d[3]), Sensitive: d[1] == "secret", Unset: d[1] == "unset"}
			case c != nil:
				cases = append(cases, testCase{place, unquoted(c[1]), c[2], c[3], maps.Clone(attrs), maps.Clone(state), maps.Clone(params)})
			default:
				tb.Fatalf("%s: cannot read this line", place)
			}
		}
	}
	return cases
}

func unquoted(s string) string {
	if plain, err := strconv.Unquote(s); err == nil && s[0] == '"' {
		return plain
	}
	return s
}

func TestCases(t *testing.T) {
	for _, c := range loadCases(t) {
		t.Run(c.place, c.run)
	}
}

func (c testCase) run(t *testing.T) {
	newYork, err := javatime.Zone("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	e, err := expression.Compile(c.value, expression.Options{
		Parameters:  func(name string) (expression.Parameter, bool) { p, ok := c.params[name]; return p, ok },
		Environment: expression.Map{"HOME": "/home/test"}.Lookup,
		Location:    newYork,
	})
	got, failure := "", "!!"
	if err == nil {
		got, err = e.Eval(expression.WithState(expression.Map(c.attrs), c.state))
		failure = "!>"
	}
	switch {
	case err != nil:
		if c.outcome != failure || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s %v\nwant %s %s", c.value, failure, err, c.outcome, c.want)
		}
	case c.outcome == "=>" && got == c.want:
	case c.outcome == "~>" && regexp.MustCompile(c.want).MatchString(got):
	default:
		t.Errorf("%s => %s\nwant %s %s", c.value, got, c.outcome, c.want)
	}
}

func TestEveryFunctionHasACase(t *testing.T) {
	var working strings.Builder
	for _, c := range loadCases(t) {
		if c.outcome[0] != '!' {
			working.WriteString(c.value)
		}
	}
	names := map[string]bool{}
	for _, f := range expression.Functions() {
		names[f.Name] = true
		if !regexp.MustCompile(`[{:]` + f.Name + `\(`).MatchString(working.String()) {
			t.Errorf("no case calls %s", f.Name)
		}
	}
	if len(names) != 110 {
		t.Errorf("there are %d functions, and NiFi has 110", len(names))
	}
}

// FuzzCompile checks that no input panics, and that every error has its type.
func FuzzCompile(f *testing.F) {
	for _, c := range loadCases(f) {
		f.Add(c.value, "12")
	}
	f.Fuzz(func(t *testing.T, text, attribute string) {
		expression.References(text, true)
		e, err := expression.Compile(text, expression.Options{Parameters: parameters(map[string]string{"p": attribute})})
		if err != nil {
			if syntax := as[*expression.SyntaxError](t, err); syntax.Column < 1 || syntax.Column > len(text)+1 {
				t.Fatalf("%q: %v is outside the text", text, err)
			}
			return
		}
		if _, err := e.Eval(expression.Map{"a": attribute, "n": attribute, "t": attribute, "file": attribute}); err != nil {
			_ = as[*expression.EvalError](t, err)
		}
	})
}
