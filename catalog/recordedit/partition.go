package recordedit

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

const (
	maxPartitions = 1_000_000
	// An open writer has buffers, so after this many partitions each waits until it has a batch of records.
	eagerPartitions = 64
)

// PartitionRecord groups records by the values of RecordPaths.
var PartitionRecord = component.Transform(standard+"PartitionRecord", "Groups the records that have the same values into one FlowFile each.",
	func(s *component.Spec) component.TransformFunc {
		s.Tags("partition", "group", "split", "record", "recordpath")
		s.Details("Records go together if every path selects the same values in them. A path such as `/total > 1000` makes two groups. " +
			"The FlowFiles come in the order of their first records, and records keep their order.\n\n" +
			"One FlowFile may have 1,000,000 groups. Memory grows with their number. See [RecordPath](../recordpath.md).")
		s.FreeOfEffects()
		reader, writer := declareServices(s)
		properties := component.DynamicExpr(s, "Attribute name", recordpath.Kind,
			"The attribute gets the path's value, if that is one value and not null, an array, a map or a record.")
		s.Writes(fragment.ID, "A UUID that the groups of one FlowFile share.")
		s.Writes(fragment.Index, "The group's number, from 0.")
		s.Writes(fragment.Count, "The number of groups.")
		s.Writes(fragment.OriginalName, "The filename of the original.")
		success := s.Relationship("success", "A FlowFile for each group.")
		original := s.Relationship("original", "The FlowFiles that were partitioned.")
		s.Failure("failure", "FlowFiles that could not be partitioned, unchanged.")
		s.Validate(func() error {
			if len(properties.All()) == 0 {
				return errNoPaths
			}
			return nil
		})
		return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
			paths, err := pathsFor(f, properties.All())
			if err != nil {
				return nil, err
			}
			p := partitioner{workspace: borrowWorkspace(), original: f, writer: writer.Get(), properties: properties.All(), paths: paths}
			defer p.giveBack()
			if err := p.read(ctx, reader.Get()); err != nil {
				return nil, err
			}
			return original, p.transfer(ctx, success)
		}
	})

// partitioner is the partitioning of one FlowFile.
type partitioner struct {
	*workspace
	original   component.FlowFile
	writer     record.WriterFactory
	schema     *record.Schema
	properties []pathProperty
	paths      []*recordpath.Path

	byKey map[string]*partition
	all   []*partition
	key   []byte
	// lone has, for each path, the only value that it selects in the present record, or else null.
	lone []record.Value
}

type partition struct {
	attributes []record.Entry
	// pending is the records that are not written yet. The first kept of them are copies.
	pending  recordio.Selection
	kept     int
	flowFile component.FlowFile
	out      *recordio.Output
}

func (p *partitioner) read(ctx context.Context, factory record.ReaderFactory) error {
	reader, err := factory.NewReader(ctx, p.original, record.ReadOptions{})
	if err != nil {
		return err
	}
	defer reader.Close()
	if p.schema, err = p.writer.SchemaFor(ctx, p.original, reader.Schema()); err != nil {
		return err
	}
	p.byKey, p.lone = map[string]*partition{}, make([]record.Value, len(p.paths))
	var number int64
	var touched []*partition
	return record.Each(ctx, reader, func(batch []record.Record) error {
		p.arena.Reset()
		touched = touched[:0]
		for i := range batch {
			number++
			part, err := p.partitionOf(&batch[i], number)
			if err != nil {
				return err
			}
			if len(part.pending.Records) == part.kept {
				touched = append(touched, part)
			}
			part.pending.Add(batch[i], number)
		}
		for _, part := range touched {
			if part.out == nil && len(p.all) > eagerPartitions && len(part.pending.Records) < record.BatchSize {
				part.keep()
			} else if err := p.flush(ctx, part); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *partitioner) partitionOf(r *record.Record, number int64) (*partition, error) {
	p.Reset()
	p.key = p.key[:0]
	for i, path := range p.paths {
		fields, err := p.Select(path, r)
		if err != nil {
			return nil, inRecord(number, p.properties[i].Name, err)
		}
		p.key, p.lone[i] = binary.AppendUvarint(p.key, uint64(len(fields))), record.Null()
		for _, f := range fields {
			p.key = recordio.AppendKey(p.key, f.Value)
		}
		if len(fields) == 1 {
			p.lone[i] = fields[0].Value
		}
	}
	if part := p.byKey[string(p.key)]; part != nil {
		return part, nil
	}
	if len(p.all) == maxPartitions {
		return nil, &record.Malformed{Record: number, Err: fmt.Errorf("there are more than %d groups; split the FlowFile first", maxPartitions)}
	}
	part := new(partition)
	for i, v := range p.lone {
		if !v.IsNull() && v.Kind() < record.KindBytes {
			part.attributes = append(part.attributes, record.Entry{Key: p.properties[i].Name, Value: record.String(strings.Clone(p.Text(v)))})
		}
	}
	p.byKey[string(p.key)], p.all = part, append(p.all, part)
	return part, nil
}

// keep copies the pending records out of the reader's batch.
func (part *partition) keep() {
	for ; part.kept < len(part.pending.Records); part.kept++ {
		part.pending.Records[part.kept] = part.pending.Records[part.kept].Keep()
	}
}

func (p *partitioner) flush(ctx context.Context, part *partition) (err error) {
	if part.out == nil {
		part.flowFile = p.original.Session().Child(p.original)
		if part.out, err = recordio.NewOutputIn(ctx, p.writer, part.flowFile, p.original, p.schema); err != nil {
			return err
		}
	}
	part.kept = 0
	return part.pending.Flush(part.out)
}

func (p *partitioner) transfer(ctx context.Context, to *component.Relationship) error {
	session, id, count := p.original.Session(), uuid.NewString(), strconv.Itoa(len(p.all))
	for i, part := range p.all {
		if err := cmp.Or(ctx.Err(), p.flush(ctx, part)); err != nil {
			return err
		}
		f := part.flowFile
		for _, attribute := range part.attributes {
			f.Set(attribute.Key, attribute.Value.Text())
		}
		written, err := part.out.Finish()
		if err != nil {
			return err
		}
		f.Set(fragment.ID, id)
		f.Set(fragment.Index, strconv.Itoa(i))
		f.Set(fragment.Count, count)
		f.Set(fragment.OriginalName, p.original.Get("filename"))
		session.Count("Record Processed", written) // NiFi's spelling
		if err := session.Transfer(f, to); err != nil {
			return err
		}
		*part = partition{}
	}
	return nil
}
