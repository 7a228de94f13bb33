package cli

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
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
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w, so there is no default data folder; give --data", err)
		}
		state = filepath.Join(home, ".local", "state")
	}
	name := filepath.Base(path)
	key := sha256.Sum256([]byte(filepath.Join(folder, name)))
	return filepath.Join(state, "runnel", "flows", fmt.Sprintf("%.40s-%x", strings.TrimSuffix(name, filepath.Ext(name)), key[:6])), nil
}
