package compound

import (
	"bufio"
	"errors"
	"io"
	"math"
	"unicode/utf16"
)

const (
	writtenSector = 512
	perSector     = writtenSector / 4
)

// Write writes a compound file of one stream, whose content is the size bytes that fill writes.
// A short one is padded with zeros, which spares the file a table of small sectors.
func Write(to io.Writer, name string, size int64, fill func(io.Writer) error) error {
	if size > math.MaxInt32 {
		return errors.New("a compound file cannot hold more than 2 GB")
	}
	// The order is the stream, the directory, the allocation table, and the index of that.
	stored := uint32(max(size, miniCutoff))
	data := (stored + writtenSector - 1) / writtenSector
	var tables, indexes uint32
	for tables*perSector < data+1+tables+indexes {
		if tables++; tables > tablesInHeader+indexes*(perSector-1) {
			indexes++
		}
	}
	firstTable, firstIndex := data+1, data+1+tables

	w := bufio.NewWriter(to) // it keeps its first error for Flush
	numbers := func(all ...uint32) {
		for _, n := range all {
			_, _ = w.Write(le.AppendUint32(w.AvailableBuffer(), n))
		}
	}
	_, _ = w.WriteString(Signature)
	numbers(0, 0, 0, 0, 3<<16|0x3e, 9<<16|0xfffe, 6, 0, 0, tables, data, 0, miniCutoff, endOfChain, 0, pick(indexes > 0, firstIndex, endOfChain), indexes)
	for i := range uint32(tablesInHeader) {
		numbers(pick(i < tables, firstTable+i, none))
	}
	if err := fill(w); err != nil {
		return err
	}
	_, _ = w.Write(make([]byte, int64(data)*writtenSector-size))
	_, _ = w.Write(directory(name, stored))
	for i := range tables * perSector {
		switch {
		case i < firstTable:
			numbers(pick(i+1 < data, i+1, endOfChain))
		case i < firstIndex:
			numbers(tableSector)
		default:
			numbers(pick(i < firstIndex+indexes, indexSector, none))
		}
	}
	for index := range indexes {
		for i := range uint32(perSector - 1) {
			table := tablesInHeader + index*(perSector-1) + i
			numbers(pick(table < tables, firstTable+table, none))
		}
		numbers(pick(index+1 < indexes, firstIndex+index+1, endOfChain))
	}
	return w.Flush()
}

func pick(first bool, a, b uint32) uint32 {
	if first {
		return a
	}
	return b
}

func directory(name string, size uint32) []byte {
	b := make([]byte, writtenSector)
	for at := 0; at < len(b); at += entryBytes {
		for _, link := range []int{68, 72, 76} {
			le.PutUint32(b[at+link:], none)
		}
	}
	put := func(entry []byte, name string, kind byte, first, size uint32) {
		units := utf16.Encode([]rune(name))
		for i, unit := range units {
			le.PutUint16(entry[2*i:], unit)
		}
		le.PutUint16(entry[64:], uint16(2*len(units)+2))
		entry[66], entry[67] = kind, 1 // black, in the directory's tree
		le.PutUint32(entry[116:], first)
		le.PutUint32(entry[120:], size)
	}
	put(b, "Root Entry", rootEntry, endOfChain, 0)
	le.PutUint32(b[76:], 1)
	put(b[entryBytes:], name, streamEntry, 0, size)
	return b
}
