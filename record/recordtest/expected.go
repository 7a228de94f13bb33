package recordtest

import (
	"bytes"
	"encoding/json"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/record"
)

// Case is what a conformance file says about how to read it.
type Case struct {
	Options map[string]any
	// Schema is Avro's text, or empty.
	Schema string
}

// SharedFiles returns the conformance files that match a pattern such as "csv/*.csv".
// It skips the test if RUNNEL_SHARED is not set.
func SharedFiles(t testing.TB, pattern string) []string {
	t.Helper()
	shared := os.Getenv("RUNNEL_SHARED")
	if shared == "" {
		t.Skip("RUNNEL_SHARED does not name the directory of the conformance data")
	}
	paths, err := filepath.Glob(filepath.Join(shared, "conformance", "files", pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no conformance file matches %s: %v", pattern, err)
	}
	return paths
}

// ReadFile returns a file as an input.
func ReadFile(t testing.TB, path string) *Input {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return NewInput(content, "filename", filepath.Base(path))
}

// Expected reads each conformance file of a format, such as "csv", that has its records
// stated beside it, and compares them. A field that is null equals one that is absent.
func Expected(t *testing.T, format string, reader func(t *testing.T, c Case) record.ReaderFactory) {
	t.Helper()
	const suffix = ".expected.json"
	for _, path := range SharedFiles(t, format+"/*"+suffix) {
		t.Run(strings.TrimSuffix(filepath.Base(path), suffix), func(t *testing.T) {
			var stated struct {
				Options map[string]any
				Schema  json.RawMessage
				Records []any
			}
			text := ReadFile(t, path).Content
			var into any = &stated
			if bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) {
				// These are rows of CSV, in which an empty cell is null.
				into, text = &stated.Records, bytes.ReplaceAll(text, []byte(`: ""`), []byte(": null"))
			}
			decoder := json.NewDecoder(bytes.NewReader(text))
			decoder.UseNumber()
			if err := decoder.Decode(into); err != nil {
				t.Fatal(err)
			}
			factory := reader(t, Case{stated.Options, string(stated.Schema)})
			_, got, err := ReadAll(factory, ReadFile(t, strings.TrimSuffix(path, suffix)), record.ReadOptions{})
			if err != nil || len(got) != len(stated.Records) {
				t.Fatalf("read %d of %d records: %v", len(got), len(stated.Records), err)
			}
			for i, want := range stated.Records {
				if !matches(record.Nested(&got[i]), want) {
					t.Errorf("record %d is %swant %v", i+1, Lines(got[i:i+1]), want)
				}
			}
		})
	}
}

func matches(v record.Value, want any) bool {
	switch want := want.(type) {
	case bool:
		return v.Equal(record.Bool(want))
	case string:
		return v.Kind().IsText() && v.Text() == want
	case json.Number:
		a, _ := new(big.Rat).SetString(want.String())
		b, ok := new(big.Rat).SetString(v.String())
		return ok && !v.Kind().IsText() && a.Cmp(b) == 0
	case []any:
		same := v.Kind() == record.KindArray && len(v.Array()) == len(want)
		for i := 0; same && i < len(want); i++ {
			same = matches(v.Array()[i], want[i])
		}
		return same
	case map[string]any:
		members, err := record.Formats{}.Convert(v, record.MapOf(nil))
		same, got := err == nil && !v.IsNull(), map[string]record.Value{}
		for _, e := range members.Map() {
			got[e.Key], same = e.Value, same && (e.Value.IsNull() || want[e.Key] != nil)
		}
		for name, member := range want {
			same = same && matches(got[name], member)
		}
		return same
	}
	return v.IsNull()
}
