//go:build integration

package integration

import (
	"bufio"
	"net/http"
	"net/url"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

var (
	printedPassword = regexp.MustCompile(`Password: +(\S+)`)
	printedLink     = regexp.MustCompile(`http://127\.0\.0\.1:\d+/nifi/`)
)

func TestMakeRunPrintsALinkAndAPasswordEachTime(t *testing.T) {
	dir := t.TempDir()
	for range 2 {
		signInToDemo(t, dir)
	}
}

func signInToDemo(t *testing.T, dir string) {
	t.Helper()
	// -o leaves the binary as it is, since other tests are running it.
	cmd := exec.Command("make", "-C", "../..", "-o", "build", "run", "LISTEN=127.0.0.1:0", "DEMO="+dir+"/demo")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, err := cmd.StdoutPipe()
	must(t, err)
	cmd.Stderr = cmd.Stdout
	must(t, cmd.Start())
	lines := bufio.NewScanner(output)
	defer func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGINT)
		for lines.Scan() { // the server has let go of its folder once its output ends
		}
		_ = cmd.Wait()
	}()
	var printed string
	for !strings.Contains(printed, "serving") && lines.Scan() {
		printed += lines.Text() + "\n"
	}
	password, link := printedPassword.FindStringSubmatch(printed), printedLink.FindString(printed)
	if password == nil || link == "" {
		t.Fatalf("it printed no password or no link:\n%s", printed)
	}
	reply, err := http.PostForm(strings.TrimSuffix(link, "/")+"-api/access/token", url.Values{"username": {"admin"}, "password": {password[1]}})
	must(t, err)
	must(t, reply.Body.Close())
	if reply.StatusCode != http.StatusCreated {
		t.Errorf("signing in: %s", reply.Status)
	}
}
