//go:build compat

package avro

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/records"
	"runnel.example/runnel/internal/compat/nifitarget"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flowtest"
	"runnel.example/runnel/internal/peer/nifi"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

const rewrite = `processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}
services:
  reader: {type: AvroReader}
  writer: {type: AvroRecordSetWriter, properties: {%s}}
tests:
  - {name: rewrites, in: {file: ours.avro}, out: {success: {}}}
`

// Flow tests cannot say this, since the two write different bytes.
func TestNiFiReadsOurFilesAndWeReadItsOwn(t *testing.T) {
	peer, err := nifi.Open(t.Context(), nifitarget.Options(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { must(peer, peer.Stop()) })
	want := slices.Repeat(sample(t), 1000)
	check := func(t *testing.T, codec, properties string, reader record.ReaderFactory) {
		t.Parallel()
		dir := t.TempDir()
		ours := must(recordtest.WriteAll(recordtest.Writer(t, RecordSetWriter, "Compression Format", codec), want[0].Schema, want))
		for name, content := range map[string][]byte{"ours.avro": ours.Content, "a.test.yaml": fmt.Appendf(nil, rewrite, properties)} {
			must(name, os.WriteFile(filepath.Join(dir, name), content, 0o600))
		}
		cases, _ := flowtest.Load(filepath.Join(dir, "a.test.yaml"))
		result := cases[0].Run(t.Context(), plan.NewCatalog(Reader, RecordSetWriter, records.ConvertRecord), nifitarget.New(peer.Client))
		if strings.Contains(result.Log, "NoClassDefFoundError: org/tukaani/xz") {
			t.Skip("this NiFi cannot load its xz library")
		} else if result.Failures != nil {
			t.Fatalf("on NiFi:\n%v\n%s", result.Failures, result.Log)
		}
		theirs := recordtest.NewInput(result.Rounds[0].Out["success"][0].Content, "avro.schema", everyType)
		if _, got, err := recordtest.ReadAll(reader, theirs, record.ReadOptions{}); err != nil || !slices.EqualFunc(got, want, record.Record.Equal) {
			t.Errorf("%d records, %v: %.500s", len(got), err, recordtest.Lines(got))
		}
	}
	for codec := range codecNames {
		t.Run(codec, func(t *testing.T) { check(t, codec, "Compression Format: "+codec, recordtest.Reader(t, Reader)) })
	}
	t.Run("bare", func(t *testing.T) { check(t, noCompression, "Schema Write Strategy: no-schema", bareReader(t)) })
}
