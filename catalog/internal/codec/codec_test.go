package codec

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"testing"
)

func buffered(content string) *bufio.Reader { return bufio.NewReader(strings.NewReader(content)) }

func TestOutputMayBeLargerThanTheWindow(t *testing.T) {
	// One frame with a small window, and 1,040 blocks that each repeat a byte 128 K times.
	frame := "\x28\xb5\x2f\xfd\x00\x50" + strings.Repeat("\x02\x00\x10x", 1039) + "\x03\x00\x10x"
	r, err := Named("zstd").Decode(buffered(frame), nil)
	if err != nil {
		t.Fatal(err)
	}
	if n, err := io.Copy(io.Discard, r); n != 130<<20 || err != nil {
		t.Errorf("read %d bytes: %v", n, err)
	}
}

func FuzzSnappyReader(f *testing.F) {
	f.Add("\x02\x04hi")
	f.Add(snappyHeader + "\x00\x00\x00\x04\x02\x04hi")
	f.Fuzz(func(t *testing.T, data string) {
		if r, err := newSnappyReader(buffered(data), nil); err == nil {
			if n, _ := io.Copy(io.Discard, r); n > 22*int64(len(data)) {
				t.Errorf("%d bytes gave %d", len(data), n)
			}
		}
		var packed bytes.Buffer
		_, _ = (&snappyWriter{out: &packed}).Write([]byte(data + "."))
		r, _ := newSnappyReader(bufio.NewReader(&packed), nil)
		if got, err := io.ReadAll(r); string(got) != data+"." || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	})
}
