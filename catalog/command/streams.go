package command

import (
	"bytes"
	"io"
	"log/slog"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

// maxErrorText is how much of standard error goes into an attribute, or into one log line.
const maxErrorText = 4000

// turns lets two goroutines use one session, which is made for one. Neither holds
// it while it waits for the command, so neither can block the other for good.
type turns struct {
	mu     sync.Mutex
	reader io.Reader
	writer io.Writer
}

func (t *turns) Read(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.reader.Read(p)
}

func (t *turns) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.writer.Write(p)
}

// excerpt keeps the start of a stream, for an attribute.
type excerpt struct {
	limit int
	mu    sync.Mutex
	kept  []byte
}

// secretRoom is kept beyond the limit, since a secret that the cut went through would not be recognised.
const secretRoom = 16 << 10

func (e *excerpt) Write(p []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.kept = append(e.kept, p[:min(len(p), e.limit+secretRoom-len(e.kept))]...)
	return len(p), nil
}

// text returns whole characters of UTF-8, up to the limit in bytes.
func (e *excerpt) text(scrub func(string) string) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	text := strings.ToValidUTF8(scrub(string(e.kept)), "\uFFFD")
	if len(text) <= e.limit {
		return text
	}
	end := e.limit
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}

// lineLog logs each line that is written to it as a warning.
type lineLog struct {
	log *slog.Logger

	mu   sync.Mutex
	line []byte
	// Of the second that began at since:
	since           time.Time
	logged, skipped int
}

// maxLinesPerSecond leaves room, within what the engine logs for a component, to tell how the command ended.
const maxLinesPerSecond = 10

func (l *lineLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for part := range bytes.Lines(p) {
		l.line = append(l.line, part[:min(len(part), maxErrorText-len(l.line))]...)
		if part[len(part)-1] == '\n' {
			l.endLine()
		}
	}
	return len(p), nil
}

func (l *lineLog) endLine() {
	line := bytes.TrimRight(l.line, "\r\n")
	if l.line = l.line[:0]; len(line) == 0 {
		return
	}
	if time.Since(l.since) >= time.Second {
		l.reportSkipped()
		l.since, l.logged = time.Now(), 0
	}
	if l.logged++; l.logged > maxLinesPerSecond {
		l.skipped++
	} else {
		l.log.Warn(strings.ToValidUTF8(string(line), "\uFFFD"))
	}
}

func (l *lineLog) reportSkipped() {
	if l.skipped > 0 {
		l.log.Warn("the command wrote more to standard error than is logged", "lines", l.skipped)
		l.skipped = 0
	}
}

// flush logs a last line that has no end.
func (l *lineLog) flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.endLine()
	l.reportSkipped()
}
