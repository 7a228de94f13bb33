package kafka_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/core"
	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/kafka"
	"runnel.example/runnel/catalog/kerberos"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/internal/freeport"
)

const (
	serverTests = "testdata/*.server.yaml"
	serviceRef  = "Kafka Connection Service"
)

var types = slices.Concat(kafka.All, jsonrecord.All, csv.All)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("%q is not in %v", want, got)
	}
}

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", slices.Concat(kafka.All, kerberos.All, core.All)...)
}

func TestConformance(t *testing.T) { componenttest.Conformance(t, kafka.All...) }

// absent is the properties of a service whose broker is down.
func absent(t *testing.T, more ...string) []string {
	port, err := freeport.Find()
	must(t, err)
	return append([]string{"bootstrap.servers", fmt.Sprint("127.0.0.1:", port), "security.protocol", "PLAINTEXT", "max.block.ms", "200 millis"}, more...)
}

func TestClientPropertiesAreHonouredOrRefused(t *testing.T) {
	for _, c := range []struct{ name, value, problem string }{
		{"linger.ms", "5", ""},
		{"session.timeout.ms", "10 sec", ""},
		{"enable.auto.commit", "FALSE", ""},
		{"partition.assignment.strategy", "org.apache.kafka.clients.consumer.StickyAssignor, org.apache.kafka.clients.consumer.RangeAssignor", ""},
		{"linger.ms", "soon", "must be a number of milliseconds"},
		{"linger.ms", "2 hours", "linger"},
		{"fetch.max.bytes", "-1", "must be a whole number"},
		{"enable.auto.commit", "true", "unsupported: "},
		{"partition.assignment.strategy", "com.example.Mine", "unsupported: "},
		{"max.in.flight.requests.per.connection", "1", "unsupported: "},
		{"interceptor.classes", "com.example.Mine", "unsupported: "},
		{"sasl.jaas.config", `password="hidden";`, "unsupported: "},
		{"sasl_extension_cluster", "a", "must be OAUTHBEARER"},
		{"bootstrap.servers", "SSL://a:1, [::1]:2", ""},
		{"bootstrap.servers", "a:1,b", `"b" is not a host and a port`},
	} {
		problems := componenttest.New(t, kafka.PublishKafka, "Topic Name", "a").Service(serviceRef, kafka.Kafka3ConnectionService, absent(t, c.name, c.value)...).Problems()
		if text := fmt.Sprint(problems); (problems == nil) != (c.problem == "") || !strings.Contains(text, c.problem) || strings.Contains(text, "hidden") {
			t.Errorf("%s = %s: %q", c.name, c.value, problems)
		}
	}
}

func TestPublishingWhileTheClusterIsDown(t *testing.T) {
	for name, c := range map[string]struct {
		properties []string
		queued     int
	}{
		"goes to failure":            {[]string{"Transactions Enabled", "false"}, 0},
		"waits for a transaction":    {nil, 2},
		"waits if told to roll back": {[]string{"Transactions Enabled", "false", "Failure Strategy", "Rollback"}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			run := componenttest.New(t, kafka.PublishKafka, append(c.properties, "Topic Name", "a")...).Service(serviceRef, kafka.Kafka3ConnectionService, absent(t)...)
			run.Enqueue("one")
			run.Enqueue("two")
			run.Drain()
			if failed := run.All("failure"); run.Queued() != c.queued || len(failed) != 2-c.queued {
				t.Errorf("%d are queued, and %d have failed", run.Queued(), len(failed))
			}
			wantText(t, run.Logs(), "connection refused")
		})
	}
}

func TestConsumingWhileTheClusterIsDown(t *testing.T) {
	run := componenttest.New(t, kafka.ConsumeKafka, "Group ID", "g", "Topics", "a").Service(serviceRef, kafka.Kafka3ConnectionService, absent(t)...)
	if steps := run.Verify(); steps[len(steps)-2].Outcome != component.Failed {
		t.Errorf("verified: %v", steps)
	}
	leaks := componenttest.WatchGoroutines()
	run.Drain()
	wantText(t, run.Logs(), "ERROR")
	wantText(t, run.Logs(), "connection refused")
	run.Stop()
	must(t, leaks())
}
