package sinks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// HTTP is the service HttpRecordSink.
var HTTP = component.Service(sinkPackage+"HttpRecordSink", "Posts records to an HTTP API, all at once or in batches.", declareHTTP).In(sinkBundle)

const httpDetails = spoolDetails + "\n\n| Answer | Outcome |\n| --- | --- |\n| 2xx | Confirmed |\n" +
	"| None; 5xx, 401, 403, 407, 408 or 429; a redirect that is not followed; a 2xx with an HTML page, as from a sign-in portal | Worth a retry |\n" +
	"| Any other | Refused |\n\n" +
	"Only 307 and 308 are followed, since they repeat the request. If a later batch fails, the error says how many records were confirmed, " +
	"and a retry sends those again. No error quotes the body of an answer, which may repeat credentials."

// answerStart is how much of an answer is read, to recognise a page and to keep the connection.
const answerStart = 64 << 10

// passingStatuses are the 4xx that say nothing against the records.
var passingStatuses = []httpclient.StatusError{
	http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired, http.StatusRequestTimeout, http.StatusTooManyRequests,
}

type httpSink struct {
	spec      *component.Spec
	url       *component.Property[*httpclient.Target]
	batchSize *component.Property[int]
	writer    *component.Property[record.WriterFactory]
	client    *component.Property[service.HTTPClient]
	tokens    *component.Property[service.TokenProvider]
	header    http.Header
}

func declareHTTP(s *component.Spec) service.Destination {
	h := &httpSink{
		spec: s,
		url:  component.Prop(s, "API URL", httpclient.URL, "The http or https URL to post to.").Environment(),
		batchSize: component.Prop(s, "Maximum Batch Size", component.NonNegativeInt,
			"The most records in one request, or 0 for all. With 1, a record is sent by itself, and not as a set of one.").Default("0").Environment(),
		writer: declareWriter(s),
		client: component.Prop(s, "Web Service Client Provider", service.WebClient, "The client that makes the requests."),
		tokens: component.Prop(s, "OAuth2 Access Token Provider", service.OAuth2, "Gives a bearer token. One that gets a 401 is not used again.").Optional(),
		header: http.Header{},
	}
	headers := component.DynamicProp(s, "Header name", component.NonEmpty,
		"Sends the header. Content-Type replaces the writer's, and Authorization replaces the token.").Environment().MayBeSensitive()
	s.Validate(func() (err error) {
		for _, header := range headers.All() {
			if problem := httpclient.AddHeader(h.header, header.Name, header.Value.Get()); problem != nil {
				err = errors.Join(err, header.Value.Invalidf("%v", problem))
			}
		}
		return err
	})
	s.Provides(service.RecordSinkAPI)
	s.Tags("record", "sink", "http", "post")
	s.Details(httpDetails)
	return h
}

func (h *httpSink) Send(ctx context.Context, records record.Reader, attributes expression.Attributes, opts service.SendOptions) (service.Sent, error) {
	bodies := spool{dir: h.spec.ScratchDir()}
	defer bodies.close()
	sent := service.Sent{URI: httpclient.Endpoint(h.url.Get().URL)}
	if err := bodies.fill(ctx, h.writer.Get(), records, attributes, h.batchSize.Get(), opts.EvenEmpty); err != nil {
		return sent, err
	}
	for body, count := range bodies.all() {
		if err := h.post(ctx, body, bodies.mimeType); err != nil {
			if sent.Count > 0 {
				err = fmt.Errorf("after %d records were confirmed: %w", sent.Count, err)
			}
			if status, _ := errors.AsType[httpclient.StatusError](err); ctx.Err() == nil && (status/100 != 4 || slices.Contains(passingStatuses, status)) {
				err = component.Retry(err)
			}
			return sent, err
		}
		sent.Count += count
	}
	return sent, nil
}

func (h *httpSink) post(ctx context.Context, body *io.SectionReader, mimeType string) error {
	request := (&http.Request{Method: http.MethodPost, URL: h.url.Get().URL, Header: h.header.Clone(), Host: h.header.Get("Host")}).WithContext(ctx)
	var last *upload
	open := func() *upload {
		last = &upload{content: io.NewSectionReader(body, 0, body.Size()), closed: make(chan struct{})}
		return last
	}
	if request.ContentLength = body.Size(); body.Size() > 0 {
		request.Body, request.GetBody = open(), func() (io.ReadCloser, error) { return open(), nil }
	}
	if h.header["Content-Type"] == nil && mimeType != "" {
		request.Header.Set("Content-Type", mimeType)
	}
	tokens := h.tokens.Get()
	if h.header["Authorization"] != nil {
		tokens = nil
	}
	_, err := httpclient.Call(h.client.Get(), request, tokens, answerStart)
	if err == nil && last != nil && !last.whole(ctx) {
		err = errors.New("the server answered with success before it had taken the whole request")
	}
	return err
}

// upload is a request's body, which net/http reads in a goroutine of its own and then closes.
type upload struct {
	content *io.SectionReader
	taken   atomic.Int64
	once    sync.Once
	closed  chan struct{}
}

func (u *upload) Read(p []byte) (int, error) {
	n, err := u.content.Read(p)
	u.taken.Add(int64(n))
	return n, err
}

func (u *upload) Close() error {
	u.once.Do(func() { close(u.closed) })
	return nil
}

func (u *upload) whole(ctx context.Context) bool {
	select {
	case <-u.closed:
	case <-ctx.Done():
	}
	return u.taken.Load() == u.content.Size()
}
