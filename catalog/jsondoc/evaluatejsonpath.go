package jsondoc

import (
	"context"
	"errors"
	"fmt"

	"runnel.example/runnel/catalog/internal/attrname"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/jsonpath"
)

// EvaluateJsonPath copies parts of a JSON document to attributes or to the content.
var EvaluateJsonPath = component.Transform(standard+"EvaluateJsonPath", //nolint:revive // NiFi's name
	"Copies parts of a JSON document into attributes, or makes one part the whole content.", declareEvaluateJSONPath)

type pathEntry = component.Entry[*component.Property[*jsonpath.Path]]

type evaluator struct {
	spec                              *component.Spec
	destination, returnType, notFound *component.Property[string]
	reader
	paths              *component.Dynamic[*component.Property[*jsonpath.Path]]
	matched, unmatched *component.Relationship

	scalarsOnly bool
}

func declareEvaluateJSONPath(s *component.Spec) component.TransformFunc {
	e := &evaluator{spec: s}
	e.destination = component.Prop(s, "Destination", component.Choices(
		component.Choice{Value: toContent, Doc: "The result of the one path replaces the content."},
		component.Choice{Value: toAttribute, Doc: "The result of each path goes to the attribute of its name."},
	), "Where results go.").Default(toContent)
	e.returnType = component.Prop(s, "Return Type", component.Choices(
		component.Choice{Value: "auto-detect", Doc: "json for content, and scalar for attributes."},
		component.Choice{Value: "json", Doc: "Any result. An array or an object is written as compact JSON."},
		component.Choice{Value: "scalar", Doc: "An array or an object sends the FlowFile to failure."},
	), "Which results are allowed. A string is always written without quotes.").Default("auto-detect")
	e.notFound = component.Prop(s, "Path Not Found Behavior", component.Choices(
		component.Choice{Value: "warn", Doc: "Set the attribute to an empty string, and log a warning."},
		component.Choice{Value: "ignore", Doc: "Set the attribute to an empty string."},
		component.Choice{Value: "skip", Doc: "Leave the attribute as it is."},
	), "What to do about a path that leads nowhere.").Default("ignore").When(e.destination, toAttribute)
	e.reader = declareReader(s)
	e.paths = component.DynamicProp(s, "Attribute name", pathKind, "A JSONPath. The name does not matter if the result goes to the content.")
	e.matched = s.Relationship("matched", "FlowFiles with the results written.")
	e.unmatched = s.Relationship("unmatched", "With content as the destination: FlowFiles in which the path leads nowhere, unchanged.")
	s.Failure("failure", "FlowFiles that are not JSON, or whose result is not allowed, unchanged.")
	s.Tags("JSON", "JSONPath", "extract")
	s.Details(readerDetails + " The document is held in memory, and may have up to 256 MB.\n\n" +
		"A path with a wildcard, a filter, a slice or `..` always gives an array, even of one match or none, so it needs the Return Type `json`.")
	s.FreeOfEffects()
	s.Validate(func() error {
		if n := len(e.paths.All()); e.destination.Get() == toContent && n != 1 {
			return e.destination.Invalidf("%s needs exactly one JSONPath property, and there are %d", toContent, n)
		}
		e.scalarsOnly = e.returnType.Get() == "scalar" || e.returnType.Get() == "auto-detect" && e.destination.Get() == toAttribute
		return attrname.Check(e.paths)
	})
	return e.transform
}

func (e *evaluator) transform(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
	w := newWorkspace(e.maxString.Get())
	defer w.release(f.Size())
	if err := w.parse(f); err != nil {
		return nil, err
	}
	paths := e.paths.All()
	for i := range paths {
		result, err := e.evaluate(w, &paths[i])
		if err != nil {
			return nil, err
		}
		w.pieces = append(w.pieces, result)
	}
	if e.destination.Get() == toAttribute {
		e.setAttributes(f, w)
		return e.matched, nil
	}
	if w.pieces[0].absent {
		return e.unmatched, nil
	}
	_, err := f.Write().Write(w.text)
	return e.matched, err
}

func (e *evaluator) evaluate(w *workspace, entry *pathEntry) (piece, error) {
	path := entry.Value.Get()
	v, err := path.Read(&w.doc)
	switch {
	case errors.Is(err, jsonpath.ErrNotFound):
		return piece{absent: true}, nil
	case err != nil:
		return piece{}, fmt.Errorf("property %q: %w", entry.Name, err)
	case e.scalarsOnly && !v.IsScalar():
		return piece{}, fmt.Errorf("property %q: %s gives an %s, which needs the Return Type json", entry.Name, path, v.Kind())
	}
	if result := e.render(w, v); len(w.text) <= component.MaxAttributeBytes || e.destination.Get() == toContent {
		return result, nil
	}
	return piece{}, fmt.Errorf("property %q: the results are more than the %d MB that attributes may take", entry.Name, component.MaxAttributeBytes>>20)
}

func (e *evaluator) setAttributes(f component.FlowFile, w *workspace) {
	paths, values := e.paths.All(), string(w.text) // one allocation for all
	for i, result := range w.pieces {
		if result.absent && e.notFound.Get() == "skip" {
			continue
		}
		if result.absent && e.notFound.Get() == "warn" {
			e.spec.Log().Warn("the JSONPath leads nowhere", "property", paths[i].Name, "path", paths[i].Value.Get().String(), "uuid", f.UUID())
		}
		f.Set(paths[i].Name, values[result.offset:result.offset+result.length])
	}
}
