package component

import (
	"io"
	"iter"
	"time"

	"runnel.example/runnel/expression"
)

// Limits on one FlowFile's attributes. Passing one fails its unit of work.
const (
	MaxAttributes     = 100_000
	MaxAttributeBytes = 16 << 20 // names and values together
)

// DataFolderMark is a file in every directory where a node keeps its data. A
// source that walks directories must not enter one that has it.
const DataFolderMark = "runnel.lock"

// FlowFile is a piece of data on its way through a processor. The engine reuses
// it, its streams and its byte slices, so none is valid after the unit of work.
// Strings may be kept.
type FlowFile interface {
	// Lookup and Names are the view that expressions have, in which fileSize,
	// entryDate and the like shadow attributes.
	expression.Attributes

	// Attr returns an attribute and whether it exists.
	Attr(name string) (string, bool)
	// Get returns an attribute, or "" if it does not exist.
	Get(name string) string
	// All yields every attribute, uuid, filename and path included, in no
	// stated order. The FlowFile must not be edited meanwhile.
	All() iter.Seq2[string, string]
	// Set sets an attribute. Setting uuid does nothing.
	Set(name, value string)
	// Remove removes an attribute. Removing uuid, filename or path does nothing.
	Remove(name string)

	UUID() string
	Size() int64
	EntryDate() time.Time
	LineageStart() time.Time
	// Resumed reports whether it has been in its queue since before the node started.
	// This processor may then have delivered it already, just before a crash.
	Resumed() bool

	// Open returns a new reader of the content as it is now. Any number may be
	// open, and they go on reading that content after Write or Slice.
	Open() Content
	// Bytes returns the whole content, which must not be changed. It fails,
	// naming the limit, if there are more than limit bytes.
	Bytes(limit int64) ([]byte, error)
	// Write returns a writer of content that replaces the present one. It needs
	// no buffering and no closing: the next call of Size, Open, Bytes or Slice,
	// or the FlowFile's transfer, ends it. It keeps its first error, which fails
	// the unit of work even if the caller ignores it.
	Write() ContentWriter
	// Slice makes a range of the content the whole content, without copying.
	Slice(offset, length int64)

	// Penalize delays the FlowFile in its next queue by the processor's penalty.
	Penalize()
	// Report records a provenance event that the engine cannot see for itself.
	// It adds CREATE, FORK, JOIN, CLONE, DROP and the two MODIFIED events unasked.
	Report(e Event)

	// Session returns the unit of work that the FlowFile is part of.
	Session() Session
}

// Content reads a FlowFile's content. Small reads are cheap, and io.Copy to an
// *os.File stays in the kernel.
type Content interface {
	io.ReadSeeker
	io.ReaderAt
	io.WriterTo
}

// ContentWriter writes a FlowFile's content. io.Copy from an *os.File stays in
// the kernel.
type ContentWriter interface {
	io.Writer
	io.StringWriter
	io.ReaderFrom
}

// EventType is the type of a provenance event, by NiFi's name.
type EventType string

// The events that processors report.
const (
	Receive          EventType = "RECEIVE"
	Fetch            EventType = "FETCH"
	Send             EventType = "SEND"
	Upload           EventType = "UPLOAD"
	RemoteInvocation EventType = "REMOTE_INVOCATION"
	Route            EventType = "ROUTE"
	AddInfo          EventType = "ADDINFO"
)

// Event is something that happened to a FlowFile.
type Event struct {
	Type EventType
	// URI is where the data came from or went. It must hold no secret.
	URI     string
	Details string
	// SourceID is what the sender calls received data, such as "urn:nifi:UUID".
	SourceID string
}
