package flowio_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/flow/internal/flowtest"
)

func file(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func read(t testing.TB, data []byte, catalog flow.Catalog) *flow.Document {
	t.Helper()
	d, err := flowio.Read("flow", data, catalog)
	if err != nil {
		t.Fatalf("%v\nin\n%s", err, data)
	}
	return d
}

func write(t testing.TB, d *flow.Document, format flowio.Format, catalog flow.Catalog) []byte {
	t.Helper()
	data, _, err := flowio.Write(d, format, catalog)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	for _, path := range []string{"testdata/orders.yaml", "testdata/unusual.json"} {
		clean := file(t, path)
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(clean)
		if err != nil {
			t.Fatal(err)
		}
		for name, data := range map[string][]byte{
			"BOM":         append([]byte("\ufeff"), clean...),
			"CRLF":        bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n")),
			"UTF-16":      utf16,
			"blank lines": fmt.Appendf(nil, "\n\n%s\n\n", clean),
		} {
			if changes := flow.Diff(read(t, clean, flowtest.Catalog), read(t, data, flowtest.Catalog), flowtest.Catalog); changes != nil {
				t.Errorf("%s with %s:\n%s", path, name, changes)
			}
		}
	}
}

func TestOtherFormsAreNamed(t *testing.T) {
	for data, want := range map[string]string{
		"\x1f\x8b\x08":                       "f: a compressed file, such as flow.json.gz or flow.xml.gz, is not supported",
		"<?xml version=\"1.0\"?><template/>": "f: XML, such as a NiFi 1.x template or flow.xml, is not supported",
		"# c\nMiNiFi Config Version: 3\n":    "f: MiNiFi's config.yml is not supported",
		"name: a\ncomments: caf\xe9":         "f:2: the file is not UTF-8 text",
		"// mine\n{\"flowContents\": {}}":    "f: the file is JSON that starts with a comment",
		"/* a\nb */ {\"flowContents\": {}}":  "f: the file is JSON that starts with a comment",
		"# mine\n{\"flowContents\": {}}":     "f: the file is JSON that starts with a comment",
		" \n":                                "f: the file is empty",
		"name: a\nnane: b":                   `f:2: group "a": unknown key "nane"`,
	} {
		if _, err := flowio.Read("f", []byte(data), nil); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := flowio.Load("testdata/absent.json", nil); !strings.HasPrefix(fmt.Sprint(err), "testdata/absent.json: ") {
		t.Errorf("got %v", err)
	}
}

func TestSecretsAreNeverWritten(t *testing.T) {
	d := flowtest.YAML(t, `
parameters: {token: {value: hunter1, sensitive: true}}
services: {TLS: {type: StandardSSLContextService, properties: {Keystore Password: "hunter2#{token}"}}}
remoteGroups: {Far: {proxyPassword: hunter3}}
processors:
  Old: {type: InvokeHTTP, properties: {Basic Authentication Password: hunter4, X-Key: {value: hunter5, sensitive: true}}}
  Good: {type: InvokeHTTP, properties: {Request Password: "#{token}"}}
  Theirs: {type: com.example.Theirs, properties: {key: {value: hunter6, sensitive: true}}}
`)
	for _, format := range []flowio.Format{flowio.JSON, flowio.YAML} {
		data, omissions, err := flowio.Write(d, format, flowtest.Catalog)
		if err != nil || bytes.Contains(data, []byte("hunter")) || !bytes.Contains(data, []byte("#{token}")) {
			t.Errorf("%s: %v\n%s", format, err, data)
		}
		const want = `service "TLS": the sensitive value of "Keystore Password" is left out`
		if len(omissions) != 6 || !strings.Contains(fmt.Sprint(omissions), want) {
			t.Errorf("%s: omitted %q", format, omissions)
		}
	}
	if value, _ := flowtest.Find[*flow.Processor](t, d, "Theirs").Properties.Get("key"); value != "hunter6" {
		t.Error("writing changed the document")
	}
}

func TestFunnelsAreNamedByTheirNeighbours(t *testing.T) {
	d := read(t, []byte("funnels: {F: {to: B}}\nprocessors: {A: {type: x.A, to: F}, B: {type: x.B}}"), nil)
	flowtest.Find[*flow.Connection](t, d, "A -[success]-> funnel before B")
	flowtest.Find[*flow.Connection](t, d, "funnel after A -> B")
	if got := d.Describe(flowtest.Find[*flow.Funnel](t, d, "funnel")); got != `funnel "funnel after A"` {
		t.Errorf("got %s", got)
	}
}
