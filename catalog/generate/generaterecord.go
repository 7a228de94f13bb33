// Package generate makes up records, for trying a flow out.
package generate

import (
	"context"
	"errors"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// All lists the package's components.
var All = []*component.Type{GenerateRecord}

// GenerateRecord makes FlowFiles of made-up records.
var GenerateRecord = component.Source("org.apache.nifi.processors.standard.GenerateRecord",
	"Makes FlowFiles of made-up records, such as people or orders.", declareGenerateRecord)

type generator struct {
	writer      *component.Property[record.WriterFactory]
	count       *component.Expression[int]
	nullable    *component.Property[bool]
	nullPercent *component.Expression[int]
	schemaText  *component.Property[*record.Schema]
	template    *component.Property[string]
	fields      *component.Dynamic[*component.Property[maker]]

	root maker
}

func declareGenerateRecord(s *component.Spec) component.SourceFunc {
	s.Tags("generate", "record", "random", "fake", "test")
	s.Details("Give the records' fields in one way: Schema Text, Predefined Schema, or a property for each. " +
		"Values are random and not fit for keys or passwords. E-mail addresses and URLs are under example.com.\n\n" +
		"A run until idle makes one FlowFile.\n\nA field's kind of value is one of: " + categoryList() + ". " +
		"NiFi has more, most of them from films and games; those are not supported.")
	s.FreeOfEffects()
	s.Endless(nil)
	var g generator
	g.writer = recordio.DeclareWriter(s, "Record Writer").Formerly("record-writer")
	g.count = component.Expr(s, "Number of Records", component.PositiveInt, "How many records each FlowFile gets.").
		Default("100").Environment().Formerly("number-of-records")
	g.nullable = component.Prop(s, "Nullable Fields", component.Bool, "Whether the schema lets fields be null. Schema Text says so for itself.").
		Default("true").Formerly("nullable-fields")
	g.nullPercent = component.Expr(s, "Null Value Percentage", component.IntBetween(0, 100), "How often a field that may be null is.").
		Default("0").Environment().When(g.nullable, "true").Formerly("null-percentage")
	g.schemaText = component.Prop(s, "Schema Text", recordio.AvroSchema, "An Avro schema, whose fields get random values of their types.").
		Optional().Environment().Formerly("schema-text")
	g.template = component.Prop(s, "Predefined Schema", component.Choices(templateChoices...), "A ready kind of record.").Optional()
	g.fields = component.DynamicProp(s, "Field name", categoryKind, "The kind of value, such as `Name.fullName`.")
	success := s.Relationship("success", "The new FlowFiles.")
	s.Validate(g.chooseRoot)
	return func(ctx context.Context, out component.Emitter) error {
		return out.Emit(success, func(f component.FlowFile) error { return g.fill(ctx, f) })
	}
}

func (g *generator) chooseRoot() error {
	var roots []maker
	if g.schemaText.IsSet() {
		roots = append(roots, anyOf(g.schemaText.Get().Type()))
	}
	if g.template.IsSet() {
		roots = append(roots, template(g.template.Get(), g.nullable.Get()))
	}
	if all := g.fields.All(); len(all) > 0 {
		fields := make([]field, len(all))
		for i, property := range all {
			fields[i] = field{property.Name, property.Value.Get()}
		}
		roots = append(roots, recordOf(g.nullable.Get(), fields...))
	}
	if len(roots) != 1 {
		return errors.New("set exactly one of Schema Text, Predefined Schema, and properties that name fields")
	}
	g.root = roots[0]
	trial := newDice()
	g.root.make(trial)
	return trial.err
}

func (g *generator) fill(ctx context.Context, f component.FlowFile) error {
	count, err := g.count.Eval(nil)
	if err != nil {
		return err
	}
	d := newDice()
	if d.nullPercent, err = g.nullPercent.Eval(nil); err != nil {
		return err
	}
	out, err := recordio.NewOutput(ctx, g.writer.Get(), f, g.root.typ.Schema)
	if err != nil {
		return err
	}
	batch := make([]record.Record, 0, min(count, record.BatchSize))
	for left := count; left > 0; left -= len(batch) {
		d.arena.Reset()
		for batch = batch[:0]; len(batch) < min(left, cap(batch)); {
			d.made = 0
			batch = append(batch, *g.root.make(d).Record())
		}
		if err := errors.Join(d.err, ctx.Err()); err != nil {
			return err
		}
		if err := out.Write(batch); err != nil {
			return err
		}
	}
	written, err := out.Finish()
	f.Session().Count("Records Processed", written)
	return err
}
