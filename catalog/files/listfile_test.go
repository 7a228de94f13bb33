package files

import (
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"runnel.example/runnel/catalog/cache"
	"runnel.example/runnel/catalog/internal/listing"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func wantTracked(t *testing.T, run *componenttest.Run, scope component.Scope, want int) {
	t.Helper()
	state := run.State(scope)
	if delete(state, listing.SettingsKey); len(state) != want {
		t.Errorf("the %s state has %d files, want %d", scope, len(state), want)
	}
}

func TestTrapListingByTime(t *testing.T) {
	for _, strategy := range []string{listing.ByTimestamps, listing.ByEntities} {
		t.Run(strategy, func(t *testing.T) {
			dir, elsewhere := t.TempDir(), t.TempDir()
			write(t, dir, "first", "")
			run := componenttest.New(t, ListFile, "Input Directory", dir, "Listing Strategy", strategy)
			wantNames(t, run, "first")

			write(t, dir, "same time", "")
			wantNames(t, run, "same time")

			write(t, elsewhere, "old", "")
			touch(t, elsewhere+"/old", longAgo.AddDate(-10, 0, 0))
			must(t, os.Rename(elsewhere+"/old", dir+"/old"))
			wantNames(t, run, "old")

			run.Restart()
			wantNames(t, run)
		})
	}
}

func TestListFileListsEachVersion(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a", "one")
	run := componenttest.New(t, ListFile, "Input Directory", dir)
	wantNames(t, run, "a")
	write(t, dir, "a", "longer, at the same time")
	wantNames(t, run, "a")
	touch(t, dir+"/a", longAgo.Add(-time.Hour))
	wantNames(t, run, "a")
	must(t, os.WriteFile(dir+"/a", []byte("just now"), 0o644))
	wantNames(t, run, "a")
	wantNames(t, run)
}

func TestListFileForgetsWhatIsGone(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a", "", "sub/b", "", "sub/deep/c", "")
	run := componenttest.New(t, ListFile, "Input Directory", dir, "Input Directory Location", "Remote")
	wantNames(t, run, "a", "sub/b", "sub/deep/c")
	wantTracked(t, run, component.Local, 0)
	must(t, os.RemoveAll(dir+"/sub"))
	wantNames(t, run)
	wantTracked(t, run, component.Cluster, 1)
	write(t, dir, "sub/b", "")
	wantNames(t, run, "sub/b")
}

func TestListFileRemembersWhatItCannotSee(t *testing.T) {
	unprivileged(t)
	dir := t.TempDir()
	write(t, dir, "in/secret", "", "in/sub/a", "", "in/sub/deep/b", "")
	chmod(t, dir+"/in/secret", 0)
	run := componenttest.New(t, ListFile, "Input Directory", dir+"/in")
	wantNames(t, run, "sub/a", "sub/deep/b")
	chmod(t, dir+"/in/sub", 0)
	wantNames(t, run)
	wantLogged(t, run, 2, "ERROR passing over")
	must(t, os.Rename(dir+"/in", dir+"/away"))
	wantNames(t, run)
	must(t, os.Rename(dir+"/away", dir+"/in"))
	chmod(t, dir+"/in/sub", 0o755)
	chmod(t, dir+"/in/secret", 0o644)
	wantNames(t, run, "secret")
}

func TestListFileStartsAgainWhenItsSettingsChange(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "one/a", "", "two/a", "")
	run := componenttest.New(t, ListFile, "Input Directory", dir+"/one")
	wantNames(t, run, "a")
	run.Set("Include File Attributes", "false").Restart()
	wantNames(t, run)
	for name, value := range map[string]string{
		"Input Directory": dir + "/two", "File Filter": "a", "Path Filter": ".*", "Recurse Subdirectories": "false",
		"Minimum File Age": "1 sec", "Maximum File Size": "1 KB", "Ignore Hidden Files": "false",
	} {
		run.Set(name, value).Restart()
		wantNames(t, run, "a")
	}
	wantLogged(t, run, 7, "so files will be listed again")
	run.Set("Listing Strategy", listing.NoTracking).Restart()
	wantNames(t, run, "a")
	wantNames(t, run, "a")
	wantTracked(t, run, component.Local, 0)
}

func TestListFileResumesAfterAPause(t *testing.T) {
	for _, strategy := range []string{listing.ByTimestamps, listing.NoTracking} {
		dir := t.TempDir()
		names := numbered(t, dir, 25)
		wantNames(t, meddle(t, ListFile, pauseEvery(4), "Input Directory", dir, "Listing Strategy", strategy), names...)
	}
}

func TestListFileRemembersOnlyWhatCommitted(t *testing.T) {
	dir, fills := t.TempDir(), 0
	names := numbered(t, dir, 4)
	run := meddle(t, ListFile, aroundFills(func(fill func() error) error {
		err := fill()
		if fills++; fills == 3 {
			return errors.New("the store failed")
		}
		return err
	}), "Input Directory", dir)
	wantNames(t, run, names[:2]...)
	run.Restart()
	wantNames(t, run, names[2:]...)
}

func TestListFileHandlesMoreThanOneCommit(t *testing.T) {
	dir := t.TempDir()
	names := numbered(t, dir, 2*listing.KeysPerUnit+1)
	run := componenttest.New(t, ListFile, "Input Directory", dir)
	wantNames(t, run, names...)
	for _, name := range names[1:] {
		must(t, os.Remove(dir+"/"+name))
	}
	run.Restart()
	wantNames(t, run)
	wantTracked(t, run, component.Local, 1)
}

func TestListFileMayStartWithAWindow(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "old", "", "recent", "")
	touch(t, dir+"/recent", time.Now().Add(-time.Hour))
	run := componenttest.New(t, ListFile, "Input Directory", dir, "listing-strategy", listing.ByEntities, "et-initial-listing-target", "window")
	wantNames(t, run, "recent")
	write(t, dir, "old, but new here", "")
	run.Restart()
	wantNames(t, run, "old, but new here")
}

func TestListFileLeavesFilesOfThisMinute(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "old", "", "young", "")
	touch(t, dir+"/young", time.Now())
	wantNames(t, componenttest.New(t, ListFile, "Input Directory", dir, "Target System Timestamp Precision", "minutes"), "old")
}

func TestListFileReportsItsTimes(t *testing.T) {
	dir := t.TempDir()
	names := numbered(t, dir, 3)
	run := componenttest.New(t, ListFile, "Input Directory", dir, "Listing Strategy", listing.NoTracking,
		"Track Performance", "true", "Maximum Number of Files to Track", "2")
	wantNames(t, run, names...)
	wantLogged(t, run, 1, "files=2")
}

func TestListFileRefusesARecordWriter(t *testing.T) {
	componenttest.New(t, ListFile, "Input Directory", t.TempDir(), "Record Writer", "x").Invalid("unsupported")
}

func TestListFileTracksEntitiesWhileItsCacheIsDown(t *testing.T) {
	var asked atomic.Bool
	server := httptest.NewUnstartedServer(nil)
	server.Config.ConnState = func(c net.Conn, _ http.ConnState) {
		asked.Store(true)
		c.Close()
	}
	server.Start()
	defer server.Close()
	host, port, err := net.SplitHostPort(server.Listener.Addr().String())
	must(t, err)

	dir := t.TempDir()
	write(t, dir, "a", "")
	run := componenttest.New(t, ListFile, "Input Directory", dir, "Listing Strategy", listing.ByEntities, "et-node-identifier", "node-1").
		Service("Entity Tracking State Cache", cache.MapCacheClientService, "Server Hostname", host, "Server Port", port)
	wantNames(t, run, "a")
	run.Restart()
	write(t, dir, "b", "")
	wantNames(t, run, "b")
	wantTracked(t, run, component.Local, 2)
	if asked.Load() {
		t.Error("the cache was asked")
	}
}
