package core

import (
	"fmt"
	"net/url"
	"slices"
	"sync/atomic"

	"runnel.example/runnel/catalog/internal/attrname"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// deleteProperty also names the action by which a rule deletes attributes.
const deleteProperty = "Delete Attributes Expression"

// update is what UpdateAttribute's properties, or one rule, do to a FlowFile.
type update struct {
	actions  []action
	position map[string]int // of each attribute in actions
	deletion *deletion
}

type action struct {
	attribute string
	value     *expression.Expr
}

// add adds an action, in place of any other on the same attribute.
func (u *update) add(attribute string, value *expression.Expr) error {
	if attribute == deleteProperty {
		u.deletion = &deletion{source: value}
		if _, literal := value.Literal(); literal {
			_, err := u.deletion.pattern(nil)
			return err
		}
		return nil
	}
	if i, ok := u.position[attribute]; ok {
		u.actions[i].value = value
		return nil
	}
	if u.position == nil {
		u.position = map[string]int{}
	}
	u.position[attribute], u.actions = len(u.actions), append(u.actions, action{attribute, value})
	return nil
}

// evaluate appends the values that some updates give. The last update to name an
// attribute wins, and the actions that it overrides are not evaluated.
func evaluate(values []attribute, updates []*update, view expression.Attributes) ([]attribute, error) {
	for i, u := range updates {
		for _, a := range u.actions {
			if overridden(a.attribute, updates[i+1:]) {
				continue
			}
			value, err := a.value.Eval(view)
			if err != nil {
				return nil, fmt.Errorf("the value for %q: %w", a.attribute, err)
			}
			values = append(values, attribute{a.attribute, value})
		}
	}
	return values, nil
}

func overridden(attribute string, later []*update) bool {
	for _, u := range later {
		if _, ok := u.position[attribute]; ok {
			return true
		}
	}
	return false
}

// apply sets the values, and then deletes what the FlowFile had before and the
// last deletion among the updates matches.
func apply(f component.FlowFile, updates []*update, values []attribute) (err error) {
	var doomed []string
	for i := len(updates) - 1; i >= 0; i-- {
		if d := updates[i].deletion; d != nil {
			if doomed, err = d.matching(f); err != nil {
				return fmt.Errorf("%s: %w", deleteProperty, err)
			}
			break
		}
	}
	for _, v := range values {
		if _, deleted := slices.BinarySearch(doomed, v.name); deleted {
			continue
		}
		f.Set(v.name, v.value)
		if v.name == "alternate.identifier" {
			reportAlternateIdentifier(f, v.value)
		}
	}
	for _, name := range doomed {
		f.Remove(name)
	}
	return nil
}

func reportAlternateIdentifier(f component.FlowFile, identifier string) {
	if uri, err := url.Parse(identifier); err == nil && uri.Scheme != "" {
		if uri.User != nil {
			identifier = uri.Redacted()
		}
		f.Report(component.Event{Type: component.AddInfo, URI: identifier})
	}
}

// deletion is a regular expression that may differ for each FlowFile.
type deletion struct {
	source *expression.Expr
	latest atomic.Pointer[attrname.Pattern]
}

func (d *deletion) pattern(f expression.Attributes) (*attrname.Pattern, error) {
	text, err := d.source.Eval(f)
	if err != nil {
		return nil, err
	}
	pattern := d.latest.Load()
	if pattern == nil || pattern.String() != text {
		if pattern, err = attrname.Compile(text); err != nil {
			return nil, err
		}
		d.latest.Store(pattern)
	}
	return pattern, nil
}

// matching returns the names of the attributes to delete, in order.
func (d *deletion) matching(f component.FlowFile) (names []string, _ error) {
	pattern, err := d.pattern(f)
	if err != nil {
		return nil, err
	}
	for name := range f.All() {
		matches, err := pattern.Matches(name)
		if err != nil {
			return nil, err
		}
		if matches {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, nil
}
