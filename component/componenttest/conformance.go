package componenttest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"runnel.example/runnel/component"
)

// Conformance checks what every component owes, in a subtest for each type: a
// declaration that is repeatable, documented and consistent, defaults that parse,
// and, where the defaults alone are valid, a start and a stop that leave no
// goroutine behind. It counts goroutines, so it must not run beside parallel tests.
func Conformance(t *testing.T, types ...*component.Type) {
	t.Helper()
	for _, fault := range nameFaults(types) {
		t.Error(fault)
	}
	for _, typ := range types {
		t.Run(typ.Name(), func(t *testing.T) {
			leaks := WatchGoroutines()
			found := declarationFaults(typ)
			for _, fault := range found {
				t.Error(fault)
			}
			if err := leaks(); err != nil {
				t.Fatalf("declaring must have no effects: %v", err)
			}
			if found == nil {
				startAndStop(t, typ)
				if err := leaks(); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

// WatchGoroutines returns a function that reports the goroutines that have been
// started since this call and do not end.
func WatchGoroutines() (leaks func() error) {
	before := goleak.IgnoreCurrent()
	// All regular expressions share one clock for their time limit, which ends by itself.
	clock := goleak.IgnoreAnyFunction("github.com/dlclark/regexp2/v2.runClock")
	return func() error { return goleak.Find(before, clock) }
}

// isServer reports whether a service is reached through a port, and not through a property.
func isServer(d *component.Description) bool {
	return d.Property("Listening Address") != nil && d.Property("Port") != nil
}

func startAndStop(t *testing.T, typ *component.Type) {
	var config component.Config
	if isServer(typ.Describe()) { // it must not take its real port
		config.Properties = map[string]string{"Listening Address": "127.0.0.1", "Port": "0"}
	}
	instance, problems := typ.Configure(config)
	switch d := typ.Describe(); {
	case len(problems) > 0:
	case d.Shape == component.ShapeService:
		if err := instance.Start(t.Context()); err != nil {
			t.Fatal(err)
		}
		if err := instance.Stop(); err != nil {
			t.Error(err)
		}
	case d.Input == component.InputRequired || d.FreeOfEffects: // any other would reach outside at once
		run := New(t, typ)
		run.Drain()
		run.Restart()
		run.Stop()
	}
}

// faults are the rules that a declaration breaks.
type faults []string

func (f *faults) unless(holds bool, format string, args ...any) {
	if !holds {
		*f = append(*f, fmt.Sprintf(format, args...))
	}
}

// claim gives names to an owner, and notes those that are taken.
func (f *faults) claim(owners map[string]string, owner string, names ...string) {
	for _, name := range names {
		f.unless(owners[name] == "", "%s and %s both have the name %q", owners[name], owner, name)
		f.unless(name != "" && name == strings.TrimSpace(name), "%s has a name that is empty or has space around it", owner)
		owners[name] = owner
	}
}

func (f *faults) documented(what, doc string) {
	f.unless(strings.TrimSpace(doc) != "", "%s has no description", what)
}

func nameFaults(types []*component.Type) (f faults) {
	full, short := map[string]string{}, map[string]string{}
	for _, t := range types {
		f.claim(full, t.FullName(), append([]string{t.FullName()}, t.FormerNames()...)...)
		f.claim(short, t.FullName(), t.Name())
		f.unless(t.Name() != t.FullName(), "%s needs a full name, such as com.example.%[1]s", t.Name())
	}
	return f
}

func declarationFaults(t *component.Type) (f faults) {
	d := t.Describe()
	again, _ := t.Configure(component.Config{})
	f.unless(asJSON(d) == asJSON(again.Description), "the declaration differs from one call to the next")
	f.unless(again.Transform != nil || again.Sink != nil || again.Source != nil || again.Listen != nil || again.Service != nil,
		"the declaration returns nil")
	f.documented("the type", d.Summary)

	names := map[string]string{}
	for _, p := range d.Properties {
		f.claim(names, fmt.Sprintf("property %q", p.Name), append([]string{p.Name}, p.Formerly...)...)
		f.property(t, p)
	}
	if d.Dynamic != nil {
		f.documented("the dynamic property", d.Dynamic.Doc)
	}
	clear(names)
	for _, r := range d.Relationships {
		what := fmt.Sprintf("relationship %q", r.Name)
		f.claim(names, what, append([]string{r.Name}, r.FormerNames...)...)
		f.documented(what, r.Doc)
	}
	for _, attribute := range slices.Concat(d.Reads, d.Writes) {
		f.documented(fmt.Sprintf("attribute %q", attribute.Name), attribute.Doc)
	}
	f.unless(d.Shape != component.ShapeService || len(d.Provides) > 0 || isServer(d), "the service names no API with Provides, so no form would offer it")
	if d.State != nil {
		f.documented("the state", d.State.Doc)
		f.unless(len(d.State.Scopes) > 0, "the state has no scope")
	}
	if d.DefaultSchedule != "" {
		_, err := component.ParseDuration(d.DefaultSchedule)
		f.unless(err == nil, "the default schedule: %v", err)
	}
	f.unless(d.Shape != component.ShapeService || d.Relationships == nil, "a service cannot have relationships")
	return f
}

func asJSON(d *component.Description) string {
	text, _ := json.Marshal(d) // it is plain data
	return string(text)
}

func (f *faults) property(t *component.Type, p *component.Descriptor) {
	d, what := t.Describe(), fmt.Sprintf("property %q", p.Name)
	f.documented(what, p.Doc)
	f.unless(!p.Sensitive || p.Default == nil, "%s is sensitive and has a default", what)
	values := map[string]string{}
	for _, choice := range p.Choices {
		f.claim(values, fmt.Sprintf("value %q of %s", choice.Value, what), strings.ToLower(choice.Value))
	}
	for _, dependency := range p.DependsOn {
		other := d.Property(dependency.Property)
		if f.unless(other != nil, "%s depends on %q, which is not a property", what, dependency.Property); other == nil {
			return
		}
		for _, value := range dependency.Values {
			allowed := slices.ContainsFunc(other.Choices, func(c component.Choice) bool { return c.Value == value })
			f.unless(allowed || other.Choices == nil || p.Unsupported != "", "%s depends on %q being %q, which it cannot be", what, other.Name, value)
		}
	}
	if p.Default != nil {
		// A problem elsewhere keeps the Validate hooks, which judge more than one property, from running.
		properties := enabling(d, p, map[string]string{"conformance": "#{no such parameter}"})
		_, problems := t.Configure(component.Config{Properties: properties})
		for _, problem := range problems {
			f.unless(problem.Property != p.Name, "the default of %s is refused: %s", what, problem.Message)
		}
	}
}

// enabling adds to properties what it takes for p to count.
func enabling(d *component.Description, p *component.Descriptor, properties map[string]string) map[string]string {
	for _, dependency := range p.DependsOn {
		other := d.Property(dependency.Property)
		if _, set := properties[dependency.Property]; set || other == nil {
			continue
		}
		if len(dependency.Values) > 0 {
			properties[other.Name] = dependency.Values[0]
		} else if other.Default == nil {
			properties[other.Name] = "set"
		}
		enabling(d, other, properties)
	}
	return properties
}
