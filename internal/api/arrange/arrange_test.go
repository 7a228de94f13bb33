package arrange_test

import (
	"net/http"
	"slices"
	"testing"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/arrange"
	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/history"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

type object = map[string]any

const line = `
parameters: {level: info}
processors:
	Make: {type: GenerateFlowFile, position: [0, 0], schedule: 1 hour, properties: {Batch Size: 3}, to: Mark}
	Mark: {type: UpdateAttribute, position: [0, 300], properties: {level: "#{level}"}, to: Log}
	Log: {type: LogAttribute, position: [0, 600], terminate: success}
	Spare: {type: UpdateAttribute, position: [600, 0], terminate: success}
groups:
	Batch: {position: [600, 300], engine: STATELESS}
labels: [Note]
`

const (
	made   = "Make -[success]-> Mark"
	marked = "Mark -[success]-> Log"
)

type rig struct {
	*apitest.Server
	denied map[control.Access]bool
}

func (r *rig) Allows(_ string, _ *flow.Document, a control.Access) bool { return !r.denied[a] }

// newRig has Mark running, and three FlowFiles waiting for Log.
func newRig(t *testing.T) *rig {
	r := &rig{denied: map[control.Access]bool{}}
	r.Server = apitest.Setup{Routes: []func(*rest.Router, *node.Node){arrange.Register, components.Register, history.Register}, Authorizer: r}.Start(t)
	r.Load(line)
	r.post("/start", r.selection("Make", "Mark")).Want(http.StatusOK)
	r.waitFor(r.ID(marked), 3)
	r.post("/stop", r.selection("Make")).Want(http.StatusOK)
	return r
}

func (r *rig) post(path string, body any) apitest.Reply {
	r.Helper()
	return r.Do(http.MethodPost, "/runnel-api"+path, body)
}

func (r *rig) selection(names ...string) object {
	var ids []string
	for _, name := range names {
		ids = append(ids, r.ID(name))
	}
	return object{"ids": ids}
}

func with(o object, key string, value any) object {
	o[key] = value
	return o
}

func (r *rig) waitFor(connectionID string, count int64) {
	r.Helper()
	r.Eventually("the queue to reach its size", func() bool {
		size, _ := r.Node.Data.Queue(connectionID).Size()
		return size.Count == count
	})
}

// change makes an edit, and checks that one undo takes all of it back before a redo makes it again.
func (r *rig) change(path string, body any, summary string) wire.Rearranged {
	r.Helper()
	before := r.Document()
	out := apitest.As[wire.Rearranged](r.post(path, body))
	undone := apitest.As[wire.Rollback](r.post("/undo", object{"edit": out.Edit}))
	if out.Summary != summary || undone.Summary != summary {
		r.Fatalf("the reply says %q and the history %q, want %q", out.Summary, undone.Summary, summary)
	}
	if changes := flow.Diff(before, r.Document(), r.Node.Catalog); len(changes) > 0 {
		r.Fatalf("an undo leaves %s", changes)
	}
	r.post("/redo", object{}).Want(http.StatusOK)
	return out
}

func (r *rig) wantConnections(paths ...string) {
	r.Helper()
	var got []string
	for c := range flow.All[*flow.Connection](r.Document()) {
		got = append(got, r.Document().Path(c.ID))
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(paths))) {
		r.Fatalf("the connections are %q, want %q", got, paths)
	}
}

func TestArrange(t *testing.T) {
	r := newRig(t)
	const path = "/process-groups/root/arrange"
	placements := func(all ...object) object { return object{"placements": all} }
	at, note := object{"x": 8, "y": 16}, r.ID("Note")
	r.change(path, placements(
		object{"id": r.ID("Make"), "position": at}, object{"id": r.ID("Mark"), "position": at}, object{"id": r.ID(made), "bends": []object{at}},
	), "Move 2 components")
	r.change(path, placements(object{"id": note, "size": object{"width": 40, "height": 30}}), `Resize label "Note"`)
	r.change(path, placements(object{"id": r.ID("Make"), "style": object{"background-color": "#ff0000"}}), `Colour processor "Make"`)
	r.change(path, placements(object{"id": note, "zIndex": 4}), `Restack label "Note"`)
	p, l := r.Document().Get(r.ID("Make")).(*flow.Processor), r.Document().Get(note).(*flow.Label)
	if *p.Position != (flow.Point{X: 8, Y: 16}) || p.Style["background-color"] != "#ff0000" || l.Width != 40 || l.ZIndex != 4 {
		t.Errorf("got %+v and %+v", p, l)
	}
	r.change(path, placements(object{"id": r.ID(made), "bends": []object{}}), `Reshape connection "`+made+`"`)
	if c := r.Document().Get(r.ID(made)).(*flow.Connection); len(c.Bends) > 0 {
		t.Errorf("the connection still has the bends %v", c.Bends)
	}

	r.post(path, placements()).Want(http.StatusBadRequest, "names no component")
	r.post(path, placements(object{"id": note}, object{"id": note})).Want(http.StatusBadRequest, "two placements")
	r.post(path, placements(object{"id": r.ID(made), "position": at})).Want(http.StatusBadRequest, "has no position")
	r.post(path, placements(object{"id": note, "size": object{"width": -1}})).Want(http.StatusBadRequest, "width must be at least 0")
	r.post(path, placements(object{"id": "gone", "position": at})).Want(http.StatusNotFound, "deleted or moved")
}

func TestDelete(t *testing.T) {
	r := newRig(t)
	const path = "/process-groups/root/delete"
	r.post(path+"?allowInvalid=true", r.selection("Log")).Want(http.StatusConflict, marked+" holds 3")
	held := apitest.As[wire.HeldQueues](r.post("/process-groups/root/held-queues", r.selection("Log", "Make")))
	if want := []wire.HeldQueue{{ID: r.ID(marked), Path: marked, Count: 3}}; !slices.Equal(held.Queues, want) {
		t.Errorf("got %+v, want %+v", held.Queues, want)
	}
	r.post(path, r.selection("Make")).Want(http.StatusConflict, "allowInvalid=true", "Mark")
	out := r.change(path+"?allowInvalid=true", r.selection("Make", "Note"), "Delete 2 components")
	if len(out.Affected) != 1 || out.Affected[0].Name != "Mark" || out.Affected[0].State != "INVALID" {
		t.Errorf("got %+v, want Mark to be invalid", out.Affected)
	}
	r.wantConnections(marked)
}

func TestGroupAndMoveOut(t *testing.T) {
	r := newRig(t)
	first, second := r.ID(made), r.ID(marked)
	g := r.change("/process-groups/root/group", with(r.selection("Mark"), "name", "G"), `Group processor "Mark" as "G"`)
	r.wantConnections("Make -[success]-> G/from Make", "G/from Make -> Mark", "G/Mark -[success]-> success", "G/success -> Log")
	if r.ID("G/from Make -> Mark") != first || r.ID("G/success -> Log") != second {
		t.Error("the queues do not feed what they fed")
	}
	r.post("/start", r.selection("Make")).Want(http.StatusOK)
	r.waitFor(second, 6)
	r.post("/stop", r.selection("Make")).Want(http.StatusOK)

	inside := "/process-groups/" + g.ID + "/move"
	r.post(inside, with(r.selection("from Make"), "groupId", "root")).Want(http.StatusConflict, "connected outside its group")
	r.post(inside, with(r.selection("Mark"), "groupId", r.ID("Batch"))).Want(http.StatusBadRequest, "beside them")
	r.change(inside, with(r.selection("Mark"), "groupId", "root"), `Move processor "G/Mark" to `+r.Document().Describe(r.Document().Root()))
	r.wantConnections(made, marked)
	if r.ID(made) != first || r.ID(marked) != second {
		t.Error("the connections have other ids than they began with")
	}
	r.waitFor(second, 6)
}

func TestMoveRefusals(t *testing.T) {
	r := newRig(t)
	const path = "/process-groups/root/move"
	r.post(path, with(r.selection("Mark"), "groupId", r.ID("Batch"))).Want(http.StatusConflict, "is running", "execution engine")
	r.post(path, with(r.selection("Log"), "groupId", r.ID("Batch"))).Want(http.StatusConflict, "holds data", "execution engine")
	r.post(path, with(r.selection("Batch"), "groupId", r.ID("Batch"))).Want(http.StatusConflict, "into itself")
	r.post(path, with(r.selection(made), "groupId", r.ID("Batch"))).Want(http.StatusBadRequest, "only with its ends")
	r.post("/process-groups/root/group", with(r.selection("Log"), "name", " ")).Want(http.StatusBadRequest, "blank")
}

func TestARefusedMoveNamesNothingUnreadable(t *testing.T) {
	r := newRig(t)
	mark := r.ID("Mark")
	r.post("/process-groups/root/group", with(r.selection("Make", "Mark", "Log"), "name", "Line")).Want(http.StatusOK)
	r.denied[control.Component.Read(mark)] = true
	r.post("/process-groups/root/move", with(r.selection("Line"), "groupId", r.ID("Batch"))).Want(http.StatusConflict, "processor "+mark+" is running")
}

func TestInsert(t *testing.T) {
	r := newRig(t)
	queue := r.ID(marked)
	path, success := "/connections/"+queue+"/insert", []string{"success"}
	r.post(path, object{"type": "GenerateFlowFile", "relationships": success}).Want(http.StatusConflict, "takes no input")
	r.post(path, object{"type": "ReplaceText", "relationships": []string{"done"}}).Want(http.StatusBadRequest, "no relationship")
	r.post(path, object{"processorId": r.ID("Mark"), "relationships": success}).Want(http.StatusConflict, "has connections already")
	r.post(path, object{"relationships": success}).Want(http.StatusBadRequest, "either")

	r.change(path, object{"processorId": r.ID("Spare"), "relationships": success}, `Insert processor "Spare" into connection "`+marked+`"`)
	if p := r.Document().Get(r.ID("Spare")).(*flow.Processor); len(p.AutoTerminated) > 0 {
		t.Errorf("Spare still terminates %v", p.AutoTerminated)
	}
	room := []object{{"id": r.ID("Log"), "position": object{"x": 0, "y": 900}}}
	out := r.change(path, object{"type": "UpdateAttribute", "relationships": success, "placements": room}, `Insert UpdateAttribute into connection "Mark -[success]-> Spare"`)
	if at := r.Document().Get(r.ID("Log")).Info().Position; at.Y != 900 {
		t.Errorf("Log is at %v, and has not made room", at)
	}
	r.wantConnections(made, "Mark -[success]-> UpdateAttribute", "UpdateAttribute -[success]-> Spare", "Spare -[success]-> Log")
	r.waitFor(queue, 3)
	r.post("/start", object{"ids": []string{out.ID, r.ID("Spare")}}).Want(http.StatusOK)
	r.waitFor(r.ID("Spare -[success]-> Log"), 3)
}

func TestEnableAndDisable(t *testing.T) {
	r := newRig(t)
	changed := func(path string, names ...string) int {
		return len(apitest.As[wire.Scheduled](r.post(path, r.selection(names...))).Changed)
	}
	r.post("/disable", r.selection("Mark", "Log")).Want(http.StatusConflict, "stop it first")
	if got := []int{changed("/disable", "Log"), changed("/disable", "Log", "Spare"), changed("/enable", "Make", "Log", "Spare")}; !slices.Equal(got, []int{1, 1, 2}) {
		t.Errorf("the calls changed %v components", got)
	}
}

func TestStartingAGroupEnablesItsCacheServer(t *testing.T) {
	r := newRig(t)
	r.Load(`
services:
	Server: {type: MapCacheServer, properties: {Listening Address: 127.0.0.1, Port: 0}}
	Faulty: {type: SetCacheServer, properties: {Port: none}}
	Unused: {type: CSVReader}
processors:
	Alone: {type: GenerateFlowFile, schedule: 1 hour, terminate: success}
	Other: {type: GenerateFlowFile, schedule: 1 hour, terminate: success}
`)
	want := func(running ...string) {
		t.Helper()
		for _, name := range []string{"Server", "Unused", "Alone", "Other"} {
			if c := r.Document().Get(r.ID(name)); flow.MeantToRun(c) != slices.Contains(running, name) {
				t.Errorf("%s is %s, and only %v should run", name, flow.StateOf(c), running)
			}
		}
	}
	r.post("/start", r.selection("Alone")).Want(http.StatusOK)
	want("Alone")
	r.post("/start", object{"ids": []string{r.Document().Get(r.ID("Alone")).Info().GroupID}}).Want(http.StatusOK)
	want("Alone", "Other", "Server")
}

func TestRights(t *testing.T) {
	r := newRig(t)
	log := r.ID("Log")
	r.denied[control.Component.Write(log)] = true
	for path, body := range map[string]object{
		"/process-groups/root/arrange":             {"placements": []object{{"id": log}}},
		"/process-groups/root/delete":              r.selection("Log"),
		"/process-groups/root/held-queues":         r.selection("Log"),
		"/process-groups/root/group":               with(r.selection("Mark"), "name", "G"),
		"/process-groups/root/move":                with(r.selection("Log"), "groupId", r.ID("Batch")),
		"/connections/" + r.ID(marked) + "/insert": {"type": "UpdateAttribute", "relationships": []string{"success"}},
	} {
		r.post(path, body).Want(http.StatusForbidden)
	}
}

func TestProblems(t *testing.T) {
	r := newRig(t)
	paths := func(groupID string) (all []string) {
		for _, p := range apitest.As[wire.FlowProblems](r.Do(http.MethodGet, "/runnel-api/process-groups/"+groupID+"/problems", nil)).Problems {
			all = append(all, p.Path)
		}
		return all
	}
	if root, inner := paths("root"), paths(r.ID("Batch")); !slices.Equal(root, []string{"Spare"}) || len(inner) > 0 {
		t.Errorf("got %v in the root and %v in the empty group", root, inner)
	}
	if r.denied[control.Component.Read(r.ID("Spare"))] = true; len(paths("root")) > 0 {
		t.Error("the problems of what cannot be read are listed")
	}
}
