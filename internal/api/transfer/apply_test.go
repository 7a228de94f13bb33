package transfer_test

import (
	"strings"
	"testing"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
)

// pipeline fills a queue of five, which nothing drains.
const pipeline = `
name: Pipeline
parameters: {text: one, key: {sensitive: true}}
processors:
  Make: {type: GenerateFlowFile, schedule: 0 sec, properties: {Custom Text: "#{text}"}}
  Tag: {type: UpdateAttribute, properties: {a: b}}
  Log: {type: LogAttribute, state: DISABLED, terminate: success}
connections:
  - {from: Make, to: Tag, backPressureCount: 5}
  - {from: Tag, to: Log, backPressureCount: 5}
`

func request(pairs ...string) wire.ApplyRequest {
	return wire.ApplyRequest{Flow: strings.NewReplacer(pairs...).Replace(pipeline), FileName: "p.yaml", Child: "P", Start: true}
}

func plan(s *apitest.Server, in wire.ApplyRequest) wire.ApplyPlan {
	s.Helper()
	before := s.Document()
	planned := apitest.As[wire.ApplyPlan](s.Do("POST", "/runnel-api/plan", in))
	want(s, "flow after a plan", s.Document(), before)
	return planned
}

func apply(s *apitest.Server, in wire.ApplyRequest) apitest.Reply {
	s.Helper()
	return s.Do("POST", "/runnel-api/apply", in)
}

func paths(components []wire.NamedComponent) (all string) {
	for _, c := range components {
		all += c.Path + " "
	}
	return all
}

func TestPlanAndApply(t *testing.T) {
	s, _ := serve(t, "")
	in := request()
	in.Parameters = map[string]string{"key": "swordfish"}
	planned := plan(s, in)
	want(t, "starts", paths(planned.Starts), "P/Make P/Tag ")
	want(t, "changes", len(planned.Changes), 7)
	want(t, "queues that a plan makes", len(s.Node.Data.Queues()), 0)
	in.Token = planned.Token
	applied := apitest.As[wire.ApplyPlan](apply(s, in))
	want(t, "group", applied.GroupID, s.ID("P"))
	want(t, "diff", applied.Diff, planned.Diff)
	apply(s, in).Want(409, "make the plan again")

	queue := s.ID("P/Tag -[success]-> Log")
	queued := func() bool { size, _ := s.Node.Data.Queue(queue).Size(); return size.Count >= 5 }
	s.Eventually("a full queue", queued)

	for _, format := range []string{"json", "yaml"} {
		export := s.Do("GET", "/runnel-api/process-groups/"+applied.GroupID+"/export?format="+format, nil).Want(200)
		want(t, "omitted", export.Header.Get(wire.OmittedCountHeader), "1")
		before := s.Document()
		apply(s, wire.ApplyRequest{File: []byte(export.Body), GroupID: applied.GroupID}).Want(200, `"changes":[]`, `"restarts":[]`)
		for was, is := range flow.Replaced(before, s.Document()) {
			t.Fatalf("its own %s changed %+v to %+v", format, was, is)
		}
	}

	want(t, "restarts for a property", paths(plan(s, request("a: b", "a: c")).Restarts), "P/Tag ")
	want(t, "restarts for a move", paths(plan(s, request("{a: b}", "{a: b}, position: [9, 9]")).Restarts), "")
	want(t, "stops", paths(plan(s, request("{a: b}", "{a: b}, state: DISABLED")).Stops), "P/Tag ")
	in = request("text: one", "text: two")
	in.Parameters, in.Token = map[string]string{"key": "marlin"}, applied.Token
	reply := apply(s, in).Want(200, "********")
	want(t, "secrets in the reply", strings.Contains(reply.Body, "marlin") || strings.Contains(reply.Body, "swordfish"), false)
	want(t, "restarts for a parameter", paths(apitest.As[wire.ApplyPlan](reply).Restarts), "P/Make ")
	in = request()
	in.KeepParameters = true
	want(t, "diff that keeps parameters", plan(s, in).Diff, "")

	in.Token = plan(s, in).Token
	s.Restart()
	want(t, "queue kept", queued(), true)
	apply(s, in).Want(409, "restarted")
	want(t, "diff after a restart", plan(s, request("text: one", "text: two")).Diff, "")
}

func TestApplyRefuses(t *testing.T) {
	s, denied := serve(t, "")
	apply(s, request()).Want(200)
	s.Eventually("data", func() bool {
		size, _ := s.Node.Data.Queue(s.ID("P/Tag -[success]-> Log")).Size()
		return size.Count > 0
	})
	before := s.Document()

	dropping := request("  - {from: Tag, to: Log, backPressureCount: 5}\n", "")
	planned := plan(s, dropping)
	want(t, "refusals", len(planned.Refusals), 2)
	want(t, "problem", planned.Problems[len(planned.Problems)-1].Path, "P/Tag")
	apply(s, dropping).Want(409, `"P/Tag"`, "neither connected")
	dropping.AllowInvalid = true
	apply(s, dropping).Want(409, "queued data", "Tag -[success]-> Log")

	apply(s, request("to: Tag", "to: Tab")).Want(400, "p.yaml:9", `did you mean "Tag"`)
	apply(s, wire.ApplyRequest{}).Want(400, "needs the flow file")
	apply(s, wire.ApplyRequest{Flow: pipeline, GroupID: "nothing"}).Want(404)
	apply(s, wire.ApplyRequest{Flow: pipeline, Child: "P", Parameters: map[string]string{"txet": ""}}).Want(400, `no parameter "txet"`)
	s.Do("GET", "/runnel-api/process-groups/root/export?format=xml", nil).Want(400, "json or yaml")

	// A plan must not confirm a guess to someone who could not make it true.
	s.User, denied[control.Component.Write(before.Context("Pipeline").ID)] = "guest", true
	plan(s, request())
	s.Do("POST", "/runnel-api/plan", request("sensitive: true", "sensitive: true, value: guess")).Want(403)
	denied[control.Component.Write(s.ID("Tag"))] = true
	s.Do("POST", "/runnel-api/plan", request()).Want(403)
	want(t, "flow after refusals", s.Document(), before)

	s.User = "admin"
	invalid := request("a: b", "a: '${b:nothing()}'")
	invalid.AllowInvalid = true
	apply(s, invalid).Want(200, `"stops":[{"id":"`+s.ID("Tag"))
	apply(s, request()).Want(200, `"starts":[{"id":"`+s.ID("Tag"))

	s.Edit(func(doc *flow.Document) *flow.Document {
		twin := flow.Copy(doc.Group(s.ID("P")))
		twin.ID = "twin"
		return doc.With(twin)
	})
	s.Do("POST", "/runnel-api/plan", request()).Want(409, `2 groups there are called "P"`)
}
