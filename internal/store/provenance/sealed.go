package provenance

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"

	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/vfs"
	"runnel.example/runnel/internal/store/wire"
)

// sealed is an open sealed segment, on disk or in memory. It is for one goroutine.
type sealed struct {
	path string
	data io.ReaderAt
	size uint64
	*summary
	*index

	filters       [stripes][]byte
	packed, plain []byte
}

// openSealed reads a sealed file's summary. The result must be closed.
func openSealed(fs vfs.FS, dir string, number uint64) (*sealed, error) {
	path := sealedPath(dir, number)
	f, err := fs.Open(path)
	if err != nil {
		return nil, err
	}
	size, err := f.Size()
	s := &sealed{path: path, data: f, size: uint64(size)}
	if err == nil {
		err = s.readSummary(number)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *sealed) close() {
	if f, ok := s.data.(io.Closer); ok {
		_ = f.Close() // it was only read
	}
}

func (s *sealed) damage(offset uint64, reason string) error {
	return &journal.DamageError{Path: s.path, Offset: int64(min(offset, s.size)), Reason: reason}
}

func (s *sealed) readAt(buf []byte, offset uint64) error {
	if n, err := s.data.ReadAt(buf, int64(offset)); n < len(buf) {
		return fmt.Errorf("read %s: %w", s.path, err)
	}
	return nil
}

// read returns an extent, in buf if it fits.
func (s *sealed) read(buf []byte, e extent, what string) ([]byte, error) {
	if e.offset > s.size || e.length > s.size-e.offset {
		return nil, s.damage(e.offset, what+" lies outside the file")
	}
	buf = slices.Grow(buf[:0], int(e.length))[:e.length]
	if err := s.readAt(buf, e.offset); err != nil {
		return nil, err
	}
	if wire.Checksum(buf) != e.checksum {
		return nil, s.damage(e.offset, "the checksum of "+what+" is wrong")
	}
	return buf, nil
}

func (s *sealed) readSummary(number uint64) error {
	if s.size < headerSize+trailerSize {
		return s.damage(0, "it is too short")
	}
	le, header, trailer := binary.LittleEndian, make([]byte, headerSize), make([]byte, trailerSize)
	if err := s.readAt(header, 0); err != nil {
		return err
	}
	if string(header[:8]) != magic || le.Uint32(header[12:]) != wire.Checksum(header[:12]) {
		return s.damage(0, "its header does not read")
	}
	if found := le.Uint32(header[8:]); found != version {
		return fmt.Errorf("%s has format version %d, and this release reads version %d", s.path, found, version)
	}
	if err := s.readAt(trailer, s.size-trailerSize); err != nil {
		return err
	}
	length := uint64(le.Uint32(trailer))
	e := extent{s.size - trailerSize - length, length, le.Uint32(trailer[4:])}
	data, err := s.read(nil, e, "the summary")
	if err != nil {
		return err
	}
	d := wire.NewDecoder(data)
	if s.summary = decodeSummary(d); d.Err() != nil || s.number != number {
		return s.damage(e.offset, "the summary is not this segment's")
	}
	return nil
}

func (s *sealed) readIndex() error {
	data, err := s.read(nil, s.summary.index, "the index")
	if err != nil {
		return err
	}
	d := wire.NewDecoder(data)
	if s.index = decodeIndex(d); d.Err() != nil {
		return s.damage(s.summary.index.offset, "the index does not read")
	}
	return nil
}

// mayHold asks a block's filter. One that does not read says yes, which costs
// only time.
func (s *sealed) mayHold(b *block, k key) bool {
	stripe := &s.filters[k.stripe()]
	if *stripe == nil {
		data, err := s.read(nil, s.stripes[k.stripe()], "a filter")
		if *stripe = data; err != nil {
			*stripe = []byte{}
		}
	}
	return len(*stripe) == 0 || k.mayBeIn((*stripe)[b.filter*wordSize:][:b.words*wordSize])
}

// records decodes a block's records into r in turn, until visit returns false.
func (s *sealed) records(b *block, r *record, visit func() bool) (more bool, err error) {
	if s.packed, err = s.read(s.packed, b.extent, "a block"); err != nil {
		return true, err
	}
	if s.plain, err = s2.Decode(s.plain[:cap(s.plain)], s.packed); err != nil {
		return true, s.damage(b.offset, "a block does not decompress")
	}
	for d := wire.NewDecoder(s.plain); d.Len() > 0; {
		if r.decode(d.Uint(), d.Bytes()) != nil {
			return true, s.damage(b.offset, "a record does not read")
		}
		if r.component = s.component(r.Component, r.seq); !visit() {
			return false, nil
		}
	}
	return true, nil
}
