//go:build compat

package signals

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/cache"
	"runnel.example/runnel/catalog/ssl"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/internal/compat/nifitarget"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flowtest"
	"runnel.example/runnel/internal/freeport"
	"runnel.example/runnel/internal/peer/nifi"
)

// handover is two flow tests: one side runs the first, and the other side finds what it left.
// A side has one key prefix, $SIDE, for what it gives.
const handover = `
flow:
  services:
    TLS: {type: PEMEncodedSSLContextProvider, properties: {$KEYS}}
    Client: {type: MapCacheClientService, properties: {Server Hostname: 127.0.0.1, Server Port: $PORT, $SECURE}}
  inputPorts:
    in: {to: [Put, Detect, Notify]}
    unused: {to: [Fetch, Wait]}
  processors:
    Put: {type: PutDistributedMapCache, terminate: [success, failure], properties: {Distributed Cache Service: Client, Cache Entry Identifier: "$SIDE${key}"}}
    Detect: {type: DetectDuplicate, terminate: [duplicate, non-duplicate, failure], properties: {Distributed Cache Service: Client, Cache Entry Identifier: "$SIDE seen ${key}", FlowFile Description: first}}
    Notify: {terminate: [success, failure], properties: {Distributed Cache Service: Client, Release Signal Identifier: $SIDE signal, Attribute Cache Regular Expression: from}}
    Wait: {terminate: [success, wait, expired, failure], properties: {Distributed Cache Service: Client, Release Signal Identifier: $SIDE signal, Target Signal Count: 2}}
    Fetch: {type: FetchDistributedMapCache, terminate: [success, not-found, failure], properties: {Distributed Cache Service: Client, Cache Entry Identifier: "${key}", Put Cache Value In Attribute: got}}
allow: [Put, Detect, Notify, Wait, Fetch]
tests:
  - name: gives
    in:
      - {to: in, content: one, attributes: {key: a, from: ann}}
      - {to: in, content: two, repeat: 100000, attributes: {key: b}}
    out: {Put/success: {count: 2}, Detect/non-duplicate: {count: 2}, Notify/success: {count: 2}}
  - name: takes
    in:
      - {to: Fetch, attributes: {key: "$SIDEa,$SIDEb"}}
      - {to: Detect, attributes: {key: a}}
      - {to: Wait}
    out:
      Fetch/success: {attributes: {got.$SIDEa: one, got.$SIDEb: {matches: "(two)+t"}}}
      Detect/duplicate: {attributes: {original.flowfile.description: {matches: "first.*"}}}
      Wait/success: {attributes: {from: ann, wait.counter.total: "2", signal.receipts: null}}
    then:
      - in: {to: Fetch, attributes: {key: $SIDE signal}}
        out: {Fetch/not-found: {}}
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// bench is both programs, and the keys that both trust.
type bench struct {
	*nifi.Client
	types *plan.Catalog
	keys  map[string]string
}

func newBench(t *testing.T) *bench {
	peer, err := nifi.Open(t.Context(), nifitarget.Options(t.TempDir()))
	must(t, err)
	t.Cleanup(func() { must(t, peer.Stop()) })
	dir, err := filepath.Abs("../ssl/testdata/keys")
	must(t, err)
	return &bench{Client: peer.Client, types: plan.NewCatalog(slices.Concat(All, cache.All, ssl.All)...), keys: map[string]string{
		"Private Key Source": "FILES", "Private Key Location": dir + "/rsa-key.pem", "Certificate Chain Location": dir + "/rsa.pem", "Certificate Authorities": dir + "/ca.pem",
	}}
}

func freePort(t *testing.T) string {
	port, err := freeport.Find()
	must(t, err)
	return strconv.Itoa(port)
}

func start(t *testing.T, typ *component.Type, properties map[string]string, used *component.Instance) *component.Instance {
	instance, problems := typ.Configure(component.Config{Properties: properties, Services: func(string) (*component.Instance, error) { return used, nil }})
	if problems != nil {
		t.Fatal(problems)
	}
	must(t, instance.Start(t.Context()))
	t.Cleanup(func() { must(t, instance.Stop()) })
	return instance
}

func (b *bench) serveInRunnel(t *testing.T, server *component.Type, secure bool) (port string) {
	properties := map[string]string{"Port": freePort(t), "Listening Address": "127.0.0.1", "Persistence Directory": t.TempDir()}
	if secure {
		properties["SSL Context Service"] = "tls"
	}
	start(t, server, properties, start(t, b.types.Type("PEMEncodedSSLContextProvider"), b.keys, nil))
	return properties["Port"]
}

func (b *bench) serveInNiFi(t *testing.T, server *component.Type, secure bool) (port string) {
	group, err := b.Create(t.Context(), "/process-groups/root/process-groups", nifi.Object{"name": t.Name()})
	must(t, err)
	t.Cleanup(func() { must(t, b.DeleteGroup(context.Background(), group.ID)) })
	add := func(typ *component.Type, properties map[string]string) string {
		added, err := b.Create(t.Context(), "/process-groups/"+group.ID+"/controller-services", nifi.Object{"type": typ.FullName(), "properties": properties})
		must(t, err)
		return added.ID
	}
	properties := map[string]string{"Port": freePort(t)}
	if secure {
		properties["SSL Context Service"] = add(b.types.Type("PEMEncodedSSLContextProvider"), b.keys)
	}
	add(server, properties)
	must(t, b.EnableServices(t.Context(), group.ID))
	return properties["Port"]
}

func (b *bench) handOver(t *testing.T, port string, secure bool, side string, targets ...flowtest.Target) {
	var keys strings.Builder
	for name, value := range b.keys {
		fmt.Fprintf(&keys, "%s: %q, ", name, value)
	}
	file := filepath.Join(t.TempDir(), "handover.test.yaml")
	words := strings.NewReplacer("$KEYS", keys.String(), "$PORT", port, "$SIDE", side, "$SECURE", map[bool]string{true: "SSL Context Service: TLS"}[secure])
	must(t, os.WriteFile(file, []byte(words.Replace(handover)), 0o600))
	cases, problems := flowtest.Load(file)
	if problems != nil {
		t.Fatal(problems)
	}
	for i, c := range cases {
		if result := c.Run(t.Context(), b.types, targets[i]); result.Failures != nil {
			t.Fatalf("from %s, step %d:\n%v\n%s", side, i+1, result.Failures, result.Log)
		}
	}
}

func TestNiFiAndRunnelShareACache(t *testing.T) {
	b := newBench(t)
	for host, serve := range map[string]func(*testing.T, *component.Type, bool) string{"Runnel": b.serveInRunnel, "NiFi": b.serveInNiFi} {
		for _, secure := range []bool{false, true} {
			t.Run(fmt.Sprintf("server in %s, TLS %t", host, secure), func(t *testing.T) {
				port := serve(t, cache.MapCacheServer, secure)
				b.handOver(t, port, secure, "nifi", nifitarget.New(b.Client), flowtest.Runnel())
				b.handOver(t, port, secure, "runnel", flowtest.Runnel(), nifitarget.New(b.Client))
			})
		}
	}
}

// No processor of NiFi's uses its set client, so that cannot be tried against Runnel's server.
func TestTheSetClientWorksWithNiFisServer(t *testing.T) {
	port := newBench(t).serveInNiFi(t, cache.SetCacheServer, false)
	set := start(t, cache.SetCacheClientService, map[string]string{"Server Hostname": "127.0.0.1", "Server Port": port}, nil).Service.(service.SetCacheClient)
	added, err := set.Add(t.Context(), "a", "b", "a")
	must(t, err)
	removed, err := set.Remove(t.Context(), "b", "c")
	must(t, err)
	has, err := set.Contains(t.Context(), "a", "b")
	must(t, err)
	if got := fmt.Sprint(added, removed, has); got != "[true true false] [true false] [true false]" {
		t.Error(got)
	}
}
