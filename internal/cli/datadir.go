package cli

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"runnel.example/runnel/internal/store"
)

// defaultDataDir names a flow file's own data folder, without making it. The key is
// where the file is, not what it holds: an edit keeps the queues, and two flows with
// the same name or ids do not mix theirs. The file itself may be a link that is
// pointed at each new version.
func defaultDataDir(flowFile string) (string, error) {
	if info, err := os.Stat(flowFile); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() || flowFile == "/dev/stdin" {
		return "", usagef("%s is not an ordinary file, so it has no data folder of its own; give --data", flowFile)
	}
	path, err := filepath.Abs(flowFile)
	if err != nil {
		return "", err
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	state, err := stateDir()
	if err != nil {
		return "", err
	}
	name := filepath.Base(path)
	key := sha256.Sum256([]byte(filepath.Join(folder, name)))
	return filepath.Join(state, "flows", fmt.Sprintf("%.40s-%x", strings.TrimSuffix(name, filepath.Ext(name)), key[:6])), nil
}

// stateDir holds the default data folders.
func stateDir() (string, error) {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w, so there is no default data folder; give --data", err)
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "runnel"), nil
}

// usedDataDir is the folder given by --data, or else that of the flow file among
// args. A flow must have run with it.
func usedDataDir(dir string, args []string) (_ string, err error) {
	if dir == "" {
		if dir, err = defaultDataDir(args[0]); err != nil {
			return "", err
		}
	}
	if !holdsJournal(dir) {
		return "", fmt.Errorf("no flow has run with the data folder %s; if the run had --data, give the same here", dir)
	}
	return dir, nil
}

func holdsJournal(dir string) bool {
	_, err := os.Stat(store.JournalDir(dir))
	return !errors.Is(err, os.ErrNotExist)
}
