package journal

import (
	"runnel.example/runnel/internal/store/attr"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/wire"
)

// Record is the head of one commit. Its operations follow it.
type Record struct {
	Time int64 // Unix nanoseconds
	// Component is the id of what committed. Name and Type are in its first record
	// of each segment, and empty in later ones until they change.
	Component, Name, Type string
	// Large ties the parts of a large commit to their End frame.
	Large uint64
	State []StateChange
}

// StateChange sets or deletes one key of one of the maps of state.
type StateChange struct {
	Map, Key, Value string
	Deleted         bool
}

// Origin says how a FlowFile came to be.
type Origin byte

// The origins. Existing is a FlowFile that an earlier commit made.
const (
	Existing Origin = iota
	Created
	Forked
	Cloned
	Joined // its parents are the operations of the same commit with MergedInto
	Replayed
	// Noted is no FlowFile at all. It shows its Parent as that was, for an event on it.
	Noted
)

// Event is a provenance event that an operation does not imply.
type Event struct{ Type, URI, Details, SourceID string }

// Route is where an operation takes a FlowFile. From is empty for a new one, and
// To for one that leaves the flow. Both are queue ids.
type Route struct{ From, To, Relationship string }

// Op is what one commit did to one FlowFile.
type Op struct {
	// File is the FlowFile before the operation or, if new, as it was made. When
	// decoding, only its ID is known unless Whole is set.
	File *flowfile.FlowFile
	// Whole means that the record holds all of File. It is set for a FlowFile's
	// first operation in each segment, which makes segments self-contained.
	Whole bool
	Route

	Edits attr.Layer
	// Content replaces the FlowFile's if Rewritten is set.
	Content   flowfile.Claim
	Rewritten bool
	// Penalty is the time at which its penalty ends, or 0.
	Penalty int64

	Origin     Origin
	Parent     uint64 // of a forked, cloned, replayed or noted FlowFile
	MergedInto uint64
	Expired    bool
	// Retried puts the FlowFile back where it was in its queue.
	Retried bool
	Events  []Event
}

// Apply changes f, which must be the state before the operation, to the state
// after it. Commit and recovery share it, so they cannot disagree.
func (op *Op) Apply(f *flowfile.FlowFile, time int64, seq uint64) {
	if op.Edits != "" {
		f.Attrs = f.Attrs.With(op.Edits)
	}
	if op.Rewritten {
		f.Content = op.Content
	}
	if f.Rank = op.Penalty; !op.Retried {
		f.Queued, f.Seq = time, seq
	}
}

// The optional fields of an operation. The common ones fit a one-byte uvarint.
const (
	hasRoute = 1 << iota
	hasWhole
	hasEdits
	sameEdits
	hasContent
	hasOrigin
	hasEvents
	hasMerge
	hasPenalty
	isExpired
	isRetried
	allFields = isRetried<<1 - 1
)

// series is what an operation is written relative to: the ones before it in its record.
type series struct {
	time               int64
	id, parent, merged uint64
	route              Route
	edits              attr.Layer
	event              Event
	files              flowfile.Codec
	claims             flowfile.ClaimCodec
}

// Encoder writes records. It reuses its memory from one to the next.
type Encoder struct {
	series
	body  []byte
	names map[string]uint64
}

// Begin starts a record.
func (e *Encoder) Begin(r *Record) {
	e.series = series{time: r.Time}
	clear(e.names)
	b := wire.AppendInt(e.body[:0], r.Time)
	b = wire.AppendString(wire.AppendString(wire.AppendString(b, r.Component), r.Name), r.Type)
	b = wire.AppendUint(wire.AppendUint(b, r.Large), uint64(len(r.State)))
	for _, change := range r.State {
		b = wire.AppendString(e.appendName(b, change.Map), change.Key)
		b = wire.AppendString(wire.AppendBool(b, change.Deleted), change.Value)
	}
	e.body = b
}

// Bytes returns the record so far. It is valid until the next Begin.
func (e *Encoder) Bytes() []byte { return e.body }

// appendName writes a string in full the first time, and by its number later.
func (e *Encoder) appendName(b []byte, name string) []byte {
	if name == "" {
		return append(b, 0)
	}
	if number, ok := e.names[name]; ok {
		return wire.AppendUint(b, number)
	}
	if e.names == nil {
		e.names = map[string]uint64{}
	}
	e.names[name] = uint64(len(e.names)) + 2
	return wire.AppendString(append(b, 1), name)
}

func flagIf(condition bool, flag uint64) uint64 {
	if condition {
		return flag
	}
	return 0
}

// Add appends an operation to the record.
func (e *Encoder) Add(op *Op) {
	flags := flagIf(op.Route != e.route, hasRoute) | flagIf(op.Whole, hasWhole) |
		flagIf(op.Rewritten, hasContent) | flagIf(op.Origin != Existing, hasOrigin) |
		flagIf(len(op.Events) > 0, hasEvents) | flagIf(op.MergedInto != 0, hasMerge) |
		flagIf(op.Penalty != 0, hasPenalty) | flagIf(op.Expired, isExpired) | flagIf(op.Retried, isRetried)
	if op.Edits != "" {
		flags |= hasEdits | flagIf(op.Edits == e.edits, sameEdits)
	}
	b := wire.AppendUint(e.body, flags)
	if op.Whole {
		b = e.files.Append(b, op.File)
	} else {
		b = wire.AppendInt(b, int64(op.File.ID-e.id))
	}
	e.id = op.File.ID
	if flags&hasRoute != 0 {
		b, e.route = e.appendName(e.appendName(e.appendName(b, op.From), op.To), op.Relationship), op.Route
	}
	if flags&(hasEdits|sameEdits) == hasEdits {
		b, e.edits = wire.AppendString(b, op.Edits), op.Edits
	}
	if op.Rewritten {
		b = e.claims.Append(b, op.Content)
	}
	if flags&hasOrigin != 0 {
		b, e.parent = wire.AppendInt(append(b, byte(op.Origin)), int64(op.Parent-e.parent)), op.Parent
	}
	if flags&hasEvents != 0 {
		b = e.appendEvents(b, op.Events)
	}
	if flags&hasMerge != 0 {
		b, e.merged = wire.AppendInt(b, int64(op.MergedInto-e.merged)), op.MergedInto
	}
	if flags&hasPenalty != 0 {
		b = wire.AppendInt(b, op.Penalty-e.time)
	}
	e.body = b
}

func (e *Encoder) appendEvents(b []byte, events []Event) []byte {
	b = wire.AppendUint(b, uint64(len(events)))
	for _, event := range events {
		if b = wire.AppendBool(b, event != e.event); event != e.event {
			b = wire.AppendString(wire.AppendString(e.appendName(b, event.Type), event.URI), event.Details)
			b, e.event = wire.AppendString(b, event.SourceID), event
		}
	}
	return b
}

// Decoder reads records. It reuses its memory from one to the next.
type Decoder struct {
	// Borrow makes strings share the memory of the record's bytes.
	Borrow bool

	series
	d      wire.Decoder
	names  []string
	file   flowfile.FlowFile
	whole  bool // file holds more than an id
	events []Event
}

// Begin starts on the body of a Commit or Part frame, and reads its head into r.
func (c *Decoder) Begin(body []byte, r *Record) error {
	d := &c.d
	d.Reset(body)
	d.Borrow, c.names = c.Borrow, c.names[:0]
	*r = Record{Time: d.Int(), Component: d.Text(), Name: d.Text(), Type: d.Text(), Large: d.Uint(), State: r.State[:0]}
	for range d.Count() {
		r.State = append(r.State, StateChange{Map: c.name(), Key: d.Text(), Deleted: d.Bool(), Value: d.Text()})
	}
	c.series = series{time: r.Time}
	return d.Err()
}

// Err returns what ended the record early, if anything did.
func (c *Decoder) Err() error { return c.d.Err() }

func (c *Decoder) name() string {
	switch number := c.d.Uint(); {
	case number == 0:
	case number == 1:
		c.names = append(c.names, c.d.Text())
		return c.names[len(c.names)-1]
	case number-2 < uint64(len(c.names)):
		return c.names[number-2]
	default:
		c.d.Fail()
	}
	return ""
}

// Next reads the record's next operation, or returns false. op.File and op.Events
// are valid until the next call.
func (c *Decoder) Next(op *Op) bool {
	d := &c.d
	if d.Len() == 0 {
		return false
	}
	flags := d.Uint()
	if flags&^allFields != 0 {
		d.Fail()
	}
	// Field by field: clearing all of op each time was a quarter of sealing's work.
	op.File, op.Whole, op.Rewritten = &c.file, flags&hasWhole != 0, flags&hasContent != 0
	op.Expired, op.Retried = flags&isExpired != 0, flags&isRetried != 0
	op.Edits, op.Content, op.Events = "", flowfile.Claim{}, nil
	op.Origin, op.Parent, op.MergedInto, op.Penalty = Existing, 0, 0, 0
	if op.Whole {
		c.files.Decode(d, &c.file)
	} else {
		if c.whole {
			c.file = flowfile.FlowFile{}
		}
		c.file.ID = c.id + uint64(d.Int())
	}
	c.id, c.whole = c.file.ID, op.Whole
	if flags&hasRoute != 0 {
		c.route = Route{From: c.name(), To: c.name(), Relationship: c.name()}
	}
	op.Route = c.route
	if flags&hasEdits != 0 {
		if flags&sameEdits == 0 {
			c.edits = flowfile.DecodeLayer(d)
		}
		op.Edits = c.edits
	}
	if op.Rewritten {
		op.Content = c.claims.Decode(d)
	}
	if flags&hasOrigin != 0 {
		op.Origin = Origin(d.Uint())
		c.parent += uint64(d.Int())
		op.Parent = c.parent
	}
	if flags&hasEvents != 0 {
		op.Events = c.decodeEvents()
	}
	if flags&hasMerge != 0 {
		c.merged += uint64(d.Int())
		op.MergedInto = c.merged
	}
	if flags&hasPenalty != 0 {
		op.Penalty = c.time + d.Int()
	}
	return d.Err() == nil
}

func (c *Decoder) decodeEvents() []Event {
	c.events = c.events[:0]
	for range c.d.Count() {
		if c.d.Bool() {
			c.event = Event{Type: c.name(), URI: c.d.Text(), Details: c.d.Text(), SourceID: c.d.Text()}
		}
		c.events = append(c.events, c.event)
	}
	return c.events
}
