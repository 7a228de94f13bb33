package javaregex

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// marked returns text with every match in angle brackets.
func marked(t testing.TB, re *Regexp, text string) string {
	t.Helper()
	out, err := re.ReplaceAll(text, "<$0>")
	if err != nil {
		t.Fatal(err)
	}
	return out
}

var unmark = strings.NewReplacer("<", "", ">", "")

// Each case gives its text with the matches that Java finds in angle brackets.
var findCases = []struct {
	pattern string
	flags   Flags
	want    string
}{
	{`a.b`, Literal, "axb <a.b>"},
	{`a.\E`, Literal | CaseInsensitive, `<A.\e>`},
	{`\Qa+\E+]}`, 0, "aa <a++]}>"},
	{`\x41\u0042\0103\x{1F600}\ud83d\ude00\cJ\e`, 0, "<ABC😀😀\n\x1b>"},
	{`a*`, 0, "<>é<aa><>b<>"},
	{`\w+`, 0, "<caf>é <x_1>"},
	{`\w+`, UnicodeCharacterClass, "<café> <x_1>"},
	{`\d\s`, 0, "٣ 3\u00a0<3\v>"},
	{`(?U)\d\s`, 0, "<٣\u00a0>"},
	{`\h+\v`, 0, "a<\t\u00a0\u2028>"},
	{`\R`, 0, "<\r\n><\n><\u0085>"},
	{`\R{2}`, 0, "\r\n"},
	{`\X`, 0, "<e\u0301><a>"},
	{`\b`, 0, "<>ab<> <>c<>"},
	{`\b`, 0, "<>a<>é <>e\u0301<>"},
	{`\B`, UnicodeCharacterClass, "a<>é"},
	{`\p{Alpha}\p{Punct}\P{XDigit}`, 0, "é!g <a!g>"},
	{`\p{Lower}+`, CaseInsensitive, "<aB>é"},
	{`\p{javaLowerCase}\p{IsLu}\pN`, 0, "<éÉ½>"},
	{`\p{IsGreek}\p{sc=Cyrl}\p{InLatin-1Supplement}\p{blk=EMOTICONS}`, 0, "a<αжé😀>"},
	{`\p{IsEmoji_Presentation}\p{javaMirrored}\p{javaWhitespace}`, 0, "😀(\u00a0<😀( >"},
	{`[a-z&&[^b]]+`, 0, "<a>b<cd>"},
	{`[^a[0-9]]`, 0, "a1<b>"},
	{`[\w&&\D&&[^_]]`, 0, "1_<a>"},
	{`[]a-]+[\Q^]\E]`, 0, "<]a-^>"},
	{`[a-c-[b]]+`, 0, "<ab->"},
	{`k[é]`, CaseInsensitive, "<Ké> KÉ \u212aé"},
	{`k[à-ÿ]`, CaseInsensitive | UnicodeCase, "<\u212aÉ>"},
	{`[^a]`, CaseInsensitive, "aA<b>"},
	{`(a(?i)b|c)d`, 0, "<aBd> <Cd> aBD"},
	{`(?i)a(?-i:b)c`, 0, "<AbC> ABC"},
	{`.+`, 0, "<a>\r<b>\u2028<c>\n"},
	{`.+`, UnixLines, "<a\rb>\n"},
	{`.+`, DotAll, "<a\r\n>"},
	{`$`, 0, "a\nb<>\n<>"},
	{`$`, 0, "a\r\nb<>\r\n<>"},
	{`\Z`, UnixLines, "a\r<>\n<>"},
	{`$`, Multiline, "a<>\r\nb<>\u0085<>"},
	{`^`, Multiline, "<>a\n<>b\n"},
	{`^`, Multiline, "<>a\r\n<>b\r<>c\r"},
	{`\G\d?`, 0, "<1><2><>a3"},
	{"a b # note\n [c d] \\ ", Comments, "<abd >"},
	{`a++a|b?+b`, 0, "aaa b"},
	{`(?:a++)?a`, 0, "<a>"},
	{`(?:a|ab){2}+c`, 0, "abac"},
	{`(?<=\$)\d{1,2}?(?!0)`, 0, "$<10> 5"},
	{`(?<x>a)(b)\k<x>\21`, 0, "<abab1>"},
	{`(a)\1`, CaseInsensitive, "<aA>"},
	{`\3|b`, 0, "a<b>"},
	{`b.`, 0, "\xff<b\xfe>\xe2\x82<bé>"},
	{`\uFFFD`, 0, "a<\xff>"},
}

func TestFind(t *testing.T) {
	for _, c := range findCases {
		if got := marked(t, MustCompile(c.pattern, c.flags), unmark.Replace(c.want)); got != c.want {
			t.Errorf("%s with flags %d finds %q, want %q", c.pattern, c.flags, got, c.want)
		}
	}
}

func TestMatchesNeedsTheWholeText(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{{`a|ab`, "ab", true}, {`a+?`, "aaa", true}, {`a$`, "a\n", false}, {`ab`, "abc", false}, {`ab`, "ab", true}, {``, "", true}} {
		if got, err := MustCompile(c.pattern, 0).Matches(c.text); got != c.want || err != nil {
			t.Errorf("%s on %q gives %v, %v", c.pattern, c.text, got, err)
		}
	}
}

func TestGroups(t *testing.T) {
	re := MustCompile(`(?<word>\pL+)(x)?(?:=)(?<n>\d*)`, 0)
	if !slices.Equal(re.GroupNames(), []string{"", "word", "", "n"}) || re.NumGroups() != 3 || re.GroupIndex("n") != 3 {
		t.Errorf("groups are %q", re.GroupNames())
	}
	m := re.Matcher("«é=12 b=")
	for _, want := range []string{"2 7, 2 4, -1 -1, 5 7", "8 10, 8 9, -1 -1, 10 10", "-1 -1, -1 -1, -1 -1, -1 -1"} {
		if _, err := m.Find(); err != nil {
			t.Fatal(err)
		}
		var spans []string
		for group := range 4 {
			spans = append(spans, fmt.Sprint(m.Span(group)))
		}
		if got := strings.Join(spans, ", "); got != want {
			t.Errorf("spans are %s, want %s", got, want)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for pattern, want := range map[string]string{
		`é(a`:                     "group has no closing ) at column 2",
		`\Qa\E)`:                  ") closes no group at column 6",
		`*.csv`:                   "* has nothing to repeat",
		`{"a"}`:                   "{ must start a count",
		`a{2,1}`:                  "count runs backwards at column 2",
		`a{99999999999}`:          "count is too large",
		`[a`:                      "character class has no closing ] at column 1",
		`[z-a]`:                   "character range runs backwards at column 2",
		`[\b]`:                    `\b has no meaning here`,
		`C:\users`:                "escape needs 4 hexadecimal digits at column 3",
		`a\`:                      "pattern ends in a backslash",
		`\p{Alpah}`:               `unknown character property "Alpah"`,
		`(?<a_b>)`:                "a group name is",
		`(?<a>)(?<a>)`:            `two groups are named "a" at column 7`,
		`\k<a>`:                   `no earlier group is named "a"`,
		`(?P<a>)`:                 "unknown inline flag or kind of group at column 3",
		`(?c)a`:                   "not supported",
		strings.Repeat("(", 9999): "nests deeper than 250 levels at column 251",
	} {
		_, err := Compile(pattern, 0)
		if _, ok := errors.AsType[*SyntaxError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s gives %.200v, want %s", pattern, err, want)
		}
	}
	if _, err := Compile("a", CanonEq); err == nil {
		t.Error("CanonEq is accepted")
	}
}

func TestReplace(t *testing.T) {
	re := MustCompile(`(?<key>\w)=(\d)?`, 0)
	for replacement, want := range map[string]string{
		`$2${key}`: "1a, b",
		`$12\$1\\`: `a2$1\, b2$1\`,
		``:         ", ",
		`$3`:       "the pattern has no group 3 at column 1",
		`é$`:       "$ must be followed by",
		`${x}`:     `no group named "x"`,
		`${key`:    "no closing }",
		`a\`:       "ends in a backslash at column 2",
	} {
		got, err := re.ReplaceAll("a=1, b=", replacement)
		if err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %q, %v; want %q", replacement, got, err, want)
		}
	}
	if got, err := re.ReplaceFirst("a=1, b=", "-"); got != "-, b=" || err != nil {
		t.Errorf("ReplaceFirst gives %q, %v", got, err)
	}
	if got, err := re.ReplaceAll("none", "$9"); got != "none" || err != nil {
		t.Errorf("an unused replacement gives %q, %v", got, err)
	}
}

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		limit         int
		want          []string
	}{
		{`,`, ",a,,b,,", 0, []string{"", "a", "", "b"}},
		{`,`, "a,,", -1, []string{"a", "", ""}},
		{`,`, "a,b,c", 2, []string{"a", "b,c"}},
		{`,`, ",,", 0, nil},
		{`,`, "", 0, []string{""}},
		{``, "aé", 0, []string{"a", "é"}},
		{`(\s)+`, "a  b", 0, []string{"a", "b"}},
	} {
		if got, err := MustCompile(c.pattern, 0).Split(c.text, c.limit); !slices.Equal(got, c.want) || err != nil {
			t.Errorf("%q by %s gives %q, %v", c.text, c.pattern, got, err)
		}
	}
}

func TestQuotingKeepsText(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune(`\\QE$1{[(.é# `)))
	rapid.Check(t, func(t *rapid.T) {
		from, to := text.Draw(t, "from"), text.Draw(t, "to")
		got, err := MustCompile(`\A`+Quote(from)+`\z`, Comments).ReplaceAll(from, QuoteReplacement(to))
		if got != to || err != nil {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

// Go's regexp means the same as Java by patterns that cannot match nothing.
func TestAgreesWithGoOnCommonSyntax(t *testing.T) {
	patterns := rapid.StringMatching(`(([abé.]|\\[dwW]|\[\^?a-c\]|\((a|é\+)\|b\\d\))(\+\??|\{1,2\})?){1,4}`)
	texts := rapid.StringMatching(`[abé1 \n]{0,12}`)
	rapid.Check(t, func(t *rapid.T) {
		pattern, text := patterns.Draw(t, "pattern"), texts.Draw(t, "text")
		got, err := MustCompile(pattern, 0).ReplaceAll(text, "<$0>")
		if want := regexp.MustCompile(pattern).ReplaceAllString(text, "<$0>"); got != want || err != nil {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}

func TestRunawayTimesOut(t *testing.T) {
	re := MustCompile(`^(\w+\s?)*\1$`, 0)
	re.timeout = time.Millisecond
	_, err := re.ReplaceAll(strings.Repeat("secret", 20)+"!", "")
	if !errors.Is(err, ErrTimeout) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}

func TestManySlowSearchesTimeOut(t *testing.T) {
	m := MustCompile(`a`, 0).Matcher(strings.Repeat("a", 100))
	p := pace{searches: 16, started: time.Now().Add(-2 * Timeout)}
	found, err := true, error(nil)
	for found {
		found, err = m.findPaced(&p)
	}
	if !errors.Is(err, ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestBacktrackingIsBounded(t *testing.T) {
	re := MustCompile(`(a|bc)*\d`, 0)
	re.timeout = time.Hour
	if ok, err := re.Matches(strings.Repeat("abc", 50_000) + "1"); !ok || err != nil {
		t.Errorf("a long match gives %v, %v", ok, err)
	}
	if _, err := re.Matches(strings.Repeat("abc", 2_000_000) + "1"); !errors.Is(err, ErrBacktrackLimit) {
		t.Errorf("got %v", err)
	}
}

func TestConcurrentUse(t *testing.T) {
	re := MustCompile(`\d+`, 0)
	var users sync.WaitGroup
	for _, want := range []string{"a<1>", "é<22>", "\r<3>", "<4>b<5>"} {
		users.Go(func() {
			for range 100 {
				if got, err := re.ReplaceAll(unmark.Replace(want), "<$0>"); got != want || err != nil {
					t.Errorf("got %q, %v; want %q", got, err, want)
				}
			}
		})
	}
	users.Wait()
}

const (
	logLine    = `2026-03-14 09:26:53 WARN user1742 10.0.3.17 connection reset while reading the reply, took 1280 ms`
	logPattern = `^(\S+ \S+) (\w+) (user\d+) ([\d.]+) (.*)$`
)

func TestMatchingAllocatesNothing(t *testing.T) {
	for _, pattern := range []string{logPattern, `WARN`} {
		r, err := MustCompile(pattern, 0).Replacement("[$0]")
		if err != nil {
			t.Fatal(err)
		}
		var out []byte
		// The race detector makes pools forget at random, so take the best run.
		least := 1.0
		for range 50 {
			least = min(least, testing.AllocsPerRun(1, func() { out, _, err = r.AppendAll(out[:0], logLine+"é") }))
		}
		if least > 0 || err != nil || !slices.Contains(out, '[') {
			t.Errorf("%s allocates, or gives %q, %v", pattern, out, err)
		}
	}
}

// Whatever the parser accepts, the engine must accept in every translation.
func FuzzCompile(f *testing.F) {
	for _, c := range findCases {
		f.Add(c.pattern, uint16(c.flags))
	}
	f.Fuzz(func(t *testing.T, pattern string, flags uint16) {
		re, err := Compile(pattern, Flags(flags))
		if err != nil {
			return
		}
		for a := range numAlphabets {
			if _, err := re.engine(a, wholeText); err != nil {
				t.Fatal(err)
			}
		}
		re.direct()
	})
}

func BenchmarkExtract(b *testing.B) {
	m := MustCompile(logPattern, 0).Matcher("")
	b.SetBytes(int64(len(logLine)))
	for b.Loop() {
		m.Reset(logLine)
		if found, err := m.Find(); !found {
			b.Fatal(err)
		}
	}
}
