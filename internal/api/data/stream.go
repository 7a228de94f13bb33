package data

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"time"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store"
)

// streamBatch is how many FlowFiles share one wait for the disk.
const streamBatch = 256

func (h *handlers) routeStream(r *rest.Router) {
	rest.Raw(r, http.MethodGet, "/connections/{id}/flowfiles", "Stream a queue's FlowFiles, each as a line of JSON", h.streamQueue).Media("", rest.Inert).
		Query("limit", "How many; by default all that it holds now.").
		Query("content", "Whether each line is followed by the FlowFile's content, which is recorded as a download.")
}

type queueStream struct {
	call       *rest.Call
	view       resource.View
	connection *flow.Connection
	content    bool
	out        *bufio.Writer
}

func (h *handlers) streamQueue(c *rest.Call) error {
	v, connection, err := h.queueToRead(c)
	if err != nil {
		return err
	}
	size, _ := h.node.Data.Queue(connection.ID).Size()
	limit, err := c.Int("limit", size.Count)
	if err != nil || limit < 0 {
		return refusal.Invalid.Errorf("limit must be a whole number, and not negative")
	}
	if c.Reply.Header().Set("Content-Type", rest.Inert); c.Method == http.MethodHead {
		return nil
	}
	s := queueStream{c, v, connection, c.Bool("content", false), bufio.NewWriterSize(c.Reply, 64<<10)}
	if err := s.run(limit); err != nil {
		_ = json.NewEncoder(s.out).Encode(wire.QueuedFlowFile{Failure: err.Error()}) // the status is out
	}
	_ = s.out.Flush() // a client that has left needs no answer
	return nil
}

func (s queueStream) run(limit int64) error {
	var batch []store.Queued
	data := s.view.Node.Data
	for f, err := range data.Peek(data.Queue(s.connection.ID), limit) {
		if batch = append(batch, f); err == nil && len(batch) == streamBatch {
			err, batch = s.send(batch), batch[:0]
		}
		if err != nil {
			return err
		}
	}
	return s.send(batch)
}

func (s queueStream) send(batch []store.Queued) error {
	if s.content {
		for _, f := range batch {
			if _, err := noteDownload(s.call, s.view, SampleOf(s.view, s.connection, f.FlowFile), s.call.Range()); err != nil {
				return err
			}
		}
	}
	if err := s.view.Node.Data.Sync(s.call.Context()); err != nil {
		return err
	}
	for _, f := range batch {
		if err := s.sendOne(f); err != nil {
			return fmt.Errorf("FlowFile %s: %w", f.UUID(), err)
		}
	}
	return nil
}

func (s queueStream) sendOne(f store.Queued) error {
	line := wire.QueuedFlowFile{UUID: f.UUID(), Size: f.Content.Length, Queued: time.Unix(0, f.Queued).UTC(), Attributes: maps.Collect(f.All())}
	if !s.content {
		return json.NewEncoder(s.out).Encode(line)
	}
	content, err := s.view.Node.Data.OpenContent(f.Content)
	if err != nil {
		return err
	}
	defer content.Close()
	if err := json.NewEncoder(s.out).Encode(line); err != nil {
		return err
	}
	if _, err := io.CopyN(s.out, content, line.Size); err != nil {
		s.view.Node.Log.Warn("a download was broken off", "flowfile", line.UUID, "error", err)
		panic(http.ErrAbortHandler) // a line that says why would be taken for content
	}
	return nil
}
