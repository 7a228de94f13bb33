package jsonrecord

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"runnel.example/runnel/catalog/internal/infer"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// JsonTreeReader reads each object of JSON content as a record.
//
//nolint:revive // NiFi's spelling
var JsonTreeReader = component.Service("org.apache.nifi.json.JsonTreeReader",
	"Reads JSON objects as records: an array of them, one on each line, or a mix.", func(s *component.Spec) record.ReaderFactory {
		s.Tags("json", "record", "reader", "json lines", "ndjson")
		s.Details(jsonDetails + inferenceDetails + startDetails)
		f := declareTree(s)
		f.parsing = declareParsing(s)
		f.formats = recordio.DeclareFormats(s)
		return f
	}).In(bundle)

const (
	jsonDetails = `The content is UTF-8, with or without a byte order mark, and of any size. One record may have 256 MB and 10 million values, nested 1,000 deep.

| In the content | Result |
| --- | --- |
| A field that the schema lacks | Skipped |
| A number that its field cannot hold, such as 7.9 in a long | Failure. Only a float or a double rounds. |
| An object where the schema has a string | Its JSON |
| A name twice in one object, with different values | Failure. LENIENT keeps the last. |
| Half of a surrogate pair, such as \ud83d | Failure. LENIENT reads U+FFFD. |
| NaN or Infinity | Failure, unless it is in quotes |
| A value that is no object in place of a record; text after the last record; a missing end | Failure |

`
	inferenceDetails = `Inference reads all of the content and changes no value. Whole numbers are int, long or bigint. A field that has a number with a point or an exponent, even 1.0, is a double, or a decimal if a double would change one of its numbers. A string is a date or a time only if it follows one of the three formats. A field with values of several kinds is a choice.

`
	startDetails = `With NESTED_FIELD, the records are in the first field of that name that holds an array or an object, however deep it is, and in the others of that name at the same depth. Null there means no records. Content that has no such field fails.`

	rootNode, nestedField   = "ROOT_NODE", "NESTED_FIELD"
	wholeJSON, selectedPart = "WHOLE_JSON", "SELECTED_PART"
	standard, lenient       = "STANDARD", "LENIENT"
)

// readerFactory is what the three readers have in common. A property that one lacks is nil.
type readerFactory struct {
	access      *recordio.SchemaAccess
	cache       *infer.Cache
	field       *component.Property[string]
	application *component.Property[string]
	maxString   *component.Property[int64]
	parsing     *component.Property[string]
	formats     *recordio.Formats
	paths       []namedPath
	latest      infer.Latest
}

func declareTree(s *component.Spec) *readerFactory {
	s.Provides(service.RecordReaderAPI)
	access := recordio.DeclareSchemaAccessAmong(s, infer.Strategy.Value, infer.Strategy, recordio.ByName, recordio.ByText, recordio.ByReference)
	f := &readerFactory{access: access, cache: new(infer.DeclareCache(s, access.Strategy()))}
	start := component.Prop(s, "Starting Field Strategy", component.Choices(
		component.Choice{Value: rootNode, Label: "Root Node", Doc: "At the top."},
		component.Choice{Value: nestedField, Label: "Nested Field", Doc: "In the field that Starting Field Name gives."},
	), "Where the records are.").Default(rootNode).Formerly("starting-field-strategy")
	f.field = component.Prop(s, "Starting Field Name", component.NonEmpty, "The field that holds the record, or an array of records.").
		Optional().When(start, nestedField).Formerly("starting-field-name")
	f.application = component.Prop(s, "Schema Application Strategy", component.Choices(
		component.Choice{Value: wholeJSON, Label: "Whole JSON", Doc: "The whole document. The records get the schema of the starting field."},
		component.Choice{Value: selectedPart, Label: "Selected Part", Doc: "One record."},
	), "What the schema describes.").Default(selectedPart).When(start, nestedField).
		When(access.Strategy(), recordio.SchemaName, recordio.SchemaText, recordio.SchemaReference).Formerly("schema-application-strategy")
	f.maxString = declareMaxString(s)
	s.Validate(func() error {
		if start.Get() == nestedField && !f.field.IsSet() {
			return f.field.Invalidf("is required when %s is %s", start.Name(), nestedField)
		}
		return nil
	})
	return f
}

func declareMaxString(s *component.Spec) *component.Property[int64] {
	return component.Prop(s, "Max String Length", component.DataSize, "Content with a string of more characters than this fails.").Default("20 MB")
}

const allowComments = "Allow Comments"

func declareParsing(s *component.Spec) *component.Property[string] {
	parsing := component.Prop(s, "Parsing Strategy", component.Choices(
		component.Choice{Value: standard, Label: "Standard", Doc: "Only JSON."},
		component.Choice{Value: lenient, Label: "Lenient", Doc: "Also comments (//, /* */ and #), single quotes, bare names, " +
			"numbers such as +1, 007 and 1., a comma at the end, gaps in arrays, and control characters in strings."},
	), "Which syntax is accepted.").Default(standard)
	s.Migrate(func(properties map[string]string) {
		if allowed, set := properties[allowComments]; set {
			if properties[parsing.Name()] = standard; strings.EqualFold(allowed, "true") {
				properties[parsing.Name()] = lenient
			}
			delete(properties, allowComments)
		}
	})
	return parsing
}

func (f *readerFactory) syntax() syntax {
	how := syntax{maxString: int(min(f.maxString.Get(), record.MaxRecordBytes)), paths: f.paths}
	if f.field != nil {
		how.field = f.field.Get()
	}
	switch {
	case f.parsing == nil:
		how.translate = newYAMLTranslator
	case f.parsing.Get() == lenient:
		how.translate, how.lenient = newLenientTranslator, true
	}
	return how
}

func (f *readerFactory) NewReader(ctx context.Context, in record.Input, opts record.ReadOptions) (record.Reader, error) {
	content := in.Open()
	schema, err := f.access.Schema(ctx, in, content)
	switch {
	case err != nil:
	case schema == nil && f.cache != nil:
		schema = f.cache.Get(in)
	case f.application != nil && f.application.Get() == wholeJSON:
		schema, err = schemaOfField(schema, f.field.Get())
	}
	if err != nil {
		return nil, err
	}
	fit := recordio.Fit{Formats: f.formats.Get(), Options: opts}
	fit.Formats.Typed = true
	return f.newReader(ctx, in, content, schema, fit)
}

// schemaOfField returns the schema of the records in the shallowest field of a name.
func schemaOfField(whole *record.Schema, name string) (*record.Schema, error) {
	queue, seen := []*record.Schema{whole}, map[*record.Schema]bool{whole: true}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0].Index(name)
		for i, field := range queue[0].Fields {
			switch inner := recordsIn(field.Type); {
			case i == at && inner == nil:
				return nil, fmt.Errorf("the schema's field %q is %s, and holds no records: check Starting Field Name", name, field.Type)
			case i == at:
				return inner, nil
			case inner != nil && !seen[inner]:
				queue, seen[inner] = append(queue, inner), true
			}
		}
	}
	return nil, errors.New("the schema has no field of the Starting Field Name; if it describes one record, set Schema Application Strategy to " + selectedPart)
}

func recordsIn(t *record.Type) *record.Schema {
	if t == nil {
		return nil
	}
	for _, each := range t.Choices {
		if s := recordsIn(each); s != nil {
			return s
		}
	}
	if t.Kind == record.KindArray {
		return recordsIn(t.Elem)
	}
	return t.Schema
}
