package mail

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
)

const (
	maxHeaderBytes = 4 << 20
	maxParts       = 100_000
	maxDepth       = 100
)

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 32<<10) }}

// field is a header, with its name in lower case and its value on one line.
type field struct{ name, value string }

// message is an email, or a part of one, whose headers have been read.
type message struct {
	fields []field
	body   *bufio.Reader
}

// part is what a message that is not multipart holds.
type part struct {
	contentType, disposition, encoding string
	body                               io.Reader
}

func withMessage(content io.Reader, use func(*message) error) error {
	return withHeaders(content, true, func(m *message) error {
		if m.from() == "" {
			return errors.New("the content is not an email message: it has no From or Sender header")
		}
		return use(m)
	})
}

// withHeaders reads the headers of a whole message, or of a part, which need not have any.
func withHeaders(content io.Reader, whole bool, use func(*message) error) error {
	m := &message{body: readers.Get().(*bufio.Reader), fields: make([]field, 0, 8)}
	defer readers.Put(m.body)
	m.body.Reset(content)
	if err := m.readHeaders(whole); err != nil {
		return err
	}
	return use(m)
}

// readHeaders passes over lines that are no header, such as the first of a message from an mbox file.
func (m *message) readHeaders(skipBlankLines bool) error {
	unfolded := make([]byte, 0, 1024)
	for atStart, size := true, 0; ; {
		line, err := m.body.ReadSlice('\n')
		whole := !errors.Is(err, bufio.ErrBufferFull)
		if err != nil && whole && !errors.Is(err, io.EOF) {
			return err
		}
		if size += len(line); size > maxHeaderBytes {
			return fmt.Errorf("the headers are longer than %d MB, the limit", maxHeaderBytes>>20)
		}
		if line = bytes.TrimRight(line, "\r\n"); bytes.IndexByte(line, '\r') >= 0 {
			return errors.New("a header has a carriage return without a line feed")
		}
		if atStart && len(line) == 0 && (len(unfolded) > 0 || err != nil || !skipBlankLines) {
			break
		}
		if atStart && len(line) > 0 && line[0] != ' ' && line[0] != '\t' {
			unfolded = append(unfolded, '\n')
		}
		unfolded, atStart = append(unfolded, line...), whole
	}
	for line := range strings.SplitSeq(strings.TrimLeft(string(unfolded), "\n\ufeff"), "\n") {
		if name, value, ok := strings.Cut(line, ":"); ok {
			m.fields = append(m.fields, field{strings.ToLower(strings.TrimSpace(name)), strings.TrimLeft(value, " \t")})
		}
	}
	return nil
}

func (m *message) first(name string) string {
	for _, f := range m.fields {
		if f.name == name {
			return f.value
		}
	}
	return ""
}

// list joins the headers of a name that hold addresses.
func (m *message) list(name string) string {
	var values []string
	for _, f := range m.fields {
		if f.name == name {
			values = append(values, f.value)
		}
	}
	return strings.Join(values, ",")
}

func (m *message) from() string { return cmp.Or(m.list("from"), m.list("sender")) }

// attachments visits each, and returns how many they were.
func (m *message) attachments(ctx context.Context, visit func(part) error) (int, error) {
	w := &walk{visit: visit}
	err := w.enter(ctx, m, "text/plain", 0)
	return w.attachments, err
}

type walk struct {
	visit              func(part) error
	parts, attachments int
}

func (w *walk) enter(ctx context.Context, m *message, defaultType string, depth int) error {
	p := part{cmp.Or(m.first("content-type"), defaultType), m.first("content-disposition"), m.first("content-transfer-encoding"), m.body}
	kind := mainValue(p.contentType)
	if !strings.HasPrefix(kind, "multipart/") {
		if depth == 0 && mainValue(p.disposition) != "attachment" {
			return nil
		}
		w.attachments++
		return w.visit(p)
	}
	boundary := parameter(p.contentType, "boundary")
	switch {
	case boundary == "" || len(boundary) > maxBoundary:
		return errors.New("a multipart Content-Type has no boundary, or one longer than a line")
	case depth == maxDepth:
		return fmt.Errorf("parts are nested more than %d deep, the limit", maxDepth)
	}
	if defaultType = "text/plain"; kind == "multipart/digest" {
		defaultType = "message/rfc822"
	}
	for body := (&sections{in: m.body, delimiter: []byte("\n--" + boundary)}); ctx.Err() == nil; {
		if more, err := body.next(); !more {
			return err
		}
		if w.parts++; w.parts > maxParts {
			return fmt.Errorf("the message has more than %d parts, the limit", maxParts)
		}
		if err := withHeaders(body, false, func(inner *message) error { return w.enter(ctx, inner, defaultType, depth+1) }); err != nil {
			return err
		}
	}
	return ctx.Err()
}
