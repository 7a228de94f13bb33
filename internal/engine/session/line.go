package session

import (
	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/store"
)

// line implements [component.Line].
type line struct{ bin }

// NewLine returns an empty line whose members the session holds.
func (s *Session) NewLine(pressing bool) component.Line {
	return &line{bin{session: s, members: s.wiring.Store.NewLine(pressing)}}
}

func (l *line) Hold(f component.FlowFile) *component.Relationship { return l.bin.Hold(f, 0) }

func (l *line) HoldRanked(f component.FlowFile, rank int64) *component.Relationship {
	l.members.OrderByRank()
	return l.bin.Hold(f, rank)
}

func (l *line) FirstRank() int64 { return l.members.FirstRank() }

// RecallOlder takes, from the heads of all lines, the FlowFiles of a queue that entered
// the flow before a time, until the batch has limit inputs.
func (s *Session) RecallOlder(q *store.Queue, entered int64, limit int) error {
	for b := range s.holding {
		if err := s.txn.RecallOlder(b.members, q, entered, limit); err != nil {
			return err
		}
		if b.Len() == 0 {
			b.letGo()
		}
	}
	return nil
}

func (l *line) Call(n int) error {
	for range min(n, l.Len()) {
		if err := l.session.txn.Recall(l.members); err != nil {
			return err
		}
	}
	if l.Len() == 0 {
		l.letGo()
	}
	return nil
}
