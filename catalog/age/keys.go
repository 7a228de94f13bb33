package age

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/resource"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// keyKind describes recipients or identities.
type keyKind[K any] struct {
	// The names of the three properties.
	source, text, resources string
	prefix                  string
	parse                   func(io.Reader) ([]K, error)
	// check, if not nil, says whether the keys can be used together.
	check func([]K) error
}

const fromProperties, fromResources = "PROPERTIES", "RESOURCES"

// declare adds the properties, and returns where the keys are once the processor has started.
func (k keyKind[K]) declare(s *component.Spec) *[]K {
	source := component.Prop(s, k.source, component.Choices(
		component.Choice{Value: fromProperties, Doc: "The keys are given as text."},
		component.Choice{Value: fromResources, Doc: "The keys are in files or at URLs."},
	), "Where the keys come from.").Default(fromProperties)
	text := component.Prop(s, k.text, component.NonEmpty, "Keys that begin with "+k.prefix+", one to a line.").
		Sensitive().When(source, fromProperties)
	resources := component.Prop(s, k.resources, resource.List, "Files or URLs that hold such keys, separated by commas.").When(source, fromResources)

	load := func(ctx context.Context) (keys []K, err error) {
		if text.IsSet() {
			if keys, err = k.read(text.Get()); err != nil {
				return nil, text.Invalidf("%v", err)
			}
		}
		for i, from := range resources.Get() {
			lines, err := from.Read(ctx)
			if err != nil {
				return nil, resources.Invalidf("%v", err)
			}
			more, err := k.read(lines)
			if err != nil {
				return nil, resources.Invalidf("resource %d: %v", i+1, err)
			}
			keys = append(keys, more...)
		}
		if k.check != nil {
			err = k.check(keys)
		}
		return keys, err
	}
	s.Validate(func() error {
		if slices.ContainsFunc(resources.Get(), resource.Source.Remote) {
			return nil
		}
		_, err := load(context.Background())
		return err
	})
	s.Verify("Verify "+k.text, func(ctx context.Context, _ expression.Attributes) (string, error) {
		keys, err := load(ctx)
		return fmt.Sprintf("Keys found: %d.", len(keys)), err
	})
	keys := new([]K)
	s.OnStart(func(ctx context.Context) (err error) {
		*keys, err = load(ctx)
		return err
	})
	return keys
}

// read refuses a line that is no key: to pass over it would lock one recipient out
// in silence. It drops the library's errors, which may quote the line.
func (k keyKind[K]) read(text string) (keys []K, err error) {
	for i, line := range strings.Split(text, "\n") {
		line = strings.Trim(line, " \t\r\ufeff")
		if line == "" || line[0] == '#' {
			continue
		}
		key, err := k.parse(strings.NewReader(line))
		if err != nil {
			return nil, fmt.Errorf("line %d is not a whole key that begins with %s", i+1, k.prefix)
		}
		keys = append(keys, key...)
	}
	if len(keys) == 0 {
		return nil, errors.New("there is no key in it")
	}
	return keys, nil
}
