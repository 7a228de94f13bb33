package schemas

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// start returns a running service, with pairs of property name and value.
func start[T any](t *testing.T, typ *component.Type, pairs ...string) T {
	t.Helper()
	properties := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		properties[pairs[i]] = pairs[i+1]
	}
	in, problems := typ.Configure(component.Config{Properties: properties})
	if problems != nil {
		t.Fatal(problems)
	}
	if err := in.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = in.Stop() })
	return in.Service.(T)
}

const (
	address = `{"type":"record","name":"Address","namespace":"shop","fields":[{"name":"city","type":"string"}]}`
	order   = `{"type":"record","name":"Order","fields":[{"name":"to","type":"shop.Address"}]}`
)

type object = map[string]any

func refersTo(subject string) []object {
	return []object{{"name": "shop.Address", "subject": subject, "version": 1}}
}

// replies have the shapes that Confluent's API reference gives.
var replies = map[string]any{
	"/subjects":                       []string{"order"},
	"/subjects/a%2Fb/versions/1":      object{"subject": "a/b", "version": 1, "id": 6, "schema": address},
	"/subjects/order/versions/latest": object{"subject": "order", "version": 3, "id": 7, "schema": order, "references": refersTo("a/b")},
	"/subjects/loop/versions/1":       object{"subject": "loop", "version": 1, "id": 9, "schema": order, "references": refersTo("loop")},
	"/subjects/odd/versions/latest":   "<html>",
	"/schemas/ids/5":                  object{"schema": address},
	"/schemas/ids/6":                  object{"schema": address, "schemaType": "AVRO"},
	"/schemas/ids/6/versions":         []object{{"subject": "a/b", "version": 1}},
	"/schemas/ids/8":                  object{"schema": `syntax = "proto3";`, "schemaType": "PROTOBUF", "references": refersTo("a/b")},
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func mockRegistry(w http.ResponseWriter, r *http.Request) {
	reply, found := replies[r.URL.EscapedPath()]
	if w.Header().Set("Content-Type", "application/vnd.schemaregistry.v1+json"); !found {
		w.WriteHeader(http.StatusNotFound)
		reply = object{"error_code": 40403, "message": "Schema not found"}
	}
	_ = json.NewEncoder(w).Encode(reply)
}

func TestConfluentFindsSchemas(t *testing.T) {
	registry := start[record.SchemaRegistry](t, ConfluentRegistry, "url", serve(t, mockRegistry)+"/")
	for asked, want := range map[record.SchemaID]record.SchemaID{
		{Subject: "order"}:           {Subject: "order", Version: 3, ID: 7},
		{Subject: "a/b", Version: 1}: {Subject: "a/b", Version: 1, ID: 6},
		{ID: 6}:                      {Subject: "a/b", Version: 1, ID: 6},
		{ID: 5}:                      {ID: 5},
	} {
		s, err := registry.Schema(t.Context(), asked)
		if err != nil {
			t.Fatalf("%+v: %v", asked, err)
		}
		if alone, err := avroschema.Parse(s.Avro); s.SchemaID != want || err != nil || !alone.Equal(s) {
			t.Errorf("%+v: got %+v: %v", asked, s.Identity, err)
		}
	}
	for asked, want := range map[record.SchemaID]string{
		{Subject: "none"}: `the subject "none": no such schema`, {Subject: ".."}: "no such schema", {ID: 8}: "a PROTOBUF schema",
		{Subject: "loop", Version: 1}: "refers to itself", {Subject: "odd"}: "not that of a schema registry",
	} {
		if _, err := registry.Schema(t.Context(), asked); err == nil || isPassing(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %s", asked, err, want)
		}
	}
	d, err := registry.(service.SchemaDefinitions).Definition(t.Context(), record.SchemaID{ID: 8})
	if err != nil || d.Language != "PROTOBUF" || d.References["shop.Address"].Text != address {
		t.Errorf("got %+v: %v", d, err)
	}
}

var known = record.SchemaID{Subject: "a/b", Version: 1}

func TestConfluentCaches(t *testing.T) {
	for setting, want := range map[[2]string]int32{{"Cache Size", "1"}: 1, {"Cache Size", "0"}: 3, {"Cache Expiration", "0 sec"}: 3} {
		var requests atomic.Int32
		url := serve(t, func(w http.ResponseWriter, r *http.Request) { requests.Add(1); mockRegistry(w, r) })
		registry := start[record.SchemaRegistry](t, ConfluentRegistry, "url", url, setting[0], setting[1])
		for range 3 {
			if _, err := registry.Schema(t.Context(), known); err != nil {
				t.Fatal(err)
			}
		}
		if requests.Load() != want {
			t.Errorf("%v: %d requests, want %d", setting, requests.Load(), want)
		}
	}
}

func TestConfluentSignsIn(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user == "ann" && password == "right" && r.Header.Get("X-Tenant") == "blue" {
			mockRegistry(w, r)
		} else {
			http.Error(w, password, http.StatusUnauthorized)
		}
	})
	for password, want := range map[string]bool{"right": true, "wrong": false} {
		registry := start[record.SchemaRegistry](t, ConfluentRegistry,
			"url", url, "Authentication Type", "BASIC", "Username", "ann", "Password", password, "request.header.X-Tenant", "blue")
		if _, err := registry.Schema(t.Context(), known); (err == nil) != want || err != nil && (isPassing(err) || strings.Contains(err.Error(), password)) {
			t.Errorf("%s: %v", password, err)
		}
	}
}

func TestConfluentOutagesPass(t *testing.T) {
	up, empty := serve(t, mockRegistry), serve(t, http.NotFound)
	down := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	silent := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	moved := serve(t, http.RedirectHandler(up+"/subjects/a%2Fb/versions/1", http.StatusFound).ServeHTTP)
	fetch := func(properties ...string) error {
		_, err := start[record.SchemaRegistry](t, ConfluentRegistry, properties...).Schema(t.Context(), known)
		return err
	}
	if err := fetch("url", down+", "+empty+", "+up); err != nil {
		t.Errorf("the last URL has it: %v", err)
	}
	if err := fetch("url", empty+","+down); !isPassing(err) || errors.Is(err, record.ErrNoSchema) {
		t.Errorf("one URL is down: %v", err)
	}
	if err := fetch("url", silent, "timeout", "10 ms"); !isPassing(err) {
		t.Errorf("no answer comes: %v", err)
	}
	if err := fetch("url", moved); err == nil || !strings.Contains(err.Error(), "302") {
		t.Errorf("a redirect: %v", err)
	}
}

func TestConfluentVerifies(t *testing.T) {
	for url, want := range map[string]bool{serve(t, mockRegistry): true, serve(t, http.NotFound): false} {
		in, _ := ConfluentRegistry.Configure(component.Config{Properties: map[string]string{"url": url}})
		if _, err := in.Checks()[0].Run(t.Context(), nil); (err == nil) != want {
			t.Errorf("%s: %v", url, err)
		}
	}
}
