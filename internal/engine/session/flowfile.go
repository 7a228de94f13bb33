package session

import (
	"iter"
	"slices"
	"strconv"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/attr"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
)

// indexedEdits is how many edits a FlowFile has before it looks them up in a map.
const indexedEdits = 32

// flowFile is a stored FlowFile with a unit's edits on top. It implements
// [component.FlowFile].
type flowFile struct {
	session *Session
	version
	buffers
}

// version is all of a flowFile that starts afresh when the handle is reused.
type version struct {
	file   *flowfile.FlowFile
	source *store.Queue
	taken  int

	origin             journal.Origin
	parent, mergedInto uint64
	// linked means that it is the unit's input or came of it.
	linked bool
	openAt int // its place in unit.open, or -1

	content         flowfile.Claim
	edited          int // bytes, roughly
	index           map[string]int
	inherited       attr.Layer // what children get, if known
	penalized, held bool
}

// buffers is the memory that a handle keeps from one FlowFile to the next.
type buffers struct {
	edits  []attr.Entry
	events []journal.Event
	streams
}

func (s *Session) handle(file *flowfile.FlowFile) (f *flowFile) {
	if last := len(s.spare) - 1; last >= 0 {
		f, s.spare = s.spare[last], s.spare[:last]
	} else {
		f = &flowFile{session: s}
		s.handles = append(s.handles, f)
	}
	f.version = version{file: file, content: file.Content, openAt: -1}
	return f
}

func (s *Session) input(taken store.Taken, number int) *flowFile {
	f := s.handle(taken.File)
	f.source, f.taken, f.linked = taken.Queue, number, true
	return f
}

func (s *Session) recycle(f *flowFile) {
	f.resetStreams()
	f.edits, f.events, f.openAt = f.edits[:0], f.events[:0], -1
	s.spare = append(s.spare, f)
}

func (s *Session) recycleOpen() {
	for _, f := range s.unit.open {
		s.recycle(f)
	}
	s.unit.open = s.unit.open[:0]
}

// recycleAll takes back every handle, even those that a panic left in use, and
// keeps a few.
func (s *Session) recycleAll() {
	const kept = 8
	clear(s.spare)
	s.spare = s.spare[:0]
	for _, f := range s.handles {
		s.recycle(f)
		f.version = version{openAt: -1}
	}
	if len(s.handles) > kept {
		s.handles = slices.Clone(s.handles[:kept])
		s.spare = slices.Clone(s.handles)
	}
}

// revert undoes the edits. The events that say that data left stay, since it has.
func (f *flowFile) revert() {
	f.resetStreams()
	f.edits, f.index, f.edited, f.inherited = f.edits[:0], nil, 0, ""
	f.content, f.penalized = f.file.Content, false
	f.events = slices.DeleteFunc(f.events, func(e journal.Event) bool {
		kind := component.EventType(e.Type)
		return kind != component.Send && kind != component.Upload && kind != component.RemoteInvocation
	})
}

func (f *flowFile) findEdit(name string) int {
	if f.index != nil {
		return f.index[name] - 1
	}
	for i := range f.edits {
		if f.edits[i].Name == name {
			return i
		}
	}
	return -1
}

func (f *flowFile) edit(e attr.Entry) {
	f.edited, f.inherited = f.edited+len(e.Name)+len(e.Value)+2, ""
	if i := f.findEdit(e.Name); i >= 0 {
		f.edits[i] = e
		return
	}
	f.edits = append(f.edits, e)
	if f.index != nil {
		f.index[e.Name] = len(f.edits)
	} else if len(f.edits) > indexedEdits {
		f.index = map[string]int{}
		for i, e := range f.edits {
			f.index[e.Name] = i + 1
		}
	}
}

func (f *flowFile) appendEdits(layer []byte) []byte {
	for _, e := range f.edits {
		layer = attr.Append(layer, e)
	}
	return layer
}

// attributes is the stored attributes with the edits, and with the filename even
// if it is still the uuid, which a copy would not share.
func (f *flowFile) attributes() attr.Set {
	layer := f.appendEdits(nil)
	if _, named := f.file.Attrs.Get(flowfile.FilenameAttr); !named && f.findEdit(flowfile.FilenameAttr) < 0 {
		layer = attr.Append(layer, attr.Entry{Name: flowfile.FilenameAttr, Value: f.UUID()})
	}
	return f.file.Attrs.With(attr.View(layer))
}

// inheritance is the attributes that a child starts with.
func (f *flowFile) inheritance() attr.Layer {
	if f.inherited == "" {
		f.inherited = f.session.heritable(f.attributes())
	}
	return f.inherited
}

func (s *Session) heritable(set attr.Set) attr.Layer {
	var removals []byte
	remove := func(name string) {
		if _, ok := set.Get(name); ok && name != "" {
			removals = attr.Append(removals, attr.Entry{Name: name, Removed: true})
		}
	}
	for _, name := range notInherited {
		remove(name)
	}
	remove(s.retryAttr)
	return set.With(attr.View(removals)).Flat()
}

func (f *flowFile) Attr(name string) (string, bool) {
	if i := f.findEdit(name); i >= 0 {
		return f.edits[i].Value, !f.edits[i].Removed
	}
	return f.file.Attr(name)
}

func (f *flowFile) Get(name string) string {
	value, _ := f.Attr(name)
	return value
}

func (f *flowFile) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for name, value := range f.file.All() {
			if f.findEdit(name) < 0 && !yield(name, value) {
				return
			}
		}
		for _, e := range f.edits {
			if !e.Removed && !yield(e.Name, e.Value) {
				return
			}
		}
	}
}

func (f *flowFile) Set(name, value string) {
	if name != flowfile.UUIDAttr {
		f.edit(attr.Entry{Name: name, Value: value})
	}
}

func (f *flowFile) Remove(name string) {
	if name == flowfile.UUIDAttr || name == flowfile.FilenameAttr || name == flowfile.PathAttr {
		return
	}
	if _, ok := f.Attr(name); ok {
		f.edit(attr.Entry{Name: name, Removed: true})
	}
}

// properties are the names that expressions see beside the attributes.
var properties = []string{"fileSize", "entryDate", "lineageStartDate", "lastQueueDate", "queueDateIndex", "flowFileId"}

func (f *flowFile) Lookup(name string) (string, bool) {
	const milli = int64(time.Millisecond)
	var number int64
	switch name {
	case "fileSize":
		number = f.content.Length
	case "entryDate":
		number = f.file.Entered / milli
	case "lineageStartDate":
		number = f.file.LineageStart / milli
	case "lastQueueDate":
		number = f.file.Queued / milli
	case "queueDateIndex":
		number = int64(f.file.Seq)
	case "flowFileId":
		number = int64(f.file.ID)
	default:
		return f.Attr(name)
	}
	// An expression, and the next FlowFile, often ask for the same again.
	if last := &f.session.lastNumber; last.value != number || last.text == "" {
		last.value, last.text = number, strconv.FormatInt(number, 10)
	}
	return f.session.lastNumber.text, true
}

func (f *flowFile) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range f.All() {
			if !slices.Contains(properties, name) && !yield(name) {
				return
			}
		}
		slices.Values(properties)(yield)
	}
}

func (f *flowFile) UUID() string               { return f.file.UUID() }
func (f *flowFile) EntryDate() time.Time       { return time.Unix(0, f.file.Entered) }
func (f *flowFile) LineageStart() time.Time    { return time.Unix(0, f.file.LineageStart) }
func (f *flowFile) Resumed() bool              { return f.source != nil && f.session.wiring.Store.Resumed(f.file) }
func (f *flowFile) Penalize()                  { f.penalized = true }
func (f *flowFile) Session() component.Session { return f.session }

func (f *flowFile) Report(e component.Event) {
	w := f.session.wiring
	f.events = append(f.events, journal.Event{Type: string(e.Type), URI: w.Scrub(e.URI), Details: w.Scrub(e.Details), SourceID: e.SourceID})
}
