package jsonpath_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"runnel.example/runnel/expression/jsonpath"
	_ "runnel.example/runnel/internal/rapidseed"
)

func parse(t testing.TB, text string) *jsonpath.Document {
	t.Helper()
	d := new(jsonpath.Document)
	if err := d.ParseString(text); err != nil {
		t.Fatal(err)
	}
	return d
}

func TestCompactForm(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff{ \"b\" : [ 1 , {} ] ,\r\n \"a\":null }\r\n": `{"b":[1,{}],"a":null}`,
		`"\/\u00e9\u000a\u001f\ud83d\ude00\"é"`:             `"/é\n\u001F😀\"é"`,
		`"\ud800 alone"`:                                    `"\uD800 alone"`,
		`{"a":1,"a":2}`:                                     `{"a":1,"a":2}`,
		`[1.10,1e3,-0,-0.0,0.00,0.001,0.0001,100.0]`:        `[1.1,1000.0,0,-0.0,0.0,0.001,1.0E-4,100.0]`,
		`[9999999.5,12345678.5,2E23]`:                       `[9999999.5,1.23456785E7,2.0E23]`,

		// A double would change these.
		`[123456789012345678.91,0.1234567890123456789,1e999,1e-999,123456789012345678901234567890]`: "",
	} {
		if want == "" {
			want = text
		}
		if got := string(parse(t, text).Root().AppendJSON(nil)); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

var invalidDocuments = map[string]string{
	"":                        "line 1, column 1: expected a value, but the content ends",
	"{\"a\":1}\r\n{\"a\":2}":  "line 2, column 1: a second value starts here; the content looks like JSON lines",
	`[1] x`:                   "line 1, column 5: more content follows",
	"\ufeff[1,]":              "line 1, column 4: expected a value, found ']'",
	"{\n  \"a\": 1\n  \"b\"}": "line 3, column 3: expected ',' or '}', found '\"'",
	`{a:1}`:                   "column 2: expected a name in double quotes",
	`{"a" 1}`:                 "column 6: expected ':'",
	`[01]`:                    "column 2: a number has a leading zero",
	`[1.]`:                    "column 4: expected a digit",
	`[NaN]`:                   "column 2: expected a value, found 'N'",
	`["a`:                     "column 4: expected the closing quote",
	`["\x"]`:                  "column 3: a backslash must be followed by",
	"[\"a\tb\"]":              `column 4: a string holds the control character '\t'`,
	"[\"caf\xe9\"]":           "column 6: the content is not UTF-8: found the byte 0xE9",
	"\xff\xfe[\x00]\x00":      "it looks like UTF-16",
	strings.Repeat("[", 5000): "column 1001: arrays and objects nest deeper than 1000 levels",
}

func TestInvalidDocuments(t *testing.T) {
	var d jsonpath.Document
	for text, want := range invalidDocuments {
		err := d.ParseString(text)
		if _, ok := errors.AsType[*jsonpath.SyntaxError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gives %v, want %s", text, err, want)
		}
		if jsonpath.Valid(text) || d.Root().Kind() != jsonpath.Null {
			t.Errorf("%.20q counts as valid", text)
		}
	}
}

func TestMaxStringLengthCountsCharacters(t *testing.T) {
	d := jsonpath.Document{MaxStringLength: 3}
	if err := d.ParseString(`["é\n\u0041"]`); err != nil {
		t.Error(err)
	}
	if err := d.ParseString(`["abcd"]`); err == nil || !strings.Contains(err.Error(), "longer than 3") {
		t.Errorf("got %v", err)
	}
}

func TestStringOutlivesTheInput(t *testing.T) {
	data := []byte(`"abc"`)
	var d jsonpath.Document
	if err := d.Parse(data); err != nil {
		t.Fatal(err)
	}
	got := d.Root().String()
	if clear(data); got != "abc" {
		t.Errorf("got %q", got)
	}
}

// exact decodes JSON with encoding/json, turning numbers into exact fractions.
func exact(t interface{ Fatal(...any) }, text []byte) []any {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var tokens []any
	for {
		token, err := decoder.Token()
		if err != nil {
			if !json.Valid(text) {
				t.Fatal(string(text), err)
			}
			return tokens
		}
		if number, ok := token.(json.Number); ok {
			if _, exponent, _ := strings.Cut(strings.ToLower(string(number)), "e"); len(exponent) > 4 {
				return nil // too large to write out
			}
			fraction, _ := new(big.Rat).SetString(string(number))
			token = json.Number(fraction.String())
		}
		tokens = append(tokens, token)
	}
}

// checkDocument compares the verdict and the values with encoding/json's.
func checkDocument(t interface{ Fatal(...any) }, data []byte) {
	var d jsonpath.Document
	err := d.Parse(data)
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err != nil && strings.Contains(err.Error(), "nest deeper") {
		return
	}
	if valid := json.Valid(data) && utf8.Valid(data); valid != (err == nil) {
		t.Fatal(string(data), "is valid:", valid, "but gives", err)
	}
	if err != nil {
		return
	}
	out := d.Root().AppendJSON(nil)
	if before := exact(t, data); before != nil && !reflect.DeepEqual(before, exact(t, out)) {
		t.Fatal(string(data), "became", string(out))
	}
}

func documents(depth int) *rapid.Generator[string] {
	text := rapid.StringMatching(`"([a-cé😀 ]|\\[n"/\\]|\\u(00|d8|dc)[01][0a]){0,12}"`)
	scalar := rapid.OneOf(text, rapid.StringMatching(`true|null|-?(0|[1-9]\d{0,18})(\.0{0,4}\d{1,18})?([eE]-?\d{1,3})?`))
	if depth == 0 {
		return scalar
	}
	inner := documents(depth - 1)
	return rapid.OneOf(scalar, rapid.Custom(func(t *rapid.T) string {
		items := rapid.SliceOfN(inner, 0, 4).Draw(t, "items")
		comma := rapid.SampledFrom([]string{",", " ,\r\n"}).Draw(t, "comma")
		if rapid.Bool().Draw(t, "array") {
			return "[" + strings.Join(items, comma) + "]"
		}
		for i := range items {
			items[i] = `"` + "abcd"[i:i+1] + `":` + items[i]
		}
		return "{" + strings.Join(items, comma) + "}"
	}))
}

func TestNoValueChanges(t *testing.T) {
	generator := documents(3)
	rapid.Check(t, func(t *rapid.T) { checkDocument(t, []byte(generator.Draw(t, "document"))) })
}

func FuzzDocument(f *testing.F) {
	f.Add([]byte(depot))
	f.Add([]byte(`["\ud83d\ude00\/",-0.10e+2,0.0001,true]`))
	for text := range invalidDocuments {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		checkDocument(t, data)
		checkSplit(t, "$[*]", string(data))
	})
}
