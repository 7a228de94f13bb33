package files

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

// logDir is a directory with a TailFile on its app.log.
type logDir struct {
	*testing.T
	*componenttest.Run
	dir string
}

func tailing(t *testing.T, properties ...string) *logDir {
	dir := t.TempDir()
	return &logDir{t, componenttest.New(t, TailFile, append([]string{"Files to Tail", dir + "/app.log"}, properties...)...), dir}
}

func tailingRolled(t *testing.T, properties ...string) *logDir {
	return tailing(t, append(properties, "Rolling Filename Pattern", "${filename}.log.*")...)
}

func tailingMany(t *testing.T, pattern string, properties ...string) *logDir {
	l := tailing(t, append(properties, "Tailing Mode", multipleFiles, "Lookup Frequency", "0 sec")...)
	l.Set("Base Directory", l.dir).Set("Files to Tail", pattern)
	return l
}

func (l *logDir) at(name string) string { return filepath.Join(l.dir, name) }

func (l *logDir) writer(name string) *os.File {
	file, err := os.OpenFile(l.at(name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	must(l.T, err)
	return file
}

func (l *logDir) put(to io.Writer, text string) {
	_, err := io.WriteString(to, text)
	must(l.T, err)
}

func (l *logDir) add(name, text string) {
	file := l.writer(name)
	l.put(file, text)
	must(l.T, file.Close())
}

func (l *logDir) content(name string) string {
	data, err := os.ReadFile(l.at(name))
	must(l.T, err)
	return string(data)
}

func (l *logDir) move(from, to string) { must(l.T, os.Rename(l.at(from), l.at(to))) }
func (l *logDir) truncate()            { must(l.T, os.Truncate(l.at("app.log"), 0)) }

func (l *logDir) compress(name string) {
	about, err := os.Stat(l.at(name))
	must(l.T, err)
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.HuffmanOnly)
	l.put(w, l.content(name))
	must(l.T, w.Close())
	l.add(name+".gz", packed.String())
	touch(l.T, l.at(name+".gz"), about.ModTime())
	must(l.T, os.Remove(l.at(name)))
}

func (l *logDir) take() (contents []string) {
	l.Drain()
	for _, out := range l.All("success") {
		contents = append(contents, string(out.Bytes))
	}
	return contents
}

func (l *logDir) want(contents ...string) {
	l.Helper()
	if got := l.take(); !slices.Equal(got, contents) {
		l.Fatalf("got %.200q, want %.200q; the log:\n%s", got, contents, strings.Join(l.Logs(), "\n"))
	}
}

func TestTailFileRepeatsNothingAfterATouchOrARestart(t *testing.T) {
	l := tailingRolled(t)
	l.want()
	l.add("app.log", "one\ntw")
	l.want("one\n")
	l.add("app.log", "o\r")
	l.want()
	l.add("app.log", "\n")
	l.want("two\r\n")
	l.move("app.log", "app.log.1")
	l.add("app.log", "three\n")
	l.want("three\n")
	for _, name := range []string{"app.log", "app.log.1"} {
		touch(t, l.at(name), time.Now().Add(time.Hour))
		l.want()
		l.Restart()
		l.want()
	}
	l.add("app.log", "four\n")
	l.Drain()
	l.Next("success").Content("four\n").Attr("filename", "app.6-11.log")
}

func TestTailFileFollowsARenameWithNoPattern(t *testing.T) {
	for _, how := range []string{"running", "stopped", "deleted"} {
		l := tailing(t)
		l.add("app.log", "one\n")
		l.want("one\n")
		if how == "stopped" {
			l.Stop()
		}
		l.add("app.log", "two")
		if l.move("app.log", "old"); how == "deleted" {
			must(t, os.Remove(l.at("old")))
		}
		l.add("app.log", "new\n")
		l.want("two", "new\n")
	}
}

func TestTailFileWaitsForTheWriterOfARolledFile(t *testing.T) {
	l := tailingRolled(t)
	w := l.writer("app.log")
	probe, err := os.Open(l.at("app.log"))
	must(t, err)
	defer probe.Close()
	if !hasWriter(probe) {
		t.Skip("this system does not tell of writers")
	}
	l.put(w, "one\nt")
	l.want("one\n")
	l.move("app.log", "app.log.1")
	l.want()
	l.put(w, "wo\nthree")
	l.want("two\n")
	must(t, w.Close())
	l.want("three")
}

func TestTailFileHoldsTheNewFileForThePostRolloverPeriod(t *testing.T) {
	l := tailingRolled(t, "Post-Rollover Tail Period", "1 hour")
	l.add("app.log", "one\n")
	l.want("one\n")
	l.move("app.log", "app.log.1")
	l.add("app.log", "new\n")
	l.add("app.log.1", "late\nlast")
	l.want("late\n")
	l.Restart()
	l.want()
	touch(t, l.at("app.log.1"), longAgo)
	l.want("last", "new\n")
}

func TestTailFileBetweenCopyAndTruncate(t *testing.T) {
	l := tailingRolled(t)
	l.add("app.log", "one\n")
	l.want("one\n")
	l.add("app.log", "two\n")
	l.add("app.log.1", "on")
	l.want("two\n")
	l.add("app.log.1", "e\ntwo\n")
	l.add("app.log", "not in the copy\n")
	l.want("not in the copy\n")
	l.Stop()
	l.truncate()
	l.add("app.log", "a new line, longer than all that was read\n")
	l.want("a new line, longer than all that was read\n")
	wantLogged(t, l.Run, 0, "WARN")
}

func TestTailFileReportsATruncationWithNoCopy(t *testing.T) {
	l := tailing(t)
	w, err := os.Create(l.at("app.log")) // it does not append, so it leaves a hole
	must(t, err)
	defer w.Close()
	l.put(w, strings.Repeat("line\n", 5000))
	l.take()
	l.truncate()
	l.put(w, "after\n")
	l.want("after\n")
	wantLogged(t, l.Run, 1, "matches no copy")
}

func TestTailFileGoesOnInAFileThatWasSavedAnew(t *testing.T) {
	for _, stopped := range []bool{false, true} {
		l := tailing(t)
		l.add("app.log", "one\n")
		l.want("one\n")
		if stopped {
			l.Stop()
		}
		l.add("saved", "one\ntwo\n")
		l.move("saved", "app.log")
		l.want("two\n")
		l.want()
	}
}

func TestTailFileKeepsTheHeaderOfEachFile(t *testing.T) {
	l := tailingRolled(t)
	l.add("app.log", "a,b\n")
	l.want("a,b\n")
	l.move("app.log", "app.log.1")
	l.add("app.log", "a,b\n1,2\n")
	l.want("a,b\n1,2\n")
}

func TestTailFileReportsRolledFilesThatItCannotUnpack(t *testing.T) {
	l := tailingRolled(t, "Initial Start Position", beginningOfTime)
	l.add("app.log.1.gz", "this is not gzip\n")
	l.add("app.log.2.xz", "nor this\n")
	l.add("app.log", "one\n")
	l.want("one\n")
	l.want()
	wantLogged(t, l.Run, 1, "invalid header")
	wantLogged(t, l.Run, 1, "only .gz")
}

func TestTailFileKeepsMessagesWhole(t *testing.T) {
	l := tailingRolled(t, "Line Start Pattern", `\d`, "Max Buffer Size", "20 B")
	l.add("app.log", "1 a\r\n at 5\r\n")
	l.want()
	l.Restart()
	l.add("app.log", " b\r\n2 c\r\n")
	l.want("1 a\r\n at 5\r\n b\r\n")
	l.add("app.log", " this is too long to wait\n")
	l.want("2 c\r\n this is too long to wait\n")
	l.add("app.log", "3 d\n")
	l.want()
	l.move("app.log", "app.log.1")
	l.want("3 d\n")
}

func TestTailFileRereadsNULs(t *testing.T) {
	l := tailing(t, "Reread on NUL Encountered", "true", "Preallocated Buffer Size", "1 B")
	long := strings.Repeat("x", 2000)
	l.add("app.log", long+"\n"+long+"\x00\n")
	l.want(long + "\n")
	must(t, os.WriteFile(l.at("app.log"), []byte(long+"\n"+long+"!\n"), 0o644))
	l.want(long + "!\n")
}

func TestTailFileStartsAtTheEndOnlyOfTheFirstFiles(t *testing.T) {
	l := tailingMany(t, `.*\.log`, "Initial Start Position", currentTime, "State Location", "Remote")
	l.add("a.log", "old\nhal")
	write(t, l.dir, "stale.log", "old\n")
	l.want()
	l.add("a.log", "f\n")
	l.add("b\xff.log", "found later\n")
	l.add("stale.log", "woke\n")
	l.want("half\n", "found later\n", "woke\n")
	touch(t, l.at("a.log"), longAgo)
	l.Restart()
	l.want()
	l.add("a.log", "again\n")
	if l.want("again\n"); len(l.State(component.Cluster)) != 5 || len(l.State(component.Local)) > 0 {
		t.Errorf("the state is %q", l.State(component.Cluster))
	}
}

func TestTailFileReadsAFileOnceUnderAllItsNames(t *testing.T) {
	l := tailingMany(t, ".*", "Rolling Filename Pattern", "*.log.*")
	l.add("a.log", "a1\n")
	l.add("b.log", "b1\n")
	l.want("a1\n", "b1\n")
	l.add("a.log", "a2\n")
	l.move("a.log", "a.log.1")
	l.add("b.log", "b2\n")
	l.add("b.log.1", l.content("b.log"))
	must(t, os.Truncate(l.at("b.log"), 0))
	must(t, os.Symlink("a.log.1", l.at("link")))
	l.want("a2\n", "b2\n")
}

func TestTailFileStartsAnewWithAnotherFile(t *testing.T) {
	l := tailing(t)
	l.add("app.log", "one\n")
	l.want("one\n")
	l.add("app.log", "no longer wanted\n")
	l.add("other.log", "other\n")
	l.Set("Files to Tail", l.at("other.log")).Restart()
	l.want("other\n")
	wantLogged(t, l.Run, 0, "WARN")
}

func TestTailFileGivesLogsTurnsUnderBackPressure(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a", "1\n", "b", "1\n", "c", "1\n")
	for served, want := range map[string]string{"": "abc", "a": "bca", "c": "abc"} {
		logs := &tailer{served: dir + "/" + served}
		logs.found, logs.lookedUp = []string{dir + "/a", dir + "/b", dir + "/c"}, time.Now()
		component.Source("test.Turns", "Holds properties.", func(s *component.Spec) component.SourceFunc {
			logs.rolling = component.Prop(s, "Rolling", component.NewKind("pattern", parseRollingPattern), "None.").Optional()
			logs.lookupEvery = component.Prop(s, "Every", component.Duration, "Seldom.").Default("1 hour")
			return nil
		}).Configure(component.Config{})
		v, err := logs.survey(t.Context())
		must(t, err)
		got := ""
		for _, f := range v.files {
			got += filepath.Base(f.path)
		}
		if must(t, logs.closeAll()); got != want {
			t.Errorf("after %q the order is %s, want %s", served, got, want)
		}
	}
}
