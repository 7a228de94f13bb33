package session

import (
	"errors"
	"fmt"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/attr"
	"runnel.example/runnel/internal/store/journal"
)

// notInherited are the attributes that speak of one FlowFile only.
var notInherited = []string{"discard.reason", "alternate.identifier"}

// Create implements [component.Session].
func (s *Session) Create() component.FlowFile { return s.create(journal.Created) }

func (s *Session) create(origin journal.Origin) *flowFile {
	// Distinct times keep the order of a batch under the age prioritizers.
	s.lastCreated, s.made = max(s.now, s.lastCreated+1), s.made+1
	f := s.handle(s.txn.NewFile(s.lastCreated))
	f.origin, f.openAt = origin, len(s.unit.open)
	s.unit.open = append(s.unit.open, f)
	return f
}

// Child implements [component.Session].
func (s *Session) Child(parent component.FlowFile) component.FlowFile {
	return s.child(parent.(*flowFile))
}

func (s *Session) child(parent *flowFile) *flowFile {
	f := s.create(journal.Forked)
	f.parent, f.linked = parent.file.ID, parent.linked
	f.file.LineageStart, f.file.Attrs.Base = parent.file.LineageStart, parent.inheritance()
	return f
}

// Clone implements [component.Session].
func (s *Session) Clone(parent component.FlowFile) component.FlowFile {
	from := parent.(*flowFile)
	from.endWrite()
	f := s.child(from)
	f.origin, f.content, f.file.Content = journal.Cloned, from.content, from.content
	return f
}

// Transfer implements [component.Session].
func (s *Session) Transfer(file component.FlowFile, to *component.Relationship) error {
	f := file.(*flowFile)
	if f.openAt < 0 {
		s.unit.fail(errors.New("the processor transferred a FlowFile that it did not make, or one twice"))
		return s.unit.err
	}
	err := s.send(f, to)
	s.unlist(f)
	s.recycle(f)
	if err != nil {
		s.unit.fail(err)
	}
	return err
}

// unlist takes a new FlowFile off the unit's list of those to transfer.
func (s *Session) unlist(f *flowFile) {
	open := s.unit.open
	last := open[len(open)-1]
	open[f.openAt], last.openAt = last, f.openAt
	s.unit.open, f.openAt = open[:len(open)-1], -1
}

// send makes the operations that take a FlowFile to a relationship.
func (s *Session) send(f *flowFile, to *component.Relationship) error {
	requeued := to == component.Requeue && f.taken != 0
	if requeued {
		to = component.Drop
	}
	route, err := s.route(to)
	if err != nil {
		return err
	}
	if f.endWrite(); s.Err() != nil {
		return s.err
	}
	if err := f.checkLimits(); err != nil {
		return err
	}
	if admit := s.wiring.Admit; admit != nil {
		if s.err = admit(f.file.Attrs.Size() + f.edited); s.err != nil {
			return s.err
		}
	}
	if route.Retried && f.linked && s.unit.mayRetry {
		s.unit.retry = true
	}
	switch {
	case s.unit.retry: // the unit will be undone
	case requeued:
		s.requeue(f)
	default:
		s.settle(f, route, to.Index)
	}
	return s.err
}

// Forward sends the i-th input down a route with some attributes set, as a port does.
func (s *Session) Forward(i int, route *Route, attributes map[string]string) error {
	f := s.input(s.Input(i), i+1)
	for name, value := range attributes {
		f.Set(name, value)
	}
	s.totals.In.Add(f.content.Length)
	s.settle(f, route, -1)
	s.recycle(f)
	return s.err
}

// ForwardCopy sends a clone of another session's input down a route.
func (s *Session) ForwardCopy(original store.Taken, route *Route) error {
	parent := s.input(original, 0)
	f := s.Clone(parent).(*flowFile)
	f.file.Entered = original.File.Entered
	s.totals.In.Add(f.content.Length)
	s.settle(f, route, -1)
	s.unlist(f)
	s.recycle(f)
	s.recycle(parent)
	return s.err
}

// EndUnit ends a unit of work made of calls to Forward and ForwardCopy.
func (s *Session) EndUnit() error { return s.finish() }

// settle appends the operation of a FlowFile, and one for each further connection
// of its route, which gets a clone.
func (s *Session) settle(f *flowFile, route *Route, index int) {
	if s.retryAttr != "" && f.source != nil {
		f.Remove(s.retryAttr)
	}
	if s.sent++; index >= 0 {
		s.unit.out[index].Add(f.content.Length)
	}
	s.unit.moved.depart(f.content.Length, int64(len(route.Outlets)), time.Duration(s.now-f.file.LineageStart))
	op := s.operation(f)
	op.Relationship = route.Name
	if len(route.Outlets) > 0 {
		op.Target = route.Outlets[0].Queue
		s.unit.output.Add(f.content.Length)
	}
	if f.penalized {
		op.Penalty = later(time.Now().UnixNano(), max(s.wiring.Penalty, time.Millisecond))
	}
	if len(route.Outlets) > 1 {
		s.fanOut(f, route, op.Penalty)
	}
	s.added()
}

func (s *Session) fanOut(f *flowFile, route *Route, penalty int64) {
	attributes := f.attributes()
	for _, outlet := range route.Outlets[1:] {
		file, op := s.txn.NewFile(s.now), s.newOp()
		file.Attrs, file.Content, file.Entered, file.LineageStart = attributes, f.content, f.file.Entered, f.file.LineageStart
		op.File, op.Origin, op.Parent = file, journal.Cloned, f.file.ID
		op.Target, op.Relationship, op.Penalty = outlet.Queue, route.Name, penalty
	}
}

// operation appends what has been done to a FlowFile so far, without a destination.
func (s *Session) operation(f *flowFile) *store.Op {
	op := s.newOp()
	op.File, op.Source, op.Taken = f.file, f.source, f.taken
	op.Origin, op.Parent, op.MergedInto = f.origin, f.parent, f.mergedInto
	if start := len(s.edits); len(f.edits) > 0 {
		s.edits = f.appendEdits(s.edits)
		op.Edits = attr.View(s.edits[start:])
	}
	if start := len(s.events); len(f.events) > 0 {
		s.events = append(s.events, f.events...)
		op.Events = s.events[start:]
		s.unit.moved.exchange(f.content.Length, f.events)
	}
	switch {
	case f.content == f.file.Content:
	case f.origin == journal.Existing:
		op.Content, op.Rewritten = f.content, true
	case f.origin == journal.Cloned:
		f.file.Content, op.Origin = f.content, journal.Forked
	default:
		f.file.Content = f.content
	}
	return op
}

func (f *flowFile) checkLimits() error {
	// An attribute takes three bytes or more, so few FlowFiles need counting.
	if f.file.Attrs.Size()+f.edited < 3*component.MaxAttributes {
		return nil
	}
	count, bytes := 0, 0
	for name, value := range f.attributes().All() {
		count, bytes = count+1, bytes+len(name)+len(value)
	}
	switch {
	case count > component.MaxAttributes:
		return fmt.Errorf("the FlowFile would have %d attributes, more than the limit of %d", count, component.MaxAttributes)
	case bytes > component.MaxAttributeBytes:
		return fmt.Errorf("the FlowFile's attributes would take %d bytes, more than the limit of %d MB", bytes, component.MaxAttributeBytes>>20)
	}
	return nil
}
