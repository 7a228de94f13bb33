package socket

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "runnel.example/runnel/internal/rapidseed"
)

// framesOf feeds a stream in steps. A faulty message is marked with "!".
func framesOf(f framer, stream []byte, step int) (found []string) {
	note := func(message []byte, fault error) {
		if fault != nil {
			found = append(found, "!"+string(message))
		} else {
			found = append(found, "="+string(message))
		}
	}
	var buffer []byte
	for piece := range slices.Chunk(stream, step) {
		for buffer = append(buffer, piece...); ; {
			message, used, fault := f.next(buffer)
			if used == 0 {
				break
			}
			note(message, fault)
			buffer = buffer[used:]
		}
	}
	if len(buffer) > 0 {
		note(buffer, f.last(buffer, true))
	}
	return found
}

func TestMessagesSurviveAnyFramingAndAnyPackets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := framer{delimiter: []byte(rapid.SampledFrom([]string{"\n", "\r\n", "\x00"}).Draw(t, "delimiter")), limit: 12, counts: true}
		var stream []byte
		var want []string
		for _, message := range rapid.SliceOf(rapid.StringMatching(`<1[0-9 <a\n]{0,30}`)).Draw(t, "messages") {
			if strings.Contains(message, "\n") || rapid.Bool().Draw(t, "counted") {
				stream = fmt.Appendf(stream, "%d %s", len(message), message)
			} else {
				stream = append(append(stream, message...), f.delimiter...)
			}
			if len(message) <= f.limit {
				want = append(want, "="+message)
				continue
			}
			for piece := range slices.Chunk([]byte(message), f.limit) {
				want = append(want, "!"+string(piece))
			}
		}
		if got := framesOf(f, stream, rapid.IntRange(1, 40).Draw(t, "step")); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func FuzzFramer(f *testing.F) {
	f.Add([]byte("5 <13>a\r\n404 <html>\r\n99 <1>b"), "\r\n", uint8(8), uint8(1), true)
	f.Fuzz(func(t *testing.T, stream []byte, delimiter string, limit, step uint8, counts bool) {
		if delimiter == "" {
			return
		}
		fresh := framer{delimiter: []byte(delimiter), limit: int(limit) + 1, counts: counts}
		whole, stepped := framesOf(fresh, stream, len(stream)+1), framesOf(fresh, stream, int(step)+1)
		if !slices.Equal(whole, stepped) {
			t.Fatalf("at once %q, in steps %q", whole, stepped)
		}
		for _, message := range whole {
			if message[0] == '=' && len(message)-1 > fresh.limit {
				t.Fatalf("%q is over the limit", message)
			}
		}
	})
}
