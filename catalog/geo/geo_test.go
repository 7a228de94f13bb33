package geo

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/maxmind/mmdbwriter"
	mm "github.com/maxmind/mmdbwriter/mmdbtype"

	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/lookup"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/record"
)

var update = flag.Bool("update", false, "write testdata/city.mmdb again")

func TestMain(m *testing.M) {
	lookUpHost = func(_ context.Context, _, name string) ([]netip.Addr, error) {
		if name == "bern.test" {
			return []netip.Addr{netip.MustParseAddr("2001:db8::1"), netip.MustParseAddr("::ffff:192.0.2.1")}, nil
		}
		return nil, errors.New("no such host")
	}
	os.Exit(m.Run())
}

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", slices.Concat(All, lookup.All, csv.All, jsonrecord.All)...)
}

func named(name, code string) mm.Map {
	return mm.Map{"names": mm.Map{"en": mm.String(name), "de": mm.String("anders")}, "iso_code": mm.String(code)}
}

// The networks are those set aside for documentation, and the facts are made up.
var cities = map[string]mm.Map{
	"192.0.2.0/24": {
		"city": mm.Map{"names": mm.Map{"en": mm.String("Bern")}}, "country": named("Switzerland", "CH"), "postal": mm.Map{"code": mm.String("03001")},
		"continent": mm.Map{"names": mm.Map{"en": mm.String("Europe")}}, "subdivisions": mm.Slice{named("Canton of Bern", "BE")},
		"location": mm.Map{"latitude": mm.Float64(46.948), "longitude": mm.Float64(7), "accuracy_radius": mm.Uint16(20), "time_zone": mm.String("Europe/Zurich")},
	},
	"2001:db8::/32": {"country": named("France", "FR")},
}

func build(t testing.TB, kind string, ipVersion int, networks map[string]mm.Map) []byte {
	tree, err := mmdbwriter.New(mmdbwriter.Options{DatabaseType: kind, IPVersion: ipVersion, BuildEpoch: 1, IncludeReservedNetworks: true, Languages: []string{"en"}})
	if err != nil {
		t.Fatal(err)
	}
	for cidr, facts := range networks {
		_, network, _ := net.ParseCIDR(cidr)
		err = errors.Join(err, tree.Insert(network, facts))
	}
	var out bytes.Buffer
	if _, failed := tree.WriteTo(&out); err != nil || failed != nil {
		t.Fatal(err, failed)
	}
	return out.Bytes()
}

// oldFile is old enough to be read without a wait.
func oldFile(t testing.TB, data []byte) string {
	path, then := filepath.Join(t.TempDir(), "test.mmdb"), time.Unix(1e9, 0)
	if err := errors.Join(os.WriteFile(path, data, 0o600), os.Chtimes(path, then, then)); err != nil {
		t.Fatal(err)
	}
	return path
}

func cityFile(t testing.TB) string { return oldFile(t, build(t, "GeoIP2-City", 6, cities)) }

func TestTheFlowTestsDatabaseIsCurrent(t *testing.T) {
	const path = "testdata/city.mmdb"
	want := build(t, "GeoIP2-City", 6, cities)
	if *update {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); !bytes.Equal(got, want) {
		t.Errorf("run this test with -update: %v", err)
	}
}

func TestWaysToWriteAnAddress(t *testing.T) {
	run := componenttest.New(t, GeoEnrichIP, "MaxMind Database File", cityFile(t), "IP Address Attribute", "ip", "Log Level", "debug")
	for text, country := range map[string]string{
		" 192.0.2.1 ": "CH", "::ffff:192.0.2.1": "CH", "bern.test": "CH", "[2001:db8::1]": "FR", "2001:DB8::1%eth0": "FR",
		"other.test": "", "192.0.2": "", "192.0.2.256": "", "192.0.2.01": "", "192.0.2.1:80": "", "not one": "", "": "",
	} {
		run.Enqueue("", "ip", text)
		if run.Drain(); country == "" {
			run.Next("not found").Attr("ip", text)
		} else {
			run.Next("found").Attr("ip.geo.country.isocode", country)
		}
	}
	if log := strings.Join(run.Logs(), "\n"); strings.Count(log, "cannot be resolved") != 1 {
		t.Errorf("only other.test should have failed to resolve:\n%s", log)
	}
}

func lookupIn(t *testing.T, path string, properties ...string) *componenttest.Run {
	return componenttest.New(t, lookup.LookupRecord, "ip", "/ip", "Result RecordPath", "/", "Record Result Contents", "record-fields").
		Service("Record Reader", csv.CSVReader).Service("Record Writer", jsonrecord.JsonRecordSetWriter, "Suppress Null Values", "always-suppress").
		Service("Lookup Service", IPLookup, append(properties, "MaxMind Database File", path)...)
}

func TestTheOtherDatabases(t *testing.T) {
	for _, c := range []struct {
		kind, property string
		facts          mm.Map
		want           string
	}{
		{"GeoIP2-ISP", "Lookup ISP", mm.Map{"isp": mm.String("a"), "organization": mm.String("b"), "autonomous_system_number": mm.Uint32(4200000000), "autonomous_system_organization": mm.String("c")},
			`"isp":{"name":"a","organization":"b","asn":4200000000,"asnOrganization":"c"}`},
		{"GeoIP2-Domain", "Lookup Domain Name", mm.Map{"domain": mm.String("a.test")}, `"domainName":"a.test"`},
		{"GeoIP2-Connection-Type", "Lookup Connection Type", mm.Map{"connection_type": mm.String("Cable/DSL")}, `"connectionType":"CABLE_DSL"`},
		{"GeoIP2-Anonymous-IP", "Lookup Anonymous IP Information", mm.Map{"is_anonymous": mm.Bool(true), "is_tor_exit_node": mm.Bool(true)},
			`"anonymousIp":{"anonymous":true,"anonymousVpn":false,"hostingProvider":false,"publicProxy":false,"torExitNode":true}`},
	} {
		path := oldFile(t, build(t, c.kind, 4, map[string]mm.Map{"192.0.2.0/24": c.facts}))
		run := lookupIn(t, path, "Lookup Geo Enrichment", "false", c.property, "true")
		run.Enqueue("ip\n192.0.2.1\n2001:db8::1\n")
		run.Drain()
		run.Next("success").Content(`[{"ip":"192.0.2.1",` + c.want + `},{"ip":"2001:db8::1"}]`)

		if err := lookupIn(t, path, c.property, "true").TryStart(); !strings.Contains(fmt.Sprint(err), "Lookup Geo Enrichment needs one of the type City") {
			t.Errorf("%s: %v", c.kind, err)
		}
	}
}

func TestHalfADatabaseIsRefused(t *testing.T) {
	data := build(t, "GeoIP2-City", 6, cities)
	if err := lookupIn(t, oldFile(t, data[:len(data)/2])).TryStart(); !strings.Contains(fmt.Sprint(err), "not a whole") {
		t.Error(err)
	}
}

func enrichCSV(t testing.TB, properties ...string) *componenttest.Run {
	return componenttest.New(t, GeoEnrichIPRecord, append(properties, "MaxMind Database File", cityFile(t), "IP Address Record Path", "/ip", "City Record Path", "/city")...).
		Service("Record Reader", csv.CSVReader).Service("Record Writer", csv.CSVRecordSetWriter)
}

func TestManyUnknownAddressesAreLoggedOnce(t *testing.T) {
	run, n := enrichCSV(t), 2*record.BatchSize
	run.Enqueue("ip\n" + strings.Repeat("-\n", n) + "192.0.2.1\n")
	run.Drain()
	run.Next("found").Attr("record.count", fmt.Sprint(n+1))
	if log := strings.Join(run.Logs(), "\n"); strings.Count(log, "WARN") != 1 || !strings.Contains(log, fmt.Sprint("records=", n)) {
		t.Error(log)
	}
}

func TestAMalformedFlowFileStaysQueued(t *testing.T) {
	run := enrichCSV(t)
	run.Enqueue("ip\n192.0.2.1\n\"")
	run.Drain()
	if run.None("found", "not found", "original"); run.Queued() != 1 {
		t.Errorf("%d are queued", run.Queued())
	}
}

func BenchmarkGeoEnrichIPRecord(b *testing.B) {
	const records = 100_000
	run, input := enrichCSV(b, "Country Record Path", "/country").Start(), "ip\n"+strings.Repeat("192.0.2.77\n", records)
	b.ReportAllocs()
	for b.Loop() {
		run.Enqueue(input)
		run.Drain()
		run.Next("found")
	}
	b.ReportMetric(float64(records*b.N)/b.Elapsed().Seconds(), "records/s")
}
