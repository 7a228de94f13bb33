package text

import (
	"bytes"
	"errors"
	"io"
)

// lineReader finds the lines of a stream in a fixed buffer. LF, CRLF and a lone
// CR each end a line.
type lineReader struct {
	in     io.Reader
	window []byte // what has been read into buffer
	at     int    // in window, where the next line starts
	// lf and cr are the next of each in window, or its length, so that neither
	// search passes a byte twice. One that is below at is out of date.
	lf, cr int
	eof    bool
	buffer [64 << 10]byte
}

// linePart is a line or, if it is longer than the buffer, a piece of one.
type linePart struct {
	data    []byte // with the line ending; valid until the next call
	ending  int    // the length of the line ending
	partial bool
}

func (l *lineReader) reset(in io.Reader) {
	l.in, l.window, l.at, l.lf, l.cr, l.eof = in, nil, 0, -1, -1, false
}

// done reports whether the line just returned was the last.
func (l *lineReader) done() bool { return l.eof && l.at == len(l.window) }

// next returns the next line, which is empty only at the end of the stream.
func (l *lineReader) next() (linePart, error) {
	// Two bytes past a CR show whether it is half of a CRLF, and whether more follows.
	const lookahead = 2
	for {
		if l.lf < l.at {
			l.lf = l.find('\n')
		}
		if l.cr < l.at {
			l.cr = l.find('\r')
		}
		end, size := min(l.lf, l.cr), len(l.window)
		switch {
		case end == size && l.eof:
			return linePart{data: l.take(size)}, nil
		case end+lookahead < size || l.eof:
			ending := 1
			if l.lf == end+1 && l.lf < size {
				ending = 2
			}
			return linePart{data: l.take(end + ending), ending: ending}, nil
		case size-l.at == len(l.buffer):
			return linePart{data: l.take(min(end, size-1)), partial: true}, nil
		}
		if err := l.fill(); err != nil {
			return linePart{}, err
		}
	}
}

func (l *lineReader) find(b byte) int {
	if i := bytes.IndexByte(l.window[l.at:], b); i >= 0 {
		return l.at + i
	}
	return len(l.window)
}

func (l *lineReader) take(end int) []byte {
	data := l.window[l.at:end]
	l.at = end
	return data
}

func (l *lineReader) fill() (err error) {
	size := copy(l.buffer[:], l.window[l.at:])
	for n := 0; size < len(l.buffer) && err == nil; size += n {
		n, err = l.in.Read(l.buffer[size:])
	}
	l.window, l.at, l.lf, l.cr = l.buffer[:size], 0, -1, -1
	if l.eof = errors.Is(err, io.EOF); l.eof {
		return nil
	}
	return err
}

// measure passes over the next line, however long, and returns its length with
// the line ending and the length of that.
func (l *lineReader) measure() (length, ending int64, err error) {
	for {
		part, err := l.next()
		if length += int64(len(part.data)); !part.partial {
			return length, int64(part.ending), err
		}
	}
}
