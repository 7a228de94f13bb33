package data

import (
	"slices"
	"sync"
	"time"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store/provenance"
)

const (
	// resultWeight bounds the memory of one search's events, and shelfWeight that of
	// all results which wait to be fetched.
	resultWeight = 32 << 20
	shelfWeight  = 128 << 20
	shelfLife    = 10 * time.Minute
)

// result is what a search or a lineage found.
type result struct {
	events []provenance.Event
	graph  wire.LineageResults
	errors []string
	weight int
}

// shelf keeps results for their requests, which hold only a ticket. The oldest give way.
type shelf struct {
	mu      sync.Mutex
	room    int
	tickets []*ticket
}

type ticket struct {
	result *result
	timer  *time.Timer
}

func (s *shelf) put(r *result) *ticket {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.room < r.weight && len(s.tickets) > 0 {
		s.remove(s.tickets[0])
	}
	t := &ticket{result: r}
	t.timer = time.AfterFunc(shelfLife, func() { s.discard(t) })
	s.tickets, s.room = append(s.tickets, t), s.room-r.weight
	// Results whose requests have been forgotten must not pile up, however light.
	if len(s.tickets) > 2*resource.MaxRequests {
		s.remove(s.tickets[0])
	}
	return t
}

// get returns an empty result for a request that has no ticket.
func (s *shelf) get(t *ticket) (*result, error) {
	if t == nil {
		return &result{}, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if t.result == nil {
		return nil, refusal.NotFound.Errorf("the results have expired or made way for newer ones; ask again")
	}
	return t.result, nil
}

func (s *shelf) discard(t *ticket) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t != nil && t.result != nil {
		s.remove(t)
	}
}

func (s *shelf) remove(t *ticket) {
	t.timer.Stop()
	s.room, t.result = s.room+t.result.weight, nil
	s.tickets = slices.DeleteFunc(s.tickets, func(other *ticket) bool { return other == t })
}

func submission[T any](r resource.Request[T], uri string) wire.Submission {
	s := wire.Submission{
		ID: r.ID, URI: uri, Finished: r.Done,
		SubmissionTime: wire.Timestamp(r.Submitted), Expiration: wire.Timestamp(r.Updated.Add(shelfLife)),
	}
	if r.Done {
		s.PercentCompleted = 100
	}
	return s
}
