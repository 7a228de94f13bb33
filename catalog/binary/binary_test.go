package binary

import (
	"bytes"
	"encoding/base32"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"runnel.example/runnel/component/componenttest"
)

var references = map[string]func([]byte) string{
	"base64": base64.StdEncoding.EncodeToString,
	"base32": base32.StdEncoding.EncodeToString,
	"hex":    func(data []byte) string { return fmt.Sprintf("%X", data) },
}

func checkRoundTrip(t *testing.T, name string, data []byte, width int) {
	t.Helper()
	a, want := newAlphabet(name), references[name](data)
	if name == "hex" {
		width = 0
	}
	if length := width / int(a.group) * int(a.group); length > 0 {
		var lines []byte
		for line := range slices.Chunk([]byte(want), length) {
			lines = append(append(lines, line...), '\n')
		}
		want = string(lines)
	}
	var text, back bytes.Buffer
	if err := a.encode(&text, bytes.NewReader(data), int64(len(data)), width); err != nil || text.String() != want {
		t.Fatalf("%s of %d bytes, width %d: wrong text, error %v", name, len(data), width, err)
	}
	if err := a.decode(&back, &text, int64(text.Len())); err != nil || !bytes.Equal(back.Bytes(), data) {
		t.Fatalf("%s of %d bytes, width %d: did not come back, error %v", name, len(data), width, err)
	}
}

func TestEncodingsAgreeWithTheStandardLibrary(t *testing.T) {
	source := rand.NewChaCha8([32]byte{1})
	random := rand.New(source)
	for i := range 100 {
		data := make([]byte, i%3*chunkSize+random.IntN(20))
		_, _ = source.Read(data)
		for _, name := range []string{"base64", "base32", "hex"} {
			checkRoundTrip(t, name, data, random.IntN(90))
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("aGVsbG8gd29y\r\nbGQ="), uint8(8))
	f.Fuzz(func(t *testing.T, text []byte, width uint8) {
		for name := range references {
			checkRoundTrip(t, name, text, int(width))
		}
		var got bytes.Buffer
		err := newAlphabet("base64").decode(&got, bytes.NewReader(text), int64(len(text)))
		if want, refused := base64.StdEncoding.AppendDecode(nil, text); refused == nil && (err != nil || !bytes.Equal(got.Bytes(), want)) {
			t.Fatalf("got %q and %v, want %q", got.Bytes(), err, want)
		}
	})
}

func TestEncodeContentHasItsFormerName(t *testing.T) {
	if !slices.Contains(EncodeContent.FormerNames(), standard+"Base64EncodeContent") {
		t.Error(EncodeContent.FormerNames())
	}
}

func TestSplitsAtTheEdgeOfTheWindow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	run := componenttest.New(t, SplitContent, "Byte Sequence Format", "Text", "Byte Sequence", "aba")
	for range 60 {
		text := bytes.Repeat([]byte("x"), searchWindow-random.IntN(10))
		for range 30 {
			text = append(text, "ab"[random.IntN(2)])
		}
		run.Enqueue(string(text))
		run.Drain()
		var got []string
		for _, split := range run.All("splits") {
			got = append(got, string(split.Bytes))
		}
		want := slices.DeleteFunc(strings.Split(string(text), "aba"), func(part string) bool { return part == "" })
		if !slices.Equal(got, want) {
			t.Fatalf("%d bytes that end in %s: got %d splits, want %d", len(text), text[len(text)-30:], len(got), len(want))
		}
	}
}

func TestMoreSplitsThanAreRemembered(t *testing.T) {
	run := componenttest.New(t, SplitContent, "Byte Sequence", "2C")
	run.Enqueue(strings.Repeat("a,", rememberedSplits) + "last")
	run.Drain()
	splits, count := run.All("splits"), strconv.Itoa(rememberedSplits+1)
	splits[len(splits)-1].Content("last").Attr("fragment.index", count).Attr("fragment.count", count)
}
