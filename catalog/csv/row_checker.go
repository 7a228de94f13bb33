package csv

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/csvtext"
	"runnel.example/runnel/record"
)

type rowKind int

const (
	headerRow rowKind = iota
	validRow
	invalidRow

	maxReportedCells = 100
)

// rowChecker judges the rows of one FlowFile.
type rowChecker struct {
	dialect           csvtext.Dialect
	rules             []cellRule
	header, allFaults bool
	maxLines          int
	size              int64

	scanner csvtext.Scanner
	seen    []columnMemory
	// rows and invalid count the rows after the header, and fault describes the first invalid one.
	rows, invalid int
	fault         string
}

// run judges rows from the start, for as long as visit returns true.
func (c *rowChecker) run(ctx context.Context, in io.Reader, visit func(text string, kind rowKind) bool) error {
	c.scanner.Reset(in, c.size, &c.dialect)
	if c.header {
		row, err := c.next()
		switch {
		case errors.Is(err, io.EOF) && c.rules == nil:
			return errors.New("there is neither a Schema nor a header")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil || row.Fault != nil:
			return errors.Join(err, row.Fault)
		case c.rules == nil:
			c.rules = slices.Repeat([]cellRule{bareRule("null")}, len(row.Cells))
		}
		visit(row.Text, headerRow)
	}
	c.seen, c.rows, c.invalid = make([]columnMemory, len(c.rules)), 0, 0
	for {
		row, err := c.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if c.rows++; err == nil && c.rows%1024 == 0 {
			err = errors.Join(ctx.Err(), c.checkMemory())
		}
		if err != nil {
			return err
		}
		kind := validRow
		if !c.judge(row) {
			kind = invalidRow
			c.invalid++
		}
		if !visit(row.Text, kind) {
			return nil
		}
	}
}

func (c *rowChecker) checkMemory() error {
	remembered := 0
	for _, column := range c.seen {
		remembered += len(column.values)
	}
	if remembered > maxDistinct {
		return fmt.Errorf("there are more values to keep unique than the limit of %d", maxDistinct)
	}
	return nil
}

// next words the error for content that is not UTF-8 anew, since there is no Character Set to correct.
func (c *rowChecker) next() (csvtext.Verbatim, error) {
	row, err := c.scanner.Verbatim(c.maxLines)
	if place, ok := errors.AsType[*record.Malformed](err); ok && errors.Is(place.Err, charset.ErrInvalid) {
		err = fmt.Errorf("line %d: the content is not UTF-8; put ConvertCharacterSet first", place.Line)
	}
	return row, err
}

func (c *rowChecker) wrongWidth(cells int) string {
	if cells == 1 {
		return fmt.Sprintf("the row has 1 cell, and must have %d; the Delimiter Character is %q", len(c.rules), c.dialect.Separator)
	}
	return fmt.Sprintf("the row has %d cells, and must have %d", cells, len(c.rules))
}

func (c *rowChecker) judge(row csvtext.Verbatim) bool {
	if row.Fault != nil || len(row.Cells) != len(c.rules) {
		if c.fault == "" && row.Fault != nil {
			c.fault = row.Fault.Error()
		} else if c.fault == "" {
			c.fault = fmt.Sprintf("line %d: %s", c.scanner.Line(), c.wrongWidth(len(row.Cells)))
		}
		return false
	}
	var faults []string
	for i, cell := range row.Cells {
		rule := &c.rules[i]
		switch {
		case cell == "" && rule.optional || cell != "" && rule.holds(cell, &c.seen[i]):
			continue
		case c.invalid > 0:
			return false
		case cell == "":
			faults = append(faults, fmt.Sprintf("column %d is empty", i+1))
		default:
			faults = append(faults, fmt.Sprintf("column %d, %.100q, %.200s", i+1, cell, rule.fault))
		}
		if !c.allFaults || len(faults) == maxReportedCells {
			break
		}
	}
	if faults != nil {
		c.fault = fmt.Sprintf("line %d: %s", c.scanner.Line(), strings.Join(faults, "; "))
	}
	return faults == nil
}
