package excel

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component"
)

const (
	sheetName = "sheetname"
	totalRows = "total.rows"
)

const splitDetails = `Each workbook has the input's format and no password. It keeps the sheet's values, cell styles, row heights, column widths, frozen panes, merged cells and hyperlinks, and nothing of the other sheets' cells. ` +
	`A formula becomes its stored value, and one that has none fails the FlowFile. Charts, pictures, comments, tables, conditional formats and formatting within a cell's text are left out.

` + limitsDetails + ` Splitting XLS holds one sheet's distinct strings in memory.`

// Split makes a workbook of each sheet.
var Split = component.Transform("org.apache.nifi.processors.excel.SplitExcel", "Makes a workbook of each sheet of an Excel workbook.",
	func(s *component.Spec) component.TransformFunc {
		s.Tags("excel", "spreadsheet", "xlsx", "xls", "split")
		s.Details(splitDetails)
		o := opener{spec: s}
		o.declareProtection()
		o.declareFileType()
		split := s.Relationship("split", "A workbook for each sheet.")
		original := s.Relationship("original", "FlowFiles that were split.")
		s.Failure("failure", "FlowFiles that could not be split, unchanged.")
		s.Writes(fragment.ID, "The same for all sheets of one workbook.")
		s.Writes(fragment.Index, "The sheet's place, from 0. It is also added to filename, before the extension.")
		s.Writes(fragment.Count, "The number of sheets.")
		s.Writes(fragment.OriginalName, "The workbook's filename.")
		s.Writes(sheetName, "The sheet's name.")
		s.Writes(totalRows, "The number of rows that the sheet stores, including those that have only formatting.")
		s.FreeOfEffects()
		return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
			book, err := o.open(ctx, f)
			if err != nil {
				return nil, err
			}
			defer book.Close()
			return original, splitSheets(ctx, book, f, split)
		}
	}).In(bundle)

func splitSheets(ctx context.Context, book *workbook, f component.FlowFile, to *component.Relationship) error {
	stem, extension := f.Get("filename"), ""
	if dot := strings.LastIndexByte(stem, '.'); dot >= 0 {
		stem, extension = stem[:dot], stem[dot:]
	}
	// As in NiFi, the original gets none of the attributes.
	id, count := uuid.NewString(), strconv.Itoa(len(book.Sheets()))
	for index, name := range book.Sheets() {
		piece := f.Session().Child(f)
		rows, err := book.Extract(ctx, index, piece.Write())
		if err != nil {
			return book.blame(ctx, fmt.Errorf("sheet %.100q: %w", name, err))
		}
		piece.Set("filename", stem+"-"+strconv.Itoa(index)+extension)
		piece.Set(fragment.ID, id)
		piece.Set(fragment.Index, strconv.Itoa(index))
		piece.Set(fragment.Count, count)
		piece.Set(fragment.OriginalName, f.Get("filename"))
		piece.Set(sheetName, name)
		piece.Set(totalRows, strconv.Itoa(rows))
		if err := f.Session().Transfer(piece, to); err != nil {
			return err
		}
	}
	return nil
}
