package bento

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestCount(t *testing.T) {
	const line = `level=info msg="Counter metric" @service=bento name=messages value=`
	for output, want := range map[string]int64{
		"": 0,
		strings.Repeat(line+"7\n", 500) + line + "90\n": 90,
		line + "90\n" + line + "1":                      90, // a line still being written
	} {
		if got := Count([]byte(output)); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestCommandTurnsOffTheServer(t *testing.T) {
	t.Setenv("BENTO", os.Args[0])
	dir := t.TempDir()
	cmd, err := Command(t.Context(), dir, []byte("output: {drop: {}}"), "400")
	if err != nil {
		t.Fatal(err)
	}
	config, err := os.ReadFile(filepath.Join(cmd.Dir, cmd.Args[2]))
	if err != nil || !strings.HasPrefix(string(config), "output: {drop: {}}\nhttp: {enabled: false}\n") {
		t.Errorf("the configuration is %q, %v", config, err)
	}
	if !slices.Contains(cmd.Env, "GOGC=400") {
		t.Error("GOGC is not set")
	}
}

func TestMissingBinary(t *testing.T) {
	for _, name := range []string{"", filepath.Join(t.TempDir(), "absent")} {
		t.Setenv("BENTO", name)
		if _, err := Binary(); err == nil || !strings.Contains(err.Error(), "BENTO") {
			t.Errorf("BENTO=%q: got %v", name, err)
		}
	}
}
