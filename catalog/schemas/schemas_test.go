package schemas

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/avro"
	"runnel.example/runnel/catalog/records"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/record"
)

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", slices.Concat(All, []*component.Type{avro.Reader, avro.RecordSetWriter, records.ConvertRecord})...)
}

func TestValidation(t *testing.T) {
	const spaced = `{"type":"record","name":"r","fields":[{"name":"first name","type":"string","default":1}]}`
	for _, c := range []struct {
		typ        *component.Type
		properties map[string]string
		want       string
	}{
		{AvroRegistry, map[string]string{"s": spaced}, `"first name"`},
		{AvroRegistry, map[string]string{"s": strings.ReplaceAll(spaced, " ", "")}, "default 1"},
		{AvroRegistry, map[string]string{"s": spaced, "Validate Field Names": "false"}, ""},
		{JSONRegistry, nil, "add a property"},
		{JSONRegistry, map[string]string{"s": `{"type":`}, "not a JSON Schema"},
		{JSONRegistry, map[string]string{"s": `{"minimum":1,"exclusiveMinimum":true}`}, "exclusiveMinimum"},
		{JSONRegistry, map[string]string{"s": `{"minimum":1,"exclusiveMinimum":true}`, "JSON Schema Version": "DRAFT_4"}, ""},
		{JSONRegistry, map[string]string{"s": `{"pattern":"^(?!x)"}`, "t": `{"$ref":"other.json"}`}, ""},
		{ConfluentRegistry, map[string]string{"url": "registry:8081"}, "http or https"},
		{ConfluentRegistry, map[string]string{"Authentication Type": "BASIC", "Username": "ann"}, "required for BASIC"},
		{ConfluentRegistry, map[string]string{"X-Tenant": "blue"}, "request.header."},
	} {
		_, problems := c.typ.Configure(component.Config{Properties: c.properties})
		if (problems == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(problems), c.want) {
			t.Errorf("%v: got %v, want %q", c.properties, problems, c.want)
		}
	}
}

func TestJSONRegistry(t *testing.T) {
	registry := start[service.JSONSchemas](t, JSONRegistry, "JSON Schema Version", "DRAFT_7", "any", "{}")
	if got, err := registry.JSONSchema(t.Context(), "any"); err != nil || got.Text != "{}" || !strings.Contains(got.Draft, "draft-07") {
		t.Errorf("got %+v: %v", got, err)
	}
	if _, err := registry.JSONSchema(t.Context(), "other"); !errors.Is(err, record.ErrNoSchema) {
		t.Error(err)
	}
}

func TestCacheTellsSchemasApartAndForgets(t *testing.T) {
	cache := start[record.SchemaCache](t, VolatileCache, "Maximum Cache Size", "2")
	put := func(k record.Kind) string {
		id, _ := cache.Put(t.Context(), record.NewSchema(record.Field{Name: "f", Type: k.Type()}))
		return id
	}
	ints := put(record.KindInt)
	again, shorts := put(record.KindInt), put(record.KindShort)
	if again != ints || cache.Get(ints).Fields[0].Type.Kind != record.KindInt || cache.Get(shorts).Fields[0].Type.Kind != record.KindShort {
		t.Errorf("got %s, %s and %s", ints, again, shorts)
	}
	if put(record.KindLong); cache.Get(ints) != nil || cache.Get(shorts) == nil {
		t.Error("another than the oldest was forgotten")
	}
}

func TestAnIdentifierFromBeforeARestartFindsNoOtherSchema(t *testing.T) {
	put := func(cache record.SchemaCache, k record.Kind) string {
		id, _ := cache.Put(t.Context(), record.NewSchema(record.Field{Name: "code", Type: record.ArrayOf(k.Type())}))
		return id
	}
	ofText := put(start[record.SchemaCache](t, VolatileCache), record.KindString)
	restarted := start[record.SchemaCache](t, VolatileCache)
	ofNumbers := put(restarted, record.KindBigInt)
	if s := restarted.Get(ofText); s != nil {
		t.Errorf("text would be read as %s", s.Fields[0].Type)
	}
	if put(restarted, record.KindString) != ofText || put(restarted, record.KindBigInt) != ofNumbers {
		t.Error("a schema got a second identifier")
	}
}
