//go:build integration && linux

package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const commandFlow = `
processors:
  GetFile: {properties: {Input Directory: in}, to: ExecuteStreamCommand}
  ExecuteStreamCommand:
    properties: {Command Path: sh, Command Arguments: '-c;"%s"'}
    to: {output stream: PutFile}
    terminate: [original, nonzero status]
  PutFile: {properties: {Directory: out}, terminate: [success, failure]}
`

func TestACommandDiesWithRunnelAndIsRunAgain(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "in"), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "in", "a"), []byte("content"), 0o600))
	await := func(what, path string, holds func(content string) bool) string {
		for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			if data, _ := os.ReadFile(path); holds(string(data)) {
				return strings.TrimSpace(string(data))
			}
		}
		t.Fatal("gave up waiting until", what)
		return ""
	}
	p := start(t, dir, fmt.Sprintf(commandFlow, "echo half; echo $$ >pid; exec sleep 60"))
	pid := await("the command runs", filepath.Join(dir, "pid"), func(content string) bool { return strings.HasSuffix(content, "\n") })
	must(t, p.Process.Kill())
	_ = p.Wait() // it was killed
	await("the command is gone", "/proc/"+pid+"/stat", func(stat string) bool { return stat == "" || strings.Contains(stat, ") Z ") })

	start(t, dir, fmt.Sprintf(commandFlow, "tr a-z A-Z"), "--until-idle").succeeds(t)
	if got, err := os.ReadFile(filepath.Join(dir, "out", "a")); string(got) != "CONTENT" {
		t.Errorf("got %q, %v", got, err)
	}
}
