package session

import (
	"context"
	"sync"
)

// Pending is the commits of one component whose acknowledgements have yet to run.
// The next processor waits for them. Without that, a flow that writes a file back
// where it was read could do so before the source had removed the original.
// The zero value is ready, and it is safe for concurrent use.
type Pending struct {
	mu      sync.Mutex
	commits map[*Session]pendingCommit
}

type pendingCommit struct {
	after uint64 // a position before the commit
	done  chan struct{}
}

func (p *Pending) begin(s *Session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.commits == nil {
		p.commits = map[*Session]pendingCommit{}
	}
	p.commits[s] = pendingCommit{after: s.wiring.Store.Position(), done: make(chan struct{})}
}

func (p *Pending) end(s *Session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	close(p.commits[s].done)
	delete(p.commits, s)
}

// before returns what to wait for among the commits before a position, or nil.
func (p *Pending) before(position uint64) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, commit := range p.commits {
		if commit.after < position {
			return commit.done
		}
	}
	return nil
}

// WaitForSource returns once a component has acknowledged all that was taken from it.
func (s *Session) WaitForSource(ctx context.Context, source *Pending) error {
	for done := source.before(s.txn.Needs()); done != nil; done = source.before(s.txn.Needs()) {
		select {
		case <-done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (s *Session) setPending(pending bool) {
	switch p := s.wiring.Pending; {
	case p == nil || pending == s.pending:
		return
	case pending:
		p.begin(s)
	default:
		p.end(s)
	}
	s.pending = pending
}
