package lookup

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/webclient"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/record"
)

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", slices.Concat(All, csv.All, jsonrecord.All, webclient.All)...)
}

// oldFile is old enough to be read without a wait.
func oldFile(t testing.TB, content string) string {
	path, then := filepath.Join(t.TempDir(), "table"), time.Unix(1e9, 0)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path, then, then); err != nil {
		t.Fatal(err)
	}
	return path
}

func lookupCSV(t testing.TB, properties ...string) *componenttest.Run {
	return componenttest.New(t, LookupRecord, append([]string{"key", "/code"}, properties...)...).
		Service("Record Reader", csv.CSVReader).Service("Record Writer", csv.CSVRecordSetWriter)
}

func TestALateMatchWidensBothOutputs(t *testing.T) {
	run := lookupCSV(t, "Result RecordPath", "/name", "Routing Strategy", byMatch).Service("Lookup Service", KeyValues, "CH", "Switzerland")
	run.Enqueue("code\n" + strings.Repeat("XX\n", 3*record.BatchSize) + "CH\n")
	run.Drain()
	run.Next("matched").Content("code,name\nCH,Switzerland\n")
	run.Next("unmatched").Content("code,name\n" + strings.Repeat("XX,\n", 3*record.BatchSize))
	run.None("matched", "unmatched", "failure")
}

func TestARecordThatTheWriterRefusesHasItsNumberInTheInput(t *testing.T) {
	run := componenttest.New(t, LookupRecord, "key", "/code", "Routing Strategy", byMatch).Service("Lookup Service", KeyValues, "CH", "Switzerland").
		Service("Record Reader", csv.CSVReader).Service("Record Writer", csv.CSVRecordSetWriter, "Character Set", "US-ASCII")
	run.Enqueue("code\nCH\nCH\n€\n")
	run.Drain()
	run.Next("failure").Reason("record 3: the Character Set cannot hold")
}

func TestAResultThatDoesNotFitTheFieldIsKept(t *testing.T) {
	run := lookupCSV(t, "Record Update Strategy", inPlace).Service("Lookup Service", KeyValues, "1", "one", "2", "007")
	run.Enqueue("code\n1\n2\n3\n")
	run.Drain()
	run.Next("success").Content("code\none\n007\n3\n")
}

func TestATableAsPeopleSaveIt(t *testing.T) {
	for content, fault := range map[string]string{
		"\uFEFFcode,name\r\nCH,Zürich\r\n,\r\n":    "",
		"code,name,,\nCH,Zürich,,\n":               "",
		"code;name\nCH;Zürich\n":                   "CSV Format",
		"Countries\ncode,name\nCH,Zürich\n":        "Lookup Key Column",
		"code,Name\nCH,Zürich\n":                   "Lookup Value Column",
		"code,name\nCH,Z\xfcrich\n":                "Character Set",
		"\xff\xfec\x00o\x00d\x00e\x00":             "Character Set",
		"code,name\nCH,Zürich\n ,Paris\n":          "line 3: the key is blank",
		"code,name\nCH,Zürich\nCH,Bern\n":          `line 3: the key "CH" comes a second time`,
		"code,name\nCH,Zürich\nFR\n":               "line 3",
		"code,name\nCH,Zürich\nFR,\"Par":           "line 3",
		"code,name\nCH,Zürich\nFR,Paris, France\n": "line 3",
		"": "Lookup Key Column",
	} {
		run := componenttest.New(t, LookupAttribute, "name", "CH").Service("Lookup Service", CSVValues,
			"CSV File", oldFile(t, content), "Lookup Key Column", "code", "Lookup Value Column", "name", "Ignore Duplicates", "false")
		if err := run.TryStart(); (err == nil) != (fault == "") || !strings.Contains(fmt.Sprint(err), fault) {
			t.Errorf("%q: got %v, want %q", content, err, fault)
		} else if err == nil {
			run.Enqueue("")
			run.Drain()
			run.Next("matched").Attr("name", "Zürich")
		}
	}
}

func TestLookupAttributeRefusesAServiceOfRecords(t *testing.T) {
	componenttest.New(t, LookupAttribute, "a", "b").
		Service("Lookup Service", CSVRecords, "CSV File", oldFile(t, "k\n"), "Lookup Key Column", "k").Invalid("needs a StringLookupService")
}

func TestOldFlowsWithAUserSignIn(t *testing.T) {
	for want, stored := range map[string]map[string]string{
		basicLogin: {"rest-lookup-basic-auth-username": "ann"},
		tokenLogin: {"Basic Authentication Username": "ann", "Authentication Strategy": tokenLogin},
	} {
		if got := REST.CurrentProperties(stored)["Authentication Strategy"]; got != want {
			t.Errorf("%v: got %q", stored, got)
		}
	}
}

func BenchmarkLookupRecord(b *testing.B) {
	const records = 100_000
	var rows, input strings.Builder
	for i := range records {
		fmt.Fprintf(&rows, "%d,name %d,city %d\n", i, i, i%100)
		fmt.Fprintf(&input, "%d,item %d\n", i*7919%(records+records/10), i)
	}
	for name, finder := range map[string]struct {
		service         *component.Type
		path, contents  string
		otherProperties []string
	}{
		"value":  {CSVValues, "/name", wholeRecord, []string{"Lookup Value Column", "name"}},
		"fields": {CSVRecords, "/", byFields, nil},
	} {
		b.Run(name, func(b *testing.B) {
			run := lookupCSV(b, "Result RecordPath", finder.path, "Record Result Contents", finder.contents).Service("Lookup Service", finder.service,
				append(finder.otherProperties, "CSV File", oldFile(b, "code,name,city\n"+rows.String()), "Lookup Key Column", "code")...).Start()
			b.ReportAllocs()
			for b.Loop() {
				run.Enqueue("code,item\n" + input.String())
				run.Drain()
				run.Next("success")
			}
			b.ReportMetric(float64(records*b.N)/b.Elapsed().Seconds(), "records/s")
		})
	}
}
