// Package journal is the log that is both write-ahead log and provenance: its
// files, its records, and the loop that makes them durable.
// docs/formats/journal.md has the diagrams.
package journal

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"

	"runnel.example/runnel/internal/store/vfs"
	"runnel.example/runnel/internal/store/wire"
)

const (
	suffix  = ".journal"
	version = 1

	fileMagic      = "RUNNEL-J"
	fileHeaderSize = 16
	cutMagic       = "\xffCUT"
	cutHeaderSize  = 48
)

// Kind is what a frame holds.
type Kind byte

// The kinds of frame.
const (
	// Checkpoint is the store's state at the start of the segment. It comes first.
	Checkpoint Kind = iota + 1
	// Commit is a [Record] that happened.
	Commit
	// Part is a [Record] of a large commit. It happened only if an End frame of
	// the same Record.Large follows, here or in a later segment. Recovery needs
	// neither: the End frame shares a cut with a checkpoint that holds the result.
	Part
	// End holds the Record.Large of a large commit, as a uvarint.
	End
	// Content is bytes of a content file that was not synced for this cut.
	Content
)

// Frame is one item of a segment.
type Frame struct {
	Kind Kind
	// Seq is the first of the Count positions that the frame takes. The operations
	// of a record have one each, and the record itself has the last.
	Seq, Count uint64
	Body       []byte
}

// Path is the path of a segment.
func Path(dir string, segment uint64) string {
	return filepath.Join(dir, vfs.NumberedName(segment, suffix))
}

// Segment returns the number of the segment with that file name.
func Segment(name string) (uint64, bool) { return vfs.Number(name, suffix) }

// DamageError reports data that was once durable and no longer reads.
type DamageError struct {
	Path   string
	Offset int
	Reason string
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("%s is damaged at byte %d: %s", e.Path, e.Offset, e.Reason)
}

func appendFileHeader(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint32(append(dst, fileMagic...), version)
	return binary.LittleEndian.AppendUint32(dst, wire.Checksum(dst[len(dst)-12:]))
}

func appendFrame(dst []byte, f Frame) []byte {
	return wire.AppendString(wire.AppendUint(append(dst, byte(f.Kind)), f.Count), f.Body)
}

// sealCut fills in the header at the start of cut. offset is where the cut will
// lie, and so also how much of the segment was synced before it was written.
func sealCut(cut []byte, segment uint64, offset int64, firstSeq uint64) {
	le, payload := binary.LittleEndian, cut[cutHeaderSize:]
	header := le.AppendUint32(append(cut[:0], cutMagic...), 0) // flags: compression, encryption
	header = le.AppendUint64(header, segment)
	header = le.AppendUint64(header, uint64(offset))
	header = le.AppendUint64(header, firstSeq)
	header = le.AppendUint64(header, uint64(len(payload)))
	header = le.AppendUint32(header, wire.Checksum(payload))
	le.AppendUint32(header, wire.Checksum(header))
}

// cutHeaderAt reports whether the header of a cut of this segment lies at offset.
func cutHeaderAt(data []byte, segment uint64, offset int) bool {
	if len(data)-offset < cutHeaderSize {
		return false
	}
	le, header := binary.LittleEndian, data[offset:]
	return string(header[:4]) == cutMagic && le.Uint32(header[44:]) == wire.Checksum(header[:44]) &&
		le.Uint64(header[8:]) == segment && le.Uint64(header[16:]) == uint64(offset)
}

// cutAt returns the payload of the whole cut at offset.
func cutAt(data []byte, segment uint64, offset int) (payload []byte, firstSeq uint64, ok bool) {
	if !cutHeaderAt(data, segment, offset) {
		return nil, 0, false
	}
	le, header, rest := binary.LittleEndian, data[offset:], data[offset+cutHeaderSize:]
	length := le.Uint64(header[32:])
	if length > uint64(len(rest)) || le.Uint32(header[40:]) != wire.Checksum(rest[:length]) {
		return nil, 0, false
	}
	return rest[:length], le.Uint64(header[24:]), true
}

// Scan visits the frames in the bytes of a segment, and returns how many of the
// bytes are whole. A cut is written only after all before it was synced, so a bad
// last cut is a torn write and ends the scan, while a bad cut with another after
// it is a [DamageError]. Frame bodies share data's memory.
func Scan(path string, segment uint64, data []byte, visit func(Frame) error) (whole int, err error) {
	if len(data) < fileHeaderSize || string(data[:8]) != fileMagic ||
		binary.LittleEndian.Uint32(data[12:]) != wire.Checksum(data[:12]) {
		return 0, checkTorn(path, segment, data, fileHeaderSize)
	}
	if found := binary.LittleEndian.Uint32(data[8:]); found != version {
		return 0, fmt.Errorf("%s has format version %d, and this release reads version %d", path, found, version)
	}
	for offset := fileHeaderSize; ; offset = whole {
		payload, seq, ok := cutAt(data, segment, offset)
		if !ok {
			return whole, checkTorn(path, segment, data, offset)
		}
		if err := scanFrames(payload, seq, visit); errors.Is(err, wire.ErrMalformed) {
			return whole, &DamageError{Path: path, Offset: offset, Reason: err.Error()}
		} else if err != nil {
			return whole, err
		}
		whole = offset + cutHeaderSize + len(payload)
	}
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

func checkTorn(path string, segment uint64, data []byte, bad int) error {
	for at := bad + 1; at < len(data); at++ {
		skip := bytes.Index(data[at:], []byte(cutMagic))
		if skip < 0 {
			break
		}
		if at += skip; cutHeaderAt(data, segment, at) {
			return &DamageError{Path: path, Offset: bad, Reason: "the checksum is wrong, and later commits show that this part was synced"}
		}
	}
	return nil
}
