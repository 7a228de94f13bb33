package text

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
)

// edit is one of ReplaceText's strategies.
type edit interface {
	// prepare evaluates what is the same for the whole FlowFile.
	prepare(j *job) error
	// apply writes the new form of a line or of the whole text. The last ending
	// bytes of a line are its line ending. It must not keep the text.
	apply(j *job, text string, ending int) error
}

// rewriter takes content through an edit.
type rewriter struct {
	edit    edit
	charset *charset.Charset
	limit   int64
	lines   string // which lines to edit, or "" for the entire text
}

// job is the rewriting of one FlowFile, with its buffers.
type job struct {
	ctx     context.Context
	file    component.FlowFile
	atStart bool // of the content, where a byte order mark may be

	// What edits prepare.
	search, before, after string
	regex                 regexState

	out     io.Writer
	pending []byte
	long    []byte // a line that is longer than the reader's buffer
	lines   lineReader
}

const (
	flushAt = 32 << 10
	// shortestLimit is the line that NiFi takes whatever the buffer size.
	shortestLimit = 8192
)

var jobs = sync.Pool{New: func() any { return new(job) }}

func (j *job) write(text string) { j.pending = append(j.pending, text...) }

// spill keeps memory small, however much an edit adds.
func (j *job) spill() error {
	if len(j.pending) < flushAt {
		return nil
	}
	if err := j.ctx.Err(); err != nil {
		return err
	}
	return j.flush()
}

func (j *job) flush() error {
	_, err := j.out.Write(j.pending)
	j.pending = j.pending[:0]
	return err
}

// passMark writes the byte order mark that the content may start with, and
// returns the text after it.
func (j *job) passMark(text string) string {
	if j.atStart && strings.HasPrefix(text, byteOrderMark) {
		j.write(byteOrderMark)
		return text[len(byteOrderMark):]
	}
	return text
}

func (j *job) release() {
	j.ctx, j.file, j.out, j.long = nil, nil, nil, nil
	j.regex.release()
	if j.pending = j.pending[:0]; cap(j.pending) > 8*flushAt {
		j.pending = nil
	}
	jobs.Put(j)
}

// view lends bytes as a string, for as long as they stay unchanged.
func view(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

func (r *rewriter) rewrite(ctx context.Context, f component.FlowFile) error {
	j := jobs.Get().(*job)
	defer j.release()
	j.ctx, j.file, j.atStart = ctx, f, true
	if err := r.edit.prepare(j); err != nil {
		return err
	}
	if r.lines != "" {
		j.lines.reset(r.charset.Reader(f.Open()))
		return r.replaceContent(j, func() error { return r.editLines(j) })
	}
	if around, ok := r.edit.(surround); ok {
		return r.surroundAll(j, around.discard)
	}
	data, err := r.readAll(f)
	if err != nil {
		return err
	}
	// Content that nothing matches is left where it is.
	if regex, ok := r.edit.(*regexEdit); ok {
		if found, err := regex.find(j, view(data)); !found {
			return err
		}
		return r.replaceContent(j, func() error { return regex.replaceFound(j) })
	}
	return r.replaceContent(j, func() error { return r.edit.apply(j, view(data), 0) })
}

// readAll returns the whole content as UTF-8.
func (r *rewriter) readAll(f component.FlowFile) ([]byte, error) {
	if f.Size() > r.limit {
		return nil, fmt.Errorf("the content is %d bytes, more than the Maximum Buffer Size of %d", f.Size(), r.limit)
	}
	data, err := f.Bytes(r.limit)
	if err != nil {
		return nil, err
	}
	return r.charset.Decode(data)
}

// replaceContent makes what fill writes to the job the new content.
func (r *rewriter) replaceContent(j *job, fill func() error) error {
	var encoder io.WriteCloser
	if j.out = j.file.Write(); !r.charset.Native {
		encoder = r.charset.Writer(j.out)
		j.out = encoder
	}
	if err := fill(); err != nil {
		return err
	}
	if err := j.flush(); err != nil || encoder == nil {
		return err
	}
	return encoder.Close()
}

// surroundAll streams the content between two texts.
func (r *rewriter) surroundAll(j *job, discard bool) error {
	if discard {
		return r.replaceContent(j, func() error { j.write(j.before); return nil })
	}
	content := j.file.Open()
	if r.charset.Native && j.before != "" && hasPrefixAt(content, 0, byteOrderMark) {
		j.write(byteOrderMark)
		if _, err := content.Seek(int64(len(byteOrderMark)), io.SeekStart); err != nil {
			return err
		}
	}
	return r.replaceContent(j, func() error {
		j.write(j.before)
		if err := j.flush(); err != nil {
			return err
		}
		j.write(j.after)
		_, err := io.Copy(j.out, r.charset.Reader(content))
		return err
	})
}

func (r *rewriter) editLines(j *job) error {
	for ; ; j.atStart = false {
		line, err := r.nextLine(j)
		if len(line.data) == 0 || err != nil {
			return err
		}
		if !r.edits(j.atStart, j.lines.done()) {
			j.write(view(line.data))
		} else if err := r.edit.apply(j, view(line.data), line.ending); err != nil {
			return err
		}
		if err := j.spill(); err != nil {
			return err
		}
	}
}

func (r *rewriter) edits(first, last bool) bool {
	switch r.lines {
	case firstLine:
		return first
	case lastLine:
		return last
	case exceptFirst:
		return !first
	case exceptLast:
		return !last
	}
	return true
}

// nextLine returns a whole line. Its limit is in characters, as in NiFi.
func (r *rewriter) nextLine(j *job) (linePart, error) {
	limit := max(r.limit, shortestLimit)
	line, err := j.lines.next()
	if !line.partial && int64(len(line.data)) <= limit {
		return line, err
	}
	j.long = j.long[:0]
	for length := int64(0); err == nil; line, err = j.lines.next() {
		if length += int64(utf8.RuneCount(line.data)); length > limit {
			return line, fmt.Errorf("a line is longer than the Maximum Buffer Size of %d", r.limit)
		}
		if j.long = append(j.long, line.data...); !line.partial {
			line.data = j.long
			break
		}
	}
	return line, err
}
