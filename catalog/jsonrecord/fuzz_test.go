package jsonrecord

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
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

// agreesWithTheLibrary checks that reading simple documents ourselves changes nothing, and reports whether all were simple.
func agreesWithTheLibrary(t *testing.T, content string) bool {
	library := &yamlToJSON{line: 1}
	library.decode(strings.NewReader(content), 0)
	want, wantErr := io.ReadAll(&translator{more: library.more})
	got, err := io.ReadAll(newYAMLTranslator(strings.NewReader(content)))
	if (err == nil) != (wantErr == nil) || err == nil && !slices.EqualFunc(values(got), values(want), bytes.Equal) {
		t.Fatalf("%q gives %q, %v; the library's is %q, %v", content, got, err, want, wantErr)
	}
	return new(yamlToJSON).translateSimple(content, 1)
}

func values(text []byte) (compact [][]byte) {
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var raw json.RawMessage
		var out bytes.Buffer
		if decoder.Decode(&raw) != nil || json.Compact(&out, raw) != nil {
			return compact
		}
		compact = append(compact, out.Bytes())
	}
}

func TestSimpleYAMLIsReadAsTheLibraryReadsIt(t *testing.T) {
	r, simple := rand.New(rand.NewPCG(1, 2)), 0
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	for range 20_000 {
		var content strings.Builder
		for range 1 + r.IntN(4) {
			content.WriteString(pick("", "", "", " ", "  ", "    ") + pick("", "- ", "- ", "- - ", "-", "---") + pick("a: ", "b c: ", "é:", "1: ", "") +
				pick("", "", "x y", "1.50", "-3", "007", "true", "~", ".inf", `"q"`, "'a'", "'a''b'", "[]", "a: b", "a:b", "12:30", "x#y", "*z") +
				pick("", "", " ", " # note") + pick("\n", "\n", "\r\n", "\n\n", "\n---\n"))
		}
		if agreesWithTheLibrary(t, content.String()) {
			simple++
		}
	}
	if simple < 1000 {
		t.Errorf("only %d documents were simple", simple)
	}
}

func FuzzSimpleYAML(f *testing.F) {
	f.Add("---\n- a: 1.5 # c\n  b:\n  - 'x'\n  - - ~\n-\n  c d: \"é\"\r\n---\nk:\n  l: {}\n")
	f.Fuzz(func(t *testing.T, content string) { agreesWithTheLibrary(t, content) })
}
