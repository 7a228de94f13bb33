package text

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

var wholeLine = regexp.MustCompile(`[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+`)

func randomText(random *rand.Rand, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = "ab\r\n\n"[random.IntN(5)]
	}
	return string(text)
}

func checkLines(t *testing.T, start int, text string) {
	t.Helper()
	want := wholeLine.FindAllString("x"+text, -1)
	want[0] = strings.Repeat("x", start) + want[0]
	var l lineReader
	l.reset(iotest.HalfReader(strings.NewReader(strings.Join(want, ""))))
	var got []string
	for line := ""; !l.done(); {
		part, err := l.next()
		if line += string(part.data); err != nil {
			t.Fatal(err)
		}
		if !part.partial {
			if ending := len(line) - len(strings.TrimRight(line, "\r\n")); part.ending != ending {
				t.Fatalf("%d bytes, then %q: a line ending of %d, want %d", start, text, part.ending, ending)
			}
			got, line = append(got, line), ""
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%d bytes, then %q: got %d lines, want %d", start, text, len(got), len(want))
	}
}

func TestLinesAtTheEdgeOfTheBuffer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 600 {
		checkLines(t, (1+i%2)*len(lineReader{}.buffer)-random.IntN(8), randomText(random, random.IntN(9)))
	}
}

func FuzzLines(f *testing.F) {
	f.Add(uint16(65533), "\r\n\r\ra\n")
	f.Fuzz(func(t *testing.T, start uint16, text string) { checkLines(t, int(start), text) })
}
