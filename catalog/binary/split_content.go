package binary

import (
	"bytes"
	"context"
	"encoding/hex"
	"io"
	"slices"
	"sync"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component"
)

// SplitContent cuts content wherever some bytes occur.
var SplitContent = component.Transform(standard+"SplitContent", "Cuts the content into FlowFiles wherever a sequence of bytes occurs.", declareSplitContent)

const (
	hexadecimal = "Hexadecimal"
	trailing    = "Trailing"

	searchWindow = 64 << 10
	// rememberedSplits is how many splits are noted while they are counted. Content with more is searched again.
	rememberedSplits = 1 << 16
)

func declareSplitContent(s *component.Spec) component.TransformFunc {
	s.Tags("split", "binary", "delimiter", "separator")
	s.FreeOfEffects()
	s.Details("To split at blank lines, use the Hexadecimal sequence `0A0A`. In Text, `\\n` is a backslash and an n.\n\n" +
		"Splits that would be empty are left out. Content without the sequence gives one split, even if it is empty. " +
		"Nothing is copied, and memory use depends on neither the number of splits nor their size.\n\n" +
		"To undo the split, turn on Keep Byte Sequence and use MergeContent with the Defragment strategy." + testedOnNiFi)
	format := component.Prop(s, "Byte Sequence Format", component.Choices(
		component.Choice{Value: hexadecimal, Doc: "Two hexadecimal digits for each byte."},
		component.Choice{Value: "Text", Doc: "Text, which is looked for as UTF-8."},
	), "How the Byte Sequence is written.").Default(hexadecimal)
	sequence := component.Prop(s, "Byte Sequence", component.NonEmpty, "The bytes to split at.")
	keep := component.Prop(s, "Keep Byte Sequence", component.Bool, "Whether the sequence stays in the splits.").Default("false")
	location := component.Prop(s, "Byte Sequence Location", component.Choices(
		component.Choice{Value: trailing, Doc: "At the end of the split before it."},
		component.Choice{Value: "Leading", Doc: "At the start of the split after it."},
	), "Where the sequence stays, if it is kept.").Default(trailing)
	sp := &splitter{to: s.Relationship("splits", "The pieces, in order.")}
	original := s.Relationship("original", "The input, once it has been split.")
	declareFragments(s)

	s.Validate(func() (err error) {
		if sp.sequence = []byte(sequence.Get()); format.Get() == hexadecimal {
			if sp.sequence, err = hex.DecodeString(sequence.Get()); err != nil {
				return sequence.Invalidf("must be pairs of hexadecimal digits, such as 0D0A, unless Byte Sequence Format is Text")
			}
		}
		switch length := int64(len(sp.sequence)); {
		case !keep.Get():
			sp.nextStart = length
		case location.Get() == trailing:
			sp.end, sp.nextStart = length, length
		}
		return nil
	})
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		return original, sp.split(ctx, f)
	}
}

type splitter struct {
	sequence []byte
	// end and nextStart are where a split ends and the next starts, from the start of the sequence.
	end, nextStart int64
	to             *component.Relationship
}

type splitBuffers struct {
	window []byte
	splits [][2]int64
}

var splitBufferPool = sync.Pool{New: func() any { return new(splitBuffers) }}

// split counts first, since the first split must already carry the count.
func (sp *splitter) split(ctx context.Context, f component.FlowFile) error {
	b := splitBufferPool.Get().(*splitBuffers)
	defer splitBufferPool.Put(b)
	size := searchWindow + 2*len(sp.sequence)
	b.window, b.splits = slices.Grow(b.window[:0], size)[:size], b.splits[:0]
	count := 0
	err := sp.scan(ctx, f, b.window, func(offset, length int64) error {
		if count++; count <= rememberedSplits {
			b.splits = append(b.splits, [2]int64{offset, length})
		}
		return nil
	})
	if err != nil {
		return err
	}

	defer fragment.Begin(f, count).End()
	pieces := cutter{ctx: ctx, from: f, to: sp.to}
	if count > rememberedSplits {
		return sp.scan(ctx, f, b.window, pieces.cut)
	}
	for _, split := range b.splits {
		if err := pieces.cut(split[0], split[1]); err != nil {
			return err
		}
	}
	return nil
}

// scan visits each split.
func (sp *splitter) scan(ctx context.Context, f component.FlowFile, window []byte, visit func(offset, length int64) error) error {
	content, size := f.Open(), f.Size()
	var start, read int64 // of the current split; of the content
	for held := 0; read < size; {
		n, err := io.ReadFull(content, window[held:held+int(min(int64(len(window)-held), size-read))])
		if err != nil {
			return err
		}
		read += int64(n)
		rest := window[:held+n]
		for i := bytes.Index(rest, sp.sequence); i >= 0; i = bytes.Index(rest, sp.sequence) {
			at := read - int64(len(rest)-i)
			if length := at + sp.end - start; length > 0 {
				if err := visit(start, length); err != nil {
					return err
				}
			}
			start, rest = at+sp.nextStart, rest[i+len(sp.sequence):]
		}
		// The window may end in the first part of a sequence.
		held = copy(window, rest[max(0, len(rest)-len(sp.sequence)+1):])
		if read < size && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if start < size || size == 0 {
		return visit(start, size-start)
	}
	return nil
}
