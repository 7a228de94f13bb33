package records

import (
	"context"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
)

// ConvertRecord writes a FlowFile's records in another format or schema.
var ConvertRecord = component.Transform("org.apache.nifi.processors.standard.ConvertRecord",
	"Reads the records of a FlowFile in one format, and writes them in another.",
	func(s *component.Spec) component.TransformFunc {
		s.Tags("convert", "record", "schema", "csv", "json", "avro", "log")
		s.Details("Fields are matched by name or alias. One that the writer's schema lacks is left out. " +
			"A value is converted to the writer's type, and the FlowFile fails if that would change it, as with 7.9 for a long. " +
			"Content of any size is streamed.")
		s.FreeOfEffects()
		reader := recordio.DeclareReader(s, "Record Reader").Formerly("record-reader")
		writer := recordio.DeclareWriter(s, "Record Writer").Formerly("record-writer")
		keepEmpty := component.Prop(s, "Include Zero Record FlowFiles", component.Bool, "Whether a FlowFile with no records goes on. If not, it is dropped.").
			Default("true").Formerly("include-zero-record-flowfiles")
		message := s.Writes("record.error.message", "On failure, what could not be read or written.")
		success := s.Relationship("success", "The converted FlowFiles.")
		s.Failure("failure", "FlowFiles that could not be converted, unchanged.")
		return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
			count, err := recordio.Convert(ctx, f, reader.Get(), writer.Get())
			if err != nil {
				return nil, &component.Failure{Err: err, Attributes: map[string]string{message: err.Error()}}
			}
			f.Session().Count("Records Processed", count)
			if count == 0 && !keepEmpty.Get() {
				return component.Drop, nil
			}
			return success, nil
		}
	})
