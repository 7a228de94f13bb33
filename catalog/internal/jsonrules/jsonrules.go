// Package jsonrules compiles JSON Schemas. It reads no file and calls no address.
package jsonrules

import (
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javaregex"
)

// ErrOutside is wrapped by the error for a schema that refers to another document.
var ErrOutside = errors.New("refers to another document, which is not loaded")

var drafts = map[string]*jsonschema.Draft{
	"DRAFT_4": jsonschema.Draft4, "DRAFT_6": jsonschema.Draft6, "DRAFT_7": jsonschema.Draft7,
	"DRAFT_2019_09": jsonschema.Draft2019, "DRAFT_2020_12": jsonschema.Draft2020,
}

// DeclareVersion declares JSON Schema Version.
func DeclareVersion(s *component.Spec) *component.Property[string] {
	return component.Prop(s, "JSON Schema Version", component.Choices(
		component.Choice{Value: "DRAFT_4", Label: "Draft 4"}, component.Choice{Value: "DRAFT_6", Label: "Draft 6"},
		component.Choice{Value: "DRAFT_7", Label: "Draft 7"}, component.Choice{Value: "DRAFT_2019_09", Label: "Draft 2019-09"},
		component.Choice{Value: "DRAFT_2020_12", Label: "Draft 2020-12"},
	), "The draft of a schema that names none in $schema.").Default("DRAFT_2020_12")
}

// Draft returns the URI of a value of JSON Schema Version.
func Draft(version string) string { return drafts[version].String() }

// Compile compiles a schema. The draft, a URI, applies if it names none.
func Compile(text, draft string) (*jsonschema.Schema, error) {
	const address = "runnel:///schema"
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(strings.TrimPrefix(text, "\ufeff")))
	if err != nil {
		return nil, invalid(err)
	}
	c := jsonschema.NewCompiler()
	for _, known := range drafts {
		if known.String() == draft {
			c.DefaultDraft(known)
		}
	}
	c.UseLoader(jsonschema.SchemeURLLoader{}) // with no schemes, it loads nothing
	c.UseRegexpEngine(compilePattern)
	if err := c.AddResource(address, document); err != nil {
		return nil, invalid(err)
	}
	schema, err := c.Compile(address)
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, fmt.Errorf("%w: %.200s", ErrOutside, strings.TrimPrefix(outside.URL, "runnel:///"))
	} else if err != nil {
		return nil, invalid(err)
	}
	return schema, nil
}

func invalid(err error) error {
	return fmt.Errorf("is not a JSON Schema: %.500s", strings.Join(strings.Fields(err.Error()), " "))
}

// compilePattern takes Java's syntax, which has the look-ahead that Go's lacks.
func compilePattern(text string) (jsonschema.Regexp, error) {
	re, err := javaregex.Compile(text, 0)
	return pattern{re}, err
}

type pattern struct{ *javaregex.Regexp }

func (p pattern) MatchString(s string) bool {
	found, err := p.Find(s)
	return found && err == nil
}
