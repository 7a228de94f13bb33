package command

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// family is a command and all that it starts, held in a job object.
type family struct{ job windows.Handle }

func startFamily(cmd *exec.Cmd) (*family, error) {
	if err := checkBatchArguments(cmd); err != nil {
		return nil, err
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	f := &family{job}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err = cmd.Start(); err == nil {
		if err = f.adopt(cmd.Process.Pid); err != nil {
			_ = cmd.Process.Kill() // it could not have been ended later
			_ = cmd.Wait()
		}
	}
	if err != nil {
		f.release()
		return nil, err
	}
	return f, nil
}

func (f *family) adopt(pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	err = windows.AssignProcessToJobObject(f.job, process)
	if event, _ := windows.WaitForSingleObject(process, 0); event == windows.WAIT_OBJECT_0 {
		return nil // it has finished already
	}
	return err
}

// checkBatchArguments refuses what cmd.exe, which runs batch files, would act on however it is quoted.
func checkBatchArguments(cmd *exec.Cmd) error {
	if extension := strings.ToLower(filepath.Ext(strings.TrimRight(cmd.Path, ". "))); extension != ".bat" && extension != ".cmd" {
		return nil
	}
	for i, argument := range cmd.Args[1:] {
		if strings.ContainsAny(argument, "\"%!^&|<>()\r\n") {
			return fmt.Errorf("argument %d has a character that cannot be passed to a batch file as text", i+1)
		}
	}
	return nil
}

// terminate kills, since Windows has no request to end that every program gets.
func (f *family) terminate() { f.kill() }
func (f *family) kill()      { _ = windows.TerminateJobObject(f.job, 1) }
func (f *family) release()   { _ = windows.CloseHandle(f.job) }

func exitStatus(state *os.ProcessState) int { return state.ExitCode() }
