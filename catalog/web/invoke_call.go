package web

import (
	"bytes"
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"

	"runnel.example/runnel/catalog/internal/dn"
	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/catalog/internal/spelling"
	"runnel.example/runnel/component"
)

const (
	// errorBodySize is how much of an unsuccessful response its request keeps by default.
	errorBodySize = 256
	// secretSlack is how much more is read, to recognise a secret that the cut would halve.
	secretSlack = 4 << 10
	// worthDraining is the largest unwanted body that is read to keep its connection.
	worthDraining = 64 << 10
)

func (v *invoker) transform(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
	return v.invoke(ctx, f.Session(), f)
}

// poll makes one request without input. If the body is to go in an attribute, an
// empty FlowFile stands in for the input.
func (v *invoker) poll(ctx context.Context, out component.Emitter) error {
	if method, err := v.method.Eval(nil); err == nil && slices.Contains(bodyMethods, method) {
		return fmt.Errorf("%s needs an incoming connection, for the content to send", method)
	}
	err := out.Do(func(s component.Session) error {
		if !v.bodyAttribute.IsSet() {
			_, err := v.invoke(ctx, s, nil)
			return err
		}
		f := s.Create()
		to, err := v.invoke(ctx, s, f)
		if err != nil {
			return err
		}
		return s.Transfer(f, to)
	})
	failure, failed := errors.AsType[*component.Failure](err)
	if !failed || !v.bodyAttribute.IsSet() || ctx.Err() != nil {
		return err
	}
	return cmp.Or(out.Emit(v.failure, func(f component.FlowFile) error {
		for name, value := range failure.Attributes {
			f.Set(name, value)
		}
		f.Set(component.FailureReason, failure.Error())
		f.Penalize()
		return nil
	}), err)
}

// call is one request and its response.
type call struct {
	*invoker
	session component.Session
	input   component.FlowFile // may be nil
	turn    turn

	target *httpclient.Target
	token  string
	upload *upload
	reply  *http.Response
	status [][2]string
}

// invoke makes the request and returns the route of input.
func (v *invoker) invoke(ctx context.Context, s component.Session, input component.FlowFile) (*component.Relationship, error) {
	c := &call{invoker: v, session: s, input: input}
	c.turn.Lock()
	defer c.turn.end()

	request, err := c.newRequest(ctx)
	if err != nil {
		return nil, c.failureOf("java.lang.IllegalArgumentException", err)
	}
	if err := c.exchange(request); err != nil {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		return nil, c.failureOf(exceptionClass(err), fmt.Errorf("%s %s: %w", request.Method, c.target.Shown, err))
	}
	return c.route(), nil
}

func (c *call) exchange(request *http.Request) (err error) {
	if c.token, err = httpclient.Authorize(request, c.tokens.Get()); err != nil {
		return err
	}
	began := time.Now()
	c.turn.yield(func() { c.reply, err = c.http.Do(request) }) //nolint:bodyclose // closed below
	if err != nil {
		return err
	}
	defer c.turn.yield(func() { _ = c.reply.Body.Close() }) // closing may wait for the upload
	if c.refresh.Get() == refreshWhenRefused {
		httpclient.DiscardIfRefused(c.reply, c.tokens.Get(), c.token)
	}
	message := ""
	if c.reply.ProtoMajor < 2 {
		_, message, _ = strings.Cut(c.reply.Status, " ")
	}
	c.status = [][2]string{
		{attrStatusCode, strconv.Itoa(c.reply.StatusCode)}, {attrStatusMessage, c.scrub(message)},
		{attrRequestURL, c.scrub(c.target.Shown)}, {attrResponseURL, c.scrub(c.reply.Request.URL.String())},
		{attrDuration, strconv.FormatInt(time.Since(began).Milliseconds(), 10)}, {attrTransaction, uuid.NewString()},
	}
	if slices.Contains(bodyMethods, request.Method) {
		c.input.Report(component.Event{Type: component.Send, URI: c.target.Shown, Details: "status " + strconv.Itoa(c.reply.StatusCode)})
	}
	if err := c.receive(request.Method); err != nil {
		return err
	}
	if c.upload != nil && c.succeeded() && !c.upload.sent() {
		return fmt.Errorf("the server answered %d without taking the whole request", c.reply.StatusCode)
	}
	return nil
}

func (c *call) succeeded() bool { return c.reply.StatusCode/100 == 2 }

// Read reads the response's body, and lets the request's go on meanwhile.
func (c *call) Read(p []byte) (n int, err error) {
	c.turn.yield(func() { n, err = c.reply.Body.Read(p) })
	return n, err
}

// receive puts the response in a FlowFile, in attributes of the input, or in both.
func (c *call) receive(method string) (err error) {
	var start []byte
	toAttribute := c.input != nil && !c.ignoreBody.Get() && (c.bodyAttribute.IsSet() || !c.succeeded())
	limit := min(cmp.Or(c.bodyAttributeSize.Get(), errorBodySize), component.MaxAttributeBytes+1)
	if toAttribute {
		if start, err = c.readStart(limit); err != nil {
			return err
		}
	}
	if c.alwaysRespond.Get() || c.succeeded() && !c.bodyAttribute.IsSet() {
		if err := c.emitResponse(method, io.MultiReader(bytes.NewReader(start), c)); err != nil {
			return err
		}
	}
	if length := c.reply.ContentLength; length >= 0 && length <= worthDraining {
		_, _ = io.Copy(io.Discard, c) // what was wanted has come, so an error costs only the connection
	}
	if c.input == nil {
		return nil
	}
	c.setStatus(c.input) // first, since the expressions below may read it
	if toAttribute {
		name, err := c.bodyAttribute.Eval(c.input)
		if err != nil {
			return err
		}
		contentType := c.reply.Header.Get("Content-Type")
		text := decodeText(start[:min(limit, len(start))], contentType)
		if name == "" {
			whole := decodeText(start, contentType)
			if clean := c.scrub(whole); clean != whole {
				text = strings.ToValidUTF8(clean[:min(len(clean), limit)], "")
			}
		}
		c.input.Set(cmp.Or(name, attrResponseBody), text)
	}
	if c.headersToRequest.Get() {
		prefix, err := c.headerPrefix.Eval(c.input)
		if err != nil {
			return err
		}
		c.setHeaders(c.input, strings.TrimSpace(prefix))
	}
	return nil
}

// readStart reads the part of the body that goes in an attribute, and more if it is to be scrubbed.
func (c *call) readStart(limit int) ([]byte, error) {
	if c.bodyAttribute.IsSet() {
		return io.ReadAll(io.LimitReader(c, int64(limit)))
	}
	start, err := io.ReadAll(io.LimitReader(c, int64(limit+secretSlack+len(c.token))))
	if len(start) >= limit && !c.alwaysRespond.Get() {
		return start, nil // what was wanted has come
	}
	return start, err
}

func (c *call) emitResponse(method string, body io.Reader) error {
	var f component.FlowFile
	event := component.Event{Type: component.Fetch, URI: c.target.Shown}
	if c.input != nil {
		f = c.session.Child(c.input)
	} else {
		f, event.Type = c.session.Create(), component.Receive
	}
	c.setHeaders(f, "")
	if name := c.target.Filename(); c.naming.Get() == nameByURL && method == http.MethodGet && name != "" {
		f.Set("filename", name)
	}
	if !c.ignoreBody.Get() {
		if contentType := c.reply.Header.Get("Content-Type"); contentType != "" {
			f.Set("mime.type", contentType)
		}
		if _, err := f.Write().ReadFrom(body); err != nil {
			return err
		}
		f.Report(event)
	}
	return c.session.Transfer(f, c.response)
}

func (c *call) setStatus(f component.FlowFile) {
	for _, attribute := range c.status {
		f.Set(attribute[0], attribute[1])
	}
}

// setHeaders ends with what is known of the call, so that no server can forge it.
func (c *call) setHeaders(f component.FlowFile, prefix string) {
	header := c.reply.Header
	// net/http takes these two out of the header map.
	if len(c.reply.TransferEncoding) > 0 {
		header["Transfer-Encoding"] = c.reply.TransferEncoding
	}
	if c.reply.Close && slices.ContainsFunc(header[recordedNames], func(name string) bool { return strings.EqualFold(name, "Connection") }) {
		header.Set("Connection", "close")
	}
	for name, values := range spelling.Of(header, header[recordedNames], c.reply.ProtoMajor) {
		if name != recordedNames {
			f.Set(prefix+name, spelling.Text(strings.Join(values, ", ")))
		}
	}
	if state := c.reply.TLS; state != nil && len(state.PeerCertificates) > 0 {
		f.Set(attrRemoteDN, dn.Compact(state.PeerCertificates[0].RawSubject))
	}
	c.setStatus(f)
}

// decodeText reads a body in the character set that its media type names, or else as UTF-8.
func decodeText(body []byte, contentType string) string {
	_, parameters, _ := mime.ParseMediaType(contentType)
	charset, _ := ianaindex.IANA.Encoding(parameters["charset"])
	if charset == nil {
		charset = unicode.UTF8
	}
	text, _ := charset.NewDecoder().Bytes(body) // decoders replace what they cannot read
	return string(text)
}

func (c *call) route() *component.Relationship {
	const message = "the server did not answer with success"
	if c.succeeded() {
		return c.original
	}
	if c.input == nil {
		c.spec.Log().Warn(message, "url", c.target.Shown, "status", c.reply.StatusCode)
		c.session.Yield()
		return nil
	}
	to := c.noRetry
	if c.reply.StatusCode/100 == 5 {
		to = c.retry
	}
	if to == c.retry || c.penalizeNoRetry.Get() {
		c.input.Penalize()
	}
	c.spec.Log().Warn(message, "url", c.target.Shown, "status", c.reply.StatusCode, "route", to.Name,
		"filename", c.input.Get("filename"), "uuid", c.input.UUID())
	return to
}

// scrub hides secrets in what is quoted from the request or the server.
func (c *call) scrub(text string) string {
	return c.spec.Scrub(c.encoded.Scrub(component.Secrets{c.token}.Scrub(text)))
}

func (c *call) failureOf(class string, err error) error {
	return &component.Failure{Err: err, Attributes: map[string]string{attrExceptionClass: class, attrExceptionMessage: c.scrub(err.Error())}}
}

func isA[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// exceptionClass names an error as NiFi would, for flows that route by it.
func exceptionClass(err error) string {
	var timeout interface{ Timeout() bool }
	operation, _ := errors.AsType[*net.OpError](err)
	switch {
	case isA[*net.DNSError](err):
		return "java.net.UnknownHostException"
	case errors.As(err, &timeout) && timeout.Timeout():
		return "java.net.SocketTimeoutException"
	case isA[x509.HostnameError](err):
		return "javax.net.ssl.SSLPeerUnverifiedException"
	case isA[httpclient.HandshakeError](err), operation != nil && operation.Op == "remote error":
		return "javax.net.ssl.SSLHandshakeException"
	case operation != nil && operation.Op == "dial":
		return "java.net.ConnectException"
	case operation != nil:
		return "java.net.SocketException"
	case isA[httpclient.CutShortError](err), errors.Is(err, httpclient.ErrRedirects):
		return "java.net.ProtocolException"
	}
	return "java.io.IOException"
}
