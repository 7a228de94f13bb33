package console

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "runnel.example/runnel/internal/rapidseed"
)

func TestText(t *testing.T) {
	for _, c := range [][2]string{
		{Line("a\x1b[2J\n\u009b\u202e\xff é水"), `a\x1b[2J\n\u009b\u202e\xff é水`},
		{Block("a\r\n\tb\rc"), "a\n\tb\\rc"},
		{Clip("水水水", 6), "水水水"},
		{Clip("水水水", 5), "水水…"},
		{Clip("水水水", 4), "水…"},
		{Wrap("one two  three", "  ", 9), "  one two\n  three"},
		{Count(999) + " " + Count(1234567) + " " + Count(-123456), "999 1,234,567 -123,456"},
		{Plural(1, "bin") + ", " + Plural(0, "bin"), "1 bin, 0 bins"},
		{Bytes(1023) + " " + Bytes(1536) + " " + Bytes(1<<20-1) + " " + Bytes(1<<63-1), "1023 B 1.5 KB 1.0 MB 8.0 EB"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestAnyBytesMakeASafeLineThatFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "text")
		columns := rapid.IntRange(1, 40).Draw(t, "columns")
		line := Clip(Line(text), columns)
		if !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) || Width(line) > columns {
			t.Fatalf("%q in %d columns", line, columns)
		}
	})
}

func TestTable(t *testing.T) {
	table := NewTable("NAME", ">N", "NOTE")
	table.Add("水", "100", "a\nb")
	table.Add("other", "2")
	if want := "NAME     N  NOTE\n水     100  a\\nb\nother    2\n"; table.String() != want {
		t.Errorf("got\n%swant\n%s", table, want)
	}
}

func TestLogHandler(t *testing.T) {
	var out strings.Builder
	log := slog.New(&LogHandler{Out: &out, TimeLayout: "-", SubjectKey: "who"}).With("n", 1)
	log.Debug("hidden")
	log.WithGroup("g").Warn("first\nERROR forged\x1b\n", "who", "A\nB", "err", errors.New("a b"), slog.Group("h", "k", ""), "text", "1\n2\n")
	if want := "- WARN  A\\nB: first n=1 g.err=\"a b\" g.h.k=\"\"\n    ERROR forged\\x1b\n    g.text:\n      1\n      2\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestScreenKeepsPinnedLinesBelowWhatIsWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		screen := NewScreen(&out)
		fmt.Fprintln(screen, "one")
		screen.Pin([]string{"a", "b"})
		fmt.Fprintln(screen, "two")
		fmt.Fprintln(screen, "three")
		time.Sleep(time.Second)
		screen.Pin(nil)
		const pinned, erased = "a\x1b[K\nb\x1b[K\n\x1b[J", "\r\x1b[2A\x1b[J"
		if want := "one\n" + pinned + erased + "two\nthree\n" + pinned + erased; out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	})
}
