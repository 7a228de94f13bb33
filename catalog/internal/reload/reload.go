// Package reload keeps what a file holds in memory, and follows the file's changes.
package reload

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// Interval is how often a file is looked at, and how long it must stay the same to count as whole.
const Interval = 2 * time.Second

const (
	maxSize = 2 << 30
	// patience is how many intervals a start waits for a file that is being written.
	patience = 10
)

// Details is for the reference page of a component that has a [File].
const Details = "The file is held in memory, and may have 2 GB. A new version is used once it has stayed the same for 2 seconds. " +
	"If that version is empty, missing or faulty, an error is logged and the last good one stays in use. " +
	"A program that may pause for longer while writing should write elsewhere, and then rename its file into place."

var errChanging = errors.New("it is still being written")

// File is the parsed content of a file.
type File[T any] struct {
	spec    *component.Spec
	path    *component.Property[string]
	parse   func(data []byte) (*T, error)
	current atomic.Pointer[T]

	// Rest, if it is set, gives the time between looks at a file that has not changed, which is at least [Interval].
	Rest func() time.Duration
	// Unused, if it is set, reports that the property names no file in this configuration.
	Unused func() bool

	// seen is the version at the last look, and tried the last that was read. Nil is no file.
	seen, tried os.FileInfo
}

// Declare reads the file when the component starts or is verified, and again whenever it changes. parse may keep its data.
func Declare[T any](s *component.Spec, path *component.Property[string], parse func(data []byte) (*T, error)) *File[T] {
	f := &File[T]{spec: s, path: path, parse: parse}
	var (
		watcher sync.WaitGroup
		stop    = func() {}
	)
	s.OnStart(func(ctx context.Context) error {
		if f.Unused != nil && f.Unused() {
			return nil
		}
		if err := f.first(ctx); err != nil {
			return err
		}
		ctx, stop = context.WithCancel(context.WithoutCancel(ctx))
		watcher.Go(func() {
			for pause(ctx, f.untilNextLook()) == nil {
				f.look()
			}
		})
		return nil
	})
	s.OnStop(func() error {
		stop()
		watcher.Wait()
		return nil
	})
	s.Verify("Read the file", func(ctx context.Context, _ expression.Attributes) (string, error) {
		if f.Unused != nil && f.Unused() {
			return "", component.Skip("%s names no file.", path.Name())
		}
		return "The file can be used.", f.first(ctx)
	})
	return f
}

// Get returns the last good version, which nobody may change.
func (f *File[T]) Get() *T { return f.current.Load() }

func (f *File[T]) untilNextLook() time.Duration {
	if f.Rest == nil || !same(f.seen, f.tried) {
		return Interval
	}
	return max(f.Rest(), Interval)
}

// DeclareForProcessor is [Declare] for a processor that is free of effects, whose preview must read no file.
func DeclareForProcessor[T any](s *component.Spec, path *component.Property[string], parse func(data []byte) (*T, error)) (f *File[T]) {
	s.OnStart(func(context.Context) error {
		if s.Previewed() && (f.Unused == nil || !f.Unused()) {
			return fmt.Errorf("a preview reads no files, and %s names one", path.Name())
		}
		return nil
	})
	return Declare(s, path, parse)
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func same(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

func (f *File[T]) first(ctx context.Context) (err error) {
	for range patience {
		if f.seen, err = os.Stat(f.path.Get()); err == nil && time.Since(f.seen.ModTime()) < Interval {
			err = pause(ctx, Interval)
		}
		if err == nil {
			err = f.load()
		}
		if !errors.Is(err, errChanging) {
			break
		}
	}
	if f.tried = f.seen; err != nil {
		return fmt.Errorf("%s %s: %w", f.path.Name(), f.path.Get(), err)
	}
	return nil
}

func (f *File[T]) look() {
	now, err := os.Stat(f.path.Get())
	settled := same(now, f.seen)
	if f.seen = now; !settled || same(now, f.tried) {
		return
	}
	switch {
	case err != nil:
	case now.Size() == 0: // as a shell leaves it while the command that will fill it runs
		err = errors.New("it is empty")
	default:
		err = f.load()
	}
	switch {
	case errors.Is(err, errChanging):
		return
	case err != nil:
		f.spec.Log().Error("the file has changed and cannot be used, so its last good version stays in use", "file", f.path.Get(), "error", err)
	default:
		f.spec.Log().Info("the file has changed and was read again", "file", f.path.Get())
	}
	// A file that could not be opened may become readable without changing.
	if !errors.Is(err, os.ErrPermission) {
		f.tried = now
	}
}

// load reads the version that was last seen.
func (f *File[T]) load() error {
	switch {
	case !f.seen.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case f.seen.Size() > maxSize:
		return fmt.Errorf("it is larger than %d GB", maxSize>>30)
	}
	data, err := os.ReadFile(f.path.Get())
	if after, _ := os.Stat(f.path.Get()); !same(f.seen, after) {
		return errChanging
	}
	if err != nil {
		return err
	}
	parsed, err := f.parse(data)
	if err == nil {
		f.current.Store(parsed)
	}
	return err
}
