package status

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// heartbeat is the longest silence. It keeps proxies from closing the stream, and finds a client that has vanished.
const heartbeat = 15 * time.Second

// eventWriter writes server-sent events. Its first error stands. The server fails a
// write to a client that has stopped reading.
type eventWriter struct {
	w     http.ResponseWriter
	err   error
	wrote time.Time
}

func newEventWriter(w http.ResponseWriter) *eventWriter {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	return &eventWriter{w: w}
}

func (e *eventWriter) write(format string, args ...any) {
	if e.err != nil {
		return
	}
	if _, e.err = fmt.Fprintf(e.w, format, args...); e.err == nil {
		e.err = http.NewResponseController(e.w).Flush()
	}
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
