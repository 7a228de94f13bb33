package csvtext

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "runnel.example/runnel/internal/rapidseed"
)

func testDialects() (all []Dialect) {
	for _, choice := range formatChoices[1:] {
		d, _ := Named(choice.Value)
		all = append(all, d)
	}
	for _, quoting := range []Quoting{QuoteMinimal, QuoteAll, QuoteNone} {
		all = append(all,
			Dialect{format: Custom, Separator: ",", Quote: `"`, Escape: `\`, Comment: "#", RecordSeparator: "\n", Quoting: quoting},
			Dialect{format: Custom, Separator: "§", Quote: "«", Escape: "¬", Comment: "é", RecordSeparator: "||", Quoting: quoting})
	}
	return append(all, Dialect{format: Custom, Separator: ";", Quote: "'", RecordSeparator: "\r", Trim: true, TrimQuotes: true, Null: "n"})
}

func split(text string, d *Dialect, firstChunk int, simple bool) (rows [][]string, err error) {
	var s Scanner
	s.Reset(strings.NewReader(text), int64(firstChunk), d)
	for s.simple = s.simple && simple; ; {
		cells, err := s.next()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return rows, err
		}
		rows = append(rows, slices.Clone(cells))
	}
}

var trickyText = rapid.StringOfN(rapid.RuneFrom([]rune("an t,;|\t\r\n\"'\\#§«¬é")), 0, 12, -1)

// agree checks that neither the quick way of reading a row nor the size of chunks makes a difference.
func agree(t rapid.TB, text string, d Dialect, firstChunk int) {
	want, wantErr := split(text, &d, len(text), false)
	got, err := split(text, &d, firstChunk, true)
	if wantErr == nil && (err != nil || fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want)) || wantErr != nil && err == nil {
		t.Fatalf("%q in %+v gave %q, %v; want %q, %v", text, d, got, err, want, wantErr)
	}
}

func TestAllWaysOfReadingAgree(t *testing.T) {
	for _, d := range testDialects() {
		rapid.Check(t, func(t *rapid.T) {
			agree(t, strings.Join(rapid.SliceOf(trickyText).Draw(t, "text"), d.Separator), d, rapid.IntRange(0, 60).Draw(t, "chunk"))
		})
	}
}

func FuzzScanner(f *testing.F) {
	dialects := testDialects()
	f.Add("\ufeffa,b\r\n\"x \"\"y\"\"\",C:\\\\z\n# note\n 1 ,\"2\n3\"\n,,\n12345678,9", uint8(6), uint8(9))
	f.Fuzz(func(t *testing.T, text string, dialect, chunk uint8) {
		d := dialects[int(dialect)%len(dialects)]
		agree(t, text, d, int(chunk))
		var s Scanner
		s.Reset(strings.NewReader(text), int64(chunk), &d)
		names, err := s.Header()
		for cells := names; err == nil; cells, err = s.Row() {
			if len(cells) != len(names) {
				t.Fatalf("%q is under %q", cells, names)
			}
		}
	})
}

func TestWhatIsPrintedIsReadBack(t *testing.T) {
	for _, d := range testDialects() {
		if d.Trim {
			continue
		}
		if d.format == Custom && d.Quoting == QuoteNone {
			d.format = "" // an escaped line break may look like a part of a path
		}
		p := NewPrinter(&d)
		rapid.Check(t, func(t *rapid.T) {
			want := rapid.SliceOfN(rapid.SliceOfN(trickyText, 2, 4).Filter(func(row []string) bool { return !blank(row) }), 1, 5).Draw(t, "rows")
			var text []byte
			for _, row := range want {
				for i, cell := range row {
					if i > 0 {
						text = append(text, d.Separator...)
					}
					text = p.Append(text, cell, i == 0, false)
				}
				text = append(text, d.RecordSeparator...)
			}
			if got, err := split(string(text), &d, 7, true); err != nil || !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("%q in %+v gave %q, %v", text, d, got, err)
			}
		})
	}
}

func TestTooManyCellsAreRefused(t *testing.T) {
	d, _ := Named(RFC4180)
	if _, err := split(strings.Repeat("a,", 200_000), &d, chunkSize, true); err == nil || !strings.Contains(err.Error(), "more than 100000 cells") {
		t.Errorf("got %v", err)
	}
}
