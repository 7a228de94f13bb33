package flowio_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/flow/internal/flowtest"
)

// checkRoundTrips asserts that a trip through either form changes neither what Diff sees nor a
// byte of what either form then writes.
func checkRoundTrips(t *testing.T, d *flow.Document, catalog flow.Catalog) {
	t.Helper()
	d, _ = d.WithoutSecrets(catalog)
	written := map[flowio.Format][]byte{flowio.JSON: write(t, d, flowio.JSON, catalog), flowio.YAML: write(t, d, flowio.YAML, catalog)}
	for via, data := range written {
		back := read(t, data, catalog)
		if changes := flow.Diff(d, back, catalog); changes != nil {
			t.Fatalf("via %s:\n%s", via, changes)
		}
		for format, want := range written {
			if got := write(t, back, format, catalog); !bytes.Equal(got, want) {
				t.Fatalf("%s via %s: %s", format, via, firstDifference(got, want))
			}
		}
	}
}

func firstDifference(got, want []byte) string {
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	from := max(i-200, 0)
	return fmt.Sprintf("got\n%.400s\nwant\n%.400s", got[from:], want[from:])
}

// flatten lists every value in a flow definition that says something, by a path that does not
// depend on order. It knows nothing of the model, so it sees what the reader might drop.
func flatten(path string, value any, out map[string]bool) {
	switch v := value.(type) {
	case map[string]any:
		for name, field := range v {
			flatten(path+"/"+name, field, out)
		}
	case []any:
		for _, item := range v {
			fields, _ := item.(map[string]any)
			flatten(fmt.Sprint(path, "/", cmp.Or(fields["identifier"], fields["name"])), item, out)
		}
	case nil:
	default:
		if v != false && (v != "" || strings.Contains(path, "/properties/") || strings.HasSuffix(path, "/value")) {
			out[fmt.Sprintf("%s=%v", path, v)] = true
		}
	}
}

// lost returns the values of a JSON file that are gone after a trip through YAML.
func lost(t *testing.T, original []byte) []string {
	t.Helper()
	viaYAML := read(t, write(t, read(t, original, nil), flowio.YAML, nil), nil)
	var sides [2]map[string]bool
	for i, data := range [][]byte{original, write(t, viaYAML, flowio.JSON, nil)} {
		var top map[string]any
		if err := json.Unmarshal(data, &top); err != nil {
			t.Fatal(err)
		}
		if content, ok := top["content"].(map[string]any); ok {
			if top, ok = content["flowSnapshot"].(map[string]any); !ok {
				top = map[string]any{"flowContents": content}
			}
		}
		sides[i] = map[string]bool{}
		flatten("", top, sides[i])
	}
	var missing []string
	for value := range sides[0] {
		// A service that NiFi copied down from an outer group still names that group.
		if !sides[1][value] && !strings.Contains(value, "/groupIdentifier=") {
			missing = append(missing, value)
		}
	}
	slices.Sort(missing)
	return missing
}

func TestHandwrittenFlowComesBackAsWritten(t *testing.T) {
	want := file(t, "testdata/orders.yaml")
	d := read(t, write(t, read(t, want, flowtest.Catalog), flowio.JSON, flowtest.Catalog), flowtest.Catalog)
	if got := write(t, d, flowio.YAML, flowtest.Catalog); !bytes.Equal(got, want) {
		t.Error(firstDifference(got, want))
	}
	first, second := flowtest.Find[*flow.Processor](t, d, "Make").Position, flowtest.Find[*flow.Group](t, d, "Send").Position
	if first.Y >= second.Y {
		t.Errorf("the layout puts %v after %v", first, second)
	}
}

func TestUnknownFieldsSurvive(t *testing.T) {
	original := file(t, "testdata/unusual.json")
	checkRoundTrips(t, read(t, original, nil), flowtest.Catalog)
	if missing := lost(t, original); missing != nil {
		t.Errorf("lost %q", missing)
	}
}

func TestPublicDefinitions(t *testing.T) {
	shared := os.Getenv("RUNNEL_SHARED")
	if shared == "" {
		t.Skip("RUNNEL_SHARED is not set")
	}
	paths, err := filepath.Glob(filepath.Join(shared, "flows", "definitions", "*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no definitions: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			d, err := flowio.Load(path, nil)
			if err != nil {
				t.Fatal(err)
			}
			checkRoundTrips(t, d, nil)
			checkRoundTrips(t, d, flowtest.Catalog)
			for c := range d.Components() {
				if unknown := flow.UnknownFields(c); unknown != nil {
					t.Errorf("%s: unknown fields %q", d.Describe(c), unknown)
				}
			}
			_, omissions := d.WithoutSecrets(nil)
			if missing := lost(t, file(t, path)); len(missing) > len(omissions) {
				t.Errorf("with %d secrets, lost\n%s", len(omissions), strings.Join(missing, "\n"))
			}
		})
	}
}

func fuzz(f *testing.F, seed string) {
	f.Add(file(f, seed))
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := flowio.Read("flow", data, flowtest.Catalog)
		if err != nil {
			return
		}
		for _, format := range []flowio.Format{flowio.JSON, flowio.YAML} {
			if back := read(t, write(t, d, format, flowtest.Catalog), flowtest.Catalog); back.Len() != d.Len() {
				t.Errorf("%d components became %d in %s", d.Len(), back.Len(), format)
			}
		}
	})
}

func FuzzJSON(f *testing.F) { fuzz(f, "testdata/unusual.json") }

func FuzzYAML(f *testing.F) { fuzz(f, "testdata/orders.yaml") }
