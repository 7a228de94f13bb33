// Package logbook keeps records for a while, in files that are only appended to.
//
// It is for what is good to have and safe to lose. Nothing is synced, so a record
// outlives the process at once and the machine a little later. A damaged record ends
// its file for readers, and does no other harm. docs/formats/monitor.md has the format.
package logbook

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"runnel.example/runnel/internal/store/vfs"
	"runnel.example/runnel/internal/store/wire"
)

const (
	suffix     = ".log1"
	headerSize = 16
	// filesPerBook sets the size at which a file ends, as a share of the whole.
	filesPerBook = 32
)

// Record is some bytes and their time.
type Record struct {
	// Micros is the Unix time in microseconds.
	Micros int64
	Body   []byte
}

// Book is one directory of records. It is safe for concurrent use.
type Book struct {
	Dir string
	// Records are deleted some time after Keep, or once all take more than MaxBytes.
	Keep     time.Duration
	MaxBytes int64
	// Span is the longest time between the records of one file.
	Span time.Duration

	mu sync.Mutex
	// open is the file that is being written. A file that an earlier process or a
	// failed write may have left torn is never continued.
	open file
}

type file struct {
	// start names the file. None of its records is as late as start + Span.
	start, size int64
}

func (b *Book) path(f file) string {
	return filepath.Join(b.Dir, vfs.NumberedName(uint64(f.start), suffix))
}

// files returns the oldest first.
func (b *Book) files() (files []file) {
	entries, _ := vfs.OS.List(b.Dir) // what cannot be listed is lost
	for _, e := range entries {
		if start, ok := vfs.Number(e.Name, suffix); ok {
			files = append(files, file{int64(start), e.Size})
		}
	}
	return files
}

// Append writes records in one go.
func (b *Book) Append(records ...Record) error {
	var data []byte
	var latest int64
	for _, r := range records {
		at := len(data)
		data = binary.LittleEndian.AppendUint32(append(data, 0, 0, 0, 0), uint32(len(r.Body)))
		data = append(binary.LittleEndian.AppendUint64(data, uint64(r.Micros)), r.Body...)
		binary.LittleEndian.PutUint32(data[at:], wire.Checksum(data[at+4:]))
		latest = max(latest, r.Micros)
	}
	if len(data) == 0 {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if f := b.open; f.size == 0 || f.size >= b.MaxBytes/filesPerBook || latest >= f.start+b.Span.Microseconds() {
		if err := b.begin(latest); err != nil {
			return err
		}
	}
	err := appendTo(b.path(b.open), data)
	if err == nil {
		b.open.size += int64(len(data))
		return nil
	}
	if b.open.size == 0 {
		_ = os.Remove(b.path(b.open)) // or a full disk would gather empty files
	}
	b.open = file{}
	return err
}

func appendTo(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

// begin names the next file, and deletes those that are too old or too many.
func (b *Book) begin(now int64) error {
	b.open = file{start: now}
	total := b.MaxBytes / filesPerBook
	for _, f := range slices.Backward(b.files()) {
		// The clock may have been set back.
		b.open.start = max(b.open.start, f.start+1)
		if total += f.size; total > b.MaxBytes || f.start+b.Span.Microseconds() < now-b.Keep.Microseconds() {
			if err := os.Remove(b.path(f)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return os.MkdirAll(b.Dir, 0o700)
}

// Since yields the records from a time on, in the order written.
func (b *Book) Since(micros int64) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for _, f := range b.files() {
			if f.start+b.Span.Microseconds() <= micros {
				continue
			}
			for _, r := range b.read(f) {
				if r.Micros >= micros && !yield(r) {
					return
				}
			}
		}
	}
}

// Before yields the records before a time, the last written first. Their times must never fall.
func (b *Book) Before(micros int64) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		files := b.files()
		for i, f := range slices.Backward(files) {
			// A file's records all follow the start of the file before it.
			if i > 0 && files[i-1].start >= micros {
				continue
			}
			for _, r := range slices.Backward(b.read(f)) {
				if r.Micros < micros && !yield(r) {
					return
				}
			}
		}
	}
}

// read returns a file's records, up to the first that is not whole.
func (b *Book) read(f file) (records []Record) {
	data, _ := os.ReadFile(b.path(f)) // it may just have expired
	for len(data) >= headerSize {
		end := headerSize + int64(binary.LittleEndian.Uint32(data[4:]))
		if end > int64(len(data)) || wire.Checksum(data[4:end]) != binary.LittleEndian.Uint32(data) {
			break
		}
		records = append(records, Record{int64(binary.LittleEndian.Uint64(data[8:])), data[headerSize:end]})
		data = data[end:]
	}
	return records
}
