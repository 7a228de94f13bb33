package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"
)

const (
	binSize        = 1000
	recordsPerFile = 1000
)

// A digest sums up lines or whole files, in any order.
type digest struct {
	Parts, Bytes int64
	Sum          uint64
}

func (d *digest) add(bytes int64, hash uint64) {
	d.Parts++
	d.Bytes += bytes
	d.Sum += hash
}

func (d *digest) addLine(line []byte) { d.add(int64(len(line)), xxh3.Hash(line)) }

func (d *digest) addLines(r io.Reader) error {
	lines := bufio.NewReaderSize(r, 1<<20)
	for {
		line, err := lines.ReadSlice('\n')
		if len(line) > 0 {
			d.addLine(line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (d *digest) addWhole(r io.Reader) error {
	h := xxh3.New()
	n, err := io.Copy(h, r)
	d.add(n, h.Sum64())
	return err
}

// A fold adds one file to a digest: addLines or addWhole.
type fold func(*digest, io.Reader) error

func digestDir(dir string, add fold) (digest, error) {
	var d digest
	names, err := fileNames(dir)
	if err != nil {
		return d, err
	}
	for _, name := range names {
		f, err := os.Open(filepath.Join(dir, name))
		if err != nil {
			return d, err
		}
		if err := errors.Join(add(&d, f), f.Close()); err != nil {
			return d, err
		}
	}
	return d, nil
}

// fileNames leaves out hidden files, which PutFile is still writing.
func fileNames(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), ".") {
			names = append(names, e.Name())
		}
	}
	return names, err
}

// An input is a folder of files, and what a flow must make of them.
type input struct {
	dir   string
	units float64 // of the row's rate
	about string
	fold  fold
	want  digest
	files int // how many come out
}

// link offers the files in another folder without writing them again.
func (in *input) link(dir string) error {
	names, err := fileNames(in.dir)
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := os.Link(filepath.Join(in.dir, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

func (in *input) check(out string) error {
	got, err := digestDir(out, in.fold)
	if err == nil && got != in.want {
		err = fmt.Errorf("wrong output: got %+v, want %+v", got, in.want)
	}
	return err
}

// writeFile relies on the writer to keep its first error.
func writeFile(dir string, number int, write func(*bufio.Writer)) error {
	f, err := os.Create(filepath.Join(dir, fmt.Sprintf("input-%06d", number)))
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(f, 1<<20)
	write(w)
	return errors.Join(w.Flush(), f.Close())
}

// multiple rounds n to a positive multiple of step, so that no engine is left waiting on a part-filled bin.
func multiple(n float64, step int) int { return max(1, int(n/float64(step)+0.5)) * step }

// jsonInput writes arrays of records, of which the flow keeps exactly half.
func jsonInput(dir string, s shape, about float64) (*input, error) {
	records := multiple(about, 2*binSize)
	in := &input{dir: dir, units: float64(records), fold: (*digest).addLines, files: records / 2 / binSize}
	in.about = fmt.Sprintf("%s records in files of %s", number(in.units), number(recordsPerFile))
	r, f, note := s.random(), s.Field, s.vary(80)
	for file := range records / recordsPerFile {
		err := writeFile(dir, file, func(w *bufio.Writer) {
			separator := "[\n"
			for i, rank := range r.Perm(recordsPerFile) {
				id, user, level, kept := file*recordsPerFile+i, word(r, 4, 12), "OTHER", rank%2 == 0
				if kept {
					level = s.Word
				}
				head := fmt.Sprintf(`{%q:%d,%q:%q,%q:%d,%q:{%q:%q,%q:`, f.ID, id, f.Level, level, f.Amount, r.IntN(1e6), f.Account, f.User, user, f.Email)
				tail := fmt.Sprintf(`},%q:[%q,%q],%q:%q}`, f.Tags, word(r, 3, 8), word(r, 3, 8), f.Note, word(r, note/2, note*3/2))
				fmt.Fprintf(w, `%s%s"%s@example.com"%s`, separator, head, user, tail)
				separator = ",\n"
				if kept {
					in.want.addLine(fmt.Appendf(nil, "%s\"%s-%d\"%s\n", head, user, id, tail))
				}
			}
			fmt.Fprint(w, "\n]\n")
		})
		if err != nil {
			return nil, err
		}
	}
	return in, nil
}

// linesInput writes one file of log lines. Bins may hold them in any order, but
// a defragmented file must equal the original.
func linesInput(dir string, s shape, about float64, defragment bool) (*input, error) {
	lines := multiple(about, binSize)
	in := &input{dir: dir, units: float64(lines), fold: (*digest).addLines, files: lines / binSize}
	in.about = fmt.Sprintf("a file of %s lines", number(in.units))
	if defragment {
		in.fold, in.files = (*digest).addWhole, 1
	}
	r, f, note := s.random(), s.Field, s.vary(50)
	err := writeFile(dir, 0, func(w *bufio.Writer) {
		for i := range lines {
			fmt.Fprintf(w, "%d %s=%s %s=%d %s=%s\n", i, f.User, word(r, 4, 12), f.Amount, r.IntN(1e6), f.Note, word(r, note/2, note*3/2))
		}
	})
	if err == nil {
		in.want, err = digestDir(dir, in.fold)
	}
	return in, err
}

// bulkInput writes files of random bytes.
func bulkInput(dir string, s shape, files, size int) (*input, error) {
	in := &input{dir: dir, units: float64(files) * float64(size) / megabyte, fold: (*digest).addWhole, files: files}
	in.about = fmt.Sprintf("%d MB in files of %d MB", files*(size/megabyte), size/megabyte)
	var key [32]byte
	copy(key[:], fmt.Sprint(s.seed))
	noise := rand.NewChaCha8(key)
	for file := range files {
		if err := writeFile(dir, file, func(w *bufio.Writer) { _, _ = io.CopyN(w, noise, int64(size)) }); err != nil {
			return nil, err
		}
	}
	var err error
	in.want, err = digestDir(dir, in.fold)
	return in, err
}
