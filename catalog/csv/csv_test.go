package csv

import (
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"runnel.example/runnel/catalog/records"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
	"runnel.example/runnel/record/recordtest"
)

func TestFlows(t *testing.T) { compat.Run(t, "testdata", append(All, records.ConvertRecord)...) }

func given(schema string, more ...string) []string {
	return append([]string{"Schema Access Strategy", "schema-text-property", "Schema Text", schema, "Treat First Line as Header", "true"}, more...)
}

func TestConformance(t *testing.T) {
	recordtest.Expected(t, "csv", func(t *testing.T, c recordtest.Case) record.ReaderFactory {
		escape, _ := c.Options["escape"].(string)
		return recordtest.Reader(t, CSVReader, given(c.Schema, "Value Separator", c.Options["delimiter"].(string), "Escape Character", escape)...)
	})
	recordtest.Expected(t, "csv-spectrum", func(t *testing.T, _ recordtest.Case) record.ReaderFactory {
		return recordtest.Reader(t, CSVReader, "Schema Access Strategy", fromHeader.Value, "CSV Format", "rfc-4180")
	})
	for _, path := range append(recordtest.SharedFiles(t, "csv/*RFC4180.csv"), recordtest.SharedFiles(t, "csv/prov-events.csv")...) {
		_, got, err := recordtest.ReadAll(recordtest.Reader(t, CSVReader, "CSV Format", "rfc-4180"), recordtest.ReadFile(t, path), record.ReadOptions{})
		if err != nil || len(got) == 0 {
			t.Errorf("%s gave %d records, %v", filepath.Base(path), len(got), err)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	shape := recordtest.Shape{Kinds: append(recordtest.ScalarKinds, record.KindChoice), Text: rapid.StringMatching(`(?s)["a-zé](.{0,8}["a-z\\])?`)}
	for _, properties := range [][]string{
		{}, {"CSV Format", "excel"}, {"CSV Format", "tdf"}, {"CSV Format", "mysql"}, {"CSV Format", "informix-unload"},
		{"Value Separator", ".", "Quote Character", "'", "Escape Character", "", "Null String", "NULL", "Character Set", "UTF-16"},
	} {
		writer := recordtest.Writer(t, CSVRecordSetWriter, properties...)
		recordtest.RoundTrip(t, shape, func(s *record.Schema) (record.WriterFactory, record.ReaderFactory) {
			return writer, recordtest.Reader(t, CSVReader, given(avroschema.Text(s), properties...)...)
		})
	}
}

const orders = `{"type":"record","name":"order","fields":[{"name":"id","type":"int"},{"name":"item","type":["null","string"]},{"name":"price","type":["null","double"]}]}`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "{id=1, item=pen, price=1.5}\n{id=2, item=ink, price=2.5}\n"
	for content, want := range map[string]string{
		"\ufeffid,item,price\r\n1,pen,1.5\r\n2,ink,2.5":                   clean,
		"id,item,price\r1,pen,1.5\r2,ink,2.5\r":                           clean,
		"\n,,\nid,item,price\n\n1,pen,1.5\n,,\n  \n2,ink,2.5\n,,\n\n":     clean,
		"id,item,price,,\n1,pen,1.5,,\n2,ink,2.5,\n":                      clean,
		"sep=,\nid, item, price\n1, \"pen\", 1.5\n\"2\",\"ink\" ,\"2.5\"": clean,
		"sep=;\nid;item;price\n":                                          `line 1: the file says that its separator is ";"`,
		"id;item;price\n1;pen;1,5\n":                                      `set Value Separator to ";"`,
		"\"id\";\"item\"\n":                                               `set Value Separator to ";"`,
		"id\titem\tprice\n":                                               `set Value Separator to "\t"`,
		"Orders\nid,item,price\n1,pen,1.5\n":                              "title above the header",
		"Orders\nJanuary\nid,item,price\n":                                "title above the header",
		"Orders,,\n,,\nid,item,price\n1,pen,1.5\n":                        "title above the header",
		"id,item,price\n1,pen,1.5\n2,ink,2,5\n":                           "line 3: the row has 4 cells and the header has 3; a cell that has a \",\", such as a decimal comma",
		"id,item,price\n1,\"a\nb\",1.5\nid,item,price\n":                  "line 4: the row repeats the header",
		"id,item,price\n1,\"pen,1.5\n2,ink,2.5\n":                         "line 2: the quote that opens cell 2 is never closed",
		"id,item,price\n1,\"5\" nail\",1.5\n":                             "must be doubled",
		"id,item,price\n1,pen,1.5\n2,caf\xe9,2.5\n":                       "line 3: the content has bytes that are not valid in the Character Set",
		"i\x00d\x00,\x00i\x00":                                            "Character Set",
		"id,item,price\n1,C:\\Users\\ann,1.5\n":                           "{id=1, item=C:\\Users\\ann, price=1.5}\n",
		"id,item,price\n1,C:\\\\temp,1.5\n":                               "{id=1, item=C:\\temp, price=1.5}\n",
		"id,item,price\n1,C:\\temp\\new,1.5\n":                            "set Escape Character to the empty string",
		"id,item,price\n1,C:\\dir\\,1.5\n":                                "set Escape Character to the empty string",
		"id,item,price\n1,\"C:\\dir\\\",1.5\n":                            "set Escape Character to the empty string",
		"id,item,price\n1,CORP\\tom,1.5\n":                                "set Escape Character to the empty string",
		"id,item,price\n1,\\\\nas\\temp,1.5\n":                            "set Escape Character to the empty string",
		"id,item,price\n1,docs\\notes.txt,1.5\n":                          "set Escape Character to the empty string",
		"id,item,price\n1,CORP\\tom,1\n2,CORP\\ann,2\n":                   "set Escape Character to the empty string",
	} {
		for _, properties := range [][]string{nil, given(orders)} {
			_, all, err := recordtest.ReadAll(recordtest.Reader(t, CSVReader, properties...), recordtest.NewInput(content), record.ReadOptions{})
			if got := recordtest.Lines(all); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%q gave %s%v; want %s", content, got, err, want)
			}
		}
	}
}

func TestAFailureSaysWhereAndWhy(t *testing.T) {
	const dated = `{"type":"record","name":"r","fields":[{"name":"day","type":{"type":"int","logicalType":"date"}}]}`
	for _, c := range []struct {
		properties    []string
		content, want string
	}{
		{given(orders), "id,item,price\n1,pen,1.5\n2,ink,\"2,5\"\n", `record 2, line 3: field "price": "2,5" cannot be read as double: a number must have a decimal point`},
		{given(orders), "id,item\n,pen\n", `record 1, line 2: field "id": it has no value`},
		{given(dated, "Date Format", "yyyy-MM-dd"), "day\n01/02/2027\n", `does not fit the Date Format "yyyy-MM-dd"`},
		{[]string{"Allow Duplicate Header Names", "false"}, "qty,qty\n", `line 1: the header has "qty" twice, and Allow Duplicate Header Names`},
		{[]string{"Value Separator", "${filename}"}, "a\n", `Value Separator`},
		{nil, "a,b\n1,2\n3\n", "line 3: the row has 1 cell and the header has 2"},
	} {
		in := recordtest.NewInput(c.content, "filename", "a.csv")
		if _, _, err := recordtest.ReadAll(recordtest.Reader(t, CSVReader, c.properties...), in, record.ReadOptions{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gave %v, want %s", c.content, err, c.want)
		}
	}
}

func TestReadOptions(t *testing.T) {
	for _, c := range []struct {
		opts          record.ReadOptions
		content, want string
	}{
		{record.ReadOptions{}, "id,note\n1,a\n", "{id=1}\n"},
		{record.ReadOptions{KeepUnknown: true}, "note,id\na,1\n", "{id=1, note=a}\n"},
		{record.ReadOptions{Only: func(name string) bool { return name == "item" }}, "id,item\nx,pen\n", "{item=pen}\n"},
		{record.ReadOptions{KeepUnfit: true, KeepUnknown: true}, "id,item\nx,pen,more\n", "{id=x, item=pen, unknown_field_index_2=more}\n"},
	} {
		_, all, err := recordtest.ReadAll(recordtest.Reader(t, CSVReader, given(orders)...), recordtest.NewInput(c.content), c.opts)
		if got := recordtest.Lines(all); err != nil || got != c.want {
			t.Errorf("%q gave %s%v", c.content, got, err)
		}
	}
}

func sample(rows int) string {
	text := []byte("id,user,email,city,level,count,amount,rate,active,day,code,note\n")
	for i := range rows {
		text = fmt.Appendf(text, "%d,user%d,user%d@example.com,Tromsø,WARN,%d,%d.%d1,0.%d5,%t,2027-01-%02d,A%d,\"paid, and then sent by post\"\n",
			i, i*7919%100_000, i, i%977, i*31%9000, i%10, i%89, i%3 == 0, 1+i%28, i%5000)
	}
	return string(text)
}

func TestALargeInputIsParsedAhead(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	text, factory := sample(30_000), recordtest.Reader(t, CSVReader)
	schema, all, err := recordtest.ReadAll(factory, recordtest.NewInput(text), record.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if out, err := recordtest.WriteAll(recordtest.Writer(t, CSVRecordSetWriter), schema, all); err != nil || string(out.Content) != text {
		t.Errorf("it was written otherwise: %v", err)
	}

	factory = recordtest.Reader(t, CSVReader, given(orders)...)
	_, all, err = recordtest.ReadAll(factory, recordtest.NewInput(text+"\nx\n"), record.ReadOptions{})
	if len(all) != 30_000 || err == nil || !strings.HasPrefix(err.Error(), `record 30001, line 30003: field "id"`) {
		t.Errorf("got %d records and %v", len(all), err)
	}

	abandoned, err := factory.NewReader(t.Context(), recordtest.NewInput(text), record.ReadOptions{})
	for i := 0; err == nil && i < 30; i++ {
		_, err = abandoned.Next()
	}
	if err != nil {
		t.Fatal(err)
	}
	abandoned.Close()
}

func BenchmarkReader(b *testing.B) {
	for _, rows := range []int{1, 100_000} {
		in, inferring := recordtest.NewInput(sample(rows)), recordtest.Reader(b, CSVReader, "Date Format", "yyyy-MM-dd")
		schema, _, _ := recordtest.ReadAll(inferring, in, record.ReadOptions{})
		knowing := recordtest.Reader(b, CSVReader, given(avroschema.Text(schema), "Date Format", "yyyy-MM-dd")...)
		for name, factory := range map[string]record.ReaderFactory{"inferred": inferring, "given": knowing} {
			b.Run(fmt.Sprint(name, "/", rows), func(b *testing.B) {
				b.ReportAllocs()
				b.SetBytes(in.Size())
				for b.Loop() {
					r, err := factory.NewReader(b.Context(), in, record.ReadOptions{})
					for err == nil {
						_, err = r.Next()
					}
					r.Close()
				}
			})
		}
	}
}

func BenchmarkWriter(b *testing.B) {
	schema, all, _ := recordtest.ReadAll(recordtest.Reader(b, CSVReader), recordtest.NewInput(sample(record.BatchSize)), record.ReadOptions{})
	w, err := recordtest.Writer(b, CSVRecordSetWriter).NewWriter(b.Context(), io.Discard, nil, schema, record.WriteOptions{})
	b.ReportAllocs()
	for err == nil && b.Loop() {
		err = w.Write(all)
	}
	if err != nil {
		b.Fatal(err)
	}
}
