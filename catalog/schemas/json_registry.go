package schemas

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/record"
)

// JSONRegistry is the service StandardJsonSchemaRegistry.
var JSONRegistry = component.Service(registryPackage+"StandardJsonSchemaRegistry",
	"Holds JSON Schemas by name, each a property.", declareJSONRegistry).In(registryBundle)

var drafts = map[string]*jsonschema.Draft{
	"DRAFT_4": jsonschema.Draft4, "DRAFT_6": jsonschema.Draft6, "DRAFT_7": jsonschema.Draft7,
	"DRAFT_2019_09": jsonschema.Draft2019, "DRAFT_2020_12": jsonschema.Draft2020,
}

type jsonRegistry struct {
	version *component.Property[string]
	schemas *component.Dynamic[*component.Property[string]]
}

func declareJSONRegistry(s *component.Spec) service.JSONSchemas {
	r := &jsonRegistry{
		version: component.Prop(s, "JSON Schema Version", component.Choices(
			component.Choice{Value: "DRAFT_4", Label: "Draft 4"}, component.Choice{Value: "DRAFT_6", Label: "Draft 6"},
			component.Choice{Value: "DRAFT_7", Label: "Draft 7"}, component.Choice{Value: "DRAFT_2019_09", Label: "Draft 2019-09"},
			component.Choice{Value: "DRAFT_2020_12", Label: "Draft 2020-12"},
		), "The draft of the schemas that name none in $schema.").Default("DRAFT_2020_12"),
		schemas: component.DynamicProp(s, "Schema name", component.NonEmpty, "A JSON Schema."),
	}
	s.Validate(r.validate)
	s.Provides(service.JSONSchemaRegistryAPI)
	s.Tags("schema", "registry", "JSON")
	s.Details("Each schema is checked against its draft. A `$ref` to another document is not followed: no file is read and no address is called.")
	return r
}

func (r *jsonRegistry) validate() (problems error) {
	if len(r.schemas.All()) == 0 {
		return errors.New("add a property that holds a JSON Schema")
	}
	for _, e := range r.schemas.All() {
		if err := checkJSONSchema(e.Value.Get(), drafts[r.version.Get()]); err != nil {
			problems = errors.Join(problems, e.Value.Invalidf("is not a JSON Schema: %.500s", strings.Join(strings.Fields(err.Error()), " ")))
		}
	}
	return problems
}

func checkJSONSchema(text string, draft *jsonschema.Draft) error {
	const address = "runnel:///schema"
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return err
	}
	c := jsonschema.NewCompiler()
	c.DefaultDraft(draft)
	c.UseLoader(jsonschema.SchemeURLLoader{}) // with no schemes, it loads nothing
	c.UseRegexpEngine(checkPattern)
	if err := c.AddResource(address, document); err != nil {
		return err
	}
	if _, err = c.Compile(address); errors.As(err, new(*jsonschema.LoadURLError)) {
		return nil
	}
	return err
}

// checkPattern takes Java's syntax, which has the look-ahead that Go's lacks.
func checkPattern(text string) (jsonschema.Regexp, error) {
	re, err := javaregex.Compile(text, 0)
	return pattern{re}, err
}

type pattern struct{ *javaregex.Regexp }

func (p pattern) MatchString(s string) bool {
	found, err := p.Find(s)
	return found && err == nil
}

func (r *jsonRegistry) JSONSchema(_ context.Context, name string) (service.JSONSchema, error) {
	for _, e := range r.schemas.All() {
		if e.Name == name {
			return service.JSONSchema{Draft: drafts[r.version.Get()].String(), Text: e.Value.Get()}, nil
		}
	}
	return service.JSONSchema{}, fmt.Errorf("%w: %.200q", record.ErrNoSchema, name)
}
