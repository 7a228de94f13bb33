package files

import (
	"bytes"
	"os"

	"golang.org/x/sys/unix"
)

// cut returns the end of the last whole line or message between two offsets, and whether a NUL holds up the rest.
func (t *tailer) cut(file *os.File, start, limit int64) (end int64, waits bool, err error) {
	if t.rereadOnNUL.Get() {
		nul, err := t.search(file, start, limit, func(data []byte) int { return bytes.IndexByte(data, 0) })
		if err != nil {
			return 0, false, err
		}
		limit, waits = nul, nul < limit
	}
	if end, err = t.lastLineEnd(file, start, limit); err == nil && t.lineStart.IsSet() {
		end, err = t.lastMessageStart(file, start, end)
	}
	return end, waits, err
}

// search returns the first offset that index finds, or limit.
func (t *tailer) search(file *os.File, start, limit int64, index func([]byte) int) (int64, error) {
	for start < limit {
		data := t.buffer[:min(int64(len(t.buffer)), limit-start)]
		if err := readFully(file, data, start); err != nil {
			return 0, err
		}
		if i := index(data); i >= 0 {
			return start + int64(i), nil
		}
		start += int64(len(data))
	}
	return limit, nil
}

// lastLineEnd reads backwards, so the lines before the last cost nothing. It returns start if no line ends.
func (t *tailer) lastLineEnd(file *os.File, start, limit int64) (int64, error) {
	for end := limit; end > start; {
		data := t.buffer[:min(int64(len(t.buffer)), end-start)]
		at := end - int64(len(data))
		if err := readFully(file, data, at); err != nil {
			return 0, err
		}
		if end == limit { // an LF may yet follow
			data = bytes.TrimSuffix(data, []byte("\r"))
		}
		if i := bytes.LastIndexAny(data, "\r\n"); i >= 0 {
			return at + int64(i) + 1, nil
		}
		end = at
	}
	return start, nil
}

// lastMessageStart returns where the last message of some whole lines starts, or end if it is too long to wait.
func (t *tailer) lastMessageStart(file *os.File, start, end int64) (int64, error) {
	tooLong := end-start >= t.maxMessage.Get()
	data := make([]byte, min(end-start, t.maxMessage.Get()))
	at := end - int64(len(data))
	if err := readFully(file, data, at); err != nil {
		return 0, err
	}
	matcher := t.lineStart.Get().Matcher("")
	defer matcher.Release()
	for len(data) > 0 {
		line := bytes.TrimSuffix(bytes.TrimSuffix(data, []byte("\n")), []byte("\r"))
		begins := bytes.LastIndexAny(line, "\r\n") + 1
		if begins == 0 {
			break
		}
		matcher.Reset(string(line[begins:]))
		if found, err := matcher.Find(); err != nil {
			return 0, &os.PathError{Op: "match Line Start Pattern in", Path: file.Name(), Err: err}
		} else if found {
			if from, _ := matcher.Span(0); from == 0 {
				return at + int64(begins), nil
			}
		}
		data = data[:begins]
	}
	if tooLong {
		return end, nil
	}
	return start, nil
}

// skipHole returns where a file's text starts. A writer that does not append goes on at its
// old offset once its file is truncated, and all before that reads as NULs.
func (t *tailer) skipHole(file *os.File, size int64) (int64, error) {
	const longestInText = 3 // at the start of UTF-32
	from, err := file.Seek(0, unix.SEEK_DATA)
	if err != nil {
		from = 0 // it only saves reading
	}
	text, err := t.search(file, min(from, size), size, func(data []byte) int {
		if rest := bytes.TrimLeft(data, "\x00"); len(rest) > 0 {
			return len(data) - len(rest)
		}
		return -1
	})
	if text <= longestInText {
		return 0, err
	}
	return text, err
}
