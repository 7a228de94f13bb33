package text

import (
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"sync"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javaregex"
)

const maxRoutedLine = 64 << 20

// lineRouter is RouteText's configuration.
type lineRouter struct {
	spec               *component.Spec
	routing, matching  string
	charset            *charset.Charset
	trim, ignoreCase   bool
	grouping           *javaregex.Regexp
	conditions         []condition
	matched, unmatched *component.Relationship
}

type condition struct {
	component.Entry[*component.Expression[string]]
	source *patternSource // if the value is a regular expression
}

// operand is a condition's value for one FlowFile.
type operand struct {
	text    string
	matcher *javaregex.Matcher
}

// routing is the routing of one FlowFile, with its buffers.
type routing struct {
	*lineRouter
	operands []operand
	grouper  *javaregex.Matcher
	scope    lineScope
	targets  []*component.Relationship // of the current line
	key      []byte
	piles    piles
	long     []byte
	lines    lineReader
}

var routings = sync.Pool{New: func() any { return new(routing) }}

func (r *lineRouter) route(ctx context.Context, f component.FlowFile) error {
	j := routings.Get().(*routing)
	defer j.release()
	if err := j.prepare(r, f); err != nil {
		return err
	}
	for offset := int64(0); ; {
		line, err := j.nextLine()
		j.scope.number++
		switch {
		case err != nil:
			return err
		case len(line.data) == 0:
			return j.piles.send()
		case offset == 0 && startsUTF16(line.data):
			return errUTF16
		case j.scope.number%1024 == 0 && ctx.Err() != nil:
			return ctx.Err()
		}
		if err := j.routeLine(line, offset); err != nil {
			return fmt.Errorf("line %d: %w", j.scope.number, err)
		}
		offset += int64(len(line.data))
	}
}

func (j *routing) prepare(r *lineRouter, f component.FlowFile) error {
	j.lineRouter, j.scope = r, lineScope{file: f}
	content := f.Open()
	j.lines.reset(r.charset.Reader(content))
	j.piles.begin(f, content, r.charset, r.spec.ScratchDir())
	if r.grouping != nil {
		j.grouper = r.grouping.Matcher("")
	}
	for _, c := range r.conditions {
		var o operand
		if c.source != nil {
			pattern, err := c.source.pattern(f)
			if err != nil {
				return fmt.Errorf("property %q: %w", c.Name, err)
			}
			o.matcher = pattern.Matcher("")
		} else if r.matching != lineSatisfies {
			text, err := c.Value.Eval(f)
			if err != nil {
				return err
			}
			o.text = j.fold(text)
		}
		j.operands = append(j.operands, o)
	}
	return nil
}

func (j *routing) release() {
	for _, o := range j.operands {
		if o.matcher != nil {
			o.matcher.Release()
		}
	}
	if j.grouper != nil {
		j.grouper.Release()
	}
	clear(j.operands)
	j.piles.end()
	j.lineRouter, j.operands, j.grouper, j.scope, j.long = nil, j.operands[:0], nil, lineScope{}, nil
	routings.Put(j)
}

func (j *routing) nextLine() (linePart, error) {
	line, err := j.lines.next()
	if !line.partial {
		return line, err
	}
	for j.long = j.long[:0]; err == nil; line, err = j.lines.next() {
		if len(j.long)+len(line.data) > maxRoutedLine {
			return line, fmt.Errorf("line %d is longer than %d MB", j.scope.number+1, maxRoutedLine>>20)
		}
		if j.long = append(j.long, line.data...); !line.partial {
			line.data = j.long
			break
		}
	}
	return line, err
}

func (j *routing) fold(text string) string {
	if j.ignoreCase {
		return strings.ToLower(text)
	}
	return text
}

func (j *routing) routeLine(line linePart, offset int64) error {
	text := view(line.data)
	if offset == 0 {
		text = strings.TrimPrefix(text, byteOrderMark)
	}
	if j.matching == lineSatisfies {
		j.scope.line = strings.Clone(text) // an expression may keep it
	}
	if text = text[:len(text)-line.ending]; j.trim {
		text = trimBlanks(text)
	}
	if err := j.findTargets(text); err != nil {
		return err
	}
	grouped := false
	for _, to := range j.targets {
		if !j.piles.wanted(to) {
			continue
		}
		if !grouped {
			if err := j.findGroup(text); err != nil {
				return fmt.Errorf(`property "Grouping Regular Expression": %w`, err)
			}
			grouped = true
		}
		if err := j.piles.add(to, j.key, line.data, offset); err != nil {
			return err
		}
	}
	return nil
}

// trimBlanks removes spaces and control characters, as Java does.
func trimBlanks(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	for text != "" && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

func (j *routing) findTargets(text string) error {
	if j.matching != lineSatisfies && j.conditions[0].source == nil {
		text = j.fold(text)
	}
	j.targets = j.targets[:0]
	otherwise := j.unmatched
	if j.routing == routeIfAll {
		otherwise = j.matched
	}
	for i := range j.conditions {
		c := &j.conditions[i]
		switch met, err := j.meets(c, &j.operands[i], text); {
		case err != nil:
			return fmt.Errorf("property %q: %w", c.Name, err)
		case met && c.Route != nil:
			j.targets = append(j.targets, c.Route)
		case met && j.routing == routeIfAny:
			j.targets = append(j.targets, j.matched)
			return nil
		case !met && j.routing == routeIfAll:
			j.targets = append(j.targets, j.unmatched)
			return nil
		}
	}
	if len(j.targets) == 0 {
		j.targets = append(j.targets, otherwise)
	}
	return nil
}

func (j *routing) meets(c *condition, o *operand, text string) (bool, error) {
	switch j.matching {
	case lineStartsWith:
		return strings.HasPrefix(text, o.text), nil
	case lineEndsWith:
		return strings.HasSuffix(text, o.text), nil
	case lineContains:
		return strings.Contains(text, o.text), nil
	case lineEquals:
		return text == o.text, nil
	case lineSatisfies:
		return c.Value.Compiled().Test(&j.scope)
	}
	if o.matcher.Reset(text); j.matching == lineMatchesRegex {
		return o.matcher.Matches()
	}
	return o.matcher.Find()
}

// findGroup sets the key to the captured values, each after its length, so that no two lists share one.
func (j *routing) findGroup(text string) error {
	if j.key = j.key[:0]; j.grouper == nil {
		return nil
	}
	j.grouper.Reset(text)
	found, err := j.grouper.Matches()
	for group := 1; found && group <= j.grouping.NumGroups(); group++ {
		value, _ := j.grouper.Group(group)
		j.key = append(binary.BigEndian.AppendUint32(j.key, uint32(len(value))), value...)
	}
	return err
}

// groupName returns the values of a key, for people.
func groupName(key string) string {
	var values []string
	for key != "" {
		end := 4 + int(binary.BigEndian.Uint32([]byte(key[:4])))
		values, key = append(values, key[4:end]), key[end:]
	}
	return strings.ToValidUTF8(strings.Join(values, ", "), "\ufffd")
}

// lineScope is what an expression sees: the current line, and the FlowFile's attributes.
type lineScope struct {
	file   component.FlowFile
	line   string
	number int64
}

func (s *lineScope) Lookup(name string) (string, bool) {
	switch name {
	case "line":
		return s.line, true
	case "lineNo":
		return strconv.FormatInt(s.number, 10), true
	}
	return s.file.Lookup(name)
}

func (s *lineScope) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		if !yield("line") || !yield("lineNo") {
			return
		}
		for name := range s.file.Names() {
			if name != "line" && name != "lineNo" && !yield(name) {
				return
			}
		}
	}
}
