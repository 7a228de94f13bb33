package journal

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"runnel.example/runnel/internal/store/wire"
)

// Source is the bytes of a segment.
type Source struct {
	io.ReaderAt
	Size    int64
	Path    string
	Segment uint64
}

// Scanner reads segments a cut at a time, and reuses its memory.
type Scanner struct {
	source Source
	buffer []byte
}

// Scan visits the frames of a segment, and returns how many of its bytes are whole.
// A cut is written only after all before it was synced, so a bad last cut is a torn
// write and ends the scan, while a bad cut with another after it is a [DamageError].
// A frame's body is valid until visit returns.
func (s *Scanner) Scan(source Source, visit func(Frame) error) (whole int64, err error) {
	return s.Resume(source, 0, visit)
}

// Resume is Scan from where an earlier one found the whole bytes to end.
func (s *Scanner) Resume(source Source, whole int64, visit func(Frame) error) (int64, error) {
	s.source = source
	header, err := s.read(0, fileHeaderSize)
	if err != nil {
		return 0, err
	}
	if header == nil || string(header[:8]) != fileMagic || binary.LittleEndian.Uint32(header[12:]) != wire.Checksum(header[:12]) {
		return 0, s.checkTorn(fileHeaderSize)
	}
	if found := binary.LittleEndian.Uint32(header[8:]); found != version {
		return 0, fmt.Errorf("%s has format version %d, and this release reads version %d", source.Path, found, version)
	}
	for offset := max(whole, fileHeaderSize); ; offset = whole {
		payload, seq, err := s.cutAt(offset)
		if err != nil {
			return whole, err
		}
		if payload == nil {
			return whole, s.checkTorn(offset)
		}
		if err := scanFrames(payload, seq, visit); errors.Is(err, wire.ErrMalformed) {
			return whole, &DamageError{Path: source.Path, Offset: offset, Reason: err.Error()}
		} else if err != nil {
			return whole, err
		}
		whole = offset + cutHeaderSize + int64(len(payload))
	}
}

// read returns nil if the segment ends first.
func (s *Scanner) read(offset int64, length uint64) ([]byte, error) {
	if offset > s.source.Size || length > uint64(s.source.Size-offset) {
		return nil, nil
	}
	s.buffer = slices.Grow(s.buffer[:0], int(length))[:length]
	if n, err := s.source.ReadAt(s.buffer, offset); n < len(s.buffer) {
		return nil, fmt.Errorf("read %s: %w", s.source.Path, err)
	}
	return s.buffer, nil
}

// isCutHeader reports whether data starts with the header of this segment's cut at offset.
func (s *Scanner) isCutHeader(data []byte, offset int64) bool {
	le := binary.LittleEndian
	return len(data) >= cutHeaderSize && string(data[:4]) == cutMagic && le.Uint32(data[44:]) == wire.Checksum(data[:44]) &&
		le.Uint64(data[8:]) == s.source.Segment && le.Uint64(data[16:]) == uint64(offset)
}

// cutAt returns the payload of the cut at offset, or nil if it is not whole.
func (s *Scanner) cutAt(offset int64) (payload []byte, firstSeq uint64, err error) {
	header, err := s.read(offset, cutHeaderSize)
	if !s.isCutHeader(header, offset) {
		return nil, 0, err
	}
	le := binary.LittleEndian
	if flags := le.Uint32(header[4:]); flags != 0 {
		return nil, 0, fmt.Errorf("%s uses features (%#x) of a later release", s.source.Path, flags)
	}
	firstSeq, checksum := le.Uint64(header[24:]), le.Uint32(header[40:])
	if payload, err = s.read(offset+cutHeaderSize, le.Uint64(header[32:])); checksum != wire.Checksum(payload) {
		return nil, 0, err
	}
	return payload, firstSeq, err
}

func scanFrames(payload []byte, seq uint64, visit func(Frame) error) error {
	d := wire.NewDecoder(payload)
	for d.Len() > 0 {
		f := Frame{Kind: Kind(d.Uint()), Seq: seq, Count: d.Uint(), Body: d.Bytes()}
		if d.Err() != nil {
			return d.Err()
		}
		if err := visit(f); err != nil {
			return err
		}
		seq += f.Count
	}
	return nil
}

func (s *Scanner) checkTorn(bad int64) error {
	rest, err := s.read(bad, uint64(max(0, s.source.Size-bad)))
	for at := 1; at < len(rest); at++ {
		skip := bytes.Index(rest[at:], []byte(cutMagic))
		if skip < 0 {
			break
		}
		if at += skip; s.isCutHeader(rest[at:], bad+int64(at)) {
			return &DamageError{Path: s.source.Path, Offset: bad, Reason: "the checksum is wrong, and later commits show that this part was synced"}
		}
	}
	return err
}
