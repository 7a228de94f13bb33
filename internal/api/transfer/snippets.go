package transfer

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/graft"
	"runnel.example/runnel/internal/refusal"
)

const (
	snippetLife = time.Minute
	// Past either limit the oldest snippets give way. The second is on all their components.
	maxSnippets, maxSelected = 1000, 2 * flow.MaxComponents
)

// snippet is a selection that waits to be used, once.
type snippet struct {
	wire.Snippet
	user    string
	expires time.Time
	kinds   map[string]flow.Kind
	claims  resource.Claims
}

type snippets struct {
	mu          sync.Mutex
	oldestFirst []*snippet
}

func (ss *snippets) add(s *snippet) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	ss.oldestFirst = append(ss.oldestFirst, s)
	selected := 0
	for i, each := range slices.Backward(ss.oldestFirst) {
		selected += len(each.kinds)
		if len(ss.oldestFirst)-i > maxSnippets || selected > maxSelected || time.Now().After(each.expires) {
			ss.oldestFirst = slices.Delete(ss.oldestFirst, 0, i+1)
			return
		}
	}
}

func (ss *snippets) find(user, id string) (*snippet, error) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	for _, s := range ss.oldestFirst {
		if s.ID == id && s.user == user && time.Now().Before(s.expires) {
			return s, nil
		}
	}
	return nil, refusal.NotFound.Errorf("Unable to find snippet with id '%s'.", id)
}

func (ss *snippets) drop(s *snippet) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	ss.oldestFirst = slices.DeleteFunc(ss.oldestFirst, func(each *snippet) bool { return each == s })
}

func (h handlers) createSnippet(c *rest.Call, in *wire.SnippetEntity) (*wire.SnippetEntity, error) {
	v, err := resource.Look(h.node, c)
	switch {
	case err != nil:
		return nil, err
	case in.Snippet == nil || in.Snippet.ParentGroupID == "":
		return nil, refusal.Invalid.Errorf("the request needs a snippet with a parentGroupId")
	case in.Snippet.ID != "":
		return nil, refusal.Invalid.Errorf("a new snippet cannot have an id")
	}
	s, err := newSnippet(v.User, *in.Snippet)
	if err != nil {
		return nil, err
	}
	if len(s.kinds) == 0 {
		return nil, refusal.Invalid.Errorf("the snippet has no components")
	}
	for id, kind := range s.kinds {
		if _, err := resource.Find[flow.Component](v.Snapshot, kind, id); err != nil {
			return nil, err
		}
	}
	// It is not yet known whether it is for a copy or for a change.
	if allowAll(v, control.Component.Read, s.ids()...) != nil {
		if err := allowAll(v, control.Component.Write, s.ids()...); err != nil {
			return nil, err
		}
	}
	parent, err := findGroup(v.Snapshot, s.ParentGroupID)
	if err != nil {
		return nil, refusal.Invalid.Wrap(err)
	}
	s.ParentGroupID = parent.ID
	h.snippets.add(s)
	reply := s.entity(v, parent.ID)
	c.Reply.Header().Set("Location", reply.Snippet.URI)
	return reply, nil
}

func newSnippet(user string, requested wire.Snippet) (*snippet, error) {
	s := &snippet{Snippet: requested, user: user, expires: time.Now().Add(snippetLife), kinds: map[string]flow.Kind{}, claims: resource.Claims{}}
	s.ID = uuid.NewString()
	for kind, selected := range s.byKind() {
		for id, revision := range *selected {
			claim, err := resource.Claim(id, &revision)
			if err != nil {
				return nil, err
			}
			s.kinds[id], s.claims[id] = kind, claim[id]
		}
	}
	return s, nil
}

func (s *snippet) byKind() map[flow.Kind]*map[string]wire.Revision {
	return map[flow.Kind]*map[string]wire.Revision{
		flow.KindGroup: &s.ProcessGroups, flow.KindRemoteGroup: &s.RemoteProcessGroups, flow.KindProcessor: &s.Processors,
		flow.KindInputPort: &s.InputPorts, flow.KindOutputPort: &s.OutputPorts, flow.KindConnection: &s.Connections,
		flow.KindLabel: &s.Labels, flow.KindFunnel: &s.Funnels,
	}
}

func (s *snippet) ids() []string { return slices.Sorted(maps.Keys(s.kinds)) }

// entity gives the snippet as being in a group, with the revisions that its components have now.
func (s *snippet) entity(v resource.View, groupID string) *wire.SnippetEntity {
	var reply snippet
	reply.ID, reply.ParentGroupID, reply.URI = s.ID, groupID, v.URI("/process-groups/%s/snippets/%s", groupID, s.ID)
	byKind := reply.byKind()
	for _, selected := range byKind {
		*selected = map[string]wire.Revision{}
	}
	for id, kind := range s.kinds {
		revision := v.WireRevision(id)
		revision.LastModifier = ""
		(*byKind[kind])[id] = *revision
	}
	return &wire.SnippetEntity{Snippet: &reply.Snippet}
}

// members returns the snippet's components, which must still be in its group.
func (s *snippet) members(now *control.Snapshot) (members []flow.Component, err error) {
	for _, id := range s.ids() {
		c, err := resource.Find[flow.Component](now, s.kinds[id], id)
		if err != nil {
			return nil, err
		}
		if c.Info().GroupID != s.ParentGroupID {
			return nil, refusal.Conflict.Errorf("the %s %s is not in the snippet's group", c.Kind(), id)
		}
		members = append(members, c)
	}
	return members, nil
}

// spend makes an edit of a snippet's components, which uses the snippet up.
func (h handlers) spend(c *rest.Call, v resource.View, s *snippet, summary string, change func(resource.View, []flow.Component) (*flow.Document, error)) (resource.View, error) {
	v, err := v.Edit(c.Context(), control.Edit{Summary: summary, Claims: s.claims, Change: func(now *control.Snapshot) (*flow.Document, error) {
		members, err := s.members(now)
		if err == nil {
			// The door checks this too, but only after refusals that name the components.
			err = allowAll(v.At(now), control.Component.Write, s.ids()...)
		}
		if err != nil {
			return nil, err
		}
		return change(v.At(now), members)
	}})
	if err == nil {
		h.snippets.drop(s)
	}
	return v, err
}

func (h handlers) locateSnippet(c *rest.Call, id string) (v resource.View, s *snippet, err error) {
	if v, err = resource.Look(h.node, c); err == nil {
		s, err = h.snippets.find(v.User, id)
	}
	return v, s, err
}

func (h handlers) moveSnippet(c *rest.Call, in *wire.SnippetEntity) (*wire.SnippetEntity, error) {
	if in.Snippet == nil || in.Snippet.ID != c.Var("id") {
		return nil, refusal.Invalid.Errorf("the request needs a snippet with the id that is in the path")
	}
	v, s, err := h.locateSnippet(c, c.Var("id"))
	if err != nil {
		return nil, err
	}
	to, err := findGroup(v.Snapshot, in.Snippet.ParentGroupID)
	if err != nil {
		return nil, err
	}
	summary := fmt.Sprintf("Move %s to %s", v.Document.DescribeAll(s.ids()), v.Document.Describe(to))
	v, err = h.spend(c, v, s, summary, func(now resource.View, members []flow.Component) (*flow.Document, error) {
		if to.ID == s.ParentGroupID {
			return now.Document, nil
		}
		doc, err := graft.Move(now.Document, s.ids(), to.ID, now.Catalog)
		if err != nil {
			return nil, err
		}
		return doc, CheckMove(now, doc, members)
	})
	if err != nil {
		return nil, err
	}
	return s.entity(v, to.ID), nil
}

// CheckMove refuses a move that would change how something runs while it does.
func CheckMove(v resource.View, after *flow.Document, members []flow.Component) error {
	before := v.Document
	for _, member := range members {
		to := after.Group(after.Get(member.Info().ID).Info().GroupID)
		if port, ok := member.(*flow.Port); ok && !port.AllowRemoteAccess && to == after.Root() {
			return refusal.Conflict.Errorf("%s is local, so it cannot be moved to the root group", before.Describe(port))
		}
		for _, id := range within(before, member.Info().ID) {
			c := before.Get(id)
			from := c.Info().GroupID
			switch x := v.Extension(id); {
			case flow.StateOf(c) != flow.Running || c.Kind() == flow.KindService:
			case before.Engine(from) != after.Engine(after.Get(id).Info().GroupID):
				return refusal.Conflict.Errorf("%s is running, and that group has another execution engine; stop it first", v.NameOf(c))
			case c == member && x != nil && len(x.Parameters) > 0 && before.Group(from).ParameterContext != to.ParameterContext:
				return refusal.Conflict.Errorf("%s is running and uses parameters, and that group has another parameter context; stop it first", v.NameOf(c))
			}
		}
	}
	return nil
}

func (h handlers) deleteSnippet(c *rest.Call) (*wire.SnippetEntity, error) {
	v, s, err := h.locateSnippet(c, c.Var("id"))
	if err != nil {
		return nil, err
	}
	_, err = h.spend(c, v, s, "Delete "+v.Document.DescribeAll(s.ids()), func(now resource.View, members []flow.Component) (*flow.Document, error) {
		doc := now.Document
		if err := graft.CheckDetached(doc, s.ids()); err != nil {
			return nil, err
		}
		return graft.Remove(doc, s.ids()...), components.CheckRemovable(now, members...)
	})
	if err != nil {
		return nil, err
	}
	reply := s.entity(v, s.ParentGroupID)
	reply.Snippet.URI = ""
	return reply, nil
}
