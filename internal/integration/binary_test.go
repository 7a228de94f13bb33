//go:build integration

package integration

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// process is one `runnel run` of a flow in a test's folder.
type process struct {
	*exec.Cmd
	output bytes.Buffer
}

func runnelPath(t *testing.T) string {
	t.Helper()
	return fromMake(t, "RUNNEL_BINARY")
}

// fromMake reads a variable that the Makefile sets.
func fromMake(t *testing.T, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		t.Fatalf("%s is not set; run `make integration`", name)
	}
	return value
}

func start(t *testing.T, dir, flow string, args ...string) *process {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, "flow.yaml"), []byte(flow), 0o600))
	p := &process{Cmd: exec.CommandContext(t.Context(), runnelPath(t), append([]string{"run", "flow.yaml", "--data", "data"}, args...)...)}
	p.Dir, p.Env = dir, append(os.Environ(), "RUNNEL_LISTEN_ADDRESS=127.0.0.1")
	p.Stdout, p.Stderr = &p.output, &p.output
	must(t, p.Start())
	return p
}

func (p *process) succeeds(t *testing.T) {
	t.Helper()
	if err := p.Wait(); err != nil {
		t.Fatalf("%v:\n%s", err, &p.output)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
