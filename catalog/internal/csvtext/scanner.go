package csvtext

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"
	"unsafe"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/record"
)

const chunkSize = 128 << 10

// Scanner reads rows. Their cells are slices of chunks of input that are never used again,
// so they may be kept. An empty cell and the dialect's null are both the empty string.
type Scanner struct {
	table
	dialect *Dialect
	// ending is the dialect's record separator, if that is no line break.
	ending string
	// simple says that each mark is one byte, as the quick way of reading a row needs.
	simple bool

	source io.Reader
	// room is the size of the next chunk.
	room int
	// chunk is what has been read, and data the start of it that is known to be UTF-8.
	chunk, data string
	// end says why there is no more data: io.EOF or a failure.
	end error
	// start and pos are where the last row and the next one begin in data.
	start, pos int
	// nextEscape is no later than the first escape character from pos on.
	nextEscape int
	// lines and bytes count what came before data.
	lines, bytes int64

	cells []string
	// marked says that the row has a quote, an escape or a null, and so is not blank.
	marked bool
	// rewritten holds the cells that differ from their input. It is only appended to.
	rewritten   strings.Builder
	backslashes backslashes
}

// Reset starts to read UTF-8. size is roughly how many bytes there are.
func (s *Scanner) Reset(source io.Reader, size int64, d *Dialect) {
	clear(s.cells[:cap(s.cells)])
	clear(s.header)
	*s = Scanner{dialect: d, source: source, room: int(min(size+1, chunkSize)), cells: s.cells[:0], table: table{header: s.header[:0]}}
	if d != nil {
		s.ending = d.oddEnding()
		s.simple = s.ending == "" && len(d.Separator) == 1 && len(d.Quote) == 1 && len(d.Comment) <= 1
	}
}

// Line returns the line on which the last row starts. It is not cheap.
func (s *Scanner) Line() int64 { return s.lineAt(s.start) }

// Offset returns how many bytes have been read as rows.
func (s *Scanner) Offset() int64 { return s.bytes + int64(s.pos) }

func (s *Scanner) lineAt(at int) int64 {
	breaks := strings.Count(s.data[:at], "\n")
	if breaks == 0 {
		breaks = strings.Count(s.data[:at], "\r")
	}
	return s.lines + int64(breaks) + 1
}

func (s *Scanner) malformed(format string, args ...any) error {
	return &record.Malformed{Line: s.Line(), Err: fmt.Errorf(format, args...)}
}

// next returns the next row that is not blank, valid until the next call, or io.EOF.
func (s *Scanner) next() ([]string, error) {
	for {
		if s.start = s.pos; !s.simple || !s.simpleRow() {
			if err := s.anyRow(); err != nil {
				return nil, err
			}
		}
		if len(s.cells) > 0 && (s.marked || !blank(s.cells) || s.width == 1 && s.dialect.keepsEmptyLines() ||
			s.dialect.format == mysql && len(s.cells) > 1) {
			return s.cells, nil
		}
	}
}

func blank(cells []string) bool {
	for _, cell := range cells {
		if cell != "" && (cell[0] > ' ' || trim(cell) != "") {
			return false
		}
	}
	return true
}

// anyRow reads a row or a comment, with more input if it may not all be there yet.
func (s *Scanner) anyRow() error {
	for {
		if s.pos < len(s.data) {
			before := s.backslashes
			end, err := s.splitRow()
			if s.end == io.EOF || end+len(s.ending)+utf8.UTFMax < len(s.data) { //nolint:errorlint // it is set here
				s.pos = end
				return err
			}
			s.backslashes = before
		}
		if s.end != nil {
			return s.end
		}
		if len(s.chunk)-s.pos >= record.MaxRecordBytes {
			return s.malformed("the row is longer than %d MB; a quote may not be closed", record.MaxRecordBytes>>20)
		}
		s.refill()
	}
}

// refill starts a new chunk with what is left of this one.
func (s *Scanner) refill() {
	first, rest := s.bytes == 0 && s.pos == 0, s.chunk[s.pos:]
	s.lines, s.bytes = s.lineAt(s.pos)-1, s.Offset()
	buffer := make([]byte, min(len(rest)+max(s.room, len(rest)), record.MaxRecordBytes))
	n := copy(buffer, rest)
	for n < len(buffer) && s.end == nil {
		var read int
		read, s.end = s.source.Read(buffer[n:])
		n += read
	}
	s.chunk = unsafe.String(unsafe.SliceData(buffer), n)
	s.data, s.start, s.pos, s.nextEscape, s.room = s.chunk, 0, 0, -1, min(2*s.room, chunkSize)
	s.checkText(first)
	if errors.Is(s.end, charset.ErrInvalid) {
		s.end = &record.Malformed{Line: s.lineAt(len(s.data)), Err: s.end}
	}
}

const byteOrderMark = "\ufeff"

// checkText cuts data back to what is valid.
func (s *Scanner) checkText(first bool) {
	for back := 1; s.end == nil && back < utf8.UTFMax && back <= len(s.data); back++ {
		if tail := s.data[len(s.data)-back:]; !utf8.FullRuneInString(tail) {
			s.data = s.data[:len(s.data)-back]
			break
		}
	}
	if !utf8.ValidString(s.data) {
		for at, r := range s.data {
			if r == utf8.RuneError && !strings.HasPrefix(s.data[at:], "\ufffd") {
				s.data, s.end = s.data[:at], charset.ErrInvalid
				break
			}
		}
	}
	if first && strings.HasPrefix(s.data, byteOrderMark) {
		s.start, s.pos = len(byteOrderMark), len(byteOrderMark)
	}
}

// escapeBefore reports whether there is an escape character between pos and end.
func (s *Scanner) escapeBefore(end int) bool {
	if s.nextEscape < s.pos {
		s.nextEscape = math.MaxInt
		if at := strings.Index(s.data[s.pos:], s.dialect.Escape); at >= 0 && s.dialect.Escape != "" {
			s.nextEscape = s.pos + at
		}
	}
	return s.nextEscape < end
}

// rewrite makes room for a cell of at most n bytes, and returns where it will start.
func (s *Scanner) rewrite(n int) int {
	if s.rewritten.Cap()-s.rewritten.Len() < n {
		s.rewritten.Reset()
		s.rewritten.Grow(max(n, min(len(s.data), chunkSize)/8))
	}
	return s.rewritten.Len()
}
