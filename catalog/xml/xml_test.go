package xml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/catalog/internal/xmltext"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/records"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
	"runnel.example/runnel/record/recordtest"
)

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", append(All, records.ConvertRecord, jsonrecord.JsonTreeReader, jsonrecord.JsonRecordSetWriter)...)
}

const asArray = "Expect Records as Array"

func given(schema string, more ...string) []string {
	return append([]string{"Schema Access Strategy", "schema-text-property", "Schema Text", schema}, more...)
}

func read(t testing.TB, content string, opts record.ReadOptions, properties ...string) (string, error) {
	_, all, err := recordtest.ReadAll(recordtest.Reader(t, Reader, properties...), recordtest.NewInput(content), opts)
	return recordtest.Lines(all), err
}

func TestConformance(t *testing.T) {
	recordtest.Expected(t, "xml", func(t *testing.T, c recordtest.Case) record.ReaderFactory {
		return recordtest.Reader(t, Reader, given(c.Schema, asArray, fmt.Sprint(c.Options["recordsAsArray"]))...)
	})
	for _, path := range recordtest.SharedFiles(t, "xml/*.xml") {
		for _, wrapped := range []string{"true", "false"} {
			got, err := read(t, string(recordtest.ReadFile(t, path).Content), record.ReadOptions{}, asArray, wrapped, "Field Name for Content", "text")
			if filepath.Base(path) == "people_invalid.xml" {
				if err == nil || !strings.Contains(err.Error(), "line 15, column 5: found </PERSON> where </PEOPLE> should be") {
					t.Errorf("%s gave %v", path, err)
				}
			} else if err != nil || got == "" {
				t.Errorf("%s gave %q, %v", path, got, err)
			}
		}
	}
}

// required makes a shape that XML carries exactly. It has no way to write null, or an array directly within another.
var required = recordtest.Shape{NoEmpty: true, NoNull: true, Text: rapid.StringMatching(`[ \n]?[a-z<&é€😀][\]>"' \t\r\na-z&]{0,8}`)}

func TestRoundTrip(t *testing.T) {
	for _, c := range []struct {
		kinds      []record.Kind
		properties []string
	}{
		{[]record.Kind{record.KindRecord, record.KindMap, record.KindChoice, record.KindBytes}, []string{"Pretty Print XML", "true"}},
		{[]record.Kind{record.KindRecord}, []string{"Character Set", "ISO-8859-1"}},
		{nil, []string{"Character Set", "UTF-16"}},
	} {
		shape := required
		shape.Kinds = slices.Concat(c.kinds, recordtest.ScalarKinds)
		writer := recordtest.Writer(t, RecordSetWriter, append(c.properties, "Name of Root Tag", "all")...)
		recordtest.RoundTrip(t, shape, func(s *record.Schema) (record.WriterFactory, record.ReaderFactory) {
			return writer, recordtest.Reader(t, Reader, given(avroschema.Text(s), asArray, "true")...)
		})
	}
}

func TestOutputIsWellFormedOrRefused(t *testing.T) {
	for _, wrapping := range []string{noWrapping, tagAsWrapper, tagForElements} {
		writer := recordtest.Writer(t, RecordSetWriter, "Name of Root Tag", "all", "Wrap Elements of Arrays", wrapping, "Array Tag Name", "e",
			"Suppress Null Values", alwaysSuppress, "Date Format", "'<'yyyy'&'")
		rapid.Check(t, func(t *rapid.T) {
			var shape recordtest.Shape
			schema := shape.Schema(t)
			all := shape.Records(t, schema)
			out, err := recordtest.WriteAll(writer, schema, all)
			if err != nil {
				if !errors.As(err, new(*record.FieldError)) || !strings.Contains(err.Error(), "XML cannot hold") {
					t.Fatal(err)
				}
				return
			}
			if document, err := xmltext.Parse(bytes.NewReader(out.Content), 0); err != nil || len(document.Root().Children) != len(all) {
				t.Fatalf("%s: %v", out.Content, err)
			}
		})
	}
}

func TestInferenceKeepsEveryValue(t *testing.T) {
	text := rapid.OneOf(rapid.StringMatching(`[0-9]{1,25}`), rapid.StringMatching(`-?[1-9][0-9]{0,8}`), rapid.SampledFrom([]string{"true", "x", "1e3", "+1"}))
	reader, writer := recordtest.Reader(t, Reader, asArray, "true"), recordtest.Writer(t, RecordSetWriter,
		"Name of Root Tag", "all", "Name of Record Tag", "r", "Omit XML Declaration", "true", "Suppress Null Values", alwaysSuppress)
	var members func(t *rapid.T, name string, depth int) string
	members = func(t *rapid.T, name string, depth int) (out string) {
		for range rapid.IntRange(1, 3).Draw(t, "repeats") {
			inside := text.Draw(t, "text")
			if depth < 3 && (depth == 0 || rapid.Bool().Draw(t, "nested")) {
				inside = members(t, "a", depth+1) + members(t, "b", depth+1)
			}
			out += "<" + name + ">" + inside + "</" + name + ">"
		}
		return out
	}
	rapid.Check(t, func(t *rapid.T) {
		document := "<all>" + members(t, "r", 0) + "</all>"
		schema, all, err := recordtest.ReadAll(reader, recordtest.NewInput(document), record.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if out, err := recordtest.WriteAll(writer, schema, all); err != nil || string(out.Content) != document {
			t.Fatalf("%s came back as %s, %v", document, out, err)
		}
	})
}

const order = `{"type":"record","name":"order","fields":[{"name":"id","type":"long"},{"name":"item","type":["null","string"],"aliases":["thing"]},
	{"name":"size","type":["null",{"type":"record","name":"size","fields":[{"name":"cm","type":["null","int"]}]}]}]}`

func TestAFailureSaysWhereAndWhy(t *testing.T) {
	for _, c := range []struct {
		properties    []string
		content, want string
	}{
		{given(order, asArray, "true"), "<all>\n<o id='1'/>\n<o id='7.9'/></all>", `record 2, line 3: field "id": "7.9" cannot be read as long`},
		{given(order), "<o id='123456789012345678901'/>", `field "id": "123456789012345678901" cannot be read as long`},
		{given(order), "<o id='1'><size><cm>1,5</cm></size></o>", `field "size/cm": "1,5"`},
		{given(order), "<o><item>a</item></o>", `field "id": it has no value`},
		{given(order), "<o id='1'><item>a</item><item>b</item></o>", `field "item": it comes 2 times`},
		{given(order), "<o id='1'><id>2</id></o>", `set Attribute Prefix`},
		{given(order), "<o id='1'><size>2</size></o>", `field "size": it has only the text "2", and the schema has a record`},
		{given(order), "<all><o id='1'/></all>", `set Expect Records as Array to true`},
		{given(order, asArray, "true"), "<o><id>1</id></o>", `set Expect Records as Array to false`},
		{[]string{asArray, "true"}, "<o><id>1</id></o>", `set Expect Records as Array to false`},
		{[]string{asArray, "true"}, "<o>1</o>", `the text "1" is in no record`},
		{[]string{asArray, "true"}, "<all><o a='1'/><o>\n<a></o>", `record 2: line 2, column 4: found </o> where </a> should be`},
		{[]string{asArray, "${xml.stream.is.array}"}, "<o/>", `Expect Records as Array`},
		{nil, "<o><w unit='kg'>5</w></o>", `field "w": the text "5" of <w> would be lost, since that is a record: set Field Name for Content`},
		{[]string{"Field Name for Content", "v"}, "<o><w v='kg'>5</w></o>", `field "w/v": it is also the name of an element or attribute`},
		{given(order), "<o id='1'/><o id='2'/>", `second root element`},
	} {
		if _, err := read(t, c.content, record.ReadOptions{}, c.properties...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gave %v, want %s", c.content, err, c.want)
		}
	}
}

func TestReadOptions(t *testing.T) {
	for _, c := range []struct {
		opts          record.ReadOptions
		content, want string
	}{
		{record.ReadOptions{}, "<o id='1'><note>a</note><thing>b</thing></o>", "{id=1, item=b}\n"},
		{record.ReadOptions{}, "<o id='1'><item>a</item><thing>b</thing></o>", "{id=1, item=a}\n"},
		{record.ReadOptions{KeepUnknown: true}, "<o id='1'><n>a</n><m x='1'/><n>b</n></o>", "{id=1, n=[a, b], m=MapRecord[{x=1}]}\n"},
		{record.ReadOptions{Only: func(name string) bool { return name == "item" }}, "<o id='x'><item>pen</item></o>", "{item=pen}\n"},
		{record.ReadOptions{KeepUnfit: true}, "<o id='x'><item>a</item><item>b</item><size>2</size></o>", "{id=x, item=[a, b], size=2}\n"},
	} {
		if got, err := read(t, c.content, c.opts, given(order)...); err != nil || got != c.want {
			t.Errorf("%q gave %s%v", c.content, got, err)
		}
	}
}

func TestWhatIsRequiredMayBeEmpty(t *testing.T) {
	const schema = `{"type":"record","name":"r","fields":[{"name":"s","type":"string"},{"name":"a","type":{"type":"array","items":"int"}},
		{"name":"m","type":{"type":"map","values":"int"}},{"name":"d","type":"int","default":7}]}`
	if got, err := read(t, "<r><s/><m/><d/></r>", record.ReadOptions{}, given(schema)...); err != nil || got != "{s=, a=[], m={}, d=7}\n" {
		t.Errorf("got %s%v", got, err)
	}
}

func TestTheWriterNamesWhatItRefuses(t *testing.T) {
	writer := recordtest.Writer(t, RecordSetWriter, "Name of Record Tag", "r", "Character Set", "ISO-8859-1")
	for want, v := range map[string]record.Value{
		`field "f/unit price": an XML name must`:             record.Map([]record.Entry{{Key: "unit price", Value: record.Int(1)}}),
		`field "f/名": the Character Set lacks`:               record.Map([]record.Entry{{Key: "名", Value: record.Int(1)}}),
		`field "f[1]": XML cannot hold the character U+0000`: record.Array([]record.Value{record.String("a"), record.String("é\x00")}),
		`field "f": there are bytes that are not UTF-8`:      record.String("\xff"),
	} {
		r := record.New(noFields)
		r.Set("f", v)
		if _, err := recordtest.WriteAll(writer, r.Schema, []record.Record{r}); err == nil || !strings.Contains(err.Error(), "record 1: "+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestARawRecordKeepsItsOwnFieldsAndValues(t *testing.T) {
	schema, all, err := recordtest.ReadAll(recordtest.Reader(t, Reader, given(order)...),
		recordtest.NewInput("<o id='x'><note>a</note></o>"), record.ReadOptions{KeepUnfit: true, KeepUnknown: true})
	if err != nil {
		t.Fatal(err)
	}
	if got := written(t, schema, all, record.WriteOptions{Raw: all[0].Schema}); got != `<?xml version="1.0" ?><all><r><id>x</id><note>a</note></r></all>` {
		t.Error(got)
	}
}

func TestABareRecordHasNoDeclarationOrRoot(t *testing.T) {
	if got := written(t, noFields, []record.Record{record.New(noFields)}, record.WriteOptions{Bare: true}); got != "<r></r>" {
		t.Error(got)
	}
}

func written(t *testing.T, s *record.Schema, all []record.Record, opts record.WriteOptions) string {
	var out bytes.Buffer
	w, err := recordtest.Writer(t, RecordSetWriter, "Name of Root Tag", "all", "Name of Record Tag", "r").
		NewWriter(t.Context(), &out, nil, s, opts)
	if err == nil {
		err = w.Write(all)
	}
	if err == nil {
		_, err = w.Finish()
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// FuzzReader checks that whatever is read with an inferred schema can be written, as well-formed XML.
func FuzzReader(f *testing.F) {
	f.Add(`<all><r a="1"><b>x</b><b c="2.5">007</b>t</r><r><b><![CDATA[true]]></b><a/></r></all>`)
	reader := recordtest.Reader(f, Reader, asArray, "true", "Field Name for Content", "text", "Attribute Prefix", "_")
	writer := recordtest.Writer(f, RecordSetWriter, "Name of Root Tag", "all", "Name of Record Tag", "r")
	f.Fuzz(func(t *testing.T, content string) {
		schema, all, err := recordtest.ReadAll(reader, recordtest.NewInput(content), record.ReadOptions{})
		if err != nil {
			if !errors.As(err, new(*record.Malformed)) || schema != nil && !errors.Is(err, errContentClash) {
				t.Fatal(err)
			}
			return
		}
		out, err := recordtest.WriteAll(writer, schema, all)
		if err == nil {
			_, err = xmltext.Parse(bytes.NewReader(out.Content), 0)
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}

func sample(count int) string {
	text := []byte(`<?xml version="1.0" ?><users>`)
	for i := range count {
		text = fmt.Appendf(text, "<user><id>%d</id><name>user%d</name><email>user%[1]d@example.com</email><address><city>Tromsø</city><zip>0%[3]d</zip></address>"+
			"<amount>%d.%d1</amount><active>%t</active><day>2027-01-%02d</day><tag>a</tag><tag>b</tag><note>paid, and then sent by post</note></user>",
			i, i*7919%100_000, i%977, i*31%9000, i%10, i%3 == 0, 1+i%28)
	}
	return string(text) + "</users>"
}

func TestALongListComesBackAsItWas(t *testing.T) {
	text := sample(5000)
	schema, all, err := recordtest.ReadAll(recordtest.Reader(t, Reader, asArray, "true"), recordtest.NewInput(text), record.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	out, err := recordtest.WriteAll(recordtest.Writer(t, RecordSetWriter, "Name of Root Tag", "users", "Name of Record Tag", "user"), schema, all)
	if err != nil || string(out.Content) != text {
		t.Errorf("it was written otherwise: %v", err)
	}
}

func BenchmarkReader(b *testing.B) {
	for _, count := range []int{1, 50_000} {
		in, inferring := recordtest.NewInput(sample(count)), recordtest.Reader(b, Reader, asArray, "true", "Date Format", "yyyy-MM-dd")
		schema, _, _ := recordtest.ReadAll(inferring, in, record.ReadOptions{})
		knowing := recordtest.Reader(b, Reader, given(avroschema.Text(schema), asArray, "true", "Date Format", "yyyy-MM-dd")...)
		for name, factory := range map[string]record.ReaderFactory{"inferred": inferring, "given": knowing} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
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
	text := sample(record.BatchSize)
	schema, all, _ := recordtest.ReadAll(recordtest.Reader(b, Reader, asArray, "true"), recordtest.NewInput(text), record.ReadOptions{})
	w, err := recordtest.Writer(b, RecordSetWriter, "Name of Root Tag", "users", "Name of Record Tag", "user").
		NewWriter(b.Context(), io.Discard, nil, schema, record.WriteOptions{})
	b.ReportAllocs()
	b.SetBytes(int64(len(text)))
	for err == nil && b.Loop() {
		err = w.Write(all)
	}
	if err != nil {
		b.Fatal(err)
	}
}
