package parquetfile

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// Options say how a file is laid out.
type Options struct {
	Codec format.CompressionCodec
	// RowGroupBytes and PageBytes are where one ends, with the row that reaches them.
	RowGroupBytes, PageBytes int64
	// DictionaryBytes is the most that a dictionary may take. With zero there are none.
	DictionaryBytes int64
	// Version2 writes the second kind of data page, with deltas for integers and byte arrays.
	Version2 bool
}

const (
	// A page ends at these whatever the options say, so that every reader can hold it.
	maxPageRows     = 20_000
	maxWrittenBytes = 64 << 20

	// createdBy has the form that Java's reader wants before it trusts statistics.
	createdBy = "runnel version 1.0.0 (build parquetfile)"
)

// Writer writes a file, and holds one row group in memory. The zero Writer is ready for Reset.
type Writer struct {
	// Columns take the entries of a row, before EndRow.
	Columns []ColumnWriter

	out     io.Writer
	options Options
	schema  *Schema
	// elements and paths are the schema as the footer has it.
	elements []format.SchemaElement
	paths    [][]string
	groups   []format.RowGroup
	written  int64
	// rows and stored are of the row group so far: its rows, and the bytes of its finished pages.
	rows, stored int64
	pages        pageEncoder
}

// Reset starts a file. It keeps the buffers of the one before.
func (w *Writer) Reset(out io.Writer, s *Schema, o Options) error {
	o.PageBytes, o.DictionaryBytes = min(o.PageBytes, maxWrittenBytes), min(o.DictionaryBytes, maxWrittenBytes)
	if s != w.schema {
		w.schema, w.elements, w.paths = s, appendElements(w.elements[:0], s.Root), w.paths[:0]
		for _, column := range s.Columns {
			w.paths = append(w.paths, column.path())
		}
	}
	w.out, w.options, w.groups, w.written, w.rows, w.stored = out, o, nil, 0, 0, 0
	w.Columns = resized(w.Columns, len(s.Columns))
	for i, column := range s.Columns {
		w.Columns[i].startChunk(column, &w.options)
	}
	return w.write([]byte(magic))
}

func (w *Writer) write(data []byte) error {
	w.written += int64(len(data))
	_, err := w.out.Write(data)
	return err
}

// EndRow follows the entries of each row.
func (w *Writer) EndRow() error {
	var pending int64
	for i := range w.Columns {
		c := &w.Columns[i]
		size := c.pending()
		if c.rows++; size < w.options.PageBytes && c.rows < maxPageRows {
			pending += size
		} else if err := w.endPage(c); err != nil {
			return err
		}
	}
	if w.rows++; w.stored+pending >= w.options.RowGroupBytes {
		return w.endRowGroup()
	}
	return nil
}

func (w *Writer) endPage(c *ColumnWriter) error {
	before := c.chunk.TotalCompressedSize + int64(c.dictionary.size)
	err := c.endPage(&w.pages, &w.options)
	w.stored += c.chunk.TotalCompressedSize + int64(c.dictionary.size) - before
	return err
}

func (w *Writer) endRowGroup() error {
	if w.rows == 0 {
		return nil
	}
	group := format.RowGroup{NumRows: w.rows, FileOffset: w.written, Ordinal: int16(min(len(w.groups), 1<<15-1)), Columns: make([]format.ColumnChunk, len(w.Columns))}
	for i := range w.Columns {
		c := &w.Columns[i]
		if err := w.writeChunk(c); err != nil {
			return err
		}
		c.chunk.PathInSchema = w.paths[i]
		group.Columns[i].MetaData = c.chunk
		group.TotalByteSize += c.chunk.TotalUncompressedSize
		group.TotalCompressedSize += c.chunk.TotalCompressedSize
		c.startChunk(c.column, &w.options)
	}
	w.groups, w.rows, w.stored = append(w.groups, group), 0, 0
	return nil
}

func (w *Writer) writeChunk(c *ColumnWriter) error {
	if err := w.endPage(c); err != nil {
		return err
	}
	if c.dictionary.count > 0 {
		page, err := c.dictionaryPage(&w.pages, &w.options)
		if err != nil {
			return err
		}
		c.chunk.DictionaryPageOffset = w.written
		if err := w.write(page); err != nil {
			return err
		}
	}
	c.chunk.DataPageOffset = w.written
	c.bounds.store(c.column, &c.chunk.Statistics)
	for _, page := range c.pages {
		if err := w.write(page); err != nil {
			return err
		}
	}
	return nil
}

// Close writes the last row group and the footer, and returns the size of the file.
func (w *Writer) Close(metadata ...format.KeyValue) (int64, error) {
	if err := w.endRowGroup(); err != nil {
		return 0, err
	}
	footer := format.FileMetaData{
		Version: 1, Schema: w.elements, RowGroups: append([]format.RowGroup{}, w.groups...), KeyValueMetadata: metadata, CreatedBy: createdBy,
		ColumnOrders: slices.Repeat([]format.ColumnOrder{{Value: new(format.TypeDefinedOrder)}}, len(w.Columns)),
	}
	if w.options.Version2 {
		footer.Version = 2
	}
	for i := range w.groups {
		footer.NumRows += w.groups[i].NumRows
	}
	data, err := thrift.Marshal(compact, &footer)
	if err == nil {
		err = w.write(append(binary.LittleEndian.AppendUint32(data, uint32(len(data))), magic...))
	}
	w.out, w.groups = nil, nil
	return w.written, err
}
