package compound

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"
)

func written(t *testing.T, content []byte) []byte {
	var b bytes.Buffer
	err := Write(&b, "Workbook", int64(len(content)), func(to io.Writer) error {
		_, err := to.Write(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestRoundTrip(t *testing.T) {
	// The last needs two sectors to list its allocation table.
	for _, size := range []int{1, miniCutoff, 126 * 512, 127 * 512, 16 << 20} {
		content := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(content)
		b := written(t, content)
		f, err := Open(bytes.NewReader(b), int64(len(b)))
		if err != nil {
			t.Fatal(size, err)
		}
		stream, err := f.Stream("WORKBOOK")
		if err != nil {
			t.Fatal(size, err)
		}
		if got, err := io.ReadAll(stream); err != nil || len(got) != max(size, miniCutoff) || !bytes.HasPrefix(got, content) {
			t.Errorf("%d bytes came back as %d, %v", size, len(got), err)
		}
	}
}

func TestALoopOfSectorsIsRefused(t *testing.T) {
	b := written(t, make([]byte, miniCutoff))
	le.PutUint32(b[len(b)-writtenSector+4:], 0)
	f, err := Open(bytes.NewReader(b), int64(len(b)))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := f.Stream("Workbook"); err == nil {
		t.Error("the stream opened")
	}
}
