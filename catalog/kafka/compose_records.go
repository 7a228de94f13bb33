package kafka

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// recordDraft is a FlowFile whose records become messages.
type recordDraft struct {
	*draft
	values, keys serializer
	keyName      string
}

func (d *draft) records(f component.FlowFile) (err error) {
	rd := recordDraft{draft: d, values: serializer{factory: d.writer.Get()}, keys: serializer{factory: d.keyWriter.Get()}}
	if rd.keyName, err = d.keyField.Eval(f); err != nil {
		return err
	}
	reader, err := d.reader.Get().NewReader(d.ctx, f, record.ReadOptions{})
	if err != nil {
		return err
	}
	defer reader.Close()
	number := 0
	return record.Each(d.ctx, reader, func(batch []record.Record) error {
		for i := range batch {
			number++
			m, w := d.base, d.wish
			if d.strategy.Get() == useWrapper {
				err = rd.unwrap(batch[i], &m, &w)
			} else {
				err = rd.plain(batch[i:i+1], reader.Schema(), &m)
			}
			if err != nil {
				return fmt.Errorf("record %d: %w", number, err)
			}
			if err := d.emit(m, w); err != nil {
				return err
			}
		}
		return nil
	})
}

func (rd *recordDraft) plain(one []record.Record, own *record.Schema, m *message) (err error) {
	if rd.keyName != "" {
		if m.key, err = rd.bytesOf(one[0].Get(rd.keyName), &rd.keys); err != nil {
			return record.InField(rd.keyName, err)
		}
	}
	m.value, err = rd.values.write(rd.draft, one, own)
	return err
}

func (rd *recordDraft) unwrap(wrapper record.Record, m *message, w *wish) (err error) {
	// Any other record would be sent as a tombstone with no key.
	if wrapper.Schema.Index(valueField) < 0 && wrapper.Schema.Index(keyField) < 0 {
		return errors.New("it is no wrapper, since it has neither of the fields key and value")
	}
	if m.key, err = rd.bytesOf(wrapper.Get(keyField), &rd.keys); err != nil {
		return record.InField(keyField, err)
	}
	if m.value, err = rd.bytesOf(wrapper.Get(valueField), &rd.values); err != nil {
		return record.InField(valueField, err)
	}
	if m.headers, err = withHeaders(m.headers, wrapper.Get(headersField)); err != nil {
		return record.InField(headersField, err)
	}
	if rd.metadata.Get() != fromRecord {
		return nil
	}
	metadata, err := entriesOf(wrapper.Get(metadataField))
	for i := 0; err == nil && i < len(metadata); i++ {
		err = readMetadata(metadata[i], m, w)
	}
	if err != nil {
		return record.InField(metadataField, err)
	}
	if m.topic == "" {
		_, err = rd.topic.Eval(m.of.FlowFile) // its error had to wait for a record that needs it
	}
	return err
}

func readMetadata(e record.Entry, m *message, w *wish) (err error) {
	switch {
	case e.Value.IsNull():
	case e.Key == topicField:
		m.topic, err = parseTopic(e.Value.String())
	case e.Key == partitionField:
		number, err := record.Formats{}.Convert(e.Value, record.KindInt.Type())
		if err != nil || number.IsNull() || number.Int() < 0 {
			return fmt.Errorf("%.100q is not the number of a partition", e.Value.String())
		}
		w.number = int32(number.Int())
	}
	return err
}

// entriesOf returns the members of a map or a record.
func entriesOf(v record.Value) ([]record.Entry, error) {
	if v.IsNull() {
		return nil, nil
	}
	v, err := record.Formats{}.Convert(v, record.KindMap.Type())
	return v.Map(), err
}

// withHeaders adds a wrapper's headers to those from attributes, which they replace.
func withHeaders(base []kgo.RecordHeader, v record.Value) ([]kgo.RecordHeader, error) {
	entries, err := entriesOf(v)
	headers := slices.Clone(base)
	for _, e := range entries {
		// A schema that was inferred from all records has every header in each.
		if e.Value.IsNull() {
			continue
		}
		h := kgo.RecordHeader{Key: e.Key, Value: scalarBytes(e.Value)}
		if i := slices.IndexFunc(base, func(b kgo.RecordHeader) bool { return b.Key == e.Key }); i >= 0 {
			headers[i] = h
		} else {
			headers = append(headers, h)
		}
	}
	return headers, err
}

func scalarBytes(v record.Value) []byte {
	if v.Kind() == record.KindBytes {
		return append([]byte{}, v.Text()...)
	}
	return record.Formats{}.AppendText([]byte{}, v)
}

// bytesOf returns a field as a key or a value, and nil for null.
func (rd *recordDraft) bytesOf(v record.Value, with *serializer) (data []byte, err error) {
	switch v.Kind() {
	case record.KindMissing, record.KindNull:
		return nil, nil
	case record.KindArray:
		// JSON has no other way to spell bytes.
		data = make([]byte, len(v.Array()))
		for i, element := range v.Array() {
			if !element.Kind().IsInteger() || element.Int() < math.MinInt8 || element.Int() > math.MaxUint8 {
				return nil, errors.New("an array must hold only bytes")
			}
			data[i] = byte(element.Int())
		}
		return data, nil
	case record.KindRecord, record.KindMap:
		if with.factory == nil {
			return nil, fmt.Errorf("it is a record, and %s is not set", rd.keyWriter.Name())
		}
		if v, err = (record.Formats{}).Convert(v, record.KindRecord.Type()); err != nil {
			return nil, err
		}
		return with.write(rd.draft, []record.Record{*v.Record()}, v.Record().Schema)
	}
	return scalarBytes(v), nil
}

// serializer writes one record at a time, each complete with any header that its format has.
type serializer struct {
	factory      record.WriterFactory
	own, written *record.Schema
	buffer       bytes.Buffer
}

func (s *serializer) write(d *draft, one []record.Record, own *record.Schema) (_ []byte, err error) {
	f := d.base.of.FlowFile
	if own != s.own {
		if s.written, err = s.factory.SchemaFor(d.ctx, f, own); err != nil {
			return nil, err
		}
		s.own = own
	}
	s.buffer.Reset()
	writer, err := s.factory.NewWriter(d.ctx, &s.buffer, f, s.written, record.WriteOptions{Bare: true})
	if err != nil {
		return nil, err
	}
	if err := writer.Write(one); err != nil {
		return nil, err
	}
	_, err = writer.Finish()
	return append([]byte{}, s.buffer.Bytes()...), err
}
