package files

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"runnel.example/runnel/catalog/internal/listing"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) { compat.Run(t, "testdata", All...) }

var longAgo = time.Date(2020, 5, 6, 7, 8, 9, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write makes files from pairs of path and content, all modified long ago.
func write(t testing.TB, dir string, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		path := filepath.Join(dir, pair[0])
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(pair[1]), 0o644))
		touch(t, path, longAgo)
	}
}

func touch(t testing.TB, path string, at time.Time) {
	t.Helper()
	must(t, os.Chtimes(path, at, at))
}

// tree returns the contents of the regular files below a directory.
func tree(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(content)
		return err
	}))
	return files
}

func wantTree(t testing.TB, dir string, pairs ...string) {
	t.Helper()
	want := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		want[pair[0]] = pair[1]
	}
	if got := tree(t, dir); !maps.Equal(got, want) {
		t.Errorf("the directory holds %.80q, want %.80q", got, want)
	}
}

// wantNames runs a source until it is idle, and checks the files that it gave, in order.
func wantNames(t *testing.T, run *componenttest.Run, want ...string) {
	t.Helper()
	run.Drain()
	var got []string
	for _, out := range run.All("success") {
		got = append(got, strings.TrimPrefix(filepath.Join(out.Attributes["path"], out.Attributes["filename"]), "/"))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q; the log:\n%s", got, want, strings.Join(run.Logs(), "\n"))
	}
}

func wantLogged(t *testing.T, run *componenttest.Run, times int, text string) {
	t.Helper()
	if log := strings.Join(run.Logs(), "\n"); strings.Count(log, text) != times {
		t.Errorf("want %q %d times in the log:\n%s", text, times, log)
	}
}

// unprivileged makes permissions count for the rest of a test that runs as root.
func unprivileged(t *testing.T) {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return
	}
	if err := syscall.Seteuid(nobody); err != nil {
		t.Skip("permissions do not count for root:", err)
	}
	t.Cleanup(func() { must(t, syscall.Seteuid(0)) })
	if checkWritable(os.TempDir()) != nil {
		t.Skip("only root may use the temporary directory")
	}
}

// chmod holds until the test's directory is removed.
func chmod(t *testing.T, path string, mode fs.FileMode) {
	t.Helper()
	must(t, os.Chmod(path, mode))
	t.Cleanup(func() { _ = os.Chmod(path, 0o755) })
}

// meddle returns a source whose passes go through an emitter of the test's, so that
// the test can act between a processor's steps.
func meddle(t *testing.T, source *component.Type, wrap func(component.Emitter) component.Emitter, properties ...string) *componenttest.Run {
	declare := map[*component.Type]func(*component.Spec) component.SourceFunc{GetFile: getFile, ListFile: listFile}[source]
	return componenttest.New(t, component.Source("test.Meddled", "", func(s *component.Spec) component.SourceFunc {
		pass := declare(s)
		return func(ctx context.Context, out component.Emitter) error { return pass(ctx, wrap(out)) }
	}), properties...)
}

// around is an emitter that calls a function in place of each fill.
type around struct {
	component.Emitter
	fill func(fill func() error) error
}

func (a around) Emit(to *component.Relationship, fill func(component.FlowFile) error) error {
	return a.Emitter.Emit(to, func(f component.FlowFile) error { return a.fill(func() error { return fill(f) }) })
}

func aroundFills(fill func(fill func() error) error) func(component.Emitter) component.Emitter {
	return func(out component.Emitter) component.Emitter { return around{out, fill} }
}

// pauseEvery is back pressure after each n FlowFiles.
func pauseEvery(n int) func(component.Emitter) component.Emitter {
	calls := 0
	return aroundFills(func(fill func() error) error {
		if calls++; calls%(n+1) == 0 {
			return component.ErrPause
		}
		return fill()
	})
}

// panicAt rolls back the whole open batch at the nth FlowFile.
func panicAt(n int) func(component.Emitter) component.Emitter {
	return aroundFills(func(fill func() error) error {
		if n--; n == 0 {
			panic("the batch is lost")
		}
		return fill()
	})
}

func TestSourcesGiveAgainWhatWasRolledBack(t *testing.T) {
	for name, c := range map[string]struct {
		source     *component.Type
		properties []string
		want       []int
	}{
		"GetFile":             {GetFile, nil, []int{2, 3, 0, 1}},
		"GetFile, keeping":    {GetFile, []string{"Keep Source File", "true"}, []int{2, 3, 0, 1, 2, 3}},
		"ListFile":            {ListFile, nil, []int{0, 1, 2, 3}},
		"ListFile, untracked": {ListFile, []string{"Listing Strategy", listing.NoTracking}, []int{0, 1, 2, 3}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			names := numbered(t, dir, 4)
			run := meddle(t, c.source, panicAt(3), append(c.properties, "Input Directory", dir)...)
			var want []string
			for _, i := range c.want {
				want = append(want, names[i])
			}
			run.Drain() // ends at the panic, or goes on after it
			wantNames(t, run, want...)
		})
	}
}

func TestRenameByLinkNeverReplaces(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a", "one", "b", "two")
	if err := renameByLink(dir+"/a", dir+"/b"); !os.IsExist(err) {
		t.Errorf("got %v, want a conflict", err)
	}
	must(t, renameByLink(dir+"/a", dir+"/c"))
	wantTree(t, dir, "b", "two", "c", "one")
}

func TestSourcesStayOutOfDataFolders(t *testing.T) {
	for _, source := range []*component.Type{GetFile, ListFile} {
		dir := t.TempDir()
		data := []string{component.DataFolderMark, "", "journal/1", "precious"}
		write(t, dir, "a", "")
		write(t, dir+"/state", data...)
		run := componenttest.New(t, source, "Input Directory", dir)
		wantNames(t, run, "a")
		wantLogged(t, run, 1, "data folder")

		run = componenttest.New(t, source, "Input Directory", dir+"/state")
		wantNames(t, run)
		wantLogged(t, run, 1, "data folder")
		wantTree(t, dir+"/state", data...)
	}
}

func TestALineBreakInANameIsReported(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "new\nline.log", "", "other\n.txt", "")
	run := componenttest.New(t, GetFile, "Input Directory", dir, "Polling Interval", "0 sec", "File Filter", `.*\.log`)
	wantNames(t, run)
	wantNames(t, run)
	wantLogged(t, run, 1, "WARN passing over")
	run.Set("File Filter", `(?s).*\.log`).Restart()
	wantNames(t, run, "new\nline.log")
}

func TestATildeIsRefused(t *testing.T) {
	componenttest.New(t, GetFile, "Input Directory", "~/in").Invalid("${user.home}")
	componenttest.New(t, ListFile, "Input Directory", "~").Invalid("${user.home}")
	componenttest.New(t, PutFile, "Directory", "~/out").Invalid("${user.home}")
	componenttest.New(t, FetchFile, "Move Destination Directory", "~/done").Invalid("${user.home}")
}
