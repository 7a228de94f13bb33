package httpclient

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// managedHeaders are those that net/http or a client look up by their usual
// spelling. All others go out as the user wrote them.
var managedHeaders = []string{
	"Accept-Encoding", "Authorization", "Cache-Control", "Connection", "Content-Encoding", "Content-Length", "Content-Type", "Cookie", "Date", "Expect",
	"Host", "If-Modified-Since", "If-None-Match", "Proxy-Authorization", "Range", "Referer", "Trailer", "Transfer-Encoding", "Upgrade", "User-Agent",
}

// IsToken reports whether text can be a method or the name of a header.
func IsToken(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
	})
}

// CheckHeader does not quote the value, which may be a secret.
func CheckHeader(name, value string) error {
	if !IsToken(name) {
		return fmt.Errorf("%q is not a valid header name", name)
	}
	if at := strings.IndexFunc(value, func(r rune) bool { return r != '\t' && (r < ' ' || r > '~') }); at >= 0 {
		return fmt.Errorf("the value of the header %q has a line break or another character that is not printable ASCII, at byte %d", name, at+1)
	}
	return nil
}

// AddHeader adds a header as the user spelled it, and checks it.
func AddHeader(header http.Header, name, value string) error {
	value = strings.TrimSpace(value)
	if usual := http.CanonicalHeaderKey(name); slices.Contains(managedHeaders, usual) {
		name = usual
	}
	header[name] = append(header[name], value)
	return CheckHeader(name, value)
}
