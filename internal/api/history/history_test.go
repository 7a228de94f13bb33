package history_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/history"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

const site = `
parameters: {host: a}
funnels: {End: {name: End}}
processors:
	Make: {type: GenerateFlowFile, schedule: 1 day, terminate: success}
	Tag: {type: UpdateAttribute, properties: {key: {sensitive: true, value: hunter2}}, to: End}
groups:
	Child:
		processors:
			Inner: {type: GenerateFlowFile, schedule: 1 day, terminate: success}`

type rig struct {
	*apitest.Server
	denied atomic.Pointer[control.Access]
}

func (r *rig) Allows(_ string, _ *flow.Document, a control.Access) bool {
	denied := r.denied.Load()
	return denied == nil || a != *denied
}

// start makes edit 1, which is nobody's.
func start(t *testing.T) *rig {
	r := &rig{}
	r.Server = apitest.Setup{Routes: []func(*rest.Router, *node.Node){history.Register}, Authorizer: r}.Start(t)
	r.Load(site)
	r.User = "ann"
	return r
}

func (r *rig) edit(user string, change func(*flow.Document) *flow.Document) {
	r.Helper()
	_, err := r.Node.Control.Edit(r.Context(), control.Edit{User: user, Summary: "Change something", Change: func(s *control.Snapshot) (*flow.Document, error) {
		return change(s.Document), nil
	}})
	r.Must(err)
}

func (r *rig) processor(name string) *flow.Processor {
	return r.Document().Get(r.ID(name)).(*flow.Processor)
}

func (r *rig) queue() *flow.Connection { return slices.Collect(r.Document().Outgoing(r.ID("Tag")))[0] }

func (r *rig) change(user, name string, change func(*flow.Processor)) {
	r.Helper()
	p := flow.Copy(r.processor(name))
	change(p)
	r.edit(user, func(doc *flow.Document) *flow.Document { return doc.With(p) })
}

func (r *rig) set(user, name, property, value string) {
	r.Helper()
	r.change(user, name, func(p *flow.Processor) { p.Extension = p.WithProperties(flow.Properties{property: &value}) })
}

func (r *rig) actions(query string) (lines []string, total int) {
	r.Helper()
	page := apitest.As[wire.HistoryEntity](r.Do("GET", "/nifi-api/flow/history?"+query, nil)).History
	for _, e := range page.Actions {
		a := e.Action
		line := fmt.Sprintf("%s %s %s %s", a.UserIdentity, a.Operation, a.SourceType, a.SourceName)
		switch d := a.ActionDetails; {
		case d == nil || d.Name != "" && d.PreviousValue == nil:
		case d.Name != "":
			line += fmt.Sprintf(" %s: %s > %s", d.Name, *d.PreviousValue, *d.Value)
		case d.SourceID != "":
			line += fmt.Sprintf(" %s > %s", *d.SourceName, d.DestinationType)
		case d.GroupID != "":
			line += " to " + d.Group
		}
		lines = append(lines, line)
	}
	return lines, page.Total
}

func (r *rig) wantActions(query string, total int, want ...string) {
	r.Helper()
	if got, n := r.actions(query); n != total || !slices.Equal(got, want) {
		r.Fatalf("%s gives %d in all:\n%s", query, n, strings.Join(got, "\n"))
	}
}

func date(t time.Time) string { return url.QueryEscape(t.UTC().Format("01/02/2006 15:04:05")) }

func TestActions(t *testing.T) {
	r := start(t)
	_, loaded := r.actions("offset=0&count=1")
	r.change("ann", "Make", func(p *flow.Processor) {
		p.Penalty, p.Extension = "5 sec", p.WithProperties(flow.Properties{"Batch Size": new("2")})
	})
	r.change("ann", "Make", func(p *flow.Processor) { p.Position = &flow.Point{X: 1} })
	for _, state := range []flow.State{flow.Running, flow.Enabled, flow.Disabled, flow.Enabled} {
		r.change("bob", "Make", func(p *flow.Processor) { p.State = state })
	}
	r.change("ann", "Make", func(p *flow.Processor) { p.GroupID = r.ID("Child") })
	r.set("bo", "Tag", "key", "hunter3")
	_, err := r.Node.Control.Operate(t.Context(), control.Operation{User: "ann", Name: "Clear State", Access: control.Component.Write(r.ID("Tag"))})
	r.Must(err)
	queue := r.queue()
	r.edit("ann", func(doc *flow.Document) *flow.Document { return doc.Without(queue.ID) })
	r.edit("ann", func(doc *flow.Document) *flow.Document { return doc.Without(queue.DestinationID) })
	r.Restart()

	all := loaded + 11
	r.wantActions(fmt.Sprintf("sortOrder=ASC&offset=%d&count=50", loaded), all,
		"ann Configure Processor Make Penalty Duration: 30 sec > 5 sec", "ann Configure Processor Make Batch Size: 1 > 2",
		"bob Start Processor Make", "bob Stop Processor Make", "bob Disable Processor Make", "bob Enable Processor Make",
		"ann Move Processor Make to Child", "bo Configure Processor Tag key: ******** > ********", "ann Clear State Processor Tag",
		"ann Disconnect Connection success Tag > Funnel", "ann Remove Funnel End")
	r.wantActions("offset=2&count=1", all, "ann Clear State Processor Tag")
	r.wantActions("offset=9223372036854775807&count=5", all)
	r.wantActions("offset=0&count=9&userIdentity=bo", 1, "bo Configure Processor Tag key: ******** > ********")
	r.wantActions("offset=2&count=9&sourceId="+r.ID("Tag"), 3, "(runnel) Add Processor Tag")
	r.wantActions("offset=0&count=2&userIdentity=bob&sortColumn=operation&sourceId="+r.ID("Make"), 4, "bob Stop Processor Make", "bob Start Processor Make")
	r.wantActions("offset=0&count=1&endDate="+date(time.Now())+"&startDate="+date(time.Now().Add(-time.Hour)), all, "ann Remove Funnel End")
	r.wantActions("offset=0&count=1&startDate="+date(time.Now().Add(time.Hour)), 0)
	r.wantActions("offset=0&count=1&endDate="+date(time.Now().Add(-time.Hour)), 0)
	r.Do("GET", fmt.Sprint("/nifi-api/flow/history/", loaded+1), nil).Want(200, `"componentDetails":{"type":"GenerateFlowFile"}`, "Penalty Duration")
	r.Do("GET", fmt.Sprint("/nifi-api/flow/history/", all+1), nil).Want(404)
	for _, query := range []string{"", "offset=0", "offset=-1&count=1", "offset=0&count=1&sortColumn=x", "offset=0&count=1&sortOrder=up", "offset=0&count=1&startDate=today"} {
		r.Do("GET", "/nifi-api/flow/history?"+query, nil).Want(400)
	}

	r.Do("DELETE", "/nifi-api/controller/history", nil).Want(400)
	r.Do("DELETE", "/nifi-api/controller/history?endDate="+date(time.Now().Add(-time.Hour)), nil).Want(200)
	r.wantActions("offset=0&count=1", all+1, "ann Purge Controller History")
	r.Do("DELETE", "/nifi-api/controller/history?endDate="+date(time.Now().Add(time.Hour)), nil).Want(200)
	r.wantActions("offset=0&count=9", 1, "ann Purge Controller History")
	r.Do("GET", fmt.Sprint("/nifi-api/flow/history/", all+2), nil).Want(200, "endDate")
	r.Do("POST", "/runnel-api/undo", nil).Want(409, "nothing to undo")
}

func TestPreviousValues(t *testing.T) {
	r := start(t)
	for i := range 7 {
		r.set("ann", "Tag", "token", fmt.Sprint("value", i))
	}
	path := "/nifi-api/flow/history/components/" + r.ID("Tag")
	values := apitest.As[wire.ComponentHistoryEntity](r.Do("GET", path, nil)).ComponentHistory.PropertyHistory["token"].PreviousValues
	if len(values) != 5 || *values[0].PreviousValue != "value6" || values[0].UserIdentity != "ann" {
		t.Errorf("got %+v", values)
	}
	r.change("ann", "Tag", func(p *flow.Processor) {
		p.Descriptors = map[string]flow.Descriptor{"key": {Sensitive: true}, "token": {Sensitive: true}}
	})
	for _, path := range []string{path, "/nifi-api/flow/history?offset=0&count=99", "/runnel-api/edits", "/runnel-api/undo"} {
		if body := r.Do("GET", path, nil).Want(200).Body; strings.Contains(body, "value6") || strings.Contains(body, "hunter2") {
			t.Errorf("%s gives %s", path, body)
		}
	}
}

func TestEditsArePaged(t *testing.T) {
	r := start(t)
	r.set("ann", "Make", "Batch Size", "2")
	r.set("bob", "Tag", "a", "b")
	r.Do("POST", "/runnel-api/undo", nil).Want(200)
	page := apitest.As[wire.EditPage](r.Do("GET", "/runnel-api/edits?count=1&user=ann", nil))
	if e := page.Edits[0]; len(page.Edits) != 1 || e.Kind != "undo" || e.Reverts != 2 || e.Summary != "Undo: Change something" {
		t.Errorf("got %+v", page)
	}
	r.Do("GET", fmt.Sprint("/runnel-api/edits?user=ann&before=", page.Next), nil).
		Want(200, `"revertedBy":4`, `"path":"Make","fields":[{"field":"property \"Batch Size\"","before":"1","after":"2"}]`)
	r.Do("GET", "/runnel-api/edits/1", nil).Want(200, `"op":"added","kind":"processor","path":"Child/Inner"`)
	r.Do("GET", "/runnel-api/edits/9", nil).Want(404)
	r.Do("GET", "/runnel-api/edits?count=0", nil).Want(400)
}

func TestEditsAreFiltered(t *testing.T) {
	r := start(t)
	r.set("ann", "Make", "Batch Size", "2")
	r.set("bob", "Tag", "a", "b")
	r.set("bob", "Make", "Batch Size", "3")
	ofMake, soon, earlier := "sourceId="+r.ID("Make"), date(time.Now().Add(time.Hour)), date(time.Now().Add(-time.Hour))
	for query, want := range map[string][]uint64{
		ofMake:               {4, 2, 1},
		ofMake + "&user=bob": {4},
		ofMake + "&before=4": {2, 1},
		"sourceId=unknown":   nil,
		"startDate=" + soon:  nil,
		"endDate=" + earlier: nil,
		"before=3&startDate=" + earlier + "&endDate=" + soon: {2, 1},
	} {
		var got []uint64
		for _, e := range apitest.As[wire.EditPage](r.Do("GET", "/runnel-api/edits?"+query, nil)).Edits {
			got = append(got, e.Number)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", query, got, want)
		}
	}
	r.Do("GET", "/runnel-api/edits?startDate="+soon+"&endDate="+earlier, nil).Want(400)
}

func TestRights(t *testing.T) {
	r := start(t)
	r.set("ann", "Make", "Batch Size", "2")
	r.set("bob", "Make", "Custom Text", "private")
	r.denied.Store(new(control.Component.Read(r.ID("Make"))))
	for _, path := range []string{"/nifi-api/flow/history?offset=0&count=99", "/runnel-api/edits", "/runnel-api/edits/3"} {
		if body := r.Do("GET", path, nil).Want(200, r.ID("Make")).Body; strings.Contains(body, "Make") || strings.Contains(body, "private") {
			t.Errorf("%s gives %s", path, body)
		}
	}
	r.Do("GET", "/nifi-api/flow/history/components/"+r.ID("Make"), nil).Want(403)
	r.Do("POST", "/runnel-api/undo", `{"edit": 3}`).Want(403)
	r.denied.Store(new(control.Component.Write(r.ID("Make"))))
	r.Do("POST", "/runnel-api/undo", nil).Want(403)
	r.Do("POST", "/runnel-api/restore", `{"edit": 1}`).Want(403)
	r.denied.Store(new(control.Component.Write("")))
	r.Do("DELETE", "/nifi-api/controller/history?endDate="+date(time.Now()), nil).Want(403)
}
