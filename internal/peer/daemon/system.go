//go:build unix

package daemon

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// ServersVariable names the folder that .ci/install-servers has filled.
const ServersVariable = "RUNNEL_SERVERS"

// Installed returns a path inside that folder.
func Installed(parts ...string) string {
	return filepath.Join(append([]string{os.Getenv(ServersVariable)}, parts...)...)
}

// Program finds a server's program where .ci/install-servers or the system's packages put it.
func Program(name string) (string, error) {
	for _, dir := range []string{Installed("*", "bin"), "/usr/lib/postgresql/*/bin", "/usr/sbin"} {
		if found, _ := filepath.Glob(filepath.Join(dir, name)); found != nil { // the patterns are well formed
			return found[len(found)-1], nil
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%w; run `make integration`", err)
	}
	return path, nil
}

// Unprivileged gives dir to an ordinary user if this process is root's, and returns what makes a
// command run as that user. It is for servers that refuse to run as root.
func Unprivileged(dir string) (*syscall.SysProcAttr, error) {
	if os.Geteuid() != 0 {
		return new(syscall.SysProcAttr), nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, badUID := strconv.Atoi(nobody.Uid)
	gid, badGID := strconv.Atoi(nobody.Gid)
	if err := cmp.Or(badUID, badGID); err != nil {
		return nil, err
	}
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}, os.Chown(dir, uid, gid)
}

// descendants lists the processes below pid, where /proc tells.
func descendants(pid int) (all []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid)) // the pattern is well formed
	for _, list := range lists {
		text, _ := os.ReadFile(list) // the thread may have ended
		for field := range strings.FieldsSeq(string(text)) {
			if child, err := strconv.Atoi(field); err == nil {
				all = append(append(all, child), descendants(child)...)
			}
		}
	}
	return all
}
