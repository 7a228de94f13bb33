package logs

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/record"
)

const chunkSize = 128 << 10

var (
	errTooLong = fmt.Errorf("the record is longer than %d MB", record.MaxRecordBytes>>20)
	errNotUTF8 = errors.New("the content is not UTF-8; pass it through ConvertCharacterSet first, or through CompressContent if it is compressed")
)

// lines cuts UTF-8 at every sort of line break. A line is a slice of a chunk that is never used again.
type lines struct {
	source io.Reader
	// invalid is the error for bytes that are no text.
	invalid error
	// room is the size of the next chunk.
	room int
	// whole is the whole lines that are yet to be given, and partial what has been read after them.
	whole, partial string
	// loneCR says that a line of whole ends in \r alone, and valid that whole is UTF-8.
	loneCR, valid bool
	// end says why no more can be read: io.EOF or a failure.
	end error
	// number is that of the last line given, and bytes the length of all so far.
	number, bytes int64
}

func newLines(source io.Reader, size int64, invalid error) lines {
	return lines{source: source, invalid: invalid, room: int(min(size+1, chunkSize))}
}

// next returns the next line without its break, or io.EOF or another error.
func (l *lines) next() (string, error) {
	for l.whole == "" {
		if errors.Is(l.end, charset.ErrInvalid) || errors.Is(l.end, errTooLong) {
			return "", &record.Malformed{Line: l.number + 1, Err: l.end}
		} else if l.end != nil {
			return "", l.end
		}
		l.refill()
	}
	var end int
	if l.loneCR {
		end = strings.IndexAny(l.whole, "\r\n")
	} else {
		end = strings.IndexByte(l.whole, '\n')
	}
	line, rest := l.whole, ""
	if end >= 0 {
		if line, rest = strings.TrimSuffix(l.whole[:end], "\r"), l.whole[end+1:]; l.whole[end] == '\r' {
			rest = strings.TrimPrefix(rest, "\n")
		}
	}
	l.whole, l.number, l.bytes = rest, l.number+1, l.bytes+int64(len(line))
	if !l.valid && !utf8.ValidString(line) || l.number == 1 && isUTF16(line) {
		return "", &record.Malformed{Line: l.number, Err: l.invalid}
	}
	return line, nil
}

// isUTF16 reports whether every second byte at the start is zero. That is valid UTF-8, but no text.
func isUTF16(line string) bool {
	return len(line) >= 4 && (line[0] == 0) != (line[1] == 0) && (line[0] == 0) == (line[2] == 0) && (line[1] == 0) == (line[3] == 0)
}

// nextFilled is next without the blank lines.
func (l *lines) nextFilled() (string, error) {
	for {
		if line, err := l.next(); err != nil || !isBlank(line) {
			return line, err
		}
	}
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func (l *lines) refill() {
	if len(l.partial) >= record.MaxRecordBytes {
		l.end = errTooLong
		return
	}
	buffer := make([]byte, min(len(l.partial)+max(l.room, len(l.partial)), record.MaxRecordBytes))
	n := copy(buffer, l.partial)
	for n < len(buffer) && l.end == nil {
		var read int
		read, l.end = l.source.Read(buffer[n:])
		n += read
	}
	chunk, cut := unsafe.String(unsafe.SliceData(buffer), n), n
	if l.end != io.EOF { //nolint:errorlint // a reader gives it bare
		// A \r at the very end may be half of a line break.
		cut = strings.LastIndexAny(strings.TrimSuffix(chunk, "\r"), "\r\n") + 1
	}
	if l.whole, l.partial, l.room = chunk[:cut], chunk[cut:], min(2*l.room, chunkSize); l.number == 0 {
		l.whole = strings.TrimPrefix(l.whole, "\ufeff")
	}
	returns := strings.Count(l.whole, "\r")
	l.loneCR, l.valid = returns > 0 && returns > strings.Count(l.whole, "\r\n"), utf8.ValidString(l.whole)
}
