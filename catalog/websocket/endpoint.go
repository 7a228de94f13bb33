package websocket

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/component"
)

// backlogSize is how many messages may wait in memory for the next commit.
const backlogSize = 1000

// routes are the relationships of a processor that receives.
type routes struct{ connected, disconnected, text, binary *component.Relationship }

// declareReceiver declares what ListenWebSocket and ConnectWebSocket have in common.
func declareReceiver(s *component.Spec) routes {
	listen.KeepOutOfStatelessGroups(s)
	describeSession(s)
	return routes{
		connected:    s.Relationship("connected", "An empty FlowFile for each connection that is made."),
		disconnected: s.Relationship("disconnected", "An empty FlowFile for each connection that ends, unless this processor ended it by stopping or by making another.").AutoTerminated(),
		text:         s.Relationship("text message", "Each text message."),
		binary:       s.Relationship("binary message", "Each binary message."),
	}
}

const receivingDetails = "The messages of a connection keep their order. WebSocket has no acknowledgement, so a crash loses what has been read and not yet stored: " +
	"up to 1,000 messages or 32 MB, beside the commit in progress. Under back pressure nothing more is read, which slows the sender. " +
	"At a stop, what has arrived is stored, and the connection is closed with status 1001. A text message that is not UTF-8 closes it with 1007. It does not start in a stateless group."

// endpoint is one running ListenWebSocket or ConnectWebSocket, with its connections.
type endpoint struct {
	*common
	routes
	id      string
	log     *slog.Logger
	backlog *listen.Backlog
	// running is closed once the backlog is being stored. life ends at the stop.
	running chan struct{}
	life    context.Context
	end     context.CancelFunc
	users   sync.WaitGroup

	mu    sync.Mutex
	peers map[string]*peer
}

// directory has the endpoints of the process. PutWebSocket takes the id of a service from
// each FlowFile, so no property can hand it the service.
var directory struct {
	sync.RWMutex
	endpoints []*endpoint
}

func findEndpoint(match func(*endpoint) bool) *endpoint {
	directory.RLock()
	defer directory.RUnlock()
	if at := slices.IndexFunc(directory.endpoints, match); at >= 0 {
		return directory.endpoints[at]
	}
	return nil
}

func openEndpoint(service *common, id string, to routes, log *slog.Logger) (*endpoint, error) {
	directory.Lock()
	defer directory.Unlock()
	if slices.ContainsFunc(directory.endpoints, func(e *endpoint) bool { return e.common == service && e.id == id }) {
		return nil, fmt.Errorf("another processor is using %q of the service %s", id, service.spec.Name())
	}
	e := &endpoint{common: service, routes: to, id: id, log: log, running: make(chan struct{}), peers: map[string]*peer{}}
	e.life, e.end = context.WithCancel(context.Background())
	e.backlog = listen.NewBacklog(listen.BacklogOptions{Capacity: backlogSize, BatchSize: 1, Store: store, Log: log})
	directory.endpoints = append(directory.endpoints, e)
	return e, nil
}

// close ends every connection, and waits for that. e may be nil, or closed already.
func (e *endpoint) close() {
	if e == nil {
		return
	}
	e.mu.Lock()
	e.end()
	e.mu.Unlock()
	e.users.Wait()
	directory.Lock()
	defer directory.Unlock()
	directory.endpoints = slices.DeleteFunc(directory.endpoints, func(other *endpoint) bool { return other == e })
}

// run stores what arrives until ctx ends.
func (e *endpoint) run(ctx context.Context, in component.Inlet) {
	close(e.running)
	e.backlog.Run(ctx, in, func() {
		<-ctx.Done()
		e.close()
	})
}

// enter reports whether the endpoint takes another connection. If so, users.Done must follow.
func (e *endpoint) enter() bool {
	select {
	case <-e.running:
	case <-e.life.Done():
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.life.Err() != nil || len(e.peers) >= listen.MaxConnections {
		return false
	}
	e.users.Add(1)
	return true
}

// find returns the peer of a session, or all if that is empty.
func (e *endpoint) find(session string) []*peer {
	e.mu.Lock()
	defer e.mu.Unlock()
	if session == "" {
		return slices.Collect(maps.Values(e.peers))
	}
	if p := e.peers[session]; p != nil {
		return []*peer{p}
	}
	return nil
}

// event is what kind of FlowFile a message of the backlog makes.
type event struct {
	from        *peer
	to          *component.Relationship
	messageType string
}

func store(_ context.Context, s component.Session, messages []listen.Message) error {
	for _, m := range messages {
		note, f := m.Note.(*event), s.Create()
		if len(m.Data) > 0 {
			if _, err := f.Write().Write(m.Data); err != nil {
				return err
			}
		}
		note.from.describe(f, note.messageType)
		f.Set(attrSession, note.from.session)
		f.Report(component.Event{Type: component.Receive, URI: note.from.uri})
		if err := s.Transfer(f, note.to); err != nil {
			return err
		}
	}
	return nil
}
