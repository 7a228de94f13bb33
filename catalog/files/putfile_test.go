package files

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func TestPutFileStaysInItsDirectory(t *testing.T) {
	root := t.TempDir()
	write(t, root, "outside", "mine", "out/sub/keep", "")
	must(t, os.Symlink(root, root+"/out/up"))
	run := componenttest.New(t, PutFile, "Directory", root+"/out", "Conflict Resolution Strategy", "replace")
	names := []string{"../outside", root + "/outside", "up/outside", "sub/../../outside", "sub/new", "..", ".", "", "a\x00b"}
	for _, name := range names {
		run.Enqueue("theirs", "filename", name)
	}
	run.Drain()
	for range names {
		run.Next("failure").Content("theirs").Reason("not a plain name")
	}
	wantTree(t, root, "outside", "mine", "out/sub/keep", "")
}

func TestPutFileNeverWritesThroughALink(t *testing.T) {
	for strategy, want := range map[string][]string{"replace": {"out/a", "theirs", "out/b", "theirs"}, "ignore": nil, "fail": nil} {
		t.Run(strategy, func(t *testing.T) {
			root := t.TempDir()
			write(t, root, "outside", "mine")
			must(t, os.Mkdir(root+"/out", 0o755))
			must(t, os.Symlink(root+"/outside", root+"/out/a"))
			must(t, os.Symlink(root+"/missing", root+"/out/b"))
			run := componenttest.New(t, PutFile, "Directory", root+"/out", "Conflict Resolution Strategy", strategy)
			run.Enqueue("theirs", "filename", "a")
			run.Enqueue("theirs", "filename", "b")
			run.Drain()
			wantTree(t, root, append(want, "outside", "mine")...)
		})
	}
}

// before returns a PutFile that first shows each batch to the test, which may give it another context.
func before(t *testing.T, look func(context.Context, []component.Parcel) context.Context, properties ...string) *componenttest.Run {
	return componenttest.New(t, component.Sink("test.Watched", "", func(s *component.Spec) component.SinkFunc {
		deliver := putFile(s)
		return func(ctx context.Context, batch []component.Parcel) error { return deliver(look(ctx, batch), batch) }
	}), properties...)
}

func TestPutFileClearsWhatACrashLeft(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "done", "whole", "other", "whale")
	run := before(t, func(ctx context.Context, batch []component.Parcel) context.Context {
		for _, parcel := range batch {
			// A rename by link leaves the temporary name on the finished file.
			if err := os.Link(dir+"/done", temporaryPath(dir, parcel.UUID())); err != nil {
				t.Error(err)
			}
		}
		return ctx
	}, "Directory", dir)
	run.Enqueue("new", "filename", "new")
	run.Enqueue("whole", "filename", "done")
	run.Enqueue("whole", "filename", "other")
	run.Drain()
	run.Next("success").Attr("filename", "new")
	run.Next("failure").Reason("already exists, with the same content")
	run.Next("failure").Attr(component.FailureReason, fmt.Sprintf("the file %q already exists", dir+"/other"))
	wantTree(t, dir, "done", "whole", "other", "whale", "new", "new")
}

// endsAfter is a context that is cancelled once it has been asked some times.
type endsAfter struct {
	context.Context
	asks int
}

func (c *endsAfter) Err() error {
	if c.asks--; c.asks < 0 {
		return context.Canceled
	}
	return nil
}

func TestPutFileLeavesNothingOfACancelledBatch(t *testing.T) {
	dir := t.TempDir()
	run := before(t, func(ctx context.Context, _ []component.Parcel) context.Context { return &endsAfter{ctx, 1} }, "Directory", dir)
	run.Enqueue("one", "filename", "a")
	run.Enqueue("two", "filename", "b")
	run.Drain()
	run.None("success")
	wantTree(t, dir)
}

func TestPutFileRefusesANameThatWouldBeSwept(t *testing.T) {
	run := componenttest.New(t, PutFile, "Directory", t.TempDir())
	run.Enqueue("one", "filename", ".runnel-1.tmp")
	run.Drain()
	run.Next("failure").Reason("temporary files")
}

func TestSweepRemovesOnlyAbandonedFiles(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, ".runnel-1.tmp", "", ".other.tmp", "")
	sweep(t.Context(), dir, time.Now())
	wantTree(t, dir, ".runnel-1.tmp", "", ".other.tmp", "")
	sweep(t.Context(), dir, time.Now().Add(abandonedAfter+time.Hour))
	wantTree(t, dir, ".other.tmp", "")
}

func TestPutFileBatchesBehaveAsOneAtATime(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		strategy, limit := []string{conflictReplace, conflictIgnore, conflictFail}[seed%3], []int{3, 1000}[seed%2]
		root := t.TempDir()
		write(t, root, "0/0", "old")
		model := map[string]map[string]string{"0": {"0": "old"}, "1": {}}
		run := componenttest.New(t, PutFile, "Directory", root+"/${dir}", "Conflict Resolution Strategy", strategy)
		if limit < 1000 {
			run.Set("Maximum File Count", strconv.Itoa(limit))
		}
		routes := map[string][]string{}
		for i := range 80 {
			dir, name, content := strconv.Itoa(random.IntN(2)), strconv.Itoa(random.IntN(6)), strconv.Itoa(i)
			run.Enqueue(content, "dir", dir, "filename", name)
			_, taken := model[dir][name]
			route := "success"
			switch {
			case !taken && len(model[dir]) >= limit, taken && strategy == conflictFail:
				route = "failure"
			case !taken || strategy == conflictReplace:
				model[dir][name] = content
			}
			routes[route] = append(routes[route], content)
		}
		run.Drain()
		for route, contents := range routes {
			for _, content := range contents {
				run.Next(route).Content(content)
			}
		}
		for dir, want := range model {
			if got := tree(t, root+"/"+dir); !maps.Equal(got, want) {
				t.Errorf("seed %d: directory %s holds %v, want %v", seed, dir, got, want)
			}
		}
	}
}

func TestPutFileTasksNeverOverwriteEachOther(t *testing.T) {
	dir := t.TempDir() + "/new"
	run := componenttest.New(t, PutFile, "Directory", dir).Tasks(4)
	for i := range 1500 {
		run.Enqueue(strconv.Itoa(i), "filename", strconv.Itoa(i%700))
	}
	run.Drain()
	var want []string
	for _, out := range run.All("success") {
		want = append(want, out.Attributes["filename"], string(out.Bytes))
	}
	if failed := len(run.All("failure")); len(want) != 2*700 || failed != 800 {
		t.Errorf("%d succeeded and %d failed", len(want)/2, failed)
	}
	wantTree(t, dir, want...)
}

func TestPutFileFailsOnlyWhatItCannotWrite(t *testing.T) {
	unprivileged(t)
	root := t.TempDir()
	write(t, root, "file", "", "fixed/x", "", "ok/taken/x", "")
	chmod(t, root+"/fixed", 0o555)
	run := componenttest.New(t, PutFile, "Directory", root+"/${dir}", "Conflict Resolution Strategy", "replace")
	longest := strings.Repeat("n", 255)
	for pair := range slices.Chunk([]string{"file", "a", "fixed", "a", "ok", "taken", "ok", longest + "n", "ok", longest}, 2) {
		run.Enqueue("new", "dir", pair[0], "filename", pair[1])
	}
	run.Drain()
	for _, reason := range []string{"not a directory", "permission denied", "is a directory", "name is too long"} {
		run.Next("failure").Reason(reason)
	}
	wantTree(t, root, "file", "", "fixed/x", "", "ok/taken/x", "", "ok/"+longest, "new")
}

func TestPutFileSetsOwnerAndGroup(t *testing.T) {
	owner, group := os.Getuid(), os.Getgid()
	if owner == 0 {
		owner, group = 1234, 5678
	}
	root := t.TempDir()
	run := componenttest.New(t, PutFile, "Directory", root+"/a/b", "Owner", "${owner}", "Group", groupNames.get(uint32(group)))
	run.Enqueue("", "filename", "f", "owner", ownerNames.get(uint32(owner)))
	run.Enqueue("", "filename", "g", "owner", "no such user")
	run.Drain()
	run.None("failure")
	wantLogged(t, run, 1, "unknown user")
	for _, path := range []string{"/a", "/a/b", "/a/b/f"} {
		if got, err := stat(root + path); err != nil || int(got.owner) != owner || int(got.group) != group {
			t.Errorf("%s belongs to %d:%d (%v)", path, got.owner, got.group, err)
		}
	}
}

func TestPermissionsOfDirectories(t *testing.T) {
	for text, want := range map[string][2]fs.FileMode{
		"rw-r-----": {0o640, 0o750}, "640": {0o640, 0o750}, "----w---x": {0o021, 0o031}, "004": {0o004, 0o105},
	} {
		if got, err := parsePermissions(text); err != nil || got.file != want[0] || got.directory != want[1] {
			t.Errorf("%s gives %v and %v (%v), want %v", text, got.file, got.directory, err, want)
		}
	}
}

func TestNewParentsAreSyncedOnce(t *testing.T) {
	root := t.TempDir()
	var d directories
	syncs := func(dir string) map[string]error {
		_, err := d.ensure(dir, 0o755)
		must(t, err)
		synced := map[string]error{}
		must(t, d.sync(dir, synced))
		return synced
	}
	check := func(got map[string]error, want ...string) {
		t.Helper()
		if dirs := slices.Sorted(maps.Keys(got)); !slices.Equal(dirs, want) {
			t.Errorf("synced %q, want %q", dirs, want)
		}
	}
	syncs(root)
	check(syncs(root+"/a/b"), root, root+"/a", root+"/a/b")
	check(syncs(root+"/a/b"), root+"/a/b")
	must(t, os.Remove(root+"/a/b"))
	check(syncs(root+"/a/b"), root+"/a", root+"/a/b")
}

type resumed struct{ component.FlowFile }

func (resumed) Resumed() bool { return true }

func TestPutFileAcceptsItsOwnFileAfterARestart(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "done", "whole", "other", "whale")
	run := componenttest.New(t, component.Sink("test.Resuming", "", func(s *component.Spec) component.SinkFunc {
		deliver := putFile(s)
		return func(ctx context.Context, batch []component.Parcel) error {
			for i := range batch {
				f := batch[i].FlowFile
				batch[i].FlowFile = resumed{f}
				defer func() { batch[i].FlowFile = f }()
			}
			return deliver(ctx, batch)
		}
	}), "Directory", dir)
	run.Enqueue("whole", "filename", "done")
	run.Enqueue("whole", "filename", "other")
	run.Drain()
	run.Next("success").Attr("filename", "done")
	run.Next("failure").Attr("filename", "other")
	wantTree(t, dir, "done", "whole", "other", "whale")
}

func TestPutFileNamesAFilenameThatIsTooLong(t *testing.T) {
	dir, name := t.TempDir(), fmt.Sprintf("%0256d", 1)
	run := componenttest.New(t, PutFile, "Directory", dir)
	run.Enqueue("x", "filename", name)
	run.Drain()
	run.Next("failure").Attr(component.FailureReason, fmt.Sprintf("the filename is too long, at 256 bytes: %q cannot be written to %q", name, dir))
	wantTree(t, dir)
}
