package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"runnel.example/runnel/internal/api/wire"
)

const (
	// longestSilence is four of the server's heartbeats.
	longestSilence = time.Minute
	maxEventLine   = 64 << 20
)

// Event is a server-sent event.
type Event struct {
	Name string
	Data []byte
}

// Decode reads the event's JSON.
func (e Event) Decode(into any) error {
	if err := json.Unmarshal(e.Data, into); err != nil {
		return fmt.Errorf("the server's %q event does not read: %w", e.Name, err)
	}
	return nil
}

// Watch yields the changes, figures and bulletins of a group, leaving out bulletins up to an
// id. A stream has no natural end, so its last item is an error.
func (c *Client) Watch(ctx context.Context, groupID string, afterBulletin int64) iter.Seq2[Event, error] {
	return c.events(ctx, runnel+"/events?"+url.Values{"group": {groupID}, "after": {strconv.FormatInt(afterBulletin, 10)}}.Encode())
}

// TapOptions say what a tap samples.
type TapOptions struct {
	Rate   float64
	Bytes  int
	Filter string
}

// Tap is like [Client.Watch], for the [wire.TapEvent]s of a connection.
func (c *Client) Tap(ctx context.Context, connectionID string, o TapOptions) iter.Seq2[Event, error] {
	query := url.Values{"rate": {fmt.Sprint(o.Rate)}, "bytes": {strconv.Itoa(o.Bytes)}, "filter": {o.Filter}}
	return c.events(ctx, runnel+"/connections/"+url.PathEscape(connectionID)+"/tap?"+query.Encode())
}

func (c *Client) events(ctx context.Context, path string) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		watchdog := time.AfterFunc(longestSilence, func() {
			cancel(outage{fmt.Errorf("%s has been silent for a minute; a proxy on the way must not buffer event streams", c.URL)})
		})
		defer watchdog.Stop()
		reply, err := c.send(ctx, http.MethodGet, path, "", nil)
		if err != nil {
			yield(Event{}, err)
			return
		}
		defer reply.Body.Close()
		lines := bufio.NewScanner(reply.Body)
		lines.Buffer(nil, maxEventLine)
		for e := (Event{}); lines.Scan(); watchdog.Reset(longestSilence) {
			watchdog.Stop() // a slow reader of the output is not a silent server
			field, value, _ := bytes.Cut(lines.Bytes(), []byte(":"))
			switch value = bytes.TrimPrefix(value, []byte(" ")); {
			case string(field) == "event":
				e.Name = string(value)
			case string(field) == "data":
				e.Data = append(append(e.Data, value...), '\n')
			case len(lines.Bytes()) == 0:
				if e.Data != nil && !yield(e, nil) {
					return
				}
				e = Event{}
			}
		}
		if err = context.Cause(ctx); err == nil {
			err = outage{errors.Join(fmt.Errorf("%s has ended the stream", c.URL), lines.Err())}
		}
		yield(Event{}, err)
	}
}

// FlowFile is a queued FlowFile.
type FlowFile struct {
	wire.QueuedFlowFile
	// Content can be read until the next FlowFile is yielded. It is empty unless it was asked for.
	Content io.Reader
}

// FlowFiles yields the first FlowFiles of a queue, and leaves them there.
func (c *Client) FlowFiles(ctx context.Context, connectionID string, limit int64, withContent bool) iter.Seq2[FlowFile, error] {
	return func(yield func(FlowFile, error) bool) {
		query := url.Values{"limit": {strconv.FormatInt(limit, 10)}, "content": {strconv.FormatBool(withContent)}}
		reply, err := c.send(ctx, http.MethodGet, runnel+"/connections/"+url.PathEscape(connectionID)+"/flowfiles?"+query.Encode(), "", nil)
		if err != nil {
			yield(FlowFile{}, err)
			return
		}
		defer reply.Body.Close()
		for body := bufio.NewReader(reply.Body); ; {
			content := &io.LimitedReader{R: body}
			f := FlowFile{Content: content}
			line, err := body.ReadBytes('\n')
			switch {
			case errors.Is(err, io.EOF) && len(line) == 0:
				return
			case err != nil:
				err = c.brokenOff(err)
			default:
				err = json.Unmarshal(line, &f.QueuedFlowFile)
			}
			if withContent {
				content.N = f.Size
			}
			if err = failed(err, f.Failure); !yield(f, err) || err != nil {
				return
			}
			if _, err := io.CopyN(io.Discard, content, content.N); err != nil {
				yield(FlowFile{}, c.brokenOff(err))
				return
			}
		}
	}
}
