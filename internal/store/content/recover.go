package content

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"runnel.example/runnel/internal/store/vfs"
	"runnel.example/runnel/internal/store/wire"
)

// idsPerStart is skipped at each start. That is more files than one journal
// segment can have made, so provenance never finds an id used twice.
const idsPerStart = 1 << 24

// AppendCheckpoint appends the references to every block.
func (s *Store) AppendCheckpoint(dst []byte) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	dst = wire.AppendUint(dst, s.lastID)
	for _, f := range s.files {
		refs := f.refs[:f.lastLive()+1]
		if len(refs) == 0 {
			continue
		}
		dst = wire.AppendUint(wire.AppendUint(dst, f.id), uint64(len(refs)))
		for _, count := range refs {
			dst = wire.AppendUint(dst, uint64(count))
		}
	}
	return append(dst, 0)
}

// DecodeCheckpoint restores what [Store.AppendCheckpoint] wrote.
func (s *Store) DecodeCheckpoint(d *wire.Decoder) {
	s.lastID = max(s.lastID, d.Uint()+idsPerStart)
	for id := d.Uint(); id != 0; id = d.Uint() {
		f := s.entry(id)
		f.refs = make([]int32, d.Count())
		for block := range f.refs {
			f.refs[block] = int32(d.Uint())
		}
	}
}

// Restore writes again the content that rode in the journal, given the bodies of
// its frames, and syncs it. What the page cache holds proves nothing: a failed
// sync leaves pages there that the disk never got.
func (s *Store) Restore(frames [][]byte) (err error) {
	handles := map[uint64]vfs.File{}
	defer func() {
		for _, handle := range handles {
			err = errors.Join(err, handle.Sync(), handle.Close())
		}
	}()
	for _, frame := range frames {
		d := wire.NewDecoder(frame)
		id, offset, data := d.Uint(), int64(d.Uint()), d.Bytes()
		if d.Err() != nil || offset < 0 {
			return wire.ErrMalformed
		}
		f := s.files[id]
		if f == nil || f.path == "" {
			continue // the archive has dropped it
		}
		if handles[id] == nil {
			handle, err := s.opts.FS.Edit(f.path)
			if err != nil {
				return err
			}
			handles[id] = handle
		}
		if _, err := handles[id].WriteAt(data, offset); err != nil {
			return err
		}
		f.size = max(f.size, offset+int64(len(data)))
	}
	return nil
}

// Verify ends recovery. It fails if a file that FlowFiles refer to is missing or short.
func (s *Store) Verify() error {
	for _, id := range slices.Sorted(maps.Keys(s.files)) {
		f := s.files[id]
		f.released = 0 // all that recovery has read is durable
		switch live := f.lastLive(); {
		case live >= 0 && f.path == "":
			return fmt.Errorf("the content file %s is in none of %q, and queued FlowFiles need it", vfs.NumberedName(id, suffix), s.opts.Volumes)
		case live >= 0 && f.size <= blockStart(live):
			return fmt.Errorf("%s has been cut short, and queued FlowFiles need the rest", f.path)
		case f.path == "":
			delete(s.files, id)
		case f.holed:
			s.readHoles(f)
		}
	}
	return nil
}

// Empty reports whether there are no content files.
func (s *Store) Empty() bool { return len(s.files) == 0 }
