// Package xlsx streams the workbooks of Excel 2007 and later (ECMA-376, transitional and strict).
package xlsx

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/excel/internal/grid"
	"runnel.example/runnel/catalog/internal/xmltext"
)

// Workbook is a [grid.Workbook].
type Workbook struct {
	archive   archive
	relations []relation
	// names and parts are those of the sheets.
	names, parts []string
	strict       bool
	styles       grid.Styles
	strings      grid.Strings
}

// Open reads what the sheets share.
func Open(ctx context.Context, content io.ReaderAt, size int64, scratchDir string) (*Workbook, error) {
	a, err := openArchive(content, size)
	if err != nil {
		return nil, err
	}
	name, err := a.workbookName()
	if err != nil {
		return nil, err
	}
	w := &Workbook{archive: a, strings: grid.Strings{Dir: scratchDir}}
	if w.relations, err = a.relations(name); err != nil {
		return nil, err
	}
	if err := w.readSheetList(name); err != nil {
		return nil, err
	}
	if err := w.readStyles(); err != nil {
		return nil, err
	}
	if err := w.readStrings(ctx); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (a archive) workbookName() (string, error) {
	relations, err := a.relations("")
	switch name := targetOf(relations, "officeDocument"); {
	case err != nil:
		return "", err
	case name == "" && a["content.xml"] != nil:
		return "", errors.New("the content is an OpenDocument file; save it as XLSX")
	case name == "":
		return "", errors.New("the content is a zip archive, but no workbook; if one is in it, unpack it first")
	case strings.HasSuffix(name, ".bin"):
		return "", errors.New("the content is a binary XLSB workbook; save it as XLSX")
	default:
		return name, nil
	}
}

func (w *Workbook) readSheetList(name string) error {
	byID, taken := map[string]relation{}, map[string]bool{}
	for _, r := range w.relations {
		byID[r.id] = r
	}
	return w.archive.each(name, func(p *part, t *xmltext.Token) error {
		switch local := t.Name.Local; {
		case p.Depth() == 1 && local != "workbook":
			return errors.New("the content is an Office document, but no workbook")
		case p.Depth() == 1:
			w.strict = t.Name.Space == strictSpaces.main
		case p.Depth() == 2 && local == "workbookPr":
			w.styles.From1904 = attr(t, "date1904") == "1" || attr(t, "date1904") == "true"
		case p.Depth() == 3 && local == "sheet":
			r, found := byID[relationID(t)]
			switch {
			case found && r.kind != "worksheet", relationID(t) == "": // a chart or macros
				return nil
			case !found || taken[partKey(r.target)]:
				return fmt.Errorf("the sheet %.100q has no part of its own", attr(t, "name"))
			case len(w.names) == grid.MaxSheets:
				return grid.ErrSheets
			}
			taken[partKey(r.target)] = true
			w.names, w.parts = append(w.names, strings.Clone(unescape(attr(t, "name")))), append(w.parts, r.target)
		}
		return nil
	})
}

func (w *Workbook) readStyles() error {
	name := targetOf(w.relations, "styles")
	if name == "" {
		return nil
	}
	defer w.styles.Resolve()
	var section string
	return w.archive.each(name, func(p *part, t *xmltext.Token) error {
		if p.Depth() == 2 {
			section = t.Name.Local
		}
		id, _ := strconv.Atoi(attr(t, "numFmtId")) // with none, the format is General
		switch {
		case section == "numFmts" && t.Name.Local == "numFmt":
			return w.styles.Define(id, attr(t, "formatCode"))
		case section == "cellXfs" && t.Name.Local == "xf":
			if err := w.styles.Add(id); err != nil {
				return err
			}
			return p.skip()
		}
		return nil
	})
}

func (w *Workbook) readStrings(ctx context.Context) error {
	// Some programs name the part and leave it out, if no cell needs it.
	name := targetOf(w.relations, "sharedStrings")
	if w.archive[partKey(name)] == nil {
		return nil
	}
	count := 0
	return w.archive.each(name, func(p *part, t *xmltext.Token) error {
		if t.Name.Local != "si" {
			return nil
		}
		text, err := p.richText()
		if count++; err == nil && count%4096 == 0 {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		return w.strings.Add(text)
	})
}

// Sheets leaves out charts and macros.
func (w *Workbook) Sheets() []string { return w.names }

// Close frees the shared strings.
func (w *Workbook) Close() { w.strings.Close() }
