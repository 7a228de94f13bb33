package parameters

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/secret"
)

// The limits of a context. Lengths are in bytes.
const (
	maxParameters  = 10_000
	maxName        = 1000
	maxDescription = 64 << 10
	maxValue       = 1 << 20
)

var parameterName = regexp.MustCompile(`^[A-Za-z0-9 ._-]+$`)

// changed returns the document in which a request has been applied to a context, which may be new.
func changed(s *control.Snapshot, old *flow.ParameterContext, req *wire.ParameterContext) (doc *flow.Document, err error) {
	c := flow.Copy(old)
	resource.Set(&c.Name, req.Name)
	resource.Set(&c.Description, req.Description)
	switch namesake, provider := s.Document.Context(c.Name), req.ParameterProviderConfiguration; {
	case strings.TrimSpace(c.Name) == "" || len(c.Name) > maxName || strings.ContainsRune(c.Name, 0):
		return nil, refusal.Invalid.Errorf("a parameter context needs a name of 1 to %d bytes, with no NUL", maxName)
	case len(c.Description) > maxDescription:
		return nil, refusal.Invalid.Errorf("a description can have at most %d bytes", maxDescription)
	case namesake != nil && namesake.ID != c.ID:
		return nil, refusal.Conflict.Errorf("another Parameter Context already exists with the name '%s'", c.Name)
	case provider != nil && provider.Component != nil && provider.Component.ParameterProviderID != c.Provider:
		return nil, refusal.Invalid.Errorf("there is no parameter provider with the id %q", provider.Component.ParameterProviderID)
	}
	if c.Parameters, err = changedParameters(old, req.Parameters); err != nil {
		return nil, err
	}
	if req.InheritedParameterContexts != nil {
		if c.Inherits, err = inherited(s, req.InheritedParameterContexts); err != nil {
			return nil, err
		}
	}
	if doc = s.Document.With(c); old.Name != "" && old.Name != c.Name {
		doc = renamed(s.Plan, doc, old.Name, c.Name)
	}
	return doc, nil
}

func inherited(s *control.Snapshot, refs []wire.ParameterContextReferenceEntity) (names []string, err error) {
	for _, ref := range refs {
		id, name := ref.ID, ""
		if ref.Component != nil && (ref.Component.ID != "" || id == "") {
			id, name = ref.Component.ID, ref.Component.Name
		}
		c := s.Document.Context(name)
		if id != "" {
			if c, err = find(s, id); err != nil {
				return nil, err
			}
		}
		switch {
		case c == nil:
			return nil, refusal.Invalid.Errorf("there is no parameter context %q to inherit from", name)
		case slices.Contains(names, c.Name):
			return nil, refusal.Invalid.Errorf("the parameter context %s is inherited twice", c.ID)
		}
		names = append(names, c.Name)
	}
	return names, nil
}

// renamed has all that refers to a context follow it to its new name.
func renamed(p *plan.Plan, doc *flow.Document, from, to string) *flow.Document {
	for _, heir := range doc.Contexts() {
		if i := slices.Index(heir.Inherits, from); i >= 0 {
			heir = flow.Copy(heir)
			heir.Inherits = slices.Replace(slices.Clone(heir.Inherits), i, i+1, to)
			doc = doc.With(heir)
		}
	}
	return rebound(p, doc, from, to)
}

func rebound(p *plan.Plan, doc *flow.Document, from, to string) *flow.Document {
	for planned := range p.Groups.All() {
		if g := doc.Group(planned.ID); g.ParameterContext == from {
			g = flow.Copy(g)
			g.ParameterContext = to
			doc = doc.With(g)
		}
	}
	return doc
}

func changedParameters(c *flow.ParameterContext, requested []wire.ParameterEntity) ([]flow.Parameter, error) {
	byName, seen := map[string]flow.Parameter{}, map[string]bool{}
	for _, p := range c.Parameters {
		byName[p.Name] = p
	}
	for _, e := range requested {
		req := e.Parameter
		if req == nil {
			return nil, refusal.Invalid.Errorf("each entry of parameters needs a parameter")
		}
		if req.Inherited {
			continue
		}
		p, exists := byName[req.Name]
		if name := strings.TrimSpace(req.Name); !exists {
			if p, exists = byName[name]; !exists {
				p = flow.Parameter{Name: name, Sensitive: req.Sensitive != nil && *req.Sensitive}
			}
		}
		switch {
		case !exists && (len(p.Name) > maxName || !parameterName.MatchString(p.Name)):
			return nil, refusal.Invalid.Errorf("%.100q is an illegal parameter name: it can have 1 to %d letters, digits, spaces, dots, hyphens and underscores", p.Name, maxName)
		case seen[p.Name]:
			return nil, refusal.Invalid.Errorf("the request has the parameter %q twice", p.Name)
		case c.Provider != "" && !req.Provided:
			return nil, refusal.Invalid.Errorf("the parameters of %q come from a provider, and cannot be set by hand", c.Name)
		case req.Provided && !p.Provided:
			return nil, refusal.Invalid.Errorf("only a provider can make the parameter %q a provided one", p.Name)
		case p.Provided && req.Provided:
		case req.Description == nil && req.Sensitive == nil && req.Value == nil && req.ReferencedAssets == nil && !req.ValueRemoved:
			delete(byName, p.Name)
		default:
			if err := changeParameter(c, &p, req); err != nil {
				return nil, err
			}
			byName[p.Name] = p
		}
		seen[p.Name] = true
	}
	if len(byName) > max(maxParameters, len(c.Parameters)) {
		return nil, refusal.Invalid.Errorf("a parameter context can have at most %d parameters", maxParameters)
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b flow.Parameter) int { return strings.Compare(a.Name, b.Name) }), nil
}

func changeParameter(c *flow.ParameterContext, p *flow.Parameter, req *wire.Parameter) error {
	resource.Set(&p.Description, req.Description)
	switch {
	case p.Sensitive != (req.Sensitive != nil && *req.Sensitive):
		return refusal.Conflict.Errorf("the parameter %q must keep sensitive: %t; to change that, remove it and add it again", p.Name, p.Sensitive)
	case len(p.Description) > maxDescription || req.Value != nil && len(*req.Value) > maxValue:
		return refusal.Invalid.Errorf("the parameter %q can have at most %d bytes of value and %d of description", p.Name, maxValue, maxDescription)
	case len(req.ReferencedAssets) > 0:
		return referToAssets(c, p, req)
	case req.Value != nil && p.Sensitive && *req.Value == secret.Mask:
	case req.Value != nil:
		*p = p.WithText(*req.Value)
	case req.ValueRemoved || req.ReferencedAssets != nil && len(p.Assets) > 0:
		p.Value, p.Secret, p.Assets = nil, secret.Value{}, nil
	}
	return nil
}

// referToAssets leaves the value to the door, which knows where the files are.
func referToAssets(c *flow.ParameterContext, p *flow.Parameter, req *wire.Parameter) error {
	// A client that sends back what it read has both.
	echoed := req.Value != nil && len(p.Assets) > 0 && p.Value != nil && *req.Value == *p.Value
	switch {
	case p.Sensitive:
		return refusal.Invalid.Errorf("the parameter %q is sensitive, and so cannot refer to assets", p.Name)
	case req.Value != nil && !echoed:
		return refusal.Invalid.Errorf("the parameter %q can have a value or refer to assets, but not both", p.Name)
	}
	assets := assetsOf(c)
	p.Assets = nil
	for _, ref := range req.ReferencedAssets {
		a, ok := assets[ref.ID]
		switch {
		case !ok:
			return refusal.Invalid.Errorf("the parameter %q refers to the asset %q, which its context does not have", p.Name, ref.ID)
		case len(req.ReferencedAssets) > 1 && strings.Contains(a.Name, ","):
			return refusal.Invalid.Errorf("the asset %q has a comma in its name, and so cannot be one of a list", a.Name)
		}
		p.Assets = append(p.Assets, a.Name)
	}
	return nil
}
