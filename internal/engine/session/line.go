package session

import "runnel.example/runnel/component"

// line implements [component.Line].
type line struct{ bin }

// NewLine returns an empty line whose members the session holds.
func (s *Session) NewLine(pressing bool) component.Line {
	return &line{bin{session: s, members: s.wiring.Store.NewLine(pressing)}}
}

func (l *line) Hold(f component.FlowFile) *component.Relationship { return l.bin.Hold(f, 0) }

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
