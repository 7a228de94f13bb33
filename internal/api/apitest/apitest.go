// Package apitest serves some routes over a real node on loopback, for tests.
package apitest

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/catalog"
	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/store"
)

// Setup says what a test's server has. Only Routes is needed.
type Setup struct {
	Routes []func(*rest.Router, *node.Node)
	// Types are added to the standard ones.
	Types      []*component.Type
	Authorizer control.Authorizer
	Log        *slog.Logger
}

// Server is a node and a client of it. Its methods fail the test.
type Server struct {
	testing.TB
	Node *node.Node
	URL  string
	// User makes the calls.
	User string

	setup Setup
	dir   string
	http  *httptest.Server
}

// New serves routes until the test ends.
func New(t testing.TB, routes ...func(*rest.Router, *node.Node)) *Server {
	return Setup{Routes: routes}.Start(t)
}

// Start serves until the test ends.
func (setup Setup) Start(t testing.TB) *Server {
	s := &Server{TB: t, User: "admin", setup: setup, dir: t.TempDir()}
	s.open()
	t.Cleanup(s.close)
	return s
}

const userHeader = "X-Test-User"

func (s *Server) open() {
	var err error
	s.Node, err = node.Open(node.Options{
		Store: store.Options{Dir: s.dir, Reserve: 1 << 20}, Authorizer: s.setup.Authorizer, Log: s.setup.Log,
		Catalog: plan.NewCatalog(append(s.setup.Types, catalog.All...)...),
	})
	s.Must(err)
	router := rest.New(func(r *http.Request) (string, error) { return r.Header.Get(userHeader), nil }, s.Node.Log)
	for _, register := range s.setup.Routes {
		register(router, s.Node)
	}
	s.http = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		router.ServeHTTP(w, r.WithContext(resource.WithBase(r.Context(), "http://"+r.Host)))
	}))
	s.URL = s.http.URL
}

func (s *Server) close() {
	s.http.CloseClientConnections()
	s.http.Close()
	s.Must(s.Node.Close())
}

// Restart closes the node and opens its data folder again.
func (s *Server) Restart() {
	s.close()
	s.open()
}

// Must fails the test on an error.
func (s *Server) Must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// Load puts the members of a flow in YAML into the root group, each in the state that
// it is written with. Tabs may indent it.
func (s *Server) Load(yaml string) {
	s.Helper()
	loaded, err := flowio.Read("flow.yaml", []byte("---\n"+strings.ReplaceAll(yaml, "\t", "  ")), s.Node.Catalog)
	s.Must(err)
	s.Edit(func(doc *flow.Document) *flow.Document {
		root := flow.Copy(doc.Root())
		root.ParameterContext = loaded.Root().ParameterContext
		for c := range loaded.Components() {
			if c = flow.Copy(c); c.Info().GroupID == loaded.Root().ID {
				c.Info().GroupID = root.ID
			}
			doc = doc.With(c)
		}
		return doc.Without(loaded.Root().ID).With(root)
	})
}

// Edit changes the flow without the API.
func (s *Server) Edit(change func(*flow.Document) *flow.Document) {
	s.Helper()
	_, err := s.Node.Control.Edit(s.Context(), control.Edit{
		User: control.System, Summary: "Set up a test",
		Change: func(now *control.Snapshot) (*flow.Document, error) { return change(now.Document), nil },
	})
	s.Must(err)
}

// Document is the flow as it is now.
func (s *Server) Document() *flow.Document { return s.Node.Control.Snapshot().Document }

// ID returns the id of the component that has a name, or a path such as "A -[success]-> B".
func (s *Server) ID(name string) string {
	s.Helper()
	doc := s.Document()
	for c := range doc.Components() {
		if c.Info().Name == name || doc.Path(c.Info().ID) == name {
			return c.Info().ID
		}
	}
	s.Fatalf("the flow has nothing called %q", name)
	return ""
}

// Eventually waits for something that is sure to happen.
func (s *Server) Eventually(what string, done func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("waited a minute for %s", what)
		}
	}
}

// Request prepares a call. A body that is a string goes as it is, and any other as JSON.
func (s *Server) Request(method, path string, body any) *http.Request {
	s.Helper()
	text, isText := body.(string)
	data := []byte(text)
	if body != nil && !isText {
		var err error
		data, err = json.Marshal(body)
		s.Must(err)
	}
	r, err := http.NewRequestWithContext(s.Context(), method, s.URL+path, bytes.NewReader(data))
	s.Must(err)
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set(userHeader, s.User)
	return r
}

// Send makes a call and reads its whole reply.
func (s *Server) Send(r *http.Request) Reply {
	s.Helper()
	response, err := s.http.Client().Do(r)
	s.Must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	s.Must(err)
	return Reply{s, r.Method + " " + r.URL.Path, response.StatusCode, response.Header, string(body)}
}

// Do is Request and Send.
func (s *Server) Do(method, path string, body any) Reply {
	s.Helper()
	return s.Send(s.Request(method, path, body))
}

// Reply is what a call got.
type Reply struct {
	server *Server
	call   string
	Status int
	Header http.Header
	Body   string
}

// Want fails the test unless the reply has a status, and some texts in its body.
func (r Reply) Want(status int, texts ...string) Reply {
	r.server.Helper()
	if r.Status != status {
		r.server.Fatalf("%s: got %d, want %d: %s", r.call, r.Status, status, r.Body)
	}
	for _, text := range texts {
		if !strings.Contains(r.Body, text) {
			r.server.Fatalf("%s: no %q in %s", r.call, text, r.Body)
		}
	}
	return r
}

// As decodes a reply, which must be a success.
func As[T any](r Reply) (value T) {
	r.server.Helper()
	if r.Status/100 != 2 {
		r.Want(http.StatusOK)
	}
	r.server.Must(json.Unmarshal([]byte(r.Body), &value))
	return value
}
