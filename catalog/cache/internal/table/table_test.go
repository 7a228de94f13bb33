package table

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func options(dir string, limit int, eviction Eviction) Options {
	return Options{Dir: dir, MaxEntries: limit, Eviction: eviction, Log: slog.New(slog.DiscardHandler)}
}

func open(t testing.TB, o Options) *Table {
	t.Helper()
	table, err := Open(o)
	must(t, err)
	return table
}

// kill leaves the directory as the death of the process would.
func (t *Table) kill() {
	t.disk.closeFile()
	t.disk.lock.Close()
}

func (t *Table) contents() map[string]string {
	all := map[string]string{}
	for key, e := range t.entries {
		all[key] = string(e.value)
	}
	return all
}

func (t *Table) sortedKeys() string { return strings.Join(slices.Sorted(slices.Values(t.Keys())), "") }

func TestEvictionOrderOutlivesARestart(t *testing.T) {
	for eviction, want := range map[Eviction]string{FirstInFirstOut: "bcd", LeastRecentlyUsed: "acd", LeastFrequentlyUsed: "abd"} {
		o := options(t.TempDir(), 3, eviction)
		table := open(t, o)
		for _, key := range "abcc" { // a new value for c evicts nothing
			table.Put(string(key), nil)
		}
		for _, key := range "bbaac" {
			table.Get(string(key))
		}
		must(t, table.Close())
		table = open(t, o)
		if table.Put("d", nil); table.sortedKeys() != want {
			t.Errorf("strategy %d left %s, want %s", eviction, table.sortedKeys(), want)
		}
		must(t, table.Close())
	}
}

func TestALowerLimitEvictsAtTheStart(t *testing.T) {
	dir := t.TempDir()
	table := open(t, options(dir, 3, FirstInFirstOut))
	for _, key := range "abc" {
		table.Put(string(key), nil)
	}
	must(t, table.Close())
	table = open(t, options(dir, 1, FirstInFirstOut))
	defer table.Close()
	if table.sortedKeys() != "c" {
		t.Errorf("it has %s", table.sortedKeys())
	}
}

func TestARevisionNeverComesTwice(t *testing.T) {
	table := open(t, options("", 9, FirstInFirstOut))
	if !table.Replace("k", 0, []byte("first")) || table.Replace("k", 0, []byte("rival")) {
		t.Fatal("exactly one of two that saw no value must win")
	}
	_, old := table.Get("k")
	if table.Remove("k"); table.Replace("k", old, nil) {
		t.Error("a removed value was replaced")
	}
	if table.Put("k", nil); table.Replace("k", old, nil) || table.RemoveRevision("k", old) {
		t.Error("a new value was taken for the old one")
	}
}

func TestKillsLoseNoCommittedChange(t *testing.T) {
	rng, o := rand.New(rand.NewPCG(1, 2)), options(t.TempDir(), 20, LeastRecentlyUsed)
	table := open(t, o)
	for round := range 60 {
		for range 20 {
			if key := fmt.Sprint(rng.IntN(30)); rng.IntN(4) == 0 {
				table.Remove(key)
			} else {
				table.Put(key, bytes.Repeat([]byte{byte(round)}, rng.IntN(20_000)))
			}
		}
		must(t, table.Commit())
		want := table.contents()
		table.Put("uncommitted", nil)
		table.kill()
		if table = open(t, o); !maps.Equal(table.contents(), want) {
			t.Fatalf("round %d: the entries differ", round)
		}
		if table.disk.size > slack+2<<20 {
			t.Fatalf("the file has grown to %d bytes", table.disk.size)
		}
	}
	table.kill()
}

// twoFrames returns a file with a frame for a, and then one for b, and where that starts.
func twoFrames(t testing.TB) (file []byte, second int) {
	table := open(t, options(t.TempDir(), 9, FirstInFirstOut))
	defer table.kill()
	table.Put("a", []byte("1"))
	must(t, table.Commit())
	second = int(table.disk.size)
	table.Remove("a")
	table.Put("b", []byte("2"))
	must(t, table.Commit())
	file, err := os.ReadFile(table.path(logName))
	must(t, err)
	return file, second
}

func TestTheFormatIsTheDocumentedOne(t *testing.T) {
	file, second := twoFrames(t)
	records := hex.EncodeToString(file[second+frameHeadSize:])
	if !bytes.HasPrefix(file, []byte("RUNNELCACHE\n\x01\x00\x00\x00\x06\x00\x00\x00\x00\x00\x00\x00")) || records != "020161"+"010162013200" {
		t.Errorf("the file is %x", file)
	}
}

func TestATornEndIsDroppedAndDamageIsRefused(t *testing.T) {
	file, second := twoFrames(t)
	keysOf := func(file []byte) (keys string, err error) {
		_, err = readFile(bytes.NewReader(file), int64(len(file)), func(r record) { keys += r.key })
		return keys, err
	}
	for at := range file {
		changed := slices.Clone(file)
		changed[at] ^= 4
		if keys, err := keysOf(changed); (err != nil) != (at < second) || err == nil && keys != "a" {
			t.Errorf("with byte %d changed: %q, %v", at, keys, err)
		}
		if keys, err := keysOf(file[:at]); at >= second && (err != nil || keys != "a") {
			t.Errorf("cut at %d: %q, %v", at, keys, err)
		}
	}

	o := options(t.TempDir(), 9, FirstInFirstOut)
	must(t, os.WriteFile(filepath.Join(o.Dir, logName), file[:len(file)-1], 0o600))
	table := open(t, o)
	table.Put("c", nil)
	must(t, table.Commit())
	table.kill()
	table = open(t, o)
	defer table.kill()
	if table.sortedKeys() != "ac" {
		t.Errorf("after a torn end it has %s", table.sortedKeys())
	}
}

func TestRefusals(t *testing.T) {
	o := options(t.TempDir(), 9, FirstInFirstOut)
	table := open(t, o)
	if _, err := Open(o); err == nil || !strings.Contains(err.Error(), "another cache server") {
		t.Errorf("a second server: %v", err)
	}
	must(t, table.Close())
	for content, want := range map[string]string{"": "not a cache file", magic + "\x02\x00\x00\x00": "has format 2"} {
		must(t, os.WriteFile(table.path(logName), []byte(content), 0o600))
		if _, err := Open(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", content, err)
		}
	}
}

func TestAFailedWriteIsMadeUpFor(t *testing.T) {
	o := options(t.TempDir(), 9, FirstInFirstOut)
	table := open(t, o)
	table.disk.file.Close()
	if table.Put("a", nil); table.Commit() == nil {
		t.Fatal("a change that was not written was confirmed")
	}
	must(t, table.Commit())
	table.kill()
	table = open(t, o)
	defer table.kill()
	if table.sortedKeys() != "a" {
		t.Errorf("it has %q", table.sortedKeys())
	}
}

func FuzzReadFile(f *testing.F) {
	file, second := twoFrames(f)
	f.Add(file[headerSize:], false)
	f.Add(file[second+frameHeadSize:], true)
	f.Fuzz(func(t *testing.T, data []byte, framed bool) {
		file := fileHeader()
		if framed {
			file = append(file, frameHead(int64(headerSize), data)...)
		}
		file = append(file, data...)
		if end, err := readFile(bytes.NewReader(file), int64(len(file)), func(record) {}); err == nil && (end < int64(headerSize) || end > int64(len(file))) {
			t.Errorf("%d bytes end at %d", len(file), end)
		}
	})
}
