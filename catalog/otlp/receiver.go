package otlp

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"google.golang.org/protobuf/encoding/protowire"

	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/jsontext"
)

const (
	// maxRequest bounds one request, before and after decompression, and maxHeld all that are in memory.
	maxRequest = 64 << 20
	maxHeld    = 256 << 20

	typeGRPC, typeProtobuf, typeJSON = "application/grpc", "application/x-protobuf", "application/json"
	// frameHead is the flag and the length before a message of gRPC.
	frameHead = 5
)

// receiver answers the requests of one ListenOTLP.
type receiver struct {
	ctx       context.Context
	in        component.Inlet
	log       *slog.Logger
	success   *component.Relationship
	capacity  int64
	batchSize int
	// turns has an element for each request that is being decoded.
	turns          chan struct{}
	requests, held atomic.Int64
}

func (v *receiver) handle(w http.ResponseWriter, r *http.Request) {
	if !httpserver.Allow(w, r, http.MethodPost) {
		return
	}
	mediaType := strings.TrimSuffix(httpserver.MediaType(r.Header.Get("Content-Type")), "+proto")
	if mediaType != typeGRPC && mediaType != typeProtobuf && mediaType != typeJSON {
		httpserver.Refuse(w, r, v.log, httpserver.Refusef(http.StatusUnsupportedMediaType, "the Content-Type must be %s, %s or %s", typeGRPC, typeProtobuf, typeJSON))
		return
	}
	outcome := &httpserver.Refusal{Status: http.StatusOK}
	if err := v.receive(w, r, mediaType); err != nil {
		outcome = httpserver.Explain(r, v.log, err)
	}
	w.Header().Set("Content-Type", mediaType)
	if mediaType == typeGRPC {
		answerGRPC(w, outcome)
	} else {
		answerHTTP(w, outcome, mediaType)
	}
}

func (v *receiver) receive(w http.ResponseWriter, r *http.Request, mediaType string) error {
	kind := signalAt(r.URL.Path, mediaType == typeGRPC)
	if kind == nil {
		return httpserver.Refusef(http.StatusNotFound, "this path is not one for logs, metrics or traces")
	}
	defer v.requests.Add(-1)
	if v.requests.Add(1) > v.capacity || !v.in.HasRoom() {
		return component.ErrPause
	}
	memory := &holding{total: &v.held}
	defer memory.release()
	data, err := readMessage(w, r, mediaType == typeGRPC, memory)
	if err != nil {
		return err
	}
	select {
	case v.turns <- struct{}{}:
	case <-v.ctx.Done():
		return component.ErrPause
	}
	// The turn ends before the wait for the disk, which any number of requests can share.
	endTurn := sync.OnceFunc(func() { <-v.turns })
	defer endTurn()
	from, _ := netip.ParseAddrPort(r.RemoteAddr) // TCP has no other kind
	resources, err := kind.decode(data, mediaType == typeJSON, from)
	if err != nil || resources.Len() == 0 {
		return err
	}
	event := component.Event{Type: component.Receive, URI: "http://" + r.Host + kind.path}
	if r.TLS != nil {
		event.URI = "https://" + r.Host + kind.path
	}
	return v.in.Receive(v.ctx, func(s component.Session) error {
		defer endTurn()
		for first := 0; first < resources.Len(); first += v.batchSize {
			f, count := s.Create(), min(v.batchSize, resources.Len()-first)
			if err := writeJSON(f.Write(), kind.field, resources, first, count); err != nil {
				return err
			}
			f.Set("mime.type", typeJSON)
			f.Set(attrType, kind.name)
			f.Set(attrCount, strconv.Itoa(count))
			f.Report(event)
			if err := s.Transfer(f, v.success); err != nil {
				return err
			}
		}
		return nil
	})
}

// holding is a buffer that counts toward maxHeld.
type holding struct {
	data  bytes.Buffer
	total *atomic.Int64
}

func (h *holding) Write(p []byte) (int, error) {
	if h.total.Add(int64(len(p))) > maxHeld {
		h.total.Add(-int64(len(p)))
		return 0, component.ErrPause
	}
	return h.data.Write(p)
}

func (h *holding) release() { h.total.Add(-int64(h.data.Len())) }

// inflater is what reading a request needs, for reuse.
type inflater struct {
	gzip   gzip.Reader
	buffer [32 << 10]byte
}

var inflaters = sync.Pool{New: func() any { return new(inflater) }}

// readMessage returns the one message of a request, without its frame and compression.
func readMessage(w http.ResponseWriter, r *http.Request, isGRPC bool, memory *holding) ([]byte, error) {
	wire := httpserver.NewBody(w, r, httpserver.Stall)
	body := &httpserver.Checked{Source: &wire, What: "the body is incomplete", Limit: maxRequest}
	message, compression := io.Reader(body), r.Header.Get("Content-Encoding")
	var frame io.LimitedReader
	if isGRPC {
		var head [frameHead]byte
		if _, err := io.ReadFull(body, head[:]); err != nil {
			return nil, httpserver.Malformed("there is no message", err)
		}
		frame = io.LimitedReader{R: body, N: int64(binary.BigEndian.Uint32(head[1:]))}
		if message, compression = &frame, r.Header.Get("Grpc-Encoding"); head[0] == 0 {
			compression = ""
		}
	}
	if max(frame.N, r.ContentLength) > maxRequest {
		return nil, body.TooLarge()
	}
	tools := inflaters.Get().(*inflater)
	defer inflaters.Put(tools)
	switch strings.ToLower(compression) {
	case "", "identity":
	case "gzip":
		const what = "the body is not valid gzip"
		if err := tools.gzip.Reset(message); err != nil {
			return nil, httpserver.Malformed(what, err)
		}
		message = &httpserver.Checked{Source: &tools.gzip, What: what, Limit: maxRequest}
	default:
		return nil, httpserver.Refusef(http.StatusUnsupportedMediaType, "the compression %q is not supported; use gzip", compression)
	}
	if _, err := io.CopyBuffer(memory, message, tools.buffer[:]); err != nil {
		return nil, err
	}
	if rest, err := io.Copy(io.Discard, body); err != nil {
		return nil, err
	} else if rest > 0 || frame.N > 0 {
		return nil, httpserver.Refusef(http.StatusBadRequest, "the body is not one whole message")
	}
	return memory.data.Bytes(), nil
}

// grpcCodes has gRPC's status for each of HTTP's.
var grpcCodes = map[int]int{
	http.StatusOK: 0, http.StatusBadRequest: 3, http.StatusRequestTimeout: 4, http.StatusRequestEntityTooLarge: 8,
	http.StatusNotFound: 12, http.StatusUnsupportedMediaType: 12, http.StatusServiceUnavailable: 14,
}

func answerGRPC(w http.ResponseWriter, outcome *httpserver.Refusal) {
	header := w.Header()
	header.Set("Grpc-Accept-Encoding", "gzip")
	header["Content-Length"] = nil // gRPC has none
	if outcome.Status != http.StatusOK {
		header.Set("Grpc-Status", strconv.Itoa(grpcCodes[outcome.Status]))
		header.Set("Grpc-Message", url.PathEscape(outcome.Reason))
		return
	}
	header.Set(http.TrailerPrefix+"Grpc-Status", "0")
	_, _ = w.Write(make([]byte, frameHead)) // an empty message; a sender that has left sends it all again
}

// answerHTTP sends an empty response, or a google.rpc.Status.
func answerHTTP(w http.ResponseWriter, outcome *httpserver.Refusal, mediaType string) {
	code, reason := grpcCodes[outcome.Status], strings.ToValidUTF8(outcome.Reason, "?")
	var body []byte
	switch {
	case code == 0 && mediaType == typeJSON:
		body = []byte("{}")
	case mediaType == typeJSON:
		p := jsontext.Printer{Out: []byte(`{"code":` + strconv.Itoa(code) + `,"message":`)}
		p.String(reason)
		body = append(p.Out, '}') //nolint:gocritic // the printer is done with
	case code != 0:
		body = protowire.AppendVarint(protowire.AppendTag(body, 1, protowire.VarintType), uint64(code))
		body = protowire.AppendString(protowire.AppendTag(body, 2, protowire.BytesType), reason)
	}
	if outcome.Status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	w.WriteHeader(outcome.Status)
	_, _ = w.Write(body) // a sender that has left sends it all again
}
