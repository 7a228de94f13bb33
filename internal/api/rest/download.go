package rest

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
)

// Inert is the media type of all stored content, whatever that says of itself.
const Inert = "application/octet-stream"

// Attach makes the reply a file that a browser saves, and never shows or runs.
func (c *Call) Attach(media, filename string) {
	h := c.Reply.Header()
	h.Set("Content-Type", media)
	h.Set("Content-Disposition", attachment(filename))
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Content-Security-Policy", InertPolicy)
	h.Set("Cache-Control", "no-store")
}

// InertPolicy is the Content-Security-Policy under which a reply can do nothing.
const InertPolicy = "default-src 'none'; frame-ancestors 'none'; sandbox allow-downloads"

// Range returns the part of a download that is asked for, or "" for all of it.
func (c *Call) Range() string {
	// Several ranges would be read by another goroutine, which can outlive the call.
	if part := c.Header.Get("Range"); !strings.Contains(part, ",") {
		return part
	}
	return ""
}

// Download replies with stored content, or with its [Call.Range]. If that does not read
// to its end, the connection is cut, so that the client cannot take a part for the whole.
func (c *Call) Download(filename string, content io.ReadSeeker) {
	c.Attach(Inert, filename)
	c.Header.Set("Range", c.Range())
	watched := &watchedReader{ReadSeeker: content}
	if http.ServeContent(c.Reply, c.Request, "", time.Time{}, watched); watched.err != nil {
		c.log.Warn("a download was broken off", "path", c.URL.Path, "error", watched.err)
		panic(http.ErrAbortHandler)
	}
}

// watchedReader keeps the error that http.ServeContent drops.
type watchedReader struct {
	io.ReadSeeker
	err error
}

func (r *watchedReader) Read(p []byte) (int, error) {
	n, err := r.ReadSeeker.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}

var (
	// unfit would make a name a path, or hide its real extension.
	unfit    = regexp.MustCompile(`[/\\\p{Cc}\x{202A}-\x{202E}\x{2066}-\x{2069}]`)
	notPlain = regexp.MustCompile(`[^A-Za-z0-9 ._+=,()@~-]`)
)

// attachment has the filename twice: in plain ASCII, and in full as RFC 6266 encodes it.
// Of a long one it keeps the end, with the extension.
func attachment(name string) string {
	const maxBytes = 255
	name = unfit.ReplaceAllString(strings.ToValidUTF8(name[max(0, len(name)-maxBytes):], ""), "_")
	encoded := strings.ReplaceAll(url.QueryEscape(name), "+", "%20")
	return fmt.Sprintf(`attachment; filename="%s"; filename*=UTF-8''%s`, notPlain.ReplaceAllString(name, "_"), encoded)
}
