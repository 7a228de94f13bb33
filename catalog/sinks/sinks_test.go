package sinks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/webclient"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", slices.Concat(All, csv.All, jsonrecord.All, webclient.All)...)
}

// start starts a service whose properties may refer to "writer" and "client".
func start(t *testing.T, kind *component.Type, log io.Writer, properties map[string]string) *component.Instance {
	instance, problems := kind.Configure(component.Config{
		Properties: properties, Log: slog.New(slog.NewTextHandler(log, nil)),
		Services: func(id string) (*component.Instance, error) {
			return start(t, map[string]*component.Type{"writer": jsonrecord.JsonRecordSetWriter, "client": webclient.Provider}[id], log, nil), nil
		},
	})
	if err := instance.Start(t.Context()); problems != nil || err != nil {
		t.Fatal(problems, err)
	}
	t.Cleanup(func() { _ = instance.Stop() })
	return instance
}

func send(t *testing.T, sink *component.Instance, content string) (service.Sent, error) {
	reader, err := recordtest.Reader(t, csv.CSVReader, "Schema Access Strategy", "csv-header-derived").NewReader(t.Context(), recordtest.NewInput(content), record.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	return sink.Service.(service.Destination).Send(t.Context(), reader, nil, service.SendOptions{})
}

func httpSinkTo(t *testing.T, batchSize int, handler http.HandlerFunc) *component.Instance {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return start(t, HTTP, io.Discard, map[string]string{
		"API URL": server.URL + "/in?key=hunter2", "Maximum Batch Size": fmt.Sprint(batchSize), "Record Writer": "writer", "Web Service Client Provider": "client",
	})
}

func TestOnlyAConfirmationCounts(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, "OK", "sent"}, {204, "", "sent"}, {307, "", "sent"},
		{200, "<!DOCTYPE html><title>Sign in</title>", "retry"}, {302, "", "retry"}, {303, "", "retry"},
		{401, "hunter2", "retry"}, {429, "", "retry"}, {503, "", "retry"}, {400, "hunter2", "refused"}, {413, "", "refused"},
	} {
		sent, err := send(t, httpSinkTo(t, 0, func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); string(body) != `[{"n":"1"}]` {
				t.Errorf("%d: %s with %q", c.status, r.Method, body)
			}
			if r.URL.Path == "/in" {
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(c.status)
				fmt.Fprint(w, c.body)
			}
		}), "n\n1\n")
		got := "refused"
		if err == nil && sent.Count == 1 {
			got = "sent"
		} else if errors.As(err, new(*component.RetryError)) {
			got = "retry"
		}
		if got != c.want || strings.Contains(fmt.Sprint(sent, err), "hunter2") {
			t.Errorf("%d %q: %s (%v, %v), want %s", c.status, c.body, got, sent, err, c.want)
		}
	}
}

var large = "n\n" + strings.Repeat(strings.Repeat("x", 1000)+"\n", 20_000)

func TestBatchesComeWholeFromTheFile(t *testing.T) {
	var (
		mu     sync.Mutex
		counts []int
	)
	sent, err := send(t, httpSinkTo(t, 7000, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		n := strings.Count(string(body), "{")
		if counts = append(counts, n); string(body) != "["+strings.Repeat(`,{"n":"`+large[2:1002]+`"}`, n)[1:]+"]" {
			t.Errorf("batch %d is garbled", len(counts))
		}
		if len(counts) == 3 {
			w.WriteHeader(http.StatusBadGateway)
		}
	}), large)
	mu.Lock()
	defer mu.Unlock()
	if !slices.Equal(counts, []int{7000, 7000, 6000}) || sent.Count != 14000 || !strings.Contains(fmt.Sprint(err), "after 14000 records were confirmed") {
		t.Errorf("got %v, %v, %v", counts, sent, err)
	}
}

func TestSuccessBeforeTheWholeRequestIsNone(t *testing.T) {
	if sent, err := send(t, httpSinkTo(t, 0, func(http.ResponseWriter, *http.Request) {}), large); !errors.As(err, new(*component.RetryError)) {
		t.Errorf("got %v, %v", sent, err)
	}
}

func TestALateFaultSendsNoBatch(t *testing.T) {
	sink := httpSinkTo(t, 10, func(http.ResponseWriter, *http.Request) { t.Error("a batch was sent") })
	if _, err := send(t, sink, "n\n"+strings.Repeat("1\n", 50_000)+"1,2\n"); !errors.As(err, new(*record.Malformed)) {
		t.Errorf("got %v", err)
	}
}

func TestEachRecordIsALine(t *testing.T) {
	for level, lines := range map[string]int{"WARN": 2, "DEBUG": 0, "NONE": 0} {
		var log strings.Builder
		sent, err := send(t, start(t, Logging, &log, map[string]string{"Record Writer": "writer", "Log Level": level}), "n\n\"a\nb\"\nc\n")
		if err != nil || sent.Count != 2 || strings.Count(log.String(), "\n") != lines || lines > 0 && !strings.Contains(log.String(), `level=WARN msg="{\"n\":\"c\"}"`) {
			t.Errorf("%s: %v, %v, and logged %s", level, sent, err, &log)
		}
	}
}

// moody is a sink that does as an attribute says.
type moody struct{}

func (moody) Send(_ context.Context, _ record.Reader, attributes expression.Attributes, _ service.SendOptions) (service.Sent, error) {
	if _, busy := attributes.Lookup("busy"); busy {
		return service.Sent{}, component.Retry(errors.New("busy"))
	}
	return service.Sent{}, errors.New("refused")
}

func TestPutRecordRoutesByTheKindOfError(t *testing.T) {
	run := componenttest.New(t, PutRecord).Service("Record Reader", csv.CSVReader).
		Service("Record Destination Service", component.Service("Moody", "Fails.", func(*component.Spec) moody { return moody{} }))
	run.Enqueue("n\n1\n", "busy", "")
	run.Enqueue("n\n2\n")
	run.Drain()
	if !run.Next("retry").Content("n\n1\n").Reason("busy").Penalized || !run.Next("failure").Content("n\n2\n").Reason("refused").Penalized {
		t.Error("not penalized")
	}
}
