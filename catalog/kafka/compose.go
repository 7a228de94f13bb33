package kafka

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/record"
)

const fromRecord = "FROM_RECORD"

// composer is the properties that say how a FlowFile is cut into messages.
type composer struct {
	topic, demarcator, keyField, key *component.Expression[string]
	largest                          *component.Property[int64]
	placement                        placement

	reader                          *component.Property[record.ReaderFactory]
	writer, keyWriter               *component.Property[record.WriterFactory]
	strategy, metadata, keyEncoding *component.Property[string]

	headerPattern *component.Property[*javaregex.Regexp]
	headerCharset *component.Expression[*charset.Charset]
}

func (c *composer) declare(s *component.Spec) {
	c.placement.declare(s)
	c.demarcator = component.Expr(s, "Message Demarcator", component.NonEmpty,
		"Without a Record Reader, the text at which content is cut into messages. Empty ones are left out.").Optional()
	c.reader = component.Prop(s, "Record Reader", service.RecordReader, "The service that reads the records. With it, each record is a message.").Optional()
	c.writer = component.Prop(s, "Record Writer", service.RecordWriter, "The service that writes a record as a message's value.").Optional()
	c.strategy = component.Prop(s, "Publish Strategy", component.Choices(
		component.Choice{Value: useValue, Label: "Use Content as Record Value", Doc: "The record is the message's value."},
		component.Choice{Value: useWrapper, Label: "Use Wrapper", Doc: "Its fields key, value, headers and metadata are the message's. A null value is a tombstone."},
	), "What a record stands for.").Default(useValue).When(c.reader)
	c.keyField = component.Expr(s, "Message Key Field", component.NonEmpty, "The field that has a record's key.").Optional().When(c.strategy, useValue)
	c.headerPattern = component.Prop(s, "FlowFile Attribute Header Pattern", component.Regex, "The attributes whose whole name matches become headers.").Optional()
	c.headerCharset = component.Expr(s, "Header Encoding", charset.Kind, "The character set of those headers' values.").Default("UTF-8").When(c.headerPattern)
	c.key = component.Expr(s, "Kafka Key", component.String,
		"The key of all the FlowFile's messages, unless their records give it. Unset, it is kafka.key, or none with a demarcator.").Optional()
	c.keyEncoding = component.Prop(s, "Kafka Key Attribute Encoding", keyEncodings, "How the key is spelled in Kafka Key or kafka.key.").Default(keyAsText)
	c.keyWriter = component.Prop(s, "Record Key Writer", service.RecordWriter, "The service that writes a key which is itself a record.").Optional()
	c.metadata = component.Prop(s, "Record Metadata Strategy", component.Choices(
		component.Choice{Value: fromRecord, Label: "Metadata From Record", Doc: "From the wrapper's metadata, as far as it has them."},
		component.Choice{Value: "FROM_PROPERTIES", Label: "Use Configured Values", Doc: "From the properties."},
	), "Where a wrapped message's topic and partition come from.").Default("FROM_PROPERTIES").When(c.strategy, useWrapper)
	s.Validate(func() error {
		if c.reader.IsSet() != c.writer.IsSet() {
			return c.writer.Invalidf("must be set together with %s", c.reader.Name())
		}
		return nil
	})
}

// draft is one FlowFile that is being cut into messages.
type draft struct {
	*composer
	ctx context.Context
	to  *producer
	// base has what its messages share.
	base message
	wish wish
}

// compose gives a FlowFile's messages to a producer.
func (c *composer) compose(ctx context.Context, to *producer, f *outgoing) (err error) {
	d := draft{composer: c, ctx: ctx, to: to, base: message{of: f}}
	if d.base.topic, err = c.topic.Eval(f.FlowFile); err != nil && c.metadata.Get() != fromRecord {
		return err
	}
	if d.wish, err = c.placement.wishOf(f.FlowFile); err != nil {
		return err
	}
	if d.base.headers, err = c.headers(f.FlowFile, &to.headerNames); err != nil {
		return err
	}
	if !c.keyField.IsSet() && c.strategy.Get() != useWrapper {
		if d.base.key, err = c.keyOf(f.FlowFile); err != nil {
			return err
		}
	}
	switch {
	case c.reader.IsSet():
		return d.records(f.FlowFile)
	case c.demarcator.IsSet():
		return d.pieces(f.FlowFile)
	}
	return d.whole(f.FlowFile)
}

// emit finds a message its partition, and passes it on.
func (d *draft) emit(m message, w wish) error {
	if size := int64(len(m.key) + len(m.value)); size > d.largest.Get() {
		return d.tooLarge()
	}
	partitions, err := d.to.partitions(d.ctx, m.topic)
	if err != nil {
		return err
	}
	if m.partition, err = d.placement.choose(w, m.topic, partitions); err != nil {
		return err
	}
	return d.to.add(d.ctx, m)
}

func (d *draft) tooLarge() error {
	return fmt.Errorf("a message is larger than the %d bytes of %s", d.largest.Get(), d.largest.Name())
}

func (d *draft) whole(f component.FlowFile) (err error) {
	m := d.base
	switch size := f.Size(); {
	case size > d.largest.Get():
		return d.tooLarge()
	case size > 0:
		if m.value, err = f.Bytes(size); err != nil {
			return err
		}
	case f.Get(tombstoneAttribute) != "true":
		m.value = []byte{}
	}
	return d.emit(m, d.wish)
}

func (d *draft) pieces(f component.FlowFile) error {
	text, err := d.demarcator.Eval(f)
	if err != nil {
		return err
	}
	demarcator, pieces := []byte(text), bufio.NewScanner(f.Open())
	pieces.Buffer(make([]byte, min(f.Size()+1, 64<<10)), int(d.largest.Get())+len(demarcator)+1)
	pieces.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		if i := bytes.Index(data, demarcator); i >= 0 {
			return i + len(demarcator), data[:i], nil
		} else if atEnd && len(data) > 0 {
			return len(data), data, nil
		}
		return 0, nil, nil
	})
	for m := d.base; pieces.Scan(); {
		if m.value = bytes.Clone(pieces.Bytes()); len(m.value) == 0 {
			continue
		}
		if err := d.emit(m, d.wish); err != nil {
			return err
		}
	}
	if errors.Is(pieces.Err(), bufio.ErrTooLong) {
		return d.tooLarge()
	}
	return pieces.Err()
}

// keyOf returns nil for no key.
func (c *composer) keyOf(f component.FlowFile) (key []byte, err error) {
	var text string
	var found bool
	switch {
	case c.key.IsSet():
		if text, err = c.key.Eval(f); err != nil {
			return nil, err
		}
		found = true
	case c.keyEncoding.Get() == keyNotAdded:
	// Pieces that inherited one key would replace each other in a compacted topic.
	case c.reader.IsSet() || !c.demarcator.IsSet():
		text, found = f.Attr(keyAttribute)
	}
	if !found {
		return nil, nil
	}
	if c.keyEncoding.Get() != keyAsHex {
		return append([]byte{}, text...), nil
	}
	if key, err = hex.AppendDecode([]byte{}, []byte(text)); err != nil {
		return nil, fmt.Errorf("the key is not hexadecimal, as %s says: %w", c.keyEncoding.Name(), err)
	}
	return key, nil
}

// headers returns the attributes that become headers, in order of name.
func (c *composer) headers(f component.FlowFile, names *nameFilter) (headers []kgo.RecordHeader, err error) {
	if !c.headerPattern.IsSet() {
		return nil, nil
	}
	set, err := c.headerCharset.Eval(f)
	if err != nil {
		return nil, err
	}
	for name, text := range f.All() {
		if ok, err := names.matches(c.headerPattern.Get(), name); err != nil {
			return nil, err
		} else if !ok {
			continue
		}
		value, err := encode(set, text)
		if err != nil {
			return nil, fmt.Errorf("the header %q: %w", name, err)
		}
		headers = append(headers, kgo.RecordHeader{Key: name, Value: value})
	}
	slices.SortFunc(headers, func(a, b kgo.RecordHeader) int { return strings.Compare(a.Key, b.Key) })
	return headers, nil
}

func encode(set *charset.Charset, text string) ([]byte, error) {
	if set.Native {
		return append([]byte{}, text...), nil
	}
	out := bytes.NewBuffer([]byte{})
	w := set.Writer(out)
	_, err := w.Write([]byte(text))
	err = cmp.Or(err, w.Close())
	return out.Bytes(), err
}
