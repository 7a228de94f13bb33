package flowfilev3

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
)

type file struct {
	Attributes map[string]string
	Content    string
}

func pack(t testing.TB, version Version, files ...file) []byte {
	var out bytes.Buffer
	w := NewWriter(&out, version)
	for _, f := range files {
		if err := w.Write(maps.All(f.Attributes), int64(len(f.Content)), strings.NewReader(f.Content)); err != nil {
			t.Fatal(err)
		}
	}
	return out.Bytes()
}

func unpack(in io.Reader, version Version) (files []file, err error) {
	r := NewReader(in, version)
	for {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		} else if err != nil {
			return files, err
		}
		f := file{Attributes: map[string]string{}}
		for _, a := range header.Attributes {
			f.Attributes[a.Name] = a.Value
		}
		content, err := io.ReadAll(r)
		if f.Content = string(content); err != nil {
			return files, err
		}
		files = append(files, f)
	}
}

var small = file{map[string]string{"a": "é"}, "hi"}

func TestWireFormat(t *testing.T) {
	const v2 = "\x00\x01\x00\x01a\x00\x02é\x00\x00\x00\x00\x00\x00\x00\x02hi"
	for version, want := range map[Version]string{V2: v2, V3: "NiFiFF3" + v2} {
		if got := pack(t, version, small); string(got) != want {
			t.Errorf("version %d: got %q", version, got)
		}
		if found, ok := VersionOf(version.MIMEType()); found != version || !ok {
			t.Errorf("%s is version %d", version.MIMEType(), found)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	awkward := file{Attributes: map[string]string{
		"<\"&\n": " a\r\n\tb ", "empty": "", "just short": strings.Repeat("x", longField-1), "long": strings.Repeat("y", longField),
	}}
	for version, files := range map[Version][]file{V1: {awkward}, V2: {small, awkward, small}, V3: {awkward, {map[string]string{}, "bare"}, small}} {
		got, err := unpack(iotest.DataErrReader(bytes.NewReader(pack(t, version, files...))), version)
		if err != nil || !reflect.DeepEqual(got, files) {
			t.Errorf("version %d: got %.200q, %v", version, got, err)
		}
	}
}

func TestNextSkipsUnreadContent(t *testing.T) {
	r := NewReader(bytes.NewReader(pack(t, V3, small, file{small.Attributes, "second"})), V3)
	_, _ = r.Next()
	if header, err := r.Next(); err != nil || header.Size != int64(len("second")) {
		t.Errorf("got %v, %v", header, err)
	}
}

func TestEveryTruncationIsMalformed(t *testing.T) {
	for version := V1; version <= V3; version++ {
		data := pack(t, version, small)
		for cut := 1; cut < bytes.LastIndex(data, []byte("hi"))+len("hi"); cut++ {
			if _, err := unpack(bytes.NewReader(data[:cut]), version); !errors.Is(err, ErrMalformed) {
				t.Errorf("version %d, cut at %d: %v", version, cut, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		version    Version
		data, want string
	}{
		{V3, "hello", "does not start with"},
		{V3, "NiFiFF3\xff\xff\x7f\x00\x00\x00", "more than 100000 attributes"},
		{V3, "NiFiFF3\x00\x01\xff\xff\x7f\x00\x00\x00", "more than 16 MB"},
		{V3, "NiFiFF3\x00\x00\xff\x00\x00\x00\x00\x00\x00\x00", "negative size"},
		{V2, "\x00\x00", "no attributes"},
		{V1, strings.Repeat("text", 200), "not a tar file"},
		{V1, string(pack(t, V1, small, small)), "holds one FlowFile"},
	} {
		if _, err := unpack(strings.NewReader(c.data), c.version); !errors.Is(err, ErrMalformed) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
	broken := io.MultiReader(strings.NewReader("NiFiFF3\x00"), iotest.ErrReader(io.ErrClosedPipe))
	if _, err := unpack(broken, V3); !errors.Is(err, io.ErrClosedPipe) || errors.Is(err, ErrMalformed) {
		t.Errorf("a broken stream gave %v", err)
	}
	if NewWriter(io.Discard, V1).Write(maps.All(map[string]string{"a": "\x00"}), 0, strings.NewReader("")) == nil {
		t.Error("version 1 took a NUL")
	}
	if NewWriter(io.Discard, V3).Write(maps.All(small.Attributes), 3, strings.NewReader("hi")) == nil {
		t.Error("a wrong size was written")
	}
}

func TestPackagesOfNiFi(t *testing.T) {
	if os.Getenv("RUNNEL_SHARED") == "" {
		t.Skip("RUNNEL_SHARED is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("RUNNEL_SHARED"), "conformance/files/flowfile-v3/*.flowfilev3"))
	if len(paths) == 0 {
		t.Fatal("there are no packages")
	}
	for _, path := range paths {
		var want struct{ FlowFiles []file }
		data, _ := os.ReadFile(path)
		expected, _ := os.ReadFile(path + ".expected.json")
		if err := json.Unmarshal(expected, &want); err != nil {
			t.Fatal(err)
		}
		if got, err := unpack(bytes.NewReader(data), V3); err != nil || !reflect.DeepEqual(got, want.FlowFiles) {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
}

func FuzzReader(f *testing.F) {
	for version := V1; version <= V3; version++ {
		f.Add(pack(f, version, small))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for version := V1; version <= V3; version++ {
			files, err := unpack(bytes.NewReader(data), version)
			if err != nil && !errors.Is(err, ErrMalformed) {
				t.Errorf("version %d: %v", version, err)
			}
			if again, err := unpack(bytes.NewReader(pack(t, V3, files...)), V3); err != nil || !reflect.DeepEqual(again, files) {
				t.Errorf("%q came back as %q, %v", files, again, err)
			}
		}
	})
}
