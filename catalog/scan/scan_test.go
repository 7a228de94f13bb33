package scan

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

// firstTerm is the plain way to find the longest of the terms that end first.
func firstTerm(terms []string, text string) (found string) {
	for end := 1; end <= len(text) && found == ""; end++ {
		for _, term := range terms {
			if strings.HasSuffix(text[:end], term) && len(term) > len(found) {
				found = term
			}
		}
	}
	return found
}

func checkSearch(t *testing.T, terms []string, text string, tableEntries int) {
	t.Helper()
	a := newAutomaton(slices.Clone(terms), tableEntries)
	at, got := a.feed(root, []byte(text[:len(text)/2]))
	if got == "" {
		_, got = a.feed(at, []byte(text[len(text)/2:]))
	}
	if want := firstTerm(terms, text); got != want {
		t.Fatalf("%q in %q, with a table of %d: got %q, want %q", terms, text, tableEntries, got, want)
	}
}

func TestAutomatonAgreesWithAPlainSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(length int) string {
		text := make([]byte, length)
		for i := range text {
			text[i] = "aab\xff"[random.IntN(4)]
		}
		return string(text)
	}
	for range 5000 {
		terms := make([]string, random.IntN(8))
		for i := range terms {
			terms[i] = word(2 + random.IntN(7))
		}
		checkSearch(t, terms, word(10)+"z"+word(random.IntN(60)), random.IntN(100))
	}
}

func FuzzDictionary(f *testing.F) {
	f.Add([]byte("he\nshe\r\nhers"), "ushers", true, uint8(9))
	f.Add([]byte("\x00\x00\x00\x02ab"), "aab", false, uint8(0))
	f.Fuzz(func(t *testing.T, data []byte, text string, lines bool, tableEntries uint8) {
		if terms, err := parseTerms(data, lines); err == nil {
			checkSearch(t, terms, text, int(tableEntries))
		}
	})
}

func dictionaryFile(t *testing.T, content string) string {
	t.Helper()
	path, then := filepath.Join(t.TempDir(), "terms"), time.Now().Add(-time.Hour)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path, then, then); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestATermAcrossChunks(t *testing.T) {
	run := componenttest.New(t, ScanContent, "Dictionary File", dictionaryFile(t, "needle"))
	run.Enqueue(strings.Repeat("n", chunkSize-3) + "needle")
	run.Drain()
	run.Next("matched").Attr("matching.term", "needle")
}

func TestFaultyDictionariesStopTheStart(t *testing.T) {
	for _, c := range []struct{ content, encoding, want string }{
		{"a\ncaf\xe9\n", "text", "line 2 is not UTF-8"},
		{"a\x00\n\x00", "text", "line 1 is not UTF-8"},
		{"apple\n", "binary", "ends inside term 1"},
	} {
		err := componenttest.New(t, ScanContent, "Dictionary File", dictionaryFile(t, c.content), "Dictionary Encoding", c.encoding).TryStart()
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.content, err, c.want)
		}
	}
}

func TestADoubtfulDictionaryIsReportedAndUsed(t *testing.T) {
	for _, c := range []struct {
		processors     []*component.Type
		content, doubt string
	}{
		{All, "", noTerms},
		{All, "\ufeff \r\n", noTerms},
		{All, "apple,pear", "has a comma"},
		{All, "apple;1,5\r\npear;2\r\n", "has a semicolon"},
		{[]*component.Type{ScanContent}, "plum\napple\u00a0\n", "no-break"},
		{All, "Doe, Jane\npear", ""},
	} {
		for _, processor := range c.processors {
			run := componenttest.New(t, processor, "Dictionary File", dictionaryFile(t, c.content))
			if step := run.Verify()[1]; (step.Outcome == component.Failed) != (c.doubt != "") || !strings.Contains(step.Explanation, c.doubt) {
				t.Errorf("%s verified %q as %v", processor.Name(), c.content, step)
			}
			run.Enqueue("apple", "fruit", "apple")
			run.Drain()
			run.Next("unmatched")
			if logs := strings.Join(run.Logs(), "\n"); strings.Contains(logs, "WARN") != (c.doubt != "") || !strings.Contains(logs, c.doubt) {
				t.Errorf("%s logged %q of %q", processor.Name(), logs, c.content)
			}
		}
	}
}
