package listen

import (
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"sync"
	"time"

	"runnel.example/runnel/component"
)

const (
	// MaxBacklogBytes bounds a backlog beside its count.
	MaxBacklogBytes = 32 << 20
	chunkSize       = 64 << 10
	// longestLinger keeps a steady trickle from holding a batch in memory for long.
	longestLinger = time.Second
	retryPause    = time.Second
)

// Message is one thing that a sender sent.
type Message struct {
	From netip.AddrPort
	// Client is nil unless the sender showed a certificate.
	Client *Client
	Data   []byte
	// Fault says why Data is not a proper message, such as that it was cut short.
	Fault error
	// Note is what else a reader has to tell Store.
	Note any
}

// Client is the names in a certificate.
type Client struct{ Subject, Issuer string }

// BacklogOptions configure a [Backlog].
type BacklogOptions struct {
	// Capacity is how many messages may wait, beside those being stored.
	Capacity int
	// BatchSize is how many messages make a FlowFile at most, and Linger how long
	// fewer wait for the next.
	BatchSize int
	Linger    time.Duration
	// Store makes FlowFiles. It is called again with the same messages if its unit fails.
	Store func(ctx context.Context, s component.Session, messages []Message) error
	Log   *slog.Logger
}

// Backlog stands between the readers of sockets and the flow. All that arrives
// during one commit goes into the next, so the rate does not depend on the disk's latency.
type Backlog struct {
	BacklogOptions
	arrived chan struct{}

	mu      sync.Mutex
	space   sync.Cond
	waiting []Message
	bytes   int
	chunk   []byte
}

// KeepOutOfStatelessGroups is for a listener with a [Backlog]. There one message that fails its
// run would hold up all the others, and the stop would lose them. Call it before declaring a hook that binds a port.
func KeepOutOfStatelessGroups(s *component.Spec) {
	s.OnStart(func(context.Context) error {
		if s.InStatelessGroup() {
			return errors.New("it cannot run in a stateless group, since its senders get no receipt and would not repeat a run that fails; " +
				"put it outside, and connect it to an input port")
		}
		return nil
	})
}

// NewBacklog returns an empty backlog.
func NewBacklog(options BacklogOptions) *Backlog {
	b := &Backlog{BacklogOptions: options, arrived: make(chan struct{}, 1)}
	b.space.L, b.BatchSize = &b.mu, min(b.BatchSize, b.Capacity)
	return b
}

// Put copies messages in, and waits while there is no space.
func (b *Backlog) Put(messages ...Message) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, m := range messages {
		for b.full() {
			b.signal()
			b.space.Wait()
		}
		b.add(m)
	}
	b.signal()
}

// Offer copies a message in if there is space.
func (b *Backlog) Offer(m Message) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.full() {
		return false
	}
	b.add(m)
	b.signal()
	return true
}

func (b *Backlog) full() bool { return len(b.waiting) >= b.Capacity || b.bytes >= MaxBacklogBytes }

func (b *Backlog) add(m Message) {
	if len(m.Data) > cap(b.chunk)-len(b.chunk) {
		b.chunk = make([]byte, 0, max(chunkSize, len(m.Data)))
	}
	start := len(b.chunk)
	b.chunk = append(b.chunk, m.Data...)
	m.Data = b.chunk[start:len(b.chunk):len(b.chunk)]
	b.waiting, b.bytes = append(b.waiting, m), b.bytes+len(m.Data)
}

func (b *Backlog) signal() {
	select {
	case b.arrived <- struct{}{}:
	default:
	}
}

func (b *Backlog) state() (count int, full bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.waiting), b.full()
}

// take removes whole batches, up to a number, or else what there is.
func (b *Backlog) take(batches int) []Message {
	b.mu.Lock()
	defer b.mu.Unlock()
	n := len(b.waiting)
	if n > b.BatchSize {
		n = min(n/b.BatchSize, batches) * b.BatchSize
	}
	taken := b.waiting[:n:n]
	b.waiting = b.waiting[n:]
	for i := range taken {
		b.bytes -= len(taken[i].Data)
	}
	b.space.Broadcast()
	return taken
}

// Run calls read, which must return soon after ctx ends, and stores all that is put in
// until then. Back pressure holds only until ctx ends.
func (b *Backlog) Run(ctx context.Context, in component.Inlet, read func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		read()
	}()
	for b.awaitFirst(done) {
		b.awaitBatch(ctx)
		room, err := in.AwaitRoom(ctx)
		if err != nil {
			room = b.Capacity
		}
		messages := b.take(room)
		b.commit(ctx, in, messages)
		clear(messages)
	}
}

func (b *Backlog) awaitFirst(done <-chan struct{}) bool {
	for {
		if count, _ := b.state(); count > 0 {
			return true
		}
		select {
		case <-b.arrived:
		case <-done:
			count, _ := b.state()
			return count > 0
		}
	}
}

func (b *Backlog) awaitBatch(ctx context.Context) {
	for last := time.Now().Add(max(b.Linger, longestLinger)); ; {
		if count, full := b.state(); full || count >= b.BatchSize {
			return
		}
		select {
		case <-b.arrived:
		case <-time.After(min(b.Linger, time.Until(last))):
			return
		case <-ctx.Done():
			return
		}
	}
}

// commit tries until it succeeds, and for the last time after ctx has ended.
func (b *Backlog) commit(ctx context.Context, in component.Inlet, messages []Message) {
	lasting := context.WithoutCancel(ctx)
	for {
		last := ctx.Err() != nil
		err := in.Keep(lasting, func(s component.Session) error { return b.Store(lasting, s, messages) })
		if err == nil {
			return
		}
		if last {
			b.Log.Error("lost messages that could not be stored before the stop", "count", len(messages), "error", err)
			return
		}
		b.Log.Warn("could not store messages, and will try again", "count", len(messages), "error", err)
		select {
		case <-time.After(retryPause):
		case <-ctx.Done():
		}
	}
}
