package parquet

import (
	"context"
	"errors"
	"io"
	"maps"
	"strings"
	"sync"

	"github.com/parquet-go/parquet-go/format"

	"runnel.example/runnel/catalog/internal/parquetfile"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
	"runnel.example/runnel/record/lru"
)

// RecordSetWriter is the service that writes Parquet.
var RecordSetWriter = component.Service("org.apache.nifi.parquet.ParquetRecordSetWriter",
	"Writes records as a Parquet file.", declareWriter).In(bundle)

const (
	oldListStructure = "Avro Write Old List Structure"
	version2         = "PARQUET_2_0"

	// NiFi's row groups are four times as large. One is held in memory, which the collector doubles.
	defaultRowGroupBytes = 32 << 20
	defaultPageBytes     = 1 << 20
)

var codecs = map[string]format.CompressionCodec{
	"UNCOMPRESSED": format.Uncompressed, "SNAPPY": format.Snappy, "GZIP": format.Gzip,
	"BROTLI": format.Brotli, "LZ4": format.Lz4, "ZSTD": format.Zstd, "LZ4_RAW": format.Lz4Raw,
}

type writerFactory struct {
	*recordio.SchemaWrite
	compression, version, int96                   *component.Property[string]
	rowGroupSize, pageSize, dictionarySize, slack *component.Expression[int64]
	dictionaries, oldLists                        *component.Property[bool]
	layouts                                       func() *lru.Cache[string, *layout]
}

func declareWriter(s *component.Spec) record.WriterFactory {
	f := &writerFactory{SchemaWrite: recordio.DeclareSchemaWrite(s)}
	size := func(name, former, doc string) *component.Expression[int64] {
		return component.Expr(s, name, component.DataSize, doc).Optional().Formerly(former)
	}
	cacheSize := component.Prop(s, "Cache Size", component.NonNegativeInt, "How many schemas to keep the layout of.").Default("1000").Formerly("cache-size")
	f.layouts = sync.OnceValue(func() *lru.Cache[string, *layout] { return lru.New[string, *layout](cacheSize.Get()) })
	f.compression = component.Prop(s, "Compression Type", component.Choices(
		component.Choice{Value: "UNCOMPRESSED"}, component.Choice{Value: "SNAPPY"}, component.Choice{Value: "GZIP"},
		component.Choice{Value: "LZO", Doc: "Not supported."}, component.Choice{Value: "BROTLI"},
		component.Choice{Value: "LZ4", Doc: "In Hadoop's frames. More readers know LZ4_RAW."}, component.Choice{Value: "ZSTD"}, component.Choice{Value: "LZ4_RAW"},
	), "How pages are compressed.").Default("UNCOMPRESSED")
	f.rowGroupSize = size("Row Group Size", "row-group-size", "The size at which a row group ends; 32 MB if unset. One is held in memory.")
	f.pageSize = size("Page Size", "page-size", "The size at which a page ends, before compression; 1 MB if unset. A page also ends at 20,000 rows or 64 MB.")
	f.dictionarySize = size("Dictionary Page Size", "dictionary-page-size",
		"The most that a column's dictionary may take in a row group; 1 MB if unset, and at most 64 MB. Pages that would need more do without.")
	f.slack = size("Max Padding Size", "max-padding-size", "The most padding that may align a row group with a disk block. A FlowFile has no blocks, so it gets none.")
	f.dictionaries = component.Prop(s, "Enable Dictionary Encoding", component.Bool, "Whether a column whose values repeat gets a dictionary. It does if this is unset.").
		Optional().Formerly("enable-dictionary-encoding")
	component.Prop(s, "Enable Validation", component.Bool, "In NiFi, whether the library checks each row again. Every record is checked against the schema with either value.").
		Optional().Formerly("enable-validation")
	f.version = component.Prop(s, "Writer Version", component.Choices(
		component.Choice{Value: "PARQUET_1_0", Doc: "What every reader knows. It is used if this is unset."},
		component.Choice{Value: version2, Doc: "The second kind of data page, with delta encodings."},
	), "The kind of pages and encodings.").Optional().Formerly("writer-version")
	f.oldLists = component.Prop(s, oldListStructure, component.Bool, "Whether a list has two levels and not the standard three. It then cannot hold null.").
		Default("true").Formerly("avro-write-old-list-structure")
	component.Prop(s, listElementRecords, component.Bool, "Matters only to a reader. As in NiFi, the file is the same with either value.").
		Default("true").Formerly(oldListElementRecords)
	f.int96 = component.Prop(s, "INT96 Fields", component.NonEmpty,
		"The columns to write as INT96, with commas between: each a timestamp or a fixed type of 12 bytes, by its path in the file, such as `order.placed`.").
		Optional().Formerly("int96-fields")
	s.Validate(func() error {
		if _, known := codecs[f.compression.Get()]; !known {
			return &component.Problem{Kind: component.Unsupported, Property: f.compression.Name(), Message: "not supported: " + f.compression.Get()}
		}
		return nil
	})
	s.Provides(service.RecordWriterAPI)
	s.Tags("parquet", "record", "writer", "serialize", "row")
	s.Details("Values are converted as [AvroRecordSetWriter](AvroRecordSetWriter.md) converts them, and the file carries the Avro schema. " +
		"[Parquet](../parquet.md) says how each type is stored.\n\n" +
		"If the FlowFile has `record.offset` or the `parquet.file.range` attributes, they are set to cover the whole new file.")
	return f
}

func (f *writerFactory) layoutFor(s *record.Schema) (*layout, error) {
	text := avroschema.Text(s)
	// Schemas that Avro cannot tell apart may still be laid out differently.
	if l, found := f.layouts().Get(text); found && (l.own == s || l.own.Equal(s)) {
		return l, nil
	}
	avro, err := avroschema.Shared.Tree(text)
	if err != nil {
		return nil, err
	}
	p := planner{oldLists: f.oldLists.Get(), int96: map[string]bool{}}
	for path := range strings.SplitSeq(f.int96.Get(), ",") {
		p.int96[strings.TrimSpace(path)] = true
	}
	l, err := p.layOut(avro, s)
	if err == nil {
		f.layouts().Put(text, l, len(text))
	}
	return l, err
}

func (f *writerFactory) options(attributes expression.Attributes) (o parquetfile.Options, err error) {
	size := func(property *component.Expression[int64], unset int64) int64 {
		if !property.IsSet() {
			return unset
		}
		n, bad := property.Eval(attributes)
		err = errors.Join(err, bad)
		return n
	}
	o = parquetfile.Options{
		Codec: codecs[f.compression.Get()], Version2: f.version.Get() == version2, RowGroupBytes: size(f.rowGroupSize, defaultRowGroupBytes),
		PageBytes: size(f.pageSize, defaultPageBytes), DictionaryBytes: size(f.dictionarySize, defaultPageBytes),
	}
	if size(f.slack, 0); f.dictionaries.IsSet() && !f.dictionaries.Get() {
		o.DictionaryBytes = 0
	}
	return o, err
}

var shredders = sync.Pool{New: func() any { return new(shredder) }}

// A shredder that has written more than maxPooledRows or maxPooledBytes has large buffers, and is not kept.
const (
	maxPooledRows  = 1000
	maxPooledBytes = 1 << 20
)

func (f *writerFactory) NewWriter(ctx context.Context, out io.Writer, attributes expression.Attributes, s *record.Schema, _ record.WriteOptions) (record.Writer, error) {
	l, err := f.layoutFor(s)
	if err != nil {
		return nil, err
	}
	options, err := f.options(attributes)
	if err != nil {
		return nil, err
	}
	// Nothing may come before a Parquet file, so a reference to the schema is told only by attributes.
	_, described, err := f.Describe(ctx, s)
	if err != nil {
		return nil, err
	}
	w := &writer{shredder: shredders.Get().(*shredder), layout: l, written: record.Written{MIMEType: mimeType, Attributes: widenWindow(attributes, maps.Clone(described))}}
	return w, w.file.Reset(out, l.schema, options)
}

type writer struct {
	*shredder
	layout  *layout
	written record.Written
	// err is kept, since a record that failed has left entries in some columns only.
	err error
}

func (w *writer) Write(batch []record.Record) error {
	var sources []int
	for i := 0; w.err == nil && i < len(batch); i++ {
		r := &batch[i]
		if i == 0 || r.Schema != batch[i-1].Schema {
			sources = w.Sources(w.layout.root.avro, r.Schema)
		}
		w.written.Count, w.bytes = w.written.Count+1, 0
		if err := w.record(w.layout.root, r.Values, sources, 0); err != nil {
			w.err = &record.Malformed{Record: w.written.Count, Err: err}
		} else {
			w.err = w.file.EndRow()
		}
	}
	return w.err
}

func (w *writer) Finish() (record.Written, error) {
	if w.err != nil {
		return record.Written{}, w.err
	}
	size, err := w.file.Close(w.layout.metadata...)
	if err == nil && size <= maxPooledBytes && w.written.Count <= maxPooledRows {
		shredders.Put(w.shredder)
	}
	w.shredder = nil
	return w.written, err
}
