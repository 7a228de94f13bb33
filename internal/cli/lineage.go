package cli

import (
	"cmp"
	"slices"
	"strings"

	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/provenance"
)

// maxTreeDepth is where a tree stops moving right, since a loop can fork without end.
const maxTreeDepth = 24

// relative is one FlowFile of a lineage.
type relative struct {
	uuid string
	// events has its own, and the JOIN that it went into.
	events []*provenance.Event
	// undrawnParents counts down. A FlowFile is drawn below the last of its parents, so
	// that a merge comes after all that went into it.
	undrawnParents int
	drawn          bool
}

type lineageTree struct {
	*console.Table
	asked     string
	relatives map[string]*relative
	oldest    []*relative
}

// drawLineage draws events, oldest first, as a tree: FlowFiles hold their events, and
// events the FlowFiles that they made.
func drawLineage(events []provenance.Event, asked string) string {
	t := &lineageTree{Table: console.NewTable("EVENT", "COMPONENT", "TIME", ">ID", "DETAILS"), asked: asked, relatives: map[string]*relative{}}
	for i := range events {
		e := &events[i]
		owners := []string{e.UUID}
		if e.Type == provenance.Join {
			owners = append(slices.Clone(e.Parents), e.UUID)
		}
		for _, uuid := range owners {
			owner := t.relative(uuid)
			owner.events = append(owner.events, e)
			for _, child := range childrenOf(uuid, e) {
				t.relative(child).undrawnParents++
			}
		}
	}
	for _, r := range t.oldest {
		if !r.drawn {
			t.draw(r, nil)
		}
	}
	return t.String()
}

// childrenOf lists what an event made from one FlowFile.
func childrenOf(uuid string, e *provenance.Event) []string {
	if e.Type == provenance.Join && e.UUID == uuid {
		return nil
	}
	return e.Children
}

func (t *lineageTree) relative(uuid string) *relative {
	if t.relatives[uuid] == nil {
		t.relatives[uuid] = &relative{uuid: uuid}
		t.oldest = append(t.oldest, t.relatives[uuid])
	}
	return t.relatives[uuid]
}

// draw adds a FlowFile's rows. last says, for each level above, whether the branch ends there.
func (t *lineageTree) draw(r *relative, last []bool) {
	r.drawn = true
	t.Add(branch(last)+"FlowFile", "", "", "", t.title(r))
	for i, e := range r.events {
		last := deeper(last, i == len(r.events)-1)
		t.Add(branch(last)+e.Type, componentName(*e), e.Time.Format(eventTime), eventID(*e), detail(r.uuid, e))
		var ready []*relative
		for _, uuid := range childrenOf(r.uuid, e) {
			child := t.relatives[uuid]
			if child.undrawnParents--; child.undrawnParents == 0 && !child.drawn {
				ready = append(ready, child)
			}
		}
		for n, child := range ready {
			t.draw(child, deeper(last, n == len(ready)-1))
		}
	}
}

func (t *lineageTree) title(r *relative) string {
	title := cmp.Or(r.uuid, "(no longer in the history)")
	for _, e := range slices.Backward(r.events) {
		if e.UUID == r.uuid {
			title += " " + e.Attributes[flowfile.FilenameAttr]
			break
		}
	}
	if strings.EqualFold(r.uuid, t.asked) {
		title += " (this one)"
	}
	return title
}

func deeper(last []bool, isLast bool) []bool {
	return append(slices.Clone(last[:min(len(last), maxTreeDepth-1)]), isLast)
}

func branch(last []bool) string {
	var lines strings.Builder
	for level, ends := range last {
		switch tip := level == len(last)-1; {
		case tip && ends:
			lines.WriteString("└ ")
		case tip:
			lines.WriteString("├ ")
		case ends:
			lines.WriteString("  ")
		default:
			lines.WriteString("│ ")
		}
	}
	return lines.String()
}

// detail is the most telling fact of an event, for one of its FlowFiles.
func detail(uuid string, e *provenance.Event) string {
	switch {
	case e.UUID != uuid:
		return "into " + e.UUID
	case e.Type == provenance.AttributesModified:
		return firstFew(slices.DeleteFunc(attributeNames(*e), func(name string) bool {
			before, had := e.PreviousAttributes[name]
			after, has := e.Attributes[name]
			return had == has && before == after
		}))
	case e.Type == provenance.ContentModified, e.Type == provenance.Join:
		return cmp.Or(e.Details, console.Bytes(e.Size))
	}
	return cmp.Or(e.TransitURI, e.Details, e.Relationship)
}
