package text

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestCountsAtTheEdgeOfTheBuffer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "é", "😀", " ", "\n", "\r\n", "\r", "\xff"}
	for range 100 {
		text := strings.Repeat("x", len(lineReader{}.buffer)-random.IntN(12))
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		var want [tallies]int64
		for _, line := range wholeLine.FindAllString(text, -1) {
			words := int64(len(strings.Fields(line)))
			want[lineTally]++
			want[filledLineTally] += min(words, 1)
			want[wordTally] += words
			want[characterTally] += int64(len(utf16.Encode([]rune(strings.TrimRight(line, "\r\n")))))
		}
		c := counter{classes: &plainClasses, thorough: true}
		if err := c.count(t.Context(), strings.NewReader(text)); err != nil || c.counts != want {
			t.Fatalf("%d bytes that end in %q: got %v and %v, want %v", len(text), strings.TrimLeft(text, "x"), c.counts, err, want)
		}
	}
}
