package parquetfile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// ColumnWriter gathers the entries of a page, and keeps the finished pages of a chunk.
type ColumnWriter struct {
	column *Node
	// The page has either numbers, or data that is cut at offsets.
	rep, def []byte
	numbers  []int64
	data     []byte
	offsets  []uint32
	rows     int
	// entryBytes is what an entry takes in a plain page, besides its data.
	entryBytes int64

	pages      [][]byte
	chunk      format.ColumnMetaData
	dictionary dictionary
	bounds     bounds
}

// Null adds an entry that is defined only so far.
func (c *ColumnWriter) Null(rep, def byte) { c.rep, c.def = append(c.rep, rep), append(c.def, def) }

// Number adds one of [Values.Numbers].
func (c *ColumnWriter) Number(rep byte, x int64) {
	c.Null(rep, c.column.Def)
	c.numbers = append(c.numbers, x)
}

// Text adds one of [Values.Texts], which must be of the column's size if it has one.
func (c *ColumnWriter) Text(rep byte, text string) {
	c.Null(rep, c.column.Def)
	c.data = append(c.data, text...)
	c.offsets = append(c.offsets, uint32(len(c.data)))
}

func (c *ColumnWriter) pending() int64 { return int64(len(c.def))*c.entryBytes + int64(len(c.data)) }

func (c *ColumnWriter) defined() int { return len(c.numbers) + len(c.offsets) - 1 }

// text is valid until the page ends.
func (c *ColumnWriter) text(i int) string { return shared(c.data[c.offsets[i]:c.offsets[i+1]]) }

func (c *ColumnWriter) startChunk(column *Node, o *Options) {
	c.column, c.pages, c.bounds = column, nil, bounds{}
	c.chunk = format.ColumnMetaData{Type: column.Type, Codec: o.Codec, Encoding: []format.Encoding{format.RLE}}
	c.dictionary.reset(o.DictionaryBytes > 0 && column.Type != format.Boolean)
	if c.entryBytes = int64(max(1, column.width()-column.Size)); column.Type == format.ByteArray {
		c.entryBytes = 4
	}
	c.startPage()
}

func (c *ColumnWriter) startPage() {
	c.rep, c.def, c.numbers, c.data, c.offsets, c.rows = c.rep[:0], c.def[:0], c.numbers[:0], c.data[:0], append(c.offsets[:0], 0), 0
}

// pageEncoder has the buffers that all columns share.
type pageEncoder struct {
	page, part, stored, flags []byte
	ints                      []int32
	header                    bytes.Buffer
	thrift                    *thrift.Encoder
}

// appendRuns is for levels, and for booleans as levels of one bit.
func (e *pageEncoder) appendRuns(levels []byte, highest byte, withLength bool) (size int32, err error) {
	if highest == 0 {
		return 0, nil
	}
	e.part, err = (&rle.Encoding{BitWidth: bits.Len8(highest)}).EncodeLevels(e.part, levels)
	if withLength {
		e.page = binary.LittleEndian.AppendUint32(e.page, uint32(len(e.part)))
	}
	e.page = append(e.page, e.part...)
	return int32(len(e.part)), err
}

func (c *ColumnWriter) endPage(e *pageEncoder, o *Options) error {
	if len(c.def) == 0 {
		return nil
	}
	if c.pending() > MaxPageBytes {
		return errPageSize
	}
	e.page = e.page[:0]
	rep, err := e.appendRuns(c.rep, c.column.Rep, !o.Version2)
	if err != nil {
		return err
	}
	def, err := e.appendRuns(c.def, c.column.Def, !o.Version2)
	if err != nil {
		return err
	}
	encoding, err := c.appendValues(e, o)
	if err != nil {
		return err
	}
	count, nulls := int32(len(c.def)), int32(len(c.def)-c.defined())
	statistics, asIs := format.Statistics{NullCount: int64(nulls)}, 0
	var h format.PageHeader
	if o.Version2 {
		h.Type, asIs = format.DataPageV2, int(rep+def)
		h.DataPageHeaderV2.Set(format.DataPageHeaderV2{
			NumValues: count, NumNulls: nulls, NumRows: int32(c.rows), Encoding: encoding, Statistics: statistics,
			RepetitionLevelsByteLength: rep, DefinitionLevelsByteLength: def,
		})
	} else {
		h.DataPageHeader.Set(format.DataPageHeader{
			NumValues: count, Encoding: encoding, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE, Statistics: statistics,
		})
	}
	page, err := c.seal(e, &h, encoding, asIs)
	c.pages = append(c.pages, page)
	c.chunk.NumValues += int64(count)
	c.chunk.Statistics.NullCount += int64(nulls)
	c.bounds.widen(c)
	c.startPage()
	return err
}

func (c *ColumnWriter) appendValues(e *pageEncoder, o *Options) (encoding format.Encoding, err error) {
	switch t := c.column.Type; {
	case c.dictionary.index(c, &e.ints, o.DictionaryBytes):
		if encoding = plainDictionary; o.Version2 {
			encoding = format.RLEDictionary
		}
		e.part, err = new(rle.DictionaryEncoding).EncodeInt32(e.part, e.ints)
	case t == format.Boolean && o.Version2:
		e.flags = e.flags[:0]
		for _, x := range c.numbers {
			e.flags = append(e.flags, byte(x))
		}
		_, err = e.appendRuns(e.flags, 1, true)
		return format.RLE, err
	case !o.Version2 || c.defined() == 0 || t != format.Int32 && t != format.Int64 && t != format.ByteArray:
		e.page = c.appendPlain(e.page, 0, c.defined())
		return format.Plain, nil
	case t == format.Int32:
		e.ints = e.ints[:0]
		for _, x := range c.numbers {
			e.ints = append(e.ints, int32(x))
		}
		encoding = format.DeltaBinaryPacked
		e.part, err = new(delta.BinaryPackedEncoding).EncodeInt32(e.part, e.ints)
	case t == format.Int64:
		encoding = format.DeltaBinaryPacked
		e.part, err = new(delta.BinaryPackedEncoding).EncodeInt64(e.part, c.numbers)
	default:
		encoding = format.DeltaByteArray
		e.part, err = new(delta.ByteArrayEncoding).EncodeByteArray(e.part, c.data, c.offsets)
	}
	e.page = append(e.page, e.part...)
	return encoding, err
}

// appendPlain appends a range of the page's values.
func (c *ColumnWriter) appendPlain(dst []byte, from, to int) []byte {
	switch {
	case c.column.Size > 0:
		return append(dst, c.data[c.offsets[from]:c.offsets[to]]...)
	case c.column.Type == format.ByteArray:
		for i := from; i < to; i++ {
			text := c.text(i)
			dst = append(binary.LittleEndian.AppendUint32(dst, uint32(len(text))), text...)
		}
		return dst
	}
	return appendNumbers(dst, c.column.width(), c.numbers[from:to]...)
}

// appendNumbers takes a width of 0 for booleans.
func appendNumbers(dst []byte, width int, numbers ...int64) []byte {
	for i, x := range numbers {
		switch {
		case width == 8:
			dst = binary.LittleEndian.AppendUint64(dst, uint64(x))
		case width == 4:
			dst = binary.LittleEndian.AppendUint32(dst, uint32(x))
		case i%8 == 0:
			dst = append(dst, byte(x))
		default:
			dst[len(dst)-1] |= byte(x) << (i % 8)
		}
	}
	return dst
}

func (c *ColumnWriter) dictionaryPage(e *pageEncoder, o *Options) ([]byte, error) {
	encoding := plainDictionary
	if o.Version2 {
		encoding = format.Plain
	}
	h := format.PageHeader{Type: format.DictionaryPage}
	h.DictionaryPageHeader.Set(format.DictionaryPageHeader{NumValues: int32(c.dictionary.count), Encoding: encoding})
	e.page = append(e.page[:0], c.dictionary.plain[:c.dictionary.size]...)
	return c.seal(e, &h, encoding, 0)
}

// seal compresses the encoder's page, all but so many bytes at its start, and returns it with its header.
func (c *ColumnWriter) seal(e *pageEncoder, h *format.PageHeader, encoding format.Encoding, asIs int) (_ []byte, err error) {
	stored := e.page
	if c.chunk.Codec != format.Uncompressed {
		if e.stored, err = compress(c.chunk.Codec, append(e.stored[:0], e.page[:asIs]...), e.page[asIs:]); err != nil {
			return nil, err
		}
		stored = e.stored
	}
	h.UncompressedPageSize, h.CompressedPageSize, h.CRC = int32(len(e.page)), int32(len(stored)), int32(crc32.ChecksumIEEE(stored))
	if e.header.Reset(); e.thrift == nil {
		e.thrift = thrift.NewEncoder(compact.NewWriter(&e.header))
	}
	err = e.thrift.Encode(h)
	c.chunk.TotalUncompressedSize += int64(e.header.Len() + len(e.page))
	c.chunk.TotalCompressedSize += int64(e.header.Len() + len(stored))
	if !slices.Contains(c.chunk.Encoding, encoding) {
		c.chunk.Encoding = append(c.chunk.Encoding, encoding)
	}
	return bytes.Join([][]byte{e.header.Bytes(), stored}, nil), err
}
