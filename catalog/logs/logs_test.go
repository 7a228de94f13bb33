package logs

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/records"
	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", append(All, records.ConvertRecord, jsonrecord.JsonRecordSetWriter)...)
}

const appLog = "%{TIMESTAMP_ISO8601:time} %{LOGLEVEL:level} \\[%{DATA:thread}\\] %{NOTSPACE:class} %{GREEDYDATA:message}"

// samples have a usual line for each reader.
var samples = []struct {
	name       string
	service    *component.Type
	properties []string
	line       string
}{
	{"grok", GrokReader, []string{"Grok Expressions", appLog},
		"2027-01-02 15:04:05,123 WARN [worker thread-12] com.example.orders.Checkout payment for order 81723 took 1280 ms, which is more than is allowed"},
	{"apache", GrokReader, []string{"Grok Expressions", "%{COMBINEDAPACHELOG}"},
		`203.0.113.17 - ann [02/Jan/2027:15:04:05 +0100] "GET /shop/items/81723?ref=mail HTTP/1.1" 200 5120 "https://example.com/shop" "Mozilla/5.0 (X11; Linux x86_64)"`},
	{"syslog", SyslogReader, nil, "<34>Jan  2 15:04:05 gate.example.com sshd[4721]: Accepted publickey for ann from 203.0.113.17 port 50122"},
	{"5424", Syslog5424Reader, nil, `<165>1 2027-01-02T15:04:05.003Z gate.example.com orders 4721 PAID [order@32473 id="81723" shop="north"] the payment was accepted`},
	{"cef", CEFReader, nil, "CEF:0|Example|Gate|1.0|42|Port scan|5|src=203.0.113.17 dst=10.0.0.5 spt=50122 dpt=22 rt=1798898645250 act=blocked msg=Too many attempts tries=12"},
}

func read(t testing.TB, f record.ReaderFactory, content string, opts record.ReadOptions) string {
	t.Helper()
	_, got, err := recordtest.ReadAll(f, recordtest.NewInput(content), opts)
	if err != nil {
		return "error: " + err.Error()
	}
	return recordtest.Lines(got)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, s := range samples {
		f := recordtest.Reader(t, s.service, s.properties...)
		want := read(t, f, s.line+"\n"+s.line, record.ReadOptions{})
		if strings.Count(want, "}\n") != 2 {
			t.Fatalf("%s: %s", s.name, want)
		}
		for _, layout := range []string{"\ufeffL\nL\n", "L\r\nL\r\n", "L\rL\r", "\n \nL\n\n\t\nL\n\n"} {
			if got := read(t, f, strings.ReplaceAll(layout, "L", s.line), record.ReadOptions{}); got != want {
				t.Errorf("%s, %q: got %s", s.name, layout, got)
			}
		}
		utf16 := strings.Join(strings.Split(s.line, ""), "\x00") + "\x00"
		for content, line := range map[string]string{s.line + "\n" + s.line + "\xe9": "line 2", utf16: "line 1", "\xff\xfe" + utf16: "line 1"} {
			if got := read(t, f, content, record.ReadOptions{}); !strings.Contains(got, line) || !strings.Contains(strings.ReplaceAll(got, " ", ""), "CharacterSet") {
				t.Errorf("%s: got %s", s.name, got)
			}
		}
	}
}

func TestSyslogKeepsToItsCharacterSet(t *testing.T) {
	f := recordtest.Reader(t, SyslogReader, "Character Set", "ISO-8859-1")
	if got := read(t, f, "<1>1 - h caf\xe9", record.ReadOptions{}); !strings.Contains(got, "body=café") {
		t.Error(got)
	}
}

func TestLinesAreCutAlikeInAnyChunks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[aé\r\n]{0,40}`).Draw(t, "text")
		want := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
		if want[len(want)-1] == "" {
			want = want[:len(want)-1]
		}
		l := newLines(iotest.HalfReader(strings.NewReader(text)), rapid.Int64Range(0, 8).Draw(t, "size"), errNotUTF8)
		var got []string
		line, err := l.next()
		for ; err == nil; line, err = l.next() {
			got = append(got, line)
		}
		if !errors.Is(err, io.EOF) || !slices.Equal(got, want) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestAppendingLosesNoLine(t *testing.T) {
	f := recordtest.Reader(t, GrokReader, "Grok Expressions", "^%{LOGLEVEL:level} %{GREEDYDATA:message}")
	line := rapid.SampledFrom([]string{"INFO a", "WARN b Caused by: c", "INFO d\u2028e", "more", "x.BadException: f", "\tat g", "Caused by: h"})
	rapid.Check(t, func(t *rapid.T) {
		text := "INFO first\n" + strings.Join(rapid.SliceOfN(line, 1, 12).Draw(t, "lines"), "\n")
		_, got, err := recordtest.ReadAll(f, recordtest.NewInput(text), record.ReadOptions{})
		var raws, parts []string
		for _, r := range got {
			raws, parts = append(raws, r.Get(rawField).Text()), append(parts, r.Get("level").Text()+" "+r.Get("message").Text())
			if trace := r.Get(traceField); !trace.IsNull() {
				parts = append(parts, trace.Text())
			}
		}
		if err != nil || strings.Join(raws, "\n") != text || strings.Join(parts, "\n") != text || len(got) != strings.Count(text, "INFO")+strings.Count(text, "WARN") {
			t.Fatalf("got %s%v", recordtest.Lines(got), err)
		}
	})
}

func TestAGivenSchema(t *testing.T) {
	given := []string{"Schema Access Strategy", "schema-text-property", "Schema Text",
		`{"type": "record", "name": "r", "fields": [{"name": "n", "type": "int"}, {"name": "msg", "type": "string", "aliases": ["text"]}]}`}
	grok := recordtest.Reader(t, GrokReader, append(given, "Grok Expressions", "^%{WORD:text} %{WORD:extra} %{WORD:n}")...)
	cef := recordtest.Reader(t, CEFReader, given...)
	only := record.ReadOptions{Only: func(name string) bool { return name == "msg" }}
	for _, c := range []struct {
		f             record.ReaderFactory
		content, want string
		opts          record.ReadOptions
	}{
		{grok, "a b x", "msg=a", only},
		{grok, "a b x", "{n=x, msg=a, extra=b}", record.ReadOptions{KeepUnknown: true, KeepUnfit: true}},
		{grok, "-\na b 1", "line 1: it does not match Grok Expressions", record.ReadOptions{}},
		{grok, "a b 1\n-", `record 1, line 1: field "n": it is no string`, record.ReadOptions{}},
		{cef, "CEF:0|||||||n=x msg=a", "msg=a", only},
		{cef, "CEF:0|||||||n=x spt=1", "severity=, spt=1}", record.ReadOptions{KeepUnknown: true, KeepUnfit: true}},
		{cef, "CEF:0|||||||n=7.9 msg=a", `record 1, line 1: field "n"`, record.ReadOptions{}},
		{grok, "a b 1\n\na b x", `record 2, line 3: field "n"`, record.ReadOptions{}},
		{cef, "CEF:0|||||||spt= n=1", `line 1: field "spt": it is empty; set Accept Empty Extensions`, record.ReadOptions{}},
		{cef, "\nhello", "record 1, line 2: the line is no CEF event", record.ReadOptions{}},
		{cef, "CEF:0|||||||n=7", `field "msg": it has no value`, record.ReadOptions{}},
	} {
		if got := read(t, c.f, c.content, c.opts); !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.content, got, c.want)
		}
	}
}

func TestPatternsFromAFileAndExpressionsFromAURL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "%{ID:id}\r\n") }))
	defer server.Close()
	path := filepath.Join(t.TempDir(), "patterns")
	if err := os.WriteFile(path, []byte("\ufeffID\t#\\d+\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	f := recordtest.Reader(t, GrokReader, "Grok Patterns", path, "Grok Expressions", server.URL)
	if got := read(t, f, "see #12", record.ReadOptions{}); !strings.HasPrefix(got, "{id=#12,") {
		t.Error(got)
	}
}

func TestConformance(t *testing.T) {
	recordtest.Expected(t, "grok", func(t *testing.T, c recordtest.Case) record.ReaderFactory {
		expression, _ := c.Options["expression"].(string)
		return recordtest.Reader(t, GrokReader, "Grok Expressions", expression)
	})
	plain := recordtest.Reader(t, GrokReader, "Grok Expressions", "%{TIMESTAMP_ISO8601:time} %{LOGLEVEL:level} %{GREEDYDATA:message}")
	for _, path := range recordtest.SharedFiles(t, "grok/*.log") {
		in := recordtest.ReadFile(t, path)
		_, got, err := recordtest.ReadAll(plain, in, record.ReadOptions{})
		traces := strings.Count(recordtest.Lines(got), "stackTrace=org.")
		if err != nil || len(got) != 1+bytes.Count(in.Content, []byte("\n2016-")) || traces != bytes.Count(in.Content, []byte("\norg.")) {
			t.Errorf("%s: %d records, %d traces, %v", path, len(got), traces, err)
		}
	}
	own := recordtest.Reader(t, GrokReader, "Grok Patterns", recordtest.SharedFiles(t, "grok/grok_patterns.txt")[0], "Grok Expressions", "%{LINE}")
	if got := read(t, own, "2027-01-02T15:04:05Z gate cron[7]: ran", record.ReadOptions{}); !strings.Contains(got, "logsource=gate, program=cron, pid=7, message= ran") {
		t.Error(got)
	}
	for _, service := range []*component.Type{SyslogReader, Syslog5424Reader} {
		for _, path := range recordtest.SharedFiles(t, "syslog/*") {
			content := string(recordtest.ReadFile(t, path).Content)
			got := read(t, recordtest.Reader(t, service), content, record.ReadOptions{})
			if strings.Contains(path, "error") {
				if !strings.HasPrefix(got, "error: record 2, line 2") {
					t.Errorf("%s: %s", path, got)
				}
			} else if strings.Count(got, "hostname=loggregator") != strings.Count(content, "<14>") {
				t.Errorf("%s: %s", path, got)
			}
		}
	}
}

func drain(t testing.TB, f record.ReaderFactory, in record.Input) (count int) {
	r, err := f.NewReader(t.Context(), in, record.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	for batch, err := range record.Batches(r) {
		if err != nil {
			t.Fatal(err)
		}
		count += len(batch)
	}
	return count
}

func TestRecordsCostNoAllocation(t *testing.T) {
	const lines = 5000
	for _, s := range samples {
		f, in := recordtest.Reader(t, s.service, s.properties...), recordtest.NewInput(strings.Repeat(s.line+"\n", lines))
		count := 0
		if allocations := testing.AllocsPerRun(2, func() { count = drain(t, f, in) }); count != lines || allocations > lines/20 {
			t.Errorf("%s: %d records, %v allocations", s.name, count, allocations)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, s := range samples {
		for name, lines := range map[string]int{"one": 1, "many": 10_000} {
			b.Run(s.name+"/"+name, func(b *testing.B) {
				f, in := recordtest.Reader(b, s.service, s.properties...), recordtest.NewInput(strings.Repeat(s.line+"\n", lines))
				b.SetBytes(in.Size())
				b.ReportAllocs()
				for b.Loop() {
					drain(b, f, in)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*lines), "ns/record")
			})
		}
	}
}

// Whatever the content, each reader gives records or says which line is wrong.
func FuzzReaders(f *testing.F) {
	var readers []record.ReaderFactory
	for _, s := range samples {
		readers = append(readers, recordtest.Reader(f, s.service, s.properties...))
		f.Add(s.line + "\r\nx.BadError: a\n\tat b")
		f.Add(s.line + ` a\=b end=Jan 02 15:04:05 CET a=1 a=2`)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, reader := range readers {
			_, _, err := recordtest.ReadAll(reader, recordtest.NewInput(content), record.ReadOptions{})
			if bad, ok := errors.AsType[*record.Malformed](err); err != nil && (!ok || bad.Line == 0) {
				t.Fatal(err)
			}
		}
	})
}
