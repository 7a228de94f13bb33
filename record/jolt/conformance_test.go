package jolt

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"runnel.example/runnel/expression/jsontext"
)

func printed(t testing.TB, v Value) string {
	t.Helper()
	var p jsontext.Printer
	if err := v.Print(&p); err != nil {
		t.Fatal(err)
	}
	return string(p.Out)
}

func parsed(t testing.TB, w *Workspace, json string) Value {
	t.Helper()
	v, err := w.Parse(json)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestConformance(t *testing.T) {
	shared := os.Getenv("RUNNEL_SHARED")
	if shared == "" {
		t.Skip("RUNNEL_SHARED is not set")
	}
	cases, err := os.ReadFile(filepath.Join(shared, "conformance", "jolt.jsonl")) //nolint:gosec // the tester's own path
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(cases) {
		var c struct {
			ID, Operation                           string
			Spec, Input, Context, Expected, Invalid json.RawMessage
			KeyOrder                                bool
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.ID, func(t *testing.T) {
			transform, err := Compile(c.Operation, string(c.Spec))
			if (err != nil) != (c.Invalid != nil) {
				t.Fatalf("compiling %s: %v", c.Spec, err)
			}
			if err != nil {
				return
			}
			var w Workspace
			if c.Context != nil {
				w.Context = parsed(t, &w, string(c.Context))
			}
			got, err := transform.Apply(&w, parsed(t, &w, string(c.Input)))
			if err != nil {
				t.Fatal(err)
			}
			want := parsed(t, &w, string(c.Expected))
			if !c.KeyOrder {
				got, want = sortKeys(&w, got), sortKeys(&w, want)
			}
			if printed(t, got) != printed(t, want) {
				t.Errorf("%s\ngot  %s\nwant %s", c.Spec, printed(t, got), printed(t, want))
			}
		})
	}
}
