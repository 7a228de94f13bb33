package vfs

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Process is one process's use of a [Disk]. It implements [FS].
type Process struct {
	disk   *Disk
	fault  Fault
	killed chan struct{}
}

// Start returns a new process's view of the disk. fault may be nil; it is called
// with the disk locked, one call at a time.
func (d *Disk) Start(fault Fault) *Process {
	return &Process{disk: d, fault: fault, killed: make(chan struct{})}
}

// Kill fails every later call and frees the process's locks. The page cache stays.
func (p *Process) Kill() {
	p.disk.mu.Lock()
	defer p.disk.mu.Unlock()
	p.kill()
}

// Killed is closed once the process is killed.
func (p *Process) Killed() <-chan struct{} { return p.killed }

func (p *Process) dead() bool {
	select {
	case <-p.killed:
		return true
	default:
		return false
	}
}

func (p *Process) kill() {
	if !p.dead() {
		close(p.killed)
	}
}

// do runs one call, unless the process is dead or the fault refuses it.
func (p *Process) do(op Op, path string, call func() error) error {
	p.disk.mu.Lock()
	defer p.disk.mu.Unlock()
	var err error
	switch {
	case p.dead():
		err = ErrKilled
	case p.fault != nil:
		err = p.fault(op, path)
	}
	if errors.Is(err, ErrKilled) {
		p.kill()
	}
	if err == nil {
		err = call()
	}
	if err == nil || errors.Is(err, ErrSkip) {
		return nil
	}
	return &os.PathError{Op: string(op), Path: path, Err: err}
}

// onFile is do for a call that needs the path to exist.
func (p *Process) onFile(op Op, path string, call func(n *inode)) error {
	return p.do(op, path, func() error {
		n := p.disk.names[path]
		if n == nil {
			return os.ErrNotExist
		}
		call(n)
		return nil
	})
}

// Create implements [FS].
func (p *Process) Create(path string) (File, error) {
	n := &inode{dirty: map[int]bool{}, holes: map[int]bool{}, modified: time.Now()}
	err := p.do(OpCreate, path, func() error {
		if !p.disk.dirs[filepath.Dir(path)] {
			return os.ErrNotExist
		}
		p.disk.names[path] = n
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &memFile{p: p, n: n, path: path}, nil
}

// Open implements [FS].
func (p *Process) Open(path string) (f File, err error) {
	err = p.onFile(OpOpen, path, func(n *inode) { f = &memFile{p: p, n: n, path: path} })
	return f, err
}

// Edit implements [FS].
func (p *Process) Edit(path string) (File, error) { return p.Open(path) }

// Remove implements [FS].
func (p *Process) Remove(path string) error {
	return p.onFile(OpRemove, path, func(*inode) { delete(p.disk.names, path) })
}

// Rename implements [FS].
func (p *Process) Rename(from, to string) error {
	return p.onFile(OpRename, from, func(n *inode) {
		delete(p.disk.names, from)
		p.disk.names[to] = n
	})
}

// MakeDir implements [FS].
func (p *Process) MakeDir(dir string) error {
	return p.do(OpCreate, dir, func() error {
		for ; !p.disk.dirs[dir]; dir = filepath.Dir(dir) {
			p.disk.dirs[dir] = true
		}
		return nil
	})
}

// List implements [FS].
func (p *Process) List(dir string) (entries []Entry, err error) {
	err = p.do(OpList, dir, func() error {
		if !p.disk.dirs[dir] {
			return os.ErrNotExist
		}
		for path, n := range p.disk.names {
			if filepath.Dir(path) == dir {
				entries = append(entries, Entry{Name: filepath.Base(path), Size: int64(len(n.cache)), Modified: n.modified})
			}
		}
		return nil
	})
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, err
}

// SyncDir implements [FS].
func (p *Process) SyncDir(dir string) error {
	return p.do(OpSyncDir, dir, func() error {
		for _, names := range []map[string]*inode{p.disk.names, p.disk.durable} {
			for path := range names {
				if filepath.Dir(path) == dir {
					p.disk.persistName(path)
				}
			}
		}
		return nil
	})
}

// Lock implements [FS].
func (p *Process) Lock(path string) (io.Closer, error) {
	err := p.do(OpOpen, path, func() error {
		if holder := p.disk.locks[path]; holder != nil && !holder.dead() {
			return ErrLocked
		}
		p.disk.locks[path] = p
		return nil
	})
	if err != nil {
		return nil, err
	}
	return memLock{p, path}, nil
}

// Free implements [FS].
func (p *Process) Free(dir string) (free int64, err error) {
	err = p.do(OpList, dir, func() error {
		free = max(0, p.disk.capacity-p.disk.used(""))
		return nil
	})
	return free, err
}

// Capacity implements [FS].
func (p *Process) Capacity(string) (int64, error) {
	p.disk.mu.Lock()
	defer p.disk.mu.Unlock()
	return p.disk.capacity, nil
}

type memLock struct {
	p    *Process
	path string
}

func (l memLock) Close() error {
	l.p.disk.mu.Lock()
	defer l.p.disk.mu.Unlock()
	if l.p.disk.locks[l.path] == l.p {
		delete(l.p.disk.locks, l.path)
	}
	return nil
}

type memFile struct {
	p    *Process
	n    *inode
	path string
}

func (f *memFile) Close() error           { return nil }
func (f *memFile) StartSync(int64, int64) {}
func (f *memFile) Uncache()               {}
func (f *memFile) Native() *os.File       { return nil }

func (f *memFile) ReadAt(p []byte, offset int64) (n int, err error) {
	err = f.p.do(OpRead, f.path, func() error {
		n = copy(p, f.n.cache[min(offset, int64(len(f.n.cache))):])
		return nil
	})
	if err == nil && n < len(p) {
		err = io.EOF
	}
	return n, err
}

// WriteAt writes half of what does not fit, as a real disk may write some.
func (f *memFile) WriteAt(p []byte, offset int64) (n int, err error) {
	err = f.p.do(OpWrite, f.path, func() error {
		size := max(f.n.allocated, int64(len(f.n.cache)))
		for n = len(p); n > 0 && !f.p.disk.fits(offset+int64(n)-size); {
			n /= 2
		}
		if n > 0 {
			f.n.write(p[:n], int(offset))
		}
		if n < len(p) {
			return syscall.ENOSPC
		}
		return nil
	})
	return n, err
}

func (f *memFile) Size() (size int64, err error) {
	err = f.p.do(OpRead, f.path, func() error {
		size = int64(len(f.n.cache))
		return nil
	})
	return size, err
}

func (f *memFile) Sync() error {
	err := f.p.do(OpSync, f.path, func() error {
		for sector := range f.n.dirty {
			f.n.persist(sector)
		}
		clear(f.n.dirty)
		return nil
	})
	if err != nil && !errors.Is(err, ErrKilled) {
		f.p.disk.mu.Lock()
		defer f.p.disk.mu.Unlock()
		clear(f.n.dirty)
	}
	return err
}

func (f *memFile) Allocate(size int64) error {
	return f.p.do(OpWrite, f.path, func() error {
		if !f.p.disk.fits(size - f.n.footprint()) {
			return syscall.ENOSPC
		}
		f.n.allocated = size
		return nil
	})
}

// PunchHole reaches the disk at once, which is the worst that can happen.
func (f *memFile) PunchHole(offset, length int64) error {
	return f.p.do(OpPunch, f.path, func() error {
		for _, data := range [][]byte{f.n.cache, f.n.stored} {
			clear(data[min(offset, int64(len(data))):min(offset+length, int64(len(data)))])
		}
		end := min(int(offset+length), len(f.n.cache))
		for sector := (int(offset) + sectorSize - 1) / sectorSize; (sector+1)*sectorSize <= end; sector++ {
			f.n.holes[sector] = true
		}
		return nil
	})
}
