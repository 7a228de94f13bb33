package command

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

func dieWithRunnel(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// widen lets a pipe hold more, which saves switches between its two processes.
func widen(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, bufferSize) }) // only a hint
	}
}

// findStrays returns the processes outside a leader's group that are in its session, are
// among those known, or descend from any of these. timeout and setsid make such processes.
func findStrays(leader int, known []int) (strays []int) {
	entries, _ := os.ReadDir("/proc") // without it, the group is all that can be reached
	children, groups := map[int][]int{}, map[int]int{}
	var members []int
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		var state string
		var parent, group, session int
		afterName := string(stat[bytes.LastIndexByte(stat, ')')+1:])
		if _, err := fmt.Sscan(afterName, &state, &parent, &group, &session); err != nil {
			continue
		}
		if groups[pid] = group; session == leader || slices.Contains(known, pid) {
			members = append(members, pid)
		} else {
			children[parent] = append(children[parent], pid)
		}
	}
	for i := 0; i < len(members); i++ {
		pid := members[i]
		if members = append(members, children[pid]...); groups[pid] != leader {
			strays = append(strays, pid)
		}
	}
	return strays
}
