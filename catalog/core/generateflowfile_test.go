package core

import (
	"bytes"
	"compress/flate"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"testing"

	"runnel.example/runnel/component/componenttest"
)

func TestGeneratedContentHasItsSizeAndRepeatsUnlessUnique(t *testing.T) {
	for _, size := range []int{13, 64 << 10, 64<<10 + 1, maxKeptContent + 5} {
		for _, unique := range []bool{false, true} {
			run := componenttest.New(t, GenerateFlowFile,
				"File Size", strconv.Itoa(size)+" B", "Batch Size", "2", "Unique FlowFiles", strconv.FormatBool(unique))
			run.Drain()
			first, second := run.Next("success").Bytes, run.Next("success").Bytes
			run.None("success")
			if len(first) != size || len(second) != size || bytes.Equal(first, second) == unique {
				t.Errorf("size %d, unique %t: got %d and %d bytes, equal: %t", size, unique, len(first), len(second), bytes.Equal(first, second))
			}
			if rest := bytes.Trim(first, textAlphabet); len(rest) > 0 {
				t.Errorf("the text has %q", rest[0])
			}
		}
	}
}

func TestNoiseUsesEverySymbolAndDoesNotRepeat(t *testing.T) {
	const size = 200_000
	for text, symbols := range map[bool]int{true: len(textAlphabet), false: 256} {
		var content, packed bytes.Buffer
		packer, _ := flate.NewWriter(&packed, flate.BestSpeed)
		if err := errors.Join(noise{seed: 1, text: text}.write(t.Context(), io.MultiWriter(&content, packer), size), packer.Close()); err != nil {
			t.Fatal(err)
		}
		seen := map[byte]bool{}
		for _, b := range content.Bytes() {
			seen[b] = true
		}
		if len(seen) != symbols || packed.Len() < size*8/10 || bytes.Count(content.Bytes(), content.Bytes()[:16]) != 1 {
			t.Errorf("text %t: %d symbols, and %d bytes once compressed", text, len(seen), packed.Len())
		}
	}
}

func TestHugeContentStopsWithTheProcessor(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := (noise{}).write(ctx, io.Discard, 1<<50); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestGenerateEvaluatesOnceForEachBatch(t *testing.T) {
	run := componenttest.New(t, GenerateFlowFile, "generate-ff-custom-text", "${UUID()}", "id", "${UUID()}", "Batch Size", "2")
	run.Drain()
	first := run.Next("success")
	run.Next("success").Content(string(first.Bytes)).Attr("id", first.Attributes["id"])
	run.Drain()
	if later := run.Next("success"); bytes.Equal(later.Bytes, first.Bytes) || later.Attributes["id"] == first.Attributes["id"] {
		t.Errorf("the second batch repeats the first: %q and %v", later.Bytes, later.Attributes)
	}
}

func TestGenerateRefusesASizeThatComesOutWrong(t *testing.T) {
	err := componenttest.New(t, GenerateFlowFile, "File Size", "${literal('much')}").TryStart()
	if err == nil || !strings.Contains(err.Error(), `"much" is not a data size`) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkNoise(b *testing.B) {
	b.SetBytes(1 << 10)
	for b.Loop() {
		_ = noise{text: true}.write(b.Context(), io.Discard, 1<<10)
	}
}
