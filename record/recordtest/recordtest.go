// Package recordtest helps to test readers and writers without a flow.
package recordtest

import (
	"bytes"
	"context"
	"iter"
	"log/slog"
	"maps"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// Input is a [record.Input] in memory.
type Input struct {
	Content    []byte
	Attributes map[string]string
}

// NewInput returns an input with some content and pairs of attribute name and value.
func NewInput[T string | []byte](content T, attributes ...string) *Input {
	return &Input{[]byte(content), pairs(attributes)}
}

func pairs(list []string) map[string]string {
	m := map[string]string{}
	for i := 0; i < len(list); i += 2 {
		m[list[i]] = list[i+1]
	}
	return m
}

// Open returns a new reader of the content.
func (in *Input) Open() component.Content { return bytes.NewReader(in.Content) }

// Size returns the length of the content.
func (in *Input) Size() int64 { return int64(len(in.Content)) }

// Lookup returns an attribute.
func (in *Input) Lookup(name string) (string, bool) {
	value, found := in.Attributes[name]
	return value, found
}

// Names yields the names of the attributes.
func (in *Input) Names() iter.Seq[string] { return maps.Keys(in.Attributes) }

// Reader starts a reader service, with pairs of property name and value, for the length of a test.
func Reader(t testing.TB, service *component.Type, properties ...string) record.ReaderFactory {
	t.Helper()
	return start(t, service, properties).(record.ReaderFactory)
}

// Writer is [Reader] for a writer service.
func Writer(t testing.TB, service *component.Type, properties ...string) record.WriterFactory {
	t.Helper()
	return start(t, service, properties).(record.WriterFactory)
}

func start(t testing.TB, service *component.Type, properties []string) any {
	t.Helper()
	instance, problems := service.Configure(component.Config{Name: service.Name(), Properties: pairs(properties), Log: slog.New(slog.DiscardHandler)})
	if len(problems) > 0 {
		t.Fatalf("%s is not valid: %v", service.Name(), problems)
	}
	if err := instance.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := instance.Stop(); err != nil {
			t.Error(err)
		}
	})
	return instance.Service
}

// ReadAll returns the schema of an input, and copies of its records up to the first error.
func ReadAll(f record.ReaderFactory, in record.Input, opts record.ReadOptions) (*record.Schema, []record.Record, error) {
	r, err := f.NewReader(context.Background(), in, opts)
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	var all []record.Record
	for batch, err := range record.Batches(r) {
		if err != nil {
			return r.Schema(), all, err
		}
		for _, each := range batch {
			all = append(all, each.Clone())
		}
	}
	return r.Schema(), all, nil
}

// WriteAll writes records that have a schema. The result has the attributes that the writer gave.
func WriteAll(f record.WriterFactory, s *record.Schema, records []record.Record) (*Input, error) {
	in, _, err := write(f, s, records)
	return in, err
}

func write(f record.WriterFactory, s *record.Schema, batches ...[]record.Record) (*Input, record.Written, error) {
	ctx, none := context.Background(), new(Input)
	s, err := f.SchemaFor(ctx, none, s)
	if err != nil {
		return nil, record.Written{}, err
	}
	var out bytes.Buffer
	w, err := f.NewWriter(ctx, &out, none, s, record.WriteOptions{})
	for i := 0; err == nil && i < len(batches); i++ {
		err = w.Write(batches[i])
	}
	if err != nil {
		return nil, record.Written{}, err
	}
	written, err := w.Finish()
	return &Input{out.Bytes(), written.Attributes}, written, err
}

// Lines returns a line for each record, such as "{id=1, name=null}", for comparing.
func Lines(records []record.Record) string {
	var lines []byte
	for _, r := range records {
		text := record.Nested(&r).String()
		lines = append(append(lines, text[len("MapRecord["):len(text)-1]...), '\n')
	}
	return string(lines)
}
