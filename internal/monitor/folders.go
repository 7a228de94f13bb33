package monitor

import (
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

// surveyPause is how long a measure of the folders is used again, since taking one visits every file.
const surveyPause = 10 * time.Second

// Usage is the room that a node takes on disk, in bytes. It must not be changed.
type Usage struct {
	// Folders has each folder in the data folder by name, and the files beside them under "".
	Folders map[string]int64
	// Volumes has the data folder and each further one for content, in the order of [System.Content].
	Volumes []int64
}

type survey struct {
	mu    sync.Mutex
	taken time.Time
	usage Usage
}

// Usage returns a measure that is at most a few seconds old.
func (m *Monitor) Usage() Usage {
	s := &m.survey
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.taken) >= surveyPause {
		folders, total := measure(m.opts.Storage.Dir)
		s.usage = Usage{Folders: folders, Volumes: []int64{total}}
		for _, dir := range m.opts.Storage.Volumes {
			_, total := measure(dir)
			s.usage.Volumes = append(s.usage.Volumes, total)
		}
		s.taken = time.Now()
	}
	return s.usage
}

// measure counts blocks, since content files have holes. What vanishes or cannot be read counts as nothing.
func measure(dir string) (folders map[string]int64, total int64) {
	const blockSize = 512
	// The final separator has the walk enter a folder that is a symbolic link.
	root := filepath.Clean(dir) + string(filepath.Separator)
	folders = map[string]int64{}
	_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
		var stat syscall.Stat_t
		if syscall.Lstat(path, &stat) == nil && stat.Mode&syscall.S_IFMT == syscall.S_IFREG {
			folder, _, nested := strings.Cut(strings.TrimPrefix(path, root), string(filepath.Separator))
			if !nested {
				folder = ""
			}
			folders[folder] += stat.Blocks * blockSize
			total += stat.Blocks * blockSize
		}
		return nil
	})
	return folders, total
}
