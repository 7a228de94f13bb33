package journal

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"runnel.example/runnel/internal/store/vfs"
)

// ErrClosed is the error of a log that was closed in good order.
var ErrClosed = errors.New("the store is closed")

// memoryWeight makes frames count more than content against MaxUnsynced, since
// they wait in this process's memory.
const memoryWeight = 8

// Options connect a [Log] to its store.
type Options struct {
	FS  vfs.FS
	Dir string
	// MaxUnsynced bounds the bytes, content included, that are not yet durable.
	MaxUnsynced int64
	// Linger is how long frames that nobody waits for may stay unsynced.
	Linger time.Duration
	// SyncContent makes all content written so far durable.
	SyncContent func() error
	// MakeRoom is called when the disk is full. It returns true to try again.
	MakeRoom func() bool
}

// Log appends frames to memory, and one goroutine makes them durable in order:
// it cuts the buffer, syncs the content that the cut refers to, writes the cut
// and syncs it. Whatever is appended meanwhile forms the next cut, so the number
// of syncs follows the disk's speed and not the number of commits.
//
// A failed sync is never retried, because the system may have dropped the pages
// and would report success. The log fails for good, and recovery sorts it out.
type Log struct {
	opts Options

	mu       sync.Mutex
	cuts     []*cut // oldest first; only the last takes more frames
	spare    []byte
	next     uint64
	wanted   uint64        // the highest position that someone waits for
	progress chan struct{} // closed and replaced after each cut
	err      error

	durable  atomic.Uint64
	unsynced atomic.Int64
	appended chan struct{}
	urgent   chan struct{}
	failed   chan struct{}
	stopped  chan struct{}

	// Only the writing goroutine uses these.
	file    vfs.File
	segment uint64
	offset  int64
}

type cut struct {
	data         []byte // starts with room for the header
	first, last  uint64
	weight       int64
	needsContent bool
	// opens is the segment that the cut starts, or 0. Such a cut takes no more frames.
	opens   uint64
	durable func()
}

// NewLog starts a log whose next position is next. Call Rotate before Append.
func NewLog(opts Options, next uint64) *Log {
	l := &Log{
		opts: opts, next: next, progress: make(chan struct{}),
		appended: make(chan struct{}, 1), urgent: make(chan struct{}, 1),
		failed: make(chan struct{}), stopped: make(chan struct{}),
	}
	l.durable.Store(next - 1)
	go l.run()
	return l
}

func signal(ch chan struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}

// Append adds frames, which become durable together, and returns the first
// position that they take. content is the bytes of content files that they refer
// to and that must be synced first.
func (l *Log) Append(content int64, frames ...Frame) (uint64, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err != nil {
		return 0, l.err
	}
	if len(l.cuts) == 0 || l.cuts[len(l.cuts)-1].opens != 0 {
		l.openCut()
		signal(l.appended)
	}
	first := l.next
	if l.add(l.cuts[len(l.cuts)-1], content, frames) > l.opts.MaxUnsynced/4 {
		l.want(l.next - 1)
	}
	return first, nil
}

// Rotate starts a segment with a cut of just these frames, the first of them its
// checkpoint, and returns the cut's last position. durable is called, from the
// log's goroutine, once the segment before is no longer needed for recovery.
func (l *Log) Rotate(segment uint64, durable func(), frames ...Frame) (uint64, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err != nil {
		return 0, l.err
	}
	c := l.openCut()
	c.opens, c.durable, c.needsContent = segment, durable, true
	l.add(c, 0, frames)
	signal(l.appended)
	l.want(c.last)
	return c.last, nil
}

func (l *Log) openCut() *cut {
	c := &cut{data: append(l.spare[:0], make([]byte, cutHeaderSize)...), first: l.next}
	l.cuts, l.spare = append(l.cuts, c), nil
	return c
}

// add returns the unsynced bytes afterwards.
func (l *Log) add(c *cut, content int64, frames []Frame) int64 {
	before := len(c.data)
	for _, f := range frames {
		c.data = appendFrame(c.data, f)
		l.next += f.Count
	}
	weight := memoryWeight*int64(len(c.data)-before) + content
	c.last, c.weight, c.needsContent = l.next-1, c.weight+weight, c.needsContent || content > 0
	return l.unsynced.Add(weight)
}

func (l *Log) want(seq uint64) {
	if seq > l.wanted {
		l.wanted = seq
		signal(l.urgent)
	}
}

// Last is the last position appended.
func (l *Log) Last() uint64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.next - 1
}

// Durable is the last position that is durable.
func (l *Log) Durable() uint64 { return l.durable.Load() }

// Wait returns once a position is durable.
func (l *Log) Wait(ctx context.Context, seq uint64) error {
	for l.durable.Load() < seq {
		l.mu.Lock()
		l.want(seq)
		progress := l.progress
		l.mu.Unlock()
		if l.durable.Load() >= seq {
			break
		}
		select {
		case <-progress:
		case <-ctx.Done():
			return ctx.Err()
		case <-l.failed:
			if l.durable.Load() < seq {
				return l.Err()
			}
		}
	}
	return nil
}

// Throttle waits while too many bytes are unsynced.
func (l *Log) Throttle() error {
	for l.unsynced.Load() > l.opts.MaxUnsynced {
		if err := l.Wait(context.Background(), min(l.Durable()+1, l.Last())); err != nil {
			return err
		}
	}
	return nil
}

// Fail stops the log for good. The first error stands.
func (l *Log) Fail(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil {
		l.err = err
		close(l.failed)
	}
}

// Failed is closed once the log has failed or been closed.
func (l *Log) Failed() <-chan struct{} { return l.failed }

// Err returns why the log has stopped, or nil.
func (l *Log) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

// Close makes all that was appended durable, and stops the log.
func (l *Log) Close() error {
	err := l.Wait(context.Background(), l.Last())
	l.Fail(ErrClosed)
	<-l.stopped
	return err
}

func (l *Log) run() {
	defer close(l.stopped)
	defer func() {
		if l.file != nil {
			_ = l.file.Close() // all that matters was synced
		}
	}()
	linger := time.NewTimer(time.Hour)
	defer linger.Stop()
	for {
		c := l.nextCut(linger)
		if c == nil {
			return
		}
		if err := l.write(c); err != nil {
			l.Fail(err)
			return
		}
		l.finish(c)
	}
}

// nextCut waits until a cut is wanted or has lingered. It returns nil once the
// log has stopped.
func (l *Log) nextCut(linger *time.Timer) *cut {
	var lingered <-chan time.Time
	for due := false; ; {
		l.mu.Lock()
		stopped, pending := l.err != nil, len(l.cuts) > 0
		if !stopped && pending && (due || l.wanted >= l.cuts[0].first) {
			c := l.cuts[0]
			l.cuts = append(l.cuts[:0], l.cuts[1:]...)
			l.mu.Unlock()
			return c
		}
		l.mu.Unlock()
		if stopped {
			return nil
		}
		if pending && lingered == nil {
			linger.Reset(l.opts.Linger)
			lingered = linger.C
		}
		select {
		case <-l.appended:
		case <-l.urgent:
		case <-l.failed:
		case <-lingered:
			due = true
		}
	}
}

func (l *Log) write(c *cut) error {
	if c.needsContent {
		if err := l.opts.SyncContent(); err != nil {
			return err
		}
	}
	if c.opens != 0 {
		if err := l.openSegment(c.opens); err != nil {
			return err
		}
	}
	sealCut(c.data, l.segment, l.offset, c.first)
	if err := l.extend(c.data); err != nil {
		return err
	}
	if err := l.file.Sync(); err != nil || c.opens == 0 {
		return err
	}
	return l.opts.FS.SyncDir(l.opts.Dir)
}

func (l *Log) openSegment(segment uint64) error {
	if l.file != nil {
		if err := l.file.Close(); err != nil {
			return err
		}
	}
	l.segment, l.offset = segment, 0
	err := l.withRoom(func() (err error) {
		l.file, err = l.opts.FS.Create(Path(l.opts.Dir, segment))
		return err
	})
	if err != nil {
		return err
	}
	return l.extend(appendFileHeader(nil))
}

func (l *Log) extend(data []byte) error {
	err := l.withRoom(func() error {
		_, err := l.file.WriteAt(data, l.offset)
		return err
	})
	l.offset += int64(len(data))
	return err
}

// withRoom repeats a write that found the disk full. Unlike a sync, it is safe to.
func (l *Log) withRoom(write func() error) error {
	for {
		if err := write(); !vfs.IsFull(err) || !l.opts.MakeRoom() {
			return err
		}
	}
}

func (l *Log) finish(c *cut) {
	const largestSpare = 8 << 20
	if c.durable != nil {
		c.durable()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unsynced.Add(-c.weight)
	l.durable.Store(c.last)
	if cap(c.data) <= largestSpare {
		l.spare = c.data
	}
	close(l.progress)
	l.progress = make(chan struct{})
}
