package content

// A hole reads as zeros, and provenance remembers claims for longer than the archive
// keeps them. So a file's holes are listed beside it, durably, before they are made.
// A list that does not read stands for every block that is dead at the start, which
// makes an empty one enough on a full disk.

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"runnel.example/runnel/internal/store/vfs"
	"runnel.example/runnel/internal/store/wire"
)

const holesSuffix = ".holes1"

// fate is what the archive has done with a block.
type fate byte

const (
	intact fate = iota
	// condemned blocks may be holes already, and can never be read or used again.
	condemned
	punched
)

func (f *file) fate(block int) fate {
	if block >= len(f.fates) {
		return intact
	}
	return f.fates[block]
}

func (f *file) setFate(e extent, to fate) {
	f.fates = append(f.fates, make([]fate, max(0, e.end-len(f.fates)))...)
	for block := e.first; block < e.end; block++ {
		f.fates[block] = to
	}
}

func (f *file) holesPath() string { return strings.TrimSuffix(f.path, suffix) + holesSuffix }

func (f *file) encodeHoles() []byte {
	list := make([]byte, len(f.fates), len(f.fates)+4)
	for block, fate := range f.fates {
		list[block] = byte(min(fate, condemned))
	}
	return binary.LittleEndian.AppendUint32(list, wire.Checksum(list))
}

func (s *Store) writeHoles(f *file, list []byte) error {
	handle, err := s.opts.FS.Create(f.holesPath())
	if err != nil {
		return err
	}
	if _, err = handle.WriteAt(list, 0); err == nil || vfs.IsFull(err) {
		err = handle.Sync()
	}
	if err = errors.Join(err, handle.Close()); err != nil {
		return err
	}
	return s.syncName(f)
}

// readHoles needs the references to be restored.
func (s *Store) readHoles(f *file) {
	data, _ := vfs.ReadFile(s.opts.FS, f.holesPath()) // one that fails is one that does not read
	if n := len(data) - 4; n > 0 && binary.LittleEndian.Uint32(data[n:]) == wire.Checksum(data[:n]) {
		f.fates = make([]fate, n)
		for block := range f.fates {
			f.fates[block] = min(fate(data[block]), condemned)
		}
		return
	}
	for _, e := range f.archived(nil) {
		f.setFate(e, condemned)
	}
}

// removeHoles deletes the list of a file that has been deleted, once a power cut
// cannot bring that back without it.
func (s *Store) removeHoles(path string) error {
	if err := s.opts.FS.SyncDir(filepath.Dir(path)); err != nil {
		return err
	}
	if err := s.opts.FS.Remove(path); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}
