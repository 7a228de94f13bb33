package core

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/xmltext"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// matchedRuleAttribute names the last rule that applied. It is never kept in state.
const matchedRuleAttribute = "UpdateAttribute.matchedRule"

// ruleSet is UpdateAttribute's advanced rules.
type ruleSet struct {
	rules []rule
	// cloning gives each matching rule a FlowFile of its own.
	cloning bool
}

type rule struct {
	name       string
	conditions []*expression.Expr
	update     update
}

// savedText returns the text of an element's last child of a name, and whether it has one.
func savedText(parent *xmltext.Node, name string) (text string, found bool) {
	for child := range parent.Elements(name) {
		text, found = child.Content(), true
	}
	return text, found
}

// parseRules reads the rules from the annotation data, in the XML that NiFi's rule editor saves.
func parseRules(s *component.Spec) (set ruleSet, err error) {
	text := strings.TrimSpace(strings.TrimPrefix(s.AnnotationData(), "\ufeff"))
	if text == "" {
		return set, nil
	}
	// The byte order mark says that this is UTF-8 by now, whatever it declares.
	document, err := xmltext.Parse(strings.NewReader("\ufeff"+text), 0)
	if err != nil {
		return set, fmt.Errorf("the advanced rules cannot be read: %w", err)
	}
	policy, _ := savedText(document.Root(), "flowFilePolicy")
	switch policy = strings.TrimSpace(policy); policy {
	case "", "USE_CLONE":
		set.cloning = true
	case "USE_ORIGINAL":
	default:
		return set, fmt.Errorf("the advanced rules have the flowFilePolicy %q, which is neither USE_CLONE nor USE_ORIGINAL", policy)
	}
	for i, saved := range slices.Collect(document.Root().Elements("rules")) {
		name, _ := savedText(saved, "name")
		if strings.TrimSpace(name) == "" {
			err = errors.Join(err, fmt.Errorf("advanced rule number %d has no name", i+1))
			continue
		}
		r, ruleErr := compileRule(s, name, saved)
		if ruleErr != nil {
			err = errors.Join(err, fmt.Errorf("advanced rule %q: %w", name, ruleErr))
		}
		set.rules = append(set.rules, r)
	}
	return set, err
}

func compileRule(s *component.Spec, ruleName string, saved *xmltext.Node) (r rule, _ error) {
	conditions, actions := slices.Collect(saved.Elements("conditions")), slices.Collect(saved.Elements("actions"))
	if len(conditions) == 0 || len(actions) == 0 {
		return r, errors.New("needs at least one condition and one action")
	}
	r.name = ruleName
	for _, c := range conditions {
		text, _ := savedText(c, "expression")
		condition, err := s.Compile(strings.TrimSpace(text))
		if err == nil && !condition.IsBoolean() {
			err = errors.New(needsCondition)
		}
		if err != nil {
			return r, fmt.Errorf("the condition %q: %w", text, err)
		}
		r.conditions = append(r.conditions, condition)
	}
	for _, a := range actions {
		attribute, _ := savedText(a, "attribute")
		text, hasValue := savedText(a, "value")
		if strings.TrimSpace(attribute) == "" || !hasValue {
			return r, errors.New("each action needs an attribute and a value")
		}
		value, err := s.Compile(text)
		if err == nil {
			err = r.update.add(attribute, value)
		}
		if err != nil {
			return r, fmt.Errorf("the action on %q: %w", attribute, err)
		}
	}
	// NiFi evaluates the name as it does any other value.
	name, err := s.Compile(ruleName)
	if err != nil {
		return r, fmt.Errorf("its name: %w", err)
	}
	return r, r.update.add(matchedRuleAttribute, name)
}

func (r *rule) matches(view expression.Attributes) (bool, error) {
	for _, condition := range r.conditions {
		met, err := condition.Test(view)
		if err != nil {
			return false, fmt.Errorf("a condition of the advanced rule %q: %w", r.name, err)
		}
		if !met {
			return false, nil
		}
	}
	return true, nil
}
