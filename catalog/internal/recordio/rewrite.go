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
	content, size := from.Open(), from.Size()
	p := rewriting{Rewrite: r, ctx: ctx, to: to}
	read, err = p.pass(from)
	if err == nil && p.outgrown {
		p.out, p.outgrown = nil, false
		read, err = p.pass(earlierContent{from, content, size})
	}
	if err == nil && p.outgrown {
		err = errors.New("the edited records had other fields or types when they were read a second time; give the writer a schema")
	}
	if err == nil {
		written, err = p.out.Finish()
	}
	return read, written, err
}

type rewriting struct {
	*Rewrite
	ctx   context.Context
	to    component.FlowFile
	shape recordpath.Shape
	// own is the last schema of the records that the output is known to suit.
	own      *record.Schema
	out      *Output
	outgrown bool
}

func (p *rewriting) pass(in record.Input) (read int64, err error) {
	reader, err := p.Reader.NewReader(p.ctx, in, record.ReadOptions{})
	if err != nil {
		return 0, err
	}
	defer reader.Close()
	write := p.write
	for batch, err := range record.Batches(reader) {
		if err = cmp.Or(err, p.ctx.Err()); err == nil {
			err = p.Edit(batch, read, write)
		}
		if err != nil {
			return 0, err
		}
		read += int64(len(batch))
	}
	if p.out == nil {
		own := reader.Schema()
		if p.IfEmpty != nil {
			own = cmp.Or(p.IfEmpty(), own)
		}
		p.out, err = NewOutput(p.ctx, p.Writer, p.to, own)
	}
	return read, err
}

func (p *rewriting) write(batch []record.Record) (err error) {
	if err := p.shape.Add(batch); err != nil || p.outgrown || len(batch) == 0 {
		return err
	}
	switch own := p.shape.Schema(); {
	case p.out == nil:
		if p.out, err = NewOutput(p.ctx, p.Writer, p.to, own); err != nil {
			return err
		}
		p.own = own
	case own != p.own:
		wanted, err := p.Writer.SchemaFor(p.ctx, p.to, own)
		if p.own, p.outgrown = own, !wanted.Equal(p.out.Schema); p.outgrown {
			return err
		}
	}
	return p.out.Write(batch)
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
