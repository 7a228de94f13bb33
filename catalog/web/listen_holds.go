package web

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/google/uuid"

	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/component"
)

// holds are the units of work that wait for their senders' confirmation. None is
// committed before it, so a sender that gives up and sends again makes no duplicate.
type holds struct {
	limit    int
	patience time.Duration
	closing  chan struct{}
	running  sync.WaitGroup

	mu      sync.Mutex
	waiting map[string]*hold
}

type hold struct {
	confirmed chan struct{}
	outcome   chan error
}

var errLapsed = httpserver.Refusef(http.StatusNotFound, "there is no such hold; it may have lapsed")

func newHolds(limit int, patience time.Duration) *holds {
	return &holds{limit: limit, patience: patience, closing: make(chan struct{}), waiting: map[string]*hold{}}
}

// open runs work in a unit that stays open, and returns the id that confirms it.
func (hs *holds) open(ctx context.Context, in component.Inlet, work func(component.Session) error, lapsed func()) (string, error) {
	id, h := uuid.NewString(), &hold{confirmed: make(chan struct{}), outcome: make(chan error, 1)}
	if !hs.add(id, h) {
		return "", component.ErrPause
	}
	staged := make(chan struct{})
	hs.running.Go(func() {
		err := in.Receive(ctx, func(s component.Session) error {
			if err := work(s); err != nil {
				return err
			}
			close(staged)
			return hs.await(h)
		})
		hs.take(id)
		if errors.Is(err, errLapsed) {
			lapsed()
		}
		h.outcome <- err
	})
	select {
	case <-staged:
		return id, nil
	case err := <-h.outcome:
		return "", err
	}
}

func (hs *holds) await(h *hold) error {
	select {
	case <-h.confirmed:
		return nil
	case <-time.After(hs.patience):
	case <-hs.closing:
	}
	return errLapsed
}

// confirm returns nil once the held data is durable.
func (hs *holds) confirm(id string) error {
	h := hs.take(id)
	if h == nil {
		return errLapsed
	}
	close(h.confirmed)
	return <-h.outcome
}

func (hs *holds) add(id string, h *hold) bool {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if len(hs.waiting) >= hs.limit {
		return false
	}
	hs.waiting[id] = h
	return true
}

func (hs *holds) take(id string) *hold {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h := hs.waiting[id]
	delete(hs.waiting, id)
	return h
}

func (hs *holds) discardAll() {
	close(hs.closing)
	hs.running.Wait()
}
