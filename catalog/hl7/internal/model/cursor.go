package model

import "slices"

// Cursor follows a message through its structure, to number the segments of groups that repeat.
type Cursor struct {
	open []place
	// passed counts, for each segment name, the places for it that are behind the cursor.
	passed map[string]int
}

// place is where the cursor is in one occurrence of a group.
type place struct {
	group *Structure
	at    int
	// strays are the names of the segments met here that have no place ahead.
	strays []string
	// inStray is true after one, until the cursor moves.
	inStray bool
}

// Reset starts on a message.
func (c *Cursor) Reset(root *Structure) {
	if c.passed == nil {
		c.passed = map[string]int{}
	}
	clear(c.passed)
	c.open = append(c.open[:0], place{group: root, at: -1})
}

// Next moves to the next place for a segment, or stays if there is none. It returns the
// segment's number if its group repeats, and otherwise 0.
func (c *Cursor) Next(segment string) int {
	if depth, at := c.find(segment); depth < 0 {
		c.stray(segment)
	} else {
		c.endStray()
		for len(c.open) > depth+1 {
			c.advance(len(c.top().group.Children))
			c.open = c.open[:len(c.open)-1]
		}
		c.advance(at)
		for next := c.top().group.Children[at]; next.Segment == ""; next = next.Children[at] {
			c.open = append(c.open, place{group: next, at: -1})
			at = next.entry(segment)
			c.advance(at)
		}
	}
	if !c.top().group.Repeats {
		return 0
	}
	return c.passed[segment] + 1
}

func (c *Cursor) top() *place { return &c.open[len(c.open)-1] }

// find looks ahead in the innermost group first, and then in those around it.
func (c *Cursor) find(segment string) (depth, at int) {
	for depth, p := range slices.Backward(c.open) {
		for at := max(p.at, 0); at < len(p.group.Children); at++ {
			if child := p.group.Children[at]; (at > p.at || child.Repeats) && child.opensWith(segment) {
				return depth, at
			}
		}
	}
	return -1, -1
}

func (s *Structure) opensWith(segment string) bool {
	return s.Segment == segment || s.entry(segment) >= 0
}

// entry returns the child at which a segment can start the group, or -1.
func (s *Structure) entry(segment string) int {
	for at, child := range s.Children {
		if child.opensWith(segment) {
			return at
		}
		if child.Required {
			break
		}
	}
	return -1
}

// first returns the group's first place for a segment, or -1. Only that one counts.
func (s *Structure) first(segment string) int {
	return slices.IndexFunc(s.Children, func(child *Structure) bool { return child.Segment == segment })
}

func (c *Cursor) advance(to int) {
	p := c.top()
	for at := max(p.at, 0); at < to; at++ {
		if name := p.group.Children[at].Segment; name != "" && p.group.first(name) == at {
			c.passed[name]++
		}
	}
	p.at = to
}

// stray gives a segment a place of its own, right behind the cursor.
func (c *Cursor) stray(segment string) {
	p := c.top()
	if p.inStray && p.strays[len(p.strays)-1] == segment {
		return
	}
	c.endStray()
	if p.group.first(segment) < 0 && !slices.Contains(p.strays, segment) {
		p.strays, p.inStray = append(p.strays, segment), true
	}
}

func (c *Cursor) endStray() {
	if p := c.top(); p.inStray {
		c.passed[p.strays[len(p.strays)-1]]++
		p.inStray = false
	}
}
