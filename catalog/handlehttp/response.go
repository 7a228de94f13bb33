package handlehttp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javaregex"
)

// smallAnswer is the most content that is copied for the request's handler to send, so that
// the processor need not wait for it.
const smallAnswer = 64 << 10

// Response is the processor HandleHttpResponse. It must not be declared free of effects:
// that it gets only durable input is what makes its answer a promise.
var Response = component.Transform("org.apache.nifi.processors.standard.HandleHttpResponse", "Answers the request that HandleHttpRequest made a FlowFile of, with the FlowFile's content.",
	func(s *component.Spec) component.TransformFunc {
		v := &responder{spec: s}
		v.status = component.Expr(s, "HTTP Status Code", component.IntBetween(200, 999), "The status of the answer, such as 200.")
		v.contexts = declareContextMap(s)
		v.attributes = component.Prop(s, "Attributes for HTTP Response", component.Regex, "Attributes whose whole name matches become headers, in place of any property of that name.").
			Optional().Formerly("Attributes to add to the HTTP Response (Regex)")
		v.headers = component.DynamicExpr(s, "Header name", component.String, "The header's value. A blank one is left out.")
		success := s.Relationship("success", "FlowFiles that were sent as the answer.")
		s.Failure("failure", "FlowFiles whose request is not open any more, whose status or headers are not valid, or whose client stopped reading.")
		s.Reads(attrContext, "Names the request.")
		s.Tags("http", "https", "response", "egress", "web service", "webhook", "rest")
		s.Details(responseDetails)
		s.Validate(func() error {
			for _, header := range v.headers.All() {
				if !httpclient.IsToken(header.Name) {
					return header.Value.Invalidf("is not a valid header name")
				}
			}
			return nil
		})
		return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
			return success, v.respond(ctx, f)
		}
	})

var responseDetails = prose.Markdown(`
The content is the body, so empty it first (ReplaceText) unless the request's own body is to be echoed. No ´Content-Type´ is sent unless you give one. ´Content-Length´ is that of the content, except that an answer to HEAD may give its own. 204 and 304 have no body.

A value with a line break or another control character fails the FlowFile, so an attribute can never add a header. Other text is sent as UTF-8. After a bad status or header the request is still open, and a second HandleHttpResponse on ´failure´ can answer 500.

Content of up to 64 KB is handed to the connection at once. Larger content is streamed, and keeps a task busy until the client has it or has read nothing for 30 seconds. In a stateless group it is copied to a temporary file, and sent when the run has ended.

Tested with curl and Go's HTTP client.`)

type responder struct {
	spec       *component.Spec
	status     *component.Expression[int]
	contexts   *component.Property[*contextMap]
	attributes *component.Property[*javaregex.Regexp]
	headers    *component.Dynamic[*component.Expression[string]]
}

var errClosed = errors.New("the request is not open any more: it has been answered or has expired, its client has left, or it came before a restart")

func (v *responder) respond(ctx context.Context, f component.FlowFile) (err error) {
	id, ok := f.Attr(attrContext)
	if !ok {
		return fmt.Errorf("there is no attribute %s, so it answers no request", attrContext)
	}
	a := answer{size: f.Size()}
	if a.status, err = v.status.Eval(f); err != nil {
		return err
	}
	if a.header, err = v.header(f); err != nil {
		return err
	}
	var stream *io.PipeWriter
	switch {
	case a.size <= smallAnswer:
		var content []byte
		content, err = f.Bytes(smallAnswer)
		a.body = io.NopCloser(bytes.NewReader(bytes.Clone(content)))
	case v.spec.InStatelessGroup(): // the handler is waiting for this very run
		a.body, err = spool(v.spec.ScratchDir(), f.Open())
	default:
		a.body, stream = io.Pipe()
		a.sent = make(chan error, 1)
	}
	if err != nil {
		return err
	}
	x := v.contexts.Get().take(id)
	if x == nil {
		_ = a.body.Close() // it was never read
		return errClosed
	}
	x.answered <- a
	if stream != nil {
		if err := feed(ctx, stream, f.Open(), a.sent); err != nil {
			return fmt.Errorf("the answer did not reach the client: %w", err)
		}
	}
	f.Report(component.Event{Type: component.Send, URI: x.uri})
	return nil
}

// feed passes content to a handler, and returns what became of it.
func feed(ctx context.Context, stream *io.PipeWriter, content io.Reader, sent <-chan error) error {
	defer context.AfterFunc(ctx, func() { stream.CloseWithError(ctx.Err()) })()
	_, err := io.Copy(stream, content)
	stream.CloseWithError(err)
	select {
	case err := <-sent:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func spool(dir string, content io.Reader) (io.ReadCloser, error) {
	file, err := os.CreateTemp(dir, "answer")
	if err != nil {
		return nil, err
	}
	if err = os.Remove(file.Name()); err == nil {
		_, err = io.Copy(file, content)
	}
	if err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func (v *responder) header(f component.FlowFile) (http.Header, error) {
	header := http.Header{}
	for _, property := range v.headers.All() {
		value, err := property.Value.Eval(f)
		if err == nil {
			err = setHeader(header, property.Name, value)
		}
		if err != nil {
			return nil, err
		}
	}
	if !v.attributes.IsSet() {
		return header, nil
	}
	for name, value := range f.All() {
		matches, err := v.attributes.Get().Matches(name)
		if err == nil && matches {
			err = setHeader(header, name, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return header, nil
}

// managedHeaders are those that net/http looks up by their usual spelling. All others go out as the user wrote them.
var managedHeaders = []string{"Connection", "Content-Encoding", "Content-Length", "Content-Type", "Date"}

func setHeader(header http.Header, name, value string) error {
	usual := http.CanonicalHeaderKey(name)
	switch value = strings.TrimSpace(value); {
	case value == "", usual == "Transfer-Encoding", usual == "Trailer": // the framing is the server's
		return nil
	case !httpclient.IsToken(name):
		return fmt.Errorf("%q is not a valid header name", name)
	case strings.ContainsFunc(value, func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }):
		return fmt.Errorf("the value of the header %q has a line break or another control character", name)
	case slices.Contains(managedHeaders, usual):
		name = usual
	}
	for earlier := range header {
		if strings.EqualFold(earlier, name) {
			delete(header, earlier)
		}
	}
	header[name] = []string{value}
	return nil
}
