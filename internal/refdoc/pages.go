package refdoc

import (
	"fmt"
	"strings"

	"runnel.example/runnel/component"
)

func indexPage(descriptions []*component.Description) []byte {
	var processors, services [][]string
	for _, d := range descriptions {
		cells := []string{fmt.Sprintf("[%s](%s)", d.Name, fileName(d)), prose(d.Summary)}
		if d.Shape == component.ShapeService {
			services = append(services, cells)
		} else {
			processors = append(processors, cells)
		}
	}
	p := newPage("Components")
	p.block("Types, properties and relationships have NiFi's names, so flows move both ways. " +
		"Where behaviour departs from NiFi's, [the differences](../nifi-differences.md) say how.")
	p.table("Processors", []string{"Type", "What it does"}, processors)
	p.table("Controller services", []string{"Type", "What it does"}, services)
	p.block("## Reading a page")
	p.block("A property in **bold** is required. Any property can refer to a parameter, as `#{name}`. " +
		"[Expressions](../expression-language.md) work only where the page says so: " +
		"*per FlowFile* they see its attributes, and *at start* they are evaluated once, without any.")
	return p.Bytes()
}

func componentPage(d *component.Description) []byte {
	p := newPage(d.Name)
	p.block(prose(d.Summary))
	p.block(behaviour(d))

	var properties, relationships, formerNames [][]string
	former := func(what string, names []string) {
		if len(names) > 0 {
			formerNames = append(formerNames, []string{what, codes(names, ", ")})
		}
	}
	former("The type", d.Formerly)
	for _, property := range d.Properties {
		name := prose(property.Name)
		if former(name, property.Formerly); property.Required {
			name = "**" + name + "**"
		}
		properties = append(properties, propertyRow(name, property))
	}
	if d.Dynamic != nil {
		properties = append(properties, propertyRow("*Any other:* "+prose(d.Dynamic.Name), d.Dynamic))
	}
	for _, r := range d.Relationships {
		notes := sentences{prose(r.Doc)}
		notes.addIf(r.Conditional(), "Exists only in some configurations.")
		notes.addIf(r.Terminated, "Terminated by default.")
		relationships = append(relationships, []string{code(r.Name), notes.String()})
		former("Relationship "+code(r.Name), r.FormerNames)
	}
	p.table("Properties", []string{"Property", "Default", "Value", "Description"}, properties)
	p.table("Relationships", []string{"Relationship", "What goes there"}, relationships)
	p.table("Attributes read", []string{"Attribute", "Use"}, attributeRows(d.Reads))
	p.table("Attributes written", []string{"Attribute", "Value"}, attributeRows(d.Writes))
	if d.State != nil {
		var scopes []string
		for _, scope := range d.State.Scopes {
			scopes = append(scopes, strings.ToLower(string(scope)))
		}
		p.block("## State")
		p.block(fmt.Sprintf("%s Scope: %s.", prose(d.State.Doc), strings.Join(scopes, " or ")))
	}
	if len(d.Verifies) > 0 {
		p.block("## Verification")
		p.block("Verifying a configuration runs these steps after validation: " + prose(strings.Join(d.Verifies, "; ")) + ".")
	}
	if d.Details != "" && !strings.HasPrefix(strings.TrimSpace(d.Details), "## ") {
		p.block("## Details")
	}
	p.block(d.Details)
	p.table("Older names", []string{"Now", "Also loads as"}, formerNames)
	return p.Bytes()
}

func behaviour(d *component.Description) string {
	s := sentences{"Type " + code(d.Type) + "."}
	s.addIf(d.Shape == component.ShapeService, "A controller service.")
	s.addIf(d.Input == component.InputRequired, "Needs an incoming connection.")
	s.addIf(d.Input == component.InputAllowed, "Runs with or without an incoming connection.")
	s.addIf(d.Input == component.InputForbidden, "Takes no incoming connection.")
	s.addIf(d.DefaultSchedule != "", "The default schedule is "+code(d.DefaultSchedule)+".")
	s.addIf(d.Serial, "Runs as one task.")
	s.addIf(d.PrimaryNodeOnly, "Runs on the primary node only.")
	s.addIf(d.AnyDestination, "Runs while any destination has room.")
	s.addIf(d.FreeOfEffects, "Changes nothing outside the flow.")
	return s.String()
}

func propertyRow(name string, p *component.Descriptor) []string {
	defaultValue := ""
	if p.Default != nil {
		defaultValue = code(*p.Default)
	}
	notes := sentences{prose(p.Doc)}
	for _, dependency := range p.DependsOn {
		condition := "set"
		if len(dependency.Values) > 0 {
			condition = codes(dependency.Values, " or ")
		}
		notes = append(notes, fmt.Sprintf("Counts only when %s is %s.", prose(dependency.Property), condition))
	}
	notes.addIf(p.Sensitive, "Sensitive.")
	notes.addIf(p.MayBeSensitive, "May be marked sensitive.")
	notes.addIf(p.Unsupported != "", "**Not supported:** "+prose(strings.TrimSuffix(p.Unsupported, "."))+".")
	description := notes.String()
	for _, choice := range p.Choices {
		if choice.Doc != "" {
			description += "<br>" + code(choice.Value) + ": " + prose(choice.Doc)
		}
	}
	return []string{name, defaultValue, valueOf(p), description}
}

func valueOf(p *component.Descriptor) string {
	value := p.Kind
	if p.Service != "" {
		value = component.ShortName(p.Service) + " service"
	} else if len(p.Choices) > 0 {
		var values []string
		for _, choice := range p.Choices {
			values = append(values, choice.Value)
		}
		value = codes(values, ", ")
	}
	switch p.Scope {
	case component.FlowFileExpressions:
		value += "; expressions per FlowFile"
	case component.EnvironmentExpressions:
		value += "; expressions at start"
	case component.NoExpressions:
	}
	return value
}

func attributeRows(attributes []component.AttributeDoc) (rows [][]string) {
	for _, attribute := range attributes {
		rows = append(rows, []string{code(attribute.Name), prose(attribute.Doc)})
	}
	return rows
}
