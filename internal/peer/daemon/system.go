//go:build unix

package daemon

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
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

// descendants lists the processes below pid, where /proc tells. Not every kernel lists a task's children.
func descendants(pid int) []int {
	children := map[int][]int{}
	paths, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is well formed
	for _, path := range paths {
		text, _ := os.ReadFile(path) // the process may have ended
		var state string
		var parent int
		if _, err := fmt.Sscan(string(text[bytes.LastIndexByte(text, ')')+1:]), &state, &parent); err == nil {
			child, _ := strconv.Atoi(filepath.Base(filepath.Dir(path))) // it matched the pattern
			children[parent] = append(children[parent], child)
		}
	}
	all := children[pid]
	for i := 0; i < len(all); i++ {
		all = append(all, children[all[i]]...)
		delete(children, all[i])
	}
	return all
}
