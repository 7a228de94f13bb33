package flowtest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"runnel.example/runnel/internal/freeport"
)

const loopback = "127.0.0.1"

// defaultModified is long past, so that no minimum age holds a file back.
var defaultModified = time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)

// Words are the values of $TEST_DIR, $TEST_DATA, $TEST_URL and $TEST_PORT in one run, and with a
// [Server], of $SERVER_PORT and $SERVER_PLACE.
type Words struct {
	Dir, Data, URL, Port, ServerPort, Place string
	// More is pairs of word and value, from a [Wordy] server.
	More []string
}

func (w Words) replacer() *strings.Replacer {
	pairs := []string{"$TEST_DIR", w.Dir, "$TEST_DATA", w.Data, "$TEST_URL", w.URL, "$TEST_PORT", w.Port}
	if w.Place != "" {
		pairs = append(pairs, "$SERVER_PORT", w.ServerPort, "$SERVER_PLACE", w.Place)
	}
	return strings.NewReplacer(append(pairs, w.More...)...)
}

// File is a file or a directory in the scratch directory.
type File struct {
	Content  []byte
	Mode     fs.FileMode
	Modified time.Time
}

// Message is an HTTP request that the stub received, or a listener's reply.
type Message struct {
	Method, Path string
	Status       int
	Header       http.Header
	Content      []byte
}

// world is the outside, as one run sees it.
type world struct {
	Words
	root   *os.Root
	server *http.Server

	mu        sync.Mutex
	responses []response
	received  []Message
}

func newWorld(dataDir string, server Server) (_ *world, err error) {
	w := new(world)
	defer func() {
		if err != nil {
			err = errors.Join(err, w.close())
		}
	}()
	if w.Data, err = filepath.Abs(dataDir); err != nil {
		return nil, err
	}
	if w.Dir, err = os.MkdirTemp("", "runnel-test-"); err != nil {
		return nil, err
	}
	if w.root, err = os.OpenRoot(w.Dir); err != nil {
		return nil, err
	}
	stub, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		return nil, err
	}
	w.URL, w.server = "http://"+stub.Addr().String(), &http.Server{Handler: w, ReadHeaderTimeout: time.Minute}
	go w.server.Serve(stub) //nolint:errcheck // it ends with close, and a client reports any other end
	if server != nil {
		// Fit to name a database, a bucket or a topic.
		w.ServerPort, w.Place = strconv.Itoa(server.Port()), "t"+strings.ToLower(rand.Text()[:15])
	}
	if wordy, ok := server.(Wordy); ok {
		w.More = wordy.Words()
	}
	port, err := freeport.Find()
	w.Port = strconv.Itoa(port)
	return w, err
}

func (w *world) close() error {
	var errs []error
	if w.server != nil {
		errs = append(errs, w.server.Close())
	}
	if w.root != nil {
		// A test may have left a directory that cannot be emptied as it is.
		errs = append(errs, fs.WalkDir(w.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				err = w.root.Chmod(name, 0o700)
			}
			return err
		}), w.root.Close())
	}
	return errors.Join(append(errs, os.RemoveAll(w.Dir))...)
}

// write puts a file or, if the name ends in a slash, a directory in the scratch directory.
func (w *world) write(name string, f file) (err error) {
	name, isDir := strings.CutSuffix(name, "/")
	permissions, modified := fs.FileMode(0o644), defaultModified
	switch {
	case isDir:
		permissions, err = 0o755, w.root.MkdirAll(name, 0o755)
	case f.null:
		return w.root.RemoveAll(name)
	default:
		if err = w.root.MkdirAll(path.Dir(name), 0o755); err == nil {
			err = w.root.WriteFile(name, f.data, permissions)
		}
	}
	if f.Mode != nil {
		permissions = fs.FileMode(*f.Mode)
	}
	if f.Modified != nil {
		modified = f.Modified.at
	}
	return cmp.Or(err, w.root.Chtimes(name, modified, modified), w.root.Chmod(name, permissions))
}

// files reads the scratch directory. The name of a directory ends in a slash, and what
// may not be read has no content.
func (w *world) files() (map[string]File, error) {
	files := map[string]File{}
	return files, fs.WalkDir(w.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return unlessForbidden(err)
		}
		info, err := w.root.Lstat(name)
		if err != nil {
			return unlessForbidden(err)
		}
		f := File{Mode: info.Mode(), Modified: info.ModTime()}
		if entry.IsDir() {
			name += "/"
		} else if entry.Type().IsRegular() {
			f.Content, err = w.root.ReadFile(name)
		}
		files[name] = f
		return unlessForbidden(err)
	})
}

func unlessForbidden(err error) error {
	if errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

// ServeHTTP is the HTTP stub.
func (w *world) ServeHTTP(out http.ResponseWriter, in *http.Request) {
	content, err := io.ReadAll(in.Body)
	if err != nil {
		return // the client has gone, and the request counts as not made
	}
	header := in.Header.Clone()
	header.Set("Host", in.Host)
	if in.TransferEncoding != nil {
		header["Transfer-Encoding"] = in.TransferEncoding
	}
	var answer response
	w.mu.Lock()
	w.received = append(w.received, Message{Method: in.Method, Path: in.RequestURI, Header: header, Content: content})
	if len(w.responses) > 0 {
		answer, w.responses = w.responses[0], w.responses[min(1, len(w.responses)-1):]
	}
	w.mu.Unlock()

	select {
	case <-time.After(time.Duration(answer.Delay)):
	case <-in.Context().Done():
		return
	}
	out.Header()["Date"], out.Header()["Content-Type"] = nil, nil // only what the test says
	for name, value := range answer.Headers {
		out.Header().Set(name, value)
	}
	out.WriteHeader(answer.Status.orOK())
	_, _ = out.Write(answer.data) // a client that hangs up reports that itself
}

func (w *world) setResponses(responses []response) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.responses = responses
}

func (w *world) takeReceived() (received []Message) {
	w.mu.Lock()
	defer w.mu.Unlock()
	received, w.received = w.received, nil
	return received
}

// send makes one request to the listener. It follows no redirect, so it reaches nothing else.
func (w *world) send(ctx context.Context, c call) (Message, error) {
	if c.Over != "" {
		return Message{}, w.sendBare(ctx, c)
	}
	address := "http://" + net.JoinHostPort(loopback, w.Port) + "/" + strings.TrimPrefix(c.Path, "/")
	req, err := http.NewRequestWithContext(ctx, cmp.Or(c.Method, http.MethodPost), address, bytes.NewReader(c.data))
	if err != nil {
		return Message{}, err
	}
	for name, value := range c.Headers {
		req.Header[name] = []string{value} // in the case that it was written
	}
	resp, err := (&http.Transport{DisableKeepAlives: true, DisableCompression: true}).RoundTrip(req)
	if err != nil {
		return Message{}, err
	}
	defer resp.Body.Close()
	content, err := io.ReadAll(resp.Body)
	return Message{Status: resp.StatusCode, Header: resp.Header, Content: content}, err
}

// sendBare sends one datagram, or the whole of one connection.
func (w *world) sendBare(ctx context.Context, c call) error {
	conn, err := new(net.Dialer).DialContext(ctx, string(c.Over), net.JoinHostPort(loopback, w.Port))
	if err != nil {
		return err
	}
	_, err = conn.Write(c.data)
	return errors.Join(err, conn.Close())
}
