package jsondoc

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
)

// The values of Flatten Mode.
const (
	modeNormal          = "normal"
	modeKeepArrays      = "keep arrays"
	modeDotNotation     = "dot notation"
	modePrimitiveArrays = "keep primitive arrays"
)

const flattenDetails = "`{\"a\":{\"b\":1,\"c.d\":2}}` becomes `{\"a.b\":1,\"a[\\\"c.d\\\"]\":2}`. Flattened text has `/` and all beyond ASCII as escapes. A number keeps its exact value, but `1.10` is written as `1.1`.\n\n" +
	"The content must be one JSON value of up to 256 MB, nested at most 1,000 deep. The result may be 16 MB plus 50 times the input, and at most 1 GB. " +
	"Unflattening fills gaps in arrays with up to a million nulls. If two values would get the same place, the FlowFile goes to failure."

var separatorKind = component.NewKind("character", func(text string) (string, error) {
	if utf8.RuneCountInString(text) != 1 || text[0] < ' ' || strings.ContainsAny(text, `"\[]`) {
		return "", errors.New("must be one character, and no quote, backslash, square bracket or control character")
	}
	return text, nil
})

// FlattenJson turns nested JSON into one level of joined keys, or back.
var FlattenJson = component.Transform(standard+"FlattenJson", //nolint:revive // NiFi's name
	"Turns nested JSON into one level of joined keys, or back.", declareFlattenJSON)

func declareFlattenJSON(s *component.Spec) component.TransformFunc {
	separator := component.Expr(s, "Separator", separatorKind, "What joins the keys.").Default(".").Optional().Formerly("flatten-json-separator")
	mode := component.Prop(s, "Flatten Mode", component.Choices(
		component.Choice{Value: modeNormal, Doc: "Elements get keys such as a[0]."},
		component.Choice{Value: modeKeepArrays, Doc: "Arrays stay, and the objects in them are flattened."},
		component.Choice{Value: modeDotNotation, Doc: "Elements get keys such as a.0, as in MongoDB."},
		component.Choice{Value: modePrimitiveArrays, Doc: "Only arrays that hold no array or object stay."},
	), "What becomes of arrays.").Default(modeKeepArrays).Formerly("flatten-mode")
	bare := component.Prop(s, "Ignore Reserved Characters", component.Bool,
		`Whether a key that has the separator or a square bracket is joined like any other, and not written as ["key"].`).Default("false").Formerly("ignore-reserved-characters")
	direction := component.Prop(s, "Return Type", component.OneOf("flatten", "unflatten"), "Which way to go.").Default("flatten").Formerly("flatten-json-return-type")
	set := component.Prop(s, "Character Set", charset.Kind, "The character set of the content and the result.").Default("UTF-8").Formerly("flatten-json-character-set")
	pretty := component.Prop(s, "Pretty Print JSON", component.Bool, "Whether the result is indented.").Default("false").Formerly("flatten-json-pretty-print-json")
	success := s.Relationship("success", "FlowFiles with the result as their content.")
	s.Failure("failure", "FlowFiles that are not JSON or whose keys clash, unchanged.")
	s.Tags("JSON", "flatten", "unflatten")
	s.Details(flattenDetails)
	s.FreeOfEffects()
	return func(_ context.Context, f component.FlowFile) (_ *component.Relationship, err error) {
		w := newWorkspace(0)
		defer func() { w.release(max(f.Size(), int64(cap(w.text)))) }()
		style := keyStyle{mode: mode.Get(), bare: bare.Get()}
		if style.separator, err = separator.Eval(f); err != nil {
			return nil, err
		}
		content, err := f.Bytes(maxDocument)
		if err == nil {
			content, err = set.Get().Decode(content)
		}
		if err == nil {
			err = w.doc.Parse(content)
		}
		if err != nil {
			return nil, err
		}
		limit := int(min(16<<20+50*int64(len(content)), 1<<30))
		if direction.Get() == "flatten" {
			w.text, err = flatten(w.text, w.doc.Root(), style, limit)
		} else {
			w.text, err = unflatten(w.text, w.doc.Root(), style)
		}
		if err == nil && pretty.Get() {
			w.text, err = indent(w.text, limit)
		}
		if err != nil {
			return nil, err
		}
		out := set.Get().Writer(f.Write())
		_, err = out.Write(w.text)
		return success, errors.Join(err, out.Close())
	}
}

func errTooLarge(limit int) error {
	return fmt.Errorf("the result would be larger than the limit of %d MB", limit>>20)
}

// indent lays compact JSON out in the manner of NiFi, and keeps its escapes.
func indent(compact []byte, limit int) ([]byte, error) {
	out, objects, quoted := make([]byte, 0, 2*len(compact)), 0, false
	var open []byte
	newLine := func() {
		out = append(out, '\n')
		for range objects {
			out = append(out, ' ', ' ')
		}
	}
	for i := 0; i < len(compact) && len(out) <= limit; i++ {
		switch c := compact[i]; {
		case c == '\\':
			out = append(out, c, compact[i+1])
			i++
		case c == '"' || quoted:
			out, quoted = append(out, c), quoted != (c == '"')
		case (c == '{' || c == '[') && compact[i+1] == c+2: // its closing bracket
			out = append(out, c, ' ', c+2)
			i++
		case c == '{':
			out, open, objects = append(out, c), append(open, c), objects+1
			newLine()
		case c == '[':
			out, open = append(out, c, ' '), append(open, c)
		case c == '}':
			open, objects = open[:len(open)-1], objects-1
			newLine()
			out = append(out, c)
		case c == ']':
			out, open = append(out, ' ', c), open[:len(open)-1]
		case c == ':':
			out = append(out, " : "...)
		case c == ',' && open[len(open)-1] == '{':
			out = append(out, c)
			newLine()
		case c == ',':
			out = append(out, c, ' ')
		default:
			out = append(out, c)
		}
	}
	if len(out) > limit {
		return nil, errTooLarge(limit)
	}
	return out, nil
}
