package flowtest

import (
	"testing"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowyaml"
)

// YAML reads a flow that must be valid.
func YAML(t testing.TB, text string) *flow.Document {
	t.Helper()
	d, err := flowyaml.Read([]byte(text), Catalog)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// Find returns the component of that type at path, which must exist.
func Find[T flow.Component](t testing.TB, d *flow.Document, path string) (found T) {
	t.Helper()
	for c := range flow.All[T](d) {
		if d.Path(c.Info().ID) == path {
			return c
		}
	}
	t.Fatalf("no %T at %q", found, path)
	return found
}
