package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A stage is one side on one line: its folder, its input, and NiFi's JVM if it has one.
type stage struct {
	options *options
	line    line
	side    string
	dir     string
	input   *input
	nifi    *nifiPeer
	notes   []string
}

// onStage sets a stage up, calls work, and leaves nothing behind.
func onStage(ctx context.Context, o *options, l line, side string, work func(context.Context, *stage) error) (notes []string, err error) {
	s := &stage{options: o, line: l, side: side}
	if s.dir, err = os.MkdirTemp(o.dir, "bench-"); err != nil {
		return nil, err
	}
	defer func() { err, notes = errors.Join(err, s.endNiFi(), os.RemoveAll(s.dir)), s.notes }()
	syncDisks() // space that the last side freed counts as free only now
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() { cancel(watchDisk(ctx, s.dir)) }()
	if l.input != nil {
		dir := filepath.Join(s.dir, "input")
		if err := os.Mkdir(dir, 0o755); err != nil {
			return nil, err
		}
		if s.input, err = l.input(dir, side); err != nil {
			return nil, err
		}
	}
	if err = work(ctx, s); err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return nil, err
}

// watchDisk returns once the disk has lost more free space than a row may use.
func watchDisk(ctx context.Context, dir string) error {
	start, err := freeBytes(dir)
	for free := start; err == nil; free, err = freeBytes(dir) {
		if start-free > diskLimit {
			return fmt.Errorf("the row took over %d GB of disk: lower -scale, -duration or -runs", diskLimit/gigabyte)
		}
		if err := sleep(ctx, time.Second); err != nil {
			return err
		}
	}
	return err
}

func (s *stage) run(ctx context.Context, t tuning) (sample, error) {
	var e engine
	switch s.side {
	case sideRunnel:
		r := runnel{binary: s.options.runnel}
		if s.options.profile != "" {
			r.profile = filepath.Join(s.options.profile, strings.NewReplacer(", ", "-", " ", "-").Replace(s.line.name)+".pprof")
		}
		e = r
	case sideBento:
		e = bentoPeer{t}
	case sideCopy:
		e = copier{}
	case sidePsql:
		e = psql{}
	default:
		if err := s.warmNiFi(ctx, t); err != nil {
			return sample{}, err
		}
		e = s.nifi
	}
	return s.try(ctx, trial{engine: e, duration: s.options.duration})
}

func (s *stage) try(ctx context.Context, t trial) (_ sample, err error) {
	t.dir, t.shape, t.input = filepath.Join(s.dir, "run"), newShape(s.options.seed), s.input
	if err := os.Mkdir(t.dir, 0o755); err != nil {
		return sample{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(t.dir)) }()
	syncDisks()
	if err := sleep(ctx, s.options.settle); err != nil {
		return sample{}, err
	}
	return s.line.measure(ctx, t)
}

// warmNiFi boots and warms a JVM, unless the one that runs can take the tuning.
func (s *stage) warmNiFi(ctx context.Context, t tuning) (err error) {
	if s.nifi != nil && !slices.ContainsFunc(nifiBootKeys, func(key string) bool { return t[key] != s.nifi.tuning[key] }) {
		s.nifi.tuning = t
		return nil
	}
	if err := s.endNiFi(); err != nil {
		return err
	}
	dir := filepath.Join(s.dir, "nifi")
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	log.Printf("%s, %s: starting with %v", s.line.name, s.side, t)
	if s.nifi, err = startNiFi(ctx, dir, s.options.runnel, t, s.side == sideNiFiSync); err != nil || s.line.cold {
		return err
	}
	_, err = s.try(ctx, trial{engine: s.nifi, duration: s.options.warmUp, warmUp: true})
	return err
}

func (s *stage) endNiFi() error {
	n := s.nifi
	if n == nil {
		return nil
	}
	s.nifi = nil
	err := n.Kill()
	s.notes = append(s.notes, n.handicaps()...)
	return errors.Join(err, os.RemoveAll(n.Dir))
}
