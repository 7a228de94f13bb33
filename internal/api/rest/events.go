package rest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// EventStream is the media type of server-sent events.
const EventStream = "text/event-stream"

// Heartbeat is the longest silence of a stream. It keeps proxies from closing it, and finds a client that has vanished.
const Heartbeat = 15 * time.Second

// Events writes server-sent events. Its first error stands. The server fails a write
// to a client that has stopped reading.
type Events struct {
	w     http.ResponseWriter
	err   error
	wrote time.Time
}

// Events makes the reply a stream, which begins with the first write.
func (c *Call) Events() *Events {
	c.Reply.Header().Set("Content-Type", EventStream)
	c.Reply.Header().Set("Cache-Control", "no-store")
	c.Reply.Header().Set("X-Accel-Buffering", "no") // or nginx would hold events back
	return &Events{w: c.Reply}
}

// Err is why the stream takes no more, or nil.
func (e *Events) Err() error { return e.err }

// Send writes an event.
func (e *Events) Send(name string, data any) { e.send("event: "+name, data) }

// SendAt is Send with the id that a client gives back when it reconnects.
func (e *Events) SendAt(name string, id int64, data any) {
	e.send(fmt.Sprintf("event: %s\nid: %d", name, id), data)
}

// Retry tells the client how soon to reconnect.
func (e *Events) Retry(after time.Duration) { e.write("retry: %d\n", after.Milliseconds()) }

// KeepAlive breaks a silence that has lasted a [Heartbeat].
func (e *Events) KeepAlive() {
	if time.Since(e.wrote) >= Heartbeat {
		e.write(": still here\n\n")
	}
}

// send relies on JSON having no line break, so no text can end the event early.
func (e *Events) send(head string, data any) {
	text, err := json.Marshal(data)
	if err != nil && e.err == nil {
		e.err = err
	}
	e.write("%s\ndata: %s\n\n", head, text)
}

func (e *Events) write(format string, args ...any) {
	if e.err != nil {
		return
	}
	if _, e.err = fmt.Fprintf(e.w, format, args...); e.err == nil {
		e.err = http.NewResponseController(e.w).Flush()
	}
	e.wrote = time.Now()
}
