package text

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"runnel.example/runnel/component/componenttest"
)

func TestSplitsAddUpToTheContent(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		lines, size, header := random.IntN(4), 4+random.IntN(8), []string{"", "h\n"}[random.IntN(2)]
		run := componenttest.New(t, SplitText, "Line Split Count", fmt.Sprint(lines), "Maximum Fragment Size", fmt.Sprint(size, " B"),
			"Header Line Count", fmt.Sprint(len(header)/2), "Remove Trailing Newlines", "false")
		body := randomText(random, 200)
		run.Enqueue(header + body)
		run.Drain()
		joined, splits := "", run.All("splits")
		for i, split := range splits {
			split.Attr("fragment.index", fmt.Sprint(i+1)).Attr("fragment.count", fmt.Sprint(len(splits))).Attr("fragment.size", fmt.Sprint(len(split.Bytes)))
			piece, headed := strings.CutPrefix(string(split.Bytes), header)
			if n := len(wholeLine.FindAllString(piece, -1)); !headed || lines > 0 && n > lines || n > 1 && len(split.Bytes) > size {
				t.Errorf("with %d lines and %d bytes, a split is %q", lines, size, split.Bytes)
			}
			joined += piece
		}
		if joined != body {
			t.Errorf("got %q, want %q", joined, body)
		}
		run.Stop()
	}
}

func TestSplitsLongLinesUnderALongHeader(t *testing.T) {
	header, long := strings.Repeat("h", 100_000)+"\r\n", strings.Repeat("x", 200_000)
	run := componenttest.New(t, SplitText, "Line Split Count", "1", "Header Line Count", "1")
	run.Enqueue(header + "a\r\n" + long + "\r\nb")
	run.Drain()
	for _, line := range []string{"a", long, "b"} {
		run.Next("splits").Content(header + line)
	}
}

func TestTrapSplitsOutliveTheirOriginal(t *testing.T) {
	run := componenttest.New(t, SplitText, "Line Split Count", "1")
	run.Enqueue("a\nb")
	run.Drain()
	run.Next("original").Content("a\nb")
	run.Restart()
	run.Next("splits").Content("a")
	run.Next("splits").Content("b")
}

func TestSplitReasons(t *testing.T) {
	run := componenttest.New(t, SplitText, "Line Split Count", "1", "Header Line Count", "2", "Maximum Fragment Size", "5 B")
	for content, reason := range map[string]string{"a": "should have 2 lines", "abc\ndef\n": "the header is 8 bytes", "\xfe\xff\x00a": "UTF-16"} {
		run.Enqueue(content)
		run.Drain()
		run.Next("failure").Content(content).Reason(reason).NoAttr("fragment.count")
	}
}

// benchmark times the engine too, with the inputs that enqueue makes.
func benchmark(b *testing.B, run *componenttest.Run, enqueue func()) {
	run.Start()
	enqueue()
	b.ReportAllocs()
	b.ResetTimer()
	run.Drain()
}

const benchmarkLine = "2024-05-06T07:08:09Z,order,12345,shipped\n"

func eachLine(b *testing.B, run *componenttest.Run) {
	benchmark(b, run, func() {
		for range b.N {
			run.Enqueue(benchmarkLine, "who", "me")
		}
	})
}

func BenchmarkSplitText(b *testing.B) {
	run := componenttest.New(b, SplitText, "Line Split Count", "1")
	benchmark(b, run, func() { run.Enqueue(strings.Repeat(benchmarkLine, b.N)) })
}
