package records

import (
	"cmp"
	"context"
	"errors"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// ValidateRecord parts the records that fit a schema from those that do not.
var ValidateRecord = component.Transform("org.apache.nifi.processors.standard.ValidateRecord",
	"Checks each record against a schema, and sends the valid and the invalid ones their own ways.", declareValidateRecord)

const validateDetails = `A record is invalid if it lacks a required field that has no default, has a value that does not fit, or has an extra field where those are not allowed. Nested records, arrays and maps are checked throughout.

| Type | Fits with Strict Type Checking | Also fits without it |
| --- | --- | --- |
| int, long | A whole number of that type or a narrower one | Any number or text that is whole and in range |
| float, double | A fraction in range, or a whole number that it holds exactly | Any number in range, or text that is one |
| decimal | A number within its precision and scale | Text that is such a number |
| string | Text | Anything |
| enum, uuid | Text that is one | |
| boolean | A boolean | The text true or false |
| date, time, timestamp | What the reader has read as one | Milliseconds since 1970 |

CSV has no types of its own, so a cell has the type that the reader's schema gives it, if it can be read as that.

The writer's own choice of schema is not used. Text formats write records as they are, extra fields and unfit values included. Avro and Parquet write valid records in the validation schema and invalid ones in the reader's, and fail the FlowFile if one does not convert; so give invalid records a writer of text.

The reasons are in the ROUTE event, and in an attribute if one is named. They give each faulty field once, with the first record that has the fault, for up to 100 fields:

    2 of 5 records are invalid: /id is missing (record 2); /tags[] is of type int, not string (record 4)`

const readerSchema = "reader-schema"

type validateRecord struct {
	reader                    *component.Property[record.ReaderFactory]
	writer, invalidWriter     *component.Property[record.WriterFactory]
	access                    *recordio.SchemaAccess
	allowExtra, strict, force *component.Property[bool]
	detailsName               *component.Expression[string]
	detailsLength             *component.Expression[int]
	valid, invalid            *component.Relationship
}

func declareValidateRecord(s *component.Spec) component.TransformFunc {
	s.Tags("record", "schema", "validate", "check")
	s.Details(validateDetails)
	s.FreeOfEffects()
	p := &validateRecord{
		reader: recordio.DeclareReader(s, "Record Reader").Formerly("record-reader"),
		writer: recordio.DeclareWriter(s, "Record Writer").Formerly("record-writer"),
		invalidWriter: component.Prop(s, "Record Writer for Invalid Records", service.RecordWriter, "The service that writes invalid records, if not the Record Writer.").
			Optional().Formerly("invalid-record-writer"),
		access: recordio.DeclareSchemaAccessAmong(s, readerSchema,
			component.Choice{Value: readerSchema, Label: "Use Reader's Schema", Doc: "Takes the schema that the reader has."}, recordio.ByName, recordio.ByText),
		allowExtra: component.Prop(s, "Allow Extra Fields", component.Bool, "Whether a record may have fields that the schema lacks.").
			Default("true").Formerly("allow-extra-fields"),
		strict: component.Prop(s, "Strict Type Checking", component.Bool, "Whether a value must have the field's type. If not, it need only convert to it.").
			Default("true").Formerly("strict-type-checking"),
		force: component.Prop(s, "Force Types From Reader Schema", component.Bool, "Whether values are first converted to the types of the reader's schema, where they can be.").
			Default("false").Formerly("coerce-types"),
		detailsName: component.Expr(s, "Validation Details Attribute Name", component.NonEmpty, "An attribute for the reasons why records are invalid.").
			Optional().Formerly("validation-details-attribute-name"),
		detailsLength: component.Expr(s, "Maximum Validation Details Length", component.PositiveInt, "The most characters that this attribute has.").
			Default("1024").Optional().Formerly("maximum-validation-details-length"),
		valid:   s.Relationship("valid", "The valid records of a FlowFile, if it has any."),
		invalid: s.Relationship("invalid", "The invalid records of a FlowFile, if it has any."),
	}
	s.Failure("failure", "FlowFiles that could not be read or written, unchanged.")
	s.Migrate(func(properties map[string]string) {
		if name := p.access.Strategy().Name(); properties[name] == "schema-name-property" {
			properties[name] = recordio.SchemaName
		}
	})
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		return component.Drop, p.run(ctx, f)
	}
}

func (p *validateRecord) run(ctx context.Context, f component.FlowFile) error {
	valid, invalid := &rawOutput{factory: p.writer.Get(), parent: f}, &rawOutput{factory: p.writer.Get(), parent: f}
	if p.invalidWriter.IsSet() {
		invalid.factory = p.invalidWriter.Get()
	}
	found, err := p.sort(ctx, f, valid, invalid)
	if err == nil && (valid.outgrown || invalid.outgrown) {
		valid.restart()
		invalid.restart()
		found, err = p.sort(ctx, f, valid, invalid)
	}
	if err != nil {
		return err
	}
	session := f.Session()
	session.Count("Records Validated", found.records)
	session.Count("Records Found Valid", found.records-found.invalid)
	session.Count("Records Found Invalid", found.invalid)
	if err := valid.send(p.valid, ""); err != nil || invalid.child == nil {
		return err
	}
	details := found.String()
	if p.detailsName.IsSet() {
		name, badName := p.detailsName.Eval(f)
		length, badLength := p.detailsLength.Eval(f)
		if err := errors.Join(badName, badLength); err != nil {
			return err
		}
		invalid.child.Set(name, firstCharacters(details, length))
	}
	return invalid.send(p.invalid, details)
}

func firstCharacters(text string, n int) string {
	for i := range text {
		if n--; n < 0 {
			return text[:i]
		}
	}
	return text
}

// sort reads a FlowFile once, and writes each record to one of two outputs.
func (p *validateRecord) sort(ctx context.Context, f component.FlowFile, valid, invalid *rawOutput) (*findings, error) {
	in, err := p.reader.Get().NewReader(ctx, f, record.ReadOptions{KeepUnknown: true, KeepUnfit: true, Uncoerced: !p.force.Get()})
	if err != nil {
		return nil, err
	}
	defer in.Close()
	schema, err := p.access.Schema(ctx, f, nil)
	if err != nil {
		return nil, err
	}
	if schema = cmp.Or(schema, in.Schema()); schema == nil {
		return nil, errors.New("the reader has no schema to validate against")
	}
	valid.schema, invalid.schema = schema, cmp.Or(in.Schema(), schema)
	v, keepsInvalid := newValidator(schema, p.strict.Get(), p.allowExtra.Get()), f.Session().Connected(p.invalid)
	return &v.findings, record.Each(ctx, in, func(batch []record.Record) error {
		for i := range batch {
			if v.check(&batch[i]) {
				valid.Add(batch[i], v.records)
			} else if keepsInvalid {
				invalid.Add(batch[i], v.records)
			}
		}
		return cmp.Or(valid.write(ctx), invalid.write(ctx))
	})
}
