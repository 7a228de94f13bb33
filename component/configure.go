package component

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"runnel.example/runnel/expression"
)

// Configure makes an instance and checks its configuration. The instance may be
// started only if there are no problems; its relationships are known either way.
func (t *Type) Configure(config Config) (in *Instance, problems []*Problem) {
	in = t.instantiate()
	defer func() {
		if value := recover(); value != nil {
			problems = append(problems, &Problem{Kind: Invalid, Message: fmt.Sprintf("checking it panicked with a %T", value)})
		}
	}()
	s := in.spec
	if config.Log == nil {
		config.Log = slog.New(slog.DiscardHandler)
	}
	config.Properties = s.migrate(config.Properties)
	s.config = config

	problems = append(s.bindDeclared(), s.bindDynamic()...)
	problems = append(problems, s.settleRelationships()...)
	if len(problems) > 0 {
		return in, problems
	}
	for _, check := range s.validators {
		problems = appendProblems(problems, check())
	}
	for _, problem := range problems {
		problem.Message += s.unsetParameterHint(problem.Property)
	}
	return in, problems
}

// CurrentProperties returns stored properties under today's names and values.
func (t *Type) CurrentProperties(stored map[string]string) map[string]string {
	return t.instantiate().spec.migrate(stored)
}

func (s *Spec) migrate(stored map[string]string) map[string]string {
	properties := make(map[string]string, len(stored))
	maps.Copy(properties, stored)
	for _, d := range s.instance.Description.Properties {
		for _, old := range d.Formerly {
			if value, ok := properties[old]; ok {
				properties[d.Name] = value
				delete(properties, old)
			}
		}
	}
	for _, rewrite := range s.migrations {
		rewrite(properties)
	}
	return properties
}

func (s *Spec) bindDeclared() (problems []*Problem) {
	for _, p := range s.settings {
		d := p.descriptor()
		if !s.applies(d) {
			continue
		}
		if err := s.bindOne(p); err != nil {
			problems = append(problems, problemOf(d, err))
		}
	}
	return problems
}

func (s *Spec) bindOne(p setting) error {
	d := p.descriptor()
	text, ok := s.text(d)
	switch {
	case !ok && d.Required && d.Unsupported == "":
		return &Problem{Kind: Invalid, Message: "is required" + s.unsetParameterHint(d.Name)}
	case !ok:
		return nil
	case d.Unsupported != "" && (d.Default == nil || !strings.EqualFold(*d.Default, text)):
		return NotSupported("%s", d.Unsupported)
	}
	if err := s.checkReferences(text, d.Scope != NoExpressions, d.Sensitive); err != nil {
		return &Problem{Kind: Invalid, Message: err.Error()}
	}
	if d.Sensitive {
		if secret, err := expression.Substitute(text, s.config.Expressions.Parameters); err == nil {
			s.instance.Secrets = append(s.instance.Secrets, secret)
		}
	}
	return p.bind(s, text)
}

func (s *Spec) bindDynamic() (problems []*Problem) {
	description := s.instance.Description
	for _, name := range slices.Sorted(maps.Keys(s.config.Properties)) {
		if description.Property(name) != nil {
			continue
		}
		if s.dynamic == nil {
			known := make([]string, len(description.Properties))
			for i, d := range description.Properties {
				known[i] = d.Name
			}
			message := description.Name + " has no such property" + didYouMean(name, known)
			problems = append(problems, &Problem{Kind: UnknownProperty, Property: name, Message: message})
			continue
		}
		d := *description.Dynamic
		d.Name, d.Required, d.Sensitive = name, true, d.MayBeSensitive && slices.Contains(s.config.SensitiveDynamic, name)
		if err := s.bindOne(s.dynamic.add(&d)); err != nil {
			problems = append(problems, problemOf(&d, err))
		}
	}
	return problems
}

func (s *Spec) settleRelationships() (problems []*Problem) {
	in := s.instance
	for _, r := range in.Description.Relationships {
		if r.present == nil || r.present() {
			in.Relationships = append(in.Relationships, r)
		}
	}
	if s.dynamic != nil {
		declared := in.Relationships
		for _, r := range s.dynamic.relationships() {
			if slices.ContainsFunc(declared, func(other *Relationship) bool { return other.Name == r.Name }) {
				problems = append(problems, &Problem{Kind: Invalid, Property: r.Name, Message: "a relationship of this name exists already"})
				continue
			}
			in.Relationships = append(in.Relationships, r)
		}
	}
	for i, r := range in.Relationships {
		r.Index = i
	}
	if in.Failure != nil && in.Failure.Index < 0 {
		in.Failure = nil
	}
	return problems
}

// text returns what is stored for a property, or its default. A reference to a
// parameter that has no value leaves the property unset.
func (s *Spec) text(d *Descriptor) (string, bool) {
	if text, ok := s.config.Properties[d.Name]; ok && s.unsetParameter(text) == "" {
		return text, true
	}
	if d.Default != nil {
		return *d.Default, true
	}
	return "", false
}

// applies reports whether a property's dependencies hold.
func (s *Spec) applies(d *Descriptor) bool {
	for _, dependency := range d.DependsOn {
		other := s.instance.Description.Property(dependency.Property)
		text, ok := s.text(other)
		if !ok || !s.applies(other) {
			return false
		}
		if resolved, err := expression.Substitute(text, s.config.Expressions.Parameters); err == nil {
			text = resolved
		}
		if other.Scope != NoExpressions && strings.Contains(text, "${") {
			continue // it may come to any value
		}
		matches := func(value string) bool { return strings.EqualFold(value, text) }
		if len(dependency.Values) > 0 && !slices.ContainsFunc(dependency.Values, matches) {
			return false
		}
	}
	return true
}

func (s *Spec) parameter(name string) (expression.Parameter, bool) {
	if s.config.Expressions.Parameters == nil {
		return expression.Parameter{}, false
	}
	return s.config.Expressions.Parameters(name)
}

// soleReference returns the parameter's name if text is one reference and no more.
func soleReference(text string) string {
	names := expression.References(text, false)
	if len(names) == 1 && strings.HasPrefix(text, "#{") && strings.IndexByte(text, '}') == len(text)-1 {
		return names[0]
	}
	return ""
}

func (s *Spec) unsetParameter(text string) string {
	name := soleReference(text)
	if parameter, ok := s.parameter(name); ok && parameter.Unset {
		return name
	}
	return ""
}

func (s *Spec) unsetParameterHint(property string) string {
	if name := s.unsetParameter(s.config.Properties[property]); name != "" {
		return fmt.Sprintf(", and the parameter %q has no value", name)
	}
	return ""
}

// checkReferences keeps secrets where they are guarded: a sensitive parameter
// goes only into a sensitive property, as its whole value.
func (s *Spec) checkReferences(text string, expressions, sensitive bool) error {
	for _, name := range expression.References(text, expressions) {
		parameter, ok := s.parameter(name)
		switch {
		case !ok:
			return fmt.Errorf("no parameter %q in this group's parameter context%s", name, didYouMean(name, s.config.ParameterNames))
		case parameter.Sensitive && !sensitive:
			return fmt.Errorf("the sensitive parameter %q can be used only in a sensitive property", name)
		case sensitive && !parameter.Sensitive:
			return fmt.Errorf("is sensitive, and the parameter %q is not", name)
		case sensitive && soleReference(text) == "":
			return fmt.Errorf("the reference to the sensitive parameter %q must be the whole value", name)
		}
	}
	return nil
}

// problemOf attributes an error to a property. Parsers quote what they refuse,
// so their words are withheld for a sensitive one.
func problemOf(d *Descriptor, err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return &Problem{Kind: problem.Kind, Property: d.Name, Message: problem.Message}
	}
	message := err.Error()
	if d.Sensitive {
		message = "the value is not a valid " + d.Kind
	}
	return &Problem{Kind: Invalid, Property: d.Name, Message: message}
}

func appendProblems(problems []*Problem, err error) []*Problem {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			problems = appendProblems(problems, each)
		}
		return problems
	}
	if problem, ok := errors.AsType[*Problem](err); ok {
		return append(problems, problem)
	}
	if err != nil {
		return append(problems, &Problem{Kind: Invalid, Message: err.Error()})
	}
	return problems
}
