package provenance

import (
	"context"
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/s2"

	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/vfs"
	"runnel.example/runnel/internal/store/wire"
)

// Sealer is the work of sealing without the Keeper's goroutine.
type Sealer struct{ sealer }

func (s *Sealer) Seal(raw vfs.File, number uint64, out io.Writer) error {
	size, err := raw.Size()
	if err == nil {
		_, err = s.seal(context.Background(), journal.Source{ReaderAt: raw, Size: size, Path: "raw", Segment: number}, out)
	}
	return err
}

// Parts is a sealed file of one block, taken apart.
type Parts struct{ Block, Index, Summary []byte }

// Split takes a sealed file apart, leaving out the extents that Assemble writes.
func Split(fs vfs.FS, dir string, number uint64) (Parts, error) {
	s, err := openSealed(fs, dir, number)
	if err != nil {
		return Parts{}, err
	}
	defer s.close()
	if err := s.readIndex(); err != nil {
		return Parts{}, err
	}
	b := &s.blocks[0]
	_, err = s.records(b, new(record), func() bool { return true })
	s.number = 1
	summary := s.append(nil)
	return Parts{s.plain, wire.AppendUint(b.bounds.append(nil), 1), summary[:len(summary)-len(s.summary.index.append(nil))]}, err
}

// Assemble makes a sealed file whose checksums are right, whatever its parts hold.
func (p Parts) Assemble() []byte {
	file := appendHeader(nil)
	put := func(data []byte) extent {
		file = append(file, data...)
		return extent{uint64(len(file) - len(data)), uint64(len(data)), wire.Checksum(data)}
	}
	var index []byte
	for range stripes {
		index = put(binary.LittleEndian.AppendUint64(nil, ^uint64(0))).append(index)
	}
	index = append(put(s2.Encode(nil, p.Block)).append(wire.AppendUint(index, 1)), p.Index...) //nolint:staticcheck // as in endBlock
	summary := put(put(index).append(append([]byte{}, p.Summary...)))
	return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(file, uint32(summary.length)), summary.checksum)
}
