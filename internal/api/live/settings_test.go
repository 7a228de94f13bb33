package live_test

import (
	"testing"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
)

// put changes some fields of a component.
func (r *rig) put(path, id string, fields object) apitest.Reply {
	r.Helper()
	return r.Do("PUT", "/runnel-api/"+path, object{"revision": r.revision(id), "component": fields})
}

func TestConnectionIsConfiguredWhileRunning(t *testing.T) {
	r := newRig(t, `
processors:
	Count: {to: Replace}
	Replace: {type: ReplaceText, terminate: failure, to: End}
funnels: [End]
`).start()
	id := r.out("Replace")
	path := "connections/" + id
	r.supply.Add(3)
	r.Eventually("the queue", func() bool { return r.queued(id) == 3 })

	r.put(path, id, object{
		"name": "All", "selectedRelationships": []string{"success", "failure"}, "backPressureObjectThreshold": 7, "prioritizers": []string{flow.NewestFirst},
	}).Want(200, `"resumed":true`, `"selectedRelationships":["failure","success"]`, `"backPressureObjectThreshold":7`)
	r.equal("queued", r.queued(id), 3)
	r.equal("terminated", len(r.Document().Get(r.ID("Replace")).(*flow.Processor).AutoTerminated), 0)

	before, fewer := r.Document(), object{"selectedRelationships": []string{"success"}}
	r.put(path, id, fewer).Want(409, "failure", "allowInvalid")
	r.put(path, id, object{"flowFileExpiration": "soon"}).Want(400, "flowFileExpiration")
	r.put(path, id, object{"source": object{"id": r.ID("Count")}}).Want(409, "source")
	r.put(path, id, nil).Want(400, "component")
	r.deny(control.Component.Write(id))
	r.put(path, id, object{"name": "Mine"}).Want(403)
	if r.deny(control.Access{}); r.Document() != before {
		t.Error("the flow has changed")
	}
	r.put(path+"?allowInvalid=true", id, fewer).Want(200, `"INVALID"`)
}

const grouped = `
parameterContexts:
	English: {parameters: {word: hello}}
	French: {parameters: {word: bonjour}}
	Bare: {}
processors:
	Count: {to: Inner}
groups:
	Inner:
		parameterContext: English
		to: {out: End}
		inputPorts: {in: {to: Say}}
		processors:
			Say: {type: ReplaceText, properties: {Replacement Strategy: Always Replace, Replacement Value: "#{word}"}, terminate: failure, to: out}
		outputPorts: [out]
funnels: [End]
`

func TestGroupAndPortsAreConfiguredWhileRunning(t *testing.T) {
	r := newRig(t, grouped).start()
	group, in, out, end := r.ID("Inner"), r.ID("in"), r.ID("out"), r.out("out")
	bind := func(context string) apitest.Reply {
		return r.put("process-groups/"+group, group, object{"parameterContext": object{"id": r.Document().Context(context).ID}})
	}
	r.supply.Add(1)
	r.equal("before", r.collect(end, 1), []string{"hello"})

	bind("Bare").Want(409, `"Inner/Say"`, "word")
	r.equal("context", apitest.As[wire.LiveChange](bind("French")).Group.ParameterContext.Component.Name, "French")
	r.put("input-ports/"+in, in, object{"name": "entry"}).Want(200, `"port":`, `"name":"entry"`)
	r.put("output-ports/"+out, out, object{"comments": "Said"}).Want(200, `"comments":"Said"`)
	r.supply.Add(1)
	r.equal("after", r.collect(end, 1), []string{"bonjour"})

	r.put("output-ports/"+in, in, object{}).Want(404)
	r.put("input-ports/"+in, in, object{"state": "STOPPED"}).Want(400, "run-status")
	r.put("process-groups/"+group, group, object{"executionEngine": "STATELESS"}).Want(409, "stop it first")
	root := r.Document().Root().ID
	r.put("process-groups/root", root, object{"name": "Top"}).Want(200, `"name":"Top"`)
}

func TestConnectingWithinARunningStatelessGroup(t *testing.T) {
	r := newRig(t, `
processors:
	Count: {to: Inner}
groups:
	Inner:
		engine: STATELESS
		to: {out: End}
		inputPorts: {in: {to: Greet}}
		processors: {Greet: {to: out}}
		outputPorts: [out]
funnels: [End]
`).start()
	r.Do("POST", "/runnel-api/process-groups/"+r.ID("Inner")+"/connections", object{"revision": object{"version": 0}, "component": object{
		"source": object{"id": r.ID("Greet")}, "destination": object{"id": r.ID("out")}, "selectedRelationships": []string{"success"},
	}}).Want(201)
	r.Eventually("the restart", func() bool { return r.Node.Engine.Condition(r.ID("Inner")).Phase == engine.Running })
	r.supply.Add(1)
	r.equal("one for each connection", r.collect(r.out("out"), 2), []string{"1", "1"})
}
