package graft

import (
	"cmp"
	"fmt"
	"slices"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/secret"
)

// Policy says what becomes of a file's parameter context when the flow has one of that name.
// Other groups may use that context, so no policy takes a parameter away from them.
type Policy int

// The policies.
const (
	// KeepExisting only adds the parameters and inherited contexts that the flow's context lacks.
	KeepExisting Policy = iota
	// Replace also sets the values that the file has, its descriptions and what it inherits.
	Replace
	// Separate leaves the flow's context alone, and adds the file's as "name (1)".
	Separate
)

func (g *grafting) renamedContexts() map[string]string {
	if g.Parameters != Separate {
		return nil
	}
	names := map[string]string{}
	for _, c := range g.file.Contexts() {
		for n, name := 1, c.Name; g.live.Context(name) != nil || name != c.Name && g.file.Context(name) != nil; n++ {
			name = fmt.Sprintf("%s (%d)", c.Name, n)
			names[c.Name] = name
		}
	}
	return names
}

func (g *grafting) contextName(name string) string { return cmp.Or(g.contextNames[name], name) }

// contexts returns the file's contexts as they are to be in the flow.
func (g *grafting) contexts() (contexts []flow.Component, err error) {
	services := usesIn(g.file, g.Catalog).parameterValues(g.members, func(u use) string { return cmp.Or(g.service(u.groupID, u.ref), u.ref) })
	for _, original := range g.file.Contexts() {
		c := withValues(original, services)
		c.ID, c.Name, c.VersionedID, c.InstanceID, c.Inherits = g.freshID(original), g.contextName(c.Name), "", "", nil
		for _, name := range original.Inherits {
			c.Inherits = append(c.Inherits, g.contextName(name))
		}
		for i := range c.Parameters {
			p := &c.Parameters[i]
			if p.Extra = portable(p.Extra); p.Secret.Reveal() == secret.Mask {
				p.Secret = secret.Value{}
			}
		}
		if old := g.live.Context(c.Name); old != nil {
			if c, err = g.mergeContext(c, old, original.Name); err != nil {
				return nil, err
			}
		}
		contexts = append(contexts, c)
	}
	return contexts, nil
}

func (g *grafting) mergeContext(c, old *flow.ParameterContext, nameInFile string) (*flow.ParameterContext, error) {
	merged := flow.Copy(old)
	merged.Parameters, merged.Inherits = slices.Clone(old.Parameters), slices.Clone(old.Inherits)
	inherited, _ := g.live.ContextParameters(old.Name) // both documents have passed Check
	var added []flow.Parameter
	for _, p := range c.Parameters {
		_, given := g.Values[p.Name]
		wins := given || g.Parameters == Replace
		i, own := findParameter(old.Parameters, p.Name)
		switch existing, seen := inherited[p.Name]; {
		case own && wins && existing.Sensitive != p.Sensitive:
			return nil, refusal.Conflict.Errorf("the parameter %q of the context %q is sensitive in only one of the file and the flow; delete it from the flow first",
				p.Name, old.Name)
		case own && wins:
			merged.Parameters[i] = g.mergeParameter(p, old.Parameters[i])
		case !own && (wins || !seen):
			added = append(added, p)
		}
	}
	if g.Parameters == Replace {
		// A parameter that the file has moved to an inherited context must not go on hiding it.
		wanted, _ := g.file.ContextParameters(nameInFile)
		merged.Parameters = slices.DeleteFunc(merged.Parameters, func(p flow.Parameter) bool {
			_, own := findParameter(c.Parameters, p.Name)
			_, hasValue := wanted[p.Name].Text()
			return !own && hasValue
		})
		if merged.Description = c.Description; !slices.Equal(c.Inherits, old.Inherits) {
			merged.Inherits = c.Inherits
		}
	}
	for _, name := range c.Inherits {
		if !slices.Contains(merged.Inherits, name) {
			merged.Inherits = append(merged.Inherits, name)
		}
	}
	merged.Parameters = append(merged.Parameters, added...)
	merged.SortParameters()
	return merged, nil
}

func (g *grafting) mergeParameter(p, old flow.Parameter) flow.Parameter {
	if g.Parameters != Replace {
		p.Description = old.Description
	}
	if len(p.Assets) > 0 && !slices.Equal(p.Assets, old.Assets) {
		return p
	}
	text, set := p.Text()
	was, wasSet := old.Text()
	s, isService := g.live.Get(text).(*flow.Service)
	isService = isService && !g.relabelled[s.ID]
	if !set || len(p.Assets) > 0 || wasSet && !old.Secret.Locked() && (text == was || isService && was != "" && s.VersionedID == was) {
		old.Description = p.Description
		return old
	}
	return p
}
