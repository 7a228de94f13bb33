package asset_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"runnel.example/runnel/internal/asset"
)

func TestUnfinishedUploadsLeaveNothing(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "incoming-1"), []byte("cut short by a crash"), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := asset.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.Add("a", io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrUnexpectedEOF))); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("%v is left: %v", left, err)
	}
}
