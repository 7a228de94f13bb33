package data

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

// In and Out never run. Lines go from the one to the other, split, renamed and merged in pairs.
const pipeline = `
processors:
	In: {type: GenerateFlowFile, to: Split}
	Split:
		type: SplitText
		properties: {Line Split Count: 1}
		to: {splits: Name}
		terminate: [original, failure]
	Name:
		type: UpdateAttribute
		properties: {filename: "part-${fragment.index}.txt", Delete Attributes Expression: secret}
		to: Merge
	Merge:
		type: MergeContent
		properties: {Minimum Number of Entries: 2, Maximum Number of Entries: 2}
		to: {merged: Out}
		terminate: [original, failure]
	Out: {type: UpdateAttribute, terminate: success}
`

// denials is the rights that each user lacks.
type denials map[string]func(control.Access) bool

func (d denials) Allows(user string, _ *flow.Document, a control.Access) bool {
	return d[user] == nil || !d[user](a)
}

type rig struct {
	*apitest.Server
	denied denials
}

func newRig(t *testing.T) rig {
	r := rig{denied: denials{}}
	r.Server = apitest.Setup{Routes: []func(*rest.Router, *node.Node){Register}, Authorizer: r.denied}.Start(t)
	r.Load(pipeline)
	r.set(flow.Enabled, "In", "Split", "Name", "Merge", "Out")
	return r
}

func (r rig) set(state flow.State, names ...string) {
	r.Helper()
	for _, name := range names {
		id := r.ID(name)
		r.Edit(func(doc *flow.Document) *flow.Document { return doc.With(flow.WithState(doc.Get(id), state)) })
		r.Eventually(name+" to settle", func() bool {
			return r.Node.Engine.Condition(id).Phase == map[bool]engine.Phase{true: engine.Running}[state == flow.Running]
		})
	}
}

// into is the id of the connection that leads to a processor.
func (r rig) into(name string) string {
	return slices.Collect(r.Document().Incoming(r.ID(name)))[0].ID
}

func (r rig) queue(name string) string { return "/nifi-api/flowfile-queues/" + r.into(name) }

func (r rig) put(name, content string, attributes ...string) {
	r.Helper()
	sample := engine.Sample{Content: []byte(content), Attributes: map[string]string{}}
	for pair := range slices.Chunk(attributes, 2) {
		sample.Attributes[pair[0]] = pair[1]
	}
	r.Must(r.Node.Engine.Inject(r.into(name), sample))
}

func (r rig) await(name string, count int64) {
	r.Helper()
	r.Eventually(fmt.Sprint(count, " FlowFiles before ", name), func() bool {
		size, _ := r.Node.Data.Queue(r.into(name)).Size()
		return size.Count == count
	})
}

// run sends two lines through, and stops again.
func (r rig) run() {
	r.Helper()
	r.put("Split", "a\nb\n", "filename", "Lines.txt", "secret", "s")
	r.set(flow.Running, "Split", "Name", "Merge")
	r.await("Out", 1)
	r.set(flow.Enabled, "Split", "Name", "Merge")
}

// submit makes a request, and polls it until it is finished.
func submit[T any](r rig, path string, body any, status int) T {
	r.Helper()
	reply := r.Do("POST", path, body).Want(status)
	uri := strings.TrimPrefix(reply.Header.Get("Location"), r.URL)
	r.Eventually(path, func() bool {
		reply = r.Do("GET", uri, nil).Want(http.StatusOK)
		return strings.Contains(reply.Body, `"finished":true`)
	})
	r.Do("DELETE", uri, nil).Want(http.StatusOK)
	r.Do("GET", uri, nil).Want(http.StatusNotFound)
	return apitest.As[T](reply)
}

func (r rig) list(name string) []wire.FlowFileSummary {
	r.Helper()
	return submit[wire.ListingRequestEntity](r, r.queue(name)+"/listing-requests", nil, http.StatusAccepted).ListingRequest.FlowFileSummaries
}

// terms takes keys and values. A value that starts with ! is inverse.
func terms(pairs ...string) wire.ProvenanceFilter {
	f := wire.ProvenanceFilter{SearchTerms: map[string]wire.ProvenanceSearchValue{}}
	for pair := range slices.Chunk(pairs, 2) {
		value, inverse := strings.CutPrefix(pair[1], "!")
		f.SearchTerms[pair[0]] = wire.ProvenanceSearchValue{Value: value, Inverse: inverse}
	}
	return f
}

func searchFor(f wire.ProvenanceFilter) wire.ProvenanceEntity {
	return wire.ProvenanceEntity{Provenance: &wire.Provenance{Request: wire.ProvenanceRequest{ProvenanceFilter: f}}}
}

func (r rig) search(f wire.ProvenanceFilter) []wire.ProvenanceEvent {
	r.Helper()
	return submit[wire.ProvenanceEntity](r, "/nifi-api/provenance", searchFor(f), http.StatusCreated).Provenance.Results.ProvenanceEvents
}

func eventPath(e wire.ProvenanceEvent) string { return "/nifi-api/provenance-events/" + e.ID }

// typesOf is sorted, since steps that run side by side have no fixed order.
func typesOf(events []wire.ProvenanceEvent) string {
	var types []string
	for _, e := range events {
		types = append(types, e.EventType)
	}
	slices.Sort(types)
	return strings.Join(types, " ")
}

func (r rig) same(what string, got, want any) {
	r.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func TestEventIDsWrapWithinJavaScriptNumbers(t *testing.T) {
	for _, newest := range []uint64{5000, idSpace - 1, idSpace + 10, 3*idSpace + 5000} {
		for _, id := range []uint64{newest, newest - 4000} {
			if public := publicID(id); uint64(float64(public)) != public || storedID(public, newest) != id {
				t.Errorf("%d became %d and then %d", id, public, storedID(public, newest))
			}
		}
	}
}

func TestDatesTakeZoneNames(t *testing.T) {
	want := time.Date(2027, 1, 31, 14, 5, 9, 0, time.UTC)
	for _, text := range []string{
		"01/31/2027 14:05:09 UTC", "01/31/2027 14:05:09", "01/31/2027 09:05:09 EST", "01/31/2027 06:05:09.000 PST", "01/31/2027 15:05:09 CET",
		"01/31/2027 15:05:09 Europe/Paris", "01/31/2027 19:35:09 GMT+05:30", "01/31/2027 16:05:09 +02:00", "2027-01-31T14:05:09Z",
	} {
		if got, err := resource.OptionalTime("date", text); err != nil || !got.Equal(want) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestTheShelfGivesUpItsOldestResults(t *testing.T) {
	s := shelf{room: 10}
	tickets := []*ticket{s.put(&result{weight: 4}), s.put(&result{weight: 4}), s.put(&result{weight: 4})}
	for i, each := range tickets {
		if _, err := s.get(each); (err != nil) != (i == 0) {
			t.Errorf("result %d: %v", i, err)
		}
		s.discard(each)
	}
	if s.room != 10 {
		t.Errorf("the empty shelf has room for %d", s.room)
	}
}
