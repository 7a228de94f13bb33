package xlsx

import (
	"context"
	"fmt"
	"io"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
)

// spaces are the namespaces of one flavour of the format.
type spaces struct{ main, relations string }

var (
	usualSpaces  = spaces{"http://schemas.openxmlformats.org/spreadsheetml/2006/main", "http://schemas.openxmlformats.org/officeDocument/2006/relationships"}
	strictSpaces = spaces{"http://purl.oclc.org/ooxml/spreadsheetml/main", "http://purl.oclc.org/ooxml/officeDocument/relationships"}
)

const (
	declaration = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	officeType  = "application/vnd.openxmlformats-officedocument."
	sheetPart   = "xl/worksheets/sheet1.xml"
	bookPart    = "xl/workbook.xml"
)

// carried are the parts that an extracted sheet takes along as they are.
var carried = []struct{ kind, name, contentType string }{
	{"styles", "styles.xml", "spreadsheetml.styles+xml"},
	{"theme", "theme/theme1.xml", "theme+xml"},
}

// output is an archive being written. It keeps its first error.
type output struct {
	zip *zip.Writer
	spaces
	err error
}

// Extract puts the strings inline, so that it streams and nothing of the other sheets comes along.
func (w *Workbook) Extract(ctx context.Context, index int, to io.Writer) (int, error) {
	out := &output{zip: zip.NewWriter(to), spaces: usualSpaces}
	if w.strict {
		out.spaces = strictSpaces
	}
	out.reuseCompressor()
	w.writeFrame(out, index)
	links, err := w.archive.relations(w.parts[index])
	if err != nil {
		return 0, err
	}
	out.relationsOf(sheetPart, keepKind(links, "hyperlink"))
	if out.err != nil {
		return 0, out.err
	}
	content, err := out.zip.Create(sheetPart)
	if err != nil {
		return 0, err
	}
	rows, err := w.copySheet(ctx, index, content, out.spaces)
	if err != nil {
		return 0, err
	}
	return rows, out.zip.Close()
}

func (o *output) reuseCompressor() {
	var compressor *flate.Writer
	o.zip.RegisterCompressor(zip.Deflate, func(to io.Writer) (_ io.WriteCloser, err error) {
		if compressor == nil {
			compressor, err = flate.NewWriter(to, flate.BestSpeed)
		} else {
			compressor.Reset(to)
		}
		return compressor, err
	})
}

func keepKind(all []relation, kind string) (kept []relation) {
	for _, r := range all {
		if r.kind == kind {
			kept = append(kept, r)
		}
	}
	return kept
}

// writeFrame writes all but the sheet.
func (w *Workbook) writeFrame(out *output, index int) {
	override := func(name, contentType string) string {
		return `<Override PartName="/` + name + `" ContentType="` + officeType + contentType + `"/>`
	}
	types := override(bookPart, "spreadsheetml.sheet.main+xml") + override(sheetPart, "spreadsheetml.worksheet+xml")
	relations := []relation{{"sheet", "worksheet", "worksheets/sheet1.xml"}}
	var sources []*zip.File
	for _, c := range carried {
		// One that refers to further parts, as a theme with pictures does, is left behind.
		name := targetOf(w.relations, c.kind)
		if f := w.archive[partKey(name)]; f != nil && (c.kind == "styles" || w.archive[partKey(relationsName(name))] == nil) {
			types += override("xl/"+c.name, c.contentType)
			relations, sources = append(relations, relation{c.kind, c.kind, c.name}), append(sources, f)
		}
	}
	out.part("[Content_Types].xml", `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">`+
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>`+
		`<Default Extension="xml" ContentType="application/xml"/>`+types+`</Types>`)
	out.relationsOf("", []relation{{"workbook", "officeDocument", bookPart}})
	out.part(bookPart, fmt.Sprintf(`<workbook xmlns="%s" xmlns:r="%s"><workbookPr date1904="%t"/><bookViews><workbookView/></bookViews>`+
		`<sheets><sheet name="%s" sheetId="1" r:id="sheet"/></sheets></workbook>`, out.main, out.relations, w.styles.From1904, appendEscaped(nil, w.names[index])))
	out.relationsOf(bookPart, relations)
	for i, f := range sources {
		if out.err == nil {
			out.err = out.copy("xl/"+relations[i+1].target, f)
		}
	}
}

func (o *output) part(name, content string) {
	if o.err != nil {
		return
	}
	var to io.Writer
	if to, o.err = o.zip.Create(name); o.err == nil {
		_, o.err = io.WriteString(to, declaration+content)
	}
}

func (o *output) relationsOf(of string, all []relation) {
	if len(all) == 0 {
		return
	}
	b := []byte(`<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`)
	for _, r := range all {
		b = fmt.Appendf(b, `<Relationship Id="%s" Type="%s/%s" Target="%s"`, appendXML(nil, r.id), o.relations, r.kind, appendXML(nil, r.target))
		if r.kind == "hyperlink" {
			b = append(b, ` TargetMode="External"`...)
		}
		b = append(b, "/>"...)
	}
	o.part(relationsName(of), string(b)+"</Relationships>")
}

// copy leaves a part compressed.
func (o *output) copy(name string, f *zip.File) error {
	from, err := f.OpenRaw()
	if err != nil {
		return err
	}
	to, err := o.zip.CreateRaw(&zip.FileHeader{
		Name: name, Method: f.Method, ReaderVersion: f.ReaderVersion, CRC32: f.CRC32,
		CompressedSize64: f.CompressedSize64, UncompressedSize64: f.UncompressedSize64,
	})
	if err == nil {
		_, err = io.Copy(to, from)
	}
	return err
}
