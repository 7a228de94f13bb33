// Package compound reads and writes Microsoft's compound files (MS-CFB), which hold XLS
// workbooks and encrypted XLSX ones.
package compound

import (
	"encoding/binary"
	"errors"
	"io"
	"sort"
	"strings"
	"unicode/utf16"
)

// Signature is how a compound file starts.
const Signature = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

const (
	headerBytes, entryBytes = 512, 128
	// The header lists this many sectors of the allocation table itself.
	tablesInHeader = 109
	// A stream under miniCutoff bytes lies in small sectors within the root's stream.
	miniCutoff, miniSector = 4096, 64

	indexSector, tableSector, endOfChain, none = 0xfffffffc, 0xfffffffd, 0xfffffffe, 0xffffffff
	streamEntry, rootEntry                     = 2, 5
)

var (
	le = binary.LittleEndian

	errDamaged = errors.New("the compound file is damaged or cut short")
	// ErrNoStream is for a name that the file lacks.
	ErrNoStream = errors.New("no such stream")
)

// File is an open compound file.
type File struct {
	sectors   space
	header    [headerBytes]byte
	directory []byte
}

// space is sectors, and the table that has the one after each.
type space struct {
	content      io.ReaderAt
	size, sector int64
	next         []uint32
}

// Open reads the allocation table, which is under 1% of the file, and the directory.
func Open(content io.ReaderAt, size int64) (*File, error) {
	f := new(File)
	if err := readFull(content, f.header[:], 0); err != nil {
		return nil, err
	}
	shift := le.Uint16(f.header[30:])
	if shift != 9 && shift != 12 {
		return nil, errDamaged
	}
	sector := int64(1) << shift
	f.sectors = space{content: io.NewSectionReader(content, sector, size-sector), size: size - sector, sector: sector}
	if err := f.readTable(); err != nil {
		return nil, err
	}
	var err error
	if f.directory, err = f.sectors.all(le.Uint32(f.header[48:])); err == nil && len(f.directory) < entryBytes {
		err = errDamaged
	}
	return f, err
}

func readFull(r io.ReaderAt, b []byte, offset int64) error {
	switch n, err := r.ReadAt(b, offset); {
	case n == len(b):
		return nil
	case errors.Is(err, io.EOF):
		return errDamaged
	default:
		return err
	}
}

func appendNumbers(to []uint32, b []byte) []uint32 {
	for ; len(b) >= 4; b = b[4:] {
		to = append(to, le.Uint32(b))
	}
	return to
}

func (f *File) readTable() error {
	s := &f.sectors
	// No more is read than covers the file, whatever the header claims.
	count := int(min(int64(le.Uint32(f.header[44:])), s.size/s.sector/(s.sector/4)+1))
	places, buffer := appendNumbers(nil, f.header[76:]), make([]byte, s.sector)
	for next := le.Uint32(f.header[68:]); len(places) < count; next = le.Uint32(buffer[s.sector-4:]) {
		if err := readFull(s.content, buffer, int64(next)*s.sector); err != nil {
			return err
		}
		places = appendNumbers(places, buffer[:s.sector-4])
	}
	for _, place := range places[:max(count, 0)] {
		if err := readFull(s.content, buffer, int64(place)*s.sector); err != nil {
			return err
		}
		s.next = appendNumbers(s.next, buffer)
	}
	return nil
}

// chain returns the stream that starts at a sector, and the size of all its sectors.
func (s *space) chain(first uint32) (*stream, int64, error) {
	out, size := &stream{content: s.content}, int64(0)
	for at, expected := first, uint32(none); at != endOfChain; at = s.next[at] {
		// A chain that is longer than the file is a loop.
		if int64(at) >= int64(len(s.next)) || size >= s.size || int64(at)*s.sector >= s.size {
			return nil, 0, errDamaged
		}
		if at != expected {
			out.runs = append(out.runs, run{start: size, place: int64(at) * s.sector})
		}
		size, expected = size+s.sector, at+1
		out.runs[len(out.runs)-1].end = size
	}
	return out, size, nil
}

// all reads one of the file's own structures.
func (s *space) all(first uint32) ([]byte, error) {
	const limit = 64 << 20
	chain, size, err := s.chain(first)
	if err != nil || size > limit {
		return nil, errDamaged
	}
	b := make([]byte, size)
	return b, readFull(chain, b, 0)
}

// Stream returns a stream at the top of the file. Those further down belong to embedded documents.
func (f *File) Stream(name string) (*io.SectionReader, error) {
	entry := f.find(name)
	if entry == nil {
		return nil, ErrNoStream
	}
	from, size := &f.sectors, int64(le.Uint32(entry[120:]))
	if f.sectors.sector > headerBytes { // the older version may have rubbish in the upper half
		size = int64(le.Uint64(entry[120:]) &^ (1 << 63))
	}
	if size < miniCutoff {
		root, rootSize, err := f.sectors.chain(le.Uint32(f.directory[116:]))
		if err != nil {
			return nil, err
		}
		table, err := f.sectors.all(le.Uint32(f.header[60:]))
		if err != nil {
			return nil, err
		}
		from = &space{content: root, size: rootSize, sector: miniSector, next: appendNumbers(nil, table)}
	}
	chain, room, err := from.chain(le.Uint32(entry[116:]))
	if err != nil || size > room {
		return nil, errDamaged
	}
	return io.NewSectionReader(chain, 0, size), nil
}

func (f *File) find(name string) []byte {
	waiting := []uint32{le.Uint32(f.directory[76:])}
	for steps := 2*len(f.directory)/entryBytes + 1; len(waiting) > 0 && steps > 0; steps-- {
		at := int64(waiting[0]) * entryBytes
		if waiting = waiting[1:]; at >= int64(len(f.directory)) {
			continue
		}
		entry := f.directory[at : at+entryBytes]
		var units []uint16
		for i := 0; i < 64 && le.Uint16(entry[i:]) != 0; i += 2 {
			units = append(units, le.Uint16(entry[i:]))
		}
		if entry[66] == streamEntry && strings.EqualFold(string(utf16.Decode(units)), name) {
			return entry
		}
		waiting = append(waiting, le.Uint32(entry[68:]), le.Uint32(entry[72:]))
	}
	return nil
}

// stream is runs of adjacent sectors.
type stream struct {
	content io.ReaderAt
	runs    []run
}

// run says at which place the stream's bytes from start to end are.
type run struct{ start, end, place int64 }

func (s *stream) ReadAt(b []byte, offset int64) (n int, err error) {
	for i := sort.Search(len(s.runs), func(i int) bool { return s.runs[i].end > offset }); n < len(b); i++ {
		if i == len(s.runs) {
			return n, io.EOF
		}
		r := s.runs[i]
		part := int(min(int64(len(b)-n), r.end-offset))
		if err := readFull(s.content, b[n:n+part], r.place+offset-r.start); err != nil {
			return n, err
		}
		n, offset = n+part, r.end
	}
	return n, nil
}
