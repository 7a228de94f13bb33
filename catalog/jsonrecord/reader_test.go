package jsonrecord

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

var (
	leniently = []string{"Parsing Strategy", lenient}
	inItems   = []string{"Starting Field Strategy", nestedField, "Starting Field Name", "items"}
)

func TestBadContentIsLocated(t *testing.T) {
	long := fields(`{"name":"n","type":"long"}`)
	checkReadings(t, JsonTreeReader, []reading{
		{"fraction", "{\"n\":7.0}\n{\"n\":7.9}", long, `record 2, line 2: field "n": the decimal 7.9 cannot be read as long: it has a fraction`},
		{"range", `{"n":123456789012345678901}`, long, `record 1, line 1: field "n": the decimal 123456789012345678901 cannot be read as long: it is out of range`},
		{"required", `{"n":null}`, long, `record 1, line 1: field "n": it has no value, and the schema requires one`},
		{"path", `{"a":[1,{}]}`, fields(`{"name":"a","type":{"type":"array","items":"int"}}`), `record 1, line 1: field "a[1]": a record cannot be read as int`},
		{"Latin-1", "{\"a\":\"caf\xe9\"}", nil, `record 1, line 1: field "a": the content is not UTF-8: found the byte 0xE9`},
		{"Latin-1 in a skipped field", "{\"n\":1,\"a\":\"\xe9\"}", long, `record 1, line 1: field "a": the content is not UTF-8: found the byte 0xE9`},
		{"UTF-16", "\xff\xfe{\x00}\x00", nil, `record 1, line 1: the content is not UTF-8; it looks like UTF-16 or binary data, so put ConvertCharacterSet or CompressContent first`},
		{"surrogate", `{"a":"\ud83d"}`, nil, `record 1, line 1: field "a": \ud83d is half of a surrogate pair, and no character; with Parsing Strategy LENIENT it is read as U+FFFD`},
		{"repeated", `{"a":1,"a":2}`, nil, `record 1, line 1: field "a": ` + errRepeated.Error()},
		{"repeated in a map", `{"m":{"k":1,"k":2}}`, fields(`{"name":"m","type":{"type":"map","values":"int"}}`), `record 1, line 1: field "m/k": ` + errRepeated.Error()},
		{"NaN", `{"a":NaN}`, nil, `record 1, line 1: field "a": JSON has no NaN or Infinity; in quotes, they can be read as a double`},
		{"garbage", "{}\nDone.", nil, `record 2, line 2: expected an object or an array of objects, found 'D'`},
		{"cut in a string", `[{"a":"x`, nil, `record 1, line 1: field "a": expected the closing quote of a string, but the content ends`},
		{"cut after a record", `[{}`, nil, `line 1: expected ',' or ']', but the content ends`},
		{"cut after a comma", `[{},`, nil, `record 2, line 1: expected a value, but the content ends`},
		{"comma at the end", `{"a":1, }`, nil, `record 1, line 1: expected a name in double quotes, found '}'; for a comma at the end, set Parsing Strategy to LENIENT`},
		{"scalar", `[{},"x"]`, nil, `record 2, line 1: a record must be an object, and this is "x"`},
		{"deep", strings.Repeat(`[`, 1001), nil, `line 1: ` + errTooDeep.Error()},
		{"huge exponent", `{"a":1e999999}`, nil, `record 1, line 1: field "a": it has more than 10000 digits`},
		{"no starting field", `{"items":3}`, inItems, `no field "items" holds an array or an object: check Starting Field Name`},
		{"cut after the starting field", `{"items":[{}],"x":`, inItems, `line 1: expected a value, but the content ends`},
		{"open comment", "{}\n/* x\n", leniently, `line 2: the comment that starts here has no end`},
		{"lines after leniency", "/*\n*/{a:'x\ny'}\n{a:x}", leniently, `record 2, line 4: field "a": expected a value, found 'x'`},
	})
}

func TestValuesAreKept(t *testing.T) {
	same := func(name, lines string) reading { return reading{name, lines, nil, lines} }
	checkReadings(t, JsonTreeReader, []reading{
		same("nothing", ""),
		same("whole and not", `{"a":1,"b":1.0,"c":-9223372036854775808,"d":9223372036854775808}`),
		same("a long beside a fraction", "{\"a\":9007199254740993}\n{\"a\":0.5}"),
		same("long decimals", "{\"a\":0.12345678901234567890}\n{\"a\":0.30000000000000004}"),
		same("choices", "{\"a\":7}\n{\"a\":\"7\"}\n{\"a\":\"true\"}\n{\"a\":true}\n{\"a\":[1,\"2\"]}\n{\"a\":{\"b\":\"\"}}"),
		{"beyond a double", `{"a":1e400}`, nil, `{"a":1` + strings.Repeat("0", 400) + `}`},
		{"the same twice", `{"a":[1],"a":[1]}`, nil, `{"a":[1]}`},
		{"escaped name", `{"\u0061\"":"\ud83d\ude00"}`, nil, `{"a\"":"\uD83D\uDE00"}`},
		{"lenient", `{"a":1,"a":2.,"s":"\ud83d"} // end`, leniently, `{"a":2.0,"s":"` + "\ufffd" + `"}`},
		{"quoted NaN", `{"d":"NaN"}`, fields(`{"name":"d","type":"double"}`), `{"d":"NaN"}`},
		{"a name wins over an alias", `{"b":1,"a":2}{"a":2,"b":1}{"b":1}{}`, fields(`{"name":"a","type":"int","aliases":["b"],"default":9}`), "{\"a\":2}\n{\"a\":2}\n{\"a\":1}\n{\"a\":9}"},
		{"the starting field at one depth", `{"items":[{"a":1}],"meta":{"items":[{"b":1}]}} {"x":{"items":{"a":2}}}`, inItems, "{\"a\":1}\n{\"a\":2}"},
		{"a starting field that is null", `{"items":null}`, inItems, ""},
	})
}

func TestYAML(t *testing.T) {
	laughs := "a0: &a0 [" + strings.Repeat("x", 10_000) + "]\n"
	for i := 1; i < 9; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	checkReadings(t, YamlTreeReader, []reading{
		{"empty documents", "# c\n---\n---\na: 1\n---\n", nil, `{"a":1}`},
		{"numbers", "{a: .5, b: +1., c: 123456789012345678901234, d: -0o17, e: 1e3, f: 12:30, g: -.inf, h: !!str 1, i: 1.2.3}", nil,
			`{"a":0.5,"b":1.0,"c":123456789012345678901234,"d":-15,"e":1000.0,"f":"12:30","g":"-Infinity","h":"1","i":"1.2.3"}`},
		{"binary", "a: !!binary /wE=", nil, `{"a":[-1,1]}`},
		{"the first merge wins", "- &a {x: 1}\n- &b {x: 2, y: 2}\n- {<<: [*a, *b]}", nil, "{\"x\":1}\n{\"x\":2,\"y\":2}\n{\"x\":1,\"y\":2}"},
		{"line", "- n: 1\n\n- s: x\n  n: many\n", fields(`{"name":"n","type":"long"}`), `record 2, line 4: field "n": "many" cannot be read as long: it is not a number`},
		{"cycle", "&a {x: *a}", nil, "line 1: values nest deeper than 1000 levels, or an alias is inside its own anchor"},
		{"expansion", laughs, nil, "line 5: aliases add more than 64 MB to the document"},
	})
}

func TestReadOptions(t *testing.T) {
	reader := recordtest.Reader(t, JsonTreeReader, fields(`{"name":"a","type":"int"},{"name":"b","type":"int"}`)...)
	for _, c := range []struct {
		content string
		opts    record.ReadOptions
		want    string
	}{
		{`{"a":"unfit","b":2}`, record.ReadOptions{Only: func(name string) bool { return name == "b" }}, "{b=2}"},
		{`{"x":{"y":[1.5]},"a":1,"b":2}`, record.ReadOptions{KeepUnknown: true}, "{a=1, b=2, x=MapRecord[{y=[1.5]}]}"},
		{`{"a":7.9}`, record.ReadOptions{KeepUnfit: true}, "{a=7.9}"},
		{`{"a":"007","b":2.0}`, record.ReadOptions{Uncoerced: true}, "{a=007, b=2.0}"},
	} {
		_, got, err := recordtest.ReadAll(reader, recordtest.NewInput(c.content), c.opts)
		if err != nil || recordtest.Lines(got) != c.want+"\n" {
			t.Errorf("%s gave %s, %v", c.content, recordtest.Lines(got), err)
		}
	}
}

func TestTheEndOfAChunkMayFallAnywhere(t *testing.T) {
	const tail = `{"skip":[-1.5e3,"é\u00e9",null],"items":[{"n":12345.5e2,"s":"😀\ud83d\ude00","t":true} , {"n":1}],"z":12}`
	want := "{n=1234550.0, s=😀😀, t=true}\n{n=1.0}\n"
	reader := recordtest.Reader(t, JsonTreeReader, inItems...)
	for cut := range len(tail) + 1 {
		_, got, err := recordtest.ReadAll(reader, recordtest.NewInput(strings.Repeat("\n", chunkSize-cut)+tail), record.ReadOptions{})
		if err != nil || recordtest.Lines(got) != want {
			t.Fatalf("cut at %d: %s, %v", cut, recordtest.Lines(got), err)
		}
	}
}

func TestRecordsAndLinesAreCountedAcrossChunks(t *testing.T) {
	large := `{"s":"` + strings.Repeat("x", 3*chunkSize) + "\"}\n"
	content := strings.Repeat("{\"n\":1}\n", 50_000) + large + `{"n":0.5}`
	checkReadings(t, JsonTreeReader, []reading{
		{"late", content, fields(`{"name":"n","type":["null","int"]}`), `record 50002, line 50002: field "n": the decimal 0.5 cannot be read as int: it has a fraction`},
	})
	schema, got, err := recordtest.ReadAll(recordtest.Reader(t, JsonTreeReader), recordtest.NewInput(content), record.ReadOptions{})
	if err != nil || len(got) != 50_002 || schema.Fields[0].Type.Kind != record.KindDouble {
		t.Errorf("inferring gave %d records, %v", len(got), err)
	}
}

// brokenInput fails after its content.
type brokenInput struct {
	*recordtest.Input
	component.Content
}

var errDisk = errors.New("disk fault")

func (b brokenInput) Open() component.Content { return brokenInput{Content: b.Input.Open()} }

func (b brokenInput) Read(p []byte) (int, error) {
	if n, err := b.Content.Read(p); !errors.Is(err, io.EOF) {
		return n, err
	}
	return 0, errDisk
}

func TestAFaultOfTheInputIsNotBadContent(t *testing.T) {
	for _, reader := range []record.ReaderFactory{
		recordtest.Reader(t, JsonTreeReader), recordtest.Reader(t, JsonTreeReader, leniently...), recordtest.Reader(t, YamlTreeReader),
	} {
		_, _, err := recordtest.ReadAll(reader, brokenInput{Input: recordtest.NewInput(`{"a":1}`)}, record.ReadOptions{})
		if !errors.Is(err, errDisk) || errors.As(err, new(*record.Malformed)) {
			t.Errorf("got %v", err)
		}
	}
}

// Each file is read with an inferred schema, and what is written holds the same records.
func TestSharedFilesSurviveInference(t *testing.T) {
	reader := recordtest.Reader(t, JsonTreeReader, leniently...)
	writer := recordtest.Writer(t, JsonRecordSetWriter, "Serialized JSON Input Handling", rewriteInput, "Suppress Null Values", suppressMissing)
	for _, path := range recordtest.SharedFiles(t, "json/*.json*") {
		var out bytes.Buffer
		in := recordtest.ReadFile(t, path)
		err := convert(reader, writer, in, &out)
		_, want, _ := recordtest.ReadAll(reader, in, record.ReadOptions{})
		_, got, _ := recordtest.ReadAll(reader, recordtest.NewInput(out.Bytes()), record.ReadOptions{})
		if err != nil || len(want) == 0 || recordtest.Lines(got) != recordtest.Lines(want) {
			t.Errorf("%s: %v", filepath.Base(path), err)
		}
	}
}
