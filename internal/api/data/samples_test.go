package data

import (
	"fmt"
	"net/http"
	"testing"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
)

func (r rig) samples(name string) (found wire.Samples, described []string) {
	r.Helper()
	found = apitest.As[wire.Samples](r.Do("GET", "/runnel-api/processors/"+r.ID(name)+"/samples", nil).Want(http.StatusOK))
	for _, s := range found.Samples {
		described = append(described, fmt.Sprintf("%s %d queued=%t", s.Attributes["filename"], s.Size, s.Ref.ConnectionID != ""))
	}
	return found, described
}

func TestSamples(t *testing.T) {
	r := newRig(t)
	source, _ := r.samples("In")
	r.same("a source", source, wire.Samples{Source: true, Previewable: true})
	idle, _ := r.samples("Split")
	r.same("before any FlowFile", idle, wire.Samples{TakesInput: true, Previewable: true})

	r.run()
	r.put("Split", "c\n", "filename", "next.txt")
	_, split := r.samples("Split")
	r.same("queued first, and one for all events of an input", split, "[next.txt 2 queued=true Lines.txt 4 queued=false]")
	_, renamed := r.samples("Name")
	r.same("as they came in", renamed, "[Lines.txt 1 queued=false Lines.txt 1 queued=false]")

	for range maxSamples + 1 {
		r.put("Split", "")
	}
	_, many := r.samples("Split")
	r.same("a long queue", len(many), maxSamples+1)

	id := r.ID("Split")
	r.denied["no data"] = func(a control.Access) bool { return a.Resource == control.Data }
	r.denied["no events"] = func(a control.Access) bool { return a.Resource == control.Events }
	r.denied["outsider"] = func(a control.Access) bool { return a == control.Component.Read(id) }
	for user, want := range map[string]int{"no data": 0, "no events": maxSamples} {
		r.User = user
		_, seen := r.samples("Split")
		r.same(user, len(seen), want)
	}
	r.User = "outsider"
	r.Do("GET", "/runnel-api/processors/"+id+"/samples", nil).Want(http.StatusForbidden)
}
