package flow

import (
	"cmp"
	"fmt"
	"strings"

	"runnel.example/runnel/internal/flow/internal/field"
	"runnel.example/runnel/internal/secret"
)

// fact is one setting of a component, flattened for comparison.
type fact struct {
	// text is shown and identity is compared. They differ for a reference to another component,
	// which is the same reference under a new name or id.
	text, identity string
	// sensitive marks a secret, and place a fact about where the component is.
	sensitive, place bool
}

func (f fact) show(isSet, hide bool) *string {
	if !isSet {
		return nil
	}
	// Beside a secret, only a parameter reference is safe: a plain value may be the same secret.
	if _, isReference := WholeReference(f.text); f.sensitive || hide && !isReference {
		return new(secret.Mask)
	}
	return &f.text
}

const (
	factPosition = "position"
	factGroup    = "group"
)

type facts map[string]fact

func (fs facts) set(name, text string) { fs[name] = fact{text: text, identity: text} }

func (fs facts) setSecret(name, text string) { fs[name] = fact{identity: text, sensitive: true} }

func (fs facts) setPlace(name string, points ...Point) {
	texts := make([]string, len(points))
	for i, p := range points {
		texts[i] = field.FormatNumber(p.X) + ", " + field.FormatNumber(p.Y)
	}
	if text := strings.Join(texts, "; "); text != "" {
		fs[name] = fact{text: text, identity: text, place: true}
	}
}

// setTagged adds the tagged fields of a struct that hold something.
func (fs facts) setTagged(prefix string, source any) {
	for f := range field.Each(source) {
		if f.Key == "" || f.Identity {
			continue
		}
		name := prefix + f.Key
		switch v := f.Value().(type) {
		case secret.Value:
			if v.IsSet() {
				fs.setSecret(name, v.Reveal())
			}
		case map[string]string:
			for key, text := range v {
				fs.set(fmt.Sprintf("%s %q", name, key), text)
			}
		case []string:
			if len(v) > 0 {
				fs[name] = fact{text: strings.Join(v, ", "), identity: strings.Join(v, "\x00")}
			}
		default:
			if text := f.Text(); text != "" {
				fs[name] = fact{text: text, identity: text, place: f.Key == "zIndex" || f.Key == "labelIndex"}
			}
		}
	}
}

func (fs facts) setExtra(prefix string, extra Extra) {
	for name, text := range extra {
		if name != "controllerServiceApis" { // follows from the type
			fs.set(fmt.Sprintf("%sfield %q", prefix, name), text)
		}
	}
}

// side is one of the two documents being compared.
type side struct {
	*Document
	catalog Catalog
	// renamed maps ids to those of the later document, where matching by path found them to differ.
	renamed map[string]string
}

func (s side) commonID(id string) string { return cmp.Or(s.renamed[id], id) }

func (s side) reference(id string) fact { return fact{text: s.Path(id), identity: s.commonID(id)} }

func (s side) facts(c Component) facts {
	m, fs := c.Info(), facts{}
	fs.setTagged("", c)
	fs.setExtra("", m.Extra)
	if m.Position != nil {
		fs.setPlace(factPosition, *m.Position)
	}
	if m.GroupID != "" {
		group := s.reference(m.GroupID)
		group.place = true
		fs[factGroup] = group
	}
	switch c := c.(type) {
	case *Connection:
		fs["from"], fs["to"] = s.reference(c.SourceID), s.reference(c.DestinationID)
		fs.setPlace("bends", c.Bends...)
	case *ParameterContext:
		parameterFacts(fs, c)
	case Configurable:
		s.extensionFacts(fs, c)
	}
	return fs
}

func parameterFacts(fs facts, c *ParameterContext) {
	for _, a := range c.Assets {
		fs.set(fmt.Sprintf("asset %q", a.Name), a.Digest)
	}
	for _, p := range c.Parameters {
		name := fmt.Sprintf("parameter %q", p.Name)
		if text, isSet := p.Text(); isSet && p.Sensitive {
			fs.setSecret(name, text)
		} else if isSet {
			fs.set(name, text)
		}
		fs.setTagged(name+" ", &p)
		fs.setExtra(name+" ", p.Extra)
		// A parameter with no value shows by its sensitivity. Otherwise false goes without saying.
		if !p.Provided {
			delete(fs, name+" provided")
		}
		if !p.Sensitive && p.Value != nil {
			delete(fs, name+" sensitive")
		}
	}
}

func (s side) extensionFacts(fs facts, c Configurable) {
	e := c.Config()
	t, bundle := FindType(s.catalog, c.Kind(), e.Type), e.Bundle
	if t != nil {
		bundle = cmp.Or(bundle, t.Bundle)
	}
	fs.set("type", e.Type)
	fs.set("bundle", bundle.String())
	for _, setting := range e.Settings(t) {
		name := setting.Name
		if p := setting.Declared; p != nil && (name == p.Name || e.Properties[p.Name] == nil) {
			name = p.Name
		}
		name = fmt.Sprintf("property %q", name)
		if setting.Sensitive && setting.Declared == nil && setting.Value != nil {
			fs.set(name+" sensitive", "true")
		}
		switch {
		case setting.Value == nil:
		case setting.IsSecret():
			fs.setSecret(name, *setting.Value)
		case setting.Service && s.Service(c.Info().GroupID, *setting.Value) != nil:
			fs[name] = s.reference(s.Service(c.Info().GroupID, *setting.Value).ID)
		default:
			fs.set(name, *setting.Value)
		}
	}
}
