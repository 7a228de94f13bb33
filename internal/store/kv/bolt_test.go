package kv_test

import (
	"errors"
	"iter"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/internal/store/kv"
)

func TestUpdatesAreWholeAndOrdered(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kv.db")
	s, err := kv.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	put := func(keys ...string) error {
		return s.Update(func(w kv.Writer) error {
			for _, key := range keys {
				w.Put("t", key, []byte("v"))
			}
			return nil
		})
	}
	if err := put("b", "d", "f"); err != nil || put("c", "") == nil {
		t.Fatalf("got %v, or an empty key passed", err)
	}
	err = s.View(func(r kv.Reader) error {
		for want, entries := range map[string]iter.Seq2[string, []byte]{
			"df": r.Ascend("t", "c"), "fdb": r.Descend("t", ""), "b": r.Descend("t", "d"), "db": r.Descend("t", "e"), "": r.Ascend("none", ""),
		} {
			got := ""
			for key := range entries {
				got += key
			}
			if got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
		return nil
	})
	later := s.Update(func(w kv.Writer) error { w.Put("format", "version", []byte("2")); return nil })
	if err := errors.Join(err, later, s.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := kv.Open(path); err == nil || !strings.Contains(err.Error(), "format version 2") {
		t.Errorf("a later format gave %v", err)
	}
}
