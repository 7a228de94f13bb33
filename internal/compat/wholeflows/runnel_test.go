package wholeflows

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"runnel.example/runnel"
	"runnel.example/runnel/catalog"
)

// asCommand makes the test binary be the runnel command, which saves building one.
const asCommand = "WHOLEFLOWS_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		runnel.Main(catalog.All...)
	}
	os.Exit(m.Run())
}

func TestRecordedFromNiFi(t *testing.T) {
	for _, sc := range scenarios {
		t.Run(sc.name, func(t *testing.T) {
			recorded, err := os.ReadFile(outcomeFile(sc))
			must(t, err)
			checkOnRunnel(t, sc, definitionFile(sc), strings.Split(strings.TrimSpace(string(recorded)), "\n"))
		})
	}
}

func definitionFile(sc scenario) string { return filepath.Join("testdata", sc.name+".json") }
func outcomeFile(sc scenario) string    { return filepath.Join("testdata", sc.name+".outcome.txt") }

// checkOnRunnel gives a downloaded definition to `runnel run`, and compares what comes of it.
func checkOnRunnel(t *testing.T, sc scenario, definition string, onNiFi outcome) {
	s, scratch := newSite(t, sc), t.TempDir()
	summaryFile := filepath.Join(scratch, "summary.json")
	cmd := s.command(definition, "--data", filepath.Join(scratch, "data"), "--summary", summaryFile)
	var log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &log, &log
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Wait() // for a test that ended early, and so killed it
		if t.Failed() {
			t.Logf("runnel printed:\n%s", &log)
		}
	})
	if sc.events != nil {
		// A listener is never idle. Each of its flow's paths ends in a file.
		s.sendEvents()
		s.await("the files that NiFi wrote", func() bool { return s.hasFilesOf(onNiFi) })
		must(t, cmd.Process.Signal(syscall.SIGTERM))
	}
	must(t, cmd.Wait())

	var summary struct {
		Queued     int
		Counters   map[string]int64
		Processors []struct {
			Name string
			Out  map[string]struct{ Count int }
		}
	}
	readJSON(t, summaryFile, &summary)
	compare(t, s.outcome(summary.Counters, summary.Queued), expected(t, sc, onNiFi))
	for _, p := range summary.Processors {
		sent := 0
		for _, amount := range p.Out {
			sent += amount.Count
		}
		if sent == 0 {
			t.Errorf("nothing passed through processor %q", p.Name)
		}
	}
	if text := log.String(); strings.Contains(text, storePassword) || strings.Contains(text, apiKey) {
		t.Error("the log holds a secret")
	}
}

func (s *site) command(definition string, flags ...string) *exec.Cmd {
	self, err := os.Executable()
	must(s.t, err)
	cmd := exec.CommandContext(patience(s.t), self, append([]string{"run", definition}, flags...)...)
	cmd.Env = append(os.Environ(), asCommand+"=1", "RUNNEL_LISTEN_ADDRESS=127.0.0.1")
	plain, sensitive := s.parameters()
	for name, value := range plain {
		cmd.Args = append(cmd.Args, "--param", name+"="+value)
	}
	for name, value := range sensitive {
		cmd.Env = append(cmd.Env, "RUNNEL_PARAM_"+strings.ToUpper(strings.ReplaceAll(name, " ", "_"))+"="+value)
	}
	if s.events == nil {
		cmd.Args = append(cmd.Args, "--until-idle")
	}
	return cmd
}

func (s *site) hasFilesOf(o outcome) bool {
	return !slices.ContainsFunc(o, func(fact string) bool {
		rest, isFile := strings.CutPrefix(fact, "file ")
		name, _, _ := strings.Cut(rest, ": ")
		_, err := os.Stat(filepath.Join(s.dir, name))
		return isFile && err != nil
	})
}

// patience bounds a wait that only a fault makes long.
func patience(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, json.Unmarshal(data, into))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
