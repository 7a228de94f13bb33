package excel

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/catalog/excel/internal/grid"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

// zipped returns an archive of pairs of name and content.
func zipped(t testing.TB, pairs ...string) *recordtest.Input {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for i := 0; i < len(pairs); i += 2 {
		to, err := w.Create(pairs[i])
		if err == nil {
			_, err = io.WriteString(to, pairs[i+1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return recordtest.NewInput(b.Bytes())
}

// book returns a workbook of one sheet, in which style 1 is a date.
func book(t testing.TB, rows, shared string) *recordtest.Input {
	relation := func(kind, target string) string {
		return `<Relationship Id="` + kind + `" Type="relationships/` + kind + `" Target="` + target + `"/>`
	}
	return zipped(t,
		"_rels/.rels", "<Relationships>"+relation("officeDocument", "/xl/book.xml")+"</Relationships>",
		"xl/book.xml", `<x:workbook xmlns:x="main" xmlns:r="relationships"><x:sheets><x:sheet name="S" r:id="worksheet"/></x:sheets></x:workbook>`,
		"xl/_rels/book.xml.rels", "<Relationships>"+relation("worksheet", "s.xml")+relation("sharedStrings", "t.xml")+relation("styles", "../f.xml")+"</Relationships>",
		"f.xml", `<styleSheet><cellXfs><xf/><xf numFmtId="14"/></cellXfs></styleSheet>`,
		"xl/t.xml", "<sst>"+shared+"</sst>",
		"xl/s.xml", "<worksheet><sheetData>"+rows+"</sheetData></worksheet>")
}

func TestSpellingsOfCells(t *testing.T) {
	in := book(t, `<row><c t="s"><v>0</v></c><c><v> 9007199254740993 </v></c><c t="str"><f>A1</f><v>_xD83D__xDE00_</v></c>
		<c r="E1" t="inlineStr"><is><t>a<![CDATA[<]]>b</t></is></c><c><v>1E+3</v></c></row>`, `<si><t>東京</t><rPh><t>トウキョウ</t></rPh></si>`)
	const want = "column_0=string:東京 column_1=long:9007199254740993 column_2=string:😀 column_3=null column_4=string:a<b column_5=long:1000"
	if got, err := read(t, in, "Schema Access Strategy", "infer-schema"); got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestLateValuesNeverChange(t *testing.T) {
	text := func(s string) string { return `<c t="str"><v>` + s + `</v></c>` }
	const number, date, fails = `<c><v>1</v></c>`, `<c s="1"><v>46418</v></c>`, ""
	for _, c := range [][3]string{
		{number, text("12"), "n=long:12"},
		{number, text("00731"), fails},
		{number, date, fails},
		{date, number, fails},
		{date, `<c s="1"><v>46418.5</v></c>`, fails},
		{`<c><v>1.5</v></c>`, `<c><v>9007199254740993</v></c>`, fails},
		{text("x"), date, "n=string:2027-01-31"},
	} {
		got, err := read(t, book(t, "<row>"+text("n")+"</row>"+strings.Repeat("<row>"+c[0]+"</row>", standardRows)+"<row>"+c[1]+"</row>", ""))
		if c[2] == fails && !strings.Contains(fmt.Sprint(err), "Row Evaluation Strategy") || c[2] != fails && !strings.HasSuffix(got, c[2]) {
			t.Errorf("%s after %s: %v\n%s", c[1], c[0], err, got)
		}
	}
}

func TestAnyTextAndNumberIsReadAndSplit(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		text := "a" + rapid.OneOf(rapid.String(), rapid.StringMatching(`(_x00[0-4]1_?|[<&"\r\n\x00 ])*`)).Draw(r, "text")
		number, column := rapid.Float64().Draw(r, "number"), rapid.IntRange(1, 800).Draw(r, "column")
		var escaped strings.Builder
		for _, c := range text {
			if c <= 0xffff {
				fmt.Fprintf(&escaped, "_x%04x_", c)
			} else {
				escaped.WriteRune(c)
			}
		}
		in := book(t, fmt.Sprintf(`<row><c t="s"><v>0</v></c><c r="%s"><v>%v</v></c></row>`, grid.Reference(column, 1), number), "<si><t>"+escaped.String()+"</t></si>")
		_, all, err := recordtest.ReadAll(recordtest.Reader(t, Reader, "Schema Access Strategy", "infer-schema"), in, record.ReadOptions{})
		if err != nil {
			r.Fatal(err)
		}
		if got := all[0].Values; got[0].Text() != text || got[column].Float()+float64(got[column].Int()) != number {
			r.Fatalf("got %q and %v", got[0], got[column])
		}
		checkExtracts(t, in)
	})
}

// exercise reads and splits what may be anything.
func exercise(t *testing.T, factory record.ReaderFactory, in *recordtest.Input) {
	if _, _, err := recordtest.ReadAll(factory, in, record.ReadOptions{}); err != nil && !errors.As(err, new(*record.Malformed)) {
		t.Errorf("the input is not blamed: %v", err)
	}
	if book, err := factory.(*readerFactory).open(t.Context(), in); err == nil {
		defer book.Close()
		for i := range book.Sheets() {
			_, _ = book.Extract(t.Context(), i, io.Discard)
		}
	}
}

// A compound file has no checksum, so any damage reaches the code that reads it.
func TestDamagedXLSNeverPanics(t *testing.T) {
	reader, random := recordtest.Reader(t, Reader, asXLS...), rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"orders.xls", "formulas.xls", "orders-read-only.xls"} {
		whole := file(t, name).Content
		for range 1500 {
			damaged := bytes.Clone(whole)
			for range 1 + random.IntN(6) {
				damaged[random.IntN(len(damaged))] = []byte{0, 1, 0xff, byte(random.Uint32())}[random.IntN(4)]
			}
			exercise(t, reader, recordtest.NewInput(damaged))
		}
	}
}

func FuzzFile(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.xls*")
	for _, path := range paths {
		f.Add(recordtest.ReadFile(f, path).Content, strings.HasSuffix(path, "xls"))
	}
	readers := map[bool]record.ReaderFactory{true: recordtest.Reader(f, Reader, asXLS...), false: recordtest.Reader(f, Reader)}
	f.Fuzz(func(t *testing.T, content []byte, old bool) { exercise(t, readers[old], recordtest.NewInput(content)) })
}

func FuzzSheet(f *testing.F) {
	f.Add(`<row r="1"><c r="A1" t="s"><v>0</v></c></row><row><c s="1"><f>1</f><v>60.5</v></c></row>`, `<si><r><t>a_x000D_</t></r></si>`)
	f.Add(`<row><c t="inlineStr"><is><t>a</t></is></c><c t="b"><v>1</v></c></row><row><c t="d"><v>2027-01-31T10:00:00</v></c></row>`, "")
	reader := recordtest.Reader(f, Reader)
	f.Fuzz(func(t *testing.T, rows, shared string) { exercise(t, reader, book(t, rows, shared)) })
}

func BenchmarkRead(b *testing.B) {
	const count = 20_000
	var rows, shared strings.Builder
	for i := 1; i <= count; i++ {
		fmt.Fprintf(&shared, "<si><t>customer %d</t></si>", i)
		fmt.Fprintf(&rows, `<row r="%[1]d" spans="1:5"><c r="A%[1]d"><v>%[1]d</v></c><c r="B%[1]d" t="s"><v>%[2]d</v></c><c r="C%[1]d"><v>%[1]d.25</v></c>`+
			`<c r="D%[1]d" s="1"><v>46418</v></c><c r="E%[1]d" t="b"><v>1</v></c></row>`, i, i-1)
	}
	in, factory := book(b, rows.String(), shared.String()), recordtest.Reader(b, Reader)
	b.ReportAllocs()
	for b.Loop() {
		r, err := factory.NewReader(b.Context(), in, record.ReadOptions{})
		if err != nil {
			b.Fatal(err)
		}
		for _, err := range record.Batches(r) {
			if err != nil {
				b.Fatal(err)
			}
		}
		r.Close()
	}
	b.ReportMetric(float64(count*b.N)/b.Elapsed().Seconds(), "rows/s")
}
