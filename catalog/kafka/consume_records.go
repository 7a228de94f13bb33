package kafka

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/twmb/franz-go/pkg/kgo"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// The output strategies that publishing lacks.
const (
	injectMetadata = "INJECT_METADATA"
	injectOffset   = "INJECT_OFFSET"
)

// The values of Key Format.
const (
	keyString = "string"
	keyBytes  = "byte-array"
	keyRecord = "record"
)

var errTombstone = errors.New("the message is a tombstone, which has no record; the Output Strategy USE_WRAPPER keeps those")

// recordStrategy reads messages as records, and writes those that belong together as one FlowFile.
type recordStrategy struct {
	reader, keyReader *component.Property[record.ReaderFactory]
	writer            *component.Property[record.WriterFactory]
	output, keyFormat *component.Property[string]
	failure           *component.Relationship

	shapes envelopes
}

func (rs *recordStrategy) declareValues(s *component.Spec, strategy component.Handle) {
	rs.reader = recordio.DeclareReader(s, "Record Reader").When(strategy, asRecords)
	rs.writer = recordio.DeclareWriter(s, "Record Writer").When(strategy, asRecords)
	rs.output = component.Prop(s, "Output Strategy", component.Choices(
		component.Choice{Value: useValue, Label: "Use Content as Value", Doc: "The value's record alone."},
		component.Choice{Value: useWrapper, Label: "Use Wrapper", Doc: "A record of metadata, headers, key and value."},
		component.Choice{Value: injectMetadata, Label: "Inject Metadata", Doc: "The value's record, with the rest in a field kafkaMetadata."},
		component.Choice{Value: injectOffset, Label: "Inject Offset", Doc: "The value's record, with a field kafkaOffset."},
	), "What is written for each record of a message.").Default(useValue).When(strategy, asRecords)
}

func (rs *recordStrategy) declareKeys(s *component.Spec) {
	rs.keyFormat = component.Prop(s, "Key Format", component.Choices(
		component.Choice{Value: keyString, Label: "String", Doc: "Text, in Key Attribute Encoding."},
		component.Choice{Value: keyBytes, Label: "Byte Array", Doc: "Its bytes."},
		component.Choice{Value: keyRecord, Label: "Record", Doc: "What Key Record Reader makes of it."},
	), "How a message's key appears in a record.").Default(keyBytes).When(rs.output, useWrapper, injectMetadata)
	rs.keyReader = component.Prop(s, "Key Record Reader", service.RecordReader, "The service that reads a key as a record.").When(rs.keyFormat, keyRecord)
}

// incoming is a message's value or key as the input of a reader. Few readers and writers look at
// attributes, so those are made on demand.
type incoming struct {
	*kgo.Record
	content    []byte
	labels     *labels
	attributes attributeMap
}

type attributeMap map[string]string

func (m attributeMap) Set(name, value string) { m[name] = value }

func (in *incoming) all() attributeMap {
	if in.attributes == nil {
		in.attributes = attributeMap{}
		_ = in.labels.all(in.attributes, in.Record, true) // it fails again when the FlowFile is labelled
	}
	return in.attributes
}

func (in *incoming) Lookup(name string) (string, bool) {
	value, ok := in.all()[name]
	return value, ok
}

func (in *incoming) Names() iter.Seq[string] { return maps.Keys(in.all()) }
func (in *incoming) Open() component.Content { return bytes.NewReader(in.content) }
func (in *incoming) Size() int64             { return int64(len(in.content)) }

// readAll gives all records or none, so that no message is both written and failed.
func (in *incoming) readAll(ctx context.Context, factory record.ReaderFactory) (records []record.Record, err error) {
	reader, err := factory.NewReader(ctx, in, record.ReadOptions{})
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	err = record.Each(ctx, reader, func(batch []record.Record) error {
		for _, r := range batch {
			records = append(records, r.Keep())
		}
		return nil
	})
	return records, err
}

// parsed is a message with the records to write for it.
type parsed struct {
	incoming
	records []record.Record
	// schema is the one to write them in.
	schema *record.Schema
}

func (rs *recordStrategy) parse(ctx context.Context, l *labels, r *kgo.Record) (p *parsed, err error) {
	p = &parsed{incoming: incoming{Record: r, content: r.Value, labels: l}}
	switch {
	case r.Value == nil && rs.output.Get() != useWrapper:
		return nil, errTombstone
	case r.Value == nil:
		p.records = []record.Record{{}}
	case len(r.Value) > 0:
		if p.records, err = p.readAll(ctx, rs.reader.Get()); err != nil {
			return nil, err
		}
	}
	if len(p.records) == 0 {
		return p, nil
	}
	if err := rs.envelop(ctx, p); err != nil {
		return nil, err
	}
	own := p.records[0].Schema
	for _, later := range p.records[1:] {
		own = record.MergeSchemas(own, later.Schema)
	}
	p.schema, err = rs.writer.Get().SchemaFor(ctx, p, own)
	return p, err
}

// headersAreAttributes is false where the records have the headers.
func (rs *recordStrategy) headersAreAttributes() bool { return !rs.keyFormat.IsSet() }

func (rs *recordStrategy) emit(ctx context.Context, out *outlet, messages []*kgo.Record) error {
	var groups [][]*parsed
	var rest []byte
	places := map[kinship][]int{}
	for _, r := range messages {
		p, err := rs.parse(ctx, out.labels, r)
		if err != nil {
			if err := rs.fail(ctx, out, r, err); err != nil {
				return err
			}
			continue
		} else if len(p.records) == 0 {
			continue
		}
		if rest = rest[:0]; rs.headersAreAttributes() {
			headers, err := out.labels.chosen(r)
			if err != nil {
				return err
			}
			rest = appendHeaders(rest, headers)
		}
		// Each message may have a schema of its own. The names spare most comparisons.
		for i := range p.schema.Fields {
			rest = appendSized(rest, p.schema.Fields[i].Name)
		}
		kin := kinship{partitionOf(r), string(rest)}
		if i := slices.IndexFunc(places[kin], func(place int) bool { return sameSchema(groups[place][0].schema, p.schema) }); i >= 0 {
			groups[places[kin][i]] = append(groups[places[kin][i]], p)
		} else {
			places[kin], groups = append(places[kin], len(groups)), append(groups, []*parsed{p})
		}
	}
	for _, group := range groups {
		if err := rs.emitGroup(ctx, out, group); err != nil {
			return err
		}
	}
	return nil
}

func sameSchema(a, b *record.Schema) bool {
	return a == b || a.Name == b.Name && a.Namespace == b.Namespace && a.SchemaID == b.SchemaID && a.Equal(b)
}

// fail sends a message to parse failure, unless the fault may pass.
func (rs *recordStrategy) fail(ctx context.Context, out *outlet, r *kgo.Record, reason error) error {
	if _, passing := errors.AsType[*component.RetryError](reason); passing || ctx.Err() != nil {
		return reason
	}
	f, err := out.flowFile(r)
	if err != nil {
		return err
	}
	f.Set(component.FailureReason, reason.Error())
	return out.send(f, r.Topic, 1, rs.failure)
}

func (rs *recordStrategy) emitGroup(ctx context.Context, out *outlet, group []*parsed) error {
	f := out.Create()
	written, err := rs.write(ctx, f.Write(), group)
	if err != nil {
		// A writer cannot go on after an error. So each message is tried alone, and the good ones are written again.
		var good []*parsed
		for i, p := range group {
			if _, err := rs.write(ctx, io.Discard, group[i:i+1]); err == nil {
				good = append(good, p)
			} else if err := rs.fail(ctx, out, p.Record, err); err != nil {
				return err
			}
		}
		if group = good; len(group) == 0 {
			return out.Transfer(f, component.Drop)
		}
		if written, err = rs.write(ctx, f.Write(), group); err != nil {
			return fmt.Errorf("%s: %w", rs.writer.Name(), err)
		}
	}
	first := group[0].Record
	out.labels.origin(f, first)
	earliest := slices.MinFunc(group, func(a, b *parsed) int { return a.Timestamp.Compare(b.Timestamp) })
	f.Set(timestampAttribute, strconv.FormatInt(earliest.Timestamp.UnixMilli(), 10))
	f.Set(maxOffsetAttribute, strconv.FormatInt(group[len(group)-1].Offset, 10))
	f.Set(countAttribute, strconv.FormatInt(written.Count, 10))
	f.Set(recordio.RecordCount, strconv.FormatInt(written.Count, 10))
	f.Set(recordio.MIMEType, written.MIMEType)
	for name, value := range written.Attributes {
		f.Set(name, value)
	}
	if rs.headersAreAttributes() {
		if err := out.labels.headers(f, first); err != nil {
			return err
		}
	}
	return out.send(f, first.Topic, written.Count, out.success)
}

func (rs *recordStrategy) write(ctx context.Context, to io.Writer, group []*parsed) (record.Written, error) {
	writer, err := rs.writer.Get().NewWriter(ctx, to, group[0], group[0].schema, record.WriteOptions{})
	for i := 0; err == nil && i < len(group); i++ {
		err = writer.Write(group[i].records)
	}
	if err != nil {
		return record.Written{}, err
	}
	return writer.Finish()
}
