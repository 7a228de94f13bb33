package records

import (
	"context"
	"fmt"
	"strconv"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

const splitDetails = "With one record in each split, it is written bare: JSON has no brackets around it. " +
	"A FlowFile with no records gives no splits. If any record is malformed, no split goes on.\n\n" +
	"Content of any size is streamed. A FlowFile that gives more than 10,000 splits is read twice, since each must say how many there are."

// SplitRecord cuts a FlowFile's records into smaller sets.
var SplitRecord = component.Transform("org.apache.nifi.processors.standard.SplitRecord",
	"Splits the records of a FlowFile into FlowFiles of so many each.",
	func(s *component.Spec) component.TransformFunc {
		s.Tags("split", "record", "schema", "csv", "json", "avro", "log")
		s.Details(splitDetails)
		s.FreeOfEffects()
		reader := recordio.DeclareReader(s, "Record Reader")
		writer := recordio.DeclareWriter(s, "Record Writer")
		size := component.Expr(s, "Records Per Split", component.PositiveInt, "How many records each split has. The last may have fewer.")
		splits := s.Relationship("splits", "The pieces, in order.")
		original := s.Relationship("original", "The FlowFiles that were split.")
		s.Failure("failure", "FlowFiles that could not be read or written, unchanged.")
		s.Writes(fragment.ID, "What the splits of one FlowFile, and the original, share.")
		s.Writes(fragment.Index, "The split's place, from 0.")
		s.Writes(fragment.Count, "How many splits there are. The original has it too.")
		s.Writes(fragment.OriginalName, "The filename of the original.")
		return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
			n, err := size.Eval(f)
			if err != nil {
				return nil, err
			}
			sp := splitting{ctx: ctx, reader: reader.Get(), writer: writer.Get(), parent: f, to: splits, size: n}
			return original, sp.run()
		}
	})

// mostHeldSplits is how many may wait in memory to learn their count.
const mostHeldSplits = 10_000

// splitting is the work on one FlowFile.
type splitting struct {
	ctx    context.Context
	reader record.ReaderFactory
	writer record.WriterFactory
	parent component.FlowFile
	to     *component.Relationship
	size   int
	schema *record.Schema

	// current is the split that is being written, and room how many more records it takes.
	current component.FlowFile
	out     *recordio.Output
	room    int
	// made counts those that are written. total is how many there will be, or 0 while those are held.
	made, total int64
	held        []component.FlowFile
}

func (sp *splitting) run() error {
	in, err := sp.reader.NewReader(sp.ctx, sp.parent, record.ReadOptions{})
	if err != nil {
		return err
	}
	defer in.Close()
	if sp.schema, err = sp.writer.SchemaFor(sp.ctx, sp.parent, in.Schema()); err != nil {
		return err
	}
	defer fragment.Begin(sp.parent, 0).End()
	if err = record.Each(sp.ctx, in, sp.write); err == nil && sp.room > 0 {
		err = sp.finish()
	}
	switch {
	case err != nil:
		return err
	case sp.total == 0:
		return sp.release(sp.made)
	case sp.total != sp.made:
		return fmt.Errorf("the reader gave records for %d splits on one reading, and for %d on another", sp.total, sp.made)
	}
	return nil
}

func (sp *splitting) write(batch []record.Record) (err error) {
	for len(batch) > 0 {
		if sp.room == 0 {
			sp.current, sp.room = sp.parent.Session().Child(sp.parent), sp.size
			sp.out, err = recordio.NewOutputWith(sp.ctx, sp.writer, sp.current, sp.current, sp.schema, record.WriteOptions{Bare: sp.size == 1})
			if err != nil {
				return err
			}
		}
		n := min(sp.room, len(batch))
		if err := sp.out.Write(batch[:n]); err != nil {
			return recordio.Renumber(err, func(inSplit int64) int64 { return sp.made*int64(sp.size) + inSplit })
		}
		if batch, sp.room = batch[n:], sp.room-n; sp.room == 0 {
			if err := sp.finish(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (sp *splitting) finish() error {
	count, err := sp.out.Finish()
	if err != nil {
		return err
	}
	session := sp.parent.Session()
	session.Count("Records Split", count)
	sp.current.Set(fragment.Index, strconv.FormatInt(sp.made, 10))
	if sp.made++; sp.total > 0 {
		return session.Transfer(sp.current, sp.to)
	}
	sp.current.Size() // ends the writing, so that it keeps no buffer
	if sp.held = append(sp.held, sp.current); len(sp.held) <= mostHeldSplits {
		return nil
	}
	_, records, err := countRecords(sp.ctx, sp.reader, sp.parent, record.ReadOptions{Only: func(string) bool { return false }}, func([]record.Record) {})
	if err != nil {
		return err
	}
	return sp.release((records-1)/int64(sp.size) + 1)
}

// release sends on the splits that have waited for their count.
func (sp *splitting) release(total int64) error {
	count := strconv.FormatInt(total, 10)
	sp.parent.Set(fragment.Count, count)
	for _, split := range sp.held {
		split.Set(fragment.Count, count)
		if err := sp.parent.Session().Transfer(split, sp.to); err != nil {
			return err
		}
	}
	sp.total, sp.held = total, nil
	return nil
}
