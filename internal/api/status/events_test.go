package status_test

import (
	"bufio"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/monitor"
)

// client follows a stream as a canvas would.
type client struct {
	server
	lines *bufio.Reader
	close func()

	lastID    string
	picture   map[string]wire.LiveStatus
	complete  bool
	changes   []wire.ComponentChange
	reload    bool
	bulletins []wire.BulletinRecord
}

func (s server) watch(query string) *client {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), time.Minute)
	response, err := http.DefaultClient.Do(s.Request(http.MethodGet, "/runnel-api/events?"+query, nil).WithContext(ctx)) //nolint:bodyclose // the client closes it
	s.Must(err)
	c := &client{server: s, lines: bufio.NewReader(response.Body), close: func() { cancel(); response.Body.Close() }}
	s.Cleanup(c.close)
	equal(s, "the media type", response.Header.Get("Content-Type"), "text/event-stream")
	c.until(func() bool { return c.complete })
	return c
}

func decode[T any](c *client, data string) (event T) {
	c.Must(json.Unmarshal([]byte(data), &event))
	return event
}

func (c *client) until(done func() bool) {
	c.Helper()
	for name := ""; !done(); {
		line, err := c.lines.ReadString('\n')
		c.Must(err)
		switch field, value, _ := strings.Cut(strings.TrimSpace(line), ": "); {
		case field == "event":
			name = value
		case field == "id":
			c.lastID = value
		case field != "data":
		case name == wire.EventFlow:
			event := decode[wire.FlowEvent](c, value)
			c.changes, c.reload = append(c.changes, event.Changes...), event.Reload
		case name == wire.EventBulletins:
			c.bulletins = append(c.bulletins, decode[wire.BulletinsEvent](c, value).Bulletins...)
		case name == wire.EventStatus:
			c.draw(decode[wire.StatusEvent](c, value))
		}
	}
}

func (c *client) draw(event wire.StatusEvent) {
	if c.complete = !event.More; event.Full {
		c.picture = map[string]wire.LiveStatus{}
	}
	for _, id := range event.Gone {
		delete(c.picture, id)
	}
	for _, each := range event.Components {
		c.picture[each.ID] = each
	}
}

func (s server) change(name string, change func(flow.Component)) {
	s.Helper()
	c := flow.Copy(s.Document().Get(s.ID(name)))
	change(c)
	_, err := s.Node.Control.Edit(s.Context(), control.Edit{User: "admin", Change: func(now *control.Snapshot) (*flow.Document, error) { return now.Document.With(c), nil }})
	s.Must(err)
}

func TestTheStreamFollowsFiguresBulletinsAndEdits(t *testing.T) {
	t.Parallel()
	s := serve(t, failing)
	fail, hidden, group := s.ID("Fail"), s.ID("Hidden"), s.ID("G")
	admin, top := s.watch(""), s.watch("recursive=false")
	s.User = "guest"
	guest := s.watch("group=" + group)
	s.User = "admin"
	equal(t, "the pictures", [3]int{len(admin.picture), len(top.picture), len(guest.picture)}, [3]int{14, 8, 7})
	equal(t, "names", admin.picture[hidden].Name+","+guest.picture[hidden].Name, "Hidden,")

	s.feed("Hidden", 1, nil)
	s.feed("Fail", 4, nil)
	admin.until(func() bool { return admin.picture[fail].Recent.Failed == 4 && len(admin.bulletins) == 2 })
	top.until(func() bool {
		return top.picture[group].Recent.Failed == 5 && top.picture[group].BulletinLevel == "ERROR"
	})
	guest.until(func() bool { return len(guest.bulletins) > 0 })
	equal(t, "the guest's first bulletin", guest.bulletins[0].SourceID, fail)

	s.change("Count", func(c flow.Component) { c.Info().Comments = "elsewhere" })
	s.change("Hidden", func(c flow.Component) { c.(*flow.Processor).State = flow.Enabled })
	stop := wire.ComponentChange{ID: hidden, Kind: "processor", Change: "changed", GroupID: group, Version: 1}
	guest.until(func() bool {
		return slices.Contains(guest.changes, stop) && guest.picture[hidden].RunStatus == "Stopped"
	})
	equal(t, "the guest heard of another group", slices.ContainsFunc(guest.changes, func(c wire.ComponentChange) bool { return c.GroupID != group }), false)
	stop.User = "admin"
	admin.until(func() bool { return slices.Contains(admin.changes, stop) })

	admin.close()
	s.feed("Fail", 1, map[string]string{"detail": " meanwhile"})
	admin = s.watch("after=" + admin.lastID)
	admin.until(func() bool { return len(admin.bulletins) > 0 })
	if first := admin.bulletins[0]; first.Repeats == 0 && !strings.HasSuffix(first.Message, "meanwhile") {
		t.Errorf("sent again after a reconnect: %+v", first)
	}
}

func TestTheStreamShowsRates(t *testing.T) {
	t.Parallel()
	s := serve(t, "processors:\n\tTick: {type: GenerateFlowFile, state: RUNNING, schedule: 20 ms, terminate: success, properties: {File Size: 1 B}}")
	c, root := s.watch(""), s.Document().Root().ID
	c.until(func() bool { return c.picture[root].Rate.Written > 0 })
	equal(t, "the group's rate", c.picture[root].Rate.Written, c.picture[s.ID("Tick")].Rate.Written)
}

func TestThePictureFollowsMovesAndDeletions(t *testing.T) {
	t.Parallel()
	s := serve(t, "groups:\n\tA: {inputPorts: [Port]}\n\tB:\n\t\tgroups:\n\t\t\tC: {inputPorts: [Deep]}")
	a, b, port := s.ID("A"), s.ID("B"), s.ID("Port")
	c := s.watch("group=" + a)
	s.change("C", func(c flow.Component) { c.Info().GroupID = a })
	c.until(func() bool { return len(c.picture) == 4 && len(c.changes) > 0 })
	equal(t, "where it was", c.changes[0].FormerGroupID, b)
	s.change("C", func(c flow.Component) { c.Info().GroupID = b })
	c.until(func() bool { return len(c.picture) == 2 })
	s.Edit(func(doc *flow.Document) *flow.Document { return doc.Without(port) })
	c.until(func() bool { return len(c.picture) == 1 && c.changes[len(c.changes)-1].Change == "removed" })

	s.Edit(func(doc *flow.Document) *flow.Document {
		for i := range 1200 {
			doc = doc.With(&flow.Funnel{Meta: flow.Meta{ID: strconv.Itoa(i), GroupID: a}})
		}
		return doc
	})
	c.until(func() bool { return c.reload && len(c.picture) == 1201 })
	equal(t, "a picture in several events", len(s.watch("group="+a).picture), 1201)
}

func TestStreamsAreLimitedAndEndWithTheirClients(t *testing.T) {
	t.Parallel()
	s := serve(t, failing)
	s.Do(http.MethodGet, "/runnel-api/events?group=x", nil).Want(404)
	s.Do(http.MethodGet, "/runnel-api/events?after=x", nil).Want(400)
	for range monitor.MaxWatchers - 1 {
		leave, err := s.Node.Monitor.Watch()
		s.Must(err)
		defer leave()
	}
	c := s.watch("")
	s.Do(http.MethodGet, "/runnel-api/events", nil).Want(429, "limit")
	c.close()
	s.Eventually("the stream to end", func() bool { return s.Do(http.MethodHead, "/runnel-api/events", nil).Status == http.StatusOK })
}
