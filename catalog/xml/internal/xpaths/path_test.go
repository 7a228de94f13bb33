package xpaths

import (
	"context"
	"errors"
	"strings"
	"testing"
)

func run(ctx context.Context, expression, content string) (*Document, Result, error) {
	d := new(Document)
	path, err := Compile(expression)
	if err == nil {
		err = d.Parse(strings.NewReader(content), 0)
	}
	if err != nil {
		return d, Result{}, err
	}
	r, err := path.Evaluate(ctx, d, false)
	return d, r, err
}

func TestWhatIsRefusedIsNamed(t *testing.T) {
	for expression, want := range map[string]string{
		"for $a in //a return $a":     `not supported: "for"`,
		"some $a in //a satisfies $a": `not supported: "some"`,
		"//a ! name()":                `not supported: "!"`,
		"1 to 3":                      `not supported: "to"`,
		"//a except //b":              `not supported: "except"`,
		"1 (: one :)":                 `not supported: "(:"`,
		"//a/format-number(., '0')":   "not supported: format-number()",
		"xs:integer(//a)":             "not supported: xs:integer()",
		"//processing-instruction()":  "not supported: processing-instruction()",
		"//namespace::*":              "not supported: the namespace axis",
		"round(1.25, 1)":              "not supported: round() with that number",
		"matches(/a, /b)":             "not supported: matches() with a pattern",
		`matches(/a, '(a)\1')`:        `not supported: \1`,
		`matches(/a, '\p{IsGreek}')`:  `not supported: \p{IsGreek}`,
		`matches(/a, '\ba')`:          `\b, which XPath does not have`,
		`matches(/a, '(a')`:           "faulty pattern",
		`matches(/a, 'a', 'g')`:       "flags",
		`tokenize(/a, ',*')`:          "must not match empty text",
		`replace(/a, 'USD', '$')`:     "for a dollar sign",
		"":                            "ends where",
		"/a[1":                        "ends where ] should be",
		"/a b":                        `has "b" where an operator`,
		"/a[. = 'b]":                  "not closed",
		"if (/a) then 1":              "ends where else",
		strings.Repeat("/a", 1<<15+1): "longer than",
	} {
		if _, err := Compile(expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s: got %v, want %q", expression, err, want)
		}
	}
}

func TestAFailureNamesItsCause(t *testing.T) {
	for expression, want := range map[string]string{
		"upper-case(//a)":           "upper-case() takes one item, and is given 2",
		"//a[1] eq 3":               `the text "3" cannot be compared with the number 3`,
		"sum(//a)":                  `sum() needs a number, and is given the text "x"`,
		"contains(count(//a), '3')": "contains() needs text",
		"1 div count(//none)":       "divided by zero",
		"//a/string()/b":            `a path cannot go on from the text "3"`,
	} {
		if _, _, err := run(t.Context(), expression, "<r><a>3</a><a>x</a></r>"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", expression, err, want)
		}
	}
}

func TestCommonPathsTakeStepsInProportionToTheDocument(t *testing.T) {
	const count = 5000
	content := "<r>" + strings.Repeat("<a k='1'>x</a>", count) + "</r>"
	for _, expression := range []string{
		"/r/a[last()]", "//a | //@k", "//a/following-sibling::a[@k][1]", "//a[preceding-sibling::a]",
		"//a[not(following::a)]", "distinct-values(//a)", "//a/..",
	} {
		d, r, err := run(t.Context(), expression, content)
		if err != nil || r.Count == 0 || d.evaluation.steps > 20*count {
			t.Errorf("%s gave %d items in %d steps, %v", expression, r.Count, d.evaluation.steps, err)
		}
	}
}

func TestRepeatedNodesDoNotPileUp(t *testing.T) {
	d, r, err := run(t.Context(), "count(//a/following::a)", "<r>"+strings.Repeat("<a/>", 500)+"</r>")
	if err != nil || r.Text != "499" || cap(d.evaluation.stack) > 5000 {
		t.Errorf("got %q with room for %d items, %v", r.Text, cap(d.evaluation.stack), err)
	}
}

func TestALongEvaluationEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := run(ctx, "//*[count(//*[count(//*) = 0]) = 0]", "<r>"+strings.Repeat("<a/>", 2000)+"</r>"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
