package protobuf

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/records"
	"runnel.example/runnel/catalog/schemas"
	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", append(All, records.ConvertRecord, jsonrecord.JsonRecordSetWriter)...)
}

func shop(t testing.TB) string { return string(recordtest.ReadFile(t, "testdata/shop.proto").Content) }

func readerOf(t testing.TB, schema, name string) record.ReaderFactory {
	return recordtest.Reader(t, StandardReader, "Schema Access Strategy", "schema-text-property", "Schema Text", schema, "Message Name", name)
}

// within returns a field that has a length.
func within(number protowire.Number, content string) string {
	return string(protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), content))
}

func packedAny(name, content string) string {
	return within(1, "type.googleapis.com/"+name) + within(2, content)
}

const proto2 = `syntax = "proto2";
	message M { required int32 id = 1; optional group Part = 2 { optional uint64 n = 3 [default = 18446744073709551615]; } extensions 100 to 200; }
	extend M { optional bool flag = 100; }`

func TestValues(t *testing.T) {
	for _, c := range []struct{ schema, name, content, field, want string }{
		{shop(t), "shop.Order", within(7, "\x01") + "\x38\x04" + "\x20\x01" + within(7, "\x06"), "changes", "[-1, 2, 3]"},
		{shop(t), "shop.Order", within(1, "") + within(1, within(1, "a")+"\x10\x01") + within(1, within(1, "a")+"\x10\x02"), "stock", "{=0, a=2}"},
		{shop(t), "shop.Order", within(2, "visa") + "\x18\x07", "card", ""},
		{shop(t), "shop.Order", within(8, "\x08\x01") + within(8, "\x10\x02"), "at", "MapRecord[{seconds=1, nanos=2}]"},
		{shop(t), "shop.Parcel", within(1, packedAny("shop.Order.Line", "\x10\x01")) + within(1, "") + within(1, packedAny("shop.Scalars", "\x58\x01")),
			"all", "[MapRecord[{qty=1}], null, MapRecord[{k=true}]]"},
		{shop(t), "shop.Parcel", within(2, "\x08\x01"+within(2, within(1, packedAny("shop.Scalars", "\x08\x07")))), "within", "{-1=MapRecord[{all=[MapRecord[{a=7}]]}]}"},
		{proto2, "M", "\x08\x01\x13\x14", "part", "MapRecord[{n=18446744073709551615}]"},
		{proto2, "M", "\x08\x01\xa0\x06\x01", "flag", "true"},
		{`edition = "2023"; message M { int32 a = 1; }`, "M", "\x08\x00", "a", "0"},
		{`syntax = "proto3"; message M { repeated AEntry a = 1; message AEntry { option map_entry = true; string key = 1; } }`, "M", within(1, within(1, "k")), "a", "[MapRecord[{key=k}]]"},
	} {
		s, all, err := recordtest.ReadAll(readerOf(t, c.schema, c.name), recordtest.NewInput(c.content), record.ReadOptions{})
		if err != nil || all[0].Get(c.field).String() != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.field, recordtest.Lines(all), err, c.want)
		} else if _, err := (record.Formats{}).Convert(record.Nested(&all[0]), s.Type()); err != nil {
			t.Errorf("%s does not fit its schema: %v", c.field, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	deep, deepAny := "", ""
	for range maxDepth + 1 {
		deep, deepAny = within(9, deep), within(1, packedAny("shop.Envelope", deepAny))
	}
	for _, c := range []struct{ schema, name, content, want string }{
		{shop(t), "shop.Order", "\x28\x07", `field "state": the schema's enum has no value 7`},
		{shop(t), "shop.Order", within(6, "\x08\x01"), `field "lines/item": it has wire type 0`},
		{shop(t), "shop.Order.Line", "\x10\x80\x80\x80\x80\x10", "too large for its type"},
		{shop(t), "shop.Order", "\x00\x00\x00\x00\x07\x00", "Confluent's header"},
		{shop(t), "shop.Order", `{"id": 1}`, "the content"},
		{shop(t), "shop.Order", deep, "nested deeper"},
		{shop(t), "shop.Envelope", deepAny, "nested deeper"},
		{shop(t), "shop.Envelope", within(1, packedAny("other.Thing", "")), `holds a "other.Thing"`},
		{proto2, "M", "", `field "id"`},
	} {
		_, _, err := recordtest.ReadAll(readerOf(t, c.schema, c.name), recordtest.NewInput(c.content), record.ReadOptions{})
		if !errors.As(err, new(*record.Malformed)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

func TestTheLimitOnValues(t *testing.T) {
	s, err := compiled(definition(shop(t)))
	if err != nil {
		t.Fatal(err)
	}
	d := decoder{schema: s, values: maxValues - 100}
	if _, err := d.nested([]byte(strings.Repeat(within(6, ""), 100)), s.messages["shop.Order"], record.Value{}, 0); !errors.Is(err, errTooMany) {
		t.Errorf("got %v", err)
	}
}

func TestAnImportIsNeverAFile(t *testing.T) {
	if _, err := compiled(definition(`syntax = "proto3"; import "testdata/shop.proto";`)); err == nil || !strings.Contains(err.Error(), "nor a reference") {
		t.Errorf("got %v", err)
	}
}

func TestSchemasOfARegistry(t *testing.T) {
	type object = map[string]any
	outer := object{
		"subject": "outer", "version": 1, "id": 7, "schemaType": language, "references": []object{{"name": "shop/v1.proto", "subject": "shop", "version": 1}},
		"schema": `syntax = "proto3"; import "shop/v1.proto"; message First { int32 n = 1; } message Second { shop.Order.Line line = 1; }`,
	}
	replies := map[string]object{
		"/schemas/ids/7": outer, "/subjects/outer/versions/latest": outer,
		"/subjects/shop/versions/1": {"subject": "shop", "version": 1, "id": 6, "schemaType": language, "schema": shop(t)},
		"/schemas/ids/8":            {"schema": `"int"`},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if reply, found := replies[r.URL.Path]; !found || json.NewEncoder(w).Encode(reply) != nil {
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	services := map[string]*component.Instance{}
	start := func(typ *component.Type, properties map[string]string) *component.Instance {
		in, problems := typ.Configure(component.Config{Properties: properties, Services: func(id string) (*component.Instance, error) { return services[id], nil }})
		if problems != nil {
			t.Fatal(problems)
		}
		if err := in.Start(t.Context()); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = in.Stop() })
		return in
	}
	services["registry"] = start(schemas.ConfluentRegistry, map[string]string{"url": server.URL})
	services["reference"], services["names"] = start(schemas.ConfluentReferenceReader, nil), start(ConfluentNameResolver, nil)
	named := start(StandardReader, map[string]string{"Schema Registry": "registry", "Schema Name": "outer", "Message Name": "First"})
	framed := start(StandardReader, map[string]string{
		"Schema Access Strategy": "schema-reference-reader", "Schema Registry": "registry", "Schema Reference Reader": "reference",
		"Message Name Resolution Strategy": nameFromResolver.Value, "Message Name Resolver": "names",
	})
	const header = "\x00\x00\x00\x00\x07"
	for _, c := range []struct {
		reader        *component.Instance
		content, want string
	}{
		{named, "\x08\x05", "{n=5}"},
		{framed, header + "\x00\x08\x05", "{n=5}"},
		{framed, header + "\x02\x02" + within(1, "\x10\x03"), "qty=3"},
		{framed, header + "\x02\x04", "message index 2"},
		{framed, header + "\x01", "lacks the message indexes"},
		{framed, header, "lacks the message indexes"},
		{framed, "\x00\x00\x00\x00\x08\x00", "is AVRO, not PROTOBUF"},
	} {
		_, all, err := recordtest.ReadAll(c.reader.Service.(record.ReaderFactory), recordtest.NewInput(c.content), record.ReadOptions{})
		got := recordtest.Lines(all)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.content, got, c.want)
		}
	}
}
