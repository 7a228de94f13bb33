package status

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"
)

const (
	// writeLimit is how long a client may take over one event before it is dropped.
	writeLimit = 30 * time.Second
	// heartbeat is the longest silence. It keeps proxies from closing the stream, and finds a client that has vanished.
	heartbeat = 15 * time.Second
)

// eventWriter writes server-sent events. Its first error stands.
type eventWriter struct {
	w       http.ResponseWriter
	control *http.ResponseController
	err     error
	wrote   time.Time

	mu    sync.Mutex
	ended bool
}

// newEventWriter returns a writer that ctx interrupts, and what ends it before the handler returns.
func newEventWriter(ctx context.Context, w http.ResponseWriter) (*eventWriter, func()) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	e := &eventWriter{w: w, control: http.NewResponseController(w)}
	// A moment is left for a client that is reading to get a clean end.
	end := func() { e.limit(time.Second, true) }
	stop := context.AfterFunc(ctx, end)
	return e, func() { stop(); end() }
}

// limit sets the time that writes have from now, unless the last such time has been set.
func (e *eventWriter) limit(d time.Duration, last bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.ended {
		var deadline time.Time
		if d > 0 {
			deadline = time.Now().Add(d)
		}
		e.ended, _ = last, e.control.SetWriteDeadline(deadline) // a writer with no deadlines cannot block on a network
	}
}

func (e *eventWriter) write(format string, args ...any) {
	if e.err != nil {
		return
	}
	e.limit(writeLimit, false)
	if _, e.err = fmt.Fprintf(e.w, format, args...); e.err == nil {
		e.err = e.control.Flush()
	}
	// HTTP/2 ends a stream at its deadline even if nothing is being written.
	e.limit(0, false)
	e.wrote = time.Now()
}

// send writes an event, with the id that a client gives back when it reconnects.
func (e *eventWriter) send(name string, id int64, data any) {
	text, err := json.Marshal(data)
	if err != nil {
		e.err = err
	}
	e.write("event: %s\nid: %d\ndata: %s\n\n", name, id, text)
}

func (e *eventWriter) keepAlive() {
	if time.Since(e.wrote) >= heartbeat {
		e.write(": still here\n\n")
	}
}
