package xlsx

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
	"sync"

	"github.com/klauspost/compress/zip"

	"runnel.example/runnel/catalog/internal/xmltext"
)

const (
	// An archive may expand to freeBytes, or to expansionRatio times its size. Real sheets stay under 50 times.
	freeBytes, expansionRatio = 100 << 20, 200
	// maxRelations is several for each of the 65,530 hyperlinks that Excel allows a sheet.
	maxRelations = 200_000
)

// archive has the parts of a workbook by their names, in which case does not matter.
type archive map[string]*zip.File

func openArchive(content io.ReaderAt, size int64) (archive, error) {
	r, err := zip.NewReader(content, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name is used as a path
		return nil, fmt.Errorf("the XLSX workbook is damaged or cut short: %w", err)
	}
	a, room := make(archive, len(r.File)), uint64(max(freeBytes, expansionRatio*size))
	for _, f := range r.File {
		// A part that is larger than it says fails as it is read.
		if f.UncompressedSize64 > room {
			return nil, fmt.Errorf("the workbook expands to more than the limit of %d MB and %d times its size", freeBytes>>20, expansionRatio)
		}
		room -= f.UncompressedSize64
		a[partKey(f.Name)] = f
	}
	return a, nil
}

func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// part is the XML of one, being read.
type part struct {
	*xmltext.Scanner
	content io.ReadCloser
	// joined is room for text that comes in pieces.
	joined []byte
}

var scanners = sync.Pool{New: func() any { return new(xmltext.Scanner) }}

func (a archive) open(name string) (*part, error) {
	f := a[partKey(name)]
	if f == nil {
		return nil, fmt.Errorf("the workbook lacks its part %.200q", name)
	}
	content, err := f.Open()
	if err != nil { // it is not wrapped, since an io.EOF would pass for the end of a sheet
		return nil, fmt.Errorf("the part %.200q cannot be opened: %s", name, err.Error())
	}
	p := &part{Scanner: scanners.Get().(*xmltext.Scanner), content: content}
	p.Reset(content, int64(f.UncompressedSize64))
	return p, nil
}

func (p *part) Close() {
	if p.Scanner != nil {
		p.content.Close()
		p.Reset(nil, 0)
		scanners.Put(p.Scanner)
		p.Scanner = nil
	}
}

// each visits the start of every element of a part, but for those that visit itself reads.
func (a archive) each(name string, visit func(*part, *xmltext.Token) error) error {
	p, err := a.open(name)
	if err != nil {
		return err
	}
	defer p.Close()
	for {
		t, err := p.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && t.Kind == xmltext.Start {
			err = visit(p, t)
		}
		if err != nil {
			return fmt.Errorf("%.200s: %w", name, err)
		}
	}
}

// child returns the start of the open element's next child, or nil at its end.
func (p *part) child() (*xmltext.Token, error) {
	for {
		switch t, err := p.Next(); {
		case err != nil || t.Kind == xmltext.End:
			return nil, err
		case t.Kind == xmltext.Start:
			return t, nil
		}
	}
}

// skip reads to the end of the open element.
func (p *part) skip() error {
	for depth := 1; depth > 0; {
		switch t, err := p.Next(); {
		case err != nil:
			return err
		case t.Kind == xmltext.Start:
			depth++
		case t.Kind == xmltext.End:
			depth--
		}
	}
	return nil
}

// attr returns an attribute that has no namespace.
func attr(t *xmltext.Token, name string) string {
	for i := range t.Attrs {
		if a := &t.Attrs[i]; a.Local == name && a.Space == "" {
			return a.Value
		}
	}
	return ""
}

// relationID returns the attribute r:id.
func relationID(t *xmltext.Token) string {
	for _, a := range t.Attrs {
		if a.Local == "id" && a.Space != "" {
			return a.Value
		}
	}
	return ""
}

// relation leads from a part to another, or to an address.
type relation struct{ id, kind, target string }

func relationsName(of string) string {
	dir, file := path.Split(of)
	return dir + "_rels/" + file + ".rels"
}

func (a archive) relations(of string) (all []relation, err error) {
	if a[partKey(relationsName(of))] == nil {
		return nil, nil
	}
	err = a.each(relationsName(of), func(_ *part, t *xmltext.Token) error {
		if t.Name.Local != "Relationship" {
			return nil
		}
		r := relation{attr(t, "Id"), path.Base(attr(t, "Type")), attr(t, "Target")}
		if r.kind != "hyperlink" {
			r.target = a.resolve(of, r.target)
		}
		if all = append(all, r); len(all) > maxRelations {
			return fmt.Errorf("there are more than the limit of %d relationships", maxRelations)
		}
		return nil
	})
	return all, err
}

func (a archive) resolve(from, target string) string {
	if target = strings.ReplaceAll(target, `\`, "/"); !path.IsAbs(target) {
		target = path.Join(path.Dir(from), target)
	}
	if plain, err := url.PathUnescape(target); err == nil && a[partKey(target)] == nil {
		return plain
	}
	return target
}

// targetOf returns that of the first relation of a kind, or "".
func targetOf(relations []relation, kind string) string {
	for _, r := range relations {
		if r.kind == kind {
			return r.target
		}
	}
	return ""
}
