package cli_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"runnel.example/runnel"
	"runnel.example/runnel/catalog"
	"runnel.example/runnel/component"
)

var (
	// hang makes the file "hanging", and then ignores every request to stop.
	hang = component.Transform("test.Hang", "Never returns.", func(*component.Spec) component.TransformFunc {
		return func(context.Context, component.FlowFile) (*component.Relationship, error) {
			err := os.WriteFile("hanging", nil, 0o600)
			time.Sleep(time.Hour)
			return nil, err
		}
	})
	// broken has no relationship for its errors, so its input is rolled back.
	broken = component.Transform("test.Broken", "Always fails.", func(*component.Spec) component.TransformFunc {
		return func(context.Context, component.FlowFile) (*component.Relationship, error) {
			return nil, errors.New("out of order")
		}
	}).Formerly("old.Faulty")
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"runnel": func() { runnel.Main(slices.Concat(catalog.All, []*component.Type{hang, broken})...) },
	})
}

func TestCommands(t *testing.T) {
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("REPOSITORY", repository)
			env.Setenv("TZ", "UTC")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "await": await, "json": checkJSON, "capture": capture, "serve": serve, "eventually": eventually,
		},
	})
}

// exits STATUS PROGRAM ARG... runs a program, and checks its exact exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", status, args[0])
	}
}

// await FILE waits until a file exists.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
	}
	ts.Fatalf("%s did not appear", args[0])
}

// json FILE PATH WANT checks one value in a JSON file, at a path such as processors/0/name.
func checkJSON(ts *testscript.TestScript, _ bool, args []string) {
	if got := lookup(ts, args[0], args[1]); got != args[2] {
		ts.Fatalf("%s is %s, want %s", args[1], got, args[2])
	}
}

// capture FILE PATH VARIABLE keeps one value of a JSON file.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[2], lookup(ts, args[0], args[1]))
}

// lookup reads the first value of a file, so it serves for JSON lines too.
func lookup(ts *testscript.TestScript, file, path string) string {
	var value any
	decoder := json.NewDecoder(strings.NewReader(ts.ReadFile(file)))
	decoder.UseNumber()
	ts.Check(decoder.Decode(&value))
	for step := range strings.SplitSeq(path, "/") {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[step]
		case []any:
			i, err := strconv.Atoi(step)
			ts.Check(err)
			value = parent[i]
		default:
			ts.Fatalf("%s has nothing at %s", file, step)
		}
	}
	return fmt.Sprint(value)
}
