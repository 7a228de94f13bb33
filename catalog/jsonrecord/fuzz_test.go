package jsonrecord

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

// fuzzReader checks that content is refused as malformed, or else becomes valid JSON, copied or not.
func fuzzReader(f *testing.F, reader record.ReaderFactory, accepted func(t *testing.T, content string, copied []byte), seeds ...string) {
	writers := []record.WriterFactory{recordtest.Writer(f, JsonRecordSetWriter, "Pretty Print JSON", "true"), recordtest.Writer(f, JsonRecordSetWriter)}
	for _, seed := range append(seeds, `[{"a":-1.50e3,"b":["é\u00e9\n",null,{"c":true}]},{"a":"x","b":12345678901234567890}]`) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		var out bytes.Buffer
		for _, writer := range writers {
			out.Reset()
			err := convert(reader, writer, recordtest.NewInput(content), &out)
			if errors.As(err, new(*record.Malformed)) {
				return
			}
			if err != nil || !json.Valid(out.Bytes()) {
				t.Fatalf("got %s, %v", &out, err)
			}
		}
		if accepted != nil {
			accepted(t, content, out.Bytes())
		}
	})
}

func FuzzJSON(f *testing.F) {
	relaxed, writer := recordtest.Reader(f, JsonTreeReader, leniently...), recordtest.Writer(f, JsonRecordSetWriter)
	fuzzReader(f, recordtest.Reader(f, JsonTreeReader), func(t *testing.T, content string, copied []byte) {
		decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix([]byte(content), []byte(byteOrderMark))))
		for decoder.More() {
			if err := decoder.Decode(new(json.RawMessage)); err != nil {
				t.Fatalf("what is not JSON was read: %v", err)
			}
		}
		var out bytes.Buffer
		if err := convert(relaxed, writer, recordtest.NewInput(content), &out); err != nil || !bytes.Equal(out.Bytes(), copied) {
			t.Fatalf("leniently it is %s, %v", &out, err)
		}
	})
}

func FuzzLenientJSON(f *testing.F) {
	fuzzReader(f, recordtest.Reader(f, JsonTreeReader, append(leniently, inItems...)...), nil, "#c\n{items:[{'a':+01.,/*c*/b:[,1,],},]}//")
}

func FuzzYAML(f *testing.F) {
	fuzzReader(f, recordtest.Reader(f, YamlTreeReader), nil, "- &a {x: 0x1F, y: .5}\n- <<: *a\n  z: !!binary /w==\n---\nk: |\n  text\n")
}
