// Package journal is the log that is both write-ahead log and provenance: its
// files, its records, and the loop that makes them durable.
// docs/formats/journal.md has the diagrams.
package journal

import (
	"encoding/binary"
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
	Offset int64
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
