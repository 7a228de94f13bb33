package xml

import (
	"context"
	"errors"
	"io"
	"strconv"
	"sync"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/catalog/internal/xmltext"
	"runnel.example/runnel/catalog/xml/internal/markup"
	"runnel.example/runnel/component"
)

// Every split carries the count, so none can leave until all are found. Up to
// this many bytes they are remembered; past that the content is read twice.
const maxRemembered = 16 << 20

// Split is the processor SplitXml.
var Split = component.Transform(standard+"SplitXml", "Makes a FlowFile of each element at some depth of an XML document.",
	func(s *component.Spec) component.TransformFunc {
		depth := component.Prop(s, "Split Depth", component.PositiveInt, "1 takes the children of the root, 2 their children, and so on.").Default("1")
		original := s.Relationship("original", "The FlowFile that was split.")
		split := s.Relationship("split", "One document for each element, in UTF-8.")
		s.Failure("failure", "FlowFiles that are not well-formed XML, unchanged. Nothing is split from them.")
		s.Writes(fragment.ID, "A UUID that the original and all its splits share.")
		s.Writes(fragment.Index, "On a split: its place, from 0.")
		s.Writes(fragment.Count, "On the original and each split: the number of splits.")
		s.Writes(fragment.OriginalName, "On a split: the filename of the original.")
		s.Tags("XML", "split")
		s.Details("The document and its splits are streamed, and may have any size. Elements may nest 1,000 deep. " +
			"A split declares the namespaces that are in scope, has CDATA as escaped text, and has no comments or processing instructions. " +
			"No external entity or DTD is read.")
		s.FreeOfEffects()
		return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
			c := cutters.Get().(*cutter)
			defer c.release()
			return original, c.split(ctx, f, depth.Get(), split)
		}
	})

// cutter writes out the elements at one depth.
type cutter struct {
	scanner xmltext.Scanner
	text    []byte
	ends    []int
	open    []openElement
	scope   []xmltext.Namespace
}

type openElement struct {
	name xmltext.Name
	// outer is how many declarations came before its own.
	outer int
}

var cutters = sync.Pool{New: func() any { return new(cutter) }}

func (c *cutter) release() {
	if c.scanner.Reset(nil, 0); cap(c.text) <= 2*maxRemembered {
		cutters.Put(c)
	}
}

func (c *cutter) split(ctx context.Context, f component.FlowFile, depth int, to *component.Relationship) error {
	count, remembered := 0, true
	c.ends = c.ends[:0]
	err := c.cut(ctx, f, depth, func(whole bool) error {
		if remembered = remembered && len(c.text) <= maxRemembered; !remembered {
			c.text = c.text[:0]
		} else if whole {
			c.ends = append(c.ends, len(c.text))
		}
		if whole {
			count++
		}
		return nil
	})
	if err != nil {
		return err
	}
	defer fragment.Begin(f, count).End()
	out := splitWriter{parent: f, to: to}
	if !remembered {
		return c.cut(ctx, f, depth, func(whole bool) error {
			text := c.text
			c.text = text[:0]
			return out.write(text, whole)
		})
	}
	start := 0
	for _, end := range c.ends {
		if err := out.write(c.text[start:end], true); err != nil {
			return err
		}
		start = end
	}
	return nil
}

// cut appends the splits to text. It calls drain after each, and within a large one.
func (c *cutter) cut(ctx context.Context, f component.FlowFile, depth int, drain func(whole bool) error) error {
	c.scanner.Reset(f.Open(), f.Size())
	c.text, c.open, c.scope = c.text[:0], c.open[:0], c.scope[:0]
	for tokens, drained := 1, 0; ; tokens++ {
		t, err := c.scanner.Next()
		if err == nil && tokens%4096 == 0 {
			err = ctx.Err()
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if whole := c.add(t, depth); whole || len(c.text)-drained > 1<<20 {
			if err := drain(whole); err != nil {
				return err
			}
			drained = len(c.text)
		}
	}
}

// add reports whether the token ends a split.
func (c *cutter) add(t *xmltext.Token, depth int) bool {
	switch level := len(c.open); {
	case t.Kind == xmltext.Start:
		c.open, c.scope = append(c.open, openElement{t.Name, len(c.scope)}), append(c.scope, t.Namespaces...)
		if level < depth {
			break
		}
		declared := t.Namespaces
		if level == depth {
			c.text, declared = append(c.text, markup.Declaration...), markup.InScope(c.scope)
		}
		c.text = markup.AppendName(append(c.text, '<'), t.Name)
		c.text = append(markup.Strict.AppendNamespaces(markup.Strict.AppendAttrs(c.text, t.Attrs), declared), '>')
	case t.Kind == xmltext.End:
		closed := c.open[level-1]
		c.open, c.scope = c.open[:level-1], c.scope[:closed.outer]
		if level > depth {
			c.text = markup.AppendEnd(c.text, closed.name)
		}
		return level-1 == depth
	case level > depth && (t.Kind == xmltext.Text || t.Kind == xmltext.CDATA):
		c.text = markup.Strict.AppendText(c.text, t.Text)
	}
	return false
}

// splitWriter makes FlowFiles of splits that may come in parts.
type splitWriter struct {
	parent, piece component.FlowFile
	to            *component.Relationship
	out           component.ContentWriter
	index         int
}

func (w *splitWriter) write(text []byte, last bool) error {
	if w.piece == nil {
		w.piece = w.parent.Session().Child(w.parent)
		w.piece.Set(fragment.Index, strconv.Itoa(w.index))
		w.out = w.piece.Write()
		w.index++
	}
	if _, err := w.out.Write(text); err != nil || !last {
		return err
	}
	piece := w.piece
	w.piece = nil
	return w.parent.Session().Transfer(piece, w.to)
}
