package data

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/provenance"
)

// inert is the type of all content, whatever its mime.type says.
const inert = "application/octet-stream"

func (h *handlers) routeContent(r *rest.Router) {
	rest.Raw(r, http.MethodGet, "/flowfile-queues/{id}/flowfiles/{uuid}/content", "Download a queued FlowFile's content", func(c *rest.Call) error {
		return h.download(c, wire.FlowFileRef{ConnectionID: c.Var("id"), UUID: c.Var("uuid")})
	}).Media("", inert)
	for _, side := range []string{input, output} {
		rest.Raw(r, http.MethodGet, "/provenance-events/{id}/content/"+side, "Download an event's "+side+" content", func(c *rest.Call) error {
			id, err := eventID(c)
			if err != nil {
				return err
			}
			return h.download(c, wire.FlowFileRef{EventID: &id, Side: side})
		}).Media("", inert)
	}
}

func (h *handlers) download(c *rest.Call, ref wire.FlowFileRef) error {
	v, err := resource.Look(h.node, c)
	if err != nil {
		return err
	}
	sample, err := Locate(c.Context(), v, ref)
	if err != nil {
		return err
	}
	stream, err := sample.Open()
	if err != nil {
		return err
	}
	defer stream.Close()
	// Several ranges would be read by another goroutine, which can outlive the call.
	if strings.Contains(c.Header.Get("Range"), ",") {
		c.Header.Del("Range")
	}
	if c.Method == http.MethodGet {
		if err := recordDownload(c, v, sample); err != nil {
			return err
		}
	}
	header := c.Reply.Header()
	header.Set("Content-Type", inert)
	header.Set("Content-Disposition", attachment(cmp.Or(sample.Attributes[flowfile.FilenameAttr], sample.UUID)))
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox allow-downloads")
	header.Set("Cache-Control", "no-store")
	watched := &watchedReader{ReadSeeker: stream}
	if http.ServeContent(c.Reply, c.Request, "", time.Time{}, watched); watched.err != nil {
		h.node.Log.Warn("a download was broken off", "flowfile", sample.UUID, "error", watched.err)
		panic(http.ErrAbortHandler) // so that the client cannot take a part for the whole
	}
	return nil
}

// recordDownload returns once the event is durable, so that no content leaves without one.
func recordDownload(c *rest.Call, v resource.View, s *Sample) error {
	seq, err := noteDownload(c, v, s)
	if err != nil {
		return err
	}
	return v.Node.Data.WaitDurable(c.Context(), seq)
}

func noteDownload(c *rest.Call, v resource.View, s *Sample) (seq uint64, err error) {
	const longestRange = 60
	details := "Downloaded by " + v.User
	if part := c.Header.Get("Range"); part != "" {
		details += fmt.Sprintf(" (%.*s)", longestRange, part)
	}
	txn := v.Node.Data.NewTxn(actor(v, s.place))
	defer txn.Close()
	return txn.Note(s.Past, journal.Event{Type: provenance.Download, URI: v.Base + c.URL.EscapedPath(), Details: details})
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
