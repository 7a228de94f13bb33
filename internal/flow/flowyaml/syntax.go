package flowyaml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"runnel.example/runnel/internal/flow"
)

// Limits on a YAML file. Its syntax tree takes far more memory than JSON's.
const (
	MaxBytes = 32 << 20
	// MaxAliasBytes bounds what aliases add to a file, counting nodeBytes for each value besides its text.
	MaxAliasBytes = 16 << 20
	nodeBytes     = 16
)

// parse returns the file's one document, having refused what YAML would silently misread.
func parse(data []byte) (*yaml.Node, error) {
	if len(data) > MaxBytes {
		return nil, flow.Problems{{Message: fmt.Sprintf("the file is larger than the limit of %d MB for YAML", MaxBytes>>20)}}
	}
	// The library attaches comments less reliably in a file with CRLF, and scalars never keep the CR.
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var document, second yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, flow.Problems{{Message: "the file holds no flow"}}
	} else if err != nil {
		return nil, syntaxProblem(err)
	}
	if err := decoder.Decode(&second); err != nil && !errors.Is(err, io.EOF) {
		return nil, syntaxProblem(err)
	} else if err == nil && !isNull(second.Content[0]) {
		return nil, flow.Problems{{Line: second.Line, Message: "a second YAML document starts here, but a file holds one flow"}}
	}
	s := screen{source: data, sizes: map[*yaml.Node]int{}, used: map[*yaml.Node]bool{}, bareTags: bareTags(data)}
	s.measure(&document)
	s.checkAnchors()
	if s.problems != nil {
		return nil, s.problems
	}
	return document.Content[0], nil
}

var errorPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func syntaxProblem(err error) flow.Problems {
	message, line := err.Error(), 0
	if match := errorPrefix.FindStringSubmatch(message); match != nil {
		message = message[len(match[0]):]
		line, _ = strconv.Atoi(match[1])
	}
	return flow.Problems{{Line: line, Message: "not valid YAML: " + message +
		` (indent with spaces, and quote a value that holds ": " or " #" or starts with punctuation)`}}
}

// screen walks the tree once, without following aliases.
type screen struct {
	source   []byte
	problems flow.Problems
	// sizes holds the expanded size of each anchored node that has been walked to its end.
	sizes      map[*yaml.Node]int
	aliasBytes int
	// anchored lists the scalars that have an anchor, and used the nodes that have an alias.
	anchored []*yaml.Node
	used     map[*yaml.Node]bool
	bareTags map[[2]int]bool
}

// bareTags finds the line and column of each value that may start with "! ". The library drops
// that tag without a trace.
func bareTags(source []byte) map[[2]int]bool {
	places, number := map[[2]int]bool{}, 0
	for line := range bytes.Lines(source) {
		number++
		for _, tag := range []string{": ! ", ": !\n"} {
			if i := bytes.Index(line, []byte(tag)); i >= 0 {
				places[[2]int{number, utf8.RuneCount(line[:i]) + len(": !")}] = true
			}
		}
	}
	return places
}

// checkAnchors refuses an anchor that is more likely the first word of a value.
func (s *screen) checkAnchors() {
	for _, n := range s.anchored {
		if !s.used[n] && s.problems == nil {
			s.fail(n.Line, "YAML takes &%s for an anchor, which nothing uses; quote the value or remove the anchor", n.Anchor)
		}
	}
}

func (s *screen) fail(line int, format string, args ...any) {
	s.problems.Add(flow.Problem{Line: line, Message: fmt.Sprintf(format, args...)})
}

// measure checks n and returns its size with aliases expanded.
func (s *screen) measure(n *yaml.Node) int {
	if s.problems.Full() || s.aliasBytes > MaxAliasBytes {
		return 0
	}
	s.checkComments(n)
	if n.Style&yaml.TaggedStyle != 0 && n.Tag != "!!str" || s.bareTags[[2]int{n.Line, n.Column}] {
		s.fail(n.Line, "YAML takes a value that starts with ! for a tag; quote it")
	}
	if n.Kind == yaml.AliasNode {
		s.used[n.Alias] = true
		size, complete := s.sizes[n.Alias]
		if s.aliasBytes += size; !complete {
			s.fail(n.Line, "the alias *%s is inside its own anchor", n.Value)
		} else if s.aliasBytes > MaxAliasBytes {
			s.fail(n.Line, "aliases expand to more than the limit of %d MB", MaxAliasBytes>>20)
		}
		return size
	}
	size := nodeBytes + len(n.Value)
	for _, child := range n.Content {
		size += s.measure(child)
	}
	if n.Anchor != "" {
		s.sizes[n] = size
		if n.Kind == yaml.ScalarNode {
			s.anchored = append(s.anchored, n)
		}
	}
	return size
}

var referenceComment = regexp.MustCompile(`(?m)^(#+\{[^}\n]*\}?).*`)

// checkComments refuses a comment that is really a parameter reference, which would leave its
// property unset or cut short.
func (s *screen) checkComments(n *yaml.Node) {
	for _, comments := range []string{n.HeadComment, n.LineComment, n.FootComment} {
		for _, match := range referenceComment.FindAllStringSubmatch(comments, flow.MaxProblems) {
			line, key := s.locate(match[0], n.Line)
			s.fail(line, "%sYAML takes %s for a comment; put the whole value in quotes", key, match[1])
		}
	}
}

// locate finds the line that ends in comment nearest to a node's line, and the key on it.
func (s *screen) locate(comment string, near int) (line int, key string) {
	number := 0
	for text := range bytes.Lines(s.source) {
		number++
		before, found := strings.CutSuffix(strings.TrimSpace(string(text)), strings.TrimSpace(comment))
		if found && (line == 0 || max(number-near, near-number) < near-line) {
			line, key = number, ""
			if name, _, ok := strings.Cut(before, ":"); ok {
				key = strconv.Quote(name) + ": "
			}
		}
	}
	return line, key
}
