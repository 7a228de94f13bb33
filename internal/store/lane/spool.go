package lane

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/vfs"
	"runnel.example/runnel/internal/store/wire"
)

// docs/formats/runs.md has the diagram.
const (
	runSuffix       = ".run"
	runHeader       = "RUNNEL-Q\x01\x00\x00\x00"
	blockHeaderSize = 8
	blockFiles      = 256
	blockBytes      = 256 << 10

	// A lane spills at this many bytes of attributes, however few its FlowFiles.
	spillWeight = 32 << 20
	// Once all lanes together hold crowded times the spill size, each spills at
	// a crowdedShare of it.
	crowded, crowdedShare = 8, 32
)

// run is a position in a run file.
type run struct {
	id     uint64
	next   []*flowfile.FlowFile // never empty, and never written to
	offset int64                // of the block after next
	unread int64                // FlowFiles from offset on
}

func (r *run) len() int64 { return int64(len(r.next)) + r.unread }

// Spool is the directory of runs that a store's lanes share.
type Spool struct {
	fs      vfs.FS
	dir     string
	spillAt int
	failed  func(error)

	lastID   atomic.Uint64
	resident atomic.Int64

	mu       sync.Mutex
	retired  []uint64
	leftover map[uint64]bool // found at the start, and not named by the checkpoint so far
}

// OpenSpool opens the directory. A lane spills at spillAt FlowFiles, and tells
// failed when it cannot.
func OpenSpool(fs vfs.FS, dir string, spillAt int, failed func(error)) (*Spool, error) {
	if err := fs.MakeDir(dir); err != nil {
		return nil, err
	}
	entries, err := fs.List(dir)
	if err != nil {
		return nil, err
	}
	s := &Spool{fs: fs, dir: dir, spillAt: spillAt, failed: failed, leftover: map[uint64]bool{}}
	for _, e := range entries {
		if id, ok := vfs.Number(e.Name, runSuffix); ok {
			s.leftover[id] = true
			s.lastID.Store(id)
		}
	}
	return s, nil
}

// NewLane returns an empty lane.
func (s *Spool) NewLane(order Order) *Lane { return &Lane{spool: s, order: order} }

func (s *Spool) path(id uint64) string { return filepath.Join(s.dir, vfs.NumberedName(id, runSuffix)) }

// Crowded reports whether all lanes together hold so much that Settle spills small ones.
func (s *Spool) Crowded() bool { return s.resident.Load() >= int64(crowded*s.spillAt) }

func (s *Spool) mustSpill(resident, weight int) bool {
	return resident >= s.spillAt || resident > 1 && weight >= spillWeight || resident > s.spillAt/crowdedShare && s.Crowded()
}

// write makes a run of sorted FlowFiles. The first stays in memory as its head.
func (s *Spool) write(files []*flowfile.FlowFile) (*run, error) {
	r := &run{id: s.lastID.Add(1), next: []*flowfile.FlowFile{files[0]}, offset: int64(len(runHeader)), unread: int64(len(files) - 1)}
	f, err := s.fs.Create(s.path(r.id))
	if err == nil {
		err = errors.Join(writeRun(f, files[1:]), f.Close())
	}
	if err == nil {
		err = s.fs.SyncDir(s.dir)
	}
	if err != nil {
		_ = s.fs.Remove(s.path(r.id)) // if it stays, the next start removes it
		s.failed(err)
		return nil, err
	}
	return r, nil
}

func writeRun(f vfs.File, files []*flowfile.FlowFile) error {
	data, offset := []byte(runHeader), int64(0)
	for {
		if len(files) > 0 {
			data, files = appendBlock(data, files)
		}
		if len(data) < blockBytes && len(files) > 0 {
			continue
		}
		if _, err := f.WriteAt(data, offset); err != nil {
			return err
		}
		if len(files) == 0 {
			return f.Sync()
		}
		data, offset = data[:0], offset+int64(len(data))
	}
}

func appendBlock(dst []byte, files []*flowfile.FlowFile) ([]byte, []*flowfile.FlowFile) {
	var codec flowfile.Codec
	start := len(dst) + blockHeaderSize
	dst = append(dst, make([]byte, blockHeaderSize)...)
	for n := 0; n < blockFiles && len(files) > 0 && (n < 2 || len(dst)-start < blockBytes); n++ {
		dst, files = codec.Append(dst, files[0]), files[1:]
	}
	binary.LittleEndian.PutUint32(dst[start-8:], uint32(len(dst)-start))
	binary.LittleEndian.PutUint32(dst[start-4:], wire.Checksum(dst[start:]))
	return dst, files
}

// readBlock replaces r.next with the run's next block.
func (s *Spool) readBlock(r *run) error {
	f, err := s.fs.Open(s.path(r.id))
	if err != nil {
		return err
	}
	defer f.Close()
	body, err := readBody(f, r.offset)
	if err != nil {
		return fmt.Errorf("%s is damaged at byte %d: %w", s.path(r.id), r.offset, err)
	}
	var codec flowfile.Codec
	files, d := make([]*flowfile.FlowFile, 0, blockFiles), wire.NewDecoder(body)
	for d.Len() > 0 {
		files = append(files, new(flowfile.FlowFile))
		codec.Decode(d, files[len(files)-1])
	}
	if d.Err() != nil || len(files) == 0 || int64(len(files)) > r.unread {
		return fmt.Errorf("%s is damaged at byte %d: %w", s.path(r.id), r.offset, wire.ErrMalformed)
	}
	r.next, r.offset, r.unread = files, r.offset+int64(blockHeaderSize+len(body)), r.unread-int64(len(files))
	return nil
}

func readBody(f vfs.File, offset int64) ([]byte, error) {
	const largestBlock = 1 << 28
	if offset == int64(len(runHeader)) {
		found := make([]byte, offset)
		if _, err := f.ReadAt(found, 0); err != nil || string(found) != runHeader {
			return nil, cmp.Or(err, errors.New("it is not a run of a version that this release reads"))
		}
	}
	var header [blockHeaderSize]byte
	if _, err := f.ReadAt(header[:], offset); err != nil {
		return nil, err
	}
	body := make([]byte, min(binary.LittleEndian.Uint32(header[:]), largestBlock))
	if n, err := f.ReadAt(body, offset+blockHeaderSize); n < len(body) {
		return nil, err
	}
	if wire.Checksum(body) != binary.LittleEndian.Uint32(header[4:]) {
		return nil, errors.New("the checksum is wrong")
	}
	return body, nil
}

func (s *Spool) retire(id uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.retired = append(s.retired, id)
}

// Retired returns the runs that no lane has any more, and forgets them. Remove
// them once a checkpoint taken at the same moment is durable.
func (s *Spool) Retired() []uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	retired := s.retired
	for id := range s.leftover {
		retired = append(retired, id)
	}
	s.retired, s.leftover = nil, nil
	return retired
}

// Remove deletes runs. One that cannot be deleted is retired again.
func (s *Spool) Remove(ids []uint64) {
	for _, id := range ids {
		if err := s.fs.Remove(s.path(id)); err != nil && !errors.Is(err, os.ErrNotExist) {
			s.retire(id)
		}
	}
}
