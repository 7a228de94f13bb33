package nifi

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// serve answers each "METHOD URI BODY" with its reply, and all else with 409.
func serve(t *testing.T, replies map[string]string) *Client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request := strings.TrimSpace(r.Method + " " + strings.TrimPrefix(r.RequestURI, "/nifi-api") + " " + string(body))
		reply, ok := replies[request]
		if !ok {
			http.Error(w, "unexpected "+request, http.StatusConflict)
		}
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(server.Close)
	return &Client{URL: server.URL}
}

func TestChangesQuoteTheCurrentRevision(t *testing.T) {
	c := serve(t, map[string]string{
		"GET /processors/p": `{"id":"p","revision":{"version":4},"component":{"id":"p","name":"old","state":"STOPPED"}}`,
		`PUT /processors/p {"id":"p","revision":{"version":4},"component":{"id":"p","name":"new"}}`: `{"revision":{"version":5}}`,
		"DELETE /processors/p?version=4": "",
	})
	if updated, err := c.Update(t.Context(), "/processors/p", Object{"name": "new"}); err != nil || updated.Revision.Version != 5 {
		t.Errorf("Update = %v, %v", updated, err)
	}
	if err := c.Remove(t.Context(), "/processors/p"); err != nil {
		t.Error(err)
	}
}

func TestRefusalCarriesStatusAndMessage(t *testing.T) {
	err := serve(t, nil).Get(t.Context(), "/counters", nil)
	want := Error{"GET", "/counters", http.StatusConflict, "unexpected GET /counters"}
	if got, ok := errors.AsType[*Error](err); !ok || *got != want {
		t.Errorf("got %v, want %v", err, &want)
	}
}

func TestListQueueRefusesToCutAListShort(t *testing.T) {
	const requests = "/flowfile-queues/q/listing-requests"
	c := serve(t, map[string]string{
		"POST " + requests + " {}":  `{"listingRequest":{"id":"r"}}`,
		"GET " + requests + "/r":    `{"listingRequest":{"id":"r","finished":true,"maxResults":100,"queueSize":{"objectCount":101}}}`,
		"DELETE " + requests + "/r": "",
	})
	if _, err := c.ListQueue(t.Context(), "q"); err == nil || !strings.Contains(err.Error(), "holds 101 FlowFiles") {
		t.Errorf("got error %v", err)
	}
}

func TestAttachedNiFiIsNotOursToEnd(t *testing.T) {
	t.Setenv("NIFI_URL", serve(t, map[string]string{"GET /flow/status": "{}"}).URL)
	in, err := Open(t.Context(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if in.Stop() != nil || !errors.Is(in.Kill(), errAttached) || !errors.Is(in.Restart(t.Context()), errAttached) {
		t.Error("want Stop to do nothing, and Kill and Restart to refuse")
	}
}

func TestAttachesOnlyOnLoopback(t *testing.T) {
	// With the context ended, nothing is dialled even if the check is broken.
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, address := range []string{"http://nifi.invalid:8080", "http://localhost.invalid", "https://127.0.0.1", "127.0.0.1:8080"} {
		if _, err := attach(ctx, address); err == nil || !strings.Contains(err.Error(), "on loopback") {
			t.Errorf("attach(%q): %v", address, err)
		}
	}
}
