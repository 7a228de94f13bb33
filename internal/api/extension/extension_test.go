package extension_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/secret"
)

type safe struct{ open bool }

var vault = component.Service("test.Vault", "", func(s *component.Spec) *safe {
	v := new(safe)
	s.Provides("test.Safe")
	s.OnStart(func(context.Context) error { v.open = true; return nil })
	return v
})

var clock = component.Service("test.Clock", "", func(*component.Spec) int { return 0 })

// login remembers as many entries as it is told to, and verifies in every way that a step can end.
var login = component.Source("test.Login", "", func(s *component.Spec) component.SourceFunc {
	host := component.Expr(s, "Host", component.NonEmpty, "").Default("${host}").Formerly("server")
	password := component.Prop(s, "Password", component.String, "").Sensitive().Optional().Formerly("pass")
	keeper := component.Prop(s, "Vault", component.ServiceOf[*safe]("test.Safe"), "").Optional()
	entries := component.Prop(s, "Entries", component.Int, "").Default("0")
	component.DynamicExpr(s, "Header", component.String, "").MayBeSensitive()
	out := s.Relationship("out", "").AutoTerminated()
	s.Stateful("What it saw.", component.Local, component.Cluster)
	s.Verify("Log in", func(_ context.Context, attributes expression.Attributes) (string, error) {
		name, err := host.Eval(attributes)
		return name + " took " + password.Get(), err
	})
	s.Verify("Open the vault", func(context.Context, expression.Attributes) (string, error) {
		if !keeper.IsSet() {
			return "", component.Skip("no vault")
		}
		return fmt.Sprint(keeper.Get().open), nil
	})
	s.Verify("Misbehave", func(ctx context.Context, attributes expression.Attributes) (string, error) {
		switch how, _ := attributes.Lookup("misbehave"); how {
		case "panic":
			panic(password.Get())
		case "hang":
			<-ctx.Done()
		}
		return "", errors.New("refused " + password.Get())
	})
	return func(_ context.Context, e component.Emitter) error {
		return e.Emit(out, func(f component.FlowFile) error {
			for i := range entries.Get() {
				f.Session().State([]component.Scope{component.Local, component.Cluster}[i%2]).Set(fmt.Sprintf("%05d", i), "seen")
			}
			return nil
		})
	}
})

// denials has, by user, the names of the components that they have no right to.
type denials map[string][]string

func (d denials) Allows(user string, doc *flow.Document, a control.Access) bool {
	if c := doc.Get(a.ID); c != nil && slices.Contains(d[user], c.Info().Name) {
		return false
	}
	return user != "reader" || !a.Write
}

func start(t *testing.T, yaml string) *apitest.Server {
	s := apitest.Setup{
		Routes: []func(*rest.Router, *node.Node){extension.Register}, Types: []*component.Type{login, vault, clock},
		Authorizer: denials{"guest": {"Vault", "Secrets"}},
	}.Start(t)
	s.Load(yaml)
	return s
}

func view(s *apitest.Server) resource.View {
	return resource.View{Snapshot: s.Node.Control.Snapshot(), Node: s.Node, User: s.User}
}

func get(s *apitest.Server, name string) flow.Configurable {
	return s.Document().Get(s.ID(name)).(flow.Configurable)
}

func setState(s *apitest.Server, name string, state flow.State) {
	s.Edit(func(d *flow.Document) *flow.Document { return d.With(flow.WithState(get(s, name), state)) })
}

type changes = map[string]*string

func configure(s *apitest.Server, name string, properties changes, sensitive ...string) error {
	c := flow.Copy(get(s, name))
	config, err := extension.Configure(s.Node.Control.Snapshot(), c, properties, sensitive, nil)
	if err == nil {
		*c.Config() = config
		s.Edit(func(d *flow.Document) *flow.Document { return d.With(c) })
	}
	return err
}

func wantShown(s *apitest.Server, name, want string) {
	s.Helper()
	values, _ := extension.Properties(view(s), get(s, name))
	var got []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if values[name] != nil {
			got = append(got, name+"="+*values[name])
		}
	}
	if strings.Join(got, " ") != want {
		s.Errorf("got %q, want %q", strings.Join(got, " "), want)
	}
}

func TestOlderNamesNeitherShowNorShadow(t *testing.T) {
	s := start(t, `processors: {A: {type: Login}}`)
	s.Edit(func(d *flow.Document) *flow.Document {
		c := flow.Copy(get(s, "A"))
		c.Config().Properties = flow.Properties{"server": new("old"), "pass": new("hunter2")}
		return d.With(c)
	})
	wantShown(s, "A", "Entries=0 Host=old Password=********")

	stored := get(s, "A")
	everything, _ := extension.Properties(view(s), stored)
	if s.Must(configure(s, "A", everything)); get(s, "A") != stored {
		t.Error("sending back what was read changed the processor")
	}
	s.Must(configure(s, "A", changes{"Host": new("new"), "Password": new(secret.Mask)}))
	if got := get(s, "A").Config().Values(); !maps.Equal(got, map[string]string{"Host": "new", "Password": "hunter2"}) {
		t.Errorf("got %v", got)
	}
	s.Must(configure(s, "A", changes{"server": new("newer"), "Password": nil}))
	wantShown(s, "A", "Entries=0 Host=newer")
}

func TestUpdatesFollowAModel(t *testing.T) {
	s := start(t, `processors: {A: {type: Login}}`)
	random := rand.New(rand.NewPCG(1, 2))
	model, sensitive := map[string]string{}, map[string]bool{"Password": true}
	for i := range 150 {
		name := []string{"Password", "a", "b"}[random.IntN(3)]
		value := []*string{nil, new(secret.Mask), new(fmt.Sprint("text", i))}[random.IntN(3)]
		var marks []string
		if random.IntN(4) == 0 {
			marks = []string{name}
		}
		s.Must(configure(s, "A", changes{name: value}, marks...))
		switch {
		case value == nil:
			delete(model, name)
			sensitive[name] = name == "Password"
		case *value != secret.Mask || !sensitive[name]:
			model[name], sensitive[name] = *value, sensitive[name] || marks != nil
		}
		shown, descriptors := extension.Properties(view(s), get(s, "A"))
		if got := get(s, "A").Config().Values(); !maps.Equal(got, model) {
			t.Fatalf("step %d: got %v, want %v", i, got, model)
		}
		for name, value := range model {
			if sensitive[name] {
				value = secret.Mask
			}
			if *shown[name] != value || descriptors[name].Sensitive != sensitive[name] || get(s, "A").Config().Secrets[name].IsSet() != sensitive[name] {
				t.Fatalf("step %d: %s shows as %q, %+v", i, name, *shown[name], descriptors[name])
			}
		}
	}
}

func TestBadUpdatesAreRefused(t *testing.T) {
	s := start(t, `processors: {A: {type: Login}, B: {type: UpdateAttribute}}`)
	many := changes{}
	for i := range extension.MaxProperties + 1 {
		many[fmt.Sprint(i)] = new("")
	}
	for want, err := range map[string]error{
		"whole value":          configure(s, "A", changes{"Password": new("hunter#{pin}")}),
		`"token" is a sens`:    configure(s, "A", changes{"token": new("#{hunter}#{pin}")}, "token"),
		"no sensitive dynamic": configure(s, "B", changes{"token": new("hunter2")}, "token"),
		"needs a name":         configure(s, "A", changes{"": new("x")}),
		"1024 bytes":           configure(s, "A", changes{strings.Repeat("n", 2000): new("x")}),
		"8 MB":                 configure(s, "A", changes{"Host": new(strings.Repeat("x", 9<<20))}),
		"at most 10000":        configure(s, "A", many),
	} {
		if refusal.Of(err) != refusal.Invalid || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAGhostKeepsItsConfigurationAndItsSecrets(t *testing.T) {
	s := start(t, `processors: {A: {type: com.example.Gone, properties: {Topic: orders}}}`)
	s.Edit(func(d *flow.Document) *flow.Document {
		c := flow.Copy(get(s, "A"))
		c.Config().Secrets = map[string]secret.Value{"Key": secret.New("hunter2")}
		return d.With(c)
	})
	s.Must(configure(s, "A", changes{"Key": new("hunter3")}))
	wantShown(s, "A", "Key=******** Topic=orders")
	if status, problems := extension.Validation(view(s), s.ID("A")); status != extension.Invalid || !strings.Contains(problems[0], "no type com.example.Gone") {
		t.Error(status, problems)
	}
}

func TestValidationNamesItsSubjects(t *testing.T) {
	s := start(t, `
parameters: {which: nothing}
services: {Vault: {}}
processors: {A: {type: Login, properties: {Vault: Vault}}, B: {type: GetFile}}`)
	_, problems := extension.Validation(view(s), s.ID("B"))
	if len(problems) != 2 || problems[0] != "'Input Directory' is invalid because Input Directory is required" ||
		!strings.HasPrefix(problems[1], "'Relationship success' is invalid because ") {
		t.Error(problems)
	}
	s.Edit(func(d *flow.Document) *flow.Document {
		d, err := d.WithParameter("which", s.ID("Vault"))
		s.Must(err)
		return d
	})
	s.Must(configure(s, "A", changes{"Vault": new("#{which}")}))
	setState(s, "Vault", flow.Disabled)
	if got := extension.Affected(view(s), s.ID("A")).Component; got.State != "STOPPED" ||
		!slices.Equal(got.ValidationErrors, []string{`'Vault' is invalid because the controller service "Vault" is disabled`}) {
		t.Errorf("%+v", got)
	}
	setState(s, "Vault", flow.Enabled)
	if status, problems := extension.Validation(view(s), s.ID("A")); status != extension.Valid {
		t.Error(problems)
	}
	if s.User = "guest"; extension.Affected(view(s), s.ID("Vault")).Component != nil {
		t.Error("a guest sees the vault")
	}
}

func TestDescriptorsOfferTheServicesInScope(t *testing.T) {
	s := start(t, `
services: {Vault: {}, Clock: {}}
groups:
	Here: {services: {Near: {type: Vault}}, processors: {A: {type: Login}}}
	There: {services: {Far: {type: Vault}}}`)
	path := "/nifi-api/processors/" + s.ID("A") + "/descriptors"
	offered := func() (names []string) {
		for _, choice := range apitest.As[wire.PropertyDescriptorEntity](s.Do("GET", path+"?propertyName=Vault", nil)).PropertyDescriptor.AllowableValues {
			names = append(names, choice.AllowableValue.DisplayName)
		}
		return names
	}
	if got := offered(); !slices.Equal(got, []string{"Near", "Vault"}) {
		t.Error(got)
	}
	s.Do("GET", path+"?propertyName=x&sensitive=true", nil).Want(200, `"sensitive":true,"dynamic":true,"supportsEl":true`)
	s.Do("GET", path+"?propertyName=Host&sensitive=true", nil).Want(200, `"sensitive":false,"dynamic":false`)
	s.Do("GET", path, nil).Want(400, "propertyName")
	s.Do("GET", "/nifi-api/controller-services/"+s.ID("A")+"/descriptors?propertyName=x", nil).Want(404)
	if s.User = "guest"; !slices.Contains(offered(), s.ID("Vault")) || slices.Contains(offered(), "Vault") {
		t.Error(offered())
	}
}

func TestStateIsListedAndClearedForGood(t *testing.T) {
	s := start(t, `processors: {A: {type: Login, state: running, schedule: 1 day, properties: {Entries: 6000}}}`)
	path := "/nifi-api/processors/" + s.ID("A") + "/state"
	state := func() *wire.StateMap {
		return apitest.As[wire.ComponentStateEntity](s.Do("GET", path, nil)).ComponentState.LocalState
	}
	s.Eventually("the state", func() bool { return state().TotalEntryCount == 6000 })
	if got := state().State; len(got) != extension.MaxStateEntries || got[1] != (wire.StateEntry{Key: "00001", Value: "seen"}) {
		t.Error(len(got), got[1])
	}
	removals, key := "/runnel-api/processors/"+s.ID("A")+"/state/removals", wire.StateKey{Key: new("00001")}
	s.Do("POST", path+"/clear-requests", nil).Want(409, "not stopped")
	s.Do("POST", removals, key).Want(409, "not stopped")
	setState(s, "A", flow.Enabled)
	s.Eventually("the stop", func() bool { return s.Node.Engine.Condition(s.ID("A")).Phase == engine.Stopped })
	s.Do("POST", path+"/clear-requests", wire.ComponentStateEntity{ComponentState: &wire.ComponentState{LocalState: state()}}).Want(409, "as a whole")
	s.User = "reader"
	s.Do("GET", path, nil).Want(403)
	s.Do("POST", path+"/clear-requests", nil).Want(403)
	s.Do("POST", removals, key).Want(403)
	s.User = "admin"
	s.Do("POST", removals, wire.StateKey{}).Want(400, "needs a key")
	s.Do("POST", removals, key).Want(200, `"totalEntryCount":5999`, `"value":"seen"},{"key":"00002"`)
	s.Do("POST", path+"/clear-requests", nil).Want(200, `"totalEntryCount":0,"state":[]`)
	if s.Restart(); state().TotalEntryCount != 0 {
		t.Error("the state came back")
	}
}
