package console

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// Size returns the size of the terminal that f is. ok is false if it is none, or
// one that cannot move its cursor.
func Size(f *os.File) (columns, rows int, ok bool) {
	columns, rows, err := term.GetSize(int(f.Fd()))
	return columns, rows, err == nil && columns > 0 && rows > 0 && os.Getenv("TERM") != "dumb"
}

// restoreAfter is how soon pinned lines return after a write. A redraw for each line
// would slow a flood of them.
const restoreAfter = 20 * time.Millisecond

// Screen keeps a few lines at the bottom of a terminal, while what is written to
// it scrolls by above them. It is safe for concurrent use.
type Screen struct {
	mu     sync.Mutex
	out    io.Writer
	pinned []string
	// shown is how many pinned lines are above the cursor.
	shown int
}

// NewScreen returns a screen with nothing pinned. Until something is, out need
// not be a terminal.
func NewScreen(out io.Writer) *Screen { return &Screen{out: out} }

// Write writes whole lines above the pinned ones.
func (s *Screen) Write(lines []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shown > 0 {
		s.draw(nil)
		time.AfterFunc(restoreAfter, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.draw(s.pinned)
		})
	}
	return s.out.Write(lines)
}

// Pin replaces the pinned lines. Each must be safe, and narrower than the terminal.
func (s *Screen) Pin(lines []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pinned = lines
	s.draw(lines)
}

// draw overwrites the old lines instead of erasing them first, which would flicker.
func (s *Screen) draw(lines []string) {
	var frame []byte
	if s.shown > 0 {
		frame = fmt.Appendf(frame, "\r\x1b[%dA", s.shown)
	}
	for _, line := range lines {
		frame = append(append(frame, line...), "\x1b[K\n"...)
	}
	if s.shown = len(lines); len(frame) > 0 {
		_, _ = s.out.Write(append(frame, "\x1b[J"...)) // a terminal that has gone needs no progress
	}
}
