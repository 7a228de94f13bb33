// Package parquetfile reads and writes Parquet's container: the footer, and the pages of
// typed columns. It knows nothing of records.
//
// The metadata and the encoders are parquet-go's. Pages are decoded here, a few values at
// a time, because its decoders allocate whatever a damaged file asks for.
package parquetfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// The limits on a file that is read.
const (
	MaxFooterBytes = 64 << 20
	// MaxPageBytes holds for a page both compressed and not.
	MaxPageBytes = 256 << 20
	// MaxHeldBytes is for the pages and dictionaries of all columns at one time.
	MaxHeldBytes = 1 << 30

	// A file may have freeValues, and valuesPerByte more for each of its bytes.
	freeValues    = 100_000_000
	valuesPerByte = 100_000
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	// tailBytes are the footer's length and the magic.
	tailBytes = 8
)

var errEncrypted = errors.New("the Parquet file is encrypted, which is not supported")

// Damaged returns the error for a file that breaks the format.
func Damaged(what string, args ...any) error {
	return fmt.Errorf("the Parquet file is damaged: "+what, args...)
}

// File is a file whose footer has been read. It is for one goroutine.
type File struct {
	content io.ReaderAt
	// end is where the footer starts.
	end    int64
	footer format.FileMetaData
	thrift thriftReader
	// scratch holds a page's header, and then its compressed bytes.
	scratch []byte
	held    int
	// Loaded counts the bytes of all pages so far.
	Loaded int64
}

// Open reads the footer of a file.
func Open(content io.ReaderAt, size int64) (*File, error) {
	f := &File{content: content}
	var head [len(magic)]byte
	var tail [tailBytes]byte
	if size >= int64(len(head)+len(tail)) {
		if err := errors.Join(f.readAt(head[:], 0), f.readAt(tail[:], size-tailBytes)); err != nil {
			return nil, err
		}
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	f.end = size - tailBytes - length
	switch {
	case string(head[:]) == encryptedMagic:
		return nil, errEncrypted
	case string(head[:]) != magic:
		return nil, errors.New("the content is not a Parquet file, which starts and ends with " + magic)
	case string(tail[4:]) != magic:
		return nil, errors.New("the Parquet file is cut short, or has data after its end: it does not end with " + magic)
	case f.end < int64(len(magic)):
		return nil, Damaged("its footer is longer than the file")
	case length > MaxFooterBytes:
		return nil, fmt.Errorf("the footer of the Parquet file is larger than %d MB", MaxFooterBytes>>20)
	}
	data := make([]byte, length)
	if err := f.readAt(data, f.end); err != nil {
		return nil, err
	}
	if _, err := f.thrift.decode(data, &f.footer); err != nil {
		return nil, Damaged("its footer cannot be read: %.200s", err.Error())
	}
	return f, f.checkCounts(size)
}

func (f *File) readAt(p []byte, at int64) error {
	n, err := f.content.ReadAt(p, at)
	if n == len(p) {
		return nil
	} else if errors.Is(err, io.EOF) { // which would pass for the end of a chunk
		err = io.ErrUnexpectedEOF
	}
	return fmt.Errorf("reading the Parquet file: %w", err)
}

func (f *File) checkCounts(size int64) error {
	left := freeValues + valuesPerByte*min(size, 1<<40)
	spend := func(count int64) bool {
		left -= count
		return count >= 0 && left >= 0
	}
	var rows int64
	for i := range f.footer.RowGroups {
		group := &f.footer.RowGroups[i]
		ok := spend(group.NumRows)
		for c := 0; ok && c < len(group.Columns); c++ {
			ok = spend(group.Columns[c].MetaData.NumValues)
		}
		if !ok {
			return Damaged("row group %d claims more values than a file of this size can hold", i+1)
		}
		rows += group.NumRows
	}
	// Some writers leave the total at zero.
	if total := f.footer.NumRows; total != 0 && total != rows {
		return Damaged("it claims %d rows, and its row groups have %d", total, rows)
	}
	return nil
}

// Metadata returns the value of one of the file's keys, or "".
func (f *File) Metadata(key string) string {
	for _, pair := range f.footer.KeyValueMetadata {
		if pair.Key == key {
			return pair.Value
		}
	}
	return ""
}

// SchemaKey returns text that is equal for files with equal schemas.
func (f *File) SchemaKey() (string, error) {
	key, err := thrift.Marshal(compact, &format.FileMetaData{Schema: f.footer.Schema})
	return string(key), err
}

// RowGroup is some rows, with a chunk of each column.
type RowGroup struct{ *format.RowGroup }

// RowGroups returns those whose middle byte lies in a range, so that ranges which tile a file share out its rows.
func (f *File) RowGroups(from, before int64) (groups []RowGroup) {
	for i := range f.footer.RowGroups {
		group := &f.footer.RowGroups[i]
		var start, size int64
		for c := range group.Columns {
			size += group.Columns[c].MetaData.TotalCompressedSize
		}
		if len(group.Columns) > 0 {
			start = chunkStart(&group.Columns[0].MetaData)
		}
		if middle := min(max(0, start+size/2), f.end); from <= middle && middle < before {
			groups = append(groups, RowGroup{group})
		}
	}
	return groups
}

func chunkStart(m *format.ColumnMetaData) int64 {
	if at := m.DictionaryPageOffset; at > 0 && at < m.DataPageOffset {
		return at
	}
	return m.DataPageOffset
}
