package nifi

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	loopback   = "127.0.0.1"
	bootLimit  = 10 * time.Minute // a busy machine takes minutes to unpack and load the NARs
	stopLimit  = time.Minute
	consoleLog = "console.log"
)

// Options says how to run NiFi. Only Dir is required.
type Options struct {
	Dir        string            // an empty scratch directory for configuration, repositories and logs
	Home       string            // the installation; [Home] by default
	Heap       string            // initial and largest heap, such as "2g"; the installation's by default
	TimeZone   string            // such as "UTC"; the machine's by default
	Properties map[string]string // nifi.properties to set, such as nifi.flowfile.repository.always.sync
	JVMArgs    []string
}

// Instance is a NiFi and a client of its API.
type Instance struct {
	*Client
	Dir string // where it runs; empty if attached

	command []string // nil if attached
	process *os.Process
	exited  chan struct{}
}

var errAttached = errors.New("this NiFi was attached to, not started, so its process is out of reach; unset NIFI_URL")

// Open attaches to the NiFi at NIFI_URL if that is set, in which case the
// options do not apply, and otherwise starts one. Callers that depend on the
// options or on the process use [Start].
func Open(ctx context.Context, o Options) (*Instance, error) {
	address := os.Getenv("NIFI_URL")
	if address == "" {
		return Start(ctx, o)
	}
	in, err := attach(ctx, address)
	if err != nil {
		return nil, fmt.Errorf("NIFI_URL: %w", err)
	}
	return in, nil
}

// attach insists on loopback because tests create and delete flows freely.
func attach(ctx context.Context, address string) (*Instance, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" || (u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback()) {
		return nil, errors.New("want plain HTTP on loopback, such as http://127.0.0.1:8080")
	}
	in := &Instance{Client: &Client{URL: "http://" + u.Host}}
	return in, in.ping(ctx)
}

// Start runs NiFi on free loopback ports and waits until its API answers. The
// context bounds the wait, not the life of the process: end that with Stop.
func Start(ctx context.Context, o Options) (*Instance, error) {
	if o.Dir == "" {
		return nil, errors.New("starting NiFi needs a scratch directory in Options.Dir")
	}
	java, err := Java(ctx)
	if err != nil {
		return nil, err
	}
	var home string
	if o.Home == "" {
		home, err = Home(ctx)
	} else {
		home, err = filepath.Abs(o.Home)
	}
	if err != nil {
		return nil, err
	}
	ports, err := freePorts(2)
	if err != nil {
		return nil, err
	}
	if err := layOut(o.Dir, home, ports[0], o.Properties); err != nil {
		return nil, fmt.Errorf("preparing a directory for NiFi: %w", err)
	}
	bootstrap, err := os.ReadFile(filepath.Join(o.Dir, "conf", "bootstrap.conf"))
	if err != nil {
		return nil, err
	}
	// The JVM is started without NiFi's launcher, so that PID and Kill mean NiFi itself.
	command := append([]string{java}, jvmArgs(string(bootstrap), o)...)
	command = append(command,
		"-Dnifi.properties.file.path=conf/nifi.properties",
		"-Dorg.apache.nifi.bootstrap.config.log.dir=logs",
		"-Dorg.apache.nifi.management.server.address="+net.JoinHostPort(loopback, ports[1]),
		"-classpath", "conf"+string(os.PathListSeparator)+"lib/*",
		"org.apache.nifi.NiFi")
	in := &Instance{
		Client:  &Client{URL: "http://" + net.JoinHostPort(loopback, ports[0])},
		Dir:     o.Dir,
		command: command,
	}
	if err := in.launch(ctx); err != nil {
		return nil, err
	}
	return in, nil
}

func (in *Instance) launch(ctx context.Context) error {
	console, err := os.Create(filepath.Join(in.Dir, consoleLog))
	if err != nil {
		return err
	}
	defer console.Close()
	cmd := exec.Command(in.command[0], in.command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = in.Dir, console, console, dieWithParent()
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	in.process, in.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait() // a signal is the usual end, and the logs explain any other
		close(exited)
	}()

	ctx, cancel := context.WithTimeout(ctx, bootLimit)
	defer cancel()
	err = Poll(ctx, "its API", func() (bool, error) {
		select {
		case <-exited:
			return false, errors.New(cmd.ProcessState.String())
		default:
			return in.ping(ctx) == nil, nil
		}
	})
	if err != nil {
		return errors.Join(fmt.Errorf("NiFi did not start: %w\n%s", err, in.lastWords()), in.Kill())
	}
	return nil
}

// lastWords returns the ends of the logs without their stack frames. The
// scratch directory is often gone by the time someone reads the error.
func (in *Instance) lastWords() string {
	var out strings.Builder
	for _, name := range []string{consoleLog, "logs/nifi-app.log"} {
		text, _ := os.ReadFile(filepath.Join(in.Dir, name)) // an early failure leaves no log
		var lines []string
		for line := range strings.Lines(string(text)) {
			if !strings.HasPrefix(line, "\t") {
				lines = append(lines, line)
			}
		}
		out.WriteString(strings.Join(lines[max(0, len(lines)-15):], ""))
	}
	return out.String()
}

// PID returns the process id of the JVM, or 0 if attached.
func (in *Instance) PID() int {
	if in.process == nil {
		return 0
	}
	return in.process.Pid
}

// Stop shuts NiFi down in order, and kills it if that takes over a minute. An
// attached NiFi is left running.
func (in *Instance) Stop() error {
	if in.process == nil {
		return nil
	}
	if in.process.Signal(syscall.SIGTERM) != nil {
		return in.Kill() // already gone, or a system without SIGTERM
	}
	select {
	case <-in.exited:
		return nil
	case <-time.After(stopLimit):
		return errors.Join(fmt.Errorf("NiFi did not stop within %v and was killed", stopLimit), in.Kill())
	}
}

// Kill ends the process with SIGKILL and waits until it is gone.
func (in *Instance) Kill() error {
	if in.process == nil {
		return errAttached
	}
	if err := in.process.Kill(); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	<-in.exited
	return nil
}

// Restart stops NiFi if it still runs, and starts it on the same directory and
// ports. NiFi saves a changed flow up to a second late, so a Kill straight
// after a change can lose that change.
func (in *Instance) Restart(ctx context.Context) error {
	if in.process == nil {
		return errAttached
	}
	if err := in.Stop(); err != nil {
		return err
	}
	return in.launch(ctx)
}
