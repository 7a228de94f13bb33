package recordpath

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
	"runnel.example/runnel/record/recordtest"
)

func TestConformance(t *testing.T) {
	data, err := os.ReadFile(recordtest.SharedFiles(t, "../record-path.jsonl")[0])
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var c struct {
			ID, Path, TZ             string
			Record                   any
			Schema                   json.RawMessage
			Expected                 []any
			Invalid, Error, AnyOrder bool
		}
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.UseNumber()
		if err := decoder.Decode(&c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.ID, func(t *testing.T) {
			path, err := Compile(c.Path)
			if (err != nil) != c.Invalid {
				t.Fatalf("%s: compiling gave %v", c.Path, err)
			}
			if c.Invalid {
				return
			}
			schema, err := avroschema.Parse(string(c.Schema))
			if err != nil {
				t.Fatal(err)
			}
			var e Evaluator
			if e.Zone, err = time.LoadLocation(c.TZ); err != nil {
				t.Fatal(err)
			}
			fields, err := e.Select(path, typed(c.Record, schema.Type()).Record())
			if (err != nil) != c.Error {
				t.Fatalf("%s: evaluating gave %v", c.Path, err)
			}
			var got, want []string
			for _, f := range fields {
				got = append(got, canonical(f.Value))
			}
			for _, v := range c.Expected {
				want = append(want, canonical(typed(v, nil)))
			}
			if c.AnyOrder {
				slices.Sort(got)
				slices.Sort(want)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s gave %v, want %v", c.Path, got, want)
			}
		})
	}
}

// typed returns decoded JSON as a value of a type, or else of its own.
func typed(raw any, t *record.Type) (v record.Value) {
	switch raw := raw.(type) {
	case nil:
		return record.Null()
	case bool:
		return record.Bool(raw)
	case string:
		if day, err := time.Parse(time.DateOnly, raw); err == nil && alternative(t, record.KindDate) != nil {
			return record.DateOf(day)
		}
		return record.String(raw)
	case json.Number:
		x, _ := raw.Float64()
		if n, err := raw.Int64(); err == nil {
			v = record.Long(n)
		} else {
			v = record.Double(x)
		}
	case []any:
		elements := make([]record.Value, len(raw))
		for i := range raw {
			elements[i] = typed(raw[i], elemOf(t, record.KindArray))
		}
		v = record.Array(elements)
	case map[string]any:
		return typedObject(raw, t)
	}
	if converted, err := (record.Formats{}).Convert(v, t); err == nil && t != nil && t.Kind != record.KindArray {
		return converted
	}
	return v
}

func typedObject(raw map[string]any, t *record.Type) record.Value {
	if millis, ok := raw["$timestampMillis"]; ok {
		return typed(millis, record.KindTimestamp.Type())
	}
	if text, ok := raw["$double"].(string); ok {
		x, _ := strconv.ParseFloat(text, 64)
		return record.Double(x)
	}
	if declared := alternative(t, record.KindRecord); declared != nil {
		r := record.New(declared.Schema)
		for i, f := range r.Schema.Fields {
			r.Values[i] = typed(raw[f.Name], f.Type)
		}
		return record.Nested(&r)
	}
	var entries []record.Entry
	for _, key := range slices.Sorted(maps.Keys(raw)) {
		entries = append(entries, record.Entry{Key: key, Value: typed(raw[key], elemOf(t, record.KindMap))})
	}
	return record.Map(entries)
}

// canonical tells apart what JSON does, and timestamps.
func canonical(v record.Value) string {
	var members []string
	switch k := v.Kind(); {
	case v.IsNull():
		return "null"
	case k.IsText():
		return strconv.Quote(v.Text())
	case k.IsTemporal():
		return "@" + v.String()
	case k == record.KindBytes || k == record.KindArray:
		v, _ = record.Formats{}.Convert(v, record.KindArray.Type())
		for _, element := range v.Array() {
			members = append(members, canonical(element))
		}
		return "[" + strings.Join(members, ",") + "]"
	case holdsOthers(v):
		v, _ = record.Formats{}.Convert(v, record.KindMap.Type())
		for _, e := range v.Map() {
			members = append(members, fmt.Sprintf("%s:%s", e.Key, canonical(e.Value)))
		}
		slices.Sort(members)
		return "{" + strings.Join(members, ",") + "}"
	}
	return v.String()
}
