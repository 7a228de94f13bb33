// Package asset keeps the files that users upload to parameter contexts. The flow
// document says which exist, and a file never changes once it is here.
//
// A folder's time is when the flow was last seen to have its file. One that has been
// out of the flow for [Grace] is removed; until then, undo can bring it back.
package asset

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store/vfs"
)

// The limits.
const (
	MaxSize       = 1 << 30
	MaxNameLength = 255 // bytes
	MaxPerContext = 1000
	Grace         = 7 * 24 * time.Hour
)

// SweepPause is how often [Store.Sweep] must be called.
const SweepPause = time.Hour

// incoming starts the name of an upload that is not complete.
const incoming = "incoming-"

// Store is a directory of assets. It is safe for concurrent use.
type Store struct {
	// Dir is absolute.
	Dir string
}

// Open makes the directory if need be, and removes the uploads that a crash cut short.
func Open(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := vfs.OS.MakeDir(dir); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), incoming) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, e.Name())))
		}
	}
	return &Store{dir}, err
}

// checkName refuses a name that is not that of a plain file on every system.
func checkName(name string) error {
	switch {
	case strings.Trim(name, ". ") == "":
		return refusal.Invalid.Errorf("an asset needs a file name")
	case len(name) > MaxNameLength:
		return refusal.Invalid.Errorf("an asset's name can have at most %d bytes", MaxNameLength)
	case !utf8.ValidString(name) || strings.ContainsAny(name, `/\:*?"<>|`) || strings.ContainsFunc(name, unicode.IsControl):
		return refusal.Invalid.Errorf(`%q is an invalid file name: it must be UTF-8, with no control character and none of / \ : * ? " < > |`, name)
	}
	return nil
}

// Add streams content to the disk, durably. Its caller bounds the size.
func (s *Store) Add(name string, content io.Reader) (flow.Asset, error) {
	a := flow.Asset{Name: name}
	if err := checkName(name); err != nil {
		return a, err
	}
	f, err := os.CreateTemp(s.Dir, incoming)
	if err != nil {
		return a, err
	}
	defer os.Remove(f.Name())
	digest := sha256.New()
	if _, err = io.Copy(io.MultiWriter(f, digest), content); err == nil {
		err = f.Sync()
	}
	a.Digest = hex.EncodeToString(digest.Sum(nil))
	if err = errors.Join(err, f.Close()); err == nil {
		err = place(f.Name(), a.Path(s.Dir))
	}
	if vfs.IsFull(err) {
		err = refusal.Conflict.Errorf("the disk has no room for the asset %q", name)
	}
	return a, err
}

func place(from, to string) error {
	if err := vfs.OS.MakeDir(filepath.Dir(to)); err != nil {
		return err
	}
	if err := vfs.OS.Rename(from, to); err != nil {
		return err
	}
	return vfs.OS.SyncDir(filepath.Dir(to))
}

// Has reports whether an asset's content is here.
func (s *Store) Has(a flow.Asset) bool {
	_, err := os.Stat(a.Path(s.Dir))
	return a.Digest != "" && err == nil
}

// Content opens an asset.
func (s *Store) Content(a flow.Asset) (*os.File, error) {
	f, err := os.Open(a.Path(s.Dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, refusal.Conflict.Errorf("the content of the asset %q is missing; upload it again", a.Name)
	}
	return f, err
}

// Sweep notes which files a flow has, and removes those that it has lacked for too long.
func (s *Store) Sweep(doc *flow.Document, now time.Time) error {
	used := map[string]bool{}
	for _, c := range doc.Contexts() {
		for _, a := range c.Assets {
			used[a.Folder()] = true
		}
	}
	entries, err := os.ReadDir(s.Dir)
	for _, e := range entries {
		path := filepath.Join(s.Dir, e.Name())
		switch info, gone := e.Info(); {
		case gone != nil || !e.IsDir():
		case used[e.Name()]:
			err = errors.Join(err, os.Chtimes(path, now, now))
		case now.Sub(info.ModTime()) > Grace+SweepPause:
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}
