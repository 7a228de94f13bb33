package files

import (
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func wantStep(t *testing.T, step component.Step, outcome component.Outcome, text string) {
	t.Helper()
	if step.Outcome != outcome || !strings.Contains(step.Explanation, text) {
		t.Errorf("want %s with %q, got %+v", outcome, text, step)
	}
}

func TestVerifyingASourceCountsAndTouchesNothing(t *testing.T) {
	unprivileged(t)
	dir := t.TempDir()
	files := []string{"a.txt", "a", "b.csv", "b", "sub/c.txt", "c", "sub/empty.txt", "", claimPrefix + "1-d.txt", "d"}
	write(t, dir, files...)
	verify := func(source *component.Type) component.Step {
		return componenttest.New(t, source, "Input Directory", dir, "File Filter", `.*\.txt`, "Minimum File Size", "1 B").Verify()[0]
	}
	wantStep(t, verify(GetFile), component.Successful, "match the filters: 2.")
	wantTree(t, dir, files...)

	chmod(t, filepath.Join(dir, "sub"), 0o555)
	wantStep(t, verify(ListFile), component.Successful, "match the filters: 2.")
	wantStep(t, verify(GetFile), component.Failed, "permission denied")
	chmod(t, filepath.Join(dir, "a.txt"), 0)
	wantStep(t, verify(ListFile), component.Failed, "a.txt")
}

func TestVerifyingPathsMakesNothing(t *testing.T) {
	unprivileged(t)
	dir := t.TempDir()
	write(t, dir, "locked/file", "x")
	chmod(t, filepath.Join(dir, "locked"), 0o555)
	put := componenttest.New(t, PutFile, "Directory", dir+"/${to}")
	wantStep(t, put.Verify()[0], component.Skipped, "needs attributes")
	wantStep(t, put.Verify("to", "new/deep")[0], component.Successful, "can be made")
	wantStep(t, put.Verify("to", "locked/new")[0], component.Failed, "permission denied")
	wantStep(t, put.Verify("to", "locked/file/new")[0], component.Failed, "not a directory")
	wantStep(t, put.Set("Create Missing Directories", "false").Verify("to", "new")[0], component.Failed, "no such file")

	fetch := componenttest.New(t, FetchFile, "File to Fetch", dir+"/locked/file")
	wantStep(t, fetch.Verify()[0], component.Successful, "can be read")
	steps := fetch.Set("Completion Strategy", completeMove).Set("Move Destination Directory", dir+"/done").Verify()
	wantStep(t, steps[0], component.Failed, "permission denied")
	wantStep(t, steps[1], component.Successful, "can be made")
	wantTree(t, dir, "locked/file", "x")
	if exists(dir+"/new") || exists(dir+"/done") {
		t.Error("a directory was made")
	}
}
