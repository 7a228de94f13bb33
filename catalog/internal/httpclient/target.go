package httpclient

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"

	"runnel.example/runnel/component"
)

// URL is the kind of a property that holds a [Target].
var URL = component.NewKind("URL", ParseTarget)

// Target is the URL of a request. Nothing may change it, since requests share it.
type Target struct {
	URL *url.URL
	// Shown is the text as the user gave it, without a password.
	Shown string
}

// urlParts splits off the user and password, which are never sent.
var urlParts = regexp.MustCompile(`(?is)^(https?://)(?:([^/?#:]*)(?::[^/?#]*)?@)?([^/?#]*)([^?#]*)(\?[^#]*)?`)

// ParseTarget is as lenient as a browser, because flows put attributes into URLs unescaped.
func ParseTarget(text string) (*Target, error) {
	text = strings.TrimSpace(text)
	parts := urlParts.FindStringSubmatch(text)
	if parts == nil {
		return nil, errors.New("must start with http:// or https://")
	}
	scheme, user, host, path, query := parts[1], parts[2], parts[3], parts[4], parts[5]
	parsed, err := url.Parse(scheme + strings.ToLower(host) + percentEncode(cmp.Or(path, "/"), "\"<>\\^`{|}%") + percentEncode(query, `"'<>`))
	if err != nil {
		// A password with a slash in it reads as a port, so the text is not quoted.
		return nil, errors.New("the host or the port of the URL is not valid")
	}
	if parsed.Hostname() == "" {
		return nil, errors.New("the URL has no host")
	}
	parsed.Host = strings.TrimSuffix(parsed.Host, ":"+defaultPorts[parsed.Scheme])
	if user != "" {
		user += "@"
	}
	return &Target{
		URL:   parsed.ResolveReference(parsed), // resolves . and ..
		Shown: scheme + user + host + path + query + text[len(parts[0]):],
	}, nil
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// percentEncode encodes spaces, what is not printable ASCII, and the bytes in
// also. It leaves what is encoded already.
func percentEncode(text, also string) string {
	const hex = "0123456789abcdefABCDEF"
	var out strings.Builder
	for i := range len(text) {
		c := text[i]
		encoded := c == '%' && i+2 < len(text) && strings.IndexByte(hex, text[i+1]) >= 0 && strings.IndexByte(hex, text[i+2]) >= 0
		if !encoded && (c <= ' ' || c > '~' || strings.IndexByte(also, c) >= 0) {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

// Filename is the last part of the path, still encoded, or "" if there is none.
func (t *Target) Filename() string {
	path := strings.TrimSuffix(t.URL.EscapedPath(), "/")
	return path[strings.LastIndexByte(path, '/')+1:]
}

// sameOrigin compares scheme, host and port, and allows the step from http up to https on the usual ports.
func sameOrigin(from, to *url.URL) bool {
	endpoint := func(u *url.URL) string { return u.Scheme + ":" + cmp.Or(u.Port(), defaultPorts[u.Scheme]) }
	a, b := endpoint(from), endpoint(to)
	return strings.EqualFold(from.Hostname(), to.Hostname()) && (a == b || a == "http:80" && b == "https:443")
}

// Address is the host and the port.
func (t *Target) Address() string {
	return net.JoinHostPort(t.URL.Hostname(), cmp.Or(t.URL.Port(), defaultPorts[t.URL.Scheme]))
}

// Endpoint is a URL for messages. It lacks the query, where keys are often put.
func Endpoint(u *url.URL) string { return u.Scheme + "://" + u.Host + u.EscapedPath() }
