package logs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"runnel.example/runnel/catalog/internal/grok"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/record"
)

const traceField = "stackTrace"

// The values of No Match Behavior.
const appendLine, skipLine, rawLine = "append-to-previous-message", "skip-line", "raw-line"

var fromExpressions = component.Choice{
	Value: "string-fields-from-grok-expression", Label: "Use String Fields From Grok Expression",
	Doc: "Makes a field of each name in the expressions, followed by " + traceField + " and " + rawField + ".",
}

const grokDetails = "A line that an expression matches, anywhere in it, starts a record. [Grok](../grok.md) has the syntax and the built-in patterns. " +
	"If the schema has them, `_raw` gets the record's lines, and `stackTrace` a Java stack trace among them. " +
	"A trace starts at a line whose first word ends in `Exception:` or `Error:`.\n\n" +
	"When lines are appended, those before the first match go to the first record's `_raw` alone, and the FlowFile fails if the schema lacks that field or no line matches. " +
	"It also fails for a value that does not fit its field, and for content that is not UTF-8. " + linesDetails

// GrokReader reads the lines of a log by Grok expressions.
var GrokReader = component.Service("org.apache.nifi.grok.GrokReader", "Reads the messages of a log as records, by Grok expressions.",
	func(s *component.Spec) record.ReaderFactory {
		s.Provides(service.RecordReaderAPI)
		s.Tags("grok", "logs", "record", "reader", "parse", "regex", "unstructured")
		s.Details(grokDetails)
		f := &grokFactory{
			access: recordio.DeclareSchemaAccessAmong(s, fromExpressions.Value, fromExpressions, recordio.ByName, recordio.ByText, recordio.ByReference),
			patterns: component.Prop(s, "Grok Patterns", grok.SourceKind,
				"Patterns to add to the built-in ones, or to replace them: a name, a blank and a pattern on each line. It may also be the path or URL of such text.").
				Environment().Optional().Formerly("Grok Pattern File"),
			expressions: component.Prop(s, "Grok Expressions", grok.SourceKind,
				"One expression on each line, tried in that order. It may also be the path or URL of such text.").Formerly("Grok Expression"),
			noMatch: component.Prop(s, "No Match Behavior", component.Choices(
				component.Choice{Value: appendLine, Label: "Append to Previous Message", Doc: "Adds it to the last field of the record before that has a value, or to its stack trace."},
				component.Choice{Value: skipLine, Label: "Skip Line", Doc: "Drops it, unless it is part of a stack trace."},
				component.Choice{Value: rawLine, Label: "Raw Line", Doc: "Makes it a record that has only " + rawField + "."},
			), "What becomes of a line that no expression matches.").Default(appendLine).Formerly("no-match-behavior"),
		}
		s.Validate(func() error {
			if f.patterns.Get().Remote() || f.expressions.Get().Remote() {
				return nil
			}
			_, err := f.load(context.Background())
			return err
		})
		s.OnStart(func(ctx context.Context) (err error) {
			f.grammar, err = f.load(ctx)
			return err
		})
		return f
	}).In(bundle)

type grokFactory struct {
	access                *recordio.SchemaAccess
	patterns, expressions *component.Property[grok.Source]
	noMatch               *component.Property[string]

	grammar *grammar
	// latest is the plan for the schema that was last read.
	latest atomic.Pointer[grokPlan]
}

// A grammar is the compiled expressions.
type grammar struct {
	named []*grok.Expression
	// all also captures the references that name no field, which is slower.
	all     func() ([]*grok.Expression, error)
	defined grok.Patterns
	// schema is the one that the expressions make.
	schema *record.Schema
}

func (f *grokFactory) load(ctx context.Context) (*grammar, error) {
	g := new(grammar)
	text, err := f.patterns.Get().Read(ctx)
	if err == nil {
		g.defined, err = grok.Defaults().With(text)
	}
	if err != nil {
		return nil, f.patterns.Invalidf("cannot be read: %v", err)
	}
	if text, err = f.expressions.Get().Read(ctx); err != nil {
		return nil, f.expressions.Invalidf("cannot be read: %v", err)
	}
	if g.named, err = compileLines(g.defined, text, false); err != nil {
		return nil, f.expressions.Invalidf("%v", err)
	}
	g.all = sync.OnceValues(func() ([]*grok.Expression, error) { return compileLines(g.defined, text, true) })
	g.schema = schemaOf(g.named)
	return g, nil
}

func compileLines(patterns grok.Patterns, text string, unnamed bool) (all []*grok.Expression, err error) {
	for i, line := range grok.Lines(text) {
		if isBlank(line) {
			continue
		}
		// A line has no line break, but it may have U+0085 or U+2028, at which a dot must not stop.
		e, err := patterns.Compile(line, grok.Options{Flags: javaregex.DotAll, Unnamed: unnamed})
		if err != nil {
			return nil, fmt.Errorf("is wrong on line %d: %w", i+1, err)
		}
		if len(e.Captures) == 0 && !strings.Contains(line, "%{") {
			return nil, fmt.Errorf("captures nothing on line %d, and names no file that exists", i+1)
		}
		all = append(all, e)
	}
	if all == nil {
		return nil, errors.New("has no expression")
	}
	return all, nil
}

func schemaOf(expressions []*grok.Expression) *record.Schema {
	var fields []record.Field
	add := func(name string, t *record.Type) {
		if i := slices.IndexFunc(fields, func(f record.Field) bool { return f.Name == name }); i >= 0 {
			fields[i].Type = record.Merge(fields[i].Type, t)
		} else {
			fields = append(fields, record.Field{Name: name, Type: t, Nullable: true})
		}
	}
	for _, e := range expressions {
		for _, c := range e.Captures {
			switch {
			case !c.Outer:
			case c.Conversion != nil:
				add(c.Name, c.Conversion.Type)
			default:
				add(c.Name, record.KindString.Type())
			}
		}
	}
	add(traceField, record.KindString.Type())
	add(rawField, record.KindString.Type())
	return record.NewSchema(fields...)
}

func (f *grokFactory) NewReader(ctx context.Context, in record.Input, opts record.ReadOptions) (record.Reader, error) {
	content := in.Open()
	schema, err := f.access.Schema(ctx, in, content)
	if err != nil {
		return nil, err
	}
	if schema == nil {
		schema = f.grammar.schema
	}
	plan := f.latest.Load()
	if plan == nil || plan.schema != schema || plan.keepUnknown != opts.KeepUnknown {
		if plan, err = newGrokPlan(f.grammar, schema, opts.KeepUnknown); err != nil {
			return nil, err
		}
		f.latest.Store(plan)
	}
	return newReader(newLines(content, in.Size(), errNotUTF8), schema, plan.open(f.noMatch.Get(), opts)), nil
}
