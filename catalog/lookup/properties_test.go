package lookup

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "runnel.example/runnel/internal/rapidseed"
)

func TestPropertiesSyntax(t *testing.T) {
	for text, want := range map[string]string{
		"a=1\r\nb=2\rc":      "map[a:1 b:2 c:]",
		"a = 1  \n":          "map[a:1]",
		"a=1\\ ":             "map[a:1 ]",
		"a=1\\":              "map[a:1]",
		"a=1\\\n  #2\n":      "map[a:1#2]",
		"# a\\\nb=2":         "map[b:2]",
		"a=1\\\\\nb=2":       `map[a:1\ b:2]`,
		"a==1\n=2":           "map[a:=1]",
		"a=1\nb=C:\\users":   `line 2: \u must be`,
		"a=\\ud83d":          `line 1: \u must be`,
		"include = other.ps": "line 1: including other files is not supported",
	} {
		rows, err := parseProperties(text)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(*rows)
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestEscapedPropertiesComeBack(t *testing.T) {
	escape := func(text string) (out string) {
		for _, unit := range utf16.Encode([]rune(text)) {
			switch {
			case unit <= ' ' || unit > '~':
				out += fmt.Sprintf(`\u%04x`, unit)
			case strings.ContainsRune(`\=:#!`, rune(unit)):
				out += `\` + string(rune(unit))
			default:
				out += string(rune(unit))
			}
		}
		return out
	}
	rapid.Check(t, func(t *rapid.T) {
		key, value := rapid.String().Draw(t, "key")+"k", rapid.String().Draw(t, "value")
		rows, err := parseProperties(escape(key) + rapid.SampledFrom([]string{"=", " : ", "\t", "=\\\n  "}).Draw(t, "separator") + escape(value))
		if err != nil || len(*rows) != 1 || (*rows)[key].Text() != value {
			t.Fatalf("got %v, %v", rows, err)
		}
	})
}

func FuzzParseProperties(f *testing.F) {
	f.Add("# c\na\\ b = 1\\\n 2\\u00e9\\ud83d\\ude00\\")
	f.Fuzz(func(t *testing.T, text string) {
		rows, err := parseProperties(text)
		if err != nil || !utf8.ValidString(text) {
			return
		}
		for key, value := range *rows {
			if key == "" || !utf8.ValidString(key) || !utf8.ValidString(value.Text()) {
				t.Errorf("%q gives %q = %q", text, key, value.Text())
			}
		}
	})
}
