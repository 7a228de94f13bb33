package flowyaml

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"runnel.example/runnel/internal/flow"
)

// targets reads a member's "to": destinations by relationship for a processor, by output port for
// a group, or just destinations.
func (r *reader) targets(m member, s *scope, g *flow.Group) {
	to, key := m.entry.get("to"), m.entry.key
	routes := []value{to}
	byName := to.is(yaml.MappingNode)
	if byName {
		routes = to.entries()
	}
	for _, route := range routes {
		source, relationship := key, defaultRelationship
		switch {
		case !byName:
		case m.Kind() == flow.KindProcessor && route.key != "":
			relationship = route.key
		case s.children[key] != nil:
			source += "/" + route.key
		default:
			route.fail(`this %s has no relationship %q; write "to: DESTINATION"`, m.Kind(), route.key)
			continue
		}
		if byName && route.node == nil {
			route.fail(`%q has no destination; to drop its FlowFiles, list it under "terminate"`, route.key)
		}
		for _, target := range route.items() {
			from, destination := s.end(route, source, true), s.end(target, target.text(), false)
			if from == nil || destination == nil || r.Stopped() {
				continue
			}
			c := flow.NewConnection(g)
			c.SourceID, c.DestinationID = from.Info().ID, destination.Info().ID
			if from.Kind() == flow.KindProcessor {
				c.Relationships = []string{relationship}
			}
			c.ID = connectionID(c)
			r.Add(c, target.line)
		}
	}
}

func (r *reader) connections(list value, s *scope, g *flow.Group) {
	for _, v := range list.items() {
		if !v.is(yaml.MappingNode) {
			v.fail(`a connection needs "from" and "to"`)
			continue
		}
		entry := v.record()
		from, to := entry.get("from"), entry.get("to")
		source, destination := s.end(from, from.text(), true), s.end(to, to.text(), false)
		if r.Stopped() {
			return
		}
		c := flow.NewConnection(g)
		// With an end missing the rest is still read, since the cause may be a misspelled key.
		if source != nil && destination != nil {
			c.SourceID, c.DestinationID = source.Info().ID, destination.Info().ID
		} else {
			c.SourceID, c.DestinationID = from.text(), to.text()
		}
		// The derived id depends on the relationships, so they are read ahead.
		if given := entry.get("relationships"); given.node != nil {
			c.Relationships = slices.Compact(slices.Sorted(slices.Values(given.texts())))
		} else if source != nil && source.Kind() == flow.KindProcessor {
			c.Relationships = []string{defaultRelationship}
		}
		r.begin(entry, c, connectionID(c))
		for i, name := range c.Prioritizers {
			c.Prioritizers[i] = prioritizer(entry.get("prioritizers"), name)
		}
		for _, bend := range entry.get("bends").items() {
			c.Bends = append(c.Bends, bend.point())
		}
		entry.finish()
	}
}

// prioritizer gives the full name for the short name of one of NiFi's prioritizers.
func prioritizer(v value, name string) string {
	if strings.Contains(name, ".") {
		return name
	}
	if !slices.Contains(prioritizers, prioritizerPackage+name) {
		v.fail("there is no prioritizer %q; the choices are %s", name, strings.Join(shortPrioritizers(prioritizers), ", "))
	}
	return prioritizerPackage + name
}

// end finds a connection's source or destination: a member, "Group/port", or a group that has just
// one port on that side. It reports the problem at v and returns nil if there is none.
func (s *scope) end(v value, name string, isSource bool) flow.Component {
	if v.problems.Full() {
		return nil
	}
	if name == "" {
		v.fail("%q needs the name of a component", v.key)
		return nil
	}
	if child := s.children[name]; child != nil {
		ports := child.ports(isSource)
		if len(ports) == 1 {
			return child.members[ports[0]]
		}
		side := map[bool]string{true: "output", false: "input"}[isSource]
		if len(ports) == 0 {
			v.fail("%q has no %s port", name, side)
		} else {
			v.fail("%q has %d %s ports; name one, as in %q", name, len(ports), side, name+"/"+ports[0])
		}
		return nil
	}
	if c := s.members[name]; c != nil {
		return c
	}
	for i, letter := range name {
		if letter != '/' {
			continue
		}
		if child := s.children[name[:i]]; child != nil && child.members[name[i+1:]] != nil {
			return child.members[name[i+1:]]
		}
	}
	v.fail("there is no %q in this group%s", name, flow.Hint(name, s.endNames(isSource)))
	return nil
}

// ports lists the keys of the output ports, or of the input ports.
func (s *scope) ports(output bool) []string {
	section := sections[flow.KindInputPort]
	if output {
		section = sections[flow.KindOutputPort]
	}
	var keys []string
	for key, c := range s.members {
		if sections[c.Kind()] == section {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func (s *scope) endNames(isSource bool) []string {
	names := slices.Sorted(maps.Keys(s.members))
	for _, key := range slices.Sorted(maps.Keys(s.children)) {
		for _, port := range s.children[key].ports(isSource) {
			names = append(names, key+"/"+port)
		}
	}
	return names
}
