package jsondoc

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/jsonpath"
)

const (
	// Every split carries the count, so none can leave until all are found. Up to
	// these bounds they are remembered; past them the content is read twice.
	maxRememberedPieces = 1 << 17
	maxRememberedText   = 4 << 20
)

// SplitJson makes a FlowFile of each element of a JSON array.
var SplitJson = component.Transform(standard+"SplitJson", //nolint:revive // NiFi's name
	"Makes a FlowFile of each element of an array in a JSON document.", declareSplitJSON)

type splitter struct {
	path *component.Property[*jsonpath.Path]
	reader
	original, split *component.Relationship
}

func declareSplitJSON(s *component.Spec) component.TransformFunc {
	p := &splitter{
		path:     component.Prop(s, "JsonPath Expression", pathKind, "The JSONPath of the array, such as $ or $.orders."),
		reader:   declareReader(s),
		original: s.Relationship("original", "The FlowFile that was split."),
		split:    s.Relationship("split", "One FlowFile for each element: compact JSON, or a string without its quotes."),
	}
	s.Failure("failure", "FlowFiles that are not JSON or have no array at the path, unchanged. Nothing is split from them.")
	s.Writes(fragment.ID, "A UUID that the original and all its splits share.")
	s.Writes(fragment.Index, "On a split: its place in the array, from 0.")
	s.Writes(fragment.Count, "On the original and each split: the number of splits.")
	s.Writes(fragment.OriginalName, "On a split: the filename of the original.")
	s.Tags("JSON", "JSONPath", "split")
	s.Details(readerDetails + "\n\nA path made of names, with at most a wildcard at the end, such as `$`, `$.*` or `$.data.orders[*]`, is followed " +
		"as the content is read, so the document may have any size and each element up to 1 GB. " +
		"Any other path holds the document in memory, up to 256 MB.")
	s.FreeOfEffects()
	return p.transform
}

func (p *splitter) transform(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
	w := newWorkspace(p.maxString.Get())
	defer w.release(f.Size())
	out := fragments{ctx: ctx, parent: f, to: p.split, workspace: w}
	var err error
	if p.path.Get().Streamable() {
		err = p.splitStream(&out)
	} else {
		err = p.splitDocument(&out)
	}
	if errors.Is(err, jsonpath.ErrNotFound) || errors.Is(err, jsonpath.ErrNotArray) {
		err = fmt.Errorf("%s: %w", p.path.Get(), err)
	}
	return p.original, err
}

func (p *splitter) splitDocument(out *fragments) error {
	if err := out.parse(out.parent); err != nil {
		return err
	}
	array, err := p.path.Get().Read(&out.doc)
	if err != nil {
		return err
	}
	if array.IsScalar() || array.Kind() != jsonpath.Array {
		return jsonpath.ErrNotArray
	}
	defer fragment.Begin(out.parent, array.Len()).End()
	for element := range array.Elements() {
		out.text = out.text[:0]
		if err := out.send(p.render(out.workspace, element)); err != nil {
			return err
		}
	}
	return nil
}

func (p *splitter) splitStream(out *fragments) error {
	w, count := out.workspace, 0
	err := p.path.Get().Split(out.parent.Open(), &w.doc, func(e jsonpath.Element) error {
		if len(w.pieces) < maxRememberedPieces && len(w.text) < maxRememberedText {
			w.pieces = append(w.pieces, p.locate(w, e))
		}
		count++
		return out.interrupted(count)
	})
	if err == nil && count == 0 && out.parent.Size() <= maxPooled {
		err = w.parse(out.parent) // a wildcard over null finds nothing, but the document is refused
	}
	if err != nil {
		return err
	}
	defer fragment.Begin(out.parent, count).End()
	if count > len(w.pieces) {
		return p.path.Get().Split(out.parent.Open(), &w.doc, func(e jsonpath.Element) error {
			w.text = w.text[:0]
			return out.send(p.locate(w, e))
		})
	}
	for _, piece := range w.pieces {
		if err := out.send(piece); err != nil {
			return err
		}
	}
	return nil
}

// locate points into the content if the element is written there as it must come out.
func (p *splitter) locate(w *workspace, e jsonpath.Element) piece {
	if e.Compact && !p.blanks(e.Value) {
		return piece{offset: e.Offset, length: int64(len(e.Raw)), inContent: true}
	}
	return p.render(w, e.Value)
}

// fragments sends the splits of one FlowFile.
type fragments struct {
	*workspace
	ctx    context.Context
	parent component.FlowFile
	to     *component.Relationship
	sent   int
}

func (o *fragments) send(p piece) error {
	session := o.parent.Session()
	var f component.FlowFile
	if p.inContent {
		f = session.Clone(o.parent)
		f.Slice(p.offset, p.length)
	} else {
		f = session.Child(o.parent)
		if _, err := f.Write().Write(o.text[p.offset : p.offset+p.length]); err != nil {
			return err
		}
	}
	f.Set(fragment.Index, strconv.Itoa(o.sent))
	o.sent++
	if err := session.Transfer(f, o.to); err != nil {
		return err
	}
	return o.interrupted(o.sent)
}

// interrupted looks now and then whether the processor is being stopped.
func (o *fragments) interrupted(done int) error {
	if done%4096 != 0 {
		return nil
	}
	return o.ctx.Err()
}
