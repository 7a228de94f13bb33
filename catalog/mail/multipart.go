package mail

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

const (
	// maxBoundary is the length of a line of mail. The standard allows a boundary only 70 characters.
	maxBoundary = 998
	maxPadding  = 200
)

var errCutShort = errors.New("the message is cut short: a multipart body lacks its closing boundary")

// sections reads a multipart body one section at a time, the preamble first. mime/multipart does
// not fit: it joins parts where line ends are mixed, and can take a cut for the end.
type sections struct {
	in        *bufio.Reader
	delimiter []byte // a line feed, two hyphens and the boundary
	// ready is how many of the next bytes are known to be the section's.
	ready                  int
	started, ended, closed bool
}

// next skips the rest of the section, and reports whether another follows.
func (s *sections) next() (bool, error) {
	if _, err := io.Copy(io.Discard, s); err != nil {
		return false, err
	}
	s.started, s.ended = false, false
	return !s.closed, nil
}

func (s *sections) Read(p []byte) (int, error) {
	if s.ready == 0 && !s.ended {
		if err := s.scan(); err != nil {
			return 0, err
		}
	}
	if s.ended {
		return 0, io.EOF
	}
	n, err := s.in.Read(p[:min(len(p), s.ready)])
	s.ready -= n
	return n, err
}

// scan takes a boundary line if one comes next, and otherwise finds how far away one could be.
func (s *sections) scan() error {
	window, err := s.in.Peek(len(s.delimiter) + maxPadding)
	last := errors.Is(err, io.EOF)
	switch {
	case err != nil && !last:
		return err
	case len(window) == 0:
		return errCutShort
	}
	window, _ = s.in.Peek(s.in.Buffered())
	line, atLineStart := cutLineEnd(window)
	if rest, ok := bytes.CutPrefix(line, s.delimiter[1:]); ok && (atLineStart || !s.started) {
		rest, closes := bytes.CutPrefix(rest, []byte("--"))
		if rest, ends := cutLineEnd(bytes.TrimLeft(rest, " \t")); ends || closes && len(rest) == 0 {
			s.ended, s.closed = true, closes
			_, err := s.in.Discard(len(window) - len(rest))
			return err
		}
	}
	from := max(len(window)-len(line), 1)
	switch i := bytes.Index(window[from:], s.delimiter); {
	case i >= 0:
		s.ready = len(bytes.TrimSuffix(window[:from+i], []byte("\r")))
	case last:
		s.ready = len(window)
	default:
		s.ready = len(window) - len(s.delimiter)
	}
	s.started = true
	return nil
}

func cutLineEnd(text []byte) ([]byte, bool) {
	if rest, ok := bytes.CutPrefix(text, []byte("\r\n")); ok {
		return rest, true
	}
	return bytes.CutPrefix(text, []byte("\n"))
}
