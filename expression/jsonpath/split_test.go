package jsonpath_test

import (
	"errors"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"runnel.example/runnel/expression/jsonpath"
)

// checkSplit demands that Split agrees with Parse and Read, errors included.
func checkSplit(t interface{ Fatalf(string, ...any) }, path, text string) {
	p := jsonpath.MustCompile(path)
	var d jsonpath.Document
	var want, got []string
	wantErr := d.ParseString(text)
	if wantErr == nil {
		var v jsonpath.Value
		if v, wantErr = p.Read(&d); wantErr == nil {
			for element := range v.Elements() {
				want = append(want, element.String())
			}
			if v.Kind() != jsonpath.Array {
				wantErr = jsonpath.ErrNotArray
			}
		}
	}
	err := p.Split(iotest.HalfReader(strings.NewReader(text)), &d, func(e jsonpath.Element) error {
		got = append(got, e.String())
		if !strings.HasPrefix(text[e.Offset:], string(e.Raw)) || e.Compact && string(e.Raw) != e.String() {
			t.Fatalf("%s: wrong element %q at %d", path, e.Raw, e.Offset)
		}
		return nil
	})
	if outcome("", err) != outcome("", wantErr) || err == nil && !slices.Equal(got, want) {
		t.Fatalf("%s on %.99q gives %.99q, %v; want %.99q, %v", path, strings.TrimSpace(text), got, err, want, wantErr)
	}
}

func TestSplitAgreesWithRead(t *testing.T) {
	generator := documents(3)
	rapid.Check(t, func(t *rapid.T) {
		path := rapid.SampledFrom([]string{"$", "$.*", "$[*]", "$.a", "$.a.b", "$.b[*]", "$.a.a.*"}).Draw(t, "path")
		checkSplit(t, path, generator.Draw(t, "document"))
	})
}

func TestSplitWhereverTheWindowEnds(t *testing.T) {
	const valid = `{"x":[{"y":false}],"\u0061":[12345.50,"é\ud83d\ude00",{"b": [null]},true,{"c":1}]}`
	for _, text := range append([]string{valid}, slices.Sorted(maps.Keys(invalidDocuments))...) {
		checkSplit(t, "$.a", text)
		for cut := range min(len(text)+1, 100) {
			checkSplit(t, "$.a", strings.Repeat("\n", 64<<10-cut)+text)
		}
	}
}

func TestSplitElementLargerThanTheWindow(t *testing.T) {
	checkSplit(t, "$", "\ufeff[1,[\""+strings.Repeat("é", 300_000)+`"],2]`)
}

func TestSplitMarksCompactElements(t *testing.T) {
	var got []bool
	err := jsonpath.MustCompile("$").Split(strings.NewReader(`[ {"a":"\n"}, {"a": 1}, 1.5, 1.50, "s" ]`), new(jsonpath.Document),
		func(e jsonpath.Element) error {
			got = append(got, e.Compact)
			return nil
		})
	if want := []bool{true, false, true, false, false}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestSplitFailures(t *testing.T) {
	broken := errors.New("broken")
	for _, c := range []struct {
		path  string
		input io.Reader
		yield error
		want  string
	}{
		{"$", strings.NewReader("[1]"), broken, "broken"},
		{"$", io.MultiReader(strings.NewReader("[1]"), iotest.ErrReader(broken)), nil, "broken"},
		{"$.a", strings.NewReader(`{"a":[1],"a":[2]}`), nil, `"a" appears twice`},
		{"$..a", strings.NewReader("[]"), nil, "cannot be evaluated on a stream"},
		{"$.*.a", strings.NewReader("[]"), nil, "cannot be evaluated on a stream"},
	} {
		err := jsonpath.MustCompile(c.path).Split(c.input, new(jsonpath.Document), func(jsonpath.Element) error { return c.yield })
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %v, want %s", c.path, err, c.want)
		}
	}
}

func events(count int) string { return "[" + strings.Repeat(event+",", count-1) + event + "]" }

func TestSplitMemoryIsBounded(t *testing.T) {
	array := events(30_000)
	input := strings.NewReader(`{"skipped":` + array + `,"a":` + array + "}")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	count := 0
	err := jsonpath.MustCompile("$.a[*]").Split(input, new(jsonpath.Document), func(jsonpath.Element) error {
		count++
		return nil
	})
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err != nil || count != 30_000 || used > 1<<20 {
		t.Errorf("%d elements took %d bytes, with error %v", count, used, err)
	}
}

func BenchmarkSplit(b *testing.B) {
	text, p := events(10_000), jsonpath.MustCompile("$")
	var d jsonpath.Document
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if err := p.Split(strings.NewReader(text), &d, func(jsonpath.Element) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
