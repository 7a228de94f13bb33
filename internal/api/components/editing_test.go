package components_test

import (
	"net/http"
	"strings"
	"testing"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
)

const (
	generate = "org.apache.nifi.processors.standard.GenerateFlowFile"
	makeLog  = "Make -[success]-> Log"
	pipeline = `
processors:
	Make: {type: GenerateFlowFile, schedule: 1 hour, to: Log}
	Log: {type: LogAttribute, terminate: success}
	Spare: {type: LogAttribute, terminate: success}
groups:
	Inner:
		inputPorts: {in: {to: out}}
		outputPorts: [out]
`
)

func TestEverySettingIsKeptAcrossARestart(t *testing.T) {
	c := serve(t, pipeline)
	at := object{"x": 10.5, "y": -20}
	kinds := []struct {
		members          string
		initial, changes object
	}{
		{"processors", object{"type": generate}, object{"name": "Née <b>", "position": at, "style": object{"background-color": "#fff"}, "config": object{
			"properties": object{"Custom Text": "hello", "extra": "1"}, "schedulingStrategy": "CRON_DRIVEN", "schedulingPeriod": "0 0 3 * * ?",
			"executionNode": "PRIMARY", "penaltyDuration": "2 sec", "yieldDuration": "3 sec", "bulletinLevel": "INFO", "runDurationMillis": 25,
			"concurrentlySchedulableTaskCount": 4, "autoTerminatedRelationships": []string{"success"}, "retriedRelationships": []string{"success"},
			"retryCount": 3, "backoffMechanism": "YIELD_PROCESSOR", "maxBackoffPeriod": "4 sec", "comments": "why",
		}}},
		{"connections", object{"source": c.end("Log"), "destination": c.end("Spare"), "selectedRelationships": []string{"success"}}, object{
			"name": "queue", "backPressureObjectThreshold": 0, "backPressureDataSizeThreshold": "5 MB", "flowFileExpiration": "1 hour",
			"prioritizers": []string{flow.PriorityAttribute, flow.NewestFirst}, "bends": []any{at}, "labelIndex": 0, "zIndex": 7,
			"loadBalanceStrategy": "PARTITION_BY_ATTRIBUTE", "loadBalancePartitionAttribute": "key", "loadBalanceCompression": "COMPRESS_ATTRIBUTES_ONLY",
		}},
		{"input-ports", object{"name": "a"}, object{"name": "b", "comments": "c", "concurrentlySchedulableTaskCount": 2, "position": at, "state": "DISABLED"}},
		{"output-ports", object{"name": "a"}, object{"name": "b", "portFunction": "FAILURE"}},
		{"funnels", object{}, object{"position": at}},
		{"labels", object{}, object{"label": "two\nlines", "width": 30, "height": 40, "zIndex": 2, "style": object{"font-size": "18px"}}},
		{"process-groups", object{"name": "a"}, object{
			"name": "b", "comments": "c", "flowfileConcurrency": "SINGLE_BATCH_PER_NODE", "flowfileOutboundPolicy": "BATCH_OUTPUT",
			"defaultFlowFileExpiration": "1 min", "defaultBackPressureObjectThreshold": 5, "defaultBackPressureDataSizeThreshold": "1 KB",
			"executionEngine": "STATELESS", "maxConcurrentTasks": 3, "statelessFlowTimeout": "5 sec", "logFileSuffix": "x",
		}},
	}
	for _, k := range kinds {
		reply := c.create("root", k.members, k.initial)
		id := created(reply)
		c.equal(reply.Header.Get("Location"), c.URL+c.path(id))
		c.update(id, k.changes).Want(http.StatusOK, `"version":2`, `"lastModifier":"admin"`)
		c.update(id, object{}).Want(http.StatusOK)
		c.Restart()
		c.shows(id, k.changes)
		c.Do(http.MethodGet, c.path("root")+"/"+k.members, nil).Want(http.StatusOK, id)

		// What a client has read, it can send back as it is.
		before, read := c.Document().Get(id), c.get(id).Body
		c.Do(http.MethodPut, c.path(id), read).Want(http.StatusOK)
		c.equal(c.Document().Get(id), before)

		path := c.path(id)
		c.has(apitest.As[object](c.remove(id)), object{"id": id, "revision": nil, "status": nil})
		c.Do(http.MethodGet, path, nil).Want(http.StatusNotFound, "with id '"+id+"'")
	}
}

func TestBadRequestsChangeNothing(t *testing.T) {
	c := serve(t, pipeline)
	funnel := created(c.create("root", "funnels", object{}))
	before := c.Node.Control.Snapshot()
	config := func(field string, value any) apitest.Reply {
		return c.update("Make", object{"name": "changed", "config": object{field: value}})
	}
	for field, value := range map[string]any{
		"penaltyDuration": "soon", "yieldDuration": "", "maxBackoffPeriod": "-1 sec", "schedulingPeriod": "* * * * * ?",
		"bulletinLevel": "LOUD", "executionNode": "ANY", "schedulingStrategy": "EVENT_DRIVEN", "backoffMechanism": "x",
		"concurrentlySchedulableTaskCount": 0, "retryCount": -1, "runDurationMillis": -1, "lossTolerant": true,
	} {
		config(field, value).Want(http.StatusBadRequest, field)
	}
	for field, value := range map[string]any{
		"backPressureObjectThreshold": -1, "backPressureDataSizeThreshold": "big", "flowFileExpiration": "never", "labelIndex": -1,
		"loadBalanceStrategy": "x", "loadBalanceCompression": "x", "selectedRelationships": []string{}, "name": strings.Repeat("n", 1001),
	} {
		c.update(makeLog, object{field: value}).Want(http.StatusBadRequest, field)
	}
	for field, value := range map[string]any{"name": " ", "executionEngine": "x", "maxConcurrentTasks": 0, "statelessFlowTimeout": "x"} {
		c.update("Inner", object{field: value}).Want(http.StatusBadRequest, field)
	}
	config("autoTerminatedRelationships", []string{"success"}).Want(http.StatusBadRequest, `"success" has a connection`)
	c.update("Make", object{"name": "changed", "state": "STARTING"}).Want(http.StatusBadRequest, "RUN_ONCE")
	c.update(makeLog, object{"prioritizers": []string{"x"}}).Want(http.StatusConflict, "prioritizer")
	c.update(makeLog, object{"loadBalanceStrategy": "PARTITION_BY_ATTRIBUTE"}).Want(http.StatusBadRequest, "loadBalancePartitionAttribute")
	c.update(makeLog, object{"source": c.end("Spare")}).Want(http.StatusConflict, "source")
	c.update("Inner", object{"versionControlInformation": object{"registryId": "x"}}).Want(http.StatusConflict, "registry")
	c.connect("Log", "Spare", "suczess").Want(http.StatusBadRequest, `did you mean "success"`)
	c.connect("Log", "Spare").Want(http.StatusConflict, "selectedRelationships")
	c.connect("Log", "out", "success").Want(http.StatusConflict, "another group")
	c.connect("Log", "Inner", "success").Want(http.StatusNotFound, "destination")
	c.connect(funnel, funnel).Want(http.StatusBadRequest, "itself")
	c.create("root", "processors", object{}).Want(http.StatusBadRequest, "type")
	c.create("root", "processors", object{"type": "org.example.None"}).Want(http.StatusConflict, "org.example.None")
	c.create("root", "labels", object{"id": "mine"}).Want(http.StatusBadRequest, "id")
	c.create("root", "labels", object{"parentGroupId": c.id("Inner")}).Want(http.StatusBadRequest, "parentGroupId")
	c.create("root", "process-groups", object{}).Want(http.StatusBadRequest, "name")
	c.create("Inner", "input-ports", object{"name": "in"}).Want(http.StatusConflict, "already exists")
	c.Do(http.MethodPost, c.path("root")+"/labels", object{"component": object{}}).Want(http.StatusBadRequest, "version 0")
	c.Do(http.MethodPut, c.path("Log"), object{"revision": c.revision("Log")}).Want(http.StatusBadRequest, "component")
	c.Do(http.MethodPut, c.path("Log"), object{"revision": c.revision("Log"), "component": object{"id": "other"}}).Want(http.StatusBadRequest, "path")
	c.Do(http.MethodPut, c.path("Log")+"/run-status", object{"revision": object{"version": 9}, "state": "x"}).Want(http.StatusBadRequest, "up-to-date")
	c.Do(http.MethodGet, "/nifi-api/output-ports/"+c.id("in"), nil).Want(http.StatusNotFound)
	c.remove("root").Want(http.StatusConflict, "root")
	if c.Node.Control.Snapshot() != before {
		t.Error("a refused request made an edit")
	}
}

func TestWhatRunsCanOnlyBeMoved(t *testing.T) {
	c := serve(t, pipeline)
	c.run("Log", "RUNNING").Want(http.StatusOK)
	c.await("Log", "RUNNING")
	c.update("Log", object{"name": "x"}).Want(http.StatusConflict, "is running")
	c.update("Log", object{"config": object{"comments": "x"}}).Want(http.StatusConflict, "is running")
	c.run("Log", "DISABLED").Want(http.StatusConflict, "is running")
	c.remove("Log").Want(http.StatusConflict, "is running")
	c.remove("Make").Want(http.StatusConflict, `"Log" is running`)
	c.remove(makeLog).Want(http.StatusConflict, `"Log" is running`)
	c.update(makeLog, object{"destination": c.end("Spare")}).Want(http.StatusBadRequest, `"Log" is running`)
	c.update("root", object{"executionEngine": "STATELESS"}).Want(http.StatusConflict, `"Log" is running`)
	c.Do(http.MethodDelete, c.path("Log")+"/threads", nil).Want(http.StatusConflict, "not stopped")
	c.update("Log", object{"position": object{"x": 1, "y": 2}, "style": object{"a": "b"}}).Want(http.StatusOK, `"physicalState":"RUNNING"`)
	c.update(makeLog, object{"bends": []object{{"x": 1, "y": 2}}}).Want(http.StatusOK)
}

func TestQueuedDataSurvivesRetargetingAndBlocksDeletion(t *testing.T) {
	c := serve(t, pipeline)
	queue := c.id(makeLog)
	c.run("Make", "RUN_ONCE").Want(http.StatusOK)
	c.await("Make", "STOPPED")
	c.equal(c.queued(queue), int64(1))
	c.remove(queue).Want(http.StatusConflict, makeLog)
	c.remove("Make").Want(http.StatusConflict, makeLog)
	c.remove("Log").Want(http.StatusConflict, "is the destination of")
	c.update("root", object{"executionEngine": "STATELESS"}).Want(http.StatusConflict, "holds data")

	c.update(queue, object{"destination": c.end("in")}).Want(http.StatusOK, `"destinationType":"INPUT_PORT"`, `"destinationGroupId":"`+c.id("Inner"))
	after := created(c.connect("out", "Spare"))
	c.remove("Inner").Want(http.StatusConflict, "delete that first")
	c.schedule("Inner", "RUNNING").Want(http.StatusOK)
	c.Eventually("the FlowFile to pass the group", func() bool { return c.queued(after) == 1 })
	c.update("in", object{"name": "x"}).Want(http.StatusConflict, "is running")
	c.schedule("Inner", "STOPPED").Want(http.StatusOK)
	c.awaitRest()
	c.remove("Make").Want(http.StatusOK)
	c.equal(c.Document().Get(queue), nil)
	c.remove("Inner").Want(http.StatusConflict, "is the source of")
}

func TestConnectingEndsAutoTermination(t *testing.T) {
	c := serve(t, pipeline)
	version := c.version("Log")
	id := created(c.connect("Log", "Spare", "success"))
	c.equal(c.version("Log"), version)
	c.remove(id).Want(http.StatusOK)
	c.shows("Log", object{"validationStatus": "INVALID", "config": object{"autoTerminatedRelationships": []string{}}})
}

func TestARouteCanBeConnectedBeforeItsProperty(t *testing.T) {
	c := serve(t, pipeline)
	route := created(c.create("root", "processors", object{"type": "org.apache.nifi.processors.standard.RouteOnAttribute"}))
	id := created(c.connect(route, "Spare", "large"))
	c.update(route, object{"config": object{"properties": object{"large": "${size:gt(1)}"}}}).Want(http.StatusOK)
	c.shows(id, object{"availableRelationships": []string{"large", "unmatched"}})
}

func TestAGroupGoesOnlyWhenAllInItIsAtRest(t *testing.T) {
	c := serve(t, `
groups:
	Outer:
		groups:
			Deep:
				services: {TLS: {type: StandardSSLContextService, state: ENABLED}}
				processors: {Make: {type: GenerateFlowFile, schedule: 1 hour, terminate: success}}
`)
	c.remove("Outer").Want(http.StatusConflict, `"Outer/Deep/TLS" is enabled`)
	c.Edit(func(doc *flow.Document) *flow.Document {
		return doc.With(flow.WithState(doc.Get(c.id("TLS")), flow.Disabled))
	})
	c.run("Make", "RUNNING").Want(http.StatusOK)
	c.remove("Outer").Want(http.StatusConflict, `"Outer/Deep/Make"`)
	c.run("Make", "STOPPED").Want(http.StatusOK)
	c.awaitRest()
	c.remove("Outer").Want(http.StatusOK)
	c.equal(c.Document().Len(), 1)
}

func TestBindingAParameterContext(t *testing.T) {
	c := serve(t, `
groups:
	Outer:
		groups:
			Deep:
				processors: {Make: {type: GenerateFlowFile, schedule: 1 hour, terminate: success, properties: {Custom Text: "#{text}"}}}
`)
	c.Edit(func(doc *flow.Document) *flow.Document {
		context := func(name string, p flow.Parameter) flow.Component {
			return &flow.ParameterContext{Meta: flow.Meta{ID: name, Name: name}, Parameters: []flow.Parameter{p.WithText("x")}}
		}
		return doc.With(context("plain", flow.Parameter{Name: "text"}), context("secret", flow.Parameter{Name: "text", Sensitive: true}))
	})
	bind := func(reference object, strategy string) apitest.Reply {
		return c.Do(http.MethodPut, c.path("Outer"), object{
			"revision": c.revision("Outer"), "processGroupUpdateStrategy": strategy, "component": object{"id": c.id("Outer"), "parameterContext": reference},
		})
	}
	bind(object{"id": "none"}, "DIRECT_CHILDREN").Want(http.StatusNotFound)
	bind(object{"id": "plain"}, "SOME").Want(http.StatusBadRequest, "ALL_DESCENDANTS")
	bind(object{"id": "plain"}, "DIRECT_CHILDREN").Want(http.StatusOK, `"name":"plain"`)
	c.shows("Make", object{"validationStatus": "INVALID"})
	bind(object{"id": "secret"}, "ALL_DESCENDANTS").Want(http.StatusConflict, "sensitive")
	bind(object{"id": "plain"}, "ALL_DESCENDANTS").Want(http.StatusOK)
	c.run("Make", "RUNNING").Want(http.StatusOK, `"validationStatus":"VALID"`)
	bind(object{}, "ALL_DESCENDANTS").Want(http.StatusConflict, "stop it first")
	c.shows("Outer", object{"parameterContext": object{"id": "plain"}})
	bind(object{}, "DIRECT_CHILDREN").Want(http.StatusOK)
	c.shows("Outer", object{"parameterContext": nil})
	c.shows("Deep", object{"parameterContext": object{"id": "plain"}})
}

func TestWhatRunnelLacksCanBeSeenAndDeleted(t *testing.T) {
	c := serve(t, `processors: {Ghost: {type: org.example.Ghost, terminate: failure}}`)
	c.Edit(func(doc *flow.Document) *flow.Document {
		remote, port := flow.NewRemoteGroup(), flow.NewRemotePort(false)
		remote.Meta, remote.TargetURIs = flow.Meta{ID: "remote", GroupID: doc.Root().ID}, "https://a.example,https://b.example"
		port.Meta = flow.Meta{ID: "port", GroupID: "remote", Name: "There"}
		return doc.With(remote, port)
	})
	queue := created(c.connect("Ghost", "port", "sent"))
	c.equal(c.processor("Ghost").Relationships, []wire.ProcessorRelationship{{Name: "failure", AutoTerminate: true}, {Name: "sent"}})
	c.shows("Ghost", object{"extensionMissing": true, "validationStatus": "INVALID", "type": "org.example.Ghost"})
	c.Do(http.MethodPut, c.path("Ghost"), c.get("Ghost").Body).Want(http.StatusOK)
	c.shows(queue, object{"destination": object{"type": "REMOTE_INPUT_PORT", "groupId": "remote"}})
	c.shows("remote", object{"targetUri": "https://a.example", "transmitting": false, "inactiveRemoteInputPortCount": 1})
	c.Do(http.MethodGet, c.path("root")+"/remote-process-groups", nil).Want(http.StatusOK, "not supported")
	c.remove("remote").Want(http.StatusConflict, "is the destination of")
	c.remove("Ghost").Want(http.StatusOK)
	c.remove("remote").Want(http.StatusOK)
	c.equal(c.Document().Len(), 1)
}
