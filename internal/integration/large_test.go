//go:build integration

package integration

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"syscall"
	"testing"

	"runnel.example/runnel/internal/store/vfs"
)

func TestATenGigabyteFileNeedsLittleMemory(t *testing.T) {
	const size = 10 << 30
	dir := t.TempDir()
	if free, err := vfs.OS.Free(dir); err != nil || free < 3*size+2<<30 {
		t.Skipf("it needs 32 GB of disk, and there are %d MB (%v)", free>>20, err)
	}
	must(t, os.Mkdir(filepath.Join(dir, "in"), 0o700))
	in, err := os.Create(filepath.Join(dir, "in", "large"))
	must(t, err)
	block, want := make([]byte, 1<<20), crc32.NewIEEE()
	_, _ = rand.NewChaCha8([32]byte{}).Read(block)
	for n := range uint64(size / len(block)) {
		binary.LittleEndian.PutUint64(block, n)
		_, err := io.MultiWriter(in, want).Write(block)
		must(t, err)
	}
	must(t, in.Close())

	passesInLittleMemory(t, dir, size, want.Sum32(), `
processors:
  GetFile: {properties: {Input Directory: in}, to: PutFile}
  PutFile: {properties: {Directory: out}, terminate: [success, failure]}`)
}

// passesInLittleMemory runs a flow that must write out/large, with a size and a checksum.
func passesInLittleMemory(t *testing.T, dir string, size int64, checksum uint32, flow string) {
	t.Helper()
	const mostMemory = 200 << 20
	// On Linux a child's peak starts at its parent's, which other tests have raised.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // without it, the figure is only too high
	p := start(t, dir, flow, "--until-idle")
	p.succeeds(t)

	out, err := os.Open(filepath.Join(dir, "out", "large"))
	must(t, err)
	defer out.Close()
	got := crc32.NewIEEE()
	copied, err := io.Copy(got, out)
	must(t, err)
	peak := p.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" {
		peak <<= 10
	}
	t.Logf("peak memory was %d MB", peak>>20)
	if copied != size || got.Sum32() != checksum || peak >= mostMemory {
		t.Errorf("%d bytes arrived with the checksum %08x, want %08x", copied, got.Sum32(), checksum)
	}
}
