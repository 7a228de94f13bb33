package plan

import (
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/flow"
)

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
	Log       *slog.Logger
	Scheduled bool
	NewBin    func() component.Bin
	Service   func(*Service) *component.Instance
}

// Instantiate returns a new instance to start. It can fail where the plan did
// not, if the machine has changed since.
func (e *Extension) Instantiate(rt Runtime) (*component.Instance, error) {
	config := e.config
	config.Log, config.Scheduled, config.NewBin = rt.Log, rt.Scheduled, rt.NewBin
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
	if s := p.Services[c.ID]; s != nil {
		return s
	}
	s := &Service{Service: c, checking: true}
	p.Services[c.ID] = s
	p.configure(c, &s.Extension)
	s.checking = false
	return s
}

func (p *Plan) configure(c flow.Configurable, e *Extension) {
	meta, stored := c.Info(), c.Config()
	found := p.catalog.find(c.Kind(), stored.Type)
	if found == nil {
		p.report(c, component.UnknownType, "Runnel has no type %s%s", stored.Type, p.catalog.hint(c.Kind(), stored.Type))
		return
	}
	scope := p.scopeOf(meta.GroupID)
	e.Type, e.Services, e.Parameters = found.Type, map[string]*Service{}, map[string]expression.Parameter{}
	e.config = component.Config{
		ID: meta.ID, Name: meta.Name, Properties: map[string]string{}, AnnotationData: stored.AnnotationData,
		ParameterNames: scope.names, Expressions: expression.Options{Environment: Environment, Parameters: scope.lookup},
	}
	for name, value := range stored.Properties {
		if value != nil {
			e.config.Properties[name] = *value
			e.noteParameters(*value, scope)
		}
		if stored.Descriptors[name].Sensitive {
			e.config.SensitiveDynamic = append(e.config.SensitiveDynamic, name)
		}
	}
	e.noteParameters(stored.AnnotationData, scope)

	config := e.config
	config.Services = func(ref string) (*component.Instance, error) { return p.resolveService(meta.GroupID, ref, e) }
	var problems []*component.Problem
	e.Checked, problems = e.Type.Configure(config)
	for _, problem := range problems {
		p.report(c, problem.Kind, "%s", problem.Error())
	}
}

func (s *scope) lookup(name string) (expression.Parameter, bool) {
	parameter, ok := s.parameters[name]
	return parameter, ok
}

func (e *Extension) noteParameters(text string, s *scope) {
	for _, name := range append(expression.References(text, true), expression.References(text, false)...) {
		e.Parameters[name] = s.parameters[name]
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
