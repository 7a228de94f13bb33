package search

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/flow"
)

type matcher struct {
	Flow
	Query
	hits []Hit
	// matches are those of what is being looked at.
	matches []string
	seen    map[string]bool
	// described remembers which descriptions match, since every processor of a type has the same.
	described map[string]bool
}

func (m *matcher) add(label, text string) {
	if match := label + ": " + text; !m.seen[match] {
		if m.seen == nil {
			m.seen = map[string]bool{}
		}
		m.seen[match] = true
		m.matches = append(m.matches, match)
	}
}

func (m *matcher) text(label, text string) {
	if contains(text, m.term) {
		m.add(label, text)
	}
}

// means reports whether the term is part of a word that stands for a setting.
func (m *matcher) means(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, m.term) })
}

func (m *matcher) finish(hit Hit) {
	if hit.Matches, m.matches, m.seen = m.matches, nil, nil; hit.Matches != nil {
		m.hits = append(m.hits, hit)
	}
}

func (m *matcher) visit(c flow.Component) (readable bool) {
	meta := c.Info()
	if !m.Readable(meta.ID) {
		return false
	}
	name := meta.Name
	m.text("Id", meta.ID)
	m.text("Version Control ID", meta.VersionedID)
	m.text("Name", meta.Name)
	m.text("Comments", meta.Comments)
	switch c := c.(type) {
	case *flow.Processor:
		m.processor(c)
	case *flow.Service:
		m.extension(c)
	case *flow.Port:
		m.runStatus(c)
	case *flow.Connection:
		m.connection(c)
		name = cmp.Or(name, strings.Join(c.Relationships, ", "))
	case *flow.Funnel:
		name = "Funnel"
	case *flow.Label:
		m.text("Value", c.Text)
		name = c.Text
	case *flow.RemoteGroup:
		m.text("URLs", c.TargetURIs)
	case *flow.ParameterContext:
		m.text("Description", c.Description)
	}
	m.finish(Hit{Component: c, Name: name})
	return true
}

func (m *matcher) parameters(c *flow.ParameterContext) {
	for _, p := range c.Parameters {
		m.text("Name", p.Name)
		m.text("Description", p.Description)
		if !p.Sensitive && p.Value != nil {
			m.text("Value", *p.Value)
		}
		m.finish(Hit{Component: c, IsParameter: true, Name: p.Name})
	}
}

func (m *matcher) runStatus(c flow.Component) {
	if m.means("running", "stopped", "invalid", "disabled") {
		if status := m.RunStatus(c); contains(status, m.term) {
			m.add("Run status", status)
		}
	}
}

func (m *matcher) processor(p *flow.Processor) {
	switch cron := p.Strategy == flow.CronDriven; {
	case cron && m.means("cron"):
		m.add("Scheduling strategy", "CRON driven")
	case !cron && m.means("timer"):
		m.add("Scheduling strategy", "Timer driven")
	}
	if p.ExecutionNode == flow.PrimaryNode && m.means("primary") {
		m.add("Execution node", "primary")
	}
	m.runStatus(p)
	if instance := m.Extension(p.ID).Checked; instance != nil {
		for _, r := range instance.Relationships {
			m.text("Relationship", r.Name)
		}
	}
	m.extension(p)
}

// xmlText finds what lies between the tags of annotation data.
var xmlText = regexp.MustCompile(`>([^<>]+)<`)

func (m *matcher) extension(c flow.Configurable) {
	config := c.Config()
	t, name, bundle := m.Catalog.FlowType(c.Kind(), config.Type), config.Type, config.Bundle
	if t != nil {
		name, bundle = t.Name, t.Bundle
	}
	m.text("Type", component.ShortName(name))
	m.text("Bundle", bundle.Artifact)
	for _, text := range xmlText.FindAllStringSubmatch(config.AnnotationData, -1) {
		m.text("Advanced settings", html.UnescapeString(text[1]))
	}
	if m.noProperties {
		return
	}
	for _, s := range config.Settings(t) {
		name := s.Name
		if s.Declared != nil {
			name = s.Declared.Name
			m.description(m.Extension(c.Info().ID).Type.Describe().Property(name).Doc)
		}
		m.text("Property name", name)
		// A sensitive property's reference to a parameter is no secret, and worth finding.
		if s.Value != nil && !s.IsSecret() && contains(*s.Value, m.term) {
			m.add("Property value", name+" - "+*s.Value)
		}
	}
}

func (m *matcher) description(text string) {
	matches, known := m.described[text]
	if !known {
		matches = contains(text, m.term)
		m.described[text] = matches
	}
	if matches {
		m.add("Property description", text)
	}
}

func (m *matcher) connection(c *flow.Connection) {
	for _, name := range c.Relationships {
		m.text("Relationship", name)
	}
	for _, name := range c.Prioritizers {
		m.text("Prioritizer", name)
	}
	planned := m.Connections.Get(c.ID)
	if planned.MaxAge > 0 && m.means("expires", "expiration") {
		m.add("FlowFile expiration", c.Expiration)
	}
	if m.means("back pressure") {
		if planned.MaxBytes > 0 {
			m.add("Back pressure data size", c.BackPressureSize)
		}
		if c.BackPressureCount > 0 {
			m.add("Back pressure count", strconv.FormatInt(c.BackPressureCount, 10))
		}
	}
	m.end(c.SourceID, "Source id", "Source name", "Source comments")
	m.end(c.DestinationID, "Destination id", "Destination name", "Destination comments")
}

func (m *matcher) end(id, idLabel, nameLabel, commentsLabel string) {
	if m.text(idLabel, id); m.Readable(id) {
		end := m.Document.Get(id).Info()
		m.text(nameLabel, end.Name)
		m.text(commentsLabel, end.Comments)
	}
}
