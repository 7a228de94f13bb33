//go:build integration

package integration

import (
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// loggerTarget is a running flow whose listeners share one port number.
type loggerTarget struct {
	*process
	dir, port string
}

// startForLogger runs a flow that has a parameter "port", and a TCP listener on it.
func startForLogger(t *testing.T, flow string, args ...string) *loggerTarget {
	l := &loggerTarget{dir: t.TempDir(), port: strconv.Itoa(freePort(t))}
	l.process = start(t, l.dir, flow, append(args, "--param", "port="+l.port)...)
	l.await(t, "the listener", func() bool {
		conn, err := net.Dial("tcp", "127.0.0.1:"+l.port)
		return err == nil && conn.Close() == nil
	})
	return l
}

func (l *loggerTarget) await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > 25*time.Second {
			l.terminate(t)
			t.Fatalf("still waiting for %s:\n%s", what, &l.output)
		}
	}
}

func (l *loggerTarget) terminate(t *testing.T) {
	t.Helper()
	must(t, l.Process.Signal(syscall.SIGTERM))
	l.succeeds(t)
}

// log sends the lines "NAME-0." and so on.
func (l *loggerTarget) log(t *testing.T, name string, lines int, options ...string) {
	t.Helper()
	var input strings.Builder
	for i := range lines {
		fmt.Fprintf(&input, "%s-%d.\n", name, i)
	}
	logger := exec.CommandContext(t.Context(), "logger", append(options, "--server", "127.0.0.1", "--port", l.port, "--tag", "test")...)
	logger.Stdin = strings.NewReader(input.String())
	if output, err := logger.CombinedOutput(); err != nil {
		t.Fatalf("logger: %v: %s", err, output)
	}
}

var loggedLine = regexp.MustCompile(`[a-z]+-\d+\.`)

// written counts each of those lines in the files under a folder.
func (l *loggerTarget) written(folder string) map[string]int {
	counts := map[string]int{}
	_ = filepath.WalkDir(filepath.Join(l.dir, folder), func(path string, _ fs.DirEntry, _ error) error {
		if content, err := os.ReadFile(path); err == nil && !strings.HasPrefix(filepath.Base(path), ".") {
			for _, line := range loggedLine.FindAllString(string(content), -1) {
				counts[line]++
			}
		}
		return nil
	})
	return counts
}

func (l *loggerTarget) wroteOnce(t *testing.T, want int) {
	t.Helper()
	counts := l.written("out")
	if len(counts) != want {
		t.Errorf("%d lines, want %d", len(counts), want)
	}
	for line, count := range counts {
		if count != 1 {
			t.Fatalf("%s was written %d times", line, count)
		}
	}
}

func TestTheExampleCollectsWhatLoggerSendsInEveryForm(t *testing.T) {
	flow, err := os.ReadFile("../../examples/collect-logs/flow.yaml")
	must(t, err)
	l := startForLogger(t, string(flow), "--param", "out=out", "--param", "every=1 sec")
	l.log(t, "oldlines", 5000, "--tcp", "--rfc3164")
	l.log(t, "newlines", 5000, "--tcp", "--rfc5424")
	l.log(t, "oldcounted", 5000, "--tcp", "--rfc3164", "--octet-count")
	l.log(t, "newcounted", 5000, "--tcp", "--rfc5424", "--octet-count")
	l.log(t, "olddatagrams", 50, "--udp", "--rfc3164")
	l.log(t, "newdatagrams", 50, "--udp", "--rfc5424")
	l.await(t, "the files", func() bool { return len(l.written("out")) >= 20_100 })
	l.terminate(t)
	l.wroteOnce(t, 20_100)
	if unparsed := l.written("out/unknown"); len(unparsed) > 0 {
		t.Errorf("%d messages were not parsed", len(unparsed))
	}
}

func TestAStopUnderBackPressureKeepsAllThatLoggerSent(t *testing.T) {
	const flow = `
parameters: {port: "0"}
defaultBackPressureCount: 1
services:
  Syslog: {type: SyslogReader}
  JSON: {type: JsonRecordSetWriter}
processors:
  Datagrams: {type: UDP, to: {success: Write}, TERMINATE properties: {Port: "#{port}", PROPERTIES}}
  Stream: {type: ListenTCP, to: Write, properties: {Port: "#{port}", Max Batch Size: 50, Max Size of Message Queue: 100}}
  Write: {type: PutFile, state: STATE, terminate: [success, failure], properties: {Directory: out}}`
	for listener, own := range map[string][]string{
		"ListenUDP":       {"TERMINATE", "", "PROPERTIES", "Max Batch Size: 10"},
		"ListenUDPRecord": {"TERMINATE", "terminate: parse.failure,", "PROPERTIES", "Record Reader: Syslog, Record Writer: JSON"},
	} {
		t.Run(listener, func(t *testing.T) {
			in := func(state string) string {
				return strings.NewReplacer(append(own, "UDP", listener, "STATE", state)...).Replace(flow)
			}
			l := startForLogger(t, in("disabled"))
			l.log(t, "stream", 2000, "--tcp")
			l.log(t, "datagram", 100, "--udp")
			l.terminate(t)
			if early := l.written("out"); len(early) > 0 {
				t.Fatal("there was no back pressure")
			}
			l.process = start(t, l.dir, in("running"))
			l.await(t, "the files", func() bool { return len(l.written("out")) >= 2100 })
			l.terminate(t)
			l.wroteOnce(t, 2100)
		})
	}
}
