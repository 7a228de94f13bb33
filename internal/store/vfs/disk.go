package vfs

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// sectorSize is the unit that a power cut keeps or loses whole.
const sectorSize = 512

// Op is a kind of call, as a [Fault] sees it.
type Op string

// The calls that a Fault can fail.
const (
	OpCreate  Op = "create"
	OpOpen    Op = "open"
	OpRead    Op = "read"
	OpWrite   Op = "write"
	OpSync    Op = "sync"
	OpSyncDir Op = "syncdir"
	OpRemove  Op = "remove"
	OpRename  Op = "rename"
	OpPunch   Op = "punch"
	OpList    Op = "list"
)

// Fault is asked before each call, and fails it by returning an error.
type Fault func(op Op, path string) error

var (
	// ErrKilled fails every call of a killed process. A Fault that returns it
	// kills the process at that call.
	ErrKilled = errors.New("the process was killed")
	// ErrSkip, from a Fault, makes a sync report success and do nothing.
	ErrSkip = errors.New("skip this sync")
)

// Disk is a disk and its page cache, in memory. Like Linux, it forgets that pages
// were dirty when their sync fails, so they read back well until the power goes.
type Disk struct {
	mu       sync.Mutex
	names    map[string]*inode // as processes see them
	durable  map[string]*inode // as the disk has them
	dirs     map[string]bool
	locks    map[string]*Process
	capacity int64
}

type inode struct {
	cache     []byte
	stored    []byte
	dirty     map[int]bool // by sector
	holes     map[int]bool
	allocated int64
	modified  time.Time
}

// NewDisk returns an empty disk without a size limit.
func NewDisk() *Disk {
	return &Disk{
		names: map[string]*inode{}, durable: map[string]*inode{}, dirs: map[string]bool{},
		locks: map[string]*Process{}, capacity: math.MaxInt64,
	}
}

// SetCapacity limits the bytes that all files together take.
func (d *Disk) SetCapacity(bytes int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.capacity = bytes
}

// Used returns the bytes that the files in a directory take; "" means all files.
func (d *Disk) Used(dir string) int64 {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.used(dir)
}

func (d *Disk) used(dir string) (bytes int64) {
	for path, n := range d.names {
		if dir == "" || filepath.Dir(path) == dir {
			bytes += n.footprint()
		}
	}
	return bytes
}

func (d *Disk) fits(more int64) bool {
	return more <= 0 || d.capacity == math.MaxInt64 || d.used("")+more <= d.capacity
}

// PowerCut loses the page cache. Each unsynced sector and name reaches the disk or
// not, by chance; with a nil source none does. Kill every process first.
func (d *Disk) PowerCut(chance *rand.Rand) {
	d.mu.Lock()
	defer d.mu.Unlock()
	survives := func() bool { return chance != nil && chance.IntN(2) == 0 }
	paths := slices.AppendSeq(slices.Collect(maps.Keys(d.names)), maps.Keys(d.durable))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if d.names[path] != d.durable[path] && survives() {
			d.persistName(path)
		}
	}
	d.names = maps.Clone(d.durable)
	for _, path := range slices.Sorted(maps.Keys(d.names)) {
		n := d.names[path]
		if whole := survives(); whole || survives() {
			for _, sector := range slices.Sorted(maps.Keys(n.dirty)) {
				if whole || survives() {
					n.persist(sector)
				}
			}
		}
		n.cache = slices.Clone(n.stored)
		clear(n.dirty)
	}
}

func (d *Disk) persistName(path string) {
	if n := d.names[path]; n != nil {
		d.durable[path] = n
	} else {
		delete(d.durable, path)
	}
}

func (n *inode) footprint() int64 {
	return max(n.allocated, int64(len(n.cache)-len(n.holes)*sectorSize))
}

func (n *inode) write(p []byte, offset int) {
	n.cache = grow(n.cache, offset+len(p))
	copy(n.cache[offset:], p)
	for sector := offset / sectorSize; sector*sectorSize < offset+len(p); sector++ {
		n.dirty[sector] = true
		delete(n.holes, sector)
	}
	n.modified = time.Now()
}

func (n *inode) persist(sector int) {
	start, end := sector*sectorSize, min((sector+1)*sectorSize, len(n.cache))
	n.stored = grow(n.stored, end)
	copy(n.stored[start:], n.cache[start:end])
}

func grow(data []byte, size int) []byte {
	if size <= len(data) {
		return data
	}
	return append(data, make([]byte, size-len(data))...)
}
