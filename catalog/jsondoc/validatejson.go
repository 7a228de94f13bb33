package jsondoc

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"runnel.example/runnel/catalog/internal/jsonrules"
	"runnel.example/runnel/catalog/internal/resource"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

const (
	schemaByName, schemaByContent = "SCHEMA_NAME_PROPERTY", "SCHEMA_CONTENT_PROPERTY"

	validateDetails = "A document, or a line, may be 256 MB of UTF-8, nested 1,000 deep, and may have `//` and `/* */` comments. An exponent may have three digits. " +
		"With the Input Format FlowFile, anything after the first value sends the FlowFile to failure.\n\n" +
		"A `$ref` may point within the schema or to a draft's own schema: no file is read and no address is called for one. " +
		"Patterns have Java's syntax. `format` is checked up to draft 7, and is only a note in later ones."
)

var schemaSource = resource.Kind(func(value string) bool { return strings.HasPrefix(value, "{") })

// ValidateJson routes JSON by whether it keeps to a JSON Schema.
var ValidateJson = component.Transform(standard+"ValidateJson", //nolint:revive // NiFi's name
	"Routes JSON by whether it keeps to a JSON Schema.", declareValidateJSON)

type validator struct {
	name            *component.Expression[string]
	registry        *component.Property[service.JSONSchemas]
	source          *component.Property[resource.Source]
	version, format *component.Property[string]
	maxString       *component.Property[int]
	valid, invalid  *component.Relationship
	report          string

	fixed *jsonschema.Schema
	// named has the compiled form of each service.JSONSchema that the registry has given.
	named sync.Map
}

func declareValidateJSON(s *component.Spec) component.TransformFunc {
	access := component.Prop(s, "Schema Access Strategy", component.Choices(
		component.Choice{Value: schemaByName, Label: "Schema Name Property", Doc: "From a registry, by name."},
		component.Choice{Value: schemaByContent, Label: "JSON Schema Property", Doc: "From JSON Schema."},
	), "Where the schema comes from.").Default(schemaByContent)
	v := &validator{
		name:     component.Expr(s, "Schema Name", component.NonEmpty, "The schema's name in the registry.").Default("${schema.name}").When(access, schemaByName),
		registry: component.Prop(s, "JSON Schema Registry", service.JSONSchemaRegistry, "Holds the schemas.").When(access, schemaByName),
		source:   component.Prop(s, "JSON Schema", schemaSource, "The schema, or its path or URL, which is read at the start.").When(access, schemaByContent),
		version:  jsonrules.DeclareVersion(s).When(access, schemaByContent).Formerly("Schema Version"),
		format: component.Prop(s, "Input Format", component.Choices(
			component.Choice{Value: "FLOW_FILE", Label: "FlowFile", Doc: "One JSON value."},
			component.Choice{Value: "JSON_LINES", Label: "JSON Lines", Doc: "A value on each line that is not blank. All must be valid."},
		), "What the content is.").Default("FLOW_FILE"),
		maxString: component.Prop(s, "Max String Length", stringLimit, "A document with a string of more characters than this goes to failure.").Default("20 MB"),
		valid:     s.Relationship("valid", "JSON that keeps to the schema."),
		invalid:   s.Relationship("invalid", "JSON that does not."),
		report:    s.Writes("json.validation.errors", "On an invalid FlowFile: up to 100 faults, each with its place."),
	}
	s.Failure("failure", "FlowFiles that are not JSON, or whose schema is not found, unchanged.")
	s.Tags("JSON", "schema", "validation")
	s.Details(validateDetails)
	s.FreeOfEffects()
	s.Validate(func() (err error) {
		if v.source.IsSet() && !v.source.Get().Remote() {
			_, err = v.load(context.Background())
		}
		return err
	})
	s.OnStart(func(ctx context.Context) (err error) {
		if s.Previewed() && !v.source.Get().Inline() {
			return errors.New("a preview reads no file or URL; put the text itself in JSON Schema")
		}
		if v.source.IsSet() {
			v.fixed, err = v.load(ctx)
		}
		return err
	})
	return v.transform
}

func (v *validator) load(ctx context.Context) (*jsonschema.Schema, error) {
	text, err := v.source.Get().Read(ctx)
	if err != nil {
		return nil, v.source.Invalidf("cannot be read: %v", err)
	}
	schema, err := jsonrules.Compile(text, jsonrules.Draft(v.version.Get()))
	if errors.Is(err, jsonrules.ErrOutside) {
		return nil, &component.Problem{Kind: component.Unsupported, Property: v.source.Name(), Message: err.Error()}
	} else if err != nil {
		return nil, v.source.Invalidf("%v", err)
	}
	return schema, nil
}

func (v *validator) schema(ctx context.Context, f component.FlowFile) (*jsonschema.Schema, error) {
	if v.fixed != nil {
		return v.fixed, nil
	}
	name, err := v.name.Eval(f)
	if err != nil {
		return nil, err
	}
	found, err := v.registry.Get().JSONSchema(ctx, name)
	if err != nil {
		return nil, err
	}
	if known, ok := v.named.Load(found); ok {
		return known.(*jsonschema.Schema), nil
	}
	schema, err := jsonrules.Compile(found.Text, found.Draft)
	if err != nil {
		return nil, fmt.Errorf("the schema %.200q %w", name, err)
	}
	v.named.Store(found, schema)
	return schema, nil
}

func (v *validator) transform(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
	schema, err := v.schema(ctx, f)
	if err != nil {
		return nil, err
	}
	w := newWorkspace(v.maxString.Get())
	defer w.release(f.Size())
	var faults string
	var content []byte
	if v.format.Get() == "JSON_LINES" {
		faults, err = w.checkLines(ctx, schema, f)
	} else if content, err = f.Bytes(maxDocument); err == nil {
		faults, err = w.check(schema, content)
	}
	if err != nil {
		return nil, err
	}
	route := v.valid
	if faults != "" {
		route = v.invalid
		f.Set(v.report, faults)
	}
	f.Report(component.Event{Type: component.Route})
	return route, nil
}

func (w *workspace) checkLines(ctx context.Context, schema *jsonschema.Schema, f component.FlowFile) (string, error) {
	lines := bufio.NewScanner(f.Open())
	lines.Buffer(make([]byte, min(f.Size()+1, 64<<10)), maxDocument)
	for number := 1; lines.Scan() && ctx.Err() == nil; number++ {
		if len(bytes.Trim(lines.Bytes(), " \t\r\ufeff")) == 0 {
			continue
		}
		if faults, err := w.check(schema, lines.Bytes()); err != nil {
			return "", fmt.Errorf("the JSON at line %d: %w", number, err)
		} else if faults != "" {
			return fmt.Sprintf("JSON at line %d is invalid: %s", number, faults), nil
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return "", fmt.Errorf("a line is longer than the limit of %d MB", maxDocument>>20)
	}
	return "", errors.Join(lines.Err(), ctx.Err())
}
