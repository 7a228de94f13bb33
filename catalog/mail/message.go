package mail

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"slices"
	"strings"
	"sync"
)

const (
	maxHeaderBytes = 4 << 20
	maxParts       = 100_000
	maxDepth       = 100
)

var errCutShort = errors.New("the message is cut short: a multipart body lacks its closing boundary")

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 32<<10) }}

// field is a header, with its name in lower case and its value on one line.
type field struct{ name, value string }

// message is an email whose headers have been read.
type message struct {
	fields []field
	body   *bufio.Reader
	parts  int
}

// part is a message or a piece of one.
type part struct {
	contentType, disposition, encoding string
	body                               io.Reader
}

func withMessage(content io.Reader, use func(*message) error) error {
	m := &message{body: readers.Get().(*bufio.Reader), fields: make([]field, 0, 16)}
	defer readers.Put(m.body)
	m.body.Reset(content)
	if err := m.readHeaders(); err != nil {
		return err
	}
	if m.from() == "" {
		return errors.New("the content is not an email message: it has no From or Sender header")
	}
	return use(m)
}

// readHeaders passes over lines that are no header, such as the first of a message from an mbox file.
func (m *message) readHeaders() error {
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
		line = bytes.TrimRight(line, "\r\n")
		if atStart && len(line) == 0 && (len(unfolded) > 0 || err != nil) {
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

func (m *message) attachments(ctx context.Context, visit func(part) error) error {
	return m.walk(ctx, part{m.first("content-type"), m.first("content-disposition"), m.first("content-transfer-encoding"), m.body}, 0, visit)
}

func (m *message) walk(ctx context.Context, p part, depth int, visit func(part) error) error {
	if !strings.HasPrefix(mainValue(p.contentType), "multipart/") {
		if depth == 0 && mainValue(p.disposition) != "attachment" {
			return nil
		}
		return visit(p)
	}
	boundary := parameter(p.contentType, "boundary")
	switch {
	case boundary == "":
		return errors.New("a multipart Content-Type has no boundary")
	case depth == maxDepth:
		return fmt.Errorf("parts are nested more than %d deep, the limit", maxDepth)
	}
	parts := multipart.NewReader(&closedBody{in: p.body, closing: "--" + boundary + "--"}, boundary)
	for ctx.Err() == nil {
		next, err := parts.NextRawPart()
		switch m.parts++; {
		case err == io.EOF: //nolint:errorlint // a wrapped one is a complaint, not the end
			m.parts--
			return nil
		case errors.Is(err, errCutShort):
			return errCutShort
		case err != nil:
			return fmt.Errorf("a multipart body is malformed: %.200s", err.Error())
		case m.parts > maxParts:
			return fmt.Errorf("the message has more than %d parts, the limit", maxParts)
		}
		inner := part{next.Header.Get("Content-Type"), next.Header.Get("Content-Disposition"), next.Header.Get("Content-Transfer-Encoding"), next}
		if inner.contentType == "" && mainValue(p.contentType) == "multipart/digest" {
			inner.contentType = "message/rfc822"
		}
		if err := m.walk(ctx, inner, depth+1, visit); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// closedBody ends with io.EOF only right after the closing boundary, since mime/multipart takes
// an end among a part's headers for the end of the parts. It stops by itself at a closing line.
type closedBody struct {
	in      io.Reader
	closing string
	tail    []byte
}

func (c *closedBody) Read(p []byte) (int, error) {
	const maxPadding = 80
	n, err := c.in.Read(p)
	keep := len(c.closing) + maxPadding
	c.tail = append(c.tail, p[max(n-keep, 0):n]...)
	c.tail = slices.Delete(c.tail, 0, max(len(c.tail)-keep, 0))
	if errors.Is(err, io.EOF) && !bytes.HasSuffix(bytes.TrimRight(c.tail, " \t"), []byte(c.closing)) {
		err = errCutShort
	}
	return n, err
}
