package recordio

import (
	"cmp"
	"context"
	"errors"
	"io"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

// Rewrite writes edited records, whose schema is not known until all have been edited.
//
// It takes the schema from the first batch. If a later one needs another, and the writer
// inherits it, the rest is edited only to learn the schema, and all is then done again.
type Rewrite struct {
	Reader record.ReaderFactory
	Writer record.WriterFactory
	// Edit hands what it makes of a batch to write, in any number of calls. before is how many
	// records came before the batch, and so is 0 again when the input is read a second time.
	Edit func(batch []record.Record, before int64, write func([]record.Record) error) error
	// IfEmpty may give the schema for an output of no records, in place of the reader's.
	IfEmpty func() *record.Schema
}

// Run reads one FlowFile and replaces the content of another, or of the same. It returns
// the numbers of records read and written.
func (r *Rewrite) Run(ctx context.Context, from, to component.FlowFile) (read, written int64, err error) {
	parts := []Part{{FlowFile: to, EvenEmpty: true}}
	read, err = r.Divide(ctx, from, parts, nil)
	return read, parts[0].Count, err
}

// Part is one output of [Rewrite.Divide].
type Part struct {
	// FlowFile, if it is nil, becomes a child of the input once there is something to write.
	FlowFile component.FlowFile
	// EvenEmpty writes the part though it has no records.
	EvenEmpty bool
	Count     int64

	out  *Output
	held Selection
}

// Divide is Run for several outputs, which get the same schema. partOf says where the record at
// an index of what Edit is writing belongs. If it is nil, all belong in the first part.
func (r *Rewrite) Divide(ctx context.Context, from component.FlowFile, parts []Part, partOf func(i int) int) (read int64, err error) {
	content, size := from.Open(), from.Size()
	p := rewriting{Rewrite: r, ctx: ctx, from: from, parts: parts, partOf: partOf}
	read, err = p.pass(from)
	if err == nil && p.outgrown {
		for i := range parts {
			parts[i].out, parts[i].held = nil, Selection{}
		}
		p.first, p.outgrown, p.divided = nil, false, 0
		read, err = p.pass(earlierContent{from, content, size})
	}
	if err == nil && p.outgrown {
		err = errors.New("the edited records had other fields or types when they were read a second time; give the writer a schema")
	}
	for i := range parts {
		if err == nil && parts[i].out != nil {
			parts[i].Count, err = parts[i].out.Finish()
		}
	}
	return read, err
}

type rewriting struct {
	*Rewrite
	ctx    context.Context
	from   component.FlowFile
	parts  []Part
	partOf func(i int) int
	shape  recordpath.Shape
	// own is the last schema of the records that the outputs are known to suit.
	own *record.Schema
	// first is the output that was begun first, and whose schema the others take.
	first    *Output
	outgrown bool
	// divided counts the records that have been given to parts.
	divided int64
}

func (p *rewriting) pass(in record.Input) (read int64, err error) {
	reader, err := p.Reader.NewReader(p.ctx, in, record.ReadOptions{})
	if err != nil {
		return 0, err
	}
	defer reader.Close()
	write := p.write
	err = record.Each(p.ctx, reader, func(batch []record.Record) error {
		before := read
		read += int64(len(batch))
		return p.Edit(batch, before, write)
	})
	if err != nil {
		return 0, err
	}
	if p.first == nil {
		if p.own = reader.Schema(); p.IfEmpty != nil {
			p.own = cmp.Or(p.IfEmpty(), p.own)
		}
	}
	for i := range p.parts {
		// One that the first pass has written to must not keep that content.
		if part := &p.parts[i]; err == nil && part.out == nil && (part.EvenEmpty || part.FlowFile != nil) {
			err = p.begin(part)
		}
	}
	return read, err
}

func (p *rewriting) begin(part *Part) (err error) {
	if part.FlowFile == nil {
		part.FlowFile = p.from.Session().Child(p.from)
	}
	if p.first != nil {
		part.out, err = NewOutputIn(p.ctx, p.Writer, part.FlowFile, part.FlowFile, p.first.Schema)
		return err
	}
	part.out, err = NewOutput(p.ctx, p.Writer, part.FlowFile, p.own)
	p.first = part.out
	return err
}

func (p *rewriting) write(batch []record.Record) (err error) {
	if err := p.shape.Add(batch); err != nil || p.outgrown || len(batch) == 0 {
		return err
	}
	own := p.shape.Schema()
	if p.first != nil && own != p.own {
		wanted, err := p.Writer.SchemaFor(p.ctx, p.first.to, own)
		if p.outgrown = !wanted.Equal(p.first.Schema); p.outgrown {
			return err
		}
	}
	if p.own = own; p.partOf != nil {
		return p.divide(batch)
	}
	if p.parts[0].out == nil {
		if err := p.begin(&p.parts[0]); err != nil {
			return err
		}
	}
	return p.parts[0].out.Write(batch)
}

func (p *rewriting) divide(batch []record.Record) error {
	for i := range batch {
		p.divided++
		p.parts[p.partOf(i)].held.Add(batch[i], p.divided)
	}
	for i := range p.parts {
		part := &p.parts[i]
		if part.out == nil && len(part.held.Records) > 0 {
			if err := p.begin(part); err != nil {
				return err
			}
		}
		if err := part.held.Flush(part.out); err != nil {
			return err
		}
	}
	return nil
}

// earlierContent is a FlowFile with the content that it had before it was written to.
type earlierContent struct {
	record.Input
	content io.ReaderAt
	size    int64
}

func (in earlierContent) Size() int64 { return in.size }

func (in earlierContent) Open() component.Content {
	return section{io.NewSectionReader(in.content, 0, in.size)}
}

type section struct{ *io.SectionReader }

func (s section) WriteTo(w io.Writer) (int64, error) { return io.Copy(w, s.SectionReader) }
