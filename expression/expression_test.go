package expression_test

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/expression"
	"runnel.example/runnel/expression/javaregex"
	_ "runnel.example/runnel/internal/rapidseed"
)

var sample = expression.Map{"a": "x", "n": "1234", "d": "2.5", "re": "[a-z]", "file": "report.2024.csv", "long": strings.Repeat("y", 5000)}

func compile(tb testing.TB, text string) *expression.Expr {
	tb.Helper()
	e, err := expression.Compile(text, expression.Options{Parameters: parameters(map[string]string{"p": "P", "el": "${a}"})})
	if err != nil {
		tb.Fatal(err)
	}
	return e
}

func as[E error](t *testing.T, err error) E {
	t.Helper()
	typed, ok := errors.AsType[E](err)
	if !ok {
		t.Fatalf("got error %v, want a %T", err, typed)
	}
	return typed
}

func TestLiteral(t *testing.T) {
	for text, want := range map[string]string{"": "", "plain": "plain", "a #{p}": "a P", "$${a}": "${a}"} {
		if got, ok := compile(t, text).Literal(); !ok || got != want {
			t.Errorf("Literal of %q = %q, %v; want %q", text, got, ok, want)
		}
	}
	for _, text := range []string{"${a}", "x${a}", "${literal('x')}", "${#{p}}", "#{el}"} {
		if _, ok := compile(t, text).Literal(); ok {
			t.Errorf("%q counts as a literal", text)
		}
	}
}

func TestBooleans(t *testing.T) {
	for _, c := range []struct {
		text             string
		boolean, matches bool
	}{
		{"${a:equals('x')}", true, true},
		{"${anyAttribute('a', 'n'):isEmpty()}", true, false},
		{"${a:notNull()} ", false, false},
		{"${literal('TRUE')}", false, true},
		{"${a:length()}", false, false},
		{"true", false, true},
	} {
		e := compile(t, c.text)
		if got, err := e.Test(sample); err != nil || got != c.matches || e.IsBoolean() != c.boolean {
			t.Errorf("%q: Test = %v, %v and IsBoolean = %v", c.text, got, err, e.IsBoolean())
		}
	}
}

func TestAppend(t *testing.T) {
	got, err := compile(t, "${a}-${n:plus(1)}").Append([]byte("> "), sample)
	if string(got) != "> x-1235" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	got, err = compile(t, "${a}-${n:divide(0)}").Append([]byte("> "), sample)
	if failure := as[*expression.EvalError](t, err); string(got) != "> " || failure.Function != "divide" || failure.Column != 10 {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEvalQuoted(t *testing.T) {
	got, err := compile(t, "#{p}.${a:append('!')}${missing}${literal(1)}").EvalQuoted(sample, strconv.Quote)
	if want := `P."x!""1"`; got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestStateMustBeOffered(t *testing.T) {
	e := compile(t, "${a}${getStateValue('s')}${getStateValue('other')}")
	if got, err := e.Eval(expression.WithState(expression.Map{"a": "A"}, map[string]string{"s": "S"})); got != "AS" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for _, attrs := range []expression.Attributes{nil, expression.Map{"s": "S"}} {
		if got, err := e.Eval(attrs); err == nil || !strings.Contains(err.Error(), "no state") {
			t.Errorf("got %q, %v; want an error", got, err)
		}
	}
}

func TestSubstitute(t *testing.T) {
	params := parameters(map[string]string{"p": "#{q}"})
	got, err := expression.Substitute("${a:equals('#{p}')} $$ ##{p} ###{'p'}", params)
	if want := "${a:equals('#{q}')} $$ #{p} ##{q}"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := expression.Substitute("#{gone}", params); err == nil || !strings.Contains(err.Error(), `"gone"`) {
		t.Errorf("got error %v", err)
	}
}

func TestReferences(t *testing.T) {
	const text = "#{a} ##{no} ${#{b}:append('#{quoted}'):append(#{'c d'})} #{a}"
	for expressions, want := range map[bool][]string{true: {"a", "b", "c d"}, false: {"a", "b", "quoted", "c d"}} {
		if got := expression.References(text, expressions); !slices.Equal(got, want) {
			t.Errorf("with expressions %v got %q, want %q", expressions, got, want)
		}
	}
}

func TestErrorsKeepSecrets(t *testing.T) {
	for _, secret := range []string{"${hunter2:hunter2()}", "${literal('hunter2'):fromRadix(2)}"} {
		e, err := expression.Compile("#{s}", expression.Options{Parameters: func(string) (expression.Parameter, bool) {
			return expression.Parameter{Value: secret, Sensitive: true}, true
		}})
		if err == nil {
			_, err = e.Eval(nil)
		}
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got error %v", err)
		}
	}
}

func TestLimits(t *testing.T) {
	attrs := expression.Map{
		"a": "x", "big": strings.Repeat("x", 1<<20),
		"outer": strings.Repeat("${inner:evaluateELString()}", 200), "inner": strings.Repeat("${leaf:evaluateELString()}", 200), "leaf": "${a}",
	}
	for text, want := range map[string]string{
		strings.Repeat("${", 101) + "a" + strings.Repeat("}", 101): "nested more than 100 deep",
		"${a" + strings.Repeat(":trim()", 10_001) + "}":            "more than 10000 functions",
		"${outer:evaluateELString()}":                              "more than 10000 further evaluations",
		"${a:repeat(9223372036854775807)}":                         "limit of 64 MiB",
		"${a:padLeft(2000000000)}":                                 "limit of 64 MiB",
		"${a:length():toRadix(2, 2000000000)}":                     "limit of 64 MiB",
		"${big:replace('x', ${big})}":                              "limit of 64 MiB",
		"${big:replaceAll('x', ${big})}":                           "limit of 64 MiB",
		"${allDelineatedValues(${a:repeat(99)}, ''):join(${big})}": "limit of 64 MiB",
		strings.Repeat("${big}", 65):                               "limit of 64 MiB",
	} {
		e, err := expression.Compile(text, expression.Options{})
		if err == nil {
			_, err = e.Eval(attrs)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got error %.200v, want %q", text, err, want)
		}
	}
}

func TestRunawayRegexFails(t *testing.T) {
	_, err := compile(t, "${a:repeat(20000000):matches('(x|xy)*z?')}").Eval(sample)
	if !errors.Is(err, javaregex.ErrBacktrackLimit) && !errors.Is(err, javaregex.ErrTimeout) {
		t.Errorf("got error %v", err)
	}
}

func TestAllocations(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector empties pools at random")
	}
	var attrs expression.Attributes = sample
	for text, want := range map[string]float64{
		"literal #{p}":          0,
		"${a}":                  0,
		"${a:equals('x')}":      0,
		"${n:toNumber():gt(5)}": 0,
		"${d:multiply(2):equals(5.0):and(${n:equals(1234)})}": 0,
		"${a:in('w', 'x'):ifElse(${n}, 'no')}":                0,
		"${file:substringAfter('.'):substring(0, 4)}":         0,
		"${file:getDelimitedField(2, '.')}":                   0,
		"${file:matches('\\w+\\.\\d+\\.csv')}":                0,
		"${a:find(${re})}":                                    0,
		"dir/${a}/${n:plus(1)}-${d:divide(3)}.txt":            1,
		"${a:append('-'):append(${file}):prepend('${n}/')}":   1,
		"${long}${long}":                                      1,
		"${n:format('yyyy-MM-dd HH:mm:ss', 'UTC')}":           1,
	} {
		e := compile(t, text)
		if got := testing.AllocsPerRun(200, func() { _, _ = e.Eval(attrs) }); got > want {
			t.Errorf("Eval of %s allocates %v times, want %v", text, got, want)
		}
	}
	e, buf := compile(t, "${a}/${n:plus(1)}"), make([]byte, 0, 64)
	if got := testing.AllocsPerRun(200, func() { _, _ = e.Append(buf, attrs) }); got > 0 {
		t.Errorf("Append allocates %v times", got)
	}
}

// More distinct patterns than the cache holds pass through it from several goroutines.
func TestConcurrentUse(t *testing.T) {
	e := compile(t, "${n:matches(${n})}:${allDelineatedValues(${n}, ''):join('')}:${el:evaluateELString()}")
	var wg sync.WaitGroup
	for worker := range 4 {
		wg.Go(func() {
			for i := range 100 {
				n := strconv.Itoa(worker*50 + i)
				got, err := e.Eval(expression.Map{"n": n, "el": "${literal(" + n + ")}"})
				if want := fmt.Sprintf("true:%s:%[1]s", n); got != want || err != nil {
					t.Errorf("got %q, %v; want %q", got, err, want)
				}
			}
		})
	}
	wg.Wait()
}

func TestRoundTrips(t *testing.T) {
	var trips []*expression.Expr
	for _, text := range []string{
		"${s:escapeJson():unescapeJson()}", "${s:escapeHtml4():unescapeHtml4()}", "${s:escapeCsv():unescapeCsv()}",
		"${s:urlEncode():urlDecode()}", "${s:base64Encode():base64Decode()}",
		"${s:substring(0, ${s:length():divide(2)})}${s:substring(${s:length():divide(2)})}",
	} {
		trips = append(trips, compile(t, text))
	}
	for seed := range 300 {
		s := rapid.String().Example(seed)
		for i, e := range trips {
			if got, err := e.Eval(expression.Map{"s": s}); got != s || err != nil {
				t.Fatalf("round trip %d of %q gave %q, %v", i, s, got, err)
			}
		}
	}
}

func BenchmarkEval(b *testing.B) {
	for name, text := range map[string]string{
		"attribute": "${a}",
		"test":      "${n:toNumber():gt(5):and(${a:equals('x')})}",
		"concat":    "out/${a}/${file:substringBefore('.')}-${n:plus(1)}",
		"date":      "${now():format('yyyy-MM-dd HH:mm:ss.SSS')}",
	} {
		b.Run(name, func(b *testing.B) {
			e := compile(b, text)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := e.Eval(sample); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
