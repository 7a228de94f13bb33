package avro

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"runnel.example/runnel/catalog/internal/avrofile"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// Reader is the service that reads Avro.
var Reader = component.Service("org.apache.nifi.avro.AvroReader",
	"Reads records from an Avro container file, or from bare Avro whose schema is given.", declareReader).In(servicesBundle)

var embeddedSchema = component.Choice{Value: "embedded-avro-schema", Label: "Use Embedded Avro Schema", Doc: "Takes the schema from the header of the container file."}

type readerFactory struct {
	access  *recordio.SchemaAccess
	cache   func() *avroschema.Cache
	batches *component.Property[bool]
}

func declareReader(s *component.Spec) record.ReaderFactory {
	f := &readerFactory{
		access: recordio.DeclareSchemaAccess(s, embeddedSchema.Value, embeddedSchema),
		cache:  declareCache(s),
		batches: component.Prop(s, "Fast Reader Enabled", component.Bool,
			"Whether to decode records in batches. If false, only one is held at a time, which is slower and takes less memory.").Default("true"),
	}
	s.Provides(service.RecordReaderAPI)
	s.Tags("avro", "record", "reader", "parse")
	s.Details("A container file may be compressed with deflate, snappy, bzip2, xz or zstandard. " +
		"If a schema is given, the content may be bare records one after another, or a container file with that same schema.\n\n" +
		"A record that ends early, text that is not UTF-8 and a map that has a key twice fail the FlowFile. " +
		"[Schemas](../schemas.md) says what Avro's types become.\n\n" + limits)
	return f
}

func (f *readerFactory) NewReader(ctx context.Context, in record.Input, opts record.ReadOptions) (record.Reader, error) {
	content := in.Open()
	given, err := f.access.Schema(ctx, in, content)
	if err != nil {
		return nil, err
	}
	r := &reader{content: recordio.Watched{Content: content}, schema: given, batchSize: 1, workspace: workspaces.Get().(*workspace)}
	r.in = buffered(&r.content)
	if err := r.open(f.cache(), in.Size()); err != nil {
		r.Close()
		return nil, r.content.Blame(0, err)
	}
	if f.batches.Get() {
		r.batchSize = record.BatchSize
	}
	if opts.Only != nil {
		for _, field := range r.node.Fields {
			r.unwanted = append(r.unwanted, !opts.Only(field.Name))
		}
	}
	r.read = r.decodeRecord
	return r, nil
}

// workspace is the memory that one reader leaves to the next.
type workspace struct {
	decoder
	batch []record.Record
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Past these a batch ends early, so that large records are not held by the hundred.
const (
	batchValues = 64 << 10
	batchBytes  = 1 << 20
)

type reader struct {
	*workspace
	content   recordio.Watched
	in        *bufio.Reader
	items     items
	node      *avroschema.Node
	schema    *record.Schema
	unwanted  []bool
	batchSize int
	count     int64
	// read is decodeRecord, bound once to save an allocation for each batch.
	read     func()
	last     []record.Value
	lastSize int
	// ended is io.EOF or the fault that comes after the records given so far.
	ended error
	// grown marks a workspace that has become too large to keep.
	grown bool
}

func (r *reader) open(cache *avroschema.Cache, size int64) (err error) {
	r.credit = freeValues
	if r.schema != nil {
		if r.node, err = cache.Tree(cache.Text(r.schema)); err != nil {
			return err
		}
	}
	file, err := avrofile.NewReader(r.in)
	switch bare := errors.Is(err, avrofile.ErrNotContainer); {
	case bare && r.schema != nil:
		r.items, r.credit = &bareItems{r.in, size}, r.credit+valuesPerByte*size
		return nil
	case bare:
		return fmt.Errorf("%w: to read bare records, change Schema Access Strategy", err)
	case err != nil:
		return err
	}
	r.items = &blockItems{file: file}
	embedded, err := cache.Tree(file.Schema())
	switch {
	case err != nil:
	case r.schema == nil:
		r.node = embedded
		r.schema, err = embedded.Schema()
	case !embedded.Same(r.node):
		err = errors.New("the schema in the Avro file differs from the one given: to use it, change Schema Access Strategy")
	}
	return err
}

func (r *reader) Schema() *record.Schema { return r.schema }

func (r *reader) decodeRecord() {
	start := r.at
	r.last = r.fields(r.node, r.unwanted)
	r.lastSize = r.at - start
}

func (r *reader) Next() ([]record.Record, error) {
	r.arena.Reset()
	r.batch = r.batch[:0]
	var values, bytes int64
	for r.ended == nil && len(r.batch) < r.batchSize && values < batchValues && bytes < batchBytes {
		switch err := r.items.next(&r.cursor, r.read); {
		case record.AtEnd(err):
			r.ended = io.EOF
		case err != nil:
			r.ended = r.content.Blame(r.count+1, err)
		default:
			r.batch, r.count = append(r.batch, record.Record{Schema: r.schema, Values: r.last}), r.count+1
		}
		values, bytes = values+r.values, bytes+int64(r.lastSize)
	}
	if r.grown = r.grown || values > 2*batchValues; len(r.batch) == 0 {
		return nil, r.ended
	}
	return r.batch, nil
}

func (r *reader) Close() {
	if r.workspace == nil {
		return
	}
	release(r.in)
	if !r.grown {
		r.arena.Reset()
		r.cursor = cursor{}
		workspaces.Put(r.workspace)
	}
	r.workspace = nil
}
