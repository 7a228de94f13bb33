package avro

import (
	"context"
	"io"
	"sync"

	"runnel.example/runnel/catalog/internal/avrofile"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// RecordSetWriter is the service that writes Avro.
var RecordSetWriter = component.Service("org.apache.nifi.avro.AvroRecordSetWriter",
	"Writes records as an Avro container file, or as bare Avro.", declareWriter).In(servicesBundle)

var embedSchema = component.Choice{Value: "avro-embedded", Label: "Embed Avro Schema", Doc: "Writes a container file, which has the schema in its header."}

const noCompression = "NONE"

var codecNames = map[string]string{
	"BZIP2": avrofile.Bzip2, "DEFLATE": avrofile.Deflate, noCompression: avrofile.Uncompressed, "SNAPPY": avrofile.Snappy, "LZO": avrofile.XZ,
}

// An encoder whose buffer has grown past maxPooled is not kept. No machine has a use for more than maxIdle.
const (
	maxPooled = 1 << 20
	maxIdle   = 4096
)

type writerFactory struct {
	*recordio.SchemaWrite
	compression *component.Property[string]
	cache       func() *avroschema.Cache
	idle        func() chan *encoder
}

func declareWriter(s *component.Spec) record.WriterFactory {
	f := &writerFactory{
		SchemaWrite: recordio.DeclareSchemaWrite(s, embedSchema),
		compression: component.Prop(s, "Compression Format", component.Choices(
			component.Choice{Value: "BZIP2"}, component.Choice{Value: "DEFLATE"}, component.Choice{Value: noCompression}, component.Choice{Value: "SNAPPY"},
			component.Choice{Value: "LZO", Doc: "Writes xz, as NiFi does: Avro has no LZO."},
		), "How the blocks of a container file are compressed.").Default(noCompression).Formerly("compression-format"),
		cache: declareCache(s),
	}
	poolSize := component.Prop(s, "Encoder Pool Size", component.PositiveInt, "How many idle encoders, each with its buffer, to keep for the next FlowFiles.").
		Environment().Default("32").Formerly("encoder-pool-size")
	f.idle = sync.OnceValue(func() chan *encoder { return make(chan *encoder, min(poolSize.Get(), maxIdle)) })
	s.Validate(func() error {
		if f.Strategy().Get() != embedSchema.Value && f.compression.Get() != noCompression {
			return f.compression.Invalidf("must be %s unless the schema is embedded, since only a container file can name its codec", noCompression)
		}
		return nil
	})
	s.Provides(service.RecordWriterAPI)
	s.Tags("avro", "record", "writer", "serialize")
	s.Details("Any Schema Write Strategy but the default writes bare records, one after another.\n\n" +
		"A value is converted to the type of its field, and fails the FlowFile if a digit would be lost. " +
		"A time or a timestamp is cut to the unit of its type. Text for a date, a time or a timestamp must be " +
		"`yyyy-MM-dd`, `HH:mm:ss`, `yyyy-MM-dd HH:mm:ss` or a count of milliseconds. " +
		"[Schemas](../schemas.md) says which Avro schema is made for records that have none.")
	return f
}

func (f *writerFactory) NewWriter(ctx context.Context, out io.Writer, _ expression.Attributes, s *record.Schema, _ record.WriteOptions) (record.Writer, error) {
	text := f.cache().Text(s)
	node, err := f.cache().Tree(text)
	if err != nil {
		return nil, err
	}
	start, attributes, err := f.Describe(ctx, s)
	if err != nil {
		return nil, err
	}
	w := &writer{to: out, node: node, idle: f.idle(), written: record.Written{MIMEType: avrofile.MIMEType, Attributes: attributes}}
	select {
	case w.encoder = <-w.idle:
	default:
		w.encoder = new(encoder)
	}
	if f.Strategy().Get() == embedSchema.Value {
		w.header = newHeader(node, f.compression.Get())
		w.out = w.header.Append(w.out)
		start, w.out = w.out, w.out[:0]
	}
	if _, err := out.Write(start); err != nil {
		return nil, err
	}
	return w, nil
}

type writer struct {
	*encoder
	to   io.Writer
	node *avroschema.Node
	// header is nil for bare records.
	header *avrofile.Header
	// pending is the number of records in the encoder's buffer.
	pending int64
	written record.Written
	idle    chan *encoder
}

func (w *writer) Write(batch []record.Record) error {
	var sources []int
	for i, r := range batch {
		if i == 0 || r.Schema != batch[i-1].Schema {
			sources = w.Sources(w.node, r.Schema)
		}
		end := len(w.out)
		if err := w.record(w.node, r.Values, sources, 0); err != nil {
			w.out = w.out[:end]
			return &record.Malformed{Record: w.written.Count + 1, Err: err}
		}
		w.written.Count++
		if w.pending++; len(w.out) >= avrofile.BlockSize {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *writer) flush() (err error) {
	err = writeItems(w.to, w.header, w.out, w.pending)
	w.out, w.pending = w.out[:0], 0
	return err
}

// writeItems writes encoded items as a block of a container file or, with no header, as they are.
func writeItems(out io.Writer, header *avrofile.Header, items []byte, count int64) (err error) {
	switch {
	case count == 0:
	case header == nil:
		_, err = out.Write(items)
	default:
		err = header.WriteBlock(out, items, count)
	}
	return err
}

func (w *writer) Finish() (record.Written, error) {
	err := w.flush()
	if cap(w.out) <= maxPooled {
		select {
		case w.idle <- w.encoder:
		default:
		}
	}
	w.encoder = nil
	return w.written, err
}
