//go:build integration

package integration

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// startServing runs a flow until the test ends, and returns once its port is open.
func startServing(t *testing.T, dir, flow string, port int) *process {
	t.Helper()
	p := start(t, dir, flow)
	t.Cleanup(p.killNow)
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		conn, err := net.Dial("tcp", "127.0.0.1:"+strconv.Itoa(port))
		if err == nil {
			must(t, conn.Close())
			return p
		}
		if time.Now().After(deadline) {
			p.killNow()
			t.Fatalf("%v:\n%s", err, &p.output)
		}
	}
}

func (p *process) killNow() {
	_ = p.Process.Kill()
	_ = p.Wait()
}

// curlStatus returns the status and the body of an answer.
func curlStatus(t *testing.T, args ...string) (status, body string) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "curl", append([]string{"-sS", "--noproxy", "*", "-m", "20", "-w", "%{http_code}"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("curl: %v: %s", err, out)
	}
	return string(out[len(out)-3:]), string(out[:len(out)-3])
}

func runPeerScript(t *testing.T, args ...string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), fromMake(t, "RUNNEL_PYTHON"), args...).CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
}

// writtenFiles drains a flow whose PutFile is now enabled, and returns what it wrote.
func writtenFiles(t *testing.T, dir, flow string) (contents []string) {
	t.Helper()
	start(t, dir, flow, "--until-idle").succeeds(t)
	paths, err := filepath.Glob(filepath.Join(dir, "out", "*"))
	must(t, err)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		must(t, err)
		contents = append(contents, string(content))
	}
	return contents
}

const webServiceFlow = `
services:
  Map: {type: StandardHttpContextMap}
processors:
  HandleHttpRequest:
    state: %[2]s
    properties: {Listening Port: %[1]d, HTTP Context Map: Map}
    to: [HandleHttpResponse, PutFile]
  HandleHttpResponse:
    properties: {HTTP Context Map: Map, HTTP Status Code: "201"}
    terminate: [success, failure]
  PutFile: {state: %[3]s, properties: {Directory: out}, terminate: [success, failure]}
`

func TestWhatCurlWasToldIsStoredOutlivesAKill(t *testing.T) {
	dir, port := t.TempDir(), freePort(t)
	url, small, large := fmt.Sprintf("http://127.0.0.1:%d/", port), filepath.Join(dir, "small"), filepath.Join(dir, "large")
	text := strings.Repeat("0123456789abcdef", 1<<20)
	must(t, os.WriteFile(small, []byte("a file"), 0o600))
	must(t, os.WriteFile(large, []byte(text), 0o600))
	requests := [][]string{
		{"plain", "-d", "plain"},
		{"a field", "-F", "note=a field", "-F", "upload=@" + small},
		{text, "-T", large}, // with Expect: 100-continue
		{"chunked", "-H", "Transfer-Encoding: chunked", "-d", "chunked"},
	}
	for _, request := range requests {
		p := startServing(t, dir, fmt.Sprintf(webServiceFlow, port, "enabled", "disabled"), port)
		if status, body := curlStatus(t, append(request[1:], url)...); status != "201" || body != request[0] {
			t.Errorf("%q: got %s %.100q", request[1:], status, body)
		}
		p.killNow()
	}
	wanted := map[string]bool{"plain": true, "a field": true, "a file": true, text: true, "chunked": true}
	for _, content := range writtenFiles(t, dir, fmt.Sprintf(webServiceFlow, port, "disabled", "enabled")) {
		if !wanted[content] {
			t.Errorf("%.100q was not sent, or not so often", content)
		}
		delete(wanted, content)
	}
	if len(wanted) > 0 {
		t.Errorf("%d were lost", len(wanted))
	}
}

func TestCurlIsRefusedUnderBackPressure(t *testing.T) {
	dir, port, otlpPort := t.TempDir(), freePort(t), freePort(t)
	flow := fmt.Sprintf(`
services:
  Map: {type: StandardHttpContextMap}
processors:
  HandleHttpRequest: {properties: {Listening Port: %d, HTTP Context Map: Map}, to: HandleHttpResponse}
  HandleHttpResponse: {properties: {HTTP Context Map: Map, HTTP Status Code: "200"}, terminate: [success, failure]}
  ListenOTLP: {properties: {Port: %d}}
  Stopped: {type: UpdateAttribute, state: disabled, terminate: success}
connections:
  - {from: HandleHttpRequest, to: Stopped, relationships: success, backPressureCount: 1}
  - {from: ListenOTLP, to: Stopped, relationships: success, backPressureCount: 1}
`, port, otlpPort)
	startServing(t, dir, flow, port)
	for _, port := range []int{port, otlpPort} {
		for _, want := range []string{"200", "503"} {
			url := fmt.Sprintf("http://127.0.0.1:%d/v1/logs", port)
			if status, body := curlStatus(t, "-H", "Content-Type: application/json", "-d", `{"resourceLogs":[{}]}`, url); status != want {
				t.Errorf("%s: got %s %q, want %s", url, status, body, want)
			}
		}
	}
}

func TestWhatOpenTelemetryExportedOutlivesAKill(t *testing.T) {
	const flow = `
processors:
  ListenOTLP: {state: %s, properties: {Port: %d}, to: PutFile}
  PutFile: {state: %s, properties: {Directory: out}, terminate: [success, failure]}
`
	dir, port := t.TempDir(), freePort(t)
	p := startServing(t, dir, fmt.Sprintf(flow, "enabled", port, "disabled"), port)
	runPeerScript(t, "testdata/export_telemetry.py", fmt.Sprintf("http://127.0.0.1:%d", port))
	p.killNow()
	all := []byte(strings.Join(writtenFiles(t, dir, fmt.Sprintf(flow, "disabled", port, "enabled")), "\n"))
	for _, want := range []string{`"name":"grpc"`, `"name":"grpc-gzip"`, `"name":"http"`, `"name":"http-gzip"`, `"asInt":7`} {
		if count := bytes.Count(all, []byte(want)); count != 1 {
			t.Errorf("%s is there %d times", want, count)
		}
	}
}

func TestWebSocketsOfPythonAreEchoed(t *testing.T) {
	ours, theirs := freePort(t), freePort(t)
	startServing(t, t.TempDir(), fmt.Sprintf(`
services:
  Server: {type: JettyWebSocketServer, properties: {Port: %d, Max Binary Message Size: 1 MB}}
  Client:
    type: JettyWebSocketClient
    properties: {WebSocket URI: "ws://127.0.0.1:%d/", Max Binary Message Size: 1 MB, Session Maintenance Interval: 50 millis}
processors:
  ListenWebSocket:
    properties: {WebSocket Server Controller Service: Server, Server URL Path: /echo}
    to: {text message: PutWebSocket, binary message: PutWebSocket}
    terminate: [connected, disconnected]
  ConnectWebSocket:
    properties: {WebSocket Client Controller Service: Client, WebSocket Client Id: echo}
    to: {text message: PutWebSocket, binary message: PutWebSocket}
    terminate: [connected, disconnected, success, failure]
  PutWebSocket: {properties: {WebSocket Message Type: "${websocket.message.type}"}, terminate: [success, failure]}
`, ours, theirs), ours)
	// The port is the service's, which starts before the processor that serves the path.
	for range 1000 {
		if status, _ := curlStatus(t, fmt.Sprintf("http://127.0.0.1:%d/echo", ours)); status != "404" {
			break
		}
	}
	runPeerScript(t, "testdata/talk_websocket.py", strconv.Itoa(ours), strconv.Itoa(theirs))
}
