package store

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"

	"runnel.example/runnel/internal/store/vfs"
)

// ErrInUse means that another process has the data folder.
var ErrInUse = errors.New("another process is using it")

// folder is the directories that one process has claimed.
type folder struct {
	fs vfs.FS
	// volumes is the directories for content.
	volumes []string
	locks   []io.Closer
}

func claimFolder(opts Options) (*folder, error) {
	f := &folder{fs: opts.FS, volumes: []string{filepath.Join(opts.Dir, contentDir)}}
	err := f.lock(opts.Dir)
	if err == nil {
		err = f.fs.MakeDir(JournalDir(opts.Dir))
	}
	if err == nil && len(opts.Volumes) > 0 {
		err = f.claimVolumes(opts)
	}
	if err != nil {
		return nil, errors.Join(err, f.release())
	}
	return f, nil
}

// claimVolumes takes a directory named by the folder's id on each volume. Without
// that, two folders would each take the other's content for their own archive.
func (f *folder) claimVolumes(opts Options) error {
	path := filepath.Join(opts.Dir, idFile)
	id, err := vfs.ReadFile(f.fs, path)
	if errors.Is(err, os.ErrNotExist) {
		id = []byte(rand.Text())
		err = vfs.WriteFile(f.fs, path, id)
	}
	for i := 0; i < len(opts.Volumes) && err == nil; i++ {
		dir := filepath.Join(opts.Volumes[i], "runnel-"+string(id))
		f.volumes, err = append(f.volumes, dir), f.lock(dir)
	}
	return err
}

func (f *folder) lock(dir string) error {
	if err := f.fs.MakeDir(dir); err != nil {
		return err
	}
	lock, err := f.fs.Lock(filepath.Join(dir, lockFile))
	if errors.Is(err, vfs.ErrLocked) {
		return ErrInUse
	} else if err == nil {
		f.locks = append(f.locks, lock)
	}
	return err
}

func (f *folder) release() (err error) {
	for _, lock := range f.locks {
		err = errors.Join(err, lock.Close())
	}
	return err
}
