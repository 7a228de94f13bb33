package parquetfile

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/parquet-go/parquet-go/format"
)

// Values are some of a column's, without the nulls.
type Values struct {
	// Numbers has booleans as 0 and 1, integers, or the bits of floats or doubles.
	Numbers []int64
	// Texts has byte arrays and INT96s. They may be kept.
	Texts []string
}

// decoder reads the values of one page.
type decoder struct {
	column   *Node
	encoding format.Encoding
	// data is what is left of plain values, or of the bytes that follow lengths.
	data              []byte
	runs              runs
	lengths, prefixes deltas
	previous          string
	dictionarySize    int
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// shared is for the bytes of a page of text, which are never written again.
func shared(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func cutLength(data []byte) (part, rest []byte, err error) {
	if len(data) < 4 || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-4) {
		return nil, nil, errShort
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}

func (d *decoder) reset(column *Node, encoding format.Encoding, data []byte, dictionarySize int) (err error) {
	*d = decoder{column: column, encoding: encoding, data: data, dictionarySize: dictionarySize}
	switch t := column.Type; {
	case len(data) == 0: // a page of nulls may have no header
		d.encoding = format.Plain
	case encoding == format.Plain && t == format.Boolean:
		d.encoding, d.runs = format.RLE, runs{width: 1, left: 8 * len(data), packed: data}
	case encoding == format.Plain:
	case encoding == plainDictionary, encoding == format.RLEDictionary:
		d.encoding, d.runs = format.RLEDictionary, runs{width: uint(data[0]), data: data[1:]}
		if d.runs.width > 32 {
			err = Damaged("a page has indexes of %d bits", d.runs.width)
		}
	case encoding == format.RLE && t == format.Boolean:
		d.runs.width = 1
		d.runs.data, _, err = cutLength(data)
	case encoding == format.DeltaBinaryPacked && (t == format.Int32 || t == format.Int64):
		err = d.lengths.reset(data)
	case encoding == format.DeltaLengthByteArray && t == format.ByteArray:
		d.data, err = d.lengths.resetBefore(data)
	case encoding == format.DeltaByteArray && t >= format.ByteArray:
		if data, err = d.prefixes.resetBefore(data); err == nil {
			d.data, err = d.lengths.resetBefore(data)
		}
	case encoding == format.ByteStreamSplit && column.width() > 0 && len(data)%column.width() == 0:
		d.encoding, d.data = format.Plain, joinStreams(data, column.width())
	default:
		err = fmt.Errorf("a Parquet page of %s has the encoding %d, which is unknown or does not suit it", t, encoding)
	}
	return err
}

// joinStreams turns all first bytes, all second bytes and so on back into plain values.
func joinStreams(data []byte, width int) []byte {
	plain, count := make([]byte, len(data)), len(data)/width
	for stream := range width {
		for i, b := range data[stream*count : (stream+1)*count] {
			plain[i*width+stream] = b
		}
	}
	return plain
}

// read replaces v with the next values. Indexes into the dictionary are numbers.
func (d *decoder) read(v *Values, count int) error {
	v.Numbers, v.Texts = v.Numbers[:0], v.Texts[:0]
	switch {
	case count == 0:
		return nil
	case d.encoding == format.Plain && d.column.HasBytes():
		v.Texts = resized(v.Texts, count)
		return d.plainTexts(v.Texts)
	case d.encoding == format.DeltaLengthByteArray, d.encoding == format.DeltaByteArray:
		v.Texts = resized(v.Texts, count)
		return d.deltaTexts(v.Texts, resized(v.Numbers, count))
	}
	v.Numbers = resized(v.Numbers, count)
	switch d.encoding {
	case format.RLEDictionary:
		return readRuns(&d.runs, v.Numbers, d.dictionarySize)
	case format.RLE:
		return readRuns(&d.runs, v.Numbers, 256) // some writers repeat 0xFF for true
	case format.DeltaBinaryPacked:
		err := d.lengths.read(v.Numbers)
		for i := 0; d.column.Type == format.Int32 && i < count; i++ {
			v.Numbers[i] = int64(int32(v.Numbers[i]))
		}
		return err
	}
	return d.plainNumbers(v.Numbers)
}

func (d *decoder) plainNumbers(out []int64) error {
	width, data := d.column.width(), d.data
	switch {
	case width == 0 || len(data)/width < len(out):
		return errShort
	case width == 4:
		for i := range out {
			out[i] = int64(int32(binary.LittleEndian.Uint32(data[4*i:])))
		}
	default:
		for i := range out {
			out[i] = int64(binary.LittleEndian.Uint64(data[8*i:]))
		}
	}
	d.data = data[width*len(out):]
	return nil
}

func (d *decoder) plainTexts(out []string) error {
	data, size := d.data, d.column.Size
	for i := range out {
		if d.column.Size == 0 {
			if len(data) < 4 {
				return errShort
			}
			size, data = int(binary.LittleEndian.Uint32(data)), data[4:]
		}
		if uint(size) > uint(len(data)) {
			return errShort
		}
		out[i], data = shared(data[:size]), data[size:]
	}
	d.data = data
	return nil
}

func (d *decoder) deltaTexts(out []string, lengths []int64) error {
	if err := d.lengths.read(lengths); err != nil {
		return err
	}
	for i, length := range lengths {
		if uint64(length) > uint64(len(d.data)) {
			return errShort
		}
		out[i], d.data = shared(d.data[:length]), d.data[length:]
	}
	if d.encoding == format.DeltaLengthByteArray {
		return nil
	}
	if err := d.prefixes.read(lengths); err != nil {
		return err
	}
	return d.addPrefixes(out, lengths)
}

// addPrefixes puts the start of each value's predecessor before it.
func (d *decoder) addPrefixes(out []string, prefixes []int64) error {
	total, last := 0, len(d.previous)
	for i, prefix := range prefixes {
		if uint64(prefix) > uint64(last) {
			return Damaged("a value has a prefix that is longer than the value before it")
		}
		if last = int(prefix) + len(out[i]); d.column.Size > 0 && last != d.column.Size {
			return Damaged("a value has %d bytes, and its column has %d", last, d.column.Size)
		}
		if total += last; total > MaxPageBytes {
			return errPageSize
		}
	}
	var joined strings.Builder
	joined.Grow(total)
	for i, prefix := range prefixes {
		start := joined.Len()
		joined.WriteString(d.previous[:prefix])
		joined.WriteString(out[i])
		d.previous = joined.String()[start:]
		out[i] = d.previous
	}
	return nil
}
