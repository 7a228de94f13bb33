//go:build integration

package integration

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const (
	adminUser     = "operator"
	adminPassword = "integration-password"
)

// server is one `runnel serve` on a free loopback port, with its administrator signed in.
type server struct {
	// URL has no path: http://127.0.0.1:PORT.
	URL   string
	Token string
	// Certificate is the file that clients trust. It is empty without --tls.
	Certificate string

	client *http.Client
	cmd    *exec.Cmd
	ended  chan struct{}
	// The log and the exit status may be read once ended is closed.
	log  bytes.Buffer
	exit error
}

// serve starts a server whose data folder is dir/data, so a second call with the same
// dir is a restart. A server that still runs is killed when the test ends.
func serve(t *testing.T, dir string, args ...string) *server {
	t.Helper()
	s := &server{ended: make(chan struct{})}
	s.cmd = exec.Command(runnelPath(t), append([]string{"serve", "--data", "data", "--listen", "127.0.0.1:0", "--log-format", "json"}, args...)...)
	s.cmd.Dir = dir
	s.cmd.Env = append(os.Environ(), "RUNNEL_LISTEN_ADDRESS=127.0.0.1", "RUNNEL_ADMIN_USER="+adminUser, "RUNNEL_ADMIN_PASSWORD="+adminPassword)
	log, err := s.cmd.StderrPipe()
	must(t, err)
	must(t, s.cmd.Start())
	serving := make(chan string, 1)
	go s.follow(log, serving)
	t.Cleanup(func() {
		s.kill()
		if t.Failed() {
			t.Logf("the end of the server's log:\n%s", s.log.Bytes()[max(0, s.log.Len()-4096):])
		}
	})
	select {
	case address := <-serving:
		s.URL = strings.TrimSuffix(address, "/nifi-api")
	case <-s.ended:
		t.Fatalf("the server ended before it served: %v", s.exit)
	}

	transport := &http.Transport{}
	if slices.Contains(args, "--tls") {
		s.Certificate = filepath.Join(dir, "data", "tls-cert.pem")
		pem, err := os.ReadFile(s.Certificate)
		must(t, err)
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(pem)
	}
	s.client = &http.Client{Transport: transport}
	s.signIn(t)
	return s
}

// follow keeps the log, passes on the URL of its "serving" line, and reaps the process.
func (s *server) follow(log io.Reader, serving chan<- string) {
	defer close(s.ended)
	for lines := bufio.NewScanner(io.TeeReader(log, &s.log)); lines.Scan(); {
		var line struct{ Msg, URL string }
		if json.Unmarshal(lines.Bytes(), &line) == nil && line.Msg == "serving" {
			serving <- line.URL
			break
		}
	}
	_, _ = s.log.ReadFrom(log)
	s.exit = s.cmd.Wait()
}

func (s *server) signIn(t *testing.T) {
	t.Helper()
	reply, err := s.client.PostForm(s.URL+"/nifi-api/access/token", url.Values{"username": {adminUser}, "password": {adminPassword}})
	must(t, err)
	defer reply.Body.Close()
	token, err := io.ReadAll(reply.Body)
	must(t, err)
	if reply.StatusCode != http.StatusCreated {
		t.Fatalf("signing in: %s: %s", reply.Status, token)
	}
	s.Token = string(token)
}

// kill is kill -9. It returns when the process is gone.
func (s *server) kill() {
	_ = s.cmd.Process.Kill()
	<-s.ended
}

// stop sends SIGTERM, and wants a clean exit.
func (s *server) stop(t *testing.T) {
	t.Helper()
	must(t, s.cmd.Process.Signal(syscall.SIGTERM))
	<-s.ended
	must(t, s.exit)
}

// refusedError is a reply whose status is not 2xx.
type refusedError struct {
	Status     int
	Call, Text string
}

func (e *refusedError) Error() string { return fmt.Sprintf("%s: %d: %s", e.Call, e.Status, e.Text) }

// try sends request as JSON to a path such as /nifi-api/flow/about, and decodes the
// answer into reply. Either may be nil. Any goroutine may call it.
func (s *server) try(method, path string, request, reply any) error {
	var body bytes.Buffer
	if request != nil {
		if err := json.NewEncoder(&body).Encode(request); err != nil {
			return err
		}
	}
	call, err := http.NewRequest(method, s.URL+path, &body)
	if err != nil {
		return err
	}
	call.Header.Set("Authorization", "Bearer "+s.Token)
	call.Header.Set("Content-Type", "application/json")
	answer, err := s.client.Do(call)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	switch {
	case err != nil:
		return err
	case answer.StatusCode/100 != 2:
		return &refusedError{Status: answer.StatusCode, Call: method + " " + path, Text: string(text)}
	case reply == nil:
		return nil
	}
	return json.Unmarshal(text, reply)
}

// call is try for a call that must succeed.
func (s *server) call(t *testing.T, method, path string, request, reply any) {
	t.Helper()
	must(t, s.try(method, path, request, reply))
}
