package core

import (
	"encoding/xml"
	"errors"
	"fmt"
	"strings"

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

// criteriaXML is the form in which NiFi's rule editor saves the rules.
type criteriaXML struct {
	Policy string    `xml:"flowFilePolicy"`
	Rules  []ruleXML `xml:"rules"`
}

type ruleXML struct {
	Name       string `xml:"name"`
	Conditions []struct {
		Expression string `xml:"expression"`
	} `xml:"conditions"`
	Actions []struct {
		Attribute string  `xml:"attribute"`
		Value     *string `xml:"value"`
	} `xml:"actions"`
}

// parseRules reads the rules from the annotation data. The decoder knows only
// XML's five own entities, so a document type can load and expand nothing.
func parseRules(s *component.Spec) (set ruleSet, err error) {
	if strings.TrimSpace(s.AnnotationData()) == "" {
		return set, nil
	}
	var criteria criteriaXML
	if err := xml.Unmarshal([]byte(s.AnnotationData()), &criteria); err != nil {
		return set, fmt.Errorf("the advanced rules cannot be read: %w", err)
	}
	switch policy := strings.TrimSpace(criteria.Policy); policy {
	case "", "USE_CLONE":
		set.cloning = true
	case "USE_ORIGINAL":
	default:
		return set, fmt.Errorf("the advanced rules have the flowFilePolicy %q, which is neither USE_CLONE nor USE_ORIGINAL", policy)
	}
	for i, saved := range criteria.Rules {
		if strings.TrimSpace(saved.Name) == "" {
			err = errors.Join(err, fmt.Errorf("advanced rule number %d has no name", i+1))
			continue
		}
		r, ruleErr := compileRule(s, saved)
		if ruleErr != nil {
			err = errors.Join(err, fmt.Errorf("advanced rule %q: %w", saved.Name, ruleErr))
		}
		set.rules = append(set.rules, r)
	}
	return set, err
}

func compileRule(s *component.Spec, saved ruleXML) (r rule, _ error) {
	if len(saved.Conditions) == 0 || len(saved.Actions) == 0 {
		return r, errors.New("needs at least one condition and one action")
	}
	r.name = saved.Name
	for _, c := range saved.Conditions {
		condition, err := s.Compile(strings.TrimSpace(c.Expression))
		if err == nil && !condition.IsBoolean() {
			err = errors.New(needsCondition)
		}
		if err != nil {
			return r, fmt.Errorf("the condition %q: %w", c.Expression, err)
		}
		r.conditions = append(r.conditions, condition)
	}
	for _, a := range saved.Actions {
		if strings.TrimSpace(a.Attribute) == "" || a.Value == nil {
			return r, errors.New("each action needs an attribute and a value")
		}
		value, err := s.Compile(*a.Value)
		if err == nil {
			err = r.update.add(a.Attribute, value)
		}
		if err != nil {
			return r, fmt.Errorf("the action on %q: %w", a.Attribute, err)
		}
	}
	// NiFi evaluates the name as it does any other value.
	name, err := s.Compile(saved.Name)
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
