package jsondoc

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"runnel.example/runnel/catalog/internal/attrname"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/jsontext"
)

const jsonAttribute = "JSONAttributes"

// AttributesToJSON writes a FlowFile's attributes as a JSON object.
var AttributesToJSON = component.Transform(standard+"AttributesToJSON",
	"Writes a FlowFile's attributes as a JSON object, into an attribute or as the content.", declareAttributesToJSON)

type objectWriter struct {
	names                 *component.Property[[]string]
	pattern               *component.Property[*attrname.Pattern]
	destination, handling *component.Property[string]
	core, nulls, pretty   *component.Property[bool]
	success               *component.Relationship

	listed   []member // in the order of output, without values
	isListed map[string]bool
}

// member is an attribute on its way into the object.
type member struct {
	name, value string
	null        bool
	bucket      int
}

func declareAttributesToJSON(s *component.Spec) component.TransformFunc {
	o := &objectWriter{isListed: map[string]bool{}}
	o.names = component.Prop(s, "Attributes List", attrname.List,
		"Names with commas between them, which are written whether they exist or not. With no list and no regular expression, all attributes are written.").Optional()
	o.pattern = component.Prop(s, "Attributes Regular Expression", attrname.Regex,
		"Attributes whose whole name matches are written, after those of the list.").Optional().Environment().Formerly("attributes-to-json-regex")
	o.destination = component.Prop(s, "Destination", component.Choices(
		component.Choice{Value: toAttribute, Doc: "The object goes to the attribute " + jsonAttribute + "."},
		component.Choice{Value: toContent, Doc: "The object replaces the content."},
	), "Where the object goes.").Default(toAttribute)
	o.core = component.Prop(s, "Include Core Attributes", component.Bool,
		"With no list and no regular expression: whether to write "+strings.Join(attrname.Core, ", ")+".").Default("true")
	o.nulls = component.Prop(s, "Null Value", component.Bool,
		"Whether a listed attribute that does not exist is written as null, and not as an empty string.").Default("false")
	o.handling = component.Prop(s, "JSON Handling Strategy", component.Choices(
		component.Choice{Value: "ESCAPED", Label: "Escaped", Doc: "Every value is a string."},
		component.Choice{Value: "NESTED", Label: "Nested", Doc: "A value in square or curly brackets is read as JSON, and written as an array or an object."},
	), "How values that hold JSON are written.").Default("ESCAPED")
	o.pretty = component.Prop(s, "Pretty Print", component.Bool, "Whether to indent the object.").Default("false").When(o.destination, toContent)
	o.success = s.Relationship("success", "FlowFiles with the object written.")
	s.Failure("failure", "FlowFiles with an attribute that is not UTF-8 or, under NESTED, is in brackets but not JSON. They are unchanged.")
	s.Writes(jsonAttribute, "The object, if the destination is an attribute.")
	s.Writes("mime.type", "application/json, if the destination is the content.")
	s.Tags("JSON", "attributes")
	s.Details("Members come in NiFi's order, which follows from their names and is not that of the list. " +
		"For attributes that are not listed, NiFi's order also depends on what the FlowFile went through, so there the two may differ.")
	s.FreeOfEffects()
	s.OnStart(func(context.Context) error {
		for _, name := range o.names.Get() {
			if !o.isListed[name] {
				o.isListed[name], o.listed = true, append(o.listed, member{name: name})
			}
		}
		sortAsHashed(o.listed, len(o.names.Get()), len(o.listed))
		return nil
	})
	return o.transform
}

func (o *objectWriter) transform(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
	members, err := o.members(f)
	if err != nil {
		return nil, err
	}
	w := newWorkspace(0)
	defer func() { w.release(int64(len(w.text))) }()
	p := jsontext.Printer{Out: w.text, Pretty: o.pretty.Get(), EscapePairs: o.destination.Get() == toContent}
	p.OpenObject()
	for i, m := range members {
		if !utf8.ValidString(m.name) || !utf8.ValidString(m.value) {
			return nil, fmt.Errorf("the attribute %q is not valid UTF-8, so JSON cannot hold it", m.name)
		}
		p.Name(m.name, i == 0)
		switch nested, ok := o.nested(m.value); {
		case m.null:
			p.Out = append(p.Out, "null"...)
		case !ok:
			p.String(m.value)
		default:
			if err := w.doc.ParseString(nested); err != nil {
				return nil, fmt.Errorf("the attribute %q: %w", m.name, err)
			}
			printValue(&p, w.doc.Root())
		}
	}
	p.CloseObject(len(members) == 0)
	if w.text = p.Out; o.destination.Get() == toAttribute {
		f.Set(jsonAttribute, string(w.text))
		return o.success, nil
	}
	f.Set("mime.type", "application/json")
	_, err = f.Write().Write(w.text)
	return o.success, err
}

// nested returns the JSON in a value, if it is to be read as such.
func (o *objectWriter) nested(value string) (string, bool) {
	if o.handling.Get() != "NESTED" {
		return "", false
	}
	value = strings.TrimFunc(value, func(r rune) bool { return r <= ' ' })
	return value, strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") || strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}")
}

func (o *objectWriter) members(f component.FlowFile) ([]member, error) {
	members := append(make([]member, 0, len(o.listed)+8), o.listed...)
	for i := range members {
		value, ok := f.Attr(members[i].name)
		members[i].value, members[i].null = value, !ok && o.nulls.Get()
	}
	if len(o.listed) > 0 && !o.pattern.IsSet() {
		return members, nil
	}
	return o.appendUnlisted(members, f)
}

func (o *objectWriter) appendUnlisted(members []member, f component.FlowFile) ([]member, error) {
	total := 0
	for name, value := range f.All() {
		total++
		wanted, err := o.wantsUnlisted(name)
		if err != nil {
			return nil, err
		}
		if wanted {
			members = append(members, member{name: name, value: value})
		}
	}
	unlisted := members[len(o.listed):]
	slices.SortFunc(unlisted, func(a, b member) int { return strings.Compare(a.name, b.name) })
	sortAsHashed(unlisted, 0, total)
	return members, nil
}

func (o *objectWriter) wantsUnlisted(name string) (bool, error) {
	switch {
	case !o.pattern.IsSet():
		return o.core.Get() || !slices.Contains(attrname.Core, name), nil
	case o.isListed[name]:
		return false, nil
	}
	return o.pattern.Get().Matches(name)
}
