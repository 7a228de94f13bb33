package node_test

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store/kv"
)

var login = component.Source("Login", "", func(s *component.Spec) component.SourceFunc {
	component.Prop(s, "Password", component.String, "").Sensitive()
	component.Prop(s, "Vault", component.ServiceOf[int]("Vault"), "").Optional()
	return func(context.Context, component.Emitter) error { return nil }
})

var vault = component.Service("Vault", "", func(*component.Spec) int { return 0 })

const secrets = `
parameters: {pin: {sensitive: true, value: pin-1234}}
services: {Vault: {}}
funnels: {From: {to: To}, To: {}}
processors:
	Literal: {type: Login, state: running, properties: {Password: hunter2}}
	ByParameter: {type: Login, state: running, properties: {Password: "#{pin}"}}
	Plain: {type: GenerateFlowFile, state: running, schedule: 1 day, terminate: success}`

func start(t *testing.T, a control.Authorizer) *apitest.Server {
	s := apitest.Setup{Types: []*component.Type{login, vault}, Authorizer: a}.Start(t)
	s.Load(secrets)
	return s
}

func awaitRunning(s *apitest.Server, names ...string) {
	for _, name := range names {
		s.Eventually(name+" to run", func() bool { return s.Node.Engine.Condition(s.ID(name)).Phase == engine.Running })
	}
}

func TestARestartResumesTheSameFlow(t *testing.T) {
	s := start(t, nil)
	before := s.Document()
	s.Restart()
	for was, is := range flow.Replaced(before, s.Document()) {
		if !flow.Equal(was, is) {
			t.Errorf("%+v came back as %+v", was, is)
		}
	}
	awaitRunning(s, "Literal", "ByParameter", "Plain")
}

func TestSecretsAreEncryptedAndSurviveALostKey(t *testing.T) {
	s := start(t, nil)
	stored, err := os.ReadFile(filepath.Join(s.Node.Store.Dir, "settings.db"))
	s.Must(err)
	printed := fmt.Appendf(nil, "%+v %v", s.Document().Get(s.ID("Literal")), s.Document().Contexts()[0])
	for _, text := range []string{"hunter2", "pin-1234"} {
		if bytes.Contains(stored, []byte(text)) || bytes.Contains(printed, []byte(text)) {
			t.Errorf("%s can be read", text)
		}
	}

	keyFile := filepath.Join(s.Node.Store.Dir, "sensitive.key")
	s.Must(os.Rename(keyFile, keyFile+".lost"))
	s.Restart()
	awaitRunning(s, "Plain")
	for _, name := range []string{"Literal", "ByParameter"} {
		if problems := s.Node.Control.Snapshot().ProblemsOf(s.ID(name)); len(problems) != 1 || !strings.Contains(problems[0].Message, "key that is missing") {
			t.Errorf("%s has the problems %v", name, problems)
		}
	}
	s.Edit(func(doc *flow.Document) *flow.Document { // which stores the locked value again
		moved := flow.Copy(doc.Get(s.ID("Literal")))
		moved.Info().Position = &flow.Point{X: 5}
		return doc.With(moved)
	})

	s.Must(os.Rename(keyFile+".lost", keyFile))
	s.Restart()
	awaitRunning(s, "Literal", "ByParameter")
	if got := s.Document().Get(s.ID("Literal")).(*flow.Processor).Values()["Password"]; got != "hunter2" {
		t.Errorf("the password is %q", got)
	}
}

func TestAStartWarnsOfWhatCannotResume(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	safe := component.Service("Safe", "", func(s *component.Spec) int {
		component.Prop(s, "Code", component.String, "").Sensitive()
		return 0
	})
	s := apitest.Setup{Types: []*component.Type{login, safe}, Log: slog.New(slog.NewTextHandler(file, nil))}.Start(t)
	s.Load(strings.Replace(secrets, "Vault: {}", "Safe: {state: enabled, properties: {Code: x}}", 1))
	restart := func() string {
		s.Restart()
		log, err := os.ReadFile(file.Name())
		s.Must(err)
		return string(log)
	}
	if log := restart(); strings.Contains(log, "WARN") {
		t.Errorf("a sound flow logs %s", log)
	}
	s.Must(os.Remove(filepath.Join(s.Node.Store.Dir, "sensitive.key")))
	log := restart()
	for _, want := range []string{"lacks the key", "sensitive.key values=3", `Safe\" is meant to run`, `Literal\" is meant to run`, `ByParameter\" is meant to run`} {
		if !strings.Contains(log, want) {
			t.Errorf("%q is not in %s", want, log)
		}
	}
}

func queueOne(s *apitest.Server) (connectionID string) {
	for c := range flow.All[*flow.Connection](s.Document()) {
		s.Must(s.Node.Engine.Inject(c.ID, engine.Sample{Content: []byte("a")}))
		connectionID = c.ID
	}
	return connectionID
}

func TestQueuedDataKeepsItsConnection(t *testing.T) {
	s := start(t, nil)
	id := queueOne(s)
	for _, dryRun := range []bool{true, false} {
		_, err := s.Node.Control.Edit(t.Context(), control.Edit{DryRun: dryRun, Change: func(now *control.Snapshot) (*flow.Document, error) {
			return now.Document.Without(id), nil
		}})
		if refusal.Of(err) != refusal.Conflict || !strings.Contains(err.Error(), s.Document().Path(id)) {
			t.Errorf("removing it: %v", err)
		}
	}
	s.Must(s.Node.KV.Update(func(w kv.Writer) error { w.Delete("components", id); return nil }))
	s.Restart()
	if size, _ := s.Node.Data.Queue(id).Size(); size.Count != 1 || !strings.HasPrefix(s.Document().Get(id).Info().Name, "Recovered: ") {
		t.Errorf("%d are queued in %+v", size.Count, s.Document().Get(id))
	}
}

func TestRevisions(t *testing.T) {
	s := start(t, nil)
	id := s.ID("Plain")
	for _, c := range []struct {
		claim control.Claim
		want  refusal.Reason
	}{
		{control.Claim{Version: 0, ClientID: "a"}, refusal.None},
		{control.Claim{Version: 0, ClientID: "b"}, refusal.Invalid},
		{control.Claim{Version: 0, ClientID: "a"}, refusal.None},
		{control.Claim{Version: 2}, refusal.None},
		{control.Claim{Version: 2}, refusal.Invalid},
	} {
		_, err := s.Node.Control.Edit(t.Context(), control.Edit{Claims: map[string]control.Claim{id: c.claim}, Change: control.Unchanged})
		if refusal.Of(err) != c.want {
			t.Errorf("%+v: %v", c.claim, err)
		}
	}
}

// denier refuses one right.
type denier struct{ right control.Access }

func (d *denier) Allows(_ string, _ *flow.Document, a control.Access) bool { return a != d.right }

func TestTheRightsOfAnEditFollowFromWhatItChanges(t *testing.T) {
	d := &denier{}
	s := start(t, d)
	doc := s.Document()
	literal, context := doc.Get(s.ID("Literal")).(*flow.Processor), doc.Contexts()[0]
	with := func(name, value string) *flow.Document {
		p := flow.Copy(literal)
		p.Extension = p.WithProperties(flow.Properties{name: &value})
		return doc.With(p)
	}
	newPin, err := doc.WithParameter("pin", "other")
	s.Must(err)
	rights := []control.Access{
		control.Component.Write(literal.ID), control.Component.Write(doc.Root().ID), control.Component.Read(s.ID("Vault")),
		control.Component.Read(context.ID), control.Component.Write(s.ID("ByParameter")),
	}
	for name, c := range map[string]struct {
		next  *flow.Document
		needs []int
	}{
		"stop":               {doc.With(flow.WithState(literal, flow.Enabled)), nil},
		"remove":             {doc.Without(literal.ID), []int{0, 1}},
		"use a service":      {with("Vault", s.ID("Vault")), []int{0, 2}},
		"use a parameter":    {with("Password", "#{pin}"), []int{0, 3}},
		"change a parameter": {newPin, []int{4}},
	} {
		var needs []int
		for i := range rights {
			d.right = rights[i]
			edit := control.Edit{User: "ann", DryRun: true, Change: func(*control.Snapshot) (*flow.Document, error) { return c.next, nil }}
			if _, err := s.Node.Control.Edit(t.Context(), edit); refusal.Of(err) == refusal.Forbidden {
				needs = append(needs, i)
			}
		}
		if !slices.Equal(needs, c.needs) {
			t.Errorf("%s needs the rights %v, want %v", name, needs, c.needs)
		}
	}
}

// confined refuses every right to one component.
type confined struct{ id string }

func (c *confined) Allows(_ string, _ *flow.Document, a control.Access) bool { return a.ID != c.id }

func TestAClaimNeedsARightThoughNothingChanges(t *testing.T) {
	rights := &confined{}
	s := start(t, rights)
	rights.id = s.ID("Plain")
	_, err := s.Node.Control.Edit(t.Context(), control.Edit{User: "ann", Claims: map[string]control.Claim{rights.id: {}}, Change: control.Unchanged})
	if r := s.Node.Control.Snapshot().Revision(rights.id); refusal.Of(err) != refusal.Forbidden || r.Version != 0 {
		t.Errorf("got %v, and the revision %+v", err, r)
	}
}

func TestGivingAProcessorAnotherServiceNeedsTheRightToChangeIt(t *testing.T) {
	rights := &confined{}
	s := start(t, rights)
	s.Edit(func(doc *flow.Document) *flow.Document {
		p := flow.Copy(doc.Get(s.ID("Literal")).(*flow.Processor))
		p.Extension = p.WithProperties(flow.Properties{"Vault": new("from-a-file")})
		return doc.With(p)
	})
	rights.id = s.ID("Literal")
	own := flow.Copy(s.Document().Get(s.ID("Vault")).(*flow.Service))
	own.ID, own.Name, own.VersionedID = "own", "Own", "from-a-file"
	_, err := s.Node.Control.Edit(t.Context(), control.Edit{User: "ann", Change: func(now *control.Snapshot) (*flow.Document, error) {
		return now.Document.With(own), nil
	}})
	if refusal.Of(err) != refusal.Forbidden {
		t.Errorf("got %v", err)
	}
}
