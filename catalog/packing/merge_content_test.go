package packing

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/catalog/internal/flowfilev3"
	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component/componenttest"
)

func merging(t testing.TB, properties []string, contents ...string) *componenttest.Run {
	run := componenttest.New(t, MergeContent, properties...)
	for _, content := range contents {
		run.Enqueue(content)
	}
	run.Drain()
	return run
}

func fragmentAttrs(id string, index, count int) []string {
	return []string{fragment.ID, id, fragment.Index, fmt.Sprint(index), fragment.Count, fmt.Sprint(count)}
}

func TestDefragmentsShuffledAcrossRestart(t *testing.T) {
	const count = 3000
	run := componenttest.New(t, MergeContent, "Merge Strategy", "Defragment")
	var want strings.Builder
	for i, index := range rand.New(rand.NewPCG(1, 2)).Perm(count) {
		if i == count/2 {
			run.Drain()
			run.None("merged", "failure")
			run.Restart()
		}
		run.Enqueue(fmt.Sprintln(index), fragmentAttrs("x", index, count)...)
		fmt.Fprintln(&want, i)
	}
	run.Drain()
	merged := run.Next("merged").Content(want.String())
	run.Next("original").Attr("merge.uuid", merged.Attributes["uuid"])
}

func TestInterleavedSetsOutnumberTheBins(t *testing.T) {
	const sets = 200
	run := componenttest.New(t, MergeContent, "Merge Strategy", "Defragment")
	for i := range 3 * sets {
		run.Enqueue("x", fragmentAttrs(fmt.Sprint(i%sets), i/sets, 3)...)
	}
	run.Drain()
	if run.None("failure"); len(run.All("merged")) != sets {
		t.Error("some sets were not merged")
	}
}

func TestFragmentReasons(t *testing.T) {
	run := componenttest.New(t, MergeContent, "Merge Strategy", "Defragment", "Maximum number of Bins", "1")
	run.Enqueue("", fragment.Index, "1")
	run.Enqueue("", fragment.ID, "x")
	run.Enqueue("", fragment.ID, "x", fragment.Index, "1", fragment.Count, "two")
	run.Enqueue("", fragmentAttrs("x", 64, 3)...)
	run.Enqueue("", fragmentAttrs("x", 64, 3)...)
	run.Enqueue("", fragmentAttrs("y", 0, 2)...)
	run.Drain()
	for _, reason := range []string{
		"fragment.identifier is missing", "fragment.index is missing", `fragment.count is "two"`, "duplicate fragment",
		`"x" should have 3 fragments, and 1 came before Maximum Number of Bins`,
	} {
		run.Next("failure").Reason(reason)
	}
}

func TestPackingKeepsEveryFlowFileWithinTheLimits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	run := componenttest.New(t, MergeContent, "Correlation Attribute Name", "k", "Maximum Group Size", "40 B", "Minimum Group Size", "30 B",
		"Maximum Number of Entries", "6", "Maximum Number of Bins", "3", "Delimiter Strategy", "Text", "Demarcator", ",")
	var want, got []string
	for i := range 2000 {
		key := string(rune('a' + random.IntN(5)))
		want = append(want, fmt.Sprintf("%s%04d%s", key, i, strings.Repeat(".", random.IntN(12))))
		run.Enqueue(want[i], "k", key)
	}
	run.Drain()
	for _, merged := range run.All("merged") {
		parts := strings.Split(string(merged.Bytes), ",")
		if len(parts) > 6 || len(merged.Bytes)-len(parts)+1 > 40 || !slices.IsSorted(parts) || parts[0][0] != parts[len(parts)-1][0] {
			t.Errorf("a bin has %q", parts)
		}
		got = append(got, parts...)
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("%d went in, and %d came out", len(want), len(got))
	}
}

func TestTarEntries(t *testing.T) {
	long := strings.Repeat("é", 200)
	run := componenttest.New(t, MergeContent, "Merge Format", "TAR", "Keep Path", "true")
	run.Enqueue("one", "filename", "a", "path", "/x/./y/", "tar.permissions", "750", "file.lastModifiedTime", "2024-05-06T07:08:09+0200")
	run.Enqueue("out", "filename", "../../b")
	run.Enqueue("", "filename", long, "tar.permissions", "999", "file.lastModifiedTime", "2024-05-06T07:08:09.9Z")
	run.Drain()
	run.Next("failure").Content("out").Reason("leads out of the archive")
	archive := tar.NewReader(bytes.NewReader(run.Next("merged").Attr("merge.count", "2").Bytes))
	for _, want := range []string{"x/y/a 750 05:08:09 one", long + " 100644 07:08:09 "} {
		entry, err := archive.Next()
		if err != nil {
			t.Fatal(err)
		}
		content, _ := io.ReadAll(archive)
		if got := fmt.Sprintf("%s %o %s %s", entry.Name, entry.Mode, entry.ModTime.UTC().Format(time.TimeOnly), content); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestZipEntries(t *testing.T) {
	run := componenttest.New(t, MergeContent, "Merge Format", "ZIP")
	run.Enqueue(sample(100_000), "filename", "é.txt", "path", "not/kept")
	run.Enqueue("again", "filename", "é.txt")
	run.Enqueue("", "filename", "empty")
	run.Drain()
	run.Next("failure").Content("again").Reason("already has an entry")
	data := run.Next("merged").Bytes
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil || len(archive.File) != 2 || len(data) > 70_000 || len(run.All("original")) != 3 {
		t.Fatalf("an archive of %d bytes: %v", len(data), err)
	}
	for name, want := range map[string]string{"é.txt": sample(100_000), "empty": ""} {
		entry, err := archive.Open(name)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(entry); string(got) != want || err != nil {
			t.Errorf("%s has %.40q: %v", name, got, err)
		}
	}
}

func TestNothingLeftToMerge(t *testing.T) {
	run := componenttest.New(t, MergeContent, "Merge Format", "ZIP")
	run.Enqueue("a", "filename", `..\a`)
	run.Drain()
	run.Next("failure").Reason("leads out")
	run.None("failure", "merged", "original")
}

func TestPackagesHoldEveryMember(t *testing.T) {
	for format, version := range map[string]flowfilev3.Version{formatV1: flowfilev3.V1, formatV2: flowfilev3.V2, formatV3: flowfilev3.V3} {
		var got []string
		for _, merged := range merging(t, []string{"Merge Format", format}, "one", "", "three").All("merged") {
			r := flowfilev3.NewReader(bytes.NewReader(merged.Bytes), version)
			for header, err := r.Next(); err == nil; header, err = r.Next() {
				content, _ := io.ReadAll(r)
				got = append(got, fmt.Sprint(len(header.Attributes), string(content)))
			}
		}
		if want := []string{"3one", "3", "3three"}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q", format, got)
		}
	}
}

func BenchmarkMergeContent(b *testing.B) {
	run := componenttest.New(b, MergeContent, "Merge Strategy", "Defragment", "Delimiter Strategy", "Text", "Demarcator", "\n").Start()
	for i := range b.N {
		run.Enqueue("2024-05-06T07:08:09Z,order,12345,shipped", fragmentAttrs("x", i, b.N)...)
	}
	b.ReportAllocs()
	b.ResetTimer()
	run.Drain()
}
