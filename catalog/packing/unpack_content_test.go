package packing

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/internal/codec"
	"runnel.example/runnel/catalog/internal/flowfilev3"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

// archiveOf takes pairs of name and content.
func archiveOf(t testing.TB, format string, files ...string) string {
	var out bytes.Buffer
	tarWriter, zipWriter := tar.NewWriter(&out), zip.NewWriter(&out)
	var end io.Closer = tarWriter
	for i := 0; i < len(files); i += 2 {
		var entry io.Writer = tarWriter
		var err error
		if format == unpackTar {
			err = tarWriter.WriteHeader(&tar.Header{Name: files[i], Size: int64(len(files[i+1])), Mode: 0o600})
		} else {
			end = zipWriter
			entry, err = zipWriter.Create(files[i])
		}
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(entry, files[i+1])
	}
	if err := end.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func unpacking(t testing.TB, format, content string, properties ...string) *componenttest.Run {
	run := componenttest.New(t, UnpackContent, append(properties, "Packaging Format", format)...)
	run.Enqueue(content, "filename", "all."+format)
	run.Drain()
	return run
}

func eachArchiveFormat(t *testing.T, test func(t *testing.T, format string)) {
	for _, format := range []string{unpackTar, unpackZip} {
		t.Run(format, func(t *testing.T) { test(t, format) })
	}
}

func fixture(t testing.TB, name string) string {
	data, err := os.ReadFile("testdata/archives/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestNamesStayInside(t *testing.T) {
	eachArchiveFormat(t, func(t *testing.T, format string) {
		run := unpacking(t, format, archiveOf(t, format, "/srv/a", "1", `C:\srv\b`, "2"))
		dir := map[string]string{unpackTar: "srv/", unpackZip: "srv"}[format]
		run.Next("success").Attr("path", dir).Attr("filename", "a")
		run.Next("success").Attr("path", dir).Attr("filename", "b")

		climbing := archiveOf(t, format, "good", "1", `a\..\..\bad`, "2")
		run = unpacking(t, format, climbing)
		run.Next("failure").Content(climbing).Reason("leads out of the archive").NoAttr("fragment.count")
		run.None("success", "original")
		unpacking(t, format, climbing, "File Filter", "^good$").Next("success").Content("1")
	})
}

func TestPackagedNamesStayInside(t *testing.T) {
	for _, bad := range [][2]string{{"filename", "../a"}, {"filename", "/a"}, {"filename", `C:\a`}, {"path", `a\..\..`}} {
		var out bytes.Buffer
		attributes := func(yield func(string, string) bool) { yield(bad[0], bad[1]) }
		if err := flowfilev3.NewWriter(&out, flowfilev3.V3).Write(attributes, 0, strings.NewReader("")); err != nil {
			t.Fatal(err)
		}
		unpacking(t, unpackV3, out.String()).Next("failure").Reason("leads out of the package")
	}
}

func TestLateDamageTakesBackTheEarlierFiles(t *testing.T) {
	damaged := []byte(archiveOf(t, unpackZip, "a", "first", "b", sample(5000)))
	damaged[500]++
	run := unpacking(t, unpackZip, string(damaged))
	run.Next("failure").Content(string(damaged)).Reason(`the entry "b"`).NoAttr("fragment.identifier")
	run.None("success", "original")
}

func TestZipReasons(t *testing.T) {
	for _, name := range []string{"aes.zip", "zipcrypto.zip"} {
		unpacking(t, unpackZip, fixture(t, name)).Next("failure").Reason("Password is not set")
		unpacking(t, unpackZip, fixture(t, name), "Password", "guess").Next("failure").Reason("Password is wrong")
	}
	unpacking(t, unpackZip, archiveOf(t, unpackZip, "caf\x82", "")).Next("failure").Reason("Filename Character Set")

	var streamed bytes.Buffer
	w := zip.NewWriter(&streamed)
	entry, _ := w.CreateHeader(&zip.FileHeader{Name: "a", Method: zip.Store})
	_, _ = io.WriteString(entry, "stored")
	_ = w.Close()
	const allow = "Allow Stored Entries With Data Descriptor"
	unpacking(t, unpackZip, streamed.String()).Next("failure").Reason(allow)
	unpacking(t, unpackZip, streamed.String(), allow, "true").Next("success").Content("stored").Attr("file.size", "6")
}

func TestDeflate64ReachesBackBeyond32KB(t *testing.T) {
	got := unpacking(t, unpackZip, fixture(t, "deflate64.zip")).Next("success").Bytes
	if len(got) != 43000 || !bytes.Equal(got[:1500], got[41500:]) {
		t.Errorf("got %d bytes, or an end that is not the start", len(got))
	}
}

func TestUnpackingIsLimited(t *testing.T) {
	tight := component.Transform("test.Tight", "", func(s *component.Spec) component.TransformFunc {
		return declareUnpackContent(s, codec.Expansion{Ratio: 1, Least: 1000, Most: 1000}, 2)
	})
	eachArchiveFormat(t, func(t *testing.T, format string) {
		half := strings.Repeat("x", 500)
		run := componenttest.New(t, tight, "Packaging Format", format)
		run.Enqueue(archiveOf(t, format, "a", half, "b", half))
		run.Enqueue(archiveOf(t, format, "a", half, "b", half+"x"))
		run.Enqueue(archiveOf(t, format, "a", "", "b", "", "c", ""))
		run.Drain()
		run.Next("failure").Reason("more than 1000 bytes")
		run.Next("failure").Reason("more than 2 files")
		if n := len(run.All("success")); n != 2 {
			t.Errorf("%d files came out, want 2", n)
		}
	})
}

func TestUnpackedFilesAreDefragmented(t *testing.T) {
	eachArchiveFormat(t, func(t *testing.T, format string) {
		files := unpacking(t, format, archiveOf(t, format, "a", "1", "d/b", "2", "d/e/c", "")).All("success")
		merge := componenttest.New(t, MergeContent, "Merge Strategy", "Defragment", "Merge Format", strings.ToUpper(format), "Keep Path", "true")
		for _, i := range []int{2, 0, 1} {
			var attributes []string
			for name, value := range files[i].Attributes {
				if name != "uuid" {
					attributes = append(attributes, name, value)
				}
			}
			merge.Enqueue(string(files[i].Bytes), attributes...)
		}
		merge.Drain()
		again := unpacking(t, format, string(merge.Next("merged").Attr("filename", "all."+format).Bytes))
		for _, file := range files {
			again.Next("success").Content(string(file.Bytes)).Attr("path", file.Attributes["path"]).Attr("filename", file.Attributes["filename"])
		}
	})
}

func TestPackagesAreRestored(t *testing.T) {
	contents := []string{"", sample(100_000), "a", sample(4090), "b"}
	pack := componenttest.New(t, PackageFlowFile, "Maximum Batch Size", "10")
	for i, content := range contents {
		pack.Enqueue(content, "n", fmt.Sprint(i))
	}
	pack.Drain()
	run := unpacking(t, unpackV3, string(pack.Next("success").Bytes))
	for i, content := range contents {
		run.Next("success").Content(content).Attr("n", fmt.Sprint(i))
	}
	v1 := merging(t, []string{"Merge Format", formatV1}, contents[1]).Next("merged").Bytes
	unpacking(t, unpackV1, string(v1)).Next("success").Content(contents[1])
}

func TestCompressedTarIsNotTakenForADamagedOne(t *testing.T) {
	for _, content := range []string{"less than a block, once compressed", sample(100_000)} {
		packed := compressed(t, "gzip", archiveOf(t, unpackTar, "a.txt", content))[0]
		unpacking(t, unpackTar, packed).Next("failure").Content(packed).Reason("must be decompressed first")
	}
}

func TestModifyCompressionReachesEveryFormat(t *testing.T) {
	contents := []string{"", "a", sample(64 << 10), sample(100_000)}
	inputs := compressed(t, "gzip", contents...)
	eachReadableFormat(t, func(t *testing.T, format string) {
		run := componenttest.New(t, ModifyCompression, "Input Compression Strategy", "gzip", "Output Compression Strategy", strings.ReplaceAll(format, " ", "-"))
		cut := inputs[3][:len(inputs[3])-1]
		run.Enqueue(cut)
		for _, input := range inputs {
			run.Enqueue(input)
		}
		run.Drain()
		run.Next("failure").Content(cut).Reason("cut short")
		for _, content := range contents {
			decompressing(t, format, string(run.Next("success").Bytes)).Next("success").Content(content)
		}
	})
}

func BenchmarkUnpackSmallArchives(b *testing.B) {
	for _, format := range []string{unpackTar, unpackZip} {
		b.Run(format, func(b *testing.B) {
			content := archiveOf(b, format, "a.txt", sample(1000))
			run := componenttest.New(b, UnpackContent, "Packaging Format", format)
			for range b.N {
				run.Enqueue(content)
			}
			b.ResetTimer()
			run.Drain()
		})
	}
}
