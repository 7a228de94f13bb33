package jsonrecord

import (
	"errors"
	"strings"

	"runnel.example/runnel/expression/jsonpath"
	"runnel.example/runnel/expression/jsontext"
	"runnel.example/runnel/record"
)

// projector writes what JsonPathReader's paths find as an object, which is then read as any other.
type projector struct {
	scanner scanner
	doc     jsonpath.Document
	fields  []projected
	// members is set if each path takes another member of the root, so that no document need be built.
	members map[string]int
	out     []byte
	// kept holds the objects, which records refer to. It is only ever added to.
	kept strings.Builder
}

// projected is a path whose field is wanted.
type projected struct {
	namedPath
	// key is the field's name as JSON, with its colon.
	key        []byte
	hasDefault bool
	// found is the text of the path's member in the present object.
	found string
}

// plan chooses the paths to follow. The schema is nil while it is inferred.
func (p *projector) plan(paths []namedPath, schema *record.Schema, opts record.ReadOptions) {
	p.fields, p.members = p.fields[:0], make(map[string]int, len(paths))
	for _, each := range paths {
		f := projected{namedPath: each}
		if schema != nil {
			at := schema.Index(each.name)
			if at < 0 && !opts.KeepUnknown || at >= 0 && opts.Only != nil && !opts.Only(schema.Fields[at].Name) {
				continue
			}
			f.hasDefault = at >= 0 && !schema.Fields[at].Default.IsNull()
		}
		var key jsontext.Printer
		key.Name(each.name, true)
		f.key = key.Out
		if member, isMember := each.path.Member(); isMember {
			p.members[member] = len(p.fields)
		}
		p.fields = append(p.fields, f)
	}
	if len(p.members) < len(p.fields) {
		p.members = nil
	}
}

// projecting turns a parser of the projector's text into one of the stream's.
func (r *reader) projecting(parse func(start int) int) func(start int) int {
	s, p := &r.stream, &r.projector
	return func(start int) int {
		byMembers := p.members != nil && s.at(start) == '{'
		end := p.take(&s.scanner, start, byMembers)
		if end == failed {
			return failed
		}
		if err := p.project(byMembers); err != nil {
			return s.fail(start, err)
		}
		if parse(0) == failed {
			return s.fail(start, p.scanner.err)
		}
		return end
	}
}

// take passes an object, and keeps its members' texts or else the document.
func (p *projector) take(s *scanner, start int, byMembers bool) (end int) {
	if !byMembers {
		if end = s.skip(start, 0); end == failed {
			return failed
		}
		if err := p.doc.ParseString(s.text[start:end]); err != nil {
			return s.fail(start, err)
		}
		return end
	}
	for i := range p.fields {
		p.fields[i].found = "null"
	}
	i, more := s.first(start, 0, '}')
	for ; more; i, more = s.next(end, '}') {
		name, value := s.name(i)
		if value == failed {
			return failed
		}
		if end = s.skip(value, 1); end == failed {
			return failed
		}
		if at, wanted := p.members[name]; wanted {
			p.fields[at].found = s.text[value:end]
		}
	}
	return i
}

func (p *projector) project(byMembers bool) (err error) {
	p.out = append(p.out[:0], '{')
	for i := range p.fields {
		f, before := &p.fields[i], len(p.out)
		if before > 1 {
			p.out = append(p.out, ',')
		}
		p.out = append(p.out, f.key...)
		value := len(p.out)
		if byMembers {
			err = p.appendMember(f.found)
		} else {
			err = p.appendMatch(f.path)
		}
		if err != nil {
			return record.InField(f.name, err)
		}
		if f.hasDefault && string(p.out[value:]) == "null" {
			p.out = p.out[:before]
		}
	}
	p.out = append(p.out, '}')
	if p.kept.Cap()-p.kept.Len() < len(p.out) {
		p.kept = strings.Builder{}
		p.kept.Grow(max(len(p.out), chunkSize/4))
	}
	p.kept.Write(p.out)
	p.scanner.reset(p.kept.String()[p.kept.Len()-len(p.out):])
	return nil
}

// appendMember spells a value as appendMatch would.
func (p *projector) appendMember(text string) error {
	if text[0] == '"' && strings.IndexByte(text, '\\') < 0 {
		p.out = append(p.out, text...)
		return nil
	}
	if err := p.doc.ParseString(text); err != nil {
		return err
	}
	p.out = p.doc.Root().AppendJSON(p.out)
	return nil
}

func (p *projector) appendMatch(path *jsonpath.Path) error {
	switch found, err := path.Read(&p.doc); {
	case errors.Is(err, jsonpath.ErrNotFound):
		p.out = append(p.out, "null"...)
	case err != nil:
		return err
	default:
		p.out = found.AppendJSON(p.out)
	}
	return nil
}
