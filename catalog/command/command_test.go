//go:build unix

package command

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) { compat.Run(t, "testdata", All...) }

func TestConformance(t *testing.T) { componenttest.Conformance(t, All...) }

// script runs shell code for each FlowFile.
func script(t *testing.T, code string, properties ...string) *componenttest.Run {
	return componenttest.New(t, ExecuteStreamCommand, append(properties, "Command Path", "sh",
		"Command Arguments Strategy", fromDynamic, "command.argument.1", "-c", "command.argument.2", code)...)
}

// source runs shell code, which must have no double quotes.
func source(t *testing.T, code string, properties ...string) *componenttest.Run {
	return componenttest.New(t, ExecuteProcess, append(properties, "Command", "sh", "Command Arguments", `-c "`+code+`"`)...)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

func exists(path string) func() bool {
	return func() bool {
		_, err := os.Stat(path)
		return err == nil
	}
}

// wantGone checks the processes whose numbers are in a file. A zombie counts as gone.
func wantGone(t *testing.T, path string, count int) {
	t.Helper()
	data, _ := os.ReadFile(path)
	pids := strings.Fields(string(data))
	if len(pids) != count {
		t.Fatalf("%s has %q, want %d numbers", path, pids, count)
	}
	for _, pid := range pids {
		eventually(t, "process "+pid+" is gone", func() bool {
			stat, _ := os.ReadFile("/proc/" + pid + "/stat")
			return strings.Contains(string(stat), ") Z ") || exec.Command("sh", "-c", "kill -0 "+pid).Run() != nil
		})
	}
}

func wantLogged(t *testing.T, run *componenttest.Run, text string) {
	t.Helper()
	if log := strings.Join(run.Logs(), "\n"); !strings.Contains(log, text) {
		t.Errorf("want %q in the log:\n%s", text, log)
	}
}

func TestRunnelsVariablesDoNotReachTheCommand(t *testing.T) {
	t.Setenv("RUNNEL_PARAM_PASSWORD", "hunter2")
	t.Setenv("ORDINARY", "kept")
	const code = "echo $RUNNEL_PARAM_PASSWORD,$ORDINARY,$RUNNEL_GIVEN"
	stream, process := script(t, code, "RUNNEL_GIVEN", "meant"), source(t, code, "RUNNEL_GIVEN", "meant")
	stream.Enqueue("")
	stream.Drain()
	stream.Next("output stream").Content(",kept,meant\n")
	process.Drain()
	process.Next("success").Content(",kept,meant\n")
}

func TestSecretsReachNoAttributeOrLog(t *testing.T) {
	// The secret lies across the cut of each attribute.
	run := script(t, `printf %s "$TOKEN"; printf %3995s%s "" "$TOKEN" >&2; exit 1`, "Output Destination Attribute", "said", "Max Attribute Length", "5")
	run.SetSensitive("TOKEN", "hunter2hunter2").Enqueue("")
	run.Drain()
	seen := strings.Join(run.Logs(), "\n")
	for _, value := range run.Next("original").Attr("execution.status", "1").Attributes {
		seen += value
	}
	if strings.Contains(seen, "hunt") {
		t.Errorf("the secret shows in %q", seen)
	}
}

func TestOutputBeforeInputDoesNotDeadlock(t *testing.T) {
	run := script(t, "head -c 2000000 /dev/zero >&2; head -c 2000000 /dev/zero; cat")
	input := strings.Repeat("0123456789", 200_000)
	run.Enqueue(input)
	run.Drain()
	run.Next("output stream").Content(strings.Repeat("\x00", 2_000_000)+input).Attr("execution.error", strings.Repeat("\x00", maxErrorText))
}

func TestWhatCannotStartStaysQueued(t *testing.T) {
	for reason, attributes := range map[string][]string{
		"not found":                        {"program", "no-such-program", "argument", "a"},
		"argument 1 holds a NUL character": {"program", "echo", "argument", "a\x00b"},
		"must not be empty":                {"argument", "a"},
	} {
		run := componenttest.New(t, ExecuteStreamCommand, "Command Path", "${program}", "Command Arguments", "${argument}")
		run.Enqueue("content", attributes...)
		run.Drain()
		run.None("original", "output stream", "nonzero status")
		if wantLogged(t, run, reason); run.Queued() != 1 {
			t.Errorf("%d are queued after %q", run.Queued(), reason)
		}
	}
}

func TestAFailedReadIsNotTheEndOfInput(t *testing.T) {
	broken := errors.New("the disk is broken")
	var output strings.Builder
	in := invocation{
		program: "sh", arguments: []string{"-c", "cat >/dev/null && echo whole"},
		input: io.MultiReader(strings.NewReader("half"), iotest.ErrReader(broken)), output: &output,
	}
	if _, err := in.run(t.Context()); !errors.Is(err, broken) || strings.Contains(output.String(), "whole") {
		t.Errorf("got %q, %v", &output, err)
	}
}

func TestEndingReachesEveryChild(t *testing.T) {
	t.Parallel()
	dir, children := t.TempDir(), 2
	code := "trap '' TERM; echo $$ >pids; sleep 600 & echo $! >>pids; "
	if runtime.GOOS == "linux" {
		code, children = code+"setsid sleep 600 & echo $! >>pids; ", 3
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		in := invocation{program: "sh", arguments: []string{"-c", code + "touch ready; wait"}, directory: dir, output: io.Discard}
		_, err := in.run(ctx)
		done <- err
	}()
	eventually(t, "the command runs", exists(filepath.Join(dir, "ready")))
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantGone(t, filepath.Join(dir, "pids"), children)
}

const hang = "echo half; sleep 600 & echo $$ $! >pids; touch ready; wait"

func TestAStopEndsACommandThatHangs(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	run := script(t, "if [ -e ready ]; then exec cat; fi; "+hang, "Working Directory", dir)
	run.Enqueue("content")
	run.Send()
	eventually(t, "the command runs", exists(filepath.Join(dir, "ready")))
	run.Stop()
	wantGone(t, filepath.Join(dir, "pids"), 2)
	wantLogged(t, run, "its FlowFile stays queued")
	run.Drain()
	run.Next("output stream").Content("content")
	run.Next("original").Content("content")
	run.None("original", "output stream", "nonzero status")
}

func TestAStopKeepsWhatAProcessWrote(t *testing.T) {
	t.Parallel()
	for _, properties := range [][]string{nil, {"Batch Duration", "1 hour"}} {
		dir := t.TempDir()
		run := source(t, "if [ -e ready ]; then exit; fi; "+hang, append(properties, "Working Directory", dir)...).Start()
		eventually(t, "the command runs", exists(filepath.Join(dir, "ready")))
		run.Stop()
		wantGone(t, filepath.Join(dir, "pids"), 2)
		run.Drain()
		run.Next("success").Content("half\n").Attr("command.status", "143")
		run.None("success")
	}
}

func TestBatchesHaveWholeLines(t *testing.T) {
	const lines = 200_000
	run := source(t, "yes 0123456789ab | head -n 200000", "Batch Duration", "0 sec")
	run.Drain()
	batches, total := run.All("success"), 0
	for _, batch := range batches {
		n := len(batch.Bytes) / 13
		batch.Content(strings.Repeat("0123456789ab\n", n))
		total += n
	}
	if total != lines || len(batches) < 2 {
		t.Errorf("got %d lines in %d batches, want %d in several", total, len(batches), lines)
	}
}

func TestStandardErrorIsLogged(t *testing.T) {
	run := source(t, "echo first >&2; seq 100000 >&2; exit 2")
	run.Drain()
	run.None("success")
	for _, text := range []string{"WARN first", "more to standard error than is logged", "status=2"} {
		wantLogged(t, run, text)
	}
}

func TestVariableNamesAreChecked(t *testing.T) {
	script(t, "true", "A=B", "c").Invalid("environment variable")
	source(t, "true", "A=B", "c").Invalid("environment variable")
}

func TestVerificationFindsTheProgram(t *testing.T) {
	for program, want := range map[string]component.Outcome{"sh": component.Successful, "no-such-program": component.Failed, "${tool}": component.Skipped} {
		steps := componenttest.New(t, ExecuteStreamCommand, "Command Path", program).Verify()
		if got := steps[len(steps)-1]; got.Outcome != want {
			t.Errorf("for %s got %+v, want %s", program, got, want)
		}
	}
}

func TestMissingInterpreterIsToldFromMissingScript(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "windows.sh"), []byte("#!/bin/sh\r\necho hello\r\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for program, reason := range map[string]string{
		"./windows.sh": "./windows.sh exists, but its interpreter does not",
		"./absent.sh":  "./absent.sh: no such file",
	} {
		run := componenttest.New(t, ExecuteStreamCommand, "Command Path", program, "Working Directory", dir)
		run.Enqueue("")
		run.Drain()
		wantLogged(t, run, reason)
	}
}
