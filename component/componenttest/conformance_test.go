package componenttest

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"runnel.example/runnel/component"
)

func declaring(name string, declare func(*component.Spec)) *component.Type {
	return component.Transform(name, "Does nothing.", func(s *component.Spec) component.TransformFunc {
		success := s.Relationship("success", "Everything.")
		declare(s)
		return func(context.Context, component.FlowFile) (*component.Relationship, error) { return success, nil }
	})
}

func TestConformanceAcceptsASoundType(t *testing.T) {
	starts := 0
	Conformance(t, declaring("com.example.Sound", func(s *component.Spec) {
		mode := component.Prop(s, "Mode", component.OneOf("fast", "slow"), "How.").Default("fast")
		component.Prop(s, "Pause", component.Duration, "How long.").Default("1 sec").When(mode, "slow")
		s.OnStart(func(context.Context) error { starts++; return nil })
	}))
	if starts != 2 {
		t.Errorf("started %d times, want 2", starts)
	}
}

func TestConformanceFindsFaults(t *testing.T) {
	calls := 0
	for want, declare := range map[string]func(*component.Spec){
		"differs from one call": func(s *component.Spec) { calls++; s.Tags(fmt.Sprint(calls)) },
		"has no description":    func(s *component.Spec) { component.Prop(s, "A", component.String, "") },
		`both have the name "success"`: func(s *component.Spec) {
			s.Relationship("done", "Done.").Formerly("success")
		},
		`both have the name "A"`: func(s *component.Spec) {
			component.Prop(s, "A", component.String, "A.")
			component.Prop(s, "B", component.String, "B.").Formerly("A")
		},
		"sensitive and has a default": func(s *component.Spec) {
			component.Prop(s, "A", component.String, "A.").Sensitive().Default("x")
		},
		"which it cannot be": func(s *component.Spec) {
			component.Prop(s, "B", component.String, "B.").When(component.Prop(s, "A", component.Bool, "A."), "yes")
		},
		`the default of property "B" is refused`: func(s *component.Spec) {
			off := component.Prop(s, "A", component.Bool, "A.").Default("false")
			component.Prop(s, "B", component.Int, "B.").Default("many").When(off, "true")
		},
		"the state has no scope": func(s *component.Spec) { s.Stateful("Things.") },
		"the default schedule":   func(s *component.Spec) { s.DefaultSchedule("often") },
	} {
		if found := declarationFaults(declaring("com.example.Faulty", declare)); len(found) != 1 || !strings.Contains(found[0], want) {
			t.Errorf("want one fault with %q, got %q", want, found)
		}
	}
	plain := func(*component.Spec) {}
	if found := nameFaults([]*component.Type{declaring("com.example.A", plain), declaring("org.example.A", plain)}); len(found) != 1 {
		t.Errorf("want one fault for a shared short name, got %q", found)
	}
}
