package parquet

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"runnel.example/runnel/catalog/internal/parquetfile"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/lru"
)

// Reader is the service that reads Parquet.
var Reader = component.Service("org.apache.nifi.parquet.ParquetReader",
	"Reads the rows of a Parquet file as records, in the schema that the file has.", declareReader).In(bundle)

// keptPlans is how many schemas a reader remembers.
const keptPlans = 100

type readerFactory struct {
	elementRecords *component.Property[bool]
	plans          *lru.Cache[planKey, *plan]
}

type planKey struct{ parquet, avro string }

// plan is how to read the files of one schema.
type plan struct {
	schema *parquetfile.Schema
	root   *shape
}

func declareReader(s *component.Spec) record.ReaderFactory {
	component.Prop(s, "Avro Read Compatibility", component.Bool, "In NiFi, which Java classes hold a row. The records are the same with either value.").
		Default("true").Formerly("avro-read-compatibility")
	f := &readerFactory{
		elementRecords: component.Prop(s, listElementRecords, component.Bool,
			"Whether each element of a standard list is read as a record with one field, `[{\"element\": 1}]`, and not as itself, `[1]`. "+
				"It does not apply to a file that has an Avro schema.").Default("true").Formerly(oldListElementRecords),
		plans: lru.New[planKey, *plan](keptPlans),
	}
	s.Provides(service.RecordReaderAPI)
	s.Tags("parquet", "record", "reader", "parse", "row")
	s.Details("A file may use any encoding, and any codec but LZO. It may not be encrypted. Only the columns that a processor needs are read. " +
		"[Parquet](../parquet.md) says what its types become, and has the limits.\n\n" +
		"If the FlowFile has the attribute `record.offset`, so many records are passed over, and at most `record.count` are read. " +
		"`parquet.file.range.startOffset` and `parquet.file.range.endOffset` first choose the row groups whose middle byte lies between them.")
	return f
}

func (f *readerFactory) planFor(file *parquetfile.File) (*plan, error) {
	text, err := file.SchemaKey()
	if err != nil {
		return nil, err
	}
	key := planKey{text, cmp.Or(file.Metadata(avroSchemaKey), file.Metadata(oldAvroSchemaKey))}
	p, found := f.plans.Get(key)
	if found {
		return p, nil
	}
	p = new(plan)
	if p.schema, err = file.Schema(); err != nil {
		return nil, err
	}
	if p.root, err = (shaper{f.elementRecords.Get()}).root(p.schema.Root, key.avro); err != nil {
		return nil, err
	}
	key.avro = strings.Clone(key.avro) // it is a part of the footer
	f.plans.Put(key, p, len(key.parquet)+len(key.avro))
	return p, nil
}

func (f *readerFactory) NewReader(_ context.Context, in record.Input, opts record.ReadOptions) (record.Reader, error) {
	content := &recordio.Watched{Content: in.Open()}
	r, err := f.open(in, content)
	if err != nil {
		return nil, content.Blame(0, err)
	}
	r.columns = slices.Grow(r.columns[:0], len(r.plan.schema.Columns))[:len(r.plan.schema.Columns)]
	for i, field := range r.Schema().Fields {
		if opts.Only != nil {
			if r.unwanted = append(r.unwanted, !opts.Only(field.Name)); r.unwanted[i] {
				continue
			}
		}
		r.plan.root.parts[i].columns(func(s *shape) {
			r.columns[s.first].scalar, r.wanted = s.scalar, append(r.wanted, wantedColumn{s.first, i})
		})
	}
	return r, nil
}

func (f *readerFactory) open(in record.Input, content *recordio.Watched) (*reader, error) {
	w, err := windowOf(in)
	if err != nil {
		return nil, err
	}
	file, err := parquetfile.Open(content, in.Size())
	if err != nil {
		return nil, err
	}
	r := &reader{content: content, groups: file.RowGroups(w.start, w.end), toSkip: w.offset, toRead: w.count}
	if r.plan, err = f.planFor(file); err != nil {
		return nil, err
	}
	for len(r.groups) > 0 && r.toSkip >= r.groups[0].NumRows {
		r.toSkip, r.number, r.groups = r.toSkip-r.groups[0].NumRows, r.number+r.groups[0].NumRows, r.groups[1:]
	}
	if len(r.groups) == 0 && w.offset > 0 {
		return nil, fmt.Errorf("the attribute %s is %d, and there are only %d records", offsetAttribute, w.offset, r.number)
	}
	r.workspace = workspaces.Get().(*workspace)
	r.file, r.err = file, nil
	return r, nil
}

// workspace is the memory that one reader leaves to the next.
type workspace struct {
	assembler
	batch  []record.Record
	wanted []wantedColumn
}

// wantedColumn is the place of a column that is read, and that of its top-level field.
type wantedColumn struct{ column, field int }

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Past these a batch ends early, so that large records are not held by the hundred.
const (
	batchValues = 64 << 10
	batchBytes  = 8 << 20
)

type reader struct {
	*workspace
	content  *recordio.Watched
	plan     *plan
	unwanted []bool
	groups   []parquetfile.RowGroup
	// inGroup is how many rows the open row group still has, and number how many have been passed.
	inGroup, number int64
	toSkip, toRead  int64
	// ended is io.EOF or the fault that comes after the records given so far.
	ended error
	// grown marks a workspace that has become too large to keep.
	grown bool
}

func (r *reader) Schema() *record.Schema { return r.plan.root.typ.Schema }

func (r *reader) Next() ([]record.Record, error) {
	r.arena.Reset()
	r.batch = r.batch[:0]
	values, loaded := 0, r.file.Loaded
	for r.ended == nil && len(r.batch) < record.BatchSize && (len(r.batch) == 0 || values < batchValues && r.file.Loaded-loaded < batchBytes) {
		row, ok := r.row()
		switch r.grown = r.grown || r.count > batchValues; {
		case r.err != nil:
			r.ended = r.content.Blame(r.number, r.err)
		case !ok:
			r.ended = io.EOF
		case r.toSkip > 0:
			r.toSkip--
			r.arena.Reset()
		default:
			r.batch, r.toRead, values = append(r.batch, row), r.toRead-1, values+r.count
		}
	}
	if len(r.batch) == 0 {
		return nil, r.ended
	}
	return r.batch, nil
}

// row returns false at the end.
func (r *reader) row() (row record.Record, ok bool) {
	for r.inGroup == 0 && r.toRead > 0 && len(r.groups) > 0 && r.err == nil {
		r.startGroup()
	}
	if r.inGroup == 0 || r.toRead == 0 || r.err != nil {
		return row, false
	}
	r.inGroup, r.number, r.count, r.loaded = r.inGroup-1, r.number+1, 0, r.file.Loaded
	if row = r.record(r.plan.root, 0, r.unwanted); r.inGroup == 0 {
		r.eachWanted(func(c *column, _ *parquetfile.Node) {
			if r.more(c) {
				r.fail(parquetfile.Damaged("the column has more rows than its row group"))
			}
		})
	}
	return row, true
}

func (r *reader) startGroup() {
	group := r.groups[0]
	if r.groups, r.inGroup = r.groups[1:], group.NumRows; r.inGroup == 0 {
		return
	}
	r.eachWanted(func(c *column, n *parquetfile.Node) {
		c.entry, c.dictionary, r.err = 0, nil, c.Start(r.file, group, n)
	})
	if r.err != nil {
		r.number++
	}
}

// eachWanted stops at the first fault, and says in which field that lies.
func (r *reader) eachWanted(do func(*column, *parquetfile.Node)) {
	for i := 0; r.err == nil && i < len(r.wanted); i++ {
		w := r.wanted[i]
		if do(&r.columns[w.column], r.plan.schema.Columns[w.column]); r.err != nil {
			r.err = record.InField(r.Schema().Fields[w.field].Name, r.err)
		}
	}
}

// mostKeptColumns bounds a workspace that is kept.
const mostKeptColumns = 256

func (r *reader) Close() {
	if r.workspace != nil && !r.grown && len(r.columns) <= mostKeptColumns {
		for _, w := range r.wanted {
			r.columns[w.column].release()
		}
		r.arena.Reset()
		clear(r.stack[:cap(r.stack)])
		r.file, r.wanted = nil, r.wanted[:0]
		workspaces.Put(r.workspace)
	}
	r.workspace = nil
}
