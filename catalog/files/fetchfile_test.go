package files

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func fetchAll(run *componenttest.Run, dir string, names ...string) *componenttest.Run {
	for _, name := range names {
		run.Enqueue("before", "absolute.path", dir, "filename", name)
	}
	run.Drain()
	return run
}

// afterFetch returns a FetchFile that calls the test before each commit.
func afterFetch(t *testing.T, then func() error, properties ...string) *componenttest.Run {
	return componenttest.New(t, component.Transform("test.Watched", "", func(s *component.Spec) component.TransformFunc {
		fetch := fetchFile(s)
		return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
			to, err := fetch(ctx, f)
			if err == nil {
				err = then()
			}
			return to, err
		}
	}), properties...)
}

func TestFetchFileCompletesOnlyWhatCommitted(t *testing.T) {
	for _, completion := range []string{completeDelete, completeMove} {
		t.Run(completion, func(t *testing.T) {
			dir := t.TempDir()
			write(t, dir, "a", "one")
			properties := []string{"Completion Strategy", completion, "Move Destination Directory", dir + "/done"}

			fetchAll(afterFetch(t, func() error { return os.ErrInvalid }, properties...), dir, "a").Next("failure").Content("before")
			wantTree(t, dir, "a", "one")

			rewrite := func() error { return os.WriteFile(dir+"/a", []byte("two"), 0o644) }
			fetchAll(afterFetch(t, rewrite, properties...), dir, "a").Next("success").Content("one")
			wantTree(t, dir, "a", "two")
		})
	}
}

func TestFetchFileRoutesByCause(t *testing.T) {
	unprivileged(t)
	dir := t.TempDir()
	write(t, dir, "secret", "", "closed/a", "")
	chmod(t, dir+"/secret", 0)
	chmod(t, dir+"/closed", 0)
	must(t, unix.Mkfifo(dir+"/pipe", 0o644))
	run := componenttest.New(t, FetchFile, "Log level when file not found", "NONE", "Permission Denied Log Level", "INFO")
	fetchAll(run, dir, "missing", "secret", "closed/a", "pipe")
	run.Next("not.found").Content("before").Reason("no such file")
	run.Next("permission.denied").Content("before").Reason("permission denied")
	run.Next("failure").Reason("permission denied")
	run.Next("failure").Reason("not a regular file")
	wantLogged(t, run, 0, "no such file")
	wantLogged(t, run, 1, "INFO read")
}

func TestFetchFileDeletesNothingUnderAWriter(t *testing.T) {
	dir := t.TempDir()
	openWriter(t, dir+"/a")
	if run := fetchAll(componenttest.New(t, FetchFile, "Completion Strategy", completeDelete), dir, "a"); run.Queued() != 1 {
		t.Error("the FlowFile did not wait")
	}
	fetchAll(componenttest.New(t, FetchFile), dir, "a").Next("success").Content("first ")
}

func TestFetchFileKeepsAFileThatIsItsOwnDestination(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a", "one")
	run := componenttest.New(t, FetchFile, "Completion Strategy", completeMove, "Move Destination Directory", dir, "Move Conflict Strategy", moveKeep)
	fetchAll(run, dir, "a").Next("success").Content("one")
	wantTree(t, dir, "a", "one")
}

// otherFileSystem returns a directory to which files cannot be renamed from dir.
func otherFileSystem(t *testing.T, dir string) string {
	other, err := os.MkdirTemp("/dev/shm", "runnel-test")
	if err != nil {
		t.Skip("no second file system:", err)
	}
	t.Cleanup(func() { os.RemoveAll(other) })
	here, _ := stat(dir)
	if there, _ := stat(other); here.device == there.device {
		t.Skip("no second file system")
	}
	return other
}

func TestFetchFileMoves(t *testing.T) {
	for place, destination := range map[string]func(*testing.T, string) string{
		"within a file system": func(t *testing.T, _ string) string { return t.TempDir() },
		"across file systems":  otherFileSystem,
	} {
		for conflict, want := range map[string]string{moveRename: "old", moveReplace: "new", moveKeep: "old"} {
			t.Run(place+"/"+conflict, func(t *testing.T) {
				dir := t.TempDir()
				done := destination(t, dir)
				write(t, dir, "a.tar.gz", "new", "b", "free")
				write(t, done, "a.tar.gz", "old")
				run := componenttest.New(t, FetchFile, "Completion Strategy", completeMove,
					"Move Destination Directory", done, "Move Conflict Strategy", conflict)
				fetchAll(run, dir, "a.tar.gz", "b").Next("success").Content("new")
				wantTree(t, dir)
				files := []string{"a.tar.gz", want, "b", "free"}
				if conflict == moveRename {
					renamed, _ := filepath.Glob(done + "/a.tar-*-*.gz")
					if len(renamed) != 1 {
						t.Fatalf("the destination holds %v", tree(t, done))
					}
					files = append(files, filepath.Base(renamed[0]), "new")
				}
				wantTree(t, done, files...)
				if moved, _ := stat(done + "/b"); moved.modified != longAgo.UnixNano() {
					t.Errorf("the moved file has the time %s", formatTime(moved.modified))
				}
			})
		}
	}
}
