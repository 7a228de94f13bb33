package text

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
)

const (
	maxPiles     = 1_000_000
	maxGroupKeys = 256 << 20
	// streamedPiles is how many piles are written as they grow. Each takes a buffer and a
	// file, so the later ones share maxWaiting bytes of memory and one scratch file.
	streamedPiles = 16
	maxWaiting    = 16 << 20
)

// piles gathers the lines of one FlowFile by relationship and group.
type piles struct {
	from       component.FlowFile
	content    io.ReaderAt
	charset    *charset.Charset
	scratchDir string

	all      []*pile // in the order of their first lines
	routes   []routePiles
	streamed int
	keyBytes int

	waiting     int // bytes in the piles' memory
	scratch     *os.File
	scratchSize int64
	buffer      []byte
}

// routePiles is the piles of one relationship.
type routePiles struct {
	known, connected bool
	ungrouped        *pile
	groups           map[string]*pile
}

type extent struct{ offset, length int64 }

// pile is the lines of one result. It is a run of the input for as long as it can be.
// From then on it is a FlowFile that is being written, or waits for one.
type pile struct {
	to  *component.Relationship
	key string

	run    extent
	copied bool

	file    component.FlowFile
	out     io.Writer
	encoder io.Closer

	spilled []extent
	waiting []byte
}

func (p *piles) begin(from component.FlowFile, content io.ReaderAt, set *charset.Charset, scratchDir string) {
	p.from, p.content, p.charset, p.scratchDir = from, content, set, scratchDir
}

func (p *piles) end() {
	if p.scratch != nil {
		_ = p.scratch.Close() // it has no name, and was only read since
	}
	clear(p.routes)
	*p = piles{routes: p.routes, buffer: p.buffer}
}

// wanted reports whether lines for a relationship go anywhere. It comes before any add for that.
func (p *piles) wanted(to *component.Relationship) bool {
	for len(p.routes) <= to.Index {
		p.routes = append(p.routes, routePiles{})
	}
	route := &p.routes[to.Index]
	if !route.known {
		route.known, route.connected = true, p.from.Session().Connected(to)
	}
	return route.connected
}

func (p *piles) find(to *component.Relationship, key []byte) (*pile, error) {
	route := &p.routes[to.Index]
	found := route.ungrouped
	if len(key) > 0 {
		found = route.groups[string(key)]
	}
	if found != nil {
		return found, nil
	}
	if p.keyBytes += len(key); len(p.all) == maxPiles || p.keyBytes > maxGroupKeys {
		return nil, fmt.Errorf("the lines fall into more than %d groups, or their values have more than %d MB", maxPiles, maxGroupKeys>>20)
	}
	found = &pile{to: to, key: string(key)}
	switch p.all = append(p.all, found); {
	case len(key) == 0:
		route.ungrouped = found
	case route.groups == nil:
		route.groups = map[string]*pile{found.key: found}
	default:
		route.groups[found.key] = found
	}
	return found, nil
}

// add puts a line, which is at an offset of the decoded input, on its pile.
func (p *piles) add(to *component.Relationship, key, line []byte, offset int64) error {
	pile, err := p.find(to, key)
	if err != nil {
		return err
	}
	if !pile.copied {
		if pile.run.length == 0 {
			pile.run.offset = offset
		}
		if p.charset.Native && pile.run.offset+pile.run.length == offset {
			pile.run.length += int64(len(line))
			return nil
		}
		if pile.copied = true; p.streamed < streamedPiles {
			p.streamed++
			if err := p.open(pile); err != nil {
				return err
			}
		}
	}
	if pile.out != nil {
		_, err := pile.out.Write(line)
		return err
	}
	pile.waiting = append(pile.waiting, line...)
	if p.waiting += len(line); p.waiting > maxWaiting {
		return p.spill()
	}
	return nil
}

// open makes a pile's FlowFile, and writes all that the pile has so far.
func (p *piles) open(pile *pile) error {
	pile.file = p.from.Session().Child(p.from)
	if pile.out = pile.file.Write(); !p.charset.Native {
		encoder := p.charset.Writer(pile.out)
		pile.out, pile.encoder = encoder, encoder
	}
	if err := p.copy(pile.out, p.content, pile.run); err != nil {
		return err
	}
	for _, part := range pile.spilled {
		if err := p.copy(pile.out, p.scratch, part); err != nil {
			return err
		}
	}
	_, err := pile.out.Write(pile.waiting)
	return err
}

func (p *piles) copy(out io.Writer, from io.ReaderAt, part extent) error {
	p.buffer = slices.Grow(p.buffer[:0], flushAt)
	for part.length > 0 {
		chunk := p.buffer[:min(part.length, flushAt)]
		if n, err := from.ReadAt(chunk, part.offset); n < len(chunk) {
			return err
		}
		if _, err := out.Write(chunk); err != nil {
			return err
		}
		part = extent{part.offset + int64(len(chunk)), part.length - int64(len(chunk))}
	}
	return nil
}

// spill moves the lines that wait in memory to the scratch file.
func (p *piles) spill() (err error) {
	if p.scratch == nil {
		if p.scratch, err = os.CreateTemp(p.scratchDir, "route-text-"); err != nil {
			return err
		}
		if err := os.Remove(p.scratch.Name()); err != nil {
			return err
		}
	}
	out := bufio.NewWriterSize(p.scratch, flushAt)
	for _, pile := range p.all {
		if length := int64(len(pile.waiting)); length > 0 {
			_, _ = out.Write(pile.waiting) // the writer keeps its error
			pile.spilled, pile.waiting = append(pile.spilled, extent{p.scratchSize, length}), nil
			p.scratchSize += length
		}
	}
	p.waiting = 0
	return out.Flush()
}

// send transfers a FlowFile for each pile.
func (p *piles) send() (err error) {
	session := p.from.Session()
	for _, pile := range p.all {
		switch {
		case !pile.copied:
			pile.file = session.Clone(p.from)
			pile.file.Slice(pile.run.offset, pile.run.length)
		case pile.file == nil:
			err = p.open(pile)
		}
		if pile.encoder != nil {
			err = errors.Join(err, pile.encoder.Close())
		}
		if err != nil {
			return err
		}
		pile.file.Set(textGroupAttr, groupName(pile.key))
		if err := session.Transfer(pile.file, routed(pile.file, textRouteAttr, pile.to)); err != nil {
			return err
		}
		pile.out, pile.encoder = nil, nil // an encoder has buffers
	}
	return nil
}
