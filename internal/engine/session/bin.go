package session

import (
	"errors"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/attr"
	"runnel.example/runnel/internal/store/journal"
)

// bin implements [component.Bin].
type bin struct {
	session *Session
	members *store.Bin
}

// NewBin returns an empty bin whose members the session holds.
func (s *Session) NewBin() component.Bin { return &bin{session: s, members: s.wiring.Store.NewBin()} }

// Holding reports whether any bin has members.
func (s *Session) Holding() bool { return len(s.holding) > 0 }

func (b *bin) Len() int    { return int(b.members.Size().Count) }
func (b *bin) Size() int64 { return b.members.Size().Bytes }

func (b *bin) Hold(file component.FlowFile, rank int64) *component.Relationship {
	s, f := b.session, file.(*flowFile)
	if f.taken == 0 || f.held {
		s.unit.fail(errors.New("the processor held a FlowFile that is not its input, or one twice"))
		return component.Held
	}
	if s.unit.retry {
		return component.Held
	}
	if b.Len() == 0 {
		s.holding[b] = struct{}{}
	}
	f.held, s.unit.mayRetry = true, false
	s.txn.Hold(f.taken-1, b.members, rank)
	return component.Held
}

func (b *bin) Each(visit func(component.FlowFile) error) error {
	return b.each(func(f *flowFile) error { return visit(f) })
}

func (b *bin) each(visit func(*flowFile) error) error {
	s := b.session
	err := b.members.Each(func(member store.Taken) error {
		f := s.input(member, 0)
		defer s.recycle(f)
		return visit(f)
	})
	if err != nil && s.err == nil {
		s.err = s.wiring.Store.Err()
	}
	return err
}

// empty runs an action on every member, as the end of a unit that empties the bin.
func (b *bin) empty(action func(*flowFile)) error {
	s := b.session
	if err := b.each(func(f *flowFile) error { action(f); return s.err }); err != nil {
		return err
	}
	return b.finish()
}

func (b *bin) finish() error {
	s := b.session
	s.bins = append(s.bins, b.members)
	b.members = s.wiring.Store.NewBin()
	delete(s.holding, b)
	return s.finish()
}

// letGo empties a bin whose merge did not finish. Its members wait in their queues again.
func (b *bin) letGo() {
	b.members.Release()
	delete(b.session.holding, b)
}

func (b *bin) Fail(reason error) error {
	s := b.session
	if b.Len() == 0 {
		return nil
	}
	defer b.letGo()
	s.wiring.Log.Error(s.reason(reason), "flowfiles", b.Len())
	return b.empty(func(f *flowFile) { s.reject(f, reason) })
}

func (b *bin) Merge(build func(component.FlowFile) (*component.Relationship, error), release func(member, merged component.FlowFile) *component.Relationship) error {
	s := b.session
	if b.Len() == 0 {
		return nil
	}
	defer b.letGo()
	merged, err := b.join()
	if err != nil {
		return err
	}
	defer s.recycle(merged)
	to, err := build(merged)
	if err = s.verdict(err); err == nil {
		err = b.release(merged, to, release)
	}
	switch {
	case s.Err() != nil:
		return s.err
	case err != nil:
		s.undo()
		return b.Fail(err)
	case s.unit.retry:
		s.undo()
		return b.empty(s.retry)
	}
	return b.finish()
}

// release routes the members, and then the merged FlowFile.
func (b *bin) release(merged *flowFile, to *component.Relationship, release func(member, merged component.FlowFile) *component.Relationship) error {
	s := b.session
	merged.endWrite()
	err := b.each(func(member *flowFile) error {
		member.mergedInto = merged.file.ID
		return s.send(member, release(member, merged))
	})
	if err != nil {
		return err
	}
	return s.send(merged, to)
}

// join returns a new FlowFile with the attributes that the members agree on.
func (b *bin) join() (*flowFile, error) {
	s := b.session
	merged := s.create(journal.Joined)
	s.unlist(merged)
	merged.linked, s.unit.mayRetry = true, true

	var common *attr.Common
	err := b.each(func(member *flowFile) error {
		merged.file.LineageStart = min(merged.file.LineageStart, member.file.LineageStart)
		s.unit.mayRetry = s.unit.mayRetry && s.hasRetriesLeft(member)
		if common == nil {
			common = attr.NewCommon(member.inheritance())
		} else {
			common.Meet(member.file.Attrs, member.file.Attr)
		}
		return nil
	})
	if err == nil {
		merged.file.Attrs.Base = common.Layer()
	}
	return merged, err
}
