package jolt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record/jolt"
	"runnel.example/runnel/record/lru"
)

const (
	chainTransform  = "jolt-transform-chain"
	sortTransform   = "jolt-transform-sort"
	customTransform = "jolt-transform-custom"

	maxSpecFile = 16 << 20

	specDetails = "[Jolt](../jolt.md) describes the specifications. One with expressions is compiled when a FlowFile first gives its text, " +
		"and a fault in it then sends the FlowFile to failure. A file is read when its specification is compiled, so restart the processor after changing it."
)

var transforms = []struct{ value, label, operation, doc string }{
	{"jolt-transform-shift", "Shift", jolt.Shift, "Copies parts of the input to new places, and leaves out the rest."},
	{chainTransform, "Chain", jolt.Chain, "Runs an array of steps, each with an operation and a spec."},
	{"jolt-transform-default", "Default", jolt.Default, "Fills in fixed values where the input has none, or null."},
	{"jolt-transform-remove", "Remove", jolt.Remove, "Takes out members and elements."},
	{"jolt-transform-card", "Cardinality", jolt.Cardinality, "Makes an array of a single value, or takes the first of an array."},
	{sortTransform, "Sort", jolt.Sort, "Orders the members of every object by name. It needs no specification."},
	{customTransform, "Custom", "", "A Java class. Not supported."},
	{"jolt-transform-modify-default", "Modify - Default", jolt.ModifyDefault, "Computes values where the input has none, or null."},
	{"jolt-transform-modify-overwrite", "Modify - Overwrite", jolt.ModifyOverwrite, "Computes values, whatever the input has."},
	{"jolt-transform-modify-define", "Modify - Define", jolt.ModifyDefine, "Computes values where the input has none, but leaves null."},
}

// specificationKind only names the form's control. What the text must be depends on the operation.
var specificationKind = component.NewKind("Jolt specification", func(text string) (string, error) {
	if text == "" {
		return "", errors.New("must not be empty")
	}
	return text, nil
})

// specification is the properties that both processors have.
type specification struct {
	transform *component.Property[string]
	text      *component.Expression[string]
	cacheSize *component.Property[int]

	previewed bool
	operation string
	// fixed is set if every FlowFile has the same specification, and cache if not.
	fixed *jolt.Transform
	cache *lru.Cache[string, *jolt.Transform]
}

// declareSpecification takes the prefix that the properties' names had in NiFi 1.
func declareSpecification(s *component.Spec, former string) *specification {
	var choices []component.Choice
	for _, t := range transforms {
		choices = append(choices, component.Choice{Value: t.value, Label: t.label, Doc: t.doc})
	}
	p := new(specification)
	p.transform = component.Prop(s, "Jolt Transform", component.Choices(choices...), "The operation that the specification is for.").
		Default(chainTransform).Formerly(former + "transform")
	p.text = component.Expr(s, "Jolt Specification", specificationKind, "The specification as JSON, or the path of a file that has it. Only Sort needs none.").
		Optional().Formerly(former + "spec")
	const noJava = "Runnel cannot load Java classes"
	component.Expr(s, "Custom Transformation Class Name", component.NonEmpty, "The Java class of a custom transform.").
		Optional().When(p.transform, customTransform).Unsupported(noJava).Formerly(former + "custom-class")
	component.Prop(s, "Custom Module Directory", component.NonEmpty, "Where the Java class of a custom transform is found.").
		Environment().Optional().When(p.transform, customTransform).Unsupported(noJava).Formerly(former + "custom-modules")
	p.cacheSize = component.Prop(s, "Transform Cache Size", component.PositiveInt, "How many compiled specifications are kept, if expressions give several.").
		Default("1").Formerly(former + "transform-cache-size")
	s.Validate(p.prepare)
	s.OnStart(func(context.Context) error {
		if p.previewed = s.Previewed(); p.previewed {
			return p.prepare() // which now refuses a file
		}
		return nil
	})
	return p
}

func (p *specification) prepare() (err error) {
	for _, t := range transforms {
		if t.value == p.transform.Get() {
			p.operation = t.operation
		}
	}
	switch text, literal := p.text.Literal(); {
	case p.transform.Get() == customTransform:
		return &component.Problem{Kind: component.Unsupported, Property: p.transform.Name(), Message: jolt.ErrCustom.Error()}
	case p.operation == jolt.Sort:
		p.fixed, err = jolt.Compile(jolt.Sort, "")
	case !p.text.IsSet():
		return p.text.Invalidf("must be set, unless the Jolt Transform is Sort")
	case literal:
		p.fixed, err = p.compile(text)
	default:
		p.cache = lru.New[string, *jolt.Transform](p.cacheSize.Get())
	}
	if errors.Is(err, jolt.ErrCustom) {
		return &component.Problem{Kind: component.Unsupported, Property: p.text.Name(), Message: err.Error()}
	}
	if err != nil {
		return p.text.Invalidf("%v", err)
	}
	return nil
}

func (p *specification) transformFor(f component.FlowFile) (*jolt.Transform, error) {
	if p.fixed != nil {
		return p.fixed, nil
	}
	text, err := p.text.Eval(f)
	if err != nil {
		return nil, err
	}
	t, found := p.cache.Get(text)
	if !found {
		if t, err = p.compile(text); err != nil {
			return nil, fmt.Errorf("%s: %w", p.text.Name(), err)
		}
		p.cache.Put(text, t, len(text))
	}
	return t, nil
}

func (p *specification) compile(text string) (*jolt.Transform, error) {
	if trimmed := strings.Trim(text, " \t\r\n\ufeff"); !startsAsJSON(trimmed) {
		if p.previewed {
			return nil, errors.New("a preview reads no files; try the specification as text")
		}
		var err error
		if text, err = readSpecFile(strings.TrimPrefix(trimmed, "file:")); err != nil {
			return nil, err
		}
	}
	return jolt.Compile(p.operation, text)
}

// startsAsJSON knows a // comment from a path by the line that must follow it.
func startsAsJSON(text string) bool {
	return strings.IndexAny(text, "{[") == 0 || strings.HasPrefix(text, "/*") || strings.Contains(text, "\n")
}

func readSpecFile(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%q does not start as JSON with { or [, and there is no such file", path)
	case err != nil:
		return "", err
	case !info.Mode().IsRegular() || info.Size() > maxSpecFile:
		return "", fmt.Errorf("%s must be a plain file of at most %d MB", path, maxSpecFile>>20)
	}
	content, err := os.ReadFile(path) //nolint:gosec // the flow's author names the file
	return string(content), err
}
