// Package sinks holds PutRecord, and the services that take records to a log or an HTTP API.
package sinks

import (
	"context"
	"errors"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// All lists the family's components.
var All = []*component.Type{PutRecord, HTTP, Logging}

const sinkPackage, sinkBundle = "org.apache.nifi.record.sink.", "nifi-record-sink-service-nar"

// PutRecord hands records to a sink.
var PutRecord = component.Transform("org.apache.nifi.processors.standard.PutRecord", "Sends the records of each FlowFile to a record sink.", declarePutRecord)

func declarePutRecord(s *component.Spec) component.TransformFunc {
	reader := recordio.DeclareReader(s, "Record Reader").Formerly("put-record-reader")
	sink := component.Prop(s, "Record Destination Service", service.RecordSink, "Where the records go.").Formerly("put-record-sink")
	evenEmpty := component.Prop(s, "Include Zero Record Results", component.Bool, "Sends a set that has no records too.").
		Default("false").Formerly("put-record-include-zero-record-results")
	success := s.Relationship("success", "FlowFiles whose records the destination has confirmed.")
	retry := s.Relationship("retry", "FlowFiles that the destination may accept later, penalized. If this has no connection, they stay in their queue instead.")
	s.Failure("failure", "FlowFiles that could not be read or written, or that the destination refused, penalized.").Penalizing()
	s.Tags("record", "put", "sink")
	s.Details("No record of a malformed FlowFile is sent. After a crash or a retry, records that were delivered already may be sent again.")

	send := func(ctx context.Context, f component.FlowFile) (service.Sent, error) {
		records, err := reader.Get().NewReader(ctx, f, record.ReadOptions{})
		if err != nil {
			return service.Sent{}, err
		}
		defer records.Close()
		return sink.Get().Send(ctx, records, f, service.SendOptions{EvenEmpty: evenEmpty.Get()})
	}
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		sent, err := send(ctx, f)
		// NiFi keeps these in the queue, so flows that came from it may well terminate retry.
		if _, passing := errors.AsType[*component.RetryError](err); passing && f.Session().Connected(retry) {
			return nil, &component.Failure{Err: errors.New(err.Error()), To: retry, Penalize: true}
		}
		if err == nil && (sent.Count > 0 || evenEmpty.Get()) {
			f.Report(component.Event{Type: component.Send, URI: sent.URI})
		}
		return success, err
	}
}

func declareWriter(s *component.Spec) *component.Property[record.WriterFactory] {
	return component.Prop(s, "Record Writer", service.RecordWriter, "The service that writes the records.").Formerly("record-sink-record-writer")
}
