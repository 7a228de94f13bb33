package rest_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/refusal"
)

func TestRouting(t *testing.T) {
	r := rest.New(func(r *http.Request) (string, error) {
		if r.URL.RawQuery == "stranger" {
			return "", refusal.Unauthenticated.Errorf("sign in")
		}
		return "ann", nil
	}, slog.New(slog.DiscardHandler))
	echo := func(prefix, name string) func(*rest.Call) (string, error) {
		return func(c *rest.Call) (string, error) { return prefix + c.Var(name), nil }
	}
	rest.Get(r, "/groups/{id}/links", "", echo("links of ", "id"))
	rest.Get(r, "/groups/requests/{request}/steps", "", echo("steps of ", "request"))
	rest.Get(r, "/policies/{resource...}", "", echo("policy ", "resource..."))
	rest.Post(r.Under("/open"), "/count", "", func(_ *rest.Call, in *struct{ N int }) (int, error) { return in.N, nil }).
		Replies(http.StatusCreated).Limit(40).Public()

	for _, c := range []struct {
		method, path, body string
		status             int
		reply              string
	}{
		{"GET", "/groups/a%2Fb/links/", "", 200, "links of a/b"},
		{"GET", "/groups/requests/links", "", 200, "links of requests"},
		{"GET", "/groups/requests/7/steps", "", 200, "steps of 7"},
		{"GET", "/policies/a/b", "", 200, "policy a/b"},
		{"GET", "/groups", "", 404, "nothing at /groups"},
		{"PUT", "/groups/a/links", "", 405, "only GET"},
		{"GET", "/groups/a/links?stranger", "", 401, "sign in"},
		{"GET", "/groups?stranger", "", 401, "sign in"},
		{"POST", "/open/count?stranger", `{"N": 3, "unknown": 1}`, 201, "3"},
		{"POST", "/open/count", `{"N": "s3cret"}`, 400, `the field "N" must be a whole number`},
		{"POST", "/open/count", `{"N": 3`, 400, "not valid JSON"},
		{"POST", "/open/count", strings.Repeat(" ", 41), 413, "limit of 40 bytes"},
	} {
		request, w := httptest.NewRequest(c.method, c.path, strings.NewReader(c.body)), httptest.NewRecorder()
		request.ContentLength = -1
		if r.ServeHTTP(w, request); w.Code != c.status || !strings.Contains(w.Body.String(), c.reply) {
			t.Errorf("%s %s: %d %s", c.method, c.path, w.Code, w.Body)
		}
	}
}
