package xml

import (
	"context"
	"fmt"
	"strings"

	"runnel.example/runnel/catalog/internal/infer"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

const readerDetails = `Attributes and child elements are fields, named without their namespace prefix. An element that is repeated is an array, ` +
	`and one that has attributes or child elements is a record, or a map if the schema says so. ` +
	`An element that is empty or has only white space is a missing value, and is left out of an array. ` +
	"Inference never changes a value: a field that has `00731` is text." + `

Nothing is lost silently. These fail the FlowFile, with the line and what to change:

| Content | What helps |
| --- | --- |
| Text beside attributes or child elements, if the schema is inferred | Field Name for Content, or Parse XML Attributes |
| A repeated element whose field is no array | An array in the schema |
| An attribute and an element of one name, whose field is no array | Attribute Prefix |
| A list where one record is expected, or the reverse | Expect Records as Array |
| XML that is not well-formed | The message has the line and column |

The content is UTF-8, UTF-16 with a byte order mark, or what its XML declaration names. ` +
	`No DTD or external entity is ever loaded. Of a DOCTYPE, only the entities that hold plain text are used.

| What | Limit |
| --- | --- |
| A record | 256 MB, and 10 million elements and attributes |
| Nesting | 1,000 elements |
| The attributes of an element | 10,000 |
| What entities expand to | 1 MB plus ten times the content, nested 20 deep |

A list of records is streamed, and may have any size.`

// Reader reads XML as one record, or as a list of them.
var Reader = component.Service("org.apache.nifi.xml.XMLReader", "Reads an XML document as one record, or each element within its root as a record.",
	func(s *component.Spec) record.ReaderFactory {
		s.Provides(service.RecordReaderAPI)
		s.Tags("xml", "record", "reader", "parse")
		s.Details(readerDetails)
		f := &readerFactory{access: recordio.DeclareSchemaAccess(s, infer.Strategy.Value, infer.Strategy)}
		f.attributes = component.Prop(s, "Parse XML Attributes", component.Bool, "Whether attributes become fields.").
			Default("true").Optional().When(f.access.Strategy(), infer.Strategy.Value).Formerly("parse_xml_attributes")
		f.cache = infer.DeclareCache(s, nil)
		f.wrapped = component.Expr(s, "Expect Records as Array", component.Choices(
			component.Choice{Value: "false", Doc: "The root element is the one record."},
			component.Choice{Value: "true", Doc: "Each element within the root is a record."},
			component.Choice{Value: "${xml.stream.is.array}", Label: "Use attribute 'xml.stream.is.array'", Doc: "That attribute must be true or false."},
		), "Whether the root element holds a list of records.").Default("false").Formerly("record_format")
		f.prefix = component.Expr(s, "Attribute Prefix", component.String, "What is put before an attribute's name to make that of its field.").
			Optional().Formerly("attribute_prefix")
		f.content = component.Expr(s, "Field Name for Content", component.String,
			`The field for the text of an element that is read as a record, such as the 5 of <weight unit="kg">5</weight>.`).
			Optional().Formerly("content_field_name")
		f.formats = recordio.DeclareFormats(s)
		return f
	}).In(bundle)

type readerFactory struct {
	access                   *recordio.SchemaAccess
	cache                    infer.Cache
	formats                  *recordio.Formats
	attributes               *component.Property[bool]
	wrapped, prefix, content *component.Expression[string]
	latest                   infer.Latest
}

func (f *readerFactory) layoutFor(in record.Input) (l layout, err error) {
	wrapped, err := f.wrapped.Eval(in)
	if err != nil {
		return l, err
	}
	if l.wrapped = wrapped == "true"; !l.wrapped && wrapped != "false" {
		return l, fmt.Errorf("%s: %q is neither true nor false", f.wrapped.Name(), wrapped)
	}
	if l.prefix, err = f.prefix.Eval(in); err != nil {
		return l, err
	}
	l.content, err = f.content.Eval(in)
	l.prefix, l.content, l.attributes = strings.TrimSpace(l.prefix), strings.TrimSpace(l.content), !f.attributes.IsSet() || f.attributes.Get()
	return l, err
}

func (f *readerFactory) NewReader(ctx context.Context, in record.Input, opts record.ReadOptions) (record.Reader, error) {
	l, err := f.layoutFor(in)
	if err != nil {
		return nil, err
	}
	content := in.Open()
	schema, err := f.access.Schema(ctx, in, content)
	if err != nil {
		return nil, err
	}
	r := &reader{memory: memories.Get().(*memory), schema: schema}
	if schema == nil {
		if r.schema, err = f.infer(ctx, in, &r.outline, l); err != nil {
			r.Close()
			return nil, err
		}
	}
	opts.Uncoerced = false
	r.fit = recordio.Fit{Formats: f.formats.Get(), Options: opts}
	r.reset(content, in.Size(), l)
	if opts.Only != nil {
		r.skip = make([]bool, len(r.schema.Fields))
		for i, field := range r.schema.Fields {
			r.skip[i] = !opts.Only(field.Name)
		}
	}
	return r, nil
}

func (f *readerFactory) infer(ctx context.Context, in record.Input, o *outline, l layout) (*record.Schema, error) {
	if cached := f.cache.Get(in); cached != nil {
		return cached, nil
	}
	o.reset(in.Open(), in.Size(), l)
	schema, err := o.inferSchema(ctx, f.formats.Get())
	if err != nil {
		return nil, err
	}
	return f.latest.Of(schema.Fields), nil
}
