package excel

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/records"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", append(All, records.ConvertRecord, jsonrecord.JsonRecordSetWriter)...)
}

func file(t testing.TB, name string) *recordtest.Input {
	return recordtest.ReadFile(t, filepath.Join("testdata", name))
}

// shown returns a line for each record, with each value's kind.
func shown(all []record.Record) string {
	var lines []string
	for _, r := range all {
		var values []string
		for i, v := range r.Values {
			values = append(values, strings.TrimSuffix(r.Schema.Fields[i].Name+"="+v.Kind().String()+":"+asText(v, record.Formats{}), ":"))
		}
		lines = append(lines, strings.Join(values, " "))
	}
	return strings.Join(lines, "\n")
}

func read(t testing.TB, in record.Input, properties ...string) (string, error) {
	_, all, err := recordtest.ReadAll(recordtest.Reader(t, Reader, properties...), in, record.ReadOptions{})
	return shown(all), err
}

func given(fields string, more ...string) []string {
	return append([]string{"Schema Access Strategy", "schema-text-property", "Schema Text", `{"type":"record","name":"r","fields":[` + fields + `]}`}, more...)
}

func sheet(name string, more ...string) []string {
	return append([]string{"Required Sheets", name}, more...)
}

var asXLS = []string{"Input File Type", "XLS"}

func TestCells(t *testing.T) {
	const texts = `{"name":"a","type":"string"},{"name":"b","type":"string"},{"name":"c","type":"string"},{"name":"d","type":"string"},{"name":"e","type":"string"}`
	for name, c := range map[string]struct {
		file       string
		properties []string
		want       string
	}{
		"errors, runs and escapes": {"cases.xlsx", sheet("Odd"), "error=string:#DIV/0! rich=string:a bold word escapes=string:a\x01b _x0041_ elapsed=string:36:00:00"},
		"mixed columns": {"cases.xlsx", sheet("Mixed"), "n=double:1 when=timestamp:2027-01-31T00:00:00\nn=double:2.5 when=timestamp:2027-01-31T10:30:00\n" +
			"n=string:n/a when=string:never\nn=string:007 when=null"},
		"dates in text":        {"cases.xlsx", sheet("Dates, as text", "Date Format", "dd.MM.yyyy"), "day=date:2027-01-31"},
		"an empty header row":  {"cases.xlsx", sheet("titled", "Starting Row", "2"), "item=string:nut qty=long:1\nitem=string:bolt qty=long:2"},
		"sheets in list order": {"cases.xlsx", sheet("BA, Empty, AB"), "b=string:b2 a=string:a2\nb=string:b1 a=string:a1"},
		"an empty sheet":       {"cases.xlsx", sheet("Empty"), ""},
		"ISO dates": {"orders-iso-dates.xlsx", sheet("South"),
			"id=long:-3 item=string:00731 price=double:0.25 paid=boolean:true day=date:1904-01-02 at=timestamp:1969-07-20T20:17:40 clock=time:00:00:01"},
		"all as text": {"orders.xlsx", given(texts, sheet("North", "Starting Row", "3")...), "a=string:2 b=string:Grüße 日本 c=string:1999999.99 d=string:false e=string:1999-12-31"},
		"a default": {"cases.xlsx", given(`{"name":"a","type":"string"},{"name":"b","type":"string"},{"name":"c","type":"int","default":7}`, sheet("AB", "Starting Row", "2")...),
			"a=string:a1 b=string:b1 c=int:7"},
		"formulas of XLS": {"formulas.xls", asXLS, "number=double:6 text=string:ab truth=boolean:true error=string:#DIV/0! empty=null"},
		"strings that span records": {"long-strings.xls", asXLS,
			"text=string:" + strings.Repeat("a", 9000) + "\ntext=string:" + strings.Repeat("é日", 5000) + "\ntext=string:end"},
		"no password needed": {"cases.xlsx", sheet("AB", "Protection Type", "PASSWORD", "Password", "barley"), "a=string:a1 b=string:b1"},
	} {
		if got, err := read(t, file(t, c.file), c.properties...); got != c.want || err != nil {
			t.Errorf("%s: got %.300q, %v", name, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	whole := file(t, "orders.xlsx").Content
	locked := func(more ...string) []string {
		return append([]string{"Protection Type", "PASSWORD", "Password", "barley"}, more...)
	}
	for _, c := range []struct {
		in         record.Input
		properties []string
		want       string
	}{
		{file(t, "orders.xls"), nil, "is an XLS workbook, but Input File Type is XLSX"},
		{file(t, "orders.xlsx"), asXLS, "is an XLSX workbook, but Input File Type is XLS"},
		{file(t, "locked-agile.xlsx"), nil, "set Protection Type"},
		{file(t, "locked-standard.xlsx"), locked(), "the value of Password"},
		{file(t, "locked-rc4.xls"), locked(asXLS...), "the value of Password"},
		{file(t, "locked-cryptoapi.xls"), asXLS, "set Protection Type"},
		{file(t, "uncalculated.xlsx"), nil, `cell B2: field "twice": the formula has no stored value`},
		{file(t, "cases.xlsx"), sheet("AB,Late"), `sheet "Late": the header in row 1 has "n"`},
		{file(t, "cases.xlsx"), sheet("Titled"), "cell B3: the value is in no column of the header; if row 1 is a title, set Starting Row"},
		{file(t, "cases.xlsx"), sheet("Chart"), `no sheet "Chart"`},
		{file(t, "cases.xlsx"), given(`{"name":"a","type":"string"}`, sheet("AB")...), "set Starting Row to the row below"},
		{file(t, "cases.xlsx"), given(`{"name":"n","type":"double"}`, sheet("Odd", "Starting Row", "2")...), `cell A2: field "n": "#DIV/0!" cannot be read as double`},
		{file(t, "cases.xlsx"), given(`{"name":"n","type":"long"}`, sheet("Late", "Starting Row", "2")...), `record 11: sheet "Late": cell A12: field "n"`},
		{file(t, "cases.xlsx"), given(`{"name":"n","type":{"type":"long","logicalType":"timestamp-millis"}}`, sheet("Late", "Starting Row", "2")...), "not formatted as a date"},
		{recordtest.NewInput(""), nil, "is empty"},
		{recordtest.NewInput("<html><table>"), asXLS, "neither an XLSX nor an XLS"},
		{recordtest.NewInput(whole[:len(whole)/2]), nil, "cut short"},
		{recordtest.NewInput(file(t, "orders.xls").Content[:2000]), asXLS, "cut short"},
		{zipped(t, "data.csv", "a,b"), nil, "unpack it first"},
		{zipped(t, "big", strings.Repeat("\x00", 101<<20)), nil, "expands to more than"},
		{book(t, `<row r="2"/><row r="1"/>`, ""), nil, "rows are out of order"},
		{book(t, `<row><c r="B1"/><c r="A1"/></row>`, ""), nil, "cells are out of order"},
		{book(t, `<row><c r="XFE1"/></row>`, ""), nil, `invalid r="XFE1"`},
		{book(t, `<row><c t="s"><v>1</v></c></row>`, "<si><t>a</t></si>"), nil, "cell A1: the workbook has no shared string 1"},
		{book(t, `<row><c><v>1,5</v></c></row>`, ""), nil, `"1,5" is not a number`},
		{book(t, `<row><c><v>1</v></row>`, ""), nil, `sheet "S"`},
	} {
		_, err := read(t, c.in, c.properties...)
		if !errors.As(err, new(*record.Malformed)) || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "barley") {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

func TestReadOptions(t *testing.T) {
	reader := recordtest.Reader(t, Reader, given(`{"name":"x","type":"long"},{"name":"y","type":"long"}`, sheet("Repeats", "Starting Row", "2")...)...)
	for want, opts := range map[string]record.ReadOptions{
		"x=long:1 y=missing": {Only: func(name string) bool { return name == "x" }},
		"x=long:1 y=string:nut unknown_field_index_2=long:2 unknown_field_index_3=string:x unknown_field_index_4=long:3": {KeepUnfit: true, KeepUnknown: true},
	} {
		if _, all, err := recordtest.ReadAll(reader, file(t, "cases.xlsx"), opts); shown(all) != want || err != nil {
			t.Errorf("got %s, %v; want %s", shown(all), err, want)
		}
	}
	names, err := reader.(record.Workbook).Sheets(t.Context(), file(t, "orders.xlsx"))
	if !slices.Equal(names, []string{"North", "South"}) {
		t.Errorf("got sheets %q, %v", names, err)
	}
}

// checkExtracts compares each sheet of a workbook with the workbook that is made of it.
func checkExtracts(t testing.TB, in *recordtest.Input, properties ...string) {
	t.Helper()
	properties = append(properties, "Schema Access Strategy", "infer-schema", "Required Sheets", "${sheet}")
	factory := recordtest.Reader(t, Reader, properties...).(*readerFactory)
	book, err := factory.open(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	for i, name := range book.Sheets() {
		var piece bytes.Buffer
		if _, err := book.Extract(t.Context(), i, &piece); err != nil {
			t.Fatal(name, err)
		}
		_, want, err := recordtest.ReadAll(factory, recordtest.NewInput(in.Content, "sheet", name), record.ReadOptions{})
		_, got, again := recordtest.ReadAll(factory, recordtest.NewInput(piece.Bytes(), "sheet", name), record.ReadOptions{})
		// A whole number is a double while it is a formula's.
		if err != nil || again != nil || strings.ReplaceAll(shown(got), "=long:", "=double:") != strings.ReplaceAll(shown(want), "=long:", "=double:") {
			t.Errorf("%s: got %.300s, %v; want %.300s, %v", name, shown(got), again, shown(want), err)
		}
	}
}

func TestSplitKeepsValues(t *testing.T) {
	for _, name := range []string{"cases.xlsx", "orders-1904.xlsx", "orders-iso-dates.xlsx", "locked-standard.xlsx", "orders-1904.xls", "formulas.xls", "long-strings.xls", "locked-rc4.xls"} {
		checkExtracts(t, file(t, name), "Input File Type", strings.ToUpper(filepath.Ext(name)[1:]), "Protection Type", "PASSWORD", "Password", "sésame")
	}
}

func TestConformance(t *testing.T) {
	refusals := map[string]string{
		"dataWithSharedFormula.xlsx": `"58.5" does not fit`, "twoSheets.xlsx": "set Required Sheets", "sheetsWithEmptySheet.xlsx": "set Required Sheets",
	}
	for _, path := range recordtest.SharedFiles(t, "xlsx/*.xlsx") {
		want := refusals[filepath.Base(path)]
		if _, err := read(t, recordtest.ReadFile(t, path)); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: with the defaults, got %v; want %q", filepath.Base(path), err, want)
		}
		if got, err := read(t, recordtest.ReadFile(t, path), "Schema Access Strategy", "infer-schema"); got == "" || err != nil {
			t.Errorf("%s: no records, %v", filepath.Base(path), err)
		}
		checkExtracts(t, recordtest.ReadFile(t, path))
	}
}
