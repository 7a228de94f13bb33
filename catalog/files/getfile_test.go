package files

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"runnel.example/runnel/component/componenttest"
)

func numbered(t testing.TB, dir string, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprintf("f%05d", i))
		write(t, dir, names[i], "x")
	}
	return names
}

func TestGetFileRemovesOnlyAfterTheCommit(t *testing.T) {
	dir, failed := t.TempDir(), false
	write(t, dir, "a", "one")
	run := meddle(t, GetFile, aroundFills(func(fill func() error) error {
		err := fill()
		wantTree(t, dir, "a", "one")
		if !failed {
			failed, err = true, errors.New("the store failed")
		}
		return err
	}), "Input Directory", dir)
	wantNames(t, run)
	wantTree(t, dir, "a", "one")
	wantNames(t, run, "a")
	wantTree(t, dir)
}

func TestGetFileKeepsWhatArrivesBeforeTheRemoval(t *testing.T) {
	for name, change := range map[string]func(dir string){
		"rewritten": func(dir string) { _ = os.WriteFile(dir+"/a", []byte("two"), 0o644) },
		"replaced, with the same size and time": func(dir string) {
			write(t, dir, ".a", "two")
			_ = os.Rename(dir+"/.a", dir+"/a")
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir, changed := t.TempDir(), false
			write(t, dir, "a", "one")
			run := meddle(t, GetFile, aroundFills(func(fill func() error) error {
				err := fill()
				if !changed {
					changed = true
					change(dir)
				}
				return err
			}), "Input Directory", dir)
			run.Drain()
			run.Next("success").Content("one")
			run.Next("success").Content("two")
			wantTree(t, dir)
		})
	}
}

func TestGetFileEmitsNothingOfAFileThatChanges(t *testing.T) {
	dir, changed := t.TempDir(), false
	write(t, dir, "a", "half", "b", "other")
	run := meddle(t, GetFile, aroundFills(func(fill func() error) error {
		if !changed {
			changed = true
			write(t, dir, "a", "half and more")
		}
		return fill()
	}), "Input Directory", dir)
	run.Drain()
	run.Next("success").Content("other")
	run.Next("success").Content("half and more").Attr("filename", "a")
	run.None("success")
}

// openWriter skips the test where writers cannot be seen.
func openWriter(t *testing.T, path string) *os.File {
	writer, err := os.Create(path)
	must(t, err)
	t.Cleanup(func() { writer.Close() })
	reader, err := os.Open(path)
	must(t, err)
	defer reader.Close()
	if !hasWriter(reader) {
		t.Skipf("this file system on %s does not tell of writers", runtime.GOOS)
	}
	_, err = writer.WriteString("first ")
	must(t, err)
	return writer
}

func TestGetFileWaitsForAWriter(t *testing.T) {
	dir := t.TempDir()
	writer := openWriter(t, dir+"/a")
	run := componenttest.New(t, GetFile, "Input Directory", dir, "Polling Interval", "0 sec")
	wantNames(t, run)
	_, err := writer.WriteString("second")
	must(t, errors.Join(err, writer.Close()))
	run.Drain()
	run.Next("success").Content("first second")
}

func TestGetFilePassesOverWhatItCannotTake(t *testing.T) {
	unprivileged(t)
	dir := t.TempDir()
	write(t, dir, "a", "secret", "b", "fine", "closed/c", "", "fixed/d", "", "open/e", "")
	chmod(t, dir+"/a", 0)
	chmod(t, dir+"/closed", 0)
	chmod(t, dir+"/fixed", 0o555)
	must(t, unix.Mkfifo(dir+"/pipe", 0o644))
	must(t, os.Symlink("nowhere", dir+"/broken"))
	run := componenttest.New(t, GetFile, "Input Directory", dir, "Polling Interval", "0 sec", "Batch Size", "1")
	wantNames(t, run, "b", "open/e")
	wantNames(t, run)
	wantLogged(t, run, 3, "ERROR passing over")
	chmod(t, dir+"/a", 0o644)
	wantNames(t, run, "a")
}

func TestGetFileReadsAnUnremovableFileOnce(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs a file of another user")
	}
	dir, err := os.MkdirTemp("", "sticky")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	write(t, dir, "a", "one")
	must(t, os.Chmod(dir, 0o777|os.ModeSticky))
	unprivileged(t)
	run := componenttest.New(t, GetFile, "Input Directory", dir, "Polling Interval", "0 sec")
	wantNames(t, run, "a")
	wantNames(t, run)
	wantLogged(t, run, 1, "operation not permitted")
}

func TestGetFileFollowsLinksButNotInCircles(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	write(t, dir, "sub/a", "one")
	write(t, elsewhere, "b", "two")
	must(t, os.Symlink(dir, dir+"/sub/up"))
	must(t, os.Symlink(elsewhere+"/b", dir+"/link"))
	wantNames(t, componenttest.New(t, GetFile, "Input Directory", dir), "link", "sub/a")
	wantTree(t, elsewhere, "b", "two")
}

func TestGetFileListsOnceForManyBatches(t *testing.T) {
	dir, added := t.TempDir(), false
	names := numbered(t, dir, 35)
	// A second listing would put this file first.
	run := meddle(t, GetFile, aroundFills(func(fill func() error) error {
		if !added {
			added = true
			write(t, dir, "a", "late")
		}
		return fill()
	}), "Input Directory", dir)
	wantNames(t, run, append(names, "a")...)
}

func TestGetFileResumesAfterAPause(t *testing.T) {
	dir := t.TempDir()
	names := numbered(t, dir, 25)
	wantNames(t, meddle(t, GetFile, pauseEvery(3), "Input Directory", dir), names...)
	wantTree(t, dir)
}

func TestGetFileWaitsAfterAnEmptyListing(t *testing.T) {
	dir := t.TempDir()
	run := componenttest.New(t, GetFile, "Input Directory", dir, "Polling Interval", "1 day")
	wantNames(t, run)
	write(t, dir, "a", "")
	wantNames(t, run)
	run.Restart()
	wantNames(t, run, "a")
}

func TestGetFileGivesEachKeptFileOnceInARunUntilIdle(t *testing.T) {
	dir := t.TempDir()
	names := numbered(t, dir, 20)
	write(t, dir, "too small", "")
	run := componenttest.New(t, GetFile, "Input Directory", dir, "Keep Source File", "true",
		"Polling Interval", "0 sec", "Minimum File Size", "1 B")
	wantNames(t, run, names...)
	wantNames(t, run, names...)
}

func TestGetFileNeverTakesATemporaryFile(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, ".runnel-1.tmp", "half", ".other", "")
	wantNames(t, componenttest.New(t, GetFile, "Input Directory", dir, "File Filter", ".*", "Ignore Hidden Files", "false"), ".other")
}

func TestLargeContentPassesThrough(t *testing.T) {
	in, out := t.TempDir(), t.TempDir()
	content := strings.Repeat("0123456789abcdefg", 1<<20)
	write(t, in, "big", content)
	get := componenttest.New(t, GetFile, "Input Directory", in)
	get.Drain()
	put := componenttest.New(t, PutFile, "Directory", out)
	put.Enqueue(string(get.Next("success").Bytes), "filename", "big")
	put.Drain()
	wantTree(t, out, "big", content)
}
