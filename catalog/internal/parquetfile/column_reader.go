package parquetfile

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"

	"github.com/parquet-go/parquet-go/format"
)

const (
	// readSize is the most entries that one Next gives.
	readSize = 256

	usualHeaderBytes = 256
	maxHeaderBytes   = 16 << 20
	// bytesPerEntry is about what an entry of a dictionary takes, here and in its user.
	bytesPerEntry = 40
	// maxKeptBytes is the largest buffer that outlasts its file.
	maxKeptBytes = 64 << 10
)

var (
	errPageSize = fmt.Errorf("a Parquet page is larger than %d MB", MaxPageBytes>>20)
	errHeld     = fmt.Errorf("the pages that one row of the Parquet file needs are larger than %d MB together", MaxHeldBytes>>20)
)

// ColumnReader reads the chunks of a column, holding one page at a time.
type ColumnReader struct {
	// Rep and Def have a level for each entry. Values has those that are defined in full.
	Rep, Def []byte
	Values
	// Indexed says that Values.Numbers are places in the Dictionary, which is the same for a whole chunk.
	Indexed    bool
	Dictionary Values

	file   *File
	column *Node
	codec  format.CompressionCodec
	// at is where the next page starts.
	at                  int64
	inChunk             int64
	inPage              int
	repRuns, defRuns    runs
	decoder             decoder
	dictionarySize      int
	pageHeld, chunkHeld int
	// buffer is used again for each page of numbers.
	buffer []byte
}

// Start turns to the column's chunk in a row group.
func (c *ColumnReader) Start(f *File, group RowGroup, column *Node) error {
	f.held -= c.pageHeld + c.chunkHeld
	*c = ColumnReader{Rep: c.Rep[:0], Def: c.Def[:0], Values: c.Values, buffer: c.buffer, file: f, column: column}
	if column.First >= len(group.Columns) {
		return Damaged("a row group lacks the column")
	}
	chunk := &group.Columns[column.First]
	switch {
	case chunk.CryptoMetadata.Value != nil:
		return errEncrypted
	case chunk.FilePath != "":
		return errors.New("the Parquet file is only a summary: its data is in other files")
	case chunk.MetaData.Type != column.Type:
		return Damaged("a chunk is not of its column's type")
	}
	c.codec, c.at, c.inChunk = chunk.MetaData.Codec, chunkStart(&chunk.MetaData), chunk.MetaData.NumValues
	return checkCodec(c.codec)
}

// Release lets go of the file, and keeps small buffers for the next.
func (c *ColumnReader) Release() {
	clear(c.Texts[:cap(c.Texts)])
	if cap(c.buffer) > maxKeptBytes {
		c.buffer = nil
	}
	*c = ColumnReader{Rep: c.Rep[:0], Def: c.Def[:0], Values: c.Values, buffer: c.buffer}
}

// Next reads at least one entry, or returns io.EOF itself at the end of the chunk.
func (c *ColumnReader) Next() error {
	for c.inPage == 0 {
		if c.inChunk == 0 {
			return io.EOF
		}
		if err := c.nextPage(); err != nil {
			return err
		}
	}
	count := min(c.inPage, readSize)
	c.inPage -= count
	c.Rep, c.Def = resized(c.Rep, count), resized(c.Def, count)
	if err := errors.Join(readLevels(&c.repRuns, c.Rep, c.column.Rep), readLevels(&c.defRuns, c.Def, c.column.Def)); err != nil {
		return err
	}
	c.Indexed = c.decoder.encoding == format.RLEDictionary
	err := c.decoder.read(&c.Values, bytes.Count(c.Def, []byte{c.column.Def}))
	if c.decoder.encoding == format.DeltaByteArray && err == nil {
		size := 0
		for _, text := range c.Texts {
			size += len(text)
		}
		return c.hold(&c.pageHeld, max(c.pageHeld, size), size)
	}
	return err
}

func readLevels(r *runs, out []byte, highest byte) error {
	if highest == 0 {
		clear(out)
		return nil
	}
	return readRuns(r, out, int(highest)+1)
}

// hold changes one of the column's shares in the file's memory.
func (c *ColumnReader) hold(share *int, size, loaded int) error {
	c.file.held, *share = c.file.held+size-*share, size
	if c.file.Loaded += int64(loaded); c.file.held > MaxHeldBytes {
		return errHeld
	}
	return nil
}

func (c *ColumnReader) nextPage() error {
	h, err := c.header()
	if err != nil {
		return err
	}
	switch {
	case h.Type == format.DictionaryPage && h.DictionaryPageHeader.Valid:
		return c.dictionaryPage(h)
	case h.Type == format.DataPage && h.DataPageHeader.Valid:
		return c.dataPage(h)
	case h.Type == format.DataPageV2 && h.DataPageHeaderV2.Valid:
		return c.dataPageV2(h)
	case h.Type == format.IndexPage:
		c.at += int64(h.CompressedPageSize)
		return nil
	}
	return Damaged("a page is of no known kind")
}

// header reads more and more until the header is whole, since nothing tells its length.
func (c *ColumnReader) header() (*format.PageHeader, error) {
	f := c.file
	if c.at < int64(len(magic)) || c.at >= f.end {
		return nil, Damaged("a page lies outside the file")
	}
	for size := int64(usualHeaderBytes); ; size *= 16 {
		f.scratch = resized(f.scratch, int(min(size, f.end-c.at)))
		if err := f.readAt(f.scratch, c.at); err != nil {
			return nil, err
		}
		h := new(format.PageHeader)
		n, err := f.thrift.decode(f.scratch, h)
		switch {
		case err != nil && size < min(maxHeaderBytes, f.end-c.at):
			continue
		case err != nil:
			return nil, Damaged("the header of a page cannot be read: %.200s", err.Error())
		case min(h.CompressedPageSize, h.UncompressedPageSize) < 0 || int64(h.CompressedPageSize) > f.end-c.at-int64(n):
			return nil, Damaged("a page lies outside the file")
		case max(h.CompressedPageSize, h.UncompressedPageSize) > MaxPageBytes:
			return nil, errPageSize
		}
		c.at += int64(n)
		return h, nil
	}
}

// body returns the bytes of a page, of which so many at the start are not compressed.
func (c *ColumnReader) body(h *format.PageHeader, asIs int) (page []byte, err error) {
	size, f := int(h.UncompressedPageSize), c.file
	if c.codec == format.Uncompressed {
		asIs = size
	}
	if asIs > min(size, int(h.CompressedPageSize)) {
		return nil, Damaged("a page is shorter than it claims")
	}
	if err := c.hold(&c.pageHeld, size, size); err != nil {
		return nil, err
	}
	if c.column.HasBytes() {
		page = make([]byte, size)
	} else {
		c.buffer = resized(c.buffer, size)
		page = c.buffer
	}
	stored := page
	if asIs != size || size != int(h.CompressedPageSize) {
		f.scratch = resized(f.scratch, int(h.CompressedPageSize))
		stored = f.scratch
	}
	if err := f.readAt(stored, c.at); err != nil {
		return nil, err
	}
	if c.at += int64(len(stored)); h.CRC != 0 && uint32(h.CRC) != crc32.ChecksumIEEE(stored) {
		return nil, Damaged("a page does not match its checksum")
	}
	if copy(page[:asIs], stored); asIs < size {
		if err := decompress(c.codec, page[asIs:], stored[asIs:]); err != nil {
			return nil, Damaged("a page cannot be decompressed as %s: %.200s", c.codec, err.Error())
		}
	}
	return page, nil
}

func (c *ColumnReader) dictionaryPage(h *format.PageHeader) error {
	header := &h.DictionaryPageHeader.V
	count := int(header.NumValues)
	switch {
	case c.chunkHeld > 0 || count < 0 || int64(count) > 8*int64(h.UncompressedPageSize):
		return Damaged("a dictionary is repeated, or shorter than it claims")
	case header.Encoding != format.Plain && header.Encoding != plainDictionary:
		return Damaged("a dictionary is not in the plain encoding")
	case count > MaxHeldBytes/bytesPerEntry:
		return errHeld
	}
	if err := c.hold(&c.chunkHeld, 1+int(h.UncompressedPageSize)+count*bytesPerEntry, 0); err != nil {
		return err
	}
	page, err := c.body(h, 0)
	if err == nil {
		err = c.decoder.reset(c.column, format.Plain, page, 0)
	}
	if c.dictionarySize = count; err != nil {
		return err
	}
	return c.decoder.read(&c.Dictionary, count)
}

func (c *ColumnReader) dataPage(h *format.PageHeader) error {
	header := &h.DataPageHeader.V
	page, err := c.body(h, 0)
	cutLevels := func(highest byte, encoding format.Encoding) (levels []byte) {
		switch {
		case err != nil || highest == 0:
		case encoding != format.RLE:
			err = fmt.Errorf("a Parquet page has levels in the encoding %s, which is not supported", encoding)
		default:
			levels, page, err = cutLength(page)
		}
		return levels
	}
	rep, def := cutLevels(c.column.Rep, header.RepetitionLevelEncoding), cutLevels(c.column.Def, header.DefinitionLevelEncoding)
	if err != nil {
		return err
	}
	return c.startPage(header.NumValues, header.Encoding, rep, def, page)
}

func (c *ColumnReader) dataPageV2(h *format.PageHeader) error {
	header := &h.DataPageHeaderV2.V
	rep, def := int(header.RepetitionLevelsByteLength), int(header.DefinitionLevelsByteLength)
	if rep < 0 || def < 0 || def > int(h.UncompressedPageSize)-rep {
		return Damaged("the levels of a page are longer than the page")
	}
	asIs := rep + def
	if compressed, isSet := header.IsCompressed.Get(); isSet && !compressed {
		asIs = int(h.UncompressedPageSize)
	}
	page, err := c.body(h, asIs)
	if err != nil {
		return err
	}
	return c.startPage(header.NumValues, header.Encoding, page[:rep], page[rep:rep+def], page[rep+def:])
}

func (c *ColumnReader) startPage(count int32, encoding format.Encoding, rep, def, values []byte) error {
	if count < 0 || int64(count) > c.inChunk {
		return Damaged("a page has more values than its chunk")
	}
	c.inPage, c.inChunk = int(count), c.inChunk-int64(count)
	c.repRuns, c.defRuns = runs{data: rep, width: uint(bits.Len8(c.column.Rep))}, runs{data: def, width: uint(bits.Len8(c.column.Def))}
	return c.decoder.reset(c.column, encoding, values, c.dictionarySize)
}
