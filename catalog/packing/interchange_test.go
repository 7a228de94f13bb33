//go:build compat

package packing

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"runnel.example/runnel/internal/compat/nifitarget"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flowtest"
	"runnel.example/runnel/internal/peer/nifi"
)

// onNiFi runs a processor on NiFi, and returns what a relationship gets. out is in the form of a flow test.
func onNiFi(t *testing.T, client *nifi.Client, processor, properties, out, relationship string, inputs ...string) []engine.Sample {
	text := fmt.Sprintf("processor: %s\nproperties: {%s}\ntests:\n- name: interchange\n  out: {%s}\n  in:\n", processor, properties, out)
	for _, input := range inputs {
		text += fmt.Sprintf("  - base64: %q\n", base64.StdEncoding.EncodeToString([]byte(input)))
	}
	file := filepath.Join(t.TempDir(), "interchange"+flowtest.Suffix)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	cases, problems := flowtest.Load(file)
	if problems != nil {
		t.Fatal(problems)
	}
	result := cases[0].Run(t.Context(), plan.NewCatalog(All...), nifitarget.New(client))
	if result.Failures != nil {
		t.Fatalf("on NiFi:\n%v\n%s", result.Failures, result.Log)
	}
	return result.Rounds[0].Out[relationship]
}

// Flow tests cannot say this, since the two write different bytes.
func TestEachReadsWhatTheOtherWrites(t *testing.T) {
	peer, err := nifi.Open(t.Context(), nifitarget.Options(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := peer.Stop(); err != nil {
			t.Error(err)
		}
	})
	contents := []string{"", "a", sample(70_000)}
	eachReadableFormat(t, func(t *testing.T, format string) {
		t.Parallel()
		convert := func(mode string, inputs []string) []engine.Sample {
			return onNiFi(t, peer.Client, "CompressContent", "Mode: "+mode+", Compression Format: "+format, "success: {count: 3}", "success", inputs...)
		}
		for i, theirs := range convert("compress", contents) {
			decompressing(t, format, string(theirs.Content)).Next("success").Content(contents[i])
		}
		for i, read := range convert("decompress", compressed(t, format, contents...)) {
			if string(read.Content) != contents[i] {
				t.Errorf("NiFi read %.40q, want %.40q", read.Content, contents[i])
			}
		}
	})
	t.Run("Avro", func(t *testing.T) {
		first, second := avroFile(longs, 'a', nil, "\x02", "\x04"), avroFile(longs, 'b', nil, "\x06")
		ours := merging(t, []string{"Merge Format", "Avro"}, first, second).Next("merged").Bytes
		theirs := onNiFi(t, peer.Client, "MergeContent", "Merge Format: Avro", "merged: {}, original: {count: 2}", "merged", string(ours), second)[0].Content
		again := merging(t, []string{"Merge Format", "Avro"}, first, string(theirs)).Next("merged").Bytes
		if want := avroFile(longs, 'a', nil, "\x02", "\x04", "\x02", "\x04", "\x06", "\x06"); string(again) != want {
			t.Errorf("got %q, want %q", again, want)
		}
	})
}
