package xml

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/catalog/internal/xmltext"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// The values of Suppress Null Values and of Wrap Elements of Arrays.
const (
	neverSuppress, alwaysSuppress, suppressMissing = "never-suppress", "always-suppress", "suppress-missing"
	tagAsWrapper, tagForElements, noWrapping       = "use-property-as-wrapper", "use-property-for-elements", "no-wrapping"
)

const writerDetails = `Each field is an element, and so is each entry of a map. Bytes are an array of numbers. No attributes or namespaces are written.

The output is always well-formed. These fail the FlowFile, naming the record and the field:

- a field or key whose name XML does not allow, such as ` + "`unit price`, `2nd` or `a:b`" + `
- text with a control character other than a tab or a line break
- a second record, if Name of Root Tag is not set

With no records and no root tag, the content is empty. A Character Set other than UTF-8 is named in the XML declaration, ` +
	"and what it lacks is written as a reference such as `&#x20ac;`."

var errBadName = errors.New(`an XML name must start with a letter or "_", and go on with those, digits, "-" and "."`)

var tagName = component.Convert(component.NonEmpty, func(name string) (string, error) {
	if !xmltext.IsLocalName(name) {
		return "", errBadName
	}
	return name, nil
})

// RecordSetWriter writes each record as an XML element.
var RecordSetWriter = component.Service("org.apache.nifi.xml.XMLRecordSetWriter", "Writes each record as an XML element.",
	func(s *component.Spec) record.WriterFactory {
		s.Provides(service.RecordWriterAPI)
		s.Tags("xml", "record", "writer")
		s.Details(writerDetails)
		f := &writerFactory{SchemaWrite: recordio.DeclareSchemaWrite(s), formats: recordio.DeclareFormats(s)}
		f.suppress = component.Prop(s, "Suppress Null Values", component.Choices(
			component.Choice{Value: neverSuppress, Label: "Never Suppress", Doc: "A field that is null or missing is an empty element."},
			component.Choice{Value: alwaysSuppress, Label: "Always Suppress", Doc: "Both are left out."},
			component.Choice{Value: suppressMissing, Label: "Suppress Missing Values", Doc: "Null is an empty element, and what is missing is left out."},
		), "Which fields without a value are left out.").Default(neverSuppress).Formerly("suppress_nulls")
		f.pretty = component.Prop(s, "Pretty Print XML", component.Bool, "Whether each element starts an indented line.").Default("false").Formerly("pretty_print_xml")
		f.undeclared = component.Prop(s, "Omit XML Declaration", component.Bool, "Whether the <?xml ...?> at the start is left out.").Default("false").Formerly("omit_xml_declaration")
		f.rootTag = component.Prop(s, "Name of Root Tag", tagName, "The element around all the records. Without it, only one record can be written.").
			Optional().Formerly("root_tag_name")
		f.recordTag = component.Prop(s, "Name of Record Tag", tagName, "The element of each record. The default is the schema's name.").
			Optional().Formerly("record_tag_name")
		f.wrapping = component.Prop(s, "Wrap Elements of Arrays", component.Choices(
			component.Choice{Value: tagAsWrapper, Label: "Use Property as Wrapper", Doc: "Array Tag Name is around elements that have the field's name."},
			component.Choice{Value: tagForElements, Label: "Use Property for Elements", Doc: "The field's name is around elements that have Array Tag Name."},
			component.Choice{Value: noWrapping, Label: "No Wrapping", Doc: "The field's element is repeated."},
		), "How an array is written.").Default(noWrapping).Formerly("array_wrapping")
		f.arrayTag = component.Prop(s, "Array Tag Name", tagName, "The name that Wrap Elements of Arrays uses.").Optional().Formerly("array_tag_name")
		f.charset = component.Prop(s, "Character Set", charset.Kind, "The character set of the content.").Default("UTF-8")
		s.Validate(func() error {
			if f.wrapping.Get() != noWrapping && !f.arrayTag.IsSet() {
				return f.arrayTag.Invalidf("is required when %s is %s", f.wrapping.Name(), f.wrapping.Get())
			}
			return nil
		})
		return f
	}).In(bundle)

type writerFactory struct {
	*recordio.SchemaWrite
	formats                      *recordio.Formats
	suppress, wrapping           *component.Property[string]
	rootTag, recordTag, arrayTag *component.Property[string]
	pretty, undeclared           *component.Property[bool]
	charset                      *component.Property[*charset.Charset]
}

func (f *writerFactory) NewWriter(ctx context.Context, out io.Writer, _ expression.Attributes, s *record.Schema, opts record.WriteOptions) (record.Writer, error) {
	w := &writer{out: out, aligner: record.Aligner{Schema: s, Formats: f.formats.Get()}, recordTag: cmp.Or(f.recordTag.Get(), s.Name, s.Subject)}
	w.printer = printer{
		formats: w.aligner.Formats, pretty: f.pretty.Get(), wrapping: f.wrapping.Get(), arrayTag: f.arrayTag.Get(),
		keepNull: f.suppress.Get() != alwaysSuppress, keepMissing: f.suppress.Get() == neverSuppress && opts.Raw == nil,
	}
	w.raw, w.endsLine = opts.Raw != nil, w.pretty && !opts.Bare
	switch {
	case w.recordTag == "":
		return nil, fmt.Errorf("the schema has no name to give the element of a record: set %s", f.recordTag.Name())
	case !xmltext.IsLocalName(w.recordTag):
		return nil, fmt.Errorf("set %s, since the schema's name %.100q will not do: %w", f.recordTag.Name(), w.recordTag, errBadName)
	}
	header, described, err := f.Describe(ctx, s)
	if err == nil && header != nil {
		_, err = out.Write(header)
	}
	if err != nil {
		return nil, err
	}
	w.written = record.Written{MIMEType: "application/xml", Attributes: described}
	declaration := `<?xml version="1.0" ?>`
	if set := f.charset.Get(); !set.Native {
		w.encoder = set.Writer(out)
		w.out, w.narrow = w.encoder, &repertoire{set: set}
		declaration = `<?xml version="1.0" encoding="` + set.Name() + `"?>`
	}
	if !opts.Bare {
		if w.rootTag = f.rootTag.Get(); !f.undeclared.Get() {
			w.declaration = declaration
		}
	}
	return w, nil
}
