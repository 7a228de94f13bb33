package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

const (
	loopback     = "127.0.0.1"
	replyLimit   = time.Minute
	mostRequests = 100_000_000 // in one load
)

func address(port int) string { return net.JoinHostPort(loopback, strconv.Itoa(port)) }

// freePort returns a loopback port that was free a moment ago.
func awaitListener(ctx context.Context, port int) error {
	return await(ctx, "the flow to listen", time.Minute, func() (bool, error) {
		conn, refused := net.Dial("tcp", address(port))
		return refused == nil && conn.Close() == nil, nil
	})
}

// listenForCalls serves the URL that a flow calls back, until stop.
func listenForCalls(handle func(*http.Request)) (url string, stop func(), err error) {
	l, err := net.Listen("tcp", address(0))
	if err != nil {
		return "", nil, err
	}
	s := &http.Server{Handler: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { handle(r) })}
	go s.Serve(l) //nolint:errcheck // it ends with stop
	return "http://" + l.Addr().String(), func() { _ = s.Close() }, nil
}

// A poster repeats one request on a kept connection. It speaks just enough
// HTTP for that, because the load shares its cores with what it measures.
type poster struct {
	port    int
	request []byte
	body    []byte // the end of request
	conn    net.Conn
	replies *bufio.Reader
}

func newPoster(port int, body string) *poster {
	request := fmt.Appendf(nil, "POST /contentListener HTTP/1.1\r\nHost: %s\r\nContent-Type: text/plain\r\nContent-Length: %d\r\n\r\n%s", address(port), len(body), body)
	return &poster{port: port, request: request, body: request[len(request)-len(body):]}
}

func (p *poster) close() {
	if p.conn != nil {
		_ = p.conn.Close()
		p.conn = nil
	}
}

// post writes the serial number over the start of the body, and sends it. A
// refusal under back pressure is not an error.
func (p *poster) post(serial int64) (accepted bool, err error) {
	if p.conn == nil {
		if p.conn, err = net.Dial("tcp", address(p.port)); err != nil {
			return false, err
		}
		p.replies = bufio.NewReader(p.conn)
	}
	strconv.AppendInt(p.body[:0], serial, 10)
	if err := p.conn.SetDeadline(time.Now().Add(replyLimit)); err != nil {
		return false, err
	}
	if _, err := p.conn.Write(p.request); err != nil {
		return false, err
	}
	accepted, reusable, err := readReply(p.replies)
	if !reusable {
		p.close()
	}
	return accepted, err
}

func readReply(r *bufio.Reader) (accepted, reusable bool, err error) {
	status, err := r.ReadSlice('\n')
	if err != nil {
		return false, false, err
	}
	accepted = bytes.HasPrefix(status, []byte("HTTP/1.1 200"))
	if !accepted && !bytes.HasPrefix(status, []byte("HTTP/1.1 503")) {
		return false, false, fmt.Errorf("the reply was %q", bytes.TrimSpace(status))
	}
	length, closing := -1, false
	for {
		line, err := r.ReadSlice('\n')
		if err != nil {
			return false, false, err
		}
		name, value, isHeader := bytes.Cut(line, []byte(":"))
		switch value = bytes.TrimSpace(value); {
		case !isHeader && (length < 0 || closing):
			return accepted, false, nil
		case !isHeader:
			_, err = r.Discard(length)
			return accepted, err == nil, err
		case bytes.EqualFold(name, []byte("Connection")):
			closing = bytes.EqualFold(value, []byte("close"))
		case bytes.EqualFold(name, []byte("Content-Length")):
			if length, err = strconv.Atoi(string(value)); err != nil {
				return false, false, err
			}
		}
	}
}

// flood posts from many connections for a time, and returns how many requests got a 200.
func flood(ctx context.Context, f flow, connections int, d time.Duration) (int64, error) {
	var (
		sent, accepted atomic.Int64
		group          sync.WaitGroup
		over           = errors.New("the time is up")
	)
	ctx, cancel := context.WithTimeoutCause(ctx, d, over)
	defer cancel()
	errs := make([]error, connections)
	for i := range connections {
		group.Go(func() {
			p := newPoster(f.Port, f.Body())
			defer p.close()
			for serial := sent.Add(1); serial <= mostRequests && ctx.Err() == nil; serial = sent.Add(1) {
				ok, err := p.post(serial)
				switch {
				case err != nil:
					errs[i] = err
					cancel()
				case ok:
					accepted.Add(1)
				default:
					time.Sleep(10 * time.Millisecond) // retrying at once would take the cores that the engine needs to catch up
				}
			}
		})
	}
	group.Wait()
	for _, err := range errs {
		if err != nil {
			return 0, fmt.Errorf("posting: %w", err)
		}
	}
	if err := context.Cause(ctx); !errors.Is(err, over) {
		return accepted.Load(), err
	}
	return accepted.Load(), nil
}
