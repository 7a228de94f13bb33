package records

import (
	"context"
	"errors"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
	"runnel.example/runnel/record/lru"
)

// ExtractRecordSchema puts the schema of a FlowFile's records in an attribute.
var ExtractRecordSchema = component.Transform("org.apache.nifi.processors.standard.ExtractRecordSchema",
	"Sets the attribute avro.schema to the schema that a reader finds for a FlowFile.",
	func(s *component.Spec) component.TransformFunc {
		s.Tags("record", "schema", "infer", "avro", "csv", "json")
		s.Details("Only as much is read as the reader needs for the schema, so the records may still be malformed. " +
			"Later readers can take the schema from the attribute, and need not infer it again.")
		s.FreeOfEffects()
		reader := recordio.DeclareReader(s, "Record Reader").Formerly("record-reader")
		size := component.Prop(s, "Schema Cache Size", component.PositiveInt, "How many schemas are kept with their text.").Default("10").Formerly("cache-size")
		attribute := s.Writes("avro.schema", "The schema, in Avro's schema language and on one line.")
		message := s.Writes("record.error.message", "On failure, what could not be read.")
		success := s.Relationship("success", "FlowFiles with their schema.")
		s.Failure("failure", "FlowFiles for which no schema was found, unchanged.")
		var texts schemaTexts
		s.OnStart(func(context.Context) error {
			texts.known = lru.New[*record.Schema, string](size.Get())
			return nil
		})
		return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
			text, err := texts.extract(ctx, reader.Get(), f)
			if err != nil {
				return nil, &component.Failure{Err: err, Attributes: map[string]string{message: err.Error()}}
			}
			f.Set(attribute, text)
			return success, nil
		}
	})

type schemaTexts struct {
	known *lru.Cache[*record.Schema, string]
}

func (t schemaTexts) extract(ctx context.Context, reader record.ReaderFactory, f record.Input) (string, error) {
	in, err := reader.NewReader(ctx, f, record.ReadOptions{})
	if err != nil {
		return "", err
	}
	defer in.Close()
	s := in.Schema()
	if s == nil {
		return "", errors.New("the content has no schema")
	}
	text, found := t.known.Get(s)
	if found {
		return text, nil
	}
	if text = avroschema.Text(s); s.Avro != "" { // which is as its author laid it out
		tree, err := avroschema.Shared.Tree(text)
		if err != nil {
			return "", err
		}
		text = tree.String()
	}
	t.known.Put(s, text, len(text))
	return text, nil
}
