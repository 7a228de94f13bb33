package web

import (
	"cmp"
	"io"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzip"

	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/catalog/internal/spelling"
	"runnel.example/runnel/component"
)

// maxSourceID keeps a sender from filling provenance through what should be a UUID.
const maxSourceID = 256

// post turns one request into FlowFiles. Posts are reused, so that a plain
// request allocates next to nothing here.
type post struct {
	*receiver
	work func(component.Session) error

	request  *http.Request
	from     *sender
	path     string
	url      string
	captured []string // pairs of header name and value

	wire httpserver.Body
	// body is what came, inflated is that after gzip, and content one FlowFile of a package.
	body, inflated, content httpserver.Checked
	gzip                    *gzip.Reader
}

func newPost(v *receiver) *post {
	p := &post{receiver: v}
	p.work = p.read
	return p
}

func (p *post) begin(w http.ResponseWriter, r *http.Request, from *sender) error {
	p.request, p.from, p.path = r, from, r.URL.EscapedPath()
	if !isJoined(p.url, from.scheme, r.Host, p.path) {
		p.url = from.scheme + r.Host + p.path
	}
	p.wire = httpserver.NewBody(w, r, p.limits.stall)
	p.body = httpserver.Checked{Source: &p.wire, What: "the body is incomplete", Limit: p.limits.body}
	if httpserver.IsForm(r.Header.Get("Content-Type")) {
		p.body.Limit = min(p.body.Limit, p.formSize.Get())
	}
	if r.ContentLength > p.body.Limit {
		return p.body.TooLarge()
	}
	if p.headers.IsSet() {
		return p.captureHeaders()
	}
	return nil
}

func (p *post) captureHeaders() error {
	for name, values := range httpserver.Headers(p.request) {
		if matches, err := p.headers.Get().Matches(name); err != nil {
			return httpserver.Malformed("a header name cannot be matched", err)
		} else if matches {
			p.captured = append(p.captured, name, spelling.Text(values[0]))
		}
	}
	return nil
}

// isJoined reports whether whole is the parts put together.
func isJoined(whole string, parts ...string) (ok bool) {
	for _, part := range parts {
		if whole, ok = strings.CutPrefix(whole, part); !ok {
			return false
		}
	}
	return whole == ""
}

func (p *post) release() {
	*p = post{receiver: p.receiver, work: p.work, url: p.url, captured: p.captured[:0], gzip: p.gzip}
	p.posts.Put(p)
}

func (p *post) read(s component.Session) error {
	body, err := p.decoded()
	if err != nil {
		return err
	}
	contentType := p.request.Header.Get("Content-Type")
	switch version, packaged := packageVersion(contentType); {
	case httpserver.IsForm(contentType):
		err = p.readForm(s, body)
	case packaged:
		err = p.readPackage(s, body, version)
	default:
		f := s.Create()
		if _, err := f.Write().ReadFrom(body); err != nil {
			return err
		}
		p.name(f)
		p.describe(f, "")
		if p.reader.IsSet() {
			if err := p.convertRecords(f); err != nil {
				return err
			}
		}
		return s.Transfer(f, p.success)
	}
	if err == nil {
		// Only its end shows that the body is whole and that its checksum holds.
		_, err = io.Copy(io.Discard, body)
	}
	return err
}

func (p *post) decoded() (io.Reader, error) {
	header := p.request.Header
	if !strings.EqualFold(header.Get("Content-Encoding"), "gzip") && !strings.EqualFold(header.Get("Flowfile-Gzipped"), "true") {
		return &p.body, nil
	}
	if p.gzip == nil {
		p.gzip = new(gzip.Reader)
	}
	p.inflated = httpserver.Checked{Source: p.gzip, What: "the body is not valid gzip", Limit: p.body.Limit}
	if err := p.gzip.Reset(&p.body); err != nil {
		return nil, httpserver.Malformed(p.inflated.What, err)
	}
	return &p.inflated, nil
}

func (p *post) name(f component.FlowFile) {
	if name := p.request.Header.Get("Filename"); name != "" {
		f.Set("filename", spelling.Text(name))
	}
}

func (p *post) send(s component.Session, f component.FlowFile, packagedUUID string) error {
	p.describe(f, packagedUUID)
	return s.Transfer(f, p.success)
}

// describe adds what is known of the request, last, so that no sender can forge it.
// packagedUUID is the uuid that a package gave the FlowFile, if any.
func (p *post) describe(f component.FlowFile, packagedUUID string) {
	for i := 0; i < len(p.captured); i += 2 {
		f.Set(p.captured[i], p.captured[i+1])
	}
	f.Set(attrRemoteHost, p.from.host)
	f.Set(attrRequestURI, p.path)
	f.Set(attrSubject, p.from.subject)
	f.Set(attrIssuer, p.from.issuer)
	event := component.Event{Type: component.Receive, URI: p.url, Details: p.from.details}
	if id := cmp.Or(p.request.Header.Get("Uuid"), packagedUUID); id != "" {
		event.SourceID = "urn:nifi:" + spelling.Text(id[:min(len(id), maxSourceID)])
	}
	f.Report(event)
}
