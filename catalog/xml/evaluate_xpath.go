package xml

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/xml/internal/xpaths"
	"runnel.example/runnel/component"
)

const (
	toContent, toAttribute = "flowfile-content", "flowfile-attribute"
	// maxDocument is the most content that is parsed in memory, and maxPooled the most whose memory is used again.
	maxDocument, maxPooled = 1 << 30, 8 << 20
)

func xpathDetails() string {
	return prose.Markdown(
		`Expressions are this part of XPath 3.1. The rest, such as ´for´, variables and casts, is refused by name as not supported.`,
		`| What | Supported |
| --- | --- |
| Paths | Every axis but ´namespace´; ´node()´, ´text()´ and ´comment()´; predicates and unions. A call or parentheses may be a step, as in ´//item/string()´. |
| Names | ´*:name´ is a name in any namespace. No prefix can be declared, and a bare name does not match an element in a default namespace. |
| Operators | ´if (…) then … else …´, ´and´, ´or´, ´=´, ´!=´, ´<´, ´<=´, ´>´, ´>=´, ´eq´, ´ne´, ´lt´, ´le´, ´gt´, ´ge´, ´+´, ´-´, ´*´, ´div´, ´idiv´, ´mod´, ´\|\|´, and sequences such as ´(a, 'none')[1]´ |
| Functions | ´`+strings.Join(xpaths.Functions(), "´, ´")+`´. None takes a collation, and ´round´ and ´sum´ take one argument. |
| Regular expressions | XPath's own, written in quotes, with the flags ´smixq´. Not back references, ´\i´, ´\c´ or Unicode blocks. |`,
		`Types are strict, as in NiFi. A FlowFile goes to failure if several nodes are given where one is needed, as in ´upper-case(//name)´, or if text that is no number is compared with one or added to one. `+
			`Two nodes compare as text, as does a node beside ´eq´ or ´lt´; use ´number()´ to compare numbers. A number that comes from the document is a double, which from a million up is written like ´1.5E6´.`,
		`As a string, the result is the text of its first item, or empty. As a nodeset, it must be one node, which is written as an indented document; white space within mixed content is kept.`,
		`The document is held in memory: up to 1 GB and 5 million nodes, nested 1,000 deep. One expression may hold 20 million items, and take 2 billion steps, each a node visited or a byte of text made. `+
			`No external entity or DTD is read.`)
}

var (
	xpathKind = component.NewKind("XPath", xpaths.Compile)
	documents = sync.Pool{New: func() any { return new(xpaths.Document) }}
)

// EvaluateXPath puts the results of XPath expressions into attributes or the content.
var EvaluateXPath = component.Transform(standard+"EvaluateXPath",
	"Puts the results of XPath expressions into attributes, or one result into the content.", declareEvaluateXPath)

type evaluator struct {
	destination, returnType *component.Property[string]
	allowDTD                *component.Property[bool]
	paths                   *component.Dynamic[*component.Property[*xpaths.Path]]
	matched, unmatched      *component.Relationship
}

func declareEvaluateXPath(s *component.Spec) component.TransformFunc {
	e := &evaluator{
		destination: component.Prop(s, "Destination", component.Choices(
			component.Choice{Value: toContent, Doc: "The result of the only expression replaces the content."},
			component.Choice{Value: toAttribute, Doc: "Each result becomes the attribute that its property names."},
		), "Where results go.").Default(toContent),
		returnType: component.Prop(s, "Return Type", component.Choices(
			component.Choice{Value: "auto-detect", Doc: "A nodeset for the content, and a string for attributes."},
			component.Choice{Value: "nodeset", Doc: "One node, as XML."},
			component.Choice{Value: "string", Doc: "Text."},
		), "The form of a result.").Default("auto-detect"),
		allowDTD:  component.Prop(s, "Allow DTD", component.Bool, "Whether a document may have a DOCTYPE.").Default("false").Formerly("Validate DTD"),
		paths:     component.DynamicProp(s, "Attribute name", xpathKind, "An XPath expression."),
		matched:   s.Relationship("matched", "FlowFiles with the results."),
		unmatched: s.Relationship("unmatched", "FlowFiles in which a nodeset is empty, unchanged."),
	}
	s.Failure("failure", "FlowFiles that are not well-formed XML, or in which an expression fails or a nodeset is not one node, unchanged.")
	s.Tags("XML", "XPath", "evaluate")
	s.Details(xpathDetails())
	s.FreeOfEffects()
	s.Validate(func() error {
		if e.destination.Get() == toContent && len(e.paths.All()) != 1 {
			return e.destination.Invalidf("is %s, which needs exactly one property with an XPath", toContent)
		}
		return nil
	})
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		if f.Size() > maxDocument {
			return nil, errors.New("the content is larger than the limit of 1 GB")
		}
		doc := documents.Get().(*xpaths.Document)
		if f.Size() <= maxPooled {
			defer func() { doc.Clear(); documents.Put(doc) }()
		}
		if err := doc.Parse(f.Open(), f.Size()); err != nil {
			return nil, err
		}
		if doc.HasDoctype() && !e.allowDTD.Get() {
			return nil, errors.New("the document has a DOCTYPE, and Allow DTD is false")
		}
		return e.evaluate(ctx, doc, f)
	}
}

func (e *evaluator) evaluate(ctx context.Context, doc *xpaths.Document, f component.FlowFile) (*component.Relationship, error) {
	results := make([]string, len(e.paths.All()))
	for i, entry := range e.paths.All() {
		text, found, err := e.result(ctx, doc, entry.Value.Get())
		if err != nil {
			return nil, fmt.Errorf("the XPath of %q: %w", entry.Name, err)
		} else if !found {
			return e.unmatched, nil
		}
		results[i] = text
	}
	if len(results) == 0 {
		return e.unmatched, nil
	}
	if e.destination.Get() == toContent {
		_, err := f.Write().WriteString(results[0])
		return e.matched, err
	}
	for i, entry := range e.paths.All() {
		f.Set(entry.Name, strings.Clone(results[i])) // or it would keep a chunk of the input alive
	}
	return e.matched, nil
}

func (e *evaluator) result(ctx context.Context, doc *xpaths.Document, path *xpaths.Path) (text string, found bool, err error) {
	asNodes := e.returnType.Get() == "nodeset" || e.returnType.Get() != "string" && e.destination.Get() == toContent
	r, err := path.Evaluate(ctx, doc, asNodes)
	switch {
	case err != nil || !asNodes:
		return r.Text, true, err
	case !r.IsNodes:
		return "", false, errors.New("it gives a value, not a node; use the Return Type string")
	case r.Count > 1:
		return "", false, fmt.Errorf("it gives %d nodes, and may give only one", r.Count)
	case r.Count == 0:
		return "", false, nil
	}
	document, err := r.XML()
	return string(document), true, err
}
