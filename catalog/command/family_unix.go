//go:build unix

package command

import (
	"os"
	"os/exec"
	"syscall"
)

// family is a command and all that it starts. It has a session of its own, so it has
// no terminal to ask for a password on, and Ctrl-C reaches only Runnel.
type family struct {
	leader int
	// strays are members outside the leader's process group.
	strays []int
}

func startFamily(cmd *exec.Cmd) (*family, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithRunnel(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &family{leader: cmd.Process.Pid}, nil
}

func (f *family) terminate() { f.signal(syscall.SIGTERM) }
func (f *family) kill()      { f.signal(syscall.SIGKILL) }
func (*family) release()     {}

func (f *family) signal(signal syscall.Signal) {
	// They are sought first, since a parent's death hides whose children they were.
	f.strays = findStrays(f.leader, f.strays)
	_ = syscall.Kill(-f.leader, signal) // it fails if they are gone already
	for _, stray := range f.strays {
		_ = syscall.Kill(stray, signal)
	}
}

// exitStatus gives 128 plus the number of a fatal signal, as a shell does.
func exitStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
