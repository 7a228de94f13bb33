package recordpath

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/record"
)

// parse returns the record of a JSON object. The member "map" is a map.
func parse(t testing.TB, object string) *record.Record {
	t.Helper()
	holder := record.Record{Schema: record.NewSchema(record.Field{Name: "json", Type: record.KindString.Type()}), Values: []record.Value{record.String(object)}}
	v, err := new(Evaluator).Value(MustCompile("unescapeJson(/json, 'true', 'true')"), &holder)
	if err != nil {
		t.Fatal(err)
	}
	r := v.Record()
	if i := r.Schema.Index("map"); i >= 0 {
		r.Values[i], _ = record.Formats{}.Convert(r.Values[i], record.KindMap.Type())
	}
	var shape Shape
	if err := shape.Add([]record.Record{*r}); err != nil {
		t.Fatal(err)
	}
	r.Schema = shape.Schema()
	return r
}

const sample = `{"id":7,"name":"Ada 😀 King","none":null,"big":12345678901234567890.10,"list":[1,2,3],"grid":[[{"pin":1}]],` +
	`"map":{"a":"x","pin":"y"},"home":{"city":"York","pin":2}}`

func TestSelects(t *testing.T) {
	for path, want := range map[string]string{
		"/list[-3]":                        "1",
		"/list[-3..-2]":                    "1 2",
		"/list[-4]":                        "",
		"/list[1..9223372036854775807]":    "2 3",
		"/list[*][2 <= .]":                 "2 3",
		"/id!=8":                           "true",
		"./home/city":                      `"York"`,
		"//pin":                            `1 "y" 2`,
		"/id[. = /home/./pin]":             "",
		"/id[../home/./pin = 2]":           "7",
		"/none != 1":                       "false",
		"/id = /none":                      "",
		"/big > '12345678901234567890.09'": "true",
		"add(/big, '0.01')":                "12345678901234567890.11",
		"multiply(/big, 2)":                "24691357802469135780.20",
		"divide(/big, 4)":                  "3086419725308641972.525",
		"add('99999999999999999999', 1)":   "100000000000000000000",
		"substring(/name, 4, 6)":           `"😀"`,
		"join('-', /list, /none)":          `"1-2-3-null"`,
		"base64Decode('/w==')":             "[-1]",
		"escapeJson(/map)":                 `"{\"a\":\"x\",\"pin\":\"y\"}"`,
		`unescapeJson('{"a":1,"a":2}')`:    "{a:2}",
		"mapOf('a', 1, 'a', 2)":            `{a:"2"}`,
		"toString(toDate('2026-01-02', 'yyyy-MM-dd'), '')": `"2026-01-02 00:00:00.0"`,
	} {
		fields, err := new(Evaluator).Select(MustCompile(path), parse(t, sample))
		var got []string
		for _, f := range fields {
			got = append(got, canonical(f.Value))
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s gave %v, %v; want %s", path, got, err, want)
		}
	}
}

func TestFailures(t *testing.T) {
	for path, want := range map[string]string{
		"add(/home/city, 1)":                      `field "home/city": add: "York" is not a number`,
		"toBytes(/name, 'ISO-8859-1')":            "cannot hold",
		"toString(base64Decode('/w=='), 'UTF-8')": "not valid in the character set",
		"padLeft(/name, 2000000000)":              "limit of 64 MiB",
		"recordOf('a', 1, 'a', 2)":                `two fields named "a"`,
		"uuid5(/name, 'x')":                       "not a UUID",
		"replaceRegex(/name, 'A', '$2')":          "replaceRegex",

		"replace(padLeft('', 10000), '_', padLeft('', 10000))":      "limit of 64 MiB",
		"replaceRegex(padLeft('', 10000), '_', padLeft('', 10000))": "limit of 64 MiB",
	} {
		if _, err := new(Evaluator).Select(MustCompile(path), parse(t, sample)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v; want %s", path, err, want)
		}
	}
}

func TestMistakesAreLocated(t *testing.T) {
	for path, want := range map[string]string{
		"":                      "column 1: it ends",
		"name":                  `column 1: "name" is no path`,
		"/é/":                   "column 4: it ends where a field's name",
		"/2nd":                  "needs quotes if it starts with a digit",
		"/first name":           `column 8: expected the end, and found "name"`,
		"/a[. > 1.5]":           "column 8: a number with a point needs quotes",
		"/a['x]":                "column 4: the quote is never closed",
		"/a[./b]":               "column 4: a predicate must be",
		"toUppercase(/a)":       `did you mean "toUpperCase"?`,
		"padLeft(/a)":           "padLeft(text, length, [padding])",
		"join(',')":             "the arguments do not fit",
		"not(/a)":               "must be a comparison",
		"matchesRegex(/a, '(')": "matchesRegex: ",

		strings.Repeat("trim(", 1000):   "deeper than 100",
		strings.Repeat("/a", MaxLength): "longer than",
	} {
		if _, err := Compile(path); !errors.As(err, new(*SyntaxError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gave %v; want %s", path, err, want)
		}
	}
}

func TestReads(t *testing.T) {
	for path, want := range map[string]string{
		"/a/b": "a", "concat(/a, /b[./c = /d]/e, /a)": "a b d", "'x'": "", "/a//b": "a",
		"/": "*", "/*": "*", "//a": "*", "./a": "*", "/a/../b": "*", "/a[../b = 1]": "*", "/.[./a = 1]/b": "*",
	} {
		names, all := MustCompile(path).Reads()
		if slices.Sort(names); all {
			names = []string{"*"}
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s reads %q, want %q", path, got, want)
		}
	}
}

func TestADateIsTheSameDayInEveryZone(t *testing.T) {
	r := parse(t, `{"day":null}`)
	r.Values[0] = record.Date(1)
	e := Evaluator{Zone: time.FixedZone("", 9*3600)}
	if v, err := e.Value(MustCompile("format(/day, 'yyyy-MM-dd', 'America/Phoenix')"), r); err != nil || v.Text() != "1970-01-02" {
		t.Errorf("got %v, %v", v, err)
	}
}

func TestManualHasEveryFunction(t *testing.T) {
	manual, err := os.ReadFile("../../docs/recordpath.md")
	if err != nil || len(functions) != 45 {
		t.Fatalf("%d functions, %v", len(functions), err)
	}
	for name, f := range functions {
		if signature := "`" + name + "(" + f.params + ")`"; !strings.Contains(string(manual), signature) {
			t.Errorf("the manual lacks %s", signature)
		}
	}
}

var usualPaths = []string{"/id", "/home/city", "/list[*][. > 1]", "//pin", "/name[startsWith(., 'Ada')]", "concat(/name, ' ', /id)", "add(/id, 1)"}

func TestUsualPathsDoNotAllocate(t *testing.T) {
	r := parse(t, sample)
	var e Evaluator
	for _, text := range usualPaths {
		path := MustCompile(text)
		if n := testing.AllocsPerRun(1000, func() {
			e.Reset()
			if fields, _ := e.Select(path, r); len(fields) == 0 {
				t.Fatal(text, "selects nothing")
			}
		}); n > 0 {
			t.Errorf("%s allocates %v times", text, n)
		}
	}
}

func BenchmarkValue(b *testing.B) {
	r := parse(b, sample)
	for _, text := range usualPaths {
		b.Run(strings.ReplaceAll(text, "/", "|"), func(b *testing.B) {
			var e Evaluator
			path := MustCompile(text)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := e.Value(path, r); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// FuzzPath checks that any path is refused or runs, and that its edits leave a record which a schema holds.
func FuzzPath(f *testing.F) {
	for _, path := range slices.Concat(usualPaths, []string{"//*", "/map['a', 'z']", "/grid[0][*]/..", "/x/y/z", "/list[0, 0, -1]", "anchored(/home, /)"}) {
		f.Add(path)
	}
	for name := range functions {
		f.Add(name + "(/name)")
		f.Add(name + "(/*, '1')")
		f.Add(name + "(/name, 1, /id)")
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := Compile(text)
		if err != nil || len(text) > 200 {
			return
		}
		for _, edit := range everyEdit {
			r, e := parse(t, sample), new(Evaluator)
			if fields, err := e.Select(path, r); err == nil && edit(e, fields) == nil {
				checkShapeHolds(t, []record.Record{*r})
			}
		}
	})
}
