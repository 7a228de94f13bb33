package charset

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
)

func named(t testing.TB, name string) *Charset {
	t.Helper()
	c, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestConvertAgreesWithTheEncodings(t *testing.T) {
	random, native := rand.New(rand.NewPCG(1, 2)), named(t, "UTF-8")
	for name, letters := range map[string]string{
		"UTF-8": "aé€😀\ufffd", "UTF-16": "aé€😀\ufffd", "UTF-16LE": "aé€😀\ufffd", "UTF-16BE": "aé€😀\ufffd", "UTF-32": "a😀\ufffd", "GB18030": "a日😀",
		"windows-1252": "aé€", "IBM037": "aé", "ISO-2022-JP": "a日", "Shift_JIS": "a日",
	} {
		set, runes := named(t, name), []rune(letters)
		for i := range 20 {
			text := strings.Repeat("x", chunkSize>>(i%3)-random.IntN(9))
			for range 40 {
				text += string(runes[random.IntN(len(runes))]) + "bcdefg"[random.IntN(7):]
			}
			want, _ := set.encoding.NewEncoder().String(text)
			var encoded, back bytes.Buffer
			if err := Convert(&encoded, strings.NewReader(text), native, set, false); err != nil || encoded.String() != want {
				t.Fatalf("to %s: wrong bytes, error %v", name, err)
			}
			if err := Convert(&back, &encoded, set, native, false); err != nil || back.String() != text {
				t.Fatalf("from %s: wrong text, error %v", name, err)
			}
		}
	}
}

func TestConvertRefusesAndReplaces(t *testing.T) {
	for _, c := range []struct{ from, to, in, refusal, replaced string }{
		{"UTF-8", "UTF-8", "a\xe2\x82", "not valid in UTF-8", "a\ufffd"},
		{"UTF-16BE", "UTF-8", "\x00a\x00", "not valid in UTF-16BE", "a\ufffd"},
		{"UTF-16LE", "UTF-8", "\x3d\xd8a\x00", "not valid in UTF-16LE", "\ufffda"},
		{"UTF-32BE", "UTF-8", "\xff\x00\x00a", "not valid in UTF-32BE", "\ufffd"},
		{"US-ASCII", "UTF-8", "\xe9", "not valid in US-ASCII", "\ufffd"},
		{"UTF-8", "US-ASCII", "aéb", "U+00E9", "a?b"},
		{"UTF-8", "IBM037", "€", "U+20AC", "\x6f"},
	} {
		var out bytes.Buffer
		if err := Convert(&out, strings.NewReader(c.in), named(t, c.from), named(t, c.to), false); err == nil || !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%+v: got %v", c, err)
		}
		out.Reset()
		if err := Convert(&out, strings.NewReader(c.in), named(t, c.from), named(t, c.to), true); err != nil || out.String() != c.replaced {
			t.Errorf("%+v: got %q and %v", c, out.String(), err)
		}
	}
}

func TestConvertWritesOneMark(t *testing.T) {
	for in, want := range map[string]string{"\ufeffa": "\xfe\xff\x00a", "a": "\xfe\xff\x00a", "": ""} {
		var out bytes.Buffer
		if err := Convert(&out, strings.NewReader(in), named(t, "UTF-8"), named(t, "UTF-16"), false); err != nil || out.String() != want {
			t.Errorf("%q: got %q and %v", in, out.String(), err)
		}
	}
}

func TestConvertFollowsTheMarkThroughEveryChunk(t *testing.T) {
	var out bytes.Buffer
	in := "\xff\xfe" + strings.Repeat("a\x00\xac\x20", chunkSize)
	if err := Convert(&out, strings.NewReader(in), named(t, "UTF-16"), named(t, "UTF-8"), false); err != nil || out.String() != strings.Repeat("a€", chunkSize) {
		t.Errorf("wrong text, error %v", err)
	}
}

func BenchmarkConvert(b *testing.B) {
	text, native := strings.Repeat("2027-01-02T03:04:00Z INFO Order 7 of zoë@example.com: shipped today\n", 1<<14), named(b, "UTF-8")
	for _, name := range []string{"UTF-16", "ISO-8859-1"} {
		var encoded, out bytes.Buffer
		set := named(b, name)
		b.Run("to "+name, func(b *testing.B) {
			for b.SetBytes(int64(len(text))); b.Loop(); {
				encoded.Reset()
				_ = Convert(&encoded, strings.NewReader(text), native, set, false)
			}
		})
		b.Run("from "+name, func(b *testing.B) {
			for b.SetBytes(int64(len(text))); b.Loop(); out.Reset() {
				_ = Convert(&out, bytes.NewReader(encoded.Bytes()), set, native, false)
			}
		})
	}
}

func TestConvertNamesTheLine(t *testing.T) {
	const before = chunkSize // lines, so that the fault is in a later chunk
	for _, c := range []struct{ from, to, line, fault, want string }{
		{"UTF-8", "UTF-16", "é\n", "a\xe9", "line 32769: the content has"},
		{"windows-1252", "UTF-8", "\xe9\r\n", "\x81", "line 32769: the content has"},
		{"UTF-16LE", "UTF-8", "a\x00\n\x00", "\x00\xd8", "line 32769: the content has"},
		{"UTF-8", "ISO-8859-1", "é\n", "€", "line 32769: ISO-8859-1 cannot"},
		{"UTF-8", "UTF-8", "\ufffd\n", "\ufffd\n\xe9", "the content has"}, // better no line than a wrong one
	} {
		in := strings.Repeat(c.line, before) + c.fault + c.line + c.line
		err := Convert(new(bytes.Buffer), strings.NewReader(in), named(t, c.from), named(t, c.to), false)
		if err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
