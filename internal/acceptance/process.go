//go:build unix

package acceptance

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

const (
	flowHead  = "parameters: {place: %s, secret: {sensitive: true}}\nservices:\n%s\nprocessors:\n"
	beforePut = `In: {type: GetFile, properties: {Input Directory: in, Polling Interval: 0 sec}, to: Put}
`
	afterGet = `
Out: {type: UpdateAttribute, properties: {filename: "${UUID()}"}, to: PutFile}
PutFile: {properties: {Directory: out}, terminate: success, to: {failure: PutFile}}
`
)

// process is one `runnel run`.
type process struct {
	t       *trial
	cmd     *exec.Cmd
	logPath string
	ended   chan struct{}
}

// start runs the halves of the flow that are given.
func (t *trial) start(secret, put, get string, args ...string) *process {
	flow := fmt.Sprintf(flowHead, t.place, indent(t.Services))
	data := "data"
	if put != "" {
		flow += indent(beforePut + put)
	}
	if get != "" {
		flow += indent(get + afterGet)
	}
	if put == "" {
		// A flow without Put would strand what is queued for it.
		data = "data-of-get"
	}
	t.must(os.WriteFile(t.path("flow.yaml"), []byte(flow), 0o600))
	log, err := os.CreateTemp(t.dir, "log")
	t.must(err)
	defer log.Close()
	self, err := os.Executable()
	t.must(err)
	p := &process{t: t, logPath: log.Name(), ended: make(chan struct{})}
	p.cmd = exec.Command(self, append([]string{"run", "flow.yaml", "--data", data, "--param", "secret=" + secret}, args...)...)
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = t.dir, log, log
	p.cmd.Env = append(os.Environ(), childVariable+"=1", "AWS_EC2_METADATA_DISABLED=true")
	t.must(p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // finish looks at the status
		close(p.ended)
	}()
	t.Cleanup(p.kill)
	return p
}

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") + "\n" }

func (p *process) log() string {
	text, err := os.ReadFile(p.logPath)
	p.t.must(err)
	return string(text)
}

func (p *process) lastWords() string {
	text := p.log()
	return text[max(0, len(text)-4096):]
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended
	<-p.ended
}

// stop asks Runnel to end, and finishes.
func (p *process) stop() {
	p.t.Helper()
	p.t.must(p.cmd.Process.Signal(syscall.SIGTERM))
	p.finish()
}

// finish waits for a clean exit, with the password in no line of the log.
func (p *process) finish() {
	p.t.Helper()
	p.t.await(p, "Runnel to end", p.hasEnded)
	if !p.cmd.ProcessState.Success() || strings.Contains(p.log(), p.t.Secret) {
		p.t.Fatalf("Runnel ended with %v, or logged the password. The log ends:\n%s", p.cmd.ProcessState, p.lastWords())
	}
}
