package avro

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/internal/avrofile"
	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// Split is the processor SplitAvro.
var Split = component.Transform(processors+"SplitAvro",
	"Splits an Avro container file into smaller ones, or into bare records.", declareSplit).In(processorsBundle)

const (
	datafile   = "Datafile"
	bareRecord = "Bare Record"
)

type splitter struct {
	size            *component.Property[int]
	output          *component.Property[string]
	metadata        *component.Property[bool]
	original, split *component.Relationship
}

func declareSplit(s *component.Spec) component.TransformFunc {
	component.Prop(s, "Split Strategy", component.Choices(component.Choice{Value: "Record", Doc: "Splits between records."}), "Where to split.").Default("Record")
	p := &splitter{
		size: component.Prop(s, "Output Size", component.PositiveInt, "The number of records in each split. The last may have fewer.").Default("1"),
		output: component.Prop(s, "Output Strategy", component.Choices(
			component.Choice{Value: datafile, Doc: "A container file, with the schema and the codec of the original."},
			component.Choice{Value: bareRecord, Doc: "The encoded records and nothing else."},
		), "What a split is.").Default(datafile),
		metadata: component.Prop(s, "Transfer Metadata", component.Bool,
			"Whether splits get the original's metadata: in their header, or as attributes if they are bare records.").Default("true"),
		original: s.Relationship("original", "The FlowFile that was split."),
		split:    s.Relationship("split", "The splits."),
	}
	s.Failure("failure", "FlowFiles that are not whole Avro container files, unchanged. Nothing is split from them.")
	s.Writes(fragment.ID, "A UUID that the original and all its splits share.")
	s.Writes(fragment.Index, "On a split: its place, from 0.")
	s.Writes(fragment.Count, "On the original and each split: the number of splits.")
	s.Writes(fragment.OriginalName, "On a split: the filename of the original.")
	s.Tags("avro", "split")
	s.Details("Records are copied byte for byte, and the schema may be of any type. " + limits)
	s.FreeOfEffects()
	return p.transform
}

func (p *splitter) transform(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
	in := buffered(f.Open())
	defer release(in)
	file, err := avrofile.NewReader(in)
	if err != nil {
		return nil, err
	}
	node, err := avroschema.Shared.Tree(file.Schema())
	if err != nil {
		return nil, err
	}
	// Every split carries their number, so the blocks are counted first.
	total, err := file.Count()
	if err != nil {
		return nil, err
	}
	in.Reset(f.Open())
	if file, err = avrofile.NewReader(in); err != nil {
		return nil, err
	}
	size := int64(p.size.Get())
	splits := total/size + min(1, total%size)
	defer fragment.Begin(f, int(splits)).End()
	c := p.newCutter(file, node)
	for i := range splits {
		child := f.Session().Child(f)
		if err := c.fill(ctx, child, min(size, total-i*size)); err != nil {
			return nil, err
		}
		child.Set(fragment.Index, strconv.FormatInt(i, 10))
		if err := f.Session().Transfer(child, p.split); err != nil {
			return nil, err
		}
	}
	if err := c.items.next(&c.cursor, c.read); !errors.Is(err, io.EOF) {
		return nil, err
	}
	return p.original, nil
}

// cutter copies the records of one file to its splits.
type cutter struct {
	cursor
	items blockItems
	// read adds the next record to pending.
	read    func()
	pending []byte
	count   int64
	// header and start are nil for bare records, and attributes for container files.
	header     *avrofile.Header
	start      []byte
	attributes map[string]string
}

func (p *splitter) newCutter(file *avrofile.Reader, node *avroschema.Node) *cutter {
	c := &cutter{cursor: cursor{credit: freeValues}, items: blockItems{file: file}}
	c.read = func() {
		start := c.at
		c.skip(node)
		c.pending = append(c.pending, c.data[start:c.at]...)
	}
	metadata := map[string]string{}
	if p.metadata.Get() {
		metadata = maps.Clone(file.Metadata)
	}
	if p.output.Get() == bareRecord {
		c.attributes = map[string]string{}
		for key, value := range metadata {
			if !ofFragment[key] {
				c.attributes[asText(key)] = asText(value)
			}
		}
		return c
	}
	metadata[avrofile.SchemaKey], metadata[avrofile.CodecKey] = file.Schema(), file.Codec()
	c.header = &avrofile.Header{Metadata: metadata, Marker: file.Marker}
	c.start = c.header.Append(nil)
	return c
}

// ofFragment has the attributes that metadata must not replace, or the splits could not be merged again.
var ofFragment = map[string]bool{fragment.ID: true, fragment.Count: true, fragment.OriginalName: true}

// asText makes an attribute of metadata, which may be any bytes.
func asText(metadata string) string { return strings.ToValidUTF8(metadata, "\ufffd") }

func (c *cutter) fill(ctx context.Context, child component.FlowFile, records int64) error {
	for name, value := range c.attributes {
		child.Set(name, value)
	}
	out := child.Write()
	if _, err := out.Write(c.start); err != nil {
		return err
	}
	for records > 0 {
		count := int64(0)
		for c.pending = c.pending[:0]; count < records && len(c.pending) < avrofile.BlockSize; count++ {
			c.count++
			if err := c.items.next(&c.cursor, c.read); err != nil {
				return &record.Malformed{Record: c.count, Err: err}
			}
		}
		if err := cmp.Or(ctx.Err(), writeItems(out, c.header, c.pending, count)); err != nil {
			return err
		}
		records -= count
	}
	return nil
}
