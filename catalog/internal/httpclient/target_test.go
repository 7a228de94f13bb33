package httpclient

import (
	"strings"
	"testing"
)

func FuzzParseTarget(f *testing.F) {
	for _, seed := range []string{"http://a", "HTTPS://u:p@[::1]:443/a b/../%zz%2F?q=ü #f", "http://a/\r\nHost: b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		target, err := ParseTarget(text)
		if err != nil {
			return
		}
		if uri := target.URL.RequestURI(); target.URL.User != nil || strings.ContainsFunc(uri, func(r rune) bool { return r <= ' ' || r > '~' }) {
			t.Errorf("%q asks for %q as %v", text, uri, target.URL.User)
		}
	})
}
