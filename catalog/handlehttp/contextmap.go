// Package handlehttp holds the components that make a web service of a flow.
package handlehttp

import (
	"io"
	"net/http"
	"sync"
	"time"

	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/component"
)

// All lists the family's components.
var All = []*component.Type{Request, Response, ContextMap}

const (
	contextMapAPI = "org.apache.nifi.http.HttpContextMap"
	attrContext   = "http.context.identifier"
)

// ContextMap is the service StandardHttpContextMap.
var ContextMap = component.Service("org.apache.nifi.http.StandardHttpContextMap", "Keeps the requests of HandleHttpRequest open until HandleHttpResponse answers them.",
	func(s *component.Spec) *contextMap {
		s.Provides(contextMapAPI)
		s.Tags("http", "request", "response")
		s.Details("Give both processors the same service. Open requests are kept in memory only: after a restart their FlowFiles are still queued, and go to the failure of HandleHttpResponse.")
		return &contextMap{
			capacity: component.Prop(s, "Maximum Outstanding Requests", component.PositiveInt, "While this many requests are open, others get 503 and make no FlowFile.").Default("5000"),
			expiry: component.Prop(s, "Request Expiration", httpserver.PositiveDuration,
				"How long a stored request waits for its answer before it gets 503. Its FlowFile stays in the flow.").Default("1 min"),
			open: map[string]*exchange{},
		}
	}).In("nifi-http-context-map-nar")

func declareContextMap(s *component.Spec) *component.Property[*contextMap] {
	return component.Prop(s, "HTTP Context Map", component.ServiceOf[*contextMap](contextMapAPI), "The service that HandleHttpRequest and HandleHttpResponse share.")
}

// contextMap has the requests that can still be answered. Whoever takes one out decides its answer.
type contextMap struct {
	capacity *component.Property[int]
	expiry   *component.Property[time.Duration]

	mu   sync.Mutex
	open map[string]*exchange
}

// exchange is an open request. Only its own handler writes to the client, and only
// once the request is durable.
type exchange struct {
	// uri is for provenance.
	uri string
	// answered has room for the one answer.
	answered chan answer
}

type answer struct {
	status int
	header http.Header
	size   int64
	// body is closed by the handler.
	body io.ReadCloser
	// sent, if not nil, has room for the outcome.
	sent chan error
}

func (m *contextMap) add(id string, x *exchange) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.open) >= m.capacity.Get() {
		return false
	}
	m.open[id] = x
	return true
}

// take returns nil if the request is not open. Whoever else than its handler takes one owes it an answer at once.
func (m *contextMap) take(id string) *exchange {
	m.mu.Lock()
	defer m.mu.Unlock()
	x := m.open[id]
	delete(m.open, id)
	return x
}
