package xlsx

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"runnel.example/runnel/catalog/excel/internal/grid"
	"runnel.example/runnel/catalog/internal/xmltext"
)

// copied has the elements that an extracted sheet keeps. The others refer to parts, names or sheets that it lacks.
var copied = map[string]bool{
	"sheetViews": true, "sheetView": true, "pane": true, "sheetFormatPr": true, "cols": true, "col": true,
	"sheetData": true, "row": true, "mergeCells": true, "mergeCell": true, "hyperlinks": true, "hyperlink": true,
}

type copier struct {
	sheet
	to   io.Writer
	out  []byte
	rows int
}

func (w *Workbook) copySheet(ctx context.Context, index int, to io.Writer, spaces spaces) (int, error) {
	p, err := w.archive.open(w.parts[index])
	if err != nil {
		return 0, err
	}
	defer p.Close()
	c := &copier{sheet: sheet{part: p, book: w}, to: to}
	c.out = fmt.Appendf(nil, `%s<worksheet xmlns="%s" xmlns:r="%s">`, declaration, spaces.main, spaces.relations)
	if _, err := p.child(); err != nil {
		return 0, err
	}
	if err := c.children(ctx); err != nil {
		return 0, err
	}
	for err == nil { // to the checksum
		_, err = p.Next()
	}
	if !errors.Is(err, io.EOF) {
		return 0, err
	}
	_, err = to.Write(append(c.out, "</worksheet>"...))
	return c.rows, err
}

func (c *copier) children(ctx context.Context) error {
	for {
		t, err := c.child()
		switch {
		case t == nil:
			return err
		case !copied[t.Name.Local], t.Name.Local == "sheetView" && attr(t, "workbookViewId") != "0":
			err = c.skip()
		default:
			err = c.element(ctx, t)
		}
		if err != nil {
			return err
		}
	}
}

func (c *copier) element(ctx context.Context, t *xmltext.Token) (err error) {
	name := t.Name.Local
	c.out = append(append(c.out, '<'), name...)
	for _, a := range t.Attrs {
		if a.Space == "" && (name != "row" || a.Local != "r") {
			c.attr(a.Local, a.Value)
		}
	}
	if name == "row" {
		err = c.cells(ctx, t)
	} else {
		if id := relationID(t); id != "" {
			c.attr("r:id", id)
		}
		c.out = append(c.out, '>')
		err = c.children(ctx)
	}
	if err != nil {
		return err
	}
	c.out = append(append(append(c.out, "</"...), name...), '>')
	return c.spill(ctx)
}

func (c *copier) attr(name, value string) {
	c.out = append(appendXML(append(append(append(c.out, ' '), name...), `="`...), value), '"')
}

// spill writes what has gathered, if that is much.
func (c *copier) spill(ctx context.Context) error {
	if len(c.out) < 64<<10 {
		return nil
	}
	if _, err := c.to.Write(c.out); err != nil {
		return err
	}
	c.out = c.out[:0]
	return ctx.Err()
}

func (c *copier) cells(ctx context.Context, row *xmltext.Token) error {
	if err := c.startRow(row); err != nil {
		return err
	}
	c.rows++
	c.out = append(strconv.AppendInt(append(c.out, ` r="`...), int64(c.row), 10), `">`...)
	for {
		var next cell
		if found, err := c.nextCell(&next); !found {
			return err
		}
		if next.formula && next.isEmpty() {
			return c.inCell(&next, grid.ErrUncalculated)
		}
		c.cell(&next)
		if err := c.spill(ctx); err != nil {
			return err
		}
	}
}

func (c *copier) cell(cell *cell) {
	c.out = append(grid.AppendReference(append(c.out, `<c r="`...), cell.column, c.row), '"')
	if cell.style != 0 {
		c.out = append(strconv.AppendInt(append(c.out, ` s="`...), int64(cell.style), 10), '"')
	}
	switch {
	case cell.isEmpty():
		c.out = append(c.out, "/>"...)
	case cell.kind == textCell:
		c.out = append(appendEscaped(append(c.out, ` t="inlineStr"><is><t xml:space="preserve">`...), cell.text), "</t></is></c>"...)
	default:
		if cell.kind != "" {
			c.attr("t", cell.kind)
		}
		c.out = append(appendXML(append(c.out, "><v>"...), cell.text), "</v></c>"...)
	}
}
