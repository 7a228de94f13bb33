package logs

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"runnel.example/runnel/catalog/internal/grok"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/expression/javastring"
	"runnel.example/runnel/expression/jsontext"
	"runnel.example/runnel/record"
)

const extractGrokDetails = "The first match, anywhere in the content, is taken. [Grok](../grok.md) has the syntax and the built-in patterns. " +
	"A name that captures several times gives a list: `[a, b]` in an attribute. " +
	"A value that does not fit its type stays text, and the field `NAME_grokfailure` says why.\n\n" +
	"A byte order mark is skipped, and U+FFFD stands for bytes that are not valid in the character set. " +
	"If a search times out, the FlowFile stays in its queue with a penalty."

// ExtractGrok puts what a Grok expression captures into attributes or the content.
var ExtractGrok = component.Transform(standard+"ExtractGrok",
	"Puts what a Grok expression captures into attributes, or into the content as JSON.", declareExtractGrok)

type grokExtractor struct {
	source, destination  *component.Property[string]
	patterns             *component.Property[grok.Source]
	charset              *component.Property[encoding.Encoding]
	bufferSize           *component.Property[int64]
	namedOnly, keepEmpty *component.Property[bool]
	matched, unmatched   *component.Relationship

	expression *grok.Expression
	attributes map[string]string
}

func declareExtractGrok(s *component.Spec) component.TransformFunc {
	p := &grokExtractor{
		source: component.Prop(s, "Grok Expression", component.NonEmpty, "What to search for, such as %{IP:client} %{WORD:method}."),
		patterns: component.Prop(s, "Grok Patterns", grok.SourceKind,
			"Patterns to add to the built-in ones, or to replace them: a name, a blank and a pattern on each line. It may also be the path or URL of such text.").
			Optional().Formerly("Grok Pattern file"),
		destination: component.Prop(s, "Destination", component.Choices(
			component.Choice{Value: "flowfile-attribute", Doc: "Each capture becomes the attribute grok.NAME."},
			component.Choice{Value: "flowfile-content", Doc: "A JSON object of the captures replaces the content."},
		), "Where the captures go.").Default("flowfile-attribute"),
		charset:    component.Prop(s, "Character Set", component.Charset, "The character set of the content.").Default("UTF-8"),
		bufferSize: component.Prop(s, "Maximum Buffer Size", component.DataSize, "How much of the content is searched, up to 2 GB. The rest is not looked at.").Default("1 MB"),
		namedOnly: component.Prop(s, "Named Captures Only", component.Bool, "If false, a reference without a name, such as %{INT}, captures under the name of its pattern.").
			Default("false").Formerly("Named captures only"),
		keepEmpty: component.Prop(s, "Keep Empty Captures", component.Bool, "Whether a capture that took no part in the match is null in the JSON, and not left out.").Default("true"),
		matched:   s.Relationship("matched", "FlowFiles from which something was captured."),
		unmatched: s.Relationship("unmatched", "All others, unchanged."),
	}
	s.Writes("grok.NAME", "What was captured under NAME, if Destination is flowfile-attribute.")
	s.Writes("mime.type", "application/json, if Destination is flowfile-content.")
	s.Tags("grok", "logs", "text", "parse", "extract")
	s.Details(extractGrokDetails)
	s.FreeOfEffects()
	s.Validate(func() error {
		if p.bufferSize.Get() > math.MaxInt32 {
			return p.bufferSize.Invalidf("must be less than 2 GB")
		}
		if p.patterns.Get().Remote() {
			return nil
		}
		_, err := p.compile(context.Background())
		return err
	})
	s.OnStart(func(ctx context.Context) (err error) {
		if s.Previewed() && !p.patterns.Get().Inline() {
			return errors.New("a preview reads no file or URL; put the text itself in Grok Patterns")
		}
		if p.expression, err = p.compile(ctx); err != nil {
			return err
		}
		p.attributes = map[string]string{}
		for _, c := range p.expression.Captures {
			for _, name := range []string{c.Name, c.Name + failureSuffix} {
				p.attributes[name] = "grok." + name
			}
		}
		return nil
	})
	return p.transform
}

const failureSuffix = "_grokfailure"

func (p *grokExtractor) compile(ctx context.Context) (*grok.Expression, error) {
	text, err := p.patterns.Get().Read(ctx)
	var defined grok.Patterns
	if err == nil {
		defined, err = grok.Defaults().With(text)
	}
	if err != nil {
		return nil, p.patterns.Invalidf("cannot be read: %v", err)
	}
	e, err := defined.Compile(p.source.Get(), grok.Options{Unnamed: !p.namedOnly.Get()})
	if err != nil {
		return nil, p.source.Invalidf("is wrong: %v", err)
	}
	return e, nil
}

func (p *grokExtractor) transform(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
	text, err := p.text(f)
	if err != nil {
		return nil, err
	}
	m := p.expression.Regexp.Matcher(text)
	defer m.Release()
	if found, err := m.Find(); err != nil || !found {
		return p.unmatched, err
	}
	captured := p.captured(m)
	if len(captured) == 0 {
		return p.unmatched, nil
	}
	if p.destination.Get() == "flowfile-content" {
		f.Set("mime.type", "application/json")
		_, err = f.Write().Write(capturesAsJSON(captured))
		return p.matched, err
	}
	for _, e := range captured {
		if !e.Value.IsNull() {
			f.Set(p.attributes[e.Key], strings.Clone(captureText(e.Value)))
		}
	}
	return p.matched, nil
}

// text returns the start of the content. It may share the engine's memory.
func (p *grokExtractor) text(f component.FlowFile) (_ string, err error) {
	var data []byte
	if limit := p.bufferSize.Get(); f.Size() <= limit {
		data, err = f.Bytes(limit)
	} else {
		data = make([]byte, limit)
		_, err = io.ReadFull(f.Open(), data)
	}
	if err == nil && (p.charset.Get() != unicode.UTF8 || !utf8.Valid(data)) {
		data, err = p.charset.Get().NewDecoder().Bytes(data)
	}
	return strings.TrimPrefix(unsafe.String(unsafe.SliceData(data), len(data)), "\ufeff"), err
}

func (p *grokExtractor) captured(m *javaregex.Matcher) []record.Entry {
	entries := make([]record.Entry, 0, len(p.expression.Captures))
	for i := range p.expression.Captures {
		c := &p.expression.Captures[i]
		v := c.Value(m)
		if c.Conversion != nil {
			if converted, err := c.Conversion.Convert(v); err == nil {
				v = converted
			} else {
				entries = append(entries, record.Entry{Key: c.Name + failureSuffix, Value: record.String(err.Error())})
			}
		}
		if !p.keepEmpty.Get() && v.Kind() == record.KindArray {
			v = record.Array(slices.DeleteFunc(v.Array(), record.Value.IsNull))
		}
		if p.keepEmpty.Get() || !v.IsNull() {
			entries = append(entries, record.Entry{Key: c.Name, Value: v})
		}
	}
	return entries
}

func captureText(v record.Value) string {
	switch {
	case v.IsNull():
		return "null"
	case v.Kind() == record.KindString:
		return v.Text()
	case v.Kind() == record.KindTimestamp:
		return v.Time(time.UTC).Format(time.RFC3339Nano)
	case v.Kind() == record.KindArray:
		texts := make([]string, len(v.Array()))
		for i, element := range v.Array() {
			texts[i] = captureText(element)
		}
		return "[" + strings.Join(texts, ", ") + "]"
	}
	return record.Formats{}.Text(v)
}

// capturesAsJSON keeps NiFi's order, that of a hash table, which later steps turn into columns.
func capturesAsJSON(entries []record.Entry) []byte {
	slices.SortStableFunc(entries, func(a, b record.Entry) int {
		return javastring.Bucket(javastring.Hash(a.Key), 16, len(entries)) - javastring.Bucket(javastring.Hash(b.Key), 16, len(entries))
	})
	p := jsontext.Printer{Out: make([]byte, 0, 512)}
	p.OpenObject()
	for i, e := range entries {
		p.Name(e.Key, i == 0)
		printCapture(&p, e.Value)
	}
	p.CloseObject(false)
	return p.Out
}

func printCapture(p *jsontext.Printer, v record.Value) {
	if v.Kind() == record.KindArray {
		p.OpenArray()
		for i, element := range v.Array() {
			p.Element(i == 0)
			printCapture(p, element)
		}
		p.CloseArray()
		return
	}
	text := captureText(v)
	if v.Kind() == record.KindString || v.Kind() == record.KindTimestamp || text == "NaN" || strings.HasSuffix(text, "Infinity") {
		p.String(text)
	} else {
		p.Out = append(p.Out, text...)
	}
}
