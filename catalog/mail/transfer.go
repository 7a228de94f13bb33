package mail

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime/quotedprintable"
	"strings"
	"sync"
)

const chunkSize = 32 << 10

var chunks = sync.Pool{New: func() any { return new([2][chunkSize]byte) }}

// decodeBody undoes a part's Content-Transfer-Encoding.
func decodeBody(to io.Writer, p part) (err error) {
	buffers := chunks.Get().(*[2][chunkSize]byte)
	defer chunks.Put(buffers)
	body := p.body
	switch name, _, _ := strings.Cut(strings.Trim(mainValue(p.encoding), `"`), " "); name {
	case "", "7bit", "8bit", "binary":
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	case "base64":
		return decodeBase64(to, body, buffers[0][:], buffers[1][:])
	case "uuencode", "x-uuencode", "x-uue":
		return uudecode(to, body)
	default:
		return fmt.Errorf("the Content-Transfer-Encoding %.40q is unknown", name)
	}
	_, err = io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{body}, buffers[0][:])
	return err
}

// decodeBase64 allows what mail has and encoding/base64 refuses: blanks at the ends of lines,
// padding in the middle, and none at the end.
func decodeBase64(to io.Writer, from io.Reader, in, out []byte) error {
	for kept, done := 0, false; !done; {
		n, err := io.ReadFull(from, in[kept:])
		if done = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); err != nil && !done {
			return err
		}
		text := in[:kept]
		for line := range bytes.Lines(in[kept : kept+n]) {
			for len(line) > 0 && line[len(line)-1] <= ' ' {
				line = line[:len(line)-1]
			}
			text = append(text, bytes.TrimLeft(line, " \t")...)
		}
		for more := true; more; {
			var run []byte
			if run, text, more = bytes.Cut(text, []byte("=")); !more && !done {
				run, text = run[:len(run)&^3], run[len(run)&^3:]
			}
			n, err := base64.RawStdEncoding.Decode(out, run)
			if err != nil {
				return errors.New("its base64 is damaged")
			}
			if _, err := to.Write(out[:n]); err != nil {
				return err
			}
		}
		kept = copy(in, text)
	}
	return nil
}

func uudecode(to io.Writer, from io.Reader) error {
	lines, begun := bufio.NewScanner(from), false
	for out := make([]byte, 0, 66); lines.Scan(); out = out[:0] {
		line := lines.Bytes()
		if !begun || len(line) == 0 {
			begun = begun || bytes.HasPrefix(line, []byte("begin "))
			continue
		}
		if string(bytes.TrimSpace(line)) == "end" {
			return nil
		}
		digit := func(i int) byte {
			if i >= len(line) { // a blank, which stands for 0, may have been trimmed
				return 0
			}
			return (line[i] - ' ') & 63
		}
		for i := 1; len(out) < int(digit(0)); i += 4 {
			out = append(out, digit(i)<<2|digit(i+1)>>4, digit(i+1)<<4|digit(i+2)>>2, digit(i+2)<<6|digit(i+3))
		}
		if _, err := to.Write(out[:digit(0)]); err != nil {
			return err
		}
	}
	return errors.Join(errors.New("its uuencoding lacks its begin or end line"), lines.Err())
}
