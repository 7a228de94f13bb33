package cache

import (
	"net"
	"slices"
	"strconv"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/catalog/lookup"
	"runnel.example/runnel/catalog/recordedit"
	"runnel.example/runnel/catalog/ssl"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/freeport"
	"runnel.example/runnel/record"
)

func TestFlows(t *testing.T) {
	t.Setenv(listen.AddressVariable, "127.0.0.1")
	compat.Run(t, "testdata", slices.Concat(All, csv.All, []*component.Type{lookup.LookupAttribute, recordedit.DeduplicateRecord})...)
}

func TestConformance(t *testing.T) { componenttest.Conformance(t, All...) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func freePort(t *testing.T) string {
	port, err := freeport.Find()
	must(t, err)
	return strconv.Itoa(port)
}

// configure gives every property that names a service the one that is used.
func configure(typ *component.Type, used *component.Instance, properties ...string) (*component.Instance, []*component.Problem) {
	config := component.Config{Properties: map[string]string{}, Services: func(string) (*component.Instance, error) { return used, nil }}
	for pair := range slices.Chunk(properties, 2) {
		config.Properties[pair[0]] = pair[1]
	}
	return typ.Configure(config)
}

func start(t *testing.T, typ *component.Type, used *component.Instance, properties ...string) *component.Instance {
	t.Helper()
	instance, problems := configure(typ, used, properties...)
	if problems != nil {
		t.Fatal(problems)
	}
	must(t, instance.Start(t.Context()))
	return instance
}

// pair runs a server and its client for the length of a call.
func pair(t *testing.T, server, client *component.Type, use func(client *component.Instance), properties ...string) {
	port := freePort(t)
	serving := start(t, server, nil, append(properties, "Port", port, "Listening Address", "127.0.0.1")...)
	asking := start(t, client, nil, "Server Hostname", "127.0.0.1", "Server Port", port)
	use(asking)
	must(t, asking.Stop())
	must(t, serving.Stop())
}

func TestFormerNames(t *testing.T) {
	types := plan.NewCatalog(All...)
	for name, want := range map[string]*component.Type{
		"server.map.DistributedMapCacheServer": MapCacheServer, "client.DistributedMapCacheClientService": MapCacheClientService,
		"server.DistributedSetCacheServer": SetCacheServer, "client.DistributedSetCacheClientService": SetCacheClientService,
	} {
		if types.Type(distributed+name) != want {
			t.Errorf("%s is not %s", name, want.Name())
		}
	}
}

func TestASetOutlivesItsServer(t *testing.T) {
	dir := t.TempDir() + "/made/here"
	for _, want := range [][]bool{{true, true, false}, {false, true, false}} {
		pair(t, SetCacheServer, SetCacheClientService, func(client *component.Instance) {
			set := client.Service.(service.SetCacheClient)
			if added, err := set.Add(t.Context(), "kept", "removed", "kept"); err != nil || !slices.Equal(added, want) {
				t.Errorf("added %v, %v", added, err)
			}
			if removed, err := set.Remove(t.Context(), "removed", "other"); err != nil || !slices.Equal(removed, []bool{true, false}) {
				t.Errorf("removed %v, %v", removed, err)
			}
			if has, err := set.Contains(t.Context(), "kept", "removed"); err != nil || !slices.Equal(has, []bool{true, false}) {
				t.Errorf("it has %v, %v", has, err)
			}
		}, "Persistence Directory", dir)
	}
}

func TestVerificationTellsTheKindsApart(t *testing.T) {
	for _, server := range []*component.Type{MapCacheServer, SetCacheServer} {
		for _, client := range []*component.Type{MapCacheClientService, SetCacheClientService} {
			port := freePort(t)
			serving := start(t, server, nil, "Port", port, "Listening Address", "127.0.0.1")
			unstarted, _ := configure(client, nil, "Server Hostname", "127.0.0.1", "Server Port", port)
			if _, err := unstarted.Checks()[0].Run(t.Context(), nil); (err == nil) != (server.Name()[:3] == client.Name()[:3]) {
				t.Errorf("%s of %s: %v", client.Name(), server.Name(), err)
			}
			must(t, serving.Stop())
		}
	}
}

func TestTLSNeedsATrustedClient(t *testing.T) {
	const keys = "../ssl/testdata/keys/"
	provider := plan.NewCatalog(ssl.All...).Type("PEMEncodedSSLContextProvider")
	known := start(t, provider, nil, "Private Key Source", "FILES", "Private Key Location", keys+"ec-key.pem", "Certificate Chain Location", keys+"ec.pem", "Certificate Authorities", keys+"ca.pem")
	unknown := start(t, provider, nil, "Private Key Source", "UNDEFINED", "Certificate Authorities", keys+"ca.pem")
	port := freePort(t)
	serving := start(t, MapCacheServer, known, "Port", port, "Listening Address", "127.0.0.1", "SSL Context Service", "tls")
	defer func() { must(t, serving.Stop()) }()
	for _, identity := range []*component.Instance{known, unknown, nil} {
		properties := []string{"Server Hostname", "127.0.0.1", "Server Port", port}
		if identity != nil {
			properties = append(properties, "SSL Context Service", "tls")
		}
		client := start(t, MapCacheClientService, identity, properties...)
		for range 2 { // the second call finds a connection
			if err := client.Service.(service.MapCacheClient).Put(t.Context(), "k", []byte("v")); (err == nil) != (identity == known) {
				t.Errorf("known is %t: %v", identity == known, err)
			}
		}
		must(t, client.Stop())
	}
}

func TestLookupEncodesKeysAndValues(t *testing.T) {
	pair(t, MapCacheServer, MapCacheClientService, func(client *component.Instance) {
		for encoding, entry := range map[string][2]string{"ISO-8859-1": {"\xe9", "\xfc"}, "UTF-16": {"\xfe\xff\x00\xe9", "\xfe\xff\x00\xfc"}} {
			must(t, client.Service.(service.MapCacheClient).Put(t.Context(), entry[0], []byte(entry[1])))
			finder := start(t, DistributedMapCacheLookupService, client, "Distributed Cache Service", "cache", "Character Encoding", encoding).Service.(service.Finder)
			if value, err := finder.Find(t.Context(), service.Coordinates{{Key: "key", Value: record.String("é")}}, nil); err != nil || value.Text() != "ü" {
				t.Errorf("%s: %v, %v", encoding, value, err)
			}
		}
	})
}

func TestAServerThatIsAwayFailsEachFlowFileWithTheCause(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0") // which never answers
	must(t, err)
	defer listener.Close()
	for _, typ := range []*component.Type{PutDistributedMapCache, FetchDistributedMapCache} {
		run := componenttest.New(t, typ, "Cache Entry Identifier", "k").Service("Distributed Cache Service", MapCacheClientService,
			"Server Hostname", "127.0.0.1", "Server Port", strings.TrimPrefix(listener.Addr().String(), "127.0.0.1:"), "Communications Timeout", "20 millis")
		run.Enqueue("a")
		run.Drain()
		run.Next("failure").Content("a").Reason("did not answer within 20ms")
	}
}
