//go:build unix

// Package daemon runs a real server, such as a database or a broker, on the loopback
// address for a test or a benchmark. Its sibling packages say how each one is set up.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// startLimit is generous, since a JVM may start on a busy machine.
const startLimit = 3 * time.Minute

// A Daemon is a server's process and all that it starts.
type Daemon struct {
	// Dir is its working directory, and takes its log.
	Dir string
	// Command makes the command anew for each start.
	Command func() *exec.Cmd
	// Ready fails until the server takes work.
	Ready func(ctx context.Context) error

	pid   int
	ended chan struct{}
}

// Start returns once the server is ready. After Kill, it starts the server again on the same data.
func (d *Daemon) Start(ctx context.Context) error {
	logPath := filepath.Join(d.Dir, "daemon.log")
	log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := d.Command()
	cmd.Dir, cmd.Stdout, cmd.Stderr = d.Dir, log, log
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.SysProcAttr.Setpgid = true
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan struct{})
	d.pid, d.ended = cmd.Process.Pid, ended
	go func() {
		_ = cmd.Wait() // an early end is reported with the log
		close(ended)
	}()
	if err := d.awaitReady(ctx); err != nil {
		d.Kill()
		text, _ := os.ReadFile(logPath) // without it there is still the error
		return fmt.Errorf("%s did not start: %w\n%s", filepath.Base(cmd.Path), err, text[max(0, len(text)-4096):])
	}
	return nil
}

func (d *Daemon) awaitReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for {
		err := d.Ready(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-d.ended:
			return errors.New("it ended")
		case <-ctx.Done():
			return err
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// Kill is kill -9 of the server and its descendants. It does nothing if the server is not running.
func (d *Daemon) Kill() {
	if d.pid == 0 {
		return
	}
	// sshd and PostgreSQL give each connection a process group of its own.
	for _, pid := range append(descendants(d.pid), -d.pid) {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended
	}
	<-d.ended
	d.pid = 0
}

// Listening is a Ready for a server that takes work as soon as it takes connections.
func Listening(port int) func(context.Context) error {
	return func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", Address(port))
		if err != nil {
			return err
		}
		return conn.Close()
	}
}

// Address is a port on the loopback address.
func Address(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }
