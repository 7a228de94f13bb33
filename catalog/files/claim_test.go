package files

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

var longName = strings.Repeat("n", 251) + ".log"

func wantEntries(t *testing.T, dir string, want int) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != want {
		t.Errorf("the directory holds %v (%v), want %d entries", entries, err, want)
	}
}

func TestAClaimRemovesOnlyTheVersionRead(t *testing.T) {
	for _, name := range []string{"a.log", longName} {
		dir := t.TempDir()
		path := dir + "/" + name
		produce := func(content string) version {
			write(t, dir, ".new", content)
			must(t, os.Rename(dir+"/.new", path))
			file, err := stat(path)
			must(t, err)
			return file.version
		}
		one := produce("one")
		two := produce("two") // between the look and the claim
		must(t, claim(path, one, os.Remove))
		wantTree(t, dir, name, "two")

		var three version
		must(t, claim(path, two, func(claimed string) error {
			three = produce("three") // between the check and the removal
			wantNames(t, componenttest.New(t, ListFile, "Input Directory", dir), name)
			return os.Remove(claimed)
		}))
		wantTree(t, dir, name, "three")

		err := claim(path, three, func(string) error {
			produce("four")
			return os.ErrInvalid
		})
		files := tree(t, dir)
		if got := slices.Sorted(maps.Values(files)); !errors.Is(err, os.ErrInvalid) || files[name] != "four" || !slices.Equal(got, []string{"four", "three"}) {
			t.Errorf("got %v and %q", err, files)
		}
		wantEntries(t, dir, 2)
	}
}

func TestALinkWithALongNameIsRemoved(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, ".target", "one")
	must(t, os.Symlink(".target", dir+"/"+longName))
	wantNames(t, componenttest.New(t, GetFile, "Input Directory", dir), longName)
	wantEntries(t, dir, 1)
}

func TestWhatACrashLeftClaimedIsFound(t *testing.T) {
	const tag = claimPrefix + "0123456789abcdef-"
	crashed := func() string {
		dir := t.TempDir()
		write(t, dir, tag+"a.tmp", "one", tag+"/"+longName, "two")
		return dir
	}
	for source, left := range map[*component.Type]int{GetFile: 0, ListFile: 2} {
		dir := crashed()
		wantNames(t, componenttest.New(t, source, "Input Directory", dir), "a.tmp", longName)
		wantEntries(t, dir, left)
	}
	fetchAll(componenttest.New(t, FetchFile, "Completion Strategy", completeDelete), crashed(), "a.tmp").Next("success").Content("one")
}
