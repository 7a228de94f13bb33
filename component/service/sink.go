package service

import (
	"context"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// RecordSinkAPI is NiFi's name for a [Destination].
const RecordSinkAPI = "org.apache.nifi.record.sink.RecordSinkService"

// RecordSink is the kind of a property that refers to a [Destination].
var RecordSink = component.ServiceOf[Destination](RecordSinkAPI)

// Destination takes sets of records, from a FlowFile or from a report. It is safe for concurrent use.
type Destination interface {
	// Send reads the records to their end, and returns nil only once the destination has confirmed
	// them all. The caller closes the reader. attributes may be nil.
	//
	// A fault in the records must leave none delivered: use a transaction, or encode them all first.
	// An error made with [component.Retry] says that the same records may be accepted later.
	Send(ctx context.Context, records record.Reader, attributes expression.Attributes, opts SendOptions) (Sent, error)
}

// SendOptions say how a [Destination] is used. The zero value is the usual case.
type SendOptions struct {
	// EvenEmpty sends a set that has no records too.
	EvenEmpty bool
}

// Sent is what a [Destination] has confirmed.
type Sent struct {
	Count int64
	// URI says where the records went, for provenance. It must hold no secret.
	URI string
}
