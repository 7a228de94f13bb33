package record

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// Input is content with its attributes. A FlowFile is one.
type Input interface {
	expression.Attributes
	// Open may be called more than once, as inferring a schema needs.
	Open() component.Content
	Size() int64
}

// ReadOptions say what a caller needs of a reader. The zero value is the usual case.
type ReadOptions struct {
	// Only, unless it is nil, reports which top-level fields the caller looks at. A reader may leave the others missing.
	Only func(field string) bool
	// KeepUnknown adds the fields that the schema lacks to their record, through [Schema.With].
	KeepUnknown bool
	// KeepUnfit leaves a value that does not convert as the input has it, and lets a required one be null.
	KeepUnfit bool
	// Uncoerced also leaves a value as it is if its format gave it a kind of its own, as with "7" in JSON.
	Uncoerced bool
}

// ReaderFactory is a controller service that reads a format. It is safe for concurrent use.
type ReaderFactory interface {
	NewReader(ctx context.Context, in Input, opts ReadOptions) (Reader, error)
}

// Reader streams the records of one input.
type Reader interface {
	Schema() *Schema
	// Next returns at least one record, or else io.EOF or another error. Bad input is a [*Malformed],
	// and a failure to read the content is not.
	Next() ([]Record, error)
	// Close lets the reader's memory be used again.
	Close()
}

// AtEnd reports whether an error of [Reader.Next] is the end of the records. One that only wraps
// io.EOF is a failure, as when a connection has closed early.
func AtEnd(err error) bool { return err == io.EOF } //nolint:errorlint // see above

// Each visits a reader's batches, and stops at the first error or once the context ends.
func Each(ctx context.Context, r Reader, visit func(batch []Record) error) error {
	for batch, err := range Batches(r) {
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = visit(batch)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Batches yields a reader's batches, and then its error if it has one.
func Batches(r Reader) iter.Seq2[[]Record, error] {
	return func(yield func([]Record, error) bool) {
		for {
			batch, err := r.Next()
			if AtEnd(err) || !yield(batch, err) || err != nil {
				return
			}
		}
	}
}

// WriteOptions say how a writer is used. The zero value is the usual case.
type WriteOptions struct {
	// Bare leaves out what surrounds a set of records, such as JSON's brackets. It is for a message of one record.
	Bare bool
	// Raw, unless it is nil, asks a format that has no types of its own to write records as they are:
	// with no value converted and no field left out. It has the names of all their top-level fields,
	// the writer's schema's first, for a format that needs columns. Avro and its like ignore it.
	Raw *Schema
}

// WriterFactory is a controller service that writes a format. It is safe for concurrent use.
type WriterFactory interface {
	// SchemaFor returns the schema to write records in, given the one that they have.
	SchemaFor(ctx context.Context, attributes expression.Attributes, own *Schema) (*Schema, error)
	// NewWriter takes a schema that SchemaFor gave.
	NewWriter(ctx context.Context, out io.Writer, attributes expression.Attributes, s *Schema, opts WriteOptions) (Writer, error)
}

// Writer streams records of any schema into its own. One that is given up needs no call.
type Writer interface {
	// Write keeps nothing of the batch, and does not change it.
	Write(batch []Record) error
	// Finish writes what is left. The writer cannot be used after it.
	Finish() (Written, error)
}

// Written is what a writer has made.
type Written struct {
	Count    int64
	MIMEType string
	// Attributes are for the FlowFile, such as those that name its schema.
	Attributes map[string]string
}

// SchemaID names a schema in a registry, by subject or by number. What is zero is not asked for.
type SchemaID struct {
	Subject, Branch string
	Version         int
	ID              int64
}

// ErrNoSchema is wrapped by the error of a registry that lacks a schema.
var ErrNoSchema = errors.New("no such schema")

// SchemaRegistry is a controller service that holds schemas. It is safe for concurrent use.
type SchemaRegistry interface {
	Schema(ctx context.Context, id SchemaID) (*Schema, error)
}

// SchemaCacheAttribute has the identifier under which a [SchemaCache] may hold a FlowFile's schema.
const SchemaCacheAttribute = "schema.cache.identifier"

// SchemaCache is a controller service through which a writer spares later readers the
// inferring of a schema. It is safe for concurrent use.
type SchemaCache interface {
	// Put returns the schema's identifier. In a preview, it keeps nothing.
	Put(ctx context.Context, s *Schema) (id string, err error)
	// Get returns nil if the cache lacks the schema.
	Get(id string) *Schema
}
