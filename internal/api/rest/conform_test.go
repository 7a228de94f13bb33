package rest_test

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"runnel.example/runnel/internal/api/rest"
)

func TestScalarsAreReadAsLenientlyAsInNiFi(t *testing.T) {
	type Revised struct {
		Version *int64 `json:"version,omitempty"`
	}
	type entity struct {
		Revised
		Properties map[string]*string `json:"properties,omitempty"`
		DryRun     bool               `json:"dryRun,omitempty"`
		Bends      []struct {
			X float64 `json:"x"`
		} `json:"bends,omitempty"`
		Flow json.RawMessage `json:"flow,omitempty"`
	}
	r := rest.New(func(*http.Request) (string, error) { return "ann", nil }, slog.New(slog.DiscardHandler))
	echo := func(_ *rest.Call, in *entity) (*entity, error) { return in, nil }
	rest.Post(r, "/lenient", "", echo)
	rest.Post(r, "/strict", "", echo).Strict()

	for _, c := range []struct{ path, body, reply string }{
		{"/lenient", `{"properties": {"a": 10, "b" : true, "c": 1.50, "d": null, "e": "7", "f": 12345678901234567890}}`,
			`{"properties":{"a":"10","b":"true","c":"1.50","d":null,"e":"7","f":"12345678901234567890"}}`},
		{"/lenient", `{"version": "3", "other": [{"version": "x"}], "dryRun": "True", "bends": [{"x": 1}, {"x": "2.5"}], "flow": {"z": 1, "a": "2"}}`,
			`{"version":3,"dryRun":true,"bends":[{"x":1},{"x":2.5}],"flow":{"z":1,"a":"2"}}`},
		{"/lenient", `{"version": "s3cret"}`, `the field "version" must be a whole number within its range`},
		{"/lenient", `{"version": "1, \"dryRun\": true"}`, `the field "version" must be a whole number within its range`},
		{"/lenient", `{"version": 1.5}`, `the field "version" must be a whole number within its range`},
		{"/lenient", `{"dryRun": "null"}`, `the field "dryRun" must be true or false`},
		{"/lenient", `{"dryRun": "yes"}`, `the field "dryRun" must be true or false`},
		{"/lenient", `{"properties": {"Batch Size": [1]}}`, `the field "properties.Batch Size" must be text`},
		{"/lenient", `{"bends": [{}, "{}"]}`, `the field "bends.1" must be a JSON object`},
		{"/lenient", `[]`, `the request must be a JSON object`},
		{"/strict", `{"version": "3"}`, `{"version":3}`},
		{"/strict", `{"version": "3", "dry_run": true}`, `json: unknown field "dry_run"`},
	} {
		w := httptest.NewRecorder()
		r.ServeHTTP(w, httptest.NewRequest(http.MethodPost, c.path, strings.NewReader(c.body)))
		if got := strings.TrimSpace(w.Body.String()); got != c.reply || (w.Code == http.StatusOK) != json.Valid([]byte(c.reply)) {
			t.Errorf("%s: %d %s", c.body, w.Code, got)
		}
	}
}
