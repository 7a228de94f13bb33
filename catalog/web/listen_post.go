package web

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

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

	wire stallReader
	// body is what came, inflated is that after gzip, and content one FlowFile of a package.
	body, inflated, content checkedReader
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
	p.wire = stallReader{body: r.Body, control: *http.NewResponseController(w), patience: p.limits.stall}
	p.body = checkedReader{source: &p.wire, what: "the body is incomplete", limit: p.limits.body}
	if isForm(r.Header.Get("Content-Type")) {
		p.body.limit = min(p.body.limit, p.formSize.Get())
	}
	if r.ContentLength > p.body.limit {
		return p.body.tooLarge()
	}
	if p.headers.IsSet() {
		return p.captureHeaders()
	}
	return nil
}

func (p *post) captureHeaders() error {
	r := p.request
	// net/http takes these two out of the header map.
	header := r.Header.Clone()
	header.Set("Host", r.Host)
	if len(r.TransferEncoding) > 0 {
		header["Transfer-Encoding"] = r.TransferEncoding
	}
	for name, values := range spelled(header, latestHead(p.from.conn).names(), r.ProtoMajor) {
		if matches, err := p.headers.Get().Matches(name); err != nil {
			return malformed("a header name cannot be matched", err)
		} else if matches {
			p.captured = append(p.captured, name, headerText(values[0]))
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

func mediaType(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

func isForm(contentType string) bool { return mediaType(contentType) == "multipart/form-data" }

func (p *post) read(s component.Session) error {
	body, err := p.decoded()
	if err != nil {
		return err
	}
	contentType := p.request.Header.Get("Content-Type")
	switch version, packaged := packageVersion(contentType); {
	case isForm(contentType):
		err = p.readForm(s, body, contentType)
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
	p.inflated = checkedReader{source: p.gzip, what: "the body is not valid gzip", limit: p.body.limit}
	if err := p.gzip.Reset(&p.body); err != nil {
		return nil, malformed(p.inflated.what, err)
	}
	return &p.inflated, nil
}

func (p *post) name(f component.FlowFile) {
	if name := p.request.Header.Get("Filename"); name != "" {
		f.Set("filename", headerText(name))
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
		event.SourceID = "urn:nifi:" + headerText(id[:min(len(id), maxSourceID)])
	}
	f.Report(event)
}

// stallReader fails when a body stops arriving.
type stallReader struct {
	body     io.Reader
	control  http.ResponseController
	patience time.Duration
	ended    bool
}

func (r *stallReader) Read(p []byte) (int, error) {
	if r.ended {
		return 0, io.EOF
	}
	_ = r.control.SetReadDeadline(time.Now().Add(r.patience)) // on a closed connection the read fails too
	n, err := r.body.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return n, refusef(http.StatusRequestTimeout, "no more of the body came for %v", r.patience)
	}
	r.ended = err == io.EOF
	return n, err
}

// checkedReader bounds what a sender sent, and marks its errors as the sender's.
type checkedReader struct {
	source      io.Reader
	what        string
	read, limit int64
}

func (r *checkedReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if r.read += int64(n); r.read > r.limit {
		return 0, r.tooLarge()
	}
	if err != nil && err != io.EOF { // a wrapped EOF is not a clean end
		return n, malformed(r.what, err)
	}
	return n, err
}

func (r *checkedReader) tooLarge() error {
	return refusef(http.StatusRequestEntityTooLarge, "the body is larger than %d bytes", r.limit)
}
