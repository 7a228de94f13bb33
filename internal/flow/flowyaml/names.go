package flowyaml

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"runnel.example/runnel/internal/flow"
)

// What the reader assumes, and the writer therefore leaves out.
const (
	defaultFlowName     = "Flow"
	defaultRelationship = "success"
	prioritizerPackage  = "org.apache.nifi.prioritizer."
)

var prioritizers = []string{flow.FirstInFirstOut, flow.NewestFirst, flow.OldestFirst, flow.PriorityAttribute}

// sections are the keys under which a group or remote group lists its named members.
var sections = map[flow.Kind]string{
	flow.KindService:          "services",
	flow.KindInputPort:        "inputPorts",
	flow.KindRemoteInputPort:  "inputPorts",
	flow.KindProcessor:        "processors",
	flow.KindFunnel:           "funnels",
	flow.KindGroup:            "groups",
	flow.KindRemoteGroup:      "remoteGroups",
	flow.KindOutputPort:       "outputPorts",
	flow.KindRemoteOutputPort: "outputPorts",
}

var (
	// Services come first, so that what follows can refer to them.
	groupKinds = []flow.Kind{
		flow.KindService, flow.KindInputPort, flow.KindProcessor, flow.KindFunnel,
		flow.KindGroup, flow.KindRemoteGroup, flow.KindOutputPort,
	}
	remoteKinds = []flow.Kind{flow.KindRemoteInputPort, flow.KindRemoteOutputPort}
)

// blank returns a member of that kind with every default, as if its entry held nothing but its
// key and type. The group is nil for the root and for remote ports.
func blank(kind flow.Kind, key string, group *flow.Group, t *flow.Type) flow.Component {
	var c flow.Component
	switch kind {
	case flow.KindService:
		c = flow.NewService(t)
	case flow.KindProcessor:
		c = flow.NewProcessor(t)
	case flow.KindInputPort, flow.KindOutputPort:
		c = flow.NewPort(kind == flow.KindOutputPort)
	case flow.KindRemoteInputPort, flow.KindRemoteOutputPort:
		c = flow.NewRemotePort(kind == flow.KindRemoteOutputPort)
	case flow.KindRemoteGroup:
		c = flow.NewRemoteGroup()
	case flow.KindGroup:
		g := flow.NewGroup(group)
		if group != nil {
			g.ParameterContext = group.ParameterContext
		}
		c = g
	default: // a funnel has no name, and its key serves only to refer to it
		return &flow.Funnel{}
	}
	c.Info().Name = key
	return c
}

func connectionID(c *flow.Connection) string {
	return flow.DeriveID(c.GroupID, flow.KindConnection, append([]string{c.SourceID, c.DestinationID}, c.Relationships...)...)
}

func contextID(name string) string { return flow.DeriveID("", flow.KindParameterContext, name) }

// assignKeys gives each named member of a group a key, unique among the services or among the rest.
func assignKeys(d *flow.Document, groupID string, keys map[string]string) {
	var services, owners, others []flow.Component
	for c := range d.Members(groupID) {
		switch c.(type) {
		case *flow.Connection, *flow.Label:
		case *flow.Service:
			services = append(services, c)
		case *flow.Group, *flow.RemoteGroup:
			owners = append(owners, c)
		default:
			others = append(others, c)
		}
	}
	number(services, map[string]bool{}, keys)
	taken := map[string]bool{}
	number(owners, taken, keys)
	number(others, taken, keys)
}

// baseKey is a component's name, made unlike any "Group/port". Groups get their keys first.
func baseKey(c flow.Component, taken map[string]bool) string {
	name := cmp.Or(c.Info().Name, string(c.Kind()))
	first, _, _ := strings.Cut(name, "/")
	if taken[first] || c.Kind() == flow.KindGroup || c.Kind() == flow.KindRemoteGroup {
		return strings.ReplaceAll(name, "/", "-")
	}
	return name
}

// number tells namesakes apart as "Log", "Log (2)" and so on. One whose id derives from such a key
// gets that key, so that its id need not be written.
func number(components []flow.Component, taken map[string]bool, keys map[string]string) {
	namesakes := map[string][]flow.Component{}
	var bases []string
	for _, c := range components {
		base := baseKey(c, taken)
		namesakes[base] = append(namesakes[base], c)
		bases = append(bases, base)
	}
	slices.Sort(bases)
	for _, base := range slices.Compact(bases) {
		var free []string
		for n := 1; len(free) < len(namesakes[base]); n++ {
			key := base
			if n > 1 {
				key = fmt.Sprintf("%s (%d)", base, n)
			}
			if !taken[key] && (n == 1 || namesakes[key] == nil) {
				free, taken[key] = append(free, key), true
			}
		}
		share(free, namesakes[base], keys)
	}
}

func share(free []string, namesakes []flow.Component, keys map[string]string) {
	waiting, kinds := map[string]bool{}, map[flow.Kind]bool{}
	for _, c := range namesakes {
		waiting[c.Info().ID], kinds[c.Kind()] = true, true
	}
	free = slices.DeleteFunc(free, func(key string) bool {
		for _, kind := range slices.Concat(groupKinds, remoteKinds) {
			if !kinds[kind] {
				continue
			}
			if id := flow.DeriveID(namesakes[0].Info().GroupID, kind, key); waiting[id] {
				keys[id], waiting[id] = key, false
				return true
			}
		}
		return false
	})
	for _, c := range namesakes {
		if id := c.Info().ID; waiting[id] {
			keys[id], free = free[0], free[1:]
		}
	}
}
