package jsonrecord

import (
	"context"
	"io"
	"strconv"
	"sync"

	"runnel.example/runnel/catalog/internal/codec"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/expression/jsontext"
	"runnel.example/runnel/record"
)

// JsonRecordSetWriter writes records as JSON objects.
//
//nolint:revive // NiFi's spelling
var JsonRecordSetWriter = component.Service("org.apache.nifi.json.JsonRecordSetWriter",
	"Writes records as a JSON array, or as one object on each line.", declareWriter).In(bundle)

const (
	neverSuppress, alwaysSuppress, suppressMissing = "never-suppress", "always-suppress", "suppress-missing"
	asArray, asLines                               = "output-array", "output-oneline"
	copyInput, rewriteInput                        = "ENABLED", "DISABLED"

	writerDetails = `| Type | Is written as |
| --- | --- |
| Decimal, bigint | A number with all of its digits |
| Float, double | A number; NaN, Infinity and -Infinity are strings |
| Date, time, timestamp | A string in its format or, with none, a number of milliseconds |
| Bytes | An array of numbers from -128 to 127 |

No line break follows the last object. A value that does not fit the schema fails, naming the record and the field.

**Records that came from JSON or YAML** and are unchanged are copied as they came: their fields keep their order, and absent ones stay absent instead of becoming null. That needs the reader's schema, and no pretty printing or compression. A record is not copied if it has a null in it, if this service has a format for one of its dates or times, or if the reader's schema renamed a field, filled in a default or converted a value such as "7" to 7. To write every record alike, set Serialized JSON Input Handling to DISABLED.`
)

type writerFactory struct {
	*recordio.SchemaWrite
	formats                                    *recordio.Formats
	pretty, scientific                         *component.Property[bool]
	suppress, grouping, compression, sourceUse *component.Property[string]
	level                                      *component.Property[int]
	idle                                       sync.Pool
}

func declareWriter(s *component.Spec) record.WriterFactory {
	s.Tags("json", "record", "writer", "json lines", "ndjson")
	s.Provides(service.RecordWriterAPI)
	s.Details(writerDetails)
	f := &writerFactory{SchemaWrite: recordio.DeclareSchemaWrite(s), formats: recordio.DeclareFormats(s)}
	f.pretty = component.Prop(s, "Pretty Print JSON", component.Bool, "Whether each field gets an indented line.").Default("false")
	f.suppress = component.Prop(s, "Suppress Null Values", component.Choices(
		component.Choice{Value: neverSuppress, Label: "Never Suppress", Doc: "None."},
		component.Choice{Value: alwaysSuppress, Label: "Always Suppress", Doc: "Those that are null, and those that the record lacks."},
		component.Choice{Value: suppressMissing, Label: "Suppress Missing Values", Doc: "Those that the record lacks."},
	), "Which fields are left out instead of being written as null.").Default(neverSuppress)
	f.scientific = component.Prop(s, "Allow Scientific Notation", component.Bool, "Whether large and small numbers get an exponent, as in 1.0E7.").Default("false")
	f.grouping = component.Prop(s, "Output Grouping", component.Choices(
		component.Choice{Value: asArray, Label: "Array", Doc: "One array, even of one record or none."},
		component.Choice{Value: asLines, Label: "One Line Per Object", Doc: "JSON lines."},
	), "How the objects are put together.").Default(asArray).Formerly("output-grouping")
	f.compression = component.Prop(s, "Compression Format", component.OneOf("none", "gzip", "bzip2", "xz-lzma2", "snappy", "snappy framed", "zstd"),
		"How the output is compressed. mime.type then names that format.").Default("none").Formerly("compression-format")
	f.level = component.Prop(s, "Compression Level", component.Convert(component.OneOf("0", "1", "2", "3", "4", "5", "6", "7", "8", "9"), strconv.Atoi),
		"Higher is smaller and slower, and 0 does not compress.").Default("1").When(f.compression, "gzip").Formerly("compression-level")
	f.sourceUse = component.Prop(s, "Serialized JSON Input Handling", component.Choices(
		component.Choice{Value: copyInput, Label: "Enabled", Doc: "Copies it, with its order of fields and without those that it lacks."},
		component.Choice{Value: rewriteInput, Label: "Disabled", Doc: "Writes it from its values, as any other."},
	), "What is done with an unchanged record that came from JSON.").Default(copyInput)
	s.Migrate(func(properties map[string]string) {
		// The old name tells of a flow from the time when exponents were always allowed.
		const oldSuppress = "suppress-nulls"
		if value, old := properties[oldSuppress]; old {
			delete(properties, oldSuppress)
			properties[f.suppress.Name()] = value
			if _, set := properties[f.scientific.Name()]; !set {
				properties[f.scientific.Name()] = "true"
			}
		}
	})
	s.Validate(func() error {
		if f.pretty.Get() && f.grouping.Get() == asLines {
			return f.pretty.Invalidf("must be false when %s is %s", f.grouping.Name(), asLines)
		}
		return nil
	})
	return f
}

// levels are those that NiFi uses for the formats that have no choice of one.
var levels = map[string]int{"xz-lzma2": 6, "zstd": 2}

func (f *writerFactory) NewWriter(ctx context.Context, out io.Writer, _ expression.Attributes, s *record.Schema, opts record.WriteOptions) (record.Writer, error) {
	header, attributes, err := f.Describe(ctx, s)
	if err != nil {
		return nil, err
	}
	w, ok := f.idle.Get().(*writer)
	if !ok {
		w = f.newWriter()
	}
	w.raw = opts.Raw != nil
	w.start(out, s, header, attributes, f.grouping.Get() == asArray && !opts.Bare)
	return w, nil
}

func (f *writerFactory) newWriter() *writer {
	w := &writer{
		encoder: encoder{
			Printer: jsontext.Printer{Pretty: f.pretty.Get(), EscapePairs: true},
			formats: f.formats.Get(), scientific: f.scientific.Get(),
			writesNull: f.suppress.Get() != alwaysSuppress, writesMissing: f.suppress.Get() == neverSuppress,
			layouts: map[[2]*record.Schema]*layout{},
		},
		home: &f.idle, separator: ' ',
		codec: codec.Named(f.compression.Get()), level: f.level.Get() + levels[f.compression.Get()],
	}
	w.formats.Typed = true
	w.copies = f.sourceUse.Get() == copyInput && !w.Pretty && w.codec == nil
	if f.grouping.Get() == asLines {
		w.separator = '\n'
	}
	return w
}
