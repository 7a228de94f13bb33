package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"

	"runnel.example/runnel/component"
)

const (
	maxPiece    = 256 << 20
	maxUnpacked = 64 << 30
)

var errNUL = errors.New("it has a NUL byte, and Reread on NUL Encountered waits for that to go")

// read emits what is new in each file, the rolled ones first.
func (t *tailer) read(ctx context.Context, out component.Emitter, v *survey) error {
	waiting := map[string]bool{}
	for _, f := range v.files {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		var err error
		switch c := f.cursor; {
		case f.unusable:
		case f.isPacked():
			if c == nil {
				err = t.readPacked(ctx, out, v, f)
			}
		case c.Role == copied, f.active && waiting[c.Log]:
		default:
			if !f.active && isYounger(f.modified, t.postRollover.Get()) {
				waiting[c.Log] = true
			}
			if !c.settled {
				err = f.open(func(file *os.File) error { return t.drain(out, f, file, f.size) })
			}
		}
		if errors.Is(err, errNUL) || isAbout(err, f.path) || f.held != nil && isAbout(err, f.held.file.Name()) {
			t.warn(f.path, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// drain emits a file from its cursor to the last place before size where it may be cut.
func (t *tailer) drain(out component.Emitter, f *sighting, file *os.File, size int64) (err error) {
	c := f.cursor
	start := c.Offset
	if start == 0 && !t.rereadOnNUL.Get() {
		if start, err = t.skipHole(file, size); err != nil {
			return err
		}
	}
	for first := true; start < size; first = false {
		limit := min(size, start+maxPiece)
		end, waits, err := t.cut(file, start, limit)
		if err != nil {
			return err
		}
		switch {
		case waits || end == limit:
		case limit < size && end == start: // a line longer than a piece
			end = limit
		case limit == size && !f.active && t.isFinished(f, file):
			end = limit
		}
		if end > start {
			if err := t.emit(out, f, file, start, end, first); err != nil {
				return err
			}
		}
		if start = end; waits {
			return errNUL
		}
		if limit == size {
			break
		}
	}
	c.settled = f.active || start >= size
	return nil
}

// isFinished reports whether a rolled file will get no more bytes to complete its last line.
func (t *tailer) isFinished(f *sighting, file *os.File) bool {
	if f.isPacked() {
		return true
	}
	if isYounger(f.modified, t.postRollover.Get()) || isYounger(f.modified, lingering) && hasWriter(file) {
		return false
	}
	now, err := statOpen(file)
	return err == nil && now.size == f.size
}

func (t *tailer) emit(out component.Emitter, from *sighting, file *os.File, start, end int64, first bool) error {
	c := from.cursor
	reached, err := fingerprintOf(file, end)
	if err != nil {
		return err
	}
	prints := []fingerprint{c.Print, reached}
	if from.active {
		prints = append(prints, from.held.whole)
	}
	name, tailed := filepath.Base(from.path), c.Log
	if t.pattern == nil {
		tailed = t.files.Get() // which may be relative
	}
	if from.held != nil || !first {
		stem, extension := splitExtension(name)
		name = fmt.Sprintf("%s.%d-%d%s", stem, start, end, extension)
	}
	return out.Emit(t.success, func(f component.FlowFile) error {
		if n, err := f.Write().ReadFrom(io.NewSectionReader(file, start, end-start)); err != nil {
			return err
		} else if n < end-start {
			return errMoved
		}
		// Had it been truncated and filled again meanwhile, the content would be a mixture.
		if err := confirm(file, prints...); err != nil {
			return err
		}
		f.Set("filename", name)
		f.Set("mime.type", "text/plain")
		f.Set("tailfile.original.path", tailed)
		f.Report(component.Event{Type: component.Receive, URI: fileURI(from.path), Details: fmt.Sprintf("Bytes %d to %d of the file", start, end)})
		if c.Offset, c.Print = end, reached; from.active {
			t.served = from.path
		}
		t.ledger.touch(c)
		return t.ledger.write(f.Session())
	})
}

// readPacked emits what is new in a compressed file. Its cursor is about the plain bytes
// until they are all read, and from then on about the compressed ones.
func (t *tailer) readPacked(ctx context.Context, out component.Emitter, v *survey, f *sighting) error {
	if err := t.damaged[f.version]; err != nil {
		return err
	}
	// Not in the system's directory for temporary files, which may be memory.
	plain, err := os.CreateTemp(t.spec.ScratchDir(), "tail-")
	if err != nil {
		return err
	}
	defer plain.Close()
	if err := os.Remove(plain.Name()); err != nil {
		return err
	}
	var packed, whole fingerprint
	err = f.open(func(file *os.File) (err error) {
		if packed, err = fingerprintOf(file, f.size); err == nil {
			whole.Length, err = t.unpack(ctx, plain, file, f)
		}
		return err
	})
	if err == nil {
		whole, err = fingerprintOf(plain, whole.Length)
	}
	if err != nil {
		return err
	}
	original, err := v.originalOf(f, whole)
	if err != nil {
		return err
	}
	var c *cursor
	if original == nil {
		if c, err = bestFit(plain, whole.Length, v.orphansOf(f.owners)); err != nil {
			return err
		}
	} else if !original.active && (original.cursor == nil || original.cursor.Offset < whole.Length) {
		return nil // until the deleted original has been read, this is the only lasting copy
	}
	if c == nil {
		c = t.ledger.add(&cursor{Log: f.log})
	}
	c.Role, c.Gone = rolled, 0
	if f.pair(c); original == nil {
		if err := t.drain(out, f, plain, whole.Length); err != nil {
			return err
		}
	}
	c.Inode, c.Offset, c.Print = f.inode, everything, packed
	t.ledger.touch(c)
	return nil
}

func (t *tailer) unpack(ctx context.Context, to, from *os.File, f *sighting) (total int64, err error) {
	reader, err := gzip.NewReader(io.NewSectionReader(from, 0, f.size))
	for err == nil && ctx.Err() == nil {
		var n int64
		n, err = io.CopyN(to, reader, 16<<20)
		if total += n; total > maxUnpacked {
			err = fmt.Errorf("it holds more than the limit of %d GB", maxUnpacked>>30)
		}
	}
	if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk {
		return 0, err
	}
	if err == nil || errors.Is(err, io.EOF) {
		return total, context.Cause(ctx)
	}
	const maxDamaged = 1000
	if len(t.damaged) >= maxDamaged {
		clear(t.damaged)
	}
	t.damaged[f.version] = &fs.PathError{Op: "unpack", Path: f.path, Err: err}
	return 0, t.damaged[f.version]
}
