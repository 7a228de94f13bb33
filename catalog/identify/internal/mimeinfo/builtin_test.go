package mimeinfo

import (
	"strings"
	"testing"
)

// example is content that passes the first alternative of each of a signature's tests.
func example(signature *match) []byte {
	var data []byte
	for _, test := range signature.children {
		m := test.children[0]
		at := min(max(m.first, len(data)), m.last)
		for len(data) < at+len(m.value) {
			data = append(data, ' ')
		}
		copy(data[at:], m.value)
	}
	return data
}

func TestNoBuiltinRuleHidesAnother(t *testing.T) {
	table, err := Preset()
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range table.magics {
		if m.mediaType == xml { // needs a root element too
			continue
		}
		if got := table.Detect(example(m.match), ""); got != base(m.mediaType) {
			t.Errorf("a signature of %s gives %s", m.mediaType, got)
		}
	}
	known := map[string]bool{}
	for line := range strings.Lines(builtin) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		known[words[0]] = true
		for _, word := range words {
			if got := table.Detect(nil, "a"+word); word[0] == '.' && got != base(words[0]) {
				t.Errorf("%s of %s gives %s", word, words[0], got)
			}
		}
	}
	for child, parent := range table.parents {
		if !known[parent] {
			t.Errorf("%s narrows the unknown type %s", child, parent)
		}
	}
}

func TestBuiltinSignatures(t *testing.T) {
	table, _ := Preset()
	for content, want := range map[string]string{
		"Obj\x01\x04\x14avro.codec":                                       "application/avro-binary",
		"ORC\x11\x00\x00\x0a\x06":                                         "application/x-orc",
		"RIFF\x24\x00\x00\x00WAVEfmt ":                                    "audio/vnd.wave",
		"BZh9\x17\x72\x45\x38\x50\x90":                                    "application/x-bzip2",
		"-----BEGIN CERTIFICATE-----\nMIIB":                               "application/x-x509-cert",
		"RECEIVED: by example.com\r\nFROM: a@example.com\r\n":             "message/rfc822",
		`<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom">`: "application/atom+xml",

		// Text that only begins like a signature.
		"BMW,Munich,1916,cars\n": plainText, "MZ,Mozambique\n": plainText, "ID3,name\n": plainText,
		"ORC\nELF\n": plainText, "Date: today\nWeather: fine\n": plainText, "From here on\n": plainText,
	} {
		if got := table.Detect([]byte(content), ""); got != want {
			t.Errorf("%q is %s, want %s", content, got, want)
		}
	}
}
