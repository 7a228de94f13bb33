package client_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/client"
	"runnel.example/runnel/internal/secret"
)

func connect(t *testing.T, handle http.HandlerFunc) (*client.Client, *httptest.Server) {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	c, err := client.New(server.URL, secret.New("token"), "")
	if err != nil {
		t.Fatal(err)
	}
	return c, server
}

func TestParseURL(t *testing.T) {
	for text, want := range map[string]string{
		"localhost:8080":                       "http://localhost:8080",
		"http://[::1]:80/nifi/#/login":         "http://[::1]",
		"Flows.Example.com":                    "https://flows.example.com",
		"https://example.com:443/a/runnel-api": "https://example.com/a",
		"http://localhost.example.com":         "",
		"http://192.0.2.1":                     "",
		"https://ann:secret@example.com":       "",
		"ftp://example.com":                    "",
		"":                                     "",
	} {
		if got, err := client.ParseURL(text); got != want || (err == nil) != (want != "") {
			t.Errorf("ParseURL(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	_, other := connect(t, func(http.ResponseWriter, *http.Request) { t.Error("the password reached another server") })
	c, _ := connect(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
	})
	if _, err := c.SignIn(t.Context(), "ann", secret.New("password")); client.StatusOf(err) != http.StatusTemporaryRedirect {
		t.Errorf("got %v", err)
	}
}

func TestAServerThatHasStopped(t *testing.T) {
	c, server := connect(t, nil)
	server.Close()
	if err := c.Greet(t.Context()); !client.IsOutage(err) || !strings.Contains(err.Error(), "runnel serve") {
		t.Errorf("got %v", err)
	}
}

func TestEvents(t *testing.T) {
	c, _ := connect(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "retry: 1\n: comment\n\nevent: a\r\ndata: [1,\r\ndata:2]\r\n\r\nevent: cut\ndata: {")
	})
	var seen []string
	var last error
	for e, err := range c.Watch(t.Context(), client.Root, 0) {
		seen, last = append(seen, e.Name+string(e.Data)), err
	}
	if len(seen) != 2 || seen[0] != "a[1,\n2]\n" || !client.IsOutage(last) {
		t.Errorf("got %q, and then %v", seen, last)
	}
}

func TestContentThatIsCutShort(t *testing.T) {
	c, _ := connect(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "{\"size\":5}\nhel") })
	var last error
	for _, err := range c.FlowFiles(t.Context(), "id", 1, true) {
		last = err
	}
	if !client.IsOutage(last) {
		t.Errorf("got %v", last)
	}
}

func TestAnInterruptedReplayIsStopped(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c, _ := connect(t, func(w http.ResponseWriter, r *http.Request) {
		if interrupt(); r.Method == http.MethodDelete && r.URL.Path == "/runnel-api/replays/7" {
			_, _ = io.WriteString(w, `{"id": "7", "replayed": 3}`)
		} else {
			_, _ = io.WriteString(w, `{"id": "7"}`)
		}
	})
	if done, err := c.Replay(ctx, wire.BulkReplayRequest{}); done.Replayed != 3 || !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v, %v", done, err)
	}
}
