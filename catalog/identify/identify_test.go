package identify

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/identify/internal/mimeinfo"
	"runnel.example/runnel/component/componenttest"
)

const everyRule = `<mime-info>
<mime-type type="x/masked"><magic><match type="big16" value="0x4100" mask="0xff00" offset="1"/></magic></mime-type>
<mime-type type="x/little"><magic><match type="little32" value="0x31323334"/></magic></mime-type>
<mime-type type="x/nested"><magic><match value="\x4e\0"><match type="stringignorecase" value="in" offset="2:9"/></match></magic></mime-type>
<mime-type type="x/regex"><magic><match type="regex" value="R\\d+;" offset="0:2"/></magic></mime-type>
<mime-type type="x/two"><magic><match minShouldMatch="2"><match value="p"/><match value="q" offset="1"/><match value="r" offset="2"/></match></magic></mime-type>
<mime-type type="x/named"><sub-class-of type="text/plain"/><glob pattern="in_??.*"/></mime-type>
<mime-type type="x/root"><root-XML localName="order" namespaceURI="urn:x"/></mime-type>
<mime-type type="x/loop"><sub-class-of type="x/loop"/><glob pattern="*.loop"/></mime-type>
</mime-info>`

func TestEveryKindOfRuleFromAFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "types.xml")
	if err := os.WriteFile(file, []byte("\ufeff"+strings.ReplaceAll(everyRule, "\n", "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	run := componenttest.New(t, MimeType, "config-file", file, "config-strategy", merge)
	for _, c := range [][3]string{
		{"-Az", "", "x/masked"}, {"4321", "", "x/little"}, {"N\x00..IN", "", "x/nested"}, {"..R12;", "", "x/regex"}, {"...R12;", "", "text/plain"},
		{"p-r", "", "x/two"}, {"p--", "", "text/plain"}, {"text", "d/in_01.dat", "x/named"}, {"text", "a.loop", "text/plain"},
		{`<?xml version="1.0"?><order xmlns="urn:x">`, "", "x/root"},
	} {
		run.Enqueue(c[0], "filename", c[1])
		run.Drain()
		run.Next("success").Attr("mime.type", c[2])
	}
}

func TestConfigurationProblems(t *testing.T) {
	in := func(rule string) string {
		return `<mime-info><mime-type type="x/y">` + rule + `</mime-type></mime-info>`
	}
	for text, want := range map[string]string{
		`<types/>`: "not mime-info", `<mime-info><mime-type type="x"/></mime-info>`: "not a media type",
		in(`<magic><match value="a" offset="9:1"/></magic>`):    "offset",
		in(`<magic><match value="a" type="float"/></magic>`):    "unknown type",
		in(`<magic><match value="(" type="regex"/></magic>`):    "x/y",
		in(`<magic priority="high"><match value="a"/></magic>`): "priority",
	} {
		componenttest.New(t, MimeType, "config-body", text).Invalid(want)
	}
}

func TestCharsetIsNotInvented(t *testing.T) {
	for text, want := range map[string]string{
		"caf\xe9 au lait": "ISO-8859-1", "\x93quoted\x94": "windows-1252", "\xcf\xf0\xe8\xe2\xe5\xf2 \xec\xe8\xf0": "",
		strings.Repeat("語", mimeinfo.SampleSize)[:mimeinfo.SampleSize]: "UTF-8",
	} {
		if got := mimeinfo.Charset([]byte(text)); got != want {
			t.Errorf("%.20q is %q, want %q", text, got, want)
		}
	}
}

func FuzzTable(f *testing.F) {
	f.Add(everyRule, []byte("N\x00..IN"), "a.loop")
	f.Fuzz(func(t *testing.T, text string, content []byte, name string) {
		if table, err := mimeinfo.Load(text, false); err == nil && !strings.Contains(table.Detect(content, name), "/") {
			t.Error("the result is not a media type")
		}
	})
}

func BenchmarkDetect(b *testing.B) {
	table, _ := mimeinfo.Preset()
	for name, lines := range map[string]int{"1KB": 20, "64KB": 1200} {
		text := []byte(strings.Repeat("2024-03-01 09:30:00 INFO a request took 12 ms to end\n", lines))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				table.Detect(text, "a.log")
				mimeinfo.Charset(text)
			}
		})
	}
}
