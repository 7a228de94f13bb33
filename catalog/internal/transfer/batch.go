package transfer

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"runnel.example/runnel/component"
)

// Job is what is to be done at a server for one FlowFile.
type Job struct {
	// Server is the same for jobs that are [Down] together.
	Server string
	// Target is the same for jobs that must run one after another, in the order of the batch.
	Target string
	// Barrier has the job wait for all that came before it.
	Barrier bool
	// Run may run beside other jobs, so it must not touch the FlowFile. It may read the content
	// from any goroutine.
	Run func(ctx context.Context, content *io.SectionReader) error
	// Done edits and routes the FlowFile once Run has succeeded.
	Done func(f component.FlowFile) *component.Relationship
}

// Courier delivers the batches of a sink.
type Courier struct {
	Spec *component.Spec
	// Width is how many jobs run at once.
	Width int
	// Plan makes a FlowFile's job.
	Plan func(f component.FlowFile) (Job, error)
	// Fail turns an error of Plan or Run into the parcel's.
	Fail func(f component.FlowFile, err error) error
}

var (
	errStopping = errors.New("the processor is stopping")
	errOver     = errors.New("the content was read after its delivery")
)

// batch is one call of a sink.
type batch struct {
	// mu also guards all reading of content, which shares the session's buffers.
	mu   sync.Mutex
	over bool
	down map[string]error
}

// Deliver is the sink. Once a server is down, the rest of the batch for it fails without waiting.
// At a stop, what has not begun stays queued.
func (c *Courier) Deliver(ctx context.Context, parcels []component.Parcel) error {
	b := &batch{down: map[string]error{}}
	jobs, contents := make([]Job, len(parcels)), make([]*io.SectionReader, len(parcels))
	errs := make([]error, len(parcels))
	for i, p := range parcels {
		jobs[i], errs[i] = c.Plan(p.FlowFile)
		contents[i] = io.NewSectionReader(guarded{b, p.Open()}, 0, p.Size())
	}
	var running sync.WaitGroup
	var panicked atomic.Pointer[any]
	slots, last := make(chan struct{}, c.Width), map[string]chan struct{}{}
	for i, job := range jobs {
		if errs[i] != nil {
			continue
		}
		if job.Barrier {
			running.Wait()
		}
		before, done := last[job.Target], make(chan struct{})
		last[job.Target] = done
		slots <- struct{}{}
		select {
		case <-c.Spec.Stopping():
			errs[i] = errStopping
			<-slots
			continue
		default:
		}
		running.Go(func() {
			defer func() {
				if value := recover(); value != nil {
					panicked.Store(&value)
				}
				close(done)
				<-slots
			}()
			if before != nil {
				<-before
			}
			errs[i] = b.run(ctx, job, contents[i])
		})
	}
	running.Wait()
	b.mu.Lock()
	b.over = true
	b.mu.Unlock()
	if value := panicked.Load(); value != nil {
		panic(*value) // here the engine catches it
	}

	for i := range parcels {
		switch p := &parcels[i]; {
		case errs[i] == nil:
			p.Route = jobs[i].Done(p.FlowFile)
		case errors.Is(errs[i], errStopping):
			p.Route = component.Requeue
		default:
			p.Err = c.Fail(p.FlowFile, errs[i])
		}
	}
	return nil
}

func (b *batch) run(ctx context.Context, job Job, content *io.SectionReader) error {
	b.mu.Lock()
	err := b.down[job.Server]
	b.mu.Unlock()
	if err != nil {
		return err
	}
	if err = job.Run(ctx, content); isDown(err) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.down[job.Server] = err
	}
	return err
}

// guarded is content that several goroutines may read, even one that an HTTP client has left behind.
type guarded struct {
	batch   *batch
	content io.ReaderAt
}

func (g guarded) ReadAt(p []byte, offset int64) (int, error) {
	g.batch.mu.Lock()
	defer g.batch.mu.Unlock()
	if g.batch.over {
		return 0, errOver
	}
	return g.content.ReadAt(p, offset)
}
