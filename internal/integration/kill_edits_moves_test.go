//go:build integration

package integration

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const (
	listenerName, serviceName, contextName = "listener", "trust", "settings"

	standardTypes   = "org.apache.nifi.processors.standard."
	updateAttribute = "org.apache.nifi.processors.attributes.UpdateAttribute"
)

// stage is a processor, a funnel or a group on the path of the data, with the connection that leaves it.
type stage struct {
	name, entry, exit, onward string
	relationships             []string
}

func single(name string, relationships ...string) stage {
	return stage{name, name, name, name + "-onward", relationships}
}

// build makes the parts that stay: listener -> namer -> writer.
func (e *editor) build(port int) {
	e.insist(edit{"create", "POST /nifi-api/parameter-contexts", contextName, fields{"component": e.parameters("0")},
		func(p picture) { p[contextName] = part{kind: contexts, setting: "0"} }})
	e.insist(edit{"bind", "PUT /nifi-api/process-groups/{id}", "root",
		fields{"component": fields{"id": e.handles["root"].id, "parameterContext": fields{"id": e.handles[contextName].id}}}, func(picture) {}})
	e.create(serviceName, part{kind: services, group: "root", dial: "TLS Protocol", setting: "TLS"}, fields{
		"type":       "org.apache.nifi.ssl.PEMEncodedSSLContextProvider",
		"properties": fields{"Private Key Source": "UNDEFINED", "Certificate Authorities Source": "SYSTEM"},
	})
	e.setRunning(serviceName, true)
	e.addProcessor(listenerName, standardTypes+"ListenHTTP", fields{"Listening Port": fmt.Sprint(port)})
	e.addProcessor("namer", updateAttribute, fields{"filename": "${uuid}", "round": "#{round}"})
	e.addProcessor("writer", standardTypes+"PutFile", fields{"Directory": "out", "Conflict Resolution Strategy": "replace"}, "success", "failure")
	e.stages = []stage{single(listenerName, "success"), single("namer", "success")}
	e.connect(e.stages[0], "root", "namer")
	e.connect(e.stages[1], "root", "writer")
	e.resume()
}

func (e *editor) editAtRandom() {
	moves := []func(){
		e.insertStage, e.removeStage, e.removeStage, e.turnDial, e.turnDial, e.turnDial, e.pauseOrResume, e.pauseOrResume, e.cycleGroup,
		e.configureConnection, e.updateParameter, e.editService, e.drag, e.apply,
	}
	moves[e.rng.IntN(len(moves))]()
}

// pick gives a random component of some kinds, or "".
func (e *editor) pick(kinds ...string) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(e.model)), func(name string) bool { return !slices.Contains(kinds, e.model[name].kind) })
	if len(names) == 0 {
		return ""
	}
	return names[e.rng.IntN(len(names))]
}

func (e *editor) number() string { return fmt.Sprint(8 + e.rng.IntN(50)) }

func (e *editor) create(name string, p part, component fields) {
	component["name"], component["position"] = name, fields{"x": 0, "y": e.serial}
	path := fmt.Sprintf("POST /nifi-api/process-groups/%s/%s", e.handles[p.group].id, p.kind)
	if p.kind == connections || p.kind == services {
		delete(component, "position")
	}
	e.insist(edit{"create", path, name, fields{"component": component}, func(flow picture) { flow[name] = p }})
}

func (e *editor) addProcessor(name, typ string, properties fields, terminated ...string) {
	p := part{kind: processors, group: "root", dial: dialOf(typ)}
	if p.dial != "" {
		p.setting = e.number()
		properties[p.dial] = p.setting
	}
	e.create(name, p, fields{"type": typ, "config": fields{"properties": properties, "autoTerminatedRelationships": terminated}})
}

func (e *editor) end(name string) fields {
	p := e.model[name]
	typ := strings.ToUpper(strings.ReplaceAll(strings.TrimSuffix(p.kind, "s"), "-", "_"))
	return fields{"id": e.handles[name].id, "groupId": e.handles[p.group].id, "type": typ}
}

func (e *editor) connect(from stage, group, to string) {
	e.create(from.onward, part{kind: connections, group: group, source: from.exit, destination: to, backPressure: 100},
		fields{"source": e.end(from.exit), "destination": e.end(to), "selectedRelationships": from.relationships, "backPressureObjectThreshold": 100})
}

// update is a PUT of some of a component's fields.
func (e *editor) update(kind, api, name string, component fields, change func(*part)) edit {
	component["id"] = e.handles[name].id
	return edit{kind, fmt.Sprintf("PUT /%s/%s/{id}", api, e.model[name].kind), name, fields{"component": component}, func(p picture) { p.change(name, change) }}
}

// removal takes a group's members, and a processor's connections, with it.
func (e *editor) removal(api, name string) edit {
	return edit{"delete", fmt.Sprintf("DELETE /%s/%s/{id}", api, e.model[name].kind), name, nil, func(flow picture) {
		maps.DeleteFunc(flow, func(other string, p part) bool { return other == name || p.group == name || p.source == name })
	}}
}

func runState(running bool) string {
	return map[bool]string{true: "RUNNING", false: "STOPPED"}[running]
}

func (e *editor) setRunning(name string, running bool) {
	p, state := e.model[name], runState(running)
	if p.kind == funnels || p.running == running {
		return
	}
	if p.kind == services {
		state = "ENABLED"
	}
	e.insist(edit{"start or stop", "PUT /nifi-api/" + p.kind + "/{id}/run-status", name, fields{"state": state},
		func(flow picture) { flow.change(name, func(p *part) { p.running = running }) }})
}

// resume starts all that is stopped and has its input, and tells whether there was any.
func (e *editor) resume() (started bool) {
	fed := []string{listenerName}
	for _, p := range e.model {
		fed = append(fed, p.destination)
	}
	slices.Sort(fed)
	for _, name := range fed {
		if p := e.model[name]; name != "" && p.kind != funnels && !p.running {
			e.setRunning(name, true)
			started = true
		}
	}
	return started
}

func (e *editor) pauseOrResume() {
	if !e.resume() {
		e.setRunning(e.pick(processors, inputPorts, outputPorts), false)
	}
}

func (e *editor) cycleGroup() {
	if group := e.pick(groups); group != "" {
		e.scheduleGroup(group, false)
		e.scheduleGroup(group, true)
	}
}

func (e *editor) scheduleGroup(group string, running bool) {
	id := e.handles[group].id
	e.insist(edit{"schedule group", "PUT /nifi-api/flow/process-groups/" + id, "", fields{"id": id, "state": runState(running)}, func(flow picture) {
		for name, p := range flow {
			if p.group == group && p.kind != connections {
				flow.change(name, func(p *part) { p.running = running })
			}
		}
	}})
}

func (e *editor) insertStage() {
	if len(e.stages) > 6 {
		return
	}
	s, at := e.newStage(), 1+e.rng.IntN(len(e.stages)-1)
	e.connect(s, "root", e.stages[at].entry)
	e.retarget(e.stages[at-1].onward, s.entry)
	e.stages = slices.Insert(e.stages, at, s)
	e.resume()
}

func (e *editor) newStage() stage {
	e.serial++
	kind := []string{"tagger", "merger", "caller", "funnel", "group"}[e.rng.IntN(5)]
	name := fmt.Sprint(kind, e.serial)
	switch kind {
	case "tagger":
		e.addProcessor(name, updateAttribute, fields{"round": "#{round}"})
		return single(name, "success")
	case "merger":
		e.addProcessor(name, standardTypes+"MergeContent", fields{"Max Bin Age": "1 sec"}, "original", "failure")
		return single(name, "merged")
	case "caller":
		e.addProcessor(name, standardTypes+"InvokeHTTP", fields{"HTTP Method": "POST", "HTTP URL": e.callee + "/${uuid}", "SSL Context Service": e.handles[serviceName].id}, "Response")
		return single(name, "Original", "Retry", "No Retry", "Failure")
	case "funnel":
		e.create(name, part{kind: funnels, group: "root"}, fields{})
		return single(name)
	}
	in, tagger, out := name+"-in", name+"-tagger", name+"-out"
	e.create(name, part{kind: groups, group: "root"}, fields{})
	e.create(in, part{kind: inputPorts, group: name}, fields{})
	e.create(out, part{kind: outputPorts, group: name}, fields{})
	e.addProcessor(tagger, updateAttribute, fields{})
	e.moveInto(name, tagger)
	e.connect(single(in), name, tagger)
	e.connect(single(tagger, "success"), name, out)
	return stage{name: name, entry: in, exit: out, onward: name + "-onward"}
}

// moveInto makes a snippet for each try, since none outlives a kill.
func (e *editor) moveInto(group, processor string) {
	e.await("the move of "+processor, func() bool {
		var made struct{ Snippet struct{ ID string } }
		selection := fields{e.handles[processor].id: fields{"version": e.handles[processor].version}}
		e.server.call(e.t, "POST", "/nifi-api/snippets", fields{"snippet": fields{"parentGroupId": e.handles["root"].id, "processors": selection}}, &made)
		body := fields{"snippet": fields{"id": made.Snippet.ID, "parentGroupId": e.handles[group].id}}
		return e.attempt(edit{"move", "PUT /nifi-api/snippets/" + made.Snippet.ID, "", body,
			func(flow picture) { flow.change(processor, func(p *part) { p.group = group }) }})
	})
}

// retarget works while the flow runs or, as NiFi needs it, with the old destination stopped.
func (e *editor) retarget(connection, to string) {
	old, lead := e.model[connection].destination, func(p *part) { p.destination = to }
	if e.rng.IntN(3) == 0 {
		e.setRunning(old, false)
		e.insist(e.update("configure connection", "nifi-api", connection, fields{"destination": e.end(to)}, lead))
		return
	}
	ed := e.update("retarget", "runnel-api", connection, fields{"destination": e.end(to)}, lead)
	ed.call += "?allowInvalid=true"
	e.insist(ed)
}

// removeStage leads the data past a stage, and deletes that as soon as the server agrees. At times it first lets data pile up there.
func (e *editor) removeStage() {
	if len(e.stages) < 4 {
		return
	}
	at := 1 + e.rng.IntN(len(e.stages)-2)
	s, next := e.stages[at], e.stages[at+1].entry
	if e.rng.IntN(2) == 0 && e.model[next].kind != funnels {
		e.resume()
		e.setRunning(next, false)
		e.await("data to pile up after "+s.name, func() bool {
			e.look()
			return e.handles[s.onward].queued > 0
		})
	}
	if strings.HasPrefix(s.name, "caller") {
		e.setRunning(s.name, false) // or it would go on as a source
	}
	e.retarget(e.stages[at-1].onward, next)
	e.stages = slices.Delete(e.stages, at, at+1)
	e.await("the removal of "+s.name, func() bool {
		if e.deleteStage(s, next) {
			return true
		}
		e.resume()
		return false
	})
	e.resume()
}

func (e *editor) deleteStage(s stage, next string) bool {
	switch e.model[s.name].kind {
	case processors:
		return e.attempt(e.removal("runnel-api", s.name))
	case groups:
		e.scheduleGroup(s.name, false)
	}
	if !e.attempt(e.removal("runnel-api", s.onward)) {
		return false
	}
	if !e.attempt(e.removal("nifi-api", s.name)) {
		e.connect(s, "root", next)
		return false
	}
	return true
}

func (e *editor) turnDial() {
	name, value := e.pick(processors), e.number()
	if dial := e.model[name].dial; dial != "" {
		e.insist(e.update("live edit", "runnel-api", name, fields{"config": fields{"properties": fields{dial: value}}}, func(p *part) { p.setting = value }))
	}
}

func (e *editor) configureConnection() {
	name, limit := e.pick(connections), 5+e.rng.IntN(300)
	order := "org.apache.nifi.prioritizer." + []string{"FirstInFirstOut", "NewestFlowFileFirst", "OldestFlowFileFirst", "PriorityAttribute"}[e.rng.IntN(4)] + "Prioritizer"
	e.setRunning(e.model[name].destination, false)
	e.insist(e.update("configure connection", "nifi-api", name, fields{"prioritizers": []string{order}, "backPressureObjectThreshold": limit},
		func(p *part) { p.prioritizers, p.backPressure = order, limit }))
	e.resume()
}

func (e *editor) parameters(round string) fields {
	return fields{"name": contextName, "parameters": []fields{{"parameter": fields{"name": "round", "value": round, "sensitive": false}}}}
}

func (e *editor) updateParameter() {
	value := e.number()
	ed := e.update("update parameter", "nifi-api", contextName, e.parameters(value), func(p *part) { p.setting = value })
	ed.call, ed.body["id"] = "POST /nifi-api/parameter-contexts/{id}/update-requests", e.handles[contextName].id
	e.insist(ed)
}

func (e *editor) editService() {
	protocol := []string{"TLS", "TLSv1.2", "TLSv1.3"}[e.rng.IntN(3)]
	e.insist(e.update("edit service", "runnel-api", serviceName, fields{"properties": fields{"TLS Protocol": protocol}}, func(p *part) { p.setting = protocol }))
}

func (e *editor) drag() {
	name, x := e.pick(processors, groups, inputPorts, outputPorts), float64(e.rng.IntN(1000))
	e.insist(e.update("drag", "nifi-api", name, fields{"position": fields{"x": x, "y": 0}}, func(p *part) { p.x = x }))
}

var marks = regexp.MustCompile(`("mark": ?)"\d+"`)

// apply changes every tagger and the parameter in one edit, by way of an export.
func (e *editor) apply() {
	var file json.RawMessage
	e.server.call(e.t, "GET", "/runnel-api/process-groups/root/export?format=json", nil, &file)
	value := e.number()
	body := fields{"flow": marks.ReplaceAllString(string(file), `$1"`+value+`"`), "parameters": fields{"round": value}}
	e.insist(edit{"apply", "POST /runnel-api/apply", "", body, func(flow picture) {
		for name, p := range flow {
			if p.dial == "mark" || p.kind == contexts {
				flow.change(name, func(p *part) { p.setting = value })
			}
		}
	}})
}
