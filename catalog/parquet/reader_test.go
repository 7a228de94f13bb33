package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/format"
	"pgregory.net/rapid"

	"runnel.example/runnel/catalog/internal/parquetfile"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

const (
	required = format.Required
	optional = format.Optional
	repeated = format.Repeated
)

func ints(name string, r format.FieldRepetitionType) *parquetfile.Node {
	return &parquetfile.Node{Name: name, Repetition: r, Type: format.Int32}
}

func group(name string, r format.FieldRepetitionType, logical format.LogicalTypeValue, children ...*parquetfile.Node) *parquetfile.Node {
	return &parquetfile.Node{Name: name, Repetition: r, Logical: logical, Children: children}
}

// An entry is a column, a repetition level, a definition level, and a value if that is the highest.
type entry [4]int

// oneRow makes a file of one field, in a layout that the writer may not have.
func oneRow(t testing.TB, field *parquetfile.Node, avro string, entries ...entry) *recordtest.Input {
	t.Helper()
	var out bytes.Buffer
	var w parquetfile.Writer
	s := parquetfile.NewSchema(group("r", required, nil, field))
	err := w.Reset(&out, s, parquetfile.Options{RowGroupBytes: 1 << 30, PageBytes: 1 << 30})
	for _, e := range entries {
		if byte(e[2]) == s.Columns[e[0]].Def {
			w.Columns[e[0]].Number(byte(e[1]), int64(e[3]))
		} else {
			w.Columns[e[0]].Null(byte(e[1]), byte(e[2]))
		}
	}
	err = errors.Join(err, w.EndRow())
	if _, closing := w.Close(format.KeyValue{Key: avroSchemaKey, Value: avro}); errors.Join(err, closing) != nil {
		t.Fatal(err, closing)
	}
	return recordtest.NewInput(out.Bytes())
}

func TestLayoutsOfListsAndMaps(t *testing.T) {
	list := func(inner *parquetfile.Node) *parquetfile.Node {
		return group("f", required, new(format.ListType), inner)
	}
	wrapped := func(name string) *parquetfile.Node { return list(group(name, repeated, nil, ints("x", required))) }
	pairs := func(parts ...*parquetfile.Node) *parquetfile.Node {
		return group("f", required, new(format.MapType), group("map", repeated, nil, parts...))
	}
	avro := func(kind string) string {
		return `{"type":"record","name":"r","fields":[{"name":"f","type":` + kind + `}]}`
	}
	two := []entry{{0, 0, 1, 1}, {0, 1, 1, 2}}
	both := append(slices.Clip(two), entry{1, 0, 1, 3}, entry{1, 1, 1, 4})
	const records = "[MapRecord[{x=1}], MapRecord[{x=2}]]"
	for name, c := range map[string]struct {
		field                *parquetfile.Node
		avro, elementRecords string
		entries              []entry
		want                 string
	}{
		"bare":               {ints("f", repeated), "", "true", two, "[1, 2]"},
		"bare and empty":     {ints("f", repeated), "", "true", []entry{{}}, "f=[]"},
		"two levels":         {list(ints("x", repeated)), "", "true", two, "[1, 2]"},
		"three levels":       {wrapped("list"), "", "false", two, "[1, 2]"},
		"element records":    {wrapped("list"), "", "true", two, records},
		"named array":        {wrapped("array"), "", "false", two, records},
		"named tuple":        {wrapped("f_tuple"), "", "false", two, records},
		"two fields":         {list(group("list", repeated, nil, ints("x", required), ints("y", required))), "", "false", both, "{x=2, y=4}"},
		"told by Avro":       {wrapped("list"), avro(`{"type":"array","items":"int"}`), "true", two, "[1, 2]"},
		"Avro out of date":   {wrapped("list"), avro(`{"type":"array","items":"string"}`), "false", two, "[1, 2]"},
		"numbers as keys":    {pairs(ints("key", required), ints("value", required)), "", "true", both, "{1=3, 2=4}"},
		"only keys":          {pairs(ints("key", required)), "", "true", two, "{1=null, 2=null}"},
		"records as keys":    {pairs(group("key", required, nil, ints("x", required)), ints("value", required)), "", "true", both, "{key=MapRecord[{x=1}], value=3}"},
		"a key twice":        {pairs(ints("key", required)), "", "true", []entry{{0, 0, 1, 1}, {0, 1, 1, 1}}, `record 1: field "f": the map has the key "1" twice`},
		"a null key":         {pairs(ints("key", optional)), "", "true", []entry{{0, 0, 1}}, "a key that is null"},
		"a value too few":    {pairs(ints("key", required), ints("value", required)), "", "true", both[:3], `field "f[1]": the Parquet file is damaged`},
		"a value too many":   {pairs(ints("key", required), ints("value", required)), "", "true", append(both[:1:1], both[2:]...), "more rows than its row group"},
		"null in one column": {group("f", optional, nil, ints("x", required), ints("y", required)), "", "true", []entry{{}, {1, 0, 1, 1}}, "columns disagree"},
	} {
		_, records, err := recordtest.ReadAll(recordtest.Reader(t, Reader, listElementRecords, c.elementRecords), oneRow(t, c.field, c.avro, c.entries...), record.ReadOptions{})
		if got := fmt.Sprint(recordtest.Lines(records), err); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestRangesAndOffsetsShareOutAFile(t *testing.T) {
	want := orders(t, 600)
	file, reader := write(t, want, "Row Group Size", "8 KB").Content, recordtest.Reader(t, Reader)
	rapid.Check(t, func(t *rapid.T) {
		part := func(attributes ...any) []record.Record {
			in := recordtest.NewInput(file, strings.Fields(fmt.Sprintln(attributes...))...)
			_, got, err := recordtest.ReadAll(reader, in, record.ReadOptions{})
			if err != nil {
				t.Fatal(err)
			}
			return got
		}
		cut, at, count := rapid.IntRange(0, len(file)).Draw(t, "cut"), rapid.IntRange(0, 599).Draw(t, "offset"), rapid.IntRange(0, 700).Draw(t, "count")
		if !slices.EqualFunc(append(part(rangeEndAttribute, cut), part(rangeStartAttribute, cut, "record.count", 1)...), want, record.Record.Equal) {
			t.Fatal("two ranges do not make the whole")
		}
		if !slices.EqualFunc(part(offsetAttribute, at, "record.count", count), want[at:min(at+count, 600)], record.Record.Equal) {
			t.Fatal("the offset and the count give other records")
		}
	})
}

func TestAnUnwantedColumnIsNotRead(t *testing.T) {
	in := write(t, orders(t, 10))
	in.Content[bytes.Index(in.Content, []byte("user3"))] = 'U'
	if _, err := read(t, in); !strings.Contains(fmt.Sprint(err), `record 1: field "f1": the Parquet file is damaged: a page does not match its checksum`) {
		t.Errorf("got %v", err)
	}
	if _, got, err := recordtest.ReadAll(recordtest.Reader(t, Reader), in, record.ReadOptions{Only: func(name string) bool { return name != "f1" }}); err != nil || len(got) != 10 {
		t.Errorf("%d records, %v", len(got), err)
	}
}

func TestRefusals(t *testing.T) {
	good := string(write(t, orders(t, 3)).Content)
	deep := ints("f", required)
	for range parquetfile.MaxDepth {
		deep = group("f", required, nil, deep)
	}
	clock := ints("f", required)
	clock.Logical = &format.TimeType{Unit: format.TimeUnit{Value: new(format.MilliSeconds)}}
	notUTF8 := []record.Record{{Schema: schemaOf(t, `{"name":"f","type":"string"}`), Values: []record.Value{record.String("\xff")}}}
	footer := func(data string) *recordtest.Input {
		return recordtest.NewInput("PAR1" + data + string([]byte{byte(len(data)), 0, 0, 0}) + "PAR1")
	}
	for want, in := range map[string]*recordtest.Input{
		"not a Parquet file":                     recordtest.NewInput("id,name\n1,Ann\n"),
		"starts and ends with PAR1":              recordtest.NewInput(""),
		"cut short":                              recordtest.NewInput(good[:len(good)-9]),
		"data after its end":                     recordtest.NewInput(good + "\r\n"),
		"encrypted":                              recordtest.NewInput("PARE\x00\x00\x00\x00PARE"),
		"footer is longer than the file":         recordtest.NewInput("PAR1\xff\xff\xff\x7fPAR1"),
		"footer cannot be read":                  footer("\x29\xfc\xff\xff\xff\xff\x07"),
		"a structure that Parquet does not":      footer(strings.Repeat("\xfc", 200)),
		"nested more than 200 deep":              oneRow(t, deep, "", entry{}),
		`field "f": -1 is not a time of day`:     oneRow(t, clock, "", entry{0, 0, 0, -1}),
		`field "f": the text is not UTF-8`:       write(t, notUTF8),
		"record.offset must be a whole number":   recordtest.NewInput(good, offsetAttribute, "-1"),
		"record.offset is 3, and there are only": recordtest.NewInput(good, offsetAttribute, "3"),
	} {
		if _, err := read(t, in); !errors.As(err, new(*record.Malformed)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFloat16(t *testing.T) {
	for data, want := range map[string]float64{"\x00\x3c": 1, "\x00\xc1": -2.5, "\xff\x7b": 65504, "\x01\x00": 0x1p-24, "\x00\xfc": math.Inf(-1)} {
		if got, _ := fromFloat16(data); got.Float() != want {
			t.Errorf("%x is %s, want %g", data, got, want)
		}
	}
}

// samples are small files. Those in testdata have no checksums, so a change to them reaches the decoders.
func samples(t testing.TB) [][]byte {
	all := [][]byte{write(t, orders(t, 3)).Content}
	names, _ := filepath.Glob("testdata/*.parquet") // the pattern is well formed
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, data)
	}
	return all
}

// checkDamaged reads the start of a file, which may fail, but only as malformed.
func checkDamaged(t *testing.T, reader record.ReaderFactory, data []byte) {
	r, err := reader.NewReader(t.Context(), recordtest.NewInput(data), record.ReadOptions{})
	if err == nil {
		defer r.Close()
		batches := 0
		for _, err = range record.Batches(r) {
			if batches++; batches > 20 {
				break
			}
		}
	}
	if err != nil && !errors.As(err, new(*record.Malformed)) {
		t.Fatalf("%v is not malformed input", err)
	}
}

func TestAChangeToAnyByteIsSurvived(t *testing.T) {
	reader := recordtest.Reader(t, Reader)
	for _, data := range samples(t) {
		for i, was := range data {
			data[i] ^= 1 << (i % 8)
			checkDamaged(t, reader, data)
			data[i] = was
		}
	}
}

func FuzzReader(f *testing.F) {
	reader := recordtest.Reader(f, Reader)
	for _, data := range samples(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkDamaged(t, reader, data) })
}
