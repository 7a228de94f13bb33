package jolt

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/jsonpath"
	"runnel.example/runnel/expression/jsontext"
	"runnel.example/runnel/record/jolt"
)

// TransformJSON reshapes JSON.
var TransformJSON = component.Transform("org.apache.nifi.processors.jolt.JoltTransformJSON",
	"Reshapes a JSON document, or each of a FlowFile's JSON lines, with a Jolt specification.", declareJSON).
	In(bundle).Formerly("org.apache.nifi.processors.standard.JoltTransformJSON")

const (
	fromContent   = "FLOW_FILE"
	fromAttribute = "ATTRIBUTE"
	fromLines     = "JSON_LINES"

	// maxDocument is the most content, or the longest line, that is parsed in memory.
	maxDocument = 256 << 20
	lineBuffer  = 64 << 10
)

type jsonTransformer struct {
	spec              *specification
	source, attribute *component.Property[string]
	pretty, onlyASCII *component.Property[bool]
	maxString         *component.Property[int64]
	mimeType          string
	success           *component.Relationship
}

func declareJSON(s *component.Spec) component.TransformFunc {
	j := &jsonTransformer{spec: declareSpecification(s, "jolt-")}
	j.source = component.Prop(s, "JSON Source", component.Choices(
		component.Choice{Value: fromContent, Doc: "The content is one document."},
		component.Choice{Value: fromAttribute, Doc: "An attribute has the document, and gets the result."},
		component.Choice{Value: fromLines, Doc: "Each line of the content is a document. Blank lines are left out."},
	), "Where the JSON is.").Default(fromContent)
	j.attribute = component.Prop(s, "JSON Source Attribute", component.NonEmpty, "The attribute that has the document.").When(j.source, fromAttribute)
	j.pretty = component.Prop(s, "Pretty Print", component.Bool, "Whether the result is indented.").
		Default("false").When(j.source, fromContent, fromAttribute).Formerly("pretty_print")
	j.maxString = component.Prop(s, "Max String Length", component.DataSize, "A document with a string of more characters than this goes to failure.").
		Default("20 MB")
	j.onlyASCII = component.Prop(s, "Retain Unicode Escape Sequences", component.Bool,
		`Whether every character beyond ASCII is written as an escape, such as \u00E9, however the input had it.`).Default("false")
	j.mimeType = s.Writes("mime.type", "application/json, or application/jsonl for lines. It is left alone if the JSON is in an attribute.")
	j.success = s.Relationship("success", "FlowFiles with the result in place of the JSON.")
	s.Failure("failure", "FlowFiles that are not JSON, or that the specification cannot be applied to, unchanged.")
	s.Tags("JSON", "Jolt", "transform", "shift", "default", "remove", "cardinality", "sort")
	s.Details(specDetails + "\n\nA document is one JSON value in UTF-8, which may have comments. It is held in memory, and may have up to 256 MB. " +
		"Lines are streamed. Members keep their order, and numbers their value. A shift that matches nothing gives `null`.")
	s.FreeOfEffects()
	s.Validate(func() error {
		if j.maxString.Get() == 0 {
			return j.maxString.Invalidf("must be more than 0 B")
		}
		return nil
	})
	return j.transform
}

func (j *jsonTransformer) transform(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
	t, err := j.spec.transformFor(f)
	if err != nil {
		return nil, err
	}
	w := workspaces.Get().(*workspace)
	defer w.release(f.Size())
	w.MaxStringLength = int(min(j.maxString.Get(), jsonpath.MaxSize))
	switch j.source.Get() {
	case fromAttribute:
		err = j.transformAttribute(w, t, f)
	case fromLines:
		err = j.transformLines(ctx, w, t, f)
		f.Set(j.mimeType, "application/jsonl")
	default:
		err = j.transformContent(w, t, f)
		f.Set(j.mimeType, "application/json")
	}
	return j.success, err
}

func (j *jsonTransformer) transformAttribute(w *workspace, t *jolt.Transform, f component.FlowFile) error {
	name := j.attribute.Get()
	if strings.TrimSpace(f.Get(name)) == "" {
		return fmt.Errorf("the attribute %q is missing or blank", name)
	}
	if err := j.apply(w, t, f.Get(name)); err != nil {
		return fmt.Errorf("attribute %q: %w", name, err)
	}
	f.Set(name, string(w.out))
	return nil
}

func (j *jsonTransformer) transformContent(w *workspace, t *jolt.Transform, f component.FlowFile) error {
	content, err := f.Bytes(maxDocument)
	if err != nil {
		return err
	}
	if err := j.apply(w, t, view(content)); err != nil {
		if first, _, several := bytes.Cut(content, []byte("\n")); several && errors.As(err, new(*jsonpath.SyntaxError)) && jsonpath.Valid(view(first)) {
			return fmt.Errorf("%w; for a document on each line, set %s to %s", err, j.source.Name(), fromLines)
		}
		return err
	}
	_, err = f.Write().Write(w.out)
	return err
}

func (j *jsonTransformer) transformLines(ctx context.Context, w *workspace, t *jolt.Transform, f component.FlowFile) error {
	lines := bufio.NewScanner(f.Open())
	lines.Buffer(make([]byte, min(f.Size()+1, lineBuffer)), maxDocument)
	out, number := f.Write(), int64(1)
	for ; lines.Scan() && ctx.Err() == nil; number++ {
		line := view(lines.Bytes())
		if strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")) == "" {
			continue
		}
		if err := j.apply(w, t, line); err != nil {
			if syntax, ok := errors.AsType[*jsonpath.SyntaxError](err); ok {
				syntax.Line = number
				return syntax
			}
			return fmt.Errorf("line %d: %w", number, err)
		}
		w.out = append(w.out, '\n')
		if _, err := out.Write(w.out); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d has more than %d MB", number, maxDocument>>20)
	}
	return errors.Join(lines.Err(), ctx.Err())
}

// apply leaves the result in w.out.
func (j *jsonTransformer) apply(w *workspace, t *jolt.Transform, json string) error {
	w.Reset()
	doc, err := w.Parse(json)
	if err == nil {
		doc, err = t.Apply(&w.Workspace, doc)
	}
	if err != nil {
		return err
	}
	p := jsontext.Printer{Out: w.out[:0], Pretty: j.pretty.Get()}
	err = doc.Print(&p)
	if w.out = p.Out; j.onlyASCII.Get() {
		w.out = escapeBeyondASCII(w.out)
	}
	return err
}

// escapeBeyondASCII works on whole JSON text, in which such characters can only be in strings.
func escapeBeyondASCII(json []byte) []byte {
	first := bytes.IndexFunc(json, func(r rune) bool { return r >= utf8.RuneSelf })
	if first < 0 {
		return json
	}
	rest, out := string(json[first:]), json[:first]
	for _, r := range rest {
		if r < utf8.RuneSelf {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), r) {
			const hex = "0123456789ABCDEF"
			out = append(out, '\\', 'u', hex[unit>>12], hex[unit>>8&15], hex[unit>>4&15], hex[unit&15])
		}
	}
	return out
}

// view returns b as a string without copying it. A document is done with before its bytes are reused.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
