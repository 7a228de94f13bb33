package packing

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/s2"

	"runnel.example/runnel/catalog/internal/codec"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

const snappyHeader = "\x82SNAPPY\x00\x00\x00\x00\x01\x00\x00\x00\x01"

func buffered(content string) *bufio.Reader { return bufio.NewReader(strings.NewReader(content)) }

// sample is seeded text that compresses somewhat.
func sample(size int) string {
	random := rand.New(rand.NewPCG(1, uint64(size)))
	var text strings.Builder
	for text.Len() < size {
		fmt.Fprintf(&text, "line %d é%x\n", random.IntN(100), random.Uint32())
	}
	return text.String()[:size]
}

func compressed(t testing.TB, format string, contents ...string) (results []string) {
	run := componenttest.New(t, CompressContent, "Compression Format", format)
	for _, content := range contents {
		run.Enqueue(content)
	}
	run.Drain()
	for range contents {
		results = append(results, string(run.Next("success").Bytes))
	}
	return results
}

func decompressing(t testing.TB, format string, contents ...string) *componenttest.Run {
	run := componenttest.New(t, CompressContent, "Mode", "decompress", "Compression Format", format)
	for _, content := range contents {
		run.Enqueue(content)
	}
	run.Drain()
	return run
}

func eachReadableFormat(t *testing.T, test func(t *testing.T, format string)) {
	for _, c := range codec.All {
		if c.Decode != nil {
			t.Run(c.Name, func(t *testing.T) { test(t, c.Name) })
		}
	}
}

func TestRoundTripWithReusedCoders(t *testing.T) {
	contents := []string{"", "a", sample(120_000), "", sample(1000), strings.Repeat("\x00", 300_000), sample(64 << 10)}
	eachReadableFormat(t, func(t *testing.T, format string) {
		run := decompressing(t, format, compressed(t, format, contents...)...)
		for _, content := range contents {
			run.Next("success").Content(content)
		}
	})
}

func TestEveryLevel(t *testing.T) {
	content := sample(5000)
	for _, format := range []string{"gzip", "deflate", "xz-lzma2", "zstd", "brotli"} {
		var results []string
		for level := range 10 {
			run := componenttest.New(t, CompressContent, "Compression Format", format, "Compression Level", fmt.Sprint(level))
			run.Enqueue(content)
			run.Drain()
			results = append(results, string(run.Next("success").Bytes))
		}
		if len(results[9]) > len(results[0]) {
			t.Errorf("%s: level 9 gives %d bytes, and level 0 %d", format, len(results[9]), len(results[0]))
		}
		run := decompressing(t, format, results...)
		for range results {
			run.Next("success").Content(content)
		}
	}
}

func TestJoinedStreamsAreReadWholeOrRefused(t *testing.T) {
	eachReadableFormat(t, func(t *testing.T, format string) {
		joined := strings.Join(compressed(t, format, "one ", "", "two"), "")
		run := decompressing(t, format, joined)
		if slices.Contains([]string{"deflate", "lzma", "brotli"}, format) {
			run.Next("failure").Content(joined)
		} else {
			run.Next("success").Content("one two")
		}
	})
}

func TestEveryTruncationFails(t *testing.T) {
	// These formats have no end mark, so their header alone is valid.
	headers := map[string]int{"snappy": len(snappyHeader), "snappy framed": 10}
	eachReadableFormat(t, func(t *testing.T, format string) {
		whole := compressed(t, format, sample(40))[0]
		run := decompressing(t, format, whole+"and then some other data", whole+"x", "plain text, not compressed")
		for cut := range len(whole) {
			if cut == 0 || cut != headers[format] {
				run.Enqueue(whole[:cut], "cut", fmt.Sprint(cut, " of ", len(whole)))
			}
		}
		run.Enqueue(whole)
		run.Drain()
		passed := run.All("success")
		for _, out := range passed[:len(passed)-1] {
			t.Errorf("passed with %d bytes, cut at %q", len(out.Bytes), out.Attributes["cut"])
		}
		passed[len(passed)-1].Content(sample(40))
		for _, out := range run.All("failure") {
			out.Reason("cannot decompress the content as " + format)
		}
	})
}

func TestDamageFailsOrIsHarmless(t *testing.T) {
	content := sample(40)
	eachReadableFormat(t, func(t *testing.T, format string) {
		whole := compressed(t, format, content)[0]
		var damaged []string
		for at := range len(whole) {
			data := []byte(whole)
			data[at] ^= 1 << (at % 3)
			damaged = append(damaged, string(data))
		}
		run := decompressing(t, format, damaged...)
		if run.Queued() > 0 {
			t.Errorf("some went nowhere: %.500q", run.Logs())
		}
		if !slices.Contains([]string{"snappy", "lzma", "brotli"}, format) {
			for _, out := range run.All("success") {
				out.Content(content)
			}
		}
	})
}

func TestLargeWindowsAreRefused(t *testing.T) {
	decompressing(t, "zstd", "\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00").Next("failure").Reason("exceed")
	decompressing(t, "lzma", "\x5d\x00\x00\x00\x40"+strings.Repeat("\xff", 8)+"\x00\x00\x00\x00\x00").Next("failure").Reason("exceeds")
	decompressing(t, "snappy", snappyHeader+"\x7f\x00\x00\x00").Next("failure").Reason("more than 128 MB")
	decompressing(t, "snappy", "\xff\xff\xff\xff\x07").Next("failure").Reason("more than 128 MB")
}

func TestExpansionIsLimited(t *testing.T) {
	for size, want := range map[int64]int64{1: 1 << 30, 1 << 20: 2000 << 20, 1 << 30: 1 << 40, 1 << 62: 1 << 40} {
		if got := codec.MaxExpansion.Limit(size); got != want {
			t.Errorf("%d bytes may become %d, want %d", size, got, want)
		}
	}
	tight := component.Transform("test.Tight", "", func(s *component.Spec) component.TransformFunc {
		return declareCompressContent(s, codec.Expansion{Ratio: 5, Least: 100_000, Most: 300_000})
	})
	eachReadableFormat(t, func(t *testing.T, format string) {
		fits, tooDense, plain, tooLarge := strings.Repeat("x", 100_000), strings.Repeat("x", 100_001), sample(300_000), sample(300_001)
		inputs := compressed(t, format, fits, tooDense, plain, tooLarge)
		run := componenttest.New(t, tight, "Mode", "decompress", "Compression Format", format)
		for _, input := range inputs {
			run.Enqueue(input)
		}
		run.Drain()
		run.Next("success").Content(fits)
		run.Next("failure").Content(inputs[1]).Reason("more than 100000 bytes")
		run.Next("success").Content(plain)
		run.Next("failure").Content(inputs[3]).Reason("more than 300000 bytes")
	})
}

func TestPaddedXZ(t *testing.T) {
	decompressing(t, "xz-lzma2", compressed(t, "xz-lzma2", "a")[0]+strings.Repeat("\x00", 16)).Next("success").Content("a")
}

func TestBareSnappyBlock(t *testing.T) {
	decompressing(t, "snappy", string(s2.EncodeSnappy(nil, []byte(sample(5000))))).Next("success").Content(sample(5000))
}

func TestCommandLineTools(t *testing.T) {
	content := sample(150_000)
	for format, command := range map[string][]string{
		"gzip": {"gzip"}, "bzip2": {"bzip2"}, "xz-lzma2": {"xz"}, "lzma": {"xz", "--format=lzma"}, "zstd": {"zstd"}, "lz4-framed": {"lz4", "-BD", "-B4"},
	} {
		t.Run(format, func(t *testing.T) {
			if _, err := exec.LookPath(command[0]); err != nil {
				t.Skip(err)
			}
			filter := func(flags, input string) string {
				cmd := exec.CommandContext(t.Context(), command[0], append(command[1:], flags)...)
				cmd.Stdin = strings.NewReader(input)
				output, err := cmd.Output()
				if err != nil {
					t.Fatal(err)
				}
				return string(output)
			}
			decompressing(t, format, filter("-c", content)).Next("success").Content(content)
			if filter("-dc", compressed(t, format, content)[0]) != content {
				t.Error("the tool reads something else")
			}
		})
	}
}

func BenchmarkCompressSmallContent(b *testing.B) {
	for _, c := range codec.All {
		b.Run(c.Name, func(b *testing.B) {
			run, content := componenttest.New(b, CompressContent, "Compression Format", c.Name).Start(), sample(1000)
			for range b.N {
				run.Enqueue(content)
			}
			b.ReportAllocs()
			b.ResetTimer()
			run.Drain()
		})
	}
}
