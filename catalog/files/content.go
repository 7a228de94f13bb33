package files

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"runnel.example/runnel/component"
)

// writeContent keeps the disk busy during a long copy, which would otherwise fill
// memory first and leave all the writing to the sync.
func writeContent(f component.FlowFile, file *os.File) error {
	const long, every = 16 << 20, 5 * time.Millisecond
	if f.Size() >= long {
		var nudging sync.WaitGroup
		done := make(chan struct{})
		defer nudging.Wait()
		defer close(done)
		nudging.Go(func() {
			for ticks := time.Tick(every); ; {
				select {
				case <-ticks:
					startWriteback(file)
				case <-done:
					return
				}
			}
		})
	}
	_, err := f.Open().WriteTo(file)
	return err
}

// hasContent reports whether a regular file can be seen to hold a FlowFile's content.
func hasContent(path string, f component.FlowFile) bool {
	if about, err := os.Lstat(path); err != nil || !about.Mode().IsRegular() || about.Size() != f.Size() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = f.Open().WriteTo(&comparer{with: file})
	return err == nil
}

// comparer is a writer that fails unless it is given what a reader holds.
type comparer struct {
	with   io.Reader
	buffer []byte
}

func (c *comparer) Write(p []byte) (int, error) {
	c.buffer = slices.Grow(c.buffer[:0], len(p))[:len(p)]
	if _, err := io.ReadFull(c.with, c.buffer); err != nil {
		return 0, err
	}
	if !bytes.Equal(p, c.buffer) {
		return 0, errors.New("the contents differ")
	}
	return len(p), nil
}
