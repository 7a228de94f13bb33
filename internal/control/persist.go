package control

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store/kv"
)

// The document is stored a component at a time, so an edit writes only what it changed.
const (
	componentsTable = "components"
	flowTable       = "flow"
	rootKey         = "root"
)

// load returns nil if no flow is stored.
func (c *Control) load() (doc *flow.Document, err error) {
	var rootID string
	var root *flow.Group
	var components []flow.Component
	err = c.opts.KV.View(func(r kv.Reader) error {
		rootID = string(r.Get(flowTable, rootKey))
		for id, data := range r.Ascend(componentsTable, "") {
			component, err := c.codec.decode(data)
			if err != nil {
				return fmt.Errorf("the stored component %s does not read: %w", id, err)
			}
			if components = append(components, component); id == rootID {
				root, _ = component.(*flow.Group)
			}
		}
		return nil
	})
	switch {
	case err != nil || rootID == "":
		return nil, err
	case root == nil:
		return nil, fmt.Errorf("the stored flow lacks its root group %s", rootID)
	}
	doc = flow.New(root, components...)
	if problems := doc.Check(); len(problems) > 0 {
		return nil, fmt.Errorf("the stored flow is damaged: %w", problems)
	}
	return doc, nil
}

func (c *Control) initialize(root *flow.Group) error {
	data, err := c.codec.encode(root)
	if err != nil {
		return err
	}
	return c.opts.KV.Update(func(w kv.Writer) error {
		w.Put(flowTable, rootKey, []byte(root.ID))
		w.Put(componentsTable, root.ID, data)
		return nil
	})
}

// persist stores an edit and its record in one transaction, so the history misses none.
func (c *Control) persist(before, after *flow.Document, r *Record) error {
	var ids []string
	for was, is := range flow.Replaced(before, after) {
		ids = append(ids, cmp.Or(is, was).Info().ID)
	}
	// An undo that finds its work done is recorded too, so that the next one goes further back.
	recorded := len(ids) > 0 || r.Reverts > 0
	if !recorded && len(c.unsure) == 0 {
		return nil
	}
	// Encoding is most of what a large import costs, so its pages are made side by side.
	chunks := slices.Collect(slices.Chunk(ids, entriesPerPage))
	pages := make([]page, len(chunks))
	var encoding sync.WaitGroup
	for i, chunk := range chunks {
		encoding.Go(func() { pages[i] = c.newPage(before, after, chunk) })
	}
	encoding.Wait()
	err := c.opts.KV.Update(func(w kv.Writer) error {
		if err := c.rewriteUnsure(w, before); err != nil || !recorded {
			return err
		}
		var actions []Action
		for _, p := range pages {
			if p.err != nil {
				return p.err
			}
			actions = append(actions, p.actions...)
			for _, e := range p.entries {
				putComponent(w, e.ID, e.After)
			}
		}
		return c.appendRecord(w, r, pages, actions)
	})
	if err == nil {
		clear(c.unsure)
		return nil
	}
	for _, id := range ids {
		c.unsure[id] = true
	}
	return err
}

// rewriteUnsure takes back what failed edits may have left. A transaction whose last sync
// fails can be stored all the same, and later edits on top of it need not add up to a flow.
func (c *Control) rewriteUnsure(w kv.Writer, doc *flow.Document) error {
	for id := range c.unsure {
		data, err := c.codec.encode(doc.Get(id))
		if err != nil {
			return err
		}
		putComponent(w, id, data)
	}
	return nil
}

// putComponent removes the component if data is nil.
func putComponent(w kv.Writer, id string, data []byte) {
	if data == nil {
		w.Delete(componentsTable, id)
	} else {
		w.Put(componentsTable, id, data)
	}
}
