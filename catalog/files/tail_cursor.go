package files

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"runnel.example/runnel/catalog/internal/listing"
	"runnel.example/runnel/component"
)

// errMoved means that a rotation fell within a pass, which must look again.
var errMoved = errors.New("a file was renamed or truncated while it was looked at")

const printWindow = 4096

// fingerprint recognises the first Length bytes of a file, by the checksums of their two ends.
type fingerprint struct {
	Length int64  `json:"length"`
	Head   uint32 `json:"head"`
	Tail   uint32 `json:"tail"`
}

// readFully fails with errMoved if the file has become too short.
func readFully(file *os.File, into []byte, at int64) error {
	_, err := file.ReadAt(into, at)
	if errors.Is(err, io.EOF) {
		return errMoved
	}
	return err
}

func fingerprintOf(file *os.File, length int64) (fingerprint, error) {
	var space [printWindow]byte
	window := space[:min(length, printWindow)]
	err := readFully(file, window, 0)
	p := fingerprint{Length: length, Head: crc32.ChecksumIEEE(window)}
	if err == nil && length > printWindow {
		err = readFully(file, window, length-printWindow)
		p.Tail = crc32.ChecksumIEEE(window)
	}
	return p, err
}

// startsWith reports whether a file begins with the bytes of a fingerprint.
func startsWith(file *os.File, want fingerprint) (bool, error) {
	got, err := fingerprintOf(file, want.Length)
	if errors.Is(err, errMoved) {
		return false, nil
	}
	return err == nil && got == want, err
}

// confirm fails with errMoved unless a file still fits all the fingerprints.
func confirm(file *os.File, prints ...fingerprint) error {
	for _, p := range prints {
		if same, err := startsWith(file, p); err != nil {
			return err
		} else if !same {
			return errMoved
		}
	}
	return nil
}

// role is what a file is to its log.
type role string

const (
	// active is the file that stands at the log's path.
	active role = "active"
	rolled role = "rolled"
	// copied is a copy of the active file, which is about to be truncated. It is not read until then.
	copied role = "copy"
	// displaced was active, and has not been found anywhere since.
	displaced role = "displaced"
)

// everything is the offset in a file whose bytes all come from another.
const everything = math.MaxInt64

// cursor is what the state says of one file.
type cursor struct {
	Log  string `json:"log"`
	Role role   `json:"role"`
	// Offset is where the next FlowFile starts.
	Offset int64 `json:"position"`
	// The device is left out, because its number may change at each mount.
	Inode uint64      `json:"inode"`
	Print fingerprint `json:"fingerprint"`
	// Gone is when the file was first missed, in Unix seconds, or 0.
	Gone int64 `json:"gone,omitempty"`

	key string
	// file is the one that it is paired with in this pass.
	file *sighting
	// seen is the version that last fitted Print, and settled whether all has been done for that.
	seen    version
	settled bool
}

// The keys of TailFile's state, besides listing.SettingsKey.
const (
	cursorPrefix = "file."
	sinceKey     = "/since"
)

// ledger mirrors the state, so that a pass which finds nothing costs no parsing and no commit.
type ledger struct {
	scope    component.Scope
	settings string

	loaded  atomic.Bool
	cursors []*cursor
	lastID  int
	// fresh is set until a first pass with these settings is saved, and since is the time of that.
	fresh bool
	since time.Time
	// changed says of each cursor to be saved whether it still exists.
	changed map[*cursor]bool
}

func (l *ledger) load(out component.Emitter) error {
	if l.loaded.Load() {
		return nil
	}
	return out.Do(func(s component.Session) error {
		l.cursors, l.changed, l.fresh, l.since = nil, map[*cursor]bool{}, true, time.Now()
		state := s.State(l.scope)
		if settings, _ := state.Get(listing.SettingsKey); settings == l.settings {
			since, _ := state.Get(sinceKey)
			l.since, _ = time.Parse(time.RFC3339, since)
			l.fresh = false
		}
		for key, value := range state.All() {
			if number, ours := strings.CutPrefix(key, cursorPrefix); ours {
				c := &cursor{key: key}
				id, err := strconv.Atoi(number)
				if err != nil || json.Unmarshal([]byte(value), c) != nil {
					return fmt.Errorf("the entry %q of the state cannot be read; clear the state to start anew", key)
				}
				c.Log = unquotePath(c.Log)
				l.cursors, l.lastID = append(l.cursors, c), max(l.lastID, id)
			}
		}
		slices.SortFunc(l.cursors, func(a, b *cursor) int { return strings.Compare(a.key, b.key) })
		l.loaded.Store(true)
		return nil
	})
}

// quotePath protects bytes that are not UTF-8, which JSON would replace.
func quotePath(path string) string {
	quoted := strconv.Quote(path)
	return quoted[1 : len(quoted)-1]
}

func unquotePath(text string) string {
	path, _ := strconv.Unquote(`"` + text + `"`)
	return path
}

func (l *ledger) add(c *cursor) *cursor {
	l.lastID++
	c.key = cursorPrefix + strconv.Itoa(l.lastID)
	l.cursors = append(l.cursors, c)
	l.touch(c)
	return c
}

func (l *ledger) touch(c *cursor) { l.changed[c] = true }

func (l *ledger) removeIf(unwanted func(*cursor) bool) {
	l.cursors = slices.DeleteFunc(l.cursors, func(c *cursor) bool {
		remove := unwanted(c)
		if remove {
			l.changed[c] = false
		}
		return remove
	})
}

// save writes what has changed in one unit, since a rotation's changes only make sense together.
func (l *ledger) save(out component.Emitter) error {
	if len(l.changed) == 0 && !l.fresh {
		return nil
	}
	return out.Do(l.write)
}

func (l *ledger) write(s component.Session) error {
	s.OnRollback(func() { l.loaded.Store(false) })
	state := s.State(l.scope)
	if l.fresh {
		state.Set(listing.SettingsKey, l.settings)
		state.Set(sinceKey, l.since.UTC().Format(time.RFC3339))
		l.fresh = false
	}
	for c, kept := range l.changed {
		if !kept {
			state.Delete(c.key)
			continue
		}
		stored := *c
		stored.Log = quotePath(c.Log)
		value, err := json.Marshal(stored)
		if err != nil {
			return err
		}
		state.Set(c.key, string(value))
	}
	l.changed = map[*cursor]bool{}
	return nil
}
