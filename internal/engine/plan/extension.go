package plan

import (
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/flow"
)

// checkLimit bounds the expressions that checking one component evaluates, since
// no other edit can be made meanwhile.
const checkLimit = 5 * time.Second

// Extension is what planned processors and services share.
type Extension struct {
	// Type is nil if the catalog lacks it.
	Type *component.Type
	// Checked is an instance that shows what the configuration declares. It is
	// never started, and nil for an unknown type.
	Checked *component.Instance
	// Services are those that its properties refer to, by the text of the reference.
	Services map[string]*Service
	// Parameters are those that it reads. If one changes, it must restart.
	Parameters map[string]expression.Parameter
	// Configured means that its properties have no problems, whatever its wiring and schedule have.
	Configured bool
	// Problems are those of its type and properties alone.
	Problems []Problem

	config component.Config
}

// Service is a planned controller service.
type Service struct {
	*flow.Service
	Extension
	checking bool
}

// Runtime is what a started component is given beyond its configuration.
type Runtime struct {
	Log        *slog.Logger
	Scheduled  bool
	ScratchDir string
	NewBin     func() component.Bin
	NewLine    func(pressing bool) component.Line
	Wake       func()
	Stateless  bool
	Stopping   <-chan struct{}
	Service    func(*Service) *component.Instance
	// Trial is set for a preview.
	Trial *expression.Trial
}

// Instantiate returns a new instance to start. It can fail where the plan did
// not, if the machine has changed since.
func (e *Extension) Instantiate(rt Runtime) (*component.Instance, error) {
	config := e.config
	config.Log, config.Scheduled, config.NewBin = rt.Log, rt.Scheduled, rt.NewBin
	config.NewLine, config.Wake, config.Stateless = rt.NewLine, rt.Wake, rt.Stateless
	config.Stopping = rt.Stopping
	config.Expressions.Trial, config.ScratchDir = rt.Trial, rt.ScratchDir
	config.Services = func(ref string) (*component.Instance, error) {
		if service := e.Services[ref]; service != nil {
			return rt.Service(service), nil
		}
		return nil, fmt.Errorf("no controller service %q", ref)
	}
	instance, problems := e.Type.Configure(config)
	if len(problems) > 0 {
		return nil, problems[0]
	}
	return instance, nil
}

// AllServices returns the services that it uses, directly or not, each after
// those that it uses itself.
func (e *Extension) AllServices() (all []*Service) {
	for _, ref := range slices.Sorted(maps.Keys(e.Services)) {
		service := e.Services[ref]
		for _, each := range append(service.AllServices(), service) {
			if !slices.Contains(all, each) {
				all = append(all, each)
			}
		}
	}
	return all
}

func (p *Plan) service(c *flow.Service) *Service {
	if s := p.Services.Get(c.ID); s != nil {
		return s
	}
	s := &Service{Service: c, checking: true}
	p.Services = p.Services.With(c.ID, s)
	p.configure(c, &s.Extension)
	s.checking = false
	return s
}

func (p *Plan) configure(c flow.Configurable, e *Extension) {
	meta, stored := c.Info(), c.Config()
	defer func() { e.Problems = slices.Clip(p.ProblemsOf(meta.ID)) }()
	found := p.Catalog.find(c.Kind(), stored.Type)
	if found == nil {
		p.report(c, component.UnknownType, "Runnel has no type %s%s", stored.Type, p.Catalog.hint(c.Kind(), stored.Type))
		return
	}
	scope := p.scopeOf(meta.GroupID)
	e.Type, e.Services, e.Parameters = found.Type, map[string]*Service{}, map[string]expression.Parameter{}
	e.config = component.Config{
		ID: meta.ID, Name: meta.Name, Properties: stored.Values(), AnnotationData: stored.AnnotationData,
		ParameterNames: scope.names, Expressions: expression.Options{Environment: Environment, Parameters: scope.lookup},
	}
	for name, value := range e.config.Properties {
		p.noteParameters(c, e, value)
		if stored.Descriptors[name].Sensitive {
			e.config.SensitiveDynamic = append(e.config.SensitiveDynamic, name)
		}
	}
	p.noteParameters(c, e, stored.AnnotationData)

	config := e.config
	config.Services = func(ref string) (*component.Instance, error) {
		p.noteUse(meta.ID, usesService, ref)
		return p.resolveService(meta.GroupID, ref, e)
	}
	var problems []*component.Problem
	deadline := time.Now().Add(checkLimit)
	config.Expressions.Trial = &expression.Trial{Check: func() error {
		if !deadline.IsZero() && time.Now().After(deadline) {
			return fmt.Errorf("it took longer than the limit of %v", checkLimit)
		}
		return nil
	}}
	e.Checked, problems = e.Type.Configure(config)
	deadline = time.Time{} // a service is asked again when its users are checked
	if p.reportLocked(c, e) {
		return // the other problems follow from the missing values
	}
	e.Configured = len(problems) == 0
	for _, problem := range problems {
		p.record(c, Problem{Kind: problem.Kind, Property: problem.Property, Message: problem.Error()})
	}
}

func (p *Plan) reportLocked(c flow.Configurable, e *Extension) (found bool) {
	const why = "was stored under a key that is missing; add that key to the key file and restart, or enter the value again"
	for _, name := range slices.Sorted(maps.Keys(c.Config().Secrets)) {
		if c.Config().Secrets[name].Locked() {
			found = true
			p.record(c, Problem{Kind: component.Invalid, Property: name, Message: fmt.Sprintf("the value of %q %s", name, why)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.Parameters)) {
		if p.scopeOf(c.Info().GroupID).locked[name] {
			found = true
			p.report(c, component.Invalid, "the parameter %q %s", name, why)
		}
	}
	return found
}

func (p *Plan) noteParameters(c flow.Component, e *Extension, text string) {
	if !strings.Contains(text, "#{") {
		return
	}
	for _, name := range append(expression.References(text, true), expression.References(text, false)...) {
		e.Parameters[name] = p.scopeOf(c.Info().GroupID).parameters[name]
		p.noteUse(c.Info().ID, usesParameter, name)
	}
}

func (p *Plan) resolveService(groupID, ref string, user *Extension) (*component.Instance, error) {
	c := p.Document.Service(groupID, ref)
	if c == nil {
		return nil, p.missingService(groupID, ref)
	}
	s := p.service(c)
	if s.checking {
		return nil, fmt.Errorf("the controller service %q refers back to this one", c.Name)
	}
	user.Services[ref] = s
	switch {
	case s.Checked == nil:
		return nil, &component.Problem{Kind: component.UnknownType, Message: fmt.Sprintf("the controller service %q is of an unknown type", c.Name)}
	case !p.Valid(c.ID):
		return nil, fmt.Errorf("the controller service %q is not valid", c.Name)
	}
	return s.Checked, nil
}

func (p *Plan) missingService(groupID, ref string) error {
	for _, external := range p.Document.Header().ExternalServices {
		if external.ID == ref {
			return fmt.Errorf("the controller service %q is not in this file; download the flow with its external services", external.Name)
		}
	}
	var names []string
	for service := range p.Document.VisibleServices(groupID) {
		names = append(names, service.Name)
	}
	return fmt.Errorf("no controller service %q in this group or above it%s", ref, flow.Hint(ref, names))
}

// Secrets returns the sensitive values of a valid component and of its services.
func (e *Extension) Secrets() component.Secrets {
	secrets := append(component.Secrets{}, e.Checked.Secrets...)
	for _, s := range e.AllServices() {
		secrets = append(secrets, s.Checked.Secrets...)
	}
	return secrets
}
