package jsonpath_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"runnel.example/runnel/expression/jsonpath"
)

const depot = `{
  "name": "North", "limit": 10, "open": true, "closed": null, "two words": 2, "caf\u00e9": "a\nb",
  "sizes": ["S", "M"], "temps": [-4, -1.5, -9], "one": [7], "none": [],
  "ids": [9007199254740993, 2], "times": [1700000001, 1700000003],
  "parcels": [
    {"id": 1, "kg": 2.50, "to": "Oslo", "tags": ["S"], "code": "1"},
    {"id": 2, "kg": 12, "to": "Bergen", "tags": ["S", "XL"], "hold": {"days": 3}},
    {"id": 3, "kg": 7, "to": "oslo", "tags": []}
  ]
}`

// outcome describes a result or an error in a form that tables can hold.
func outcome(text string, err error) string {
	switch {
	case errors.Is(err, jsonpath.ErrNotFound):
		return "not found"
	case err != nil:
		return "error: " + err.Error()
	}
	return text
}

func read(p *jsonpath.Path, d *jsonpath.Document) string {
	v, err := p.Read(d)
	if err != nil {
		return outcome("", err)
	}
	return v.String()
}

var reads = map[string]string{
	`$.name`: "North", `name`: "North", ` @.limit `: "10", `$.closed`: "null", `$['two words']`: "2",
	`$["café"]`: "a\nb", `$['caf\u00e9']`: "a\nb", `$.parcels.[0].kg`: "2.5", `$.parcels[-1].id`: "3",
	`$['open', 'gone', 'name']`: `{"open":true,"name":"North"}`, `$['sizes','one'][0]`: `["S",7]`,

	`$.gone`: "not found", `$.name.x`: "not found", `$.one[1]`: "not found", `$.gone[*]`: "not found",
	`$.name[0:]`: "not found", `$.one[5].*`: "[]", `$.name.*`: "[]", `$..gone`: "[]",

	`$.parcels[*].hold.days`: "[3]", `$.parcels[1].hold.*`: "[3]", `$.parcels[2,0,9].id`: "[3,1]",
	`$.temps[1:]`: "[-1.5,-9]", `$.temps[:1]`: "[-4]", `$.temps[-2:]`: "[-1.5,-9]", `$.temps[1:-1]`: "[-1.5]",
	`$..days`: "[3]", `$..tags[1]`: `["XL"]`, `$..['id','code']`: `[{"id":1,"code":"1"}]`,
	`$.parcels..[0].id`: "[1]", `$.parcels[1]..*`: `[2,12,"Bergen",["S","XL"],{"days":3},"S","XL",3]`,
	`$..[?(@.days > 1)]`: `[{"days":3}]`, `$[?(@.open == true)].name`: `["North"]`,
	`$.name[?(@.a)]`: "error: a filter cannot be applied to a string, number, boolean or null",

	`$.temps.min()`: "-9.0", `$.temps.max()`: "-1.5", `$.temps.sum(0.5, $.one)`: "-7.0", `$.times.avg()`: "1.700000002E9",
	`$.times.stddev()`: "1.0", `$.ids.max()`: "9007199254740993.0", `$.ids.sum()`: "9007199254740995.0",
	`$..kg.sum()`: "21.5", `$.none.sum()`: "error: sum() has no numbers to work on",
	`$.parcels.length()`: "3", `$.parcels[*].tags.size()`: "[1,2,0]", `$..tags.length()`: "3", `$.name.length()`: "null",
	`$.length($.sizes)`: "2", `$.parcels[2].keys()`: "[id, kg, to, tags]", `$.parcels[*].hold.keys()`: `[["days"]]`,
	`$.sizes.concat(", ", $.limit)`: "SM, 10", `$..id.concat()`: "123", `$.one.append("a", {"b":1})`: `[7,"a",{"b":1}]`,
	`$.parcels.first().to`: "Oslo", `$.one.last()`: "7", `$.temps.index(-2)`: "-1.5", `$.none.first()`: "not found",
	`$.name.first()`: "error: first() needs an array, not a JSON string",
}

func TestRead(t *testing.T) {
	d := parse(t, depot)
	for path, want := range reads {
		if got := read(jsonpath.MustCompile(path), d); got != want {
			t.Errorf("%s gives %s, want %s", path, got, want)
		}
	}
}

var filters = map[string]string{
	`@.kg == 2.5`: "1", `@.kg!=12`: "1,3", `@.kg < 7`: "1", `@.kg <= 7`: "1,3", `@.kg > $.limit`: "2", `@.kg >= .7e1`: "2,3",
	`@.to < 'P'`: "1,2", `@.to > 1`: "", `@.id == '1.0'`: "1", `@.code == 1`: "1", `@.code === 1`: "", `@.id !== '1'`: "1,2,3",
	`@.gone != 1`: "1,2,3", `@.gone == null`: "", `@.tags == ['S']`: "1", `@.hold == {days: 3}`: "2",
	`@.hold`: "2", `!@.hold`: "1,3", `@.hold.days&&@.id`: "2", `!(@.id == 1 || @.id == 2)`: "3",
	`@.id == 1 || @.id == 2 && @.kg == 0`: "1", `(@.id == 1 || @.id == 2) && @.kg > 3`: "2",
	`@.to =~ /oslo/i`: "1,3", `@.to =~ /slo/`: "", `/X./ =~ @.tags`: "2", `@.kg =~ /\d\.\d|\//`: "1",
	`@.to in ['Oslo', "Bergen"]`: "1,2", `@.id NIN [1, 2]`: "3", `'XL' in @.tags`: "2", `@.id nin $.gone`: "",
	`@.tags subsetof $.sizes`: "1,3", `@.tags anyof [M, XL]`: "2", `@.tags noneof ['XL']`: "1,3",
	`@.to contains 'slo'`: "1,3", `@.tags contains 'S'`: "1,2", `@.to size 6`: "2", `@.tags size 1`: "1",
	`@.tags empty true`: "3", `@.to empty false`: "1,2,3", `@.tags.length() > 1`: "2",
	`@.kg == $..kg.max()`: "2", `@.tags[?(@ == 'XL')] empty false`: "2", `$.ids[0] == 9007199254740992`: "",
}

func TestFilters(t *testing.T) {
	d := parse(t, depot)
	for filter, want := range filters {
		if got := read(jsonpath.MustCompile("$.parcels[?("+filter+")].id"), d); got != "["+want+"]" {
			t.Errorf("%s selects %s, want [%s]", filter, got, want)
		}
	}
}

func TestDefinite(t *testing.T) {
	for path, want := range map[string]bool{
		`$`: true, `$.a[1]`: true, `$['a','b']`: true, `$.a.sum()`: true, `$..a.sum()`: true,
		`$['a','b'].c`: false, `$[0,1]`: false, `$[0:1]`: false, `$.*`: false, `$..a`: false, `$[?(@.a)]`: false,
	} {
		if jsonpath.MustCompile(path).Definite() != want {
			t.Errorf("%s: definite should be %v", path, want)
		}
	}
}

func TestMalformedPaths(t *testing.T) {
	for path, want := range map[string]string{
		``:                                "expected a name, * or [ at column 1",
		`$a`:                              "expected . or [ at column 2",
		`$.é.`:                            "expected a name, * or [ at column 5",
		`$.a b`:                           "written ['like this']) at column 5",
		`$['a]`:                           "no closing quote at column 3",
		`$[1`:                             "expected ] at column 4",
		`$[1,x]`:                          "expected an index at column 5",
		`$[0:4:2]`:                        "a slice with a step is not supported at column 7",
		`$.a.count()`:                     "unknown function count() at column 5",
		`$[?(@.a = 1)]`:                   "unknown operator = at column 9",
		`$[?(@.a == b)]`:                  "a string in quotes, true, false, null, [...] or {...} at column 12",
		`$[?(!@.a == 1)]`:                 "put it in parentheses",
		`$[?(@.a =~ /(/)]`:                "invalid regular expression (group has no closing )",
		`$[?` + strings.Repeat("(", 5000): "nests deeper than 100 levels",
	} {
		_, err := jsonpath.Compile(path)
		if _, ok := errors.AsType[*jsonpath.PathError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s gives %.200v, want %s", path, err, want)
		}
	}
}

func TestEdits(t *testing.T) {
	const text = `{"a": [1, 2, 3], "b": {"x": 1.50, "x": 2}, "c": null}`
	d := parse(t, text)
	for _, c := range []struct {
		action, path string
		value        any
		want         string
	}{
		{"set", `$.a[-1]`, "q\"\n", `{"a":[1,2,"q\"\n"],"b":{"x":1.5,"x":2},"c":null}`},
		{"set", `$.*`, 1e10, `{"a":1.0E10,"b":1.0E10,"c":1.0E10}`},
		{"set", `$..*`, nil, `{"a":null,"b":null,"c":null}`},
		{"set", `$.b['x','y']`, true, `{"a":[1,2,3],"b":{"x":true,"x":true,"y":true},"c":null}`},
		{"set", `$.d`, 1, "not found"},
		{"set", `$`, 1, "error: the whole document cannot be replaced or deleted"},
		{"set", `$.a.first()`, 1, "error: the result of a function cannot be changed"},
		{"set", `$.c`, []int{}, "error: a []int cannot be written as JSON"},
		{"delete", `$..x`, nil, `{"a":[1,2,3],"b":{},"c":null}`},
		{"delete", `$.a[?(@ != 2)]`, nil, `{"a":[2],"b":{"x":1.5,"x":2},"c":null}`},
		{"delete", `$['a','b']`, nil, `{"c":null}`},
		{"delete", `$.a[7]`, nil, "not found"},
		{"add", `$.a`, int64(4), `{"a":[1,2,3,4],"b":{"x":1.5,"x":2},"c":null}`},
		{"add", `$.c`, 4, `{"a":[1,2,3],"b":{"x":1.5,"x":2},"c":null}`},
		{"add", `$.b`, 4, "error: can only add to an array, not to a JSON object"},
		{"put", `$`, parse(t, "[ ]").Root(), `{"a":[1,2,3],"b":{"x":1.5,"x":2},"c":null,"x":[]}`},
		{"put", `$.b`, 0, `{"a":[1,2,3],"b":{"x":0,"x":0},"c":null}`},
		{"put", `$.a`, 0, "error: can only put a member into an object, not into a JSON array"},
	} {
		var out []byte
		var err error
		switch p := jsonpath.MustCompile(c.path); c.action {
		case "set":
			out, err = p.Set(nil, d, c.value)
		case "delete":
			out, err = p.Delete(nil, d)
		case "add":
			out, err = p.Add(nil, d, c.value)
		case "put":
			out, err = p.Put(nil, d, "x", c.value)
		}
		if got := outcome(string(out), err); got != c.want {
			t.Errorf("%s %s gives %s, want %s", c.action, c.path, got, c.want)
		}
	}
}

func TestPathIsSharedSafely(t *testing.T) {
	p := jsonpath.MustCompile(`$.parcels[?(@.to in ['Oslo'] || @.kg > $.limit)].id`)
	var readers sync.WaitGroup
	for range 4 {
		d := parse(t, depot)
		readers.Go(func() {
			if got := read(p, d); got != "[1,2]" {
				t.Errorf("got %s", got)
			}
		})
	}
	readers.Wait()
}

func TestReuseAllocatesNothing(t *testing.T) {
	var d jsonpath.Document
	var out []byte
	for _, path := range []string{`$.parcels[1].to`, `$.parcels[0]`, `$..id`, `$.parcels[?(@.kg > $.limit && @.to in ['Bergen'])].tags.length()`} {
		p := jsonpath.MustCompile(path)
		if n := testing.AllocsPerRun(10, func() {
			if err := d.ParseString(depot); err != nil {
				t.Fatal(err)
			}
			v, err := p.Read(&d)
			if err != nil {
				t.Fatal(err)
			}
			out = v.AppendText(out[:0])
		}); n > 0 {
			t.Errorf("%s allocates %v times", path, n)
		}
	}
}

func FuzzPath(f *testing.F) {
	for path := range reads {
		f.Add(path)
	}
	for filter := range filters {
		f.Add("$..[?(" + filter + ")]")
	}
	f.Fuzz(func(t *testing.T, path string) {
		p, err := jsonpath.Compile(path)
		if err != nil || len(path) > 80 {
			return
		}
		d := parse(t, depot)
		check := func(out []byte, err error) {
			if err == nil && !jsonpath.Valid(strings.ToValidUTF8(string(out), "?")) {
				t.Fatalf("%s gives invalid JSON: %s", path, out)
			}
		}
		if v, err := p.Read(d); err == nil {
			check(v.AppendJSON(nil), nil)
		}
		check(p.Set(nil, d, "v"))
		check(p.Add(nil, d, 1))
		check(p.Put(nil, d, "id", nil))
		check(p.Delete(nil, d))
	})
}

const event = `{"id":48213,"user":"user1742","level":"WARN","amount":129.95,"tags":["eu","retail"],` +
	`"address":{"city":"Trondheim","zip":"7010"},"message":"connection reset while reading the reply"}`

func BenchmarkParseAndRead(b *testing.B) {
	p := jsonpath.MustCompile("$.address.city")
	var d jsonpath.Document
	b.SetBytes(int64(len(event)))
	for b.Loop() {
		if err := d.ParseString(event); err != nil {
			b.Fatal(err)
		}
		if _, err := p.Read(&d); err != nil {
			b.Fatal(err)
		}
	}
}
