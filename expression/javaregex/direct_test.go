package javaregex

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "runnel.example/runnel/internal/rapidseed"
)

// trace lists the groups of every match, and then those of a match of the whole text.
func trace(m *Matcher, text string) (string, error) {
	var b strings.Builder
	m.Reset(text)
	for {
		found, err := m.Find()
		if err != nil {
			return "", err
		}
		if !found {
			break
		}
		fmt.Fprint(&b, m.spans)
	}
	m.Reset(text)
	found, err := m.Matches()
	if found {
		fmt.Fprint(&b, " whole ", m.spans)
	}
	return b.String(), err
}

func compareWithEngine(t interface{ Fatalf(string, ...any) }, re *Regexp, texts ...string) {
	direct, engine := re.Matcher(""), re.Matcher("")
	engine.direct = nil
	for _, text := range texts {
		got, err := trace(direct, text)
		if want, wantErr := trace(engine, text); err == nil && wantErr == nil && got != want {
			t.Fatalf("%s with flags %d on %q gives %s, and the engine %s", re, re.flags, text, got, want)
		}
	}
}

func drawPattern(t *rapid.T, depth int) string {
	atoms := rapid.SampledFrom(strings.Fields(`a a b b é . \d \w \W \s [ab] [^a] [^é] \n`))
	anchors := rapid.SampledFrom(strings.Fields(`^ $ \b \B \z \Z (?<=a) (?<![bé]) |`))
	quantifiers := rapid.SampledFrom(append(strings.Fields(`? * + ?? *? +? *+ ++ ?+ {2} {1,2} {0,2} {1,2}? {2,}`), "", "", "", "", "", "", "", "", "?"))
	var b strings.Builder
	for range rapid.IntRange(1, 4).Draw(t, "parts") {
		switch kind := rapid.IntRange(0, 9).Draw(t, "kind"); {
		case kind == 9:
			b.WriteString(anchors.Draw(t, "anchor"))
		case kind >= 6 && depth > 0:
			b.WriteString(rapid.SampledFrom(strings.Fields("( ( ( (?: (?: (?> (?= (?!")).Draw(t, "opening") + drawPattern(t, depth-1))
			if rapid.Bool().Draw(t, "choice") {
				b.WriteString("|" + drawPattern(t, depth-1))
			}
			b.WriteString(")" + quantifiers.Draw(t, "quantifier"))
		default:
			b.WriteString(atoms.Draw(t, "atom") + quantifiers.Draw(t, "quantifier"))
		}
	}
	return b.String()
}

func TestDirectMatchingAgreesWithTheEngine(t *testing.T) {
	chars := rapid.SampledFrom([]string{"a", "a", "b", "b", "1", " ", "é", "\n", "\r", "\u0301", "\u2028", "\xa9"})
	texts := rapid.Map(rapid.SliceOfN(chars, 0, 8), func(parts []string) string { return strings.Join(parts, "") })
	flags := rapid.SampledFrom([]Flags{0, 0, Multiline, DotAll, UnixLines, Multiline | UnixLines, UnicodeCharacterClass})
	rapid.Check(t, func(t *rapid.T) {
		re := MustCompile(drawPattern(t, 2), flags.Draw(t, "flags"))
		compareWithEngine(t, re, rapid.SliceOfN(texts, 10, 10).Draw(t, "texts")...)
	})
}

func TestTheEngineTakesOverInTheMiddleOfAText(t *testing.T) {
	long := strings.Repeat("ab", maxDepth)
	if got, want := marked(t, MustCompile(`é(?:ab)+`, 0), "éab é"+long+" éab"), "<éab> <é"+long+"> <éab>"; got != want {
		t.Errorf("got %.40q", got)
	}
}

func TestUsualPatternsAreMatchedDirectly(t *testing.T) {
	m := MustCompile(logPattern, 0).Matcher(logLine + " é")
	if found, err := m.Find(); !found || err != nil || m.decoded {
		t.Errorf("found %v, %v; decoded %v", found, err, m.decoded)
	}
}
