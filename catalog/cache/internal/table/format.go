package table

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

// The file is a header and then frames of records. docs/formats/cache.md gives the layout.
const (
	magic         = "RUNNELCACHE\n"
	formatVersion = 1
	headerSize    = len(magic) + 4
	// A frame starts with its length, the checksum of its records, and a checksum of those two.
	frameHeadSize = 8 + 4 + 4

	putRecord, removeRecord = 1, 2
)

var order = binary.LittleEndian

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

func fileHeader() []byte { return order.AppendUint32([]byte(magic), formatVersion) }

// record is one change.
type record struct {
	removes bool
	key     string
	value   []byte
	hits    int64
}

func (r record) appendTo(b []byte) []byte {
	if r.removes {
		return append(binary.AppendUvarint(append(b, removeRecord), uint64(len(r.key))), r.key...)
	}
	b = append(binary.AppendUvarint(append(b, putRecord), uint64(len(r.key))), r.key...)
	b = append(binary.AppendUvarint(b, uint64(len(r.value))), r.value...)
	return binary.AppendUvarint(b, uint64(r.hits))
}

func readRecords(data []byte, apply func(record)) error {
	whole := true
	number := func() uint64 {
		n, width := binary.Uvarint(data)
		data, whole = data[max(width, 0):], whole && width > 0
		return n
	}
	field := func() (text []byte) {
		n := number()
		if whole = whole && n <= uint64(len(data)); whole {
			text, data = data[:n], data[n:]
		}
		return text
	}
	for len(data) > 0 {
		kind := data[0]
		data = data[1:]
		r := record{removes: kind == removeRecord, key: string(field())}
		if kind == putRecord {
			r.value = bytes.Clone(field())
			r.hits = int64(min(number(), 1<<62))
		}
		if !whole || kind != putRecord && kind != removeRecord {
			return errors.New("a record is malformed")
		}
		apply(r)
	}
	return nil
}

// frameHead is bound to its offset, so that a value which holds a frame is not taken for one.
func frameHead(offset int64, records []byte) []byte {
	head := order.AppendUint32(order.AppendUint64(nil, uint64(len(records))), checksum(records))
	return order.AppendUint32(head, checksum(head)^uint32(offset))
}

// frameLength returns how many bytes of records follow a head, or 0 if it is none or they pass the end.
func frameLength(head []byte, offset, size int64) int64 {
	length := order.Uint64(head)
	if length == 0 || length > uint64(size-offset-frameHeadSize) || order.Uint32(head[12:]) != checksum(head[:12])^uint32(offset) {
		return 0
	}
	return int64(length)
}

// readFile applies the records of all whole frames, and returns where they end.
func readFile(file io.ReaderAt, size int64, apply func(record)) (end int64, err error) {
	in := bufio.NewReaderSize(io.NewSectionReader(file, 0, size), 64<<10)
	if err := readHeader(in); err != nil {
		return 0, err
	}
	var records bytes.Buffer
	head := make([]byte, frameHeadSize)
	for end = int64(headerSize); size-end >= frameHeadSize; end += frameHeadSize + int64(records.Len()) {
		if _, err := io.ReadFull(in, head); err != nil {
			return 0, err
		}
		records.Reset()
		if _, err := io.CopyN(&records, in, frameLength(head, end, size)); err != nil {
			return 0, err
		}
		if records.Len() == 0 || checksum(records.Bytes()) != order.Uint32(head[8:]) {
			return end, checkTorn(file, end, size)
		}
		if err := readRecords(records.Bytes(), apply); err != nil {
			return 0, fmt.Errorf("it is damaged at byte %d: %w", end, err)
		}
	}
	return end, nil
}

func readHeader(in io.Reader) error {
	header := make([]byte, headerSize)
	switch _, err := io.ReadFull(in, header); {
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return err
	case err != nil || string(header[:len(magic)]) != magic:
		return errors.New("it is not a cache file")
	}
	if version := order.Uint32(header[len(magic):]); version != formatVersion {
		return fmt.Errorf("it has format %d, and this release reads format %d", version, formatVersion)
	}
	return nil
}

// checkTorn tells a write that a crash cut short from damage. A frame is synced before
// the next is written, so only the last can be torn.
func checkTorn(file io.ReaderAt, bad, size int64) error {
	in := bufio.NewReaderSize(io.NewSectionReader(file, bad+1, size-bad-1), 64<<10)
	for offset := bad + 1; size-offset >= frameHeadSize; offset++ {
		head, err := in.Peek(frameHeadSize)
		if err != nil {
			return err
		}
		if frameLength(head, offset, size) > 0 {
			return fmt.Errorf("it is damaged at byte %d; cut it to that length to keep the earlier changes, or remove it to start empty", bad)
		}
		_, _ = in.Discard(1) // it was just peeked at
	}
	return nil
}
