package resource

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

const (
	// MaxRequests is how many requests of one kind may exist. Finished ones give way, oldest first.
	MaxRequests = 100
	// requestLife is how long a finished request is kept if its client does not delete it.
	requestLife = 10 * time.Minute
	// promptly is how long Start waits, so that a quick request needs no polling.
	promptly = 250 * time.Millisecond
)

// Requests is the requests of one kind that a client submits, polls and deletes.
// T is what one has found or done so far. It is safe for concurrent use.
type Requests[T any] struct {
	noun    string
	closing context.Context
	working sync.WaitGroup

	mu   sync.Mutex
	byID map[string]*request[T]
}

// Request is a polled request as it stands.
type Request[T any] struct {
	ID                 string
	Submitted, Updated time.Time
	Done               bool
	// Failure is reported in a reply that is itself a success.
	Failure error
	Value   T
}

type request[T any] struct {
	Request[T]
	user, subject string
	cancel        context.CancelFunc
}

// NewRequests returns an empty set, whose work ends when the node closes.
func NewRequests[T any](n *node.Node, noun string) *Requests[T] {
	ctx, cancel := context.WithCancel(context.Background())
	rs := &Requests[T]{noun: noun, closing: ctx, byID: map[string]*request[T]{}}
	n.OnClose(func() error {
		cancel()
		rs.working.Wait()
		return nil
	})
	return rs
}

// Start runs work in the background. Only the same user can see the request, and only
// under the same subject: the id of what it is about, or "". The work tells of its
// progress and result through report, and must not change a value once it is reported.
func (rs *Requests[T]) Start(user, subject string, initial T, work func(ctx context.Context, report func(T)) error) (Request[T], error) {
	ctx, cancel := context.WithCancel(rs.closing)
	now := time.Now()
	r := &request[T]{Request[T]{ID: uuid.NewString(), Submitted: now, Updated: now, Value: initial}, user, subject, cancel}
	if err := rs.admit(r); err != nil {
		cancel()
		return Request[T]{}, err
	}
	rs.working.Go(func() {
		defer cancel()
		err := session.Guard(func() error {
			return work(ctx, func(value T) { rs.update(r, func() { r.Value = value }) })
		})
		rs.update(r, func() { r.Done, r.Failure = true, err })
	})
	select {
	case <-ctx.Done():
	case <-time.After(promptly):
	}
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return r.Request, nil
}

func (rs *Requests[T]) update(r *request[T], change func()) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	change()
	r.Updated = time.Now()
}

func (rs *Requests[T]) admit(r *request[T]) error {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	maps.DeleteFunc(rs.byID, func(_ string, old *request[T]) bool { return old.Done && time.Since(old.Updated) > requestLife })
	if len(rs.byID) >= MaxRequests {
		var oldest *request[T]
		for _, old := range rs.byID {
			if old.Done && (oldest == nil || old.Updated.Before(oldest.Updated)) {
				oldest = old
			}
		}
		if oldest == nil {
			return refusal.Conflict.Errorf("%d requests of this kind are still running; wait for one, or delete one", MaxRequests)
		}
		delete(rs.byID, oldest.ID)
	}
	rs.byID[r.ID] = r
	return nil
}

// Get returns a request.
func (rs *Requests[T]) Get(user, subject, id string) (Request[T], error) {
	return rs.find(user, subject, id, func(*request[T]) {})
}

// Delete cancels a request, forgets it, and returns it as it stood.
func (rs *Requests[T]) Delete(user, subject, id string) (Request[T], error) {
	return rs.find(user, subject, id, func(r *request[T]) {
		r.cancel()
		delete(rs.byID, id)
	})
}

func (rs *Requests[T]) find(user, subject, id string, then func(*request[T])) (Request[T], error) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	r := rs.byID[id]
	if r == nil || r.user != user || r.subject != subject {
		return Request[T]{}, refusal.NotFound.Errorf("there is no %s with the id %s", rs.noun, id)
	}
	then(r)
	return r.Request, nil
}

// Reason is the failure's message, or "".
func (r Request[T]) Reason() string {
	if r.Failure == nil {
		return ""
	}
	return r.Failure.Error()
}
