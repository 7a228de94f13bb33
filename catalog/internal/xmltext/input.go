package xmltext

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"
	"unsafe"

	"runnel.example/runnel/catalog/internal/charset"
)

// input cuts a document into immutable chunks of UTF-8. A chunk has only characters that XML
// allows, and its line breaks are \n, so the tokenizer need look for neither.
type input struct {
	in   io.Reader
	size int64

	chunk string
	pos   int
	// before is how many bytes came before the chunk.
	before int64
	// held is the start of a character or a line break that the last read cut in two.
	held []byte
	// ended says that no chunk follows, and fault why, unless the content is simply over.
	begun, ended bool
	fault        error

	// lines and column are how many line breaks, and characters after them, precede chunk[counted].
	lines, column int64
	counted       int
}

// The first chunk is long enough for any XML declaration that a program would write.
const firstChunk, usualChunk = 4 << 10, 64 << 10

// Offset returns how many bytes of text have been read as tokens.
func (s *Scanner) Offset() int64 { return s.before + int64(s.pos) }

// Line returns the line on which the last token ends.
func (s *Scanner) Line() int64 {
	s.countTo(s.pos)
	return s.lines + 1
}

func (in *input) countTo(at int) {
	passed := in.chunk[in.counted:at]
	if n := strings.Count(passed, "\n"); n > 0 {
		in.lines, in.column = in.lines+int64(n), 0
		passed = passed[strings.LastIndexByte(passed, '\n')+1:]
	}
	in.column, in.counted = in.column+int64(characters(passed)), at
}

func (in *input) errorAt(at int, format string, args ...any) error {
	ahead := *in
	ahead.countTo(at)
	return &Error{ahead.lines + 1, ahead.column + 1, fmt.Sprintf(format, args...)}
}

// fill starts a new chunk with what is left of this one. It at least doubles that, so that
// reading a long token again and again takes linear time.
func (in *input) fill() error {
	rest := in.chunk[in.pos:]
	if len(rest) >= MaxTokenBytes {
		return in.errorAt(in.pos, "what starts here is longer than the limit of %d MB", MaxTokenBytes>>20)
	}
	room := min(max(usualChunk, len(rest)), MaxTokenBytes-len(rest))
	if !in.begun {
		if room = firstChunk; in.size > 0 {
			room = int(min(in.size+1, usualChunk))
		}
	}
	in.countTo(in.pos)
	data := make([]byte, len(rest)+len(in.held)+room)
	n := copy(data, rest)
	n += copy(data[n:], in.held)
	read, err := readFull(in.in, data[n:])
	data = data[:n+read]
	first := !in.begun
	if first {
		in.begun = true
		if name := encodingOf(data); name != "" {
			return in.decode(name, data, err)
		}
	}
	in.accept(data, len(rest), err)
	if first {
		in.skipDeclaration()
	}
	return nil
}

// readFull differs from io.ReadFull in keeping the end of the content apart from a reader that is cut short.
func readFull(in io.Reader, data []byte) (n int, err error) {
	for n < len(data) && err == nil {
		var read int
		read, err = in.Read(data[n:])
		n += read
	}
	return n, err
}

// accept makes a chunk of data, which is new from fresh on, and whose reading ended with err.
func (in *input) accept(data []byte, fresh int, err error) {
	whole := len(data)
	if in.ended = err != nil; !in.ended {
		whole = fresh + completeLength(data[fresh:])
	}
	in.held = data[whole:]
	data = data[:fresh+normalizeBreaks(data[fresh:whole])]
	in.before += int64(in.pos)
	in.chunk, in.pos, in.counted = unsafe.String(unsafe.SliceData(data), len(data)), 0, 0

	// A fault waits until the tokens before it have been read.
	if at, why := Forbidden(in.chunk[fresh:]); why != nil {
		if errors.Is(why, errNotUTF8) || in.chunk[fresh+at] == 0 {
			why = fmt.Errorf("%w; content that is not UTF-8 must name its encoding in an XML declaration, or be UTF-16 with a byte order mark", why)
		}
		in.chunk, in.ended = in.chunk[:fresh+at], true
		in.fault = in.errorAt(len(in.chunk), "%v", why)
	} else if errors.Is(err, charset.ErrInvalid) {
		in.fault = in.errorAt(len(in.chunk), "bytes that follow are not valid in the document's encoding")
	} else if !errors.Is(err, io.EOF) {
		in.fault = err
	}
}

// completeLength leaves out a last character or \r whose meaning depends on the next read.
func completeLength(data []byte) int {
	for i := len(data) - 1; i >= max(0, len(data)-utf8.UTFMax); i-- {
		if utf8.RuneStart(data[i]) {
			if !utf8.FullRune(data[i:]) || string(data[i:]) == "\r" {
				return i
			}
			break
		}
	}
	return len(data)
}

// normalizeBreaks turns \r\n and \r into \n in place, and returns the new length.
func normalizeBreaks(data []byte) int {
	length := bytes.IndexByte(data, '\r')
	if length < 0 {
		return len(data)
	}
	for rest, found := data[length+1:], true; found; {
		var line []byte
		if line, rest, found = bytes.Cut(rest, []byte("\r")); len(line) == 0 || line[0] != '\n' {
			data[length] = '\n'
			length++
		}
		length += copy(data[length:], line)
	}
	return length
}

var declaration = regexp.MustCompile(`^<\?xml\s+version\s*=\s*(?:"1\.\d+"|'1\.\d+')` +
	`(?:\s+encoding\s*=\s*(?:"([A-Za-z][\w.-]*)"|'([A-Za-z][\w.-]*)'))?` +
	`(?:\s+standalone\s*=\s*(?:"(?:yes|no)"|'(?:yes|no)'))?\s*\?>`)

// usualDeclarations spare most documents the regular expression.
var usualDeclarations = []string{
	`<?xml version="1.0" encoding="UTF-8"?>`, `<?xml version="1.0" encoding="utf-8"?>`, `<?xml version="1.0"?>`, `<?xml version="1.0" ?>`,
}

// parseDeclaration returns the length of the XML declaration that text starts with, and its encoding unless that is UTF-8.
func parseDeclaration(text string) (length int, encoding string) {
	if !strings.HasPrefix(text, "<?xml") {
		return 0, ""
	}
	for _, usual := range usualDeclarations {
		if strings.HasPrefix(text, usual) {
			return len(usual), ""
		}
	}
	parts := declaration.FindStringSubmatch(text[:min(len(text), firstChunk/2)])
	if parts == nil {
		return 0, ""
	}
	if encoding = cmp.Or(parts[1], parts[2]); strings.EqualFold(encoding, "UTF-8") {
		encoding = ""
	}
	return len(parts[0]), strings.Clone(encoding)
}

// encodingOf returns the encoding that a document states, or "" for UTF-8. A byte order mark outranks the declaration.
func encodingOf(start []byte) string {
	if bytes.HasPrefix(start, []byte("\xfe\xff")) || bytes.HasPrefix(start, []byte("\xff\xfe")) {
		return "UTF-16"
	}
	_, encoding := parseDeclaration(unsafe.String(unsafe.SliceData(start), len(start)))
	return encoding
}

// decode starts again through a decoder, given what has been read and how that ended.
func (in *input) decode(name string, start []byte, ended error) error {
	if ended != nil && !errors.Is(ended, io.EOF) {
		return ended
	}
	set, err := charset.Named(name)
	if err != nil {
		return in.errorAt(0, "the declared encoding cannot be read: %v", err)
	}
	in.in = set.Reader(io.MultiReader(bytes.NewReader(start), in.in))
	data := make([]byte, max(2*len(start), firstChunk))
	n, err := readFull(in.in, data)
	in.accept(data[:n], 0, err)
	if in.skipDeclaration(); start[0] == '<' && in.pos == 0 && (n > 0 || in.fault == nil) {
		return in.errorAt(0, "the content is not in %s, which its XML declaration names", name)
	}
	return nil
}

func (in *input) skipDeclaration() {
	in.chunk = strings.TrimPrefix(in.chunk, "\ufeff")
	in.pos, _ = parseDeclaration(in.chunk)
}
