package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"runnel.example/runnel/record"
)

// envelopes makes the schemas of records that carry more than a message's value.
// It remembers the last, which a reader with a given schema asks for every time.
type envelopes struct {
	value    *record.Schema
	key      *record.Type
	made     *record.Schema
	metadata *record.Schema
	// place is that of the field which is added to the value's own.
	place int
}

func nullable(name string, t *record.Type) record.Field {
	return record.Field{Name: name, Type: t, Nullable: true}
}

// prepare makes the schemas for a value and a key, either of which may be nil.
func (e *envelopes) prepare(strategy string, value *record.Schema, key *record.Type) {
	if e.made != nil && e.value == value && e.key == key {
		return
	}
	e.value, e.key = value, key
	metadata := []record.Field{
		nullable(topicField, record.KindString.Type()), nullable(partitionField, record.KindInt.Type()),
		nullable("offset", record.KindLong.Type()), nullable("timestamp", record.KindTimestamp.Type()),
	}
	headers := nullable(headersField, record.MapOf(record.KindString.Type()).WithNullElems(true))
	var keys []record.Field
	if key != nil {
		keys = []record.Field{nullable(keyField, key)}
	}
	switch strategy {
	case useWrapper:
		if value == nil {
			value = record.NewSchema()
		}
		e.metadata = record.NewSchema(metadata...)
		e.made = record.NewSchema(slices.Concat([]record.Field{nullable(metadataField, e.metadata.Type()), headers}, keys, []record.Field{nullable(valueField, value.Type())})...)
	case injectMetadata:
		e.metadata = record.NewSchema(slices.Concat(metadata, keys, []record.Field{headers})...)
		e.inject(nullable("kafkaMetadata", e.metadata.Type()))
	default:
		e.inject(nullable("kafkaOffset", record.KindLong.Type()))
	}
}

// inject adds a field to the value's, or replaces one that an earlier trip through Kafka has left.
func (e *envelopes) inject(added record.Field) {
	fields := slices.Clone(e.value.Fields)
	if e.place = slices.IndexFunc(fields, func(f record.Field) bool { return f.Name == added.Name }); e.place < 0 {
		e.place, fields = len(fields), append(fields, added)
	}
	fields[e.place] = added
	e.made = record.NewSchema(fields...)
}

func (e *envelopes) injected(value record.Record, added record.Value) record.Record {
	out := record.New(e.made)
	copy(out.Values, value.Values)
	out.Values[e.place] = added
	return out
}

// envelop replaces a message's records with those of the output strategy. A record with no schema stands for a tombstone.
func (rs *recordStrategy) envelop(ctx context.Context, p *parsed) error {
	strategy, e := rs.output.Get(), &rs.shapes
	if strategy == useValue {
		return nil
	}
	keyType, key, err := rs.key(ctx, p)
	if err != nil {
		return fmt.Errorf("the key: %w", err)
	}
	var keys []record.Value
	if keyType != nil {
		keys = []record.Value{key}
	}
	metadata := []record.Value{record.String(p.Topic), record.Int(p.Partition), record.Long(p.Offset), record.Timestamp(p.Timestamp)}
	for i, value := range p.records {
		// A tombstone takes the schema of the value before it, and so keeps its place in their FlowFile.
		switch e.prepare(strategy, cmp.Or(value.Schema, e.value), keyType); strategy {
		case useWrapper:
			inner := record.Null()
			if value.Schema != nil {
				inner = record.Nested(&value)
			}
			outer := []record.Value{record.Nested(&record.Record{Schema: e.metadata, Values: metadata}), p.headerMap()}
			p.records[i] = record.Record{Schema: e.made, Values: slices.Concat(outer, keys, []record.Value{inner})}
		case injectMetadata:
			p.records[i] = e.injected(value, record.Nested(&record.Record{Schema: e.metadata, Values: slices.Concat(metadata, keys, []record.Value{p.headerMap()})}))
		default:
			p.records[i] = e.injected(value, record.Long(p.Offset))
		}
	}
	return nil
}

// key returns a nil type if the records get no field for it.
func (rs *recordStrategy) key(ctx context.Context, p *parsed) (*record.Type, record.Value, error) {
	switch format := rs.keyFormat.Get(); {
	case format == keyString:
		if text, ok := p.labels.key(p.Record); ok {
			return record.KindString.Type(), record.String(text), nil
		}
		return record.KindString.Type(), record.Null(), nil
	case format == keyBytes && p.Key == nil:
		return record.KindBytes.Type(), record.Null(), nil
	case format == keyBytes:
		return record.KindBytes.Type(), record.Bytes(p.Key), nil
	case format != keyRecord || p.Key == nil:
		return nil, record.Null(), nil
	case len(p.Key) == 0:
		return record.NewSchema().Type(), record.Null(), nil
	}
	in := p.incoming
	in.content = p.Key
	records, err := in.readAll(ctx, rs.keyReader.Get())
	if err == nil && len(records) != 1 {
		err = errors.New("it is not exactly one record")
	}
	if err != nil {
		return nil, record.Null(), err
	}
	return records[0].Schema.Type(), record.Nested(&records[0]), nil
}

// headerMap has the last value of a header that is repeated.
func (in *incoming) headerMap() record.Value {
	entries := make([]record.Entry, 0, len(in.Headers))
	places := make(map[string]int, len(in.Headers))
	for _, h := range in.Headers {
		value := record.Null()
		if h.Value != nil {
			value = record.String(in.labels.text(h.Value))
		}
		if place, repeated := places[h.Key]; repeated {
			entries[place].Value = value
		} else {
			places[h.Key], entries = len(entries), append(entries, record.Entry{Key: h.Key, Value: value})
		}
	}
	return record.Map(entries)
}
