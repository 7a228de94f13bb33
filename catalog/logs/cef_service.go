package logs

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"runnel.example/runnel/catalog/internal/cef"
	"runnel.example/runnel/catalog/internal/infer"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// The values of Inference Strategy.
const (
	headersOnly     = "headers-only"
	knownExtensions = "headers-and-extensions"
	customAsStrings = "custom-extensions-as-string"
	customInferred  = "custom-extensions-inferred"
)

const cefDetails = "The header gives `version`, `deviceVendor`, `deviceProduct`, `deviceVersion`, `deviceEventClassId`, `name` and `severity`, and each extension a field named by its key. " +
	"What comes before `CEF:`, such as a syslog header, is passed over. A key that is repeated, or is the name of another field, gets a number: `name_1`. An event may have 1,000 extensions.\n\n" +
	"The extensions of CEF's dictionary must be what it says: numbers, IP or MAC addresses, or times. " +
	"An inferred field is a long or a double where the dictionary's int or float would not hold a value. " +
	"A time is milliseconds since 1970, RFC 3339, or `Jan 02 2006 15:04:05.000 UTC`, whose year, fraction and zone are optional; they default to this year and the local zone. " +
	"Escapes are resolved, except in a value such as `C:\\Users\\nina`, which has a backslash that starts none and stays as it is.\n\n" +
	"The content must be UTF-8. " + linesDetails

var ownFieldName = component.NewKind("field name", func(name string) (string, error) {
	if slices.Contains(cef.HeaderNames[:], name) || cef.FormOf(name) != cef.Custom {
		return "", errors.New("must not be the name of a field of CEF")
	}
	return name, nil
})

// CEFReader reads each line as an event in the Common Event Format.
var CEFReader = component.Service("org.apache.nifi.cef.CEFReader", "Reads each line as an event in the Common Event Format.",
	func(s *component.Spec) record.ReaderFactory {
		s.Provides(service.RecordReaderAPI)
		s.Tags("cef", "logs", "record", "reader", "parse")
		s.Details(cefDetails)
		f := &cefFactory{access: recordio.DeclareSchemaAccess(s, infer.Strategy.Value, infer.Strategy)}
		f.raw = component.Prop(s, "Raw Message Field", ownFieldName, "The field that gets an event's whole line.").
			Environment().Optional().Formerly("raw-message-field")
		f.invalid = component.Prop(s, "Invalid Field", ownFieldName, "If it is set, a line that is no event becomes a record with that line in this field. Otherwise the FlowFile fails.").
			Environment().Optional().Formerly("invalid-message-field")
		f.locale = component.Prop(s, "DateTime Locale", cef.LocaleKind, "The language of the months' names, as a tag such as fr-FR. The languages are de, en, es, fr, it and pt.").
			Environment().Default("en-US").Formerly("datetime-representation")
		f.strategy = component.Prop(s, "Inference Strategy", component.Choices(
			component.Choice{Value: headersOnly, Label: "Headers only", Doc: "No extensions."},
			component.Choice{Value: knownExtensions, Label: "Headers and extensions", Doc: "The extensions that CEF's dictionary has."},
			component.Choice{Value: customAsStrings, Label: "With custom extensions as strings", Doc: "Those, and the others as strings."},
			component.Choice{Value: customInferred, Label: "With custom extensions inferred", Doc: "Those, and the others with types that hold their values."},
		), "Which extensions an inferred schema has, after the header.").Default(customInferred).When(f.access.Strategy(), infer.Strategy.Value).Formerly("inference-strategy")
		f.cache = infer.DeclareCache(s, f.access.Strategy())
		f.acceptEmpty = component.Prop(s, "Accept Empty Extensions", component.Bool, "Whether an empty number, address or time is null. Otherwise its line is no event.").
			Default("false").Formerly("accept-empty-extensions")
		return f
	}).In(bundle)

type cefFactory struct {
	access                 *recordio.SchemaAccess
	raw, invalid, strategy *component.Property[string]
	locale                 *component.Property[*cef.Locale]
	cache                  infer.Cache
	acceptEmpty            *component.Property[bool]
	parsers                sync.Pool
	latest                 infer.Latest
}

func (f *cefFactory) NewReader(ctx context.Context, in record.Input, opts record.ReadOptions) (record.Reader, error) {
	content := in.Open()
	schema, err := f.access.Schema(ctx, in, content)
	if err == nil && schema == nil {
		if schema = f.cache.Get(in); schema == nil {
			schema, err = f.infer(ctx, in)
		}
	}
	if err != nil {
		return nil, err
	}
	return newReader(newLines(content, in.Size(), errNotUTF8), schema, newCEFFormat(f, schema, opts)), nil
}

// keepsCustom reports whether extensions that the dictionary lacks are read at all.
func (f *cefFactory) keepsCustom() bool {
	return f.access.Strategy().Get() != infer.Strategy.Value || f.strategy.Get() != headersOnly && f.strategy.Get() != knownExtensions
}

func (f *cefFactory) infer(ctx context.Context, in record.Input) (*record.Schema, error) {
	p, l := newEventParser(f), newLines(in.Open(), in.Size(), errNotUTF8)
	defer p.release()
	p.seen = p.seen[:0]
	for f.strategy.Get() != headersOnly {
		line, err := l.nextFilled()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil && l.number%record.BatchSize == 0 {
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		if err := p.parse(line); err != nil {
			if f.invalid.Get() == "" || errors.Is(err, errTooManyKeys) {
				return nil, &record.Malformed{Line: l.number, Err: err}
			}
			continue
		}
		for _, x := range p.extensions {
			if x.key.kind == record.KindMissing {
				x.key.kind, p.seen = x.key.form.Kind(), append(p.seen, x.key)
			}
			if x.key.form == cef.Custom && f.strategy.Get() == customInferred {
				x.key.custom.AddText(x.value.Text(), record.Formats{})
			} else if k := x.value.Kind(); k == record.KindLong || k == record.KindDouble {
				x.key.kind = k
			}
		}
	}
	return f.schemaOf(p), nil
}

func (f *cefFactory) schemaOf(p *eventParser) *record.Schema {
	fields := p.fields[:0]
	add := func(name string, t *record.Type) {
		fields = append(fields, record.Field{Name: name, Type: t, Nullable: true})
	}
	add(cef.HeaderNames[0], record.KindInt.Type())
	for _, name := range cef.HeaderNames[1:] {
		add(name, record.KindString.Type())
	}
	for _, key := range p.seen {
		if key.form != cef.Custom {
			add(key.name, key.kind.Type())
		}
	}
	for _, key := range p.seen {
		if key.form == cef.Custom && f.keepsCustom() {
			add(key.name, key.custom.Type())
		}
	}
	for _, name := range slices.Compact([]string{f.raw.Get(), f.invalid.Get()}) {
		if name != "" {
			add(name, record.KindString.Type())
		}
	}
	p.fields = fields
	return f.latest.Of(fields)
}
