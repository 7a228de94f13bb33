package core

import (
	"context"
	"errors"
	"slices"

	"runnel.example/runnel/catalog/internal/attrname"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

const (
	stateless = "Do not store state"
	stateful  = "Store state locally"
)

// UpdateAttribute sets and deletes attributes.
var UpdateAttribute = component.Transform("org.apache.nifi.processors.attributes.UpdateAttribute",
	"Sets and deletes attributes, always or by rules, and can carry values from one FlowFile to the next.",
	declareUpdateAttribute).In("nifi-update-attribute-nar")

const updateAttributeDetails = `Every value is worked out from the attributes that the FlowFile came with, so one property cannot see what another sets.
If a value cannot be evaluated, the FlowFile stays in its queue with a penalty. uuid cannot be set; uuid, filename and path cannot be deleted.

### State

With state on, each value that is set is also stored under its attribute's name, and getStateValue reads it for the next FlowFile.
With an initial value of 0, this property named count numbers the FlowFiles from 1:

    ${getStateValue('count'):plus(1)}

State is committed with the FlowFiles, and concurrent tasks take turns, so no number is skipped or given twice, even after a crash.

### Advanced rules

The rules are XML in the processor's annotation data, as NiFi's rule editor saves them:

    <criteria>
      <flowFilePolicy>USE_ORIGINAL</flowFilePolicy>
      <rules>
        <name>large</name>
        <conditions><expression>${fileSize:gt(1048576)}</expression></conditions>
        <actions><attribute>priority</attribute><value>9</value></actions>
      </rules>
    </criteria>

A rule applies if all its conditions hold. Its actions are added to the properties, and override those of the same name.
With USE_ORIGINAL all matching rules apply to the one FlowFile, and later rules override earlier ones.
With USE_CLONE, the default, each matching rule after the first applies to a clone of its own.
An action on the attribute "Delete Attributes Expression" takes the place of that property.`

type updater struct {
	store   *component.Property[string]
	initial *component.Property[string]
	success *component.Relationship

	defaults update
	ruleSet
}

func declareUpdateAttribute(s *component.Spec) component.TransformFunc {
	u := &updater{}
	deletion := component.Expr(s, deleteProperty, component.String,
		"A regular expression. Attributes that the FlowFile came with are deleted if their whole name matches, even if a property sets them.").Optional()
	u.store = component.Prop(s, "Store State", component.OneOf(stateless, stateful),
		"Whether the values that are set are also kept, for getStateValue to read.").Default(stateless)
	u.initial = component.Prop(s, "Stateful Variables Initial Value", component.String,
		"What getStateValue gives for an attribute that has not been set yet. It is needed with state, and may be empty.").Optional()
	component.Prop(s, "Cache Value Lookup Cache Size", component.NonNegativeInt, "Tunes a cache of NiFi's. Leave it at its default.").
		Default("100").Formerly("canonical-value-lookup-cache-size").Unsupported("there is no cache of values to size; remove the property")
	values := component.DynamicExpr(s, "Attribute name", component.String, "Sets the attribute to this value.")
	u.success = s.Relationship("success", "The updated FlowFiles.")
	s.Relationship("set state fail", "Never used, because tasks cannot race for the state. Flows from NiFi connect it.").When(u.stateful)
	s.Writes(matchedRuleAttribute, "The name of the last advanced rule that applied, if any did.")
	s.Stateful("With state on, the last value given to each attribute.", component.Local)
	s.Tags("attributes", "delete", "state", "update", "Expression Language")
	s.Details(updateAttributeDetails)
	s.FreeOfEffects()
	s.Validate(func() error {
		var rulesErr error
		u.ruleSet, rulesErr = parseRules(s)
		errs := []error{rulesErr, attrname.Check(values)}
		if u.stateful() && !u.initial.IsSet() {
			errs = append(errs, u.initial.Invalidf("is required when state is stored"))
		}
		if deletion.IsSet() {
			if err := u.defaults.add(deleteProperty, deletion.Compiled()); err != nil {
				errs = append(errs, deletion.Invalidf("%v", err))
			}
		}
		for _, v := range values.All() {
			errs = append(errs, u.defaults.add(v.Name, v.Value.Compiled()))
		}
		return errors.Join(errs...)
	})
	return u.transform
}

func (u *updater) stateful() bool { return u.store.Get() == stateful }

func (u *updater) transform(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
	view := u.view(f)
	updates := append(make([]*update, 0, 4), &u.defaults)
	for i := range u.rules {
		matches, err := u.rules[i].matches(view)
		if err != nil {
			return nil, err
		}
		if matches {
			updates = append(updates, &u.rules[i].update)
		}
	}
	var cloned []*update
	if u.cloning && len(updates) > 2 {
		updates, cloned = updates[:2], updates[2:]
	}

	// The FlowFile and the state change last, so that all values rest on the same facts.
	own, err := evaluate(make([]attribute, 0, 8), updates, view)
	if err != nil {
		return nil, err
	}
	all := own
	for _, ruleUpdate := range cloned {
		values, err := u.clone(f, ruleUpdate)
		if err != nil {
			return nil, err
		}
		all = append(all, values...)
	}
	if u.stateful() {
		state := f.Session().State(component.Local)
		for _, v := range all {
			if v.name != matchedRuleAttribute {
				state.Set(v.name, v.value)
			}
		}
	}
	return u.success, apply(f, updates, own)
}

// clone sends on a clone with one rule applied, and returns the values that it got.
func (u *updater) clone(f component.FlowFile, ruleUpdate *update) ([]attribute, error) {
	clone, updates := f.Session().Clone(f), []*update{&u.defaults, ruleUpdate}
	values, err := evaluate(nil, updates, u.view(clone))
	if err == nil {
		err = apply(clone, updates, values)
	}
	if err != nil {
		return nil, err
	}
	return values, f.Session().Transfer(clone, u.success)
}

// sets reports whether a property or any rule sets an attribute.
func (u *updater) sets(attribute string) bool {
	_, ok := u.defaults.position[attribute]
	return ok || attribute != matchedRuleAttribute && slices.ContainsFunc(u.rules, func(r rule) bool {
		_, ok := r.update.position[attribute]
		return ok
	})
}

// view is what expressions see of a FlowFile.
func (u *updater) view(f component.FlowFile) expression.Attributes {
	if !u.stateful() {
		return f
	}
	return &stateView{Attributes: f, state: f.Session().State(component.Local), updater: u}
}

// stateView is a FlowFile whose expressions can call getStateValue.
type stateView struct {
	expression.Attributes
	state   component.State
	updater *updater
}

func (v *stateView) StateValue(name string) (string, bool) {
	if value, ok := v.state.Get(name); ok {
		return value, true
	}
	if v.updater.sets(name) {
		return v.updater.initial.Get(), true
	}
	return "", false
}
