package text

import (
	"testing"

	"runnel.example/runnel/component/componenttest"
)

func TestExtractTextTakesOlderNames(t *testing.T) {
	run := componenttest.New(t, ExtractText, "x", `(?<n>\d)`,
		"extract-text-enable-repeating-capture-group", "true", "Enable named group support", "true")
	run.Enqueue("1 2")
	run.Drain()
	run.Next("matched").Attr("x.n", "1").Attr("x.n.1", "2")
}

func TestExtractTextRefusesCanonicalEquivalence(t *testing.T) {
	componenttest.New(t, ExtractText, "Enable Canonical Equivalence", "true").Invalid("not supported")
}

func TestBufferIsNeverCutInsideACharacter(t *testing.T) {
	for size, want := range map[string]string{"2 B": "a", "3 B": "a", "4 B": "a", "5 B": "a😀", "6 B": "a😀", "7 B": "a😀é"} {
		run := componenttest.New(t, ExtractText, "x", "(.+)", "Maximum Buffer Size", size)
		run.Enqueue("a😀éz")
		run.Drain()
		run.Next("matched").Attr("x", want)
	}
}

func BenchmarkExtractText(b *testing.B) {
	eachLine(b, componenttest.New(b, ExtractText, "field", `^([^,]*),(\w+),(\d+)`))
}
