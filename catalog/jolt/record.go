package jolt

import (
	"context"
	"errors"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/jolt"
)

// TransformRecord reshapes records.
var TransformRecord = component.Transform("org.apache.nifi.processors.jolt.JoltTransformRecord",
	"Reshapes each record of a FlowFile with a Jolt specification.", declareRecord).
	In(bundle).Formerly("org.apache.nifi.processors.jolt.record.JoltTransformRecord")

var errNoResults = errors.New("the specification gives no record for any of the input's; check that its keys match the fields")

func declareRecord(s *component.Spec) component.TransformFunc {
	spec := declareSpecification(s, "jolt-record-")
	reader := recordio.DeclareReader(s, "Record Reader").Formerly("jolt-record-record-reader")
	writer := recordio.DeclareWriter(s, "Record Writer").Formerly("jolt-record-record-writer")
	success := s.Relationship("success", "A new FlowFile with the results.")
	s.Failure("failure", "FlowFiles that could not be read, reshaped or written, unchanged.")
	original := s.Relationship("original", "The input, unless it has failed.")
	s.Tags("record", "Jolt", "transform", "shift", "default", "remove", "cardinality", "sort")
	s.Details(specDetails + "\n\nThe specification sees one record at a time, as an object in which a missing field is null. " +
		"A result that is an array gives a record for each element, and one that is null gives none. A FlowFile fails if it has records and none gives a result.\n\n" +
		"A writer that inherits its schema gets one that holds all the results. Values that are only moved keep their types. Content of any size is streamed.")
	s.FreeOfEffects()
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		t, err := spec.transformFor(f)
		if err != nil {
			return nil, err
		}
		w := workspaces.Get().(*workspace)
		defer w.release(f.Size())
		rewrite := recordio.Rewrite{Reader: reader.Get(), Writer: writer.Get()}
		rewrite.Edit = func(batch []record.Record, before int64, write func([]record.Record) error) error {
			if err := w.reshape(t, batch, before); err != nil {
				return err
			}
			return write(w.records)
		}
		result := f.Session().Child(f)
		read, written, err := rewrite.Run(ctx, f, result)
		if err != nil {
			return nil, err
		}
		if read > 0 && written == 0 {
			return nil, errNoResults
		}
		return original, f.Session().Transfer(result, success)
	}
}

// reshape leaves the results in w.records.
func (w *workspace) reshape(t *jolt.Transform, batch []record.Record, before int64) error {
	w.recorder.Arena.Reset()
	w.records = w.records[:0]
	for i := range batch {
		w.Reset()
		doc, err := t.Apply(&w.Workspace, w.FromRecord(&batch[i]))
		if err == nil {
			w.records, err = w.recorder.Append(w.records, doc)
		}
		if err != nil {
			return &record.Malformed{Record: before + int64(i) + 1, Err: err}
		}
	}
	return nil
}
