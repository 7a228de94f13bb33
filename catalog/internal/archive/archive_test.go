package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/internal/charset"
)

// list returns name=content for each file.
func list(data []byte, isZip bool) (files []string, err error) {
	var w Walker = NewTar(bytes.NewReader(data), int64(len(data)))
	if isZip {
		z := &Zip{Charset: &charset.Charset{Native: true}, Password: "secret"}
		if err := z.Reset(bytes.NewReader(data), int64(len(data))); err != nil {
			return nil, err
		}
		w = z
	}
	err = w.Walk(func(e *Entry) error {
		if e.Size > 1<<20 {
			return errors.New("too large for a test")
		}
		if !e.Mode.IsRegular() {
			return nil
		}
		r, offset, err := w.Content()
		if err != nil {
			return err
		}
		var content []byte
		if r != nil {
			if content, err = io.ReadAll(r); err != nil {
				return err
			}
		}
		if offset >= 0 {
			content = data[offset:][:e.Size:e.Size]
		}
		files = append(files, e.Name+"="+string(content))
		return nil
	})
	return files, err
}

func expect(t *testing.T, data []byte, isZip bool, want ...string) {
	t.Helper()
	if got, err := list(data, isZip); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %.60q, %v; want %.60q", got, err, want)
	}
}

func fixtures(t testing.TB) map[string][]byte {
	all := map[string][]byte{}
	for _, name := range []string{"files.tar", "files.zip", "aes.zip", "zipcrypto.zip", "deflate64.zip"} {
		data, err := os.ReadFile(filepath.Join("../../packing/testdata/archives", name))
		if err != nil {
			t.Fatal(err)
		}
		all[name] = data
	}
	return all
}

func TestSplitName(t *testing.T) {
	for name, want := range map[string]string{
		"a": "|a", "./d/a": "./d|a", "//d//a": "d|a", `d\e\a`: "d/e|a", `c:\d\a`: "d|a", "C:a": "|C_a", "d/C:a": "d|C_a",
		`\\host\share\a`: "host/share|a", "a..b/..c": "a..b|..c", "12:30.log": "|12:30.log",
		"..": "", "../a": "", "d/../a": "", `d\..\a`: "", ".. /a": "", "": "", "/": "", "C:": "", "d/.": "", "a\x00b": "",
	} {
		dir, file, err := SplitName(name)
		if (err != nil) != (want == "") || err == nil && dir+"|"+file != want {
			t.Errorf("%q gave %q, %q, %v; want %q", name, dir, file, err, want)
		}
	}
}

func TestEveryTruncationFailsOrLosesNothing(t *testing.T) {
	for name, data := range fixtures(t) {
		want, err := list(data, name != "files.tar")
		if err != nil || len(want) == 0 {
			t.Fatal(name, err)
		}
		for n := range data {
			if got, err := list(data[:n], name != "files.tar"); err == nil && !slices.Equal(got, want) {
				t.Fatalf("%s, cut at %d, gave %.20q", name, n, got)
			}
		}
	}
}

func TestDamagedZipFailsOrLosesNothing(t *testing.T) {
	all := fixtures(t)
	delete(all, "files.tar")
	for name, data := range all {
		want, _ := list(data, true)
		for at := 0; at < len(data); at += 1 + len(data)/300 {
			data[at] ^= 4
			if got, err := list(data, true); err == nil && !slices.Equal(got, want) {
				t.Errorf("%s, changed at %d, gave %.20q", name, at, got)
			}
			data[at] ^= 4
		}
	}
}

func TestJoinedAndPrefixedArchives(t *testing.T) {
	all, files := fixtures(t), []string{"a.txt=one", "docs/b.csv=" + strings.Repeat("two ", 50)}
	expect(t, slices.Concat(all["files.tar"], make([]byte, 5120), all["files.tar"]), false, slices.Concat(files, files)...)
	expect(t, slices.Concat([]byte("#!/bin/sh\n"), all["files.zip"], make([]byte, 100)), true, files...)
	if _, err := list(slices.Concat(all["files.zip"], all["files.zip"]), true); err == nil {
		t.Error("one of two joined zip files was taken for the whole")
	}
	if _, err := list(append(all["files.tar"], "more"...), false); err == nil {
		t.Error("data after a tar file was dropped")
	}
}

func TestTarLinks(t *testing.T) {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, h := range []tar.Header{
		{Name: "./a", Size: 1}, {Name: "b", Typeflag: tar.TypeLink, Linkname: "a"}, {Name: "c", Size: 2},
		{Name: "d", Typeflag: tar.TypeLink, Linkname: "c"}, {Name: "e", Typeflag: tar.TypeSymlink, Linkname: "a"},
		{Name: "f", Typeflag: tar.TypeLink, Linkname: "e"}, {Name: "g", Typeflag: tar.TypeFifo},
	} {
		if err := w.WriteHeader(&h); err != nil {
			t.Fatal(err)
		}
		_, _ = w.Write([]byte("xy")[:h.Size])
	}
	_ = w.Close()
	expect(t, out.Bytes(), false, "./a=x", "b=x", "c=xy", "d=xy")
}

func TestMoreEntriesThanPlainZipCounts(t *testing.T) {
	var out bytes.Buffer
	var want []string
	w := zip.NewWriter(&out)
	for i := range 66_000 {
		want = append(want, fmt.Sprint(i, "="))
		_, _ = w.CreateRaw(&zip.FileHeader{Name: fmt.Sprint(i)})
	}
	_ = w.Close()
	expect(t, out.Bytes(), true, want...)
}

// Deflate without a match of 258 bytes is also Deflate64.
func TestDeflate64ReadsEveryKindOfBlock(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{0, 1, 30, 200_000} {
		want := make([]byte, size)
		for i := range want {
			want[i] = "aaabbc \n"[random.IntN(8)]
		}
		for _, level := range []int{flate.NoCompression, flate.HuffmanOnly, flate.BestSpeed, flate.DefaultCompression} {
			var packed bytes.Buffer
			w, _ := flate.NewWriter(&packed, level)
			_, _ = w.Write(want)
			_ = w.Close()
			if got, err := io.ReadAll(newDeflate64(bufio.NewReader(&packed), nil)); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%d bytes at level %d gave %d, %v", size, level, len(got), err)
			}
		}
	}
}

func FuzzWalk(f *testing.F) {
	for name, data := range fixtures(f) {
		f.Add(data, name != "files.tar")
	}
	f.Fuzz(func(t *testing.T, data []byte, isZip bool) {
		files, _ := list(slices.Clip(data), isZip)
		for _, file := range files {
			name, _, _ := strings.Cut(file, "=")
			if dir, base, err := SplitName(name); err == nil && (Rooted(dir) || Rooted(base) || !filepath.IsLocal(filepath.Join(dir, base))) {
				t.Errorf("%q became %q and %q", name, dir, base)
			}
		}
	})
}
