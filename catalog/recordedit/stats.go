package recordedit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

const (
	statsPrefix      = "recordStats."
	maxCountedValues = 10_000_000
)

// CalculateRecordStats counts records, and the values that RecordPaths select in them.
var CalculateRecordStats = component.Transform(standard+"CalculateRecordStats", "Counts the records of a FlowFile, and how often each value occurs.",
	func(s *component.Spec) component.TransformFunc {
		s.Tags("record", "recordpath", "count", "stats", "metrics")
		s.Details("The content is unchanged. Memory grows with the number of different values, of which a category may have 10,000,000. See [RecordPath](../recordpath.md).")
		s.FreeOfEffects()
		reader := recordio.DeclareReader(s, "Record Reader").Formerly("record-stats-reader")
		limit := component.Expr(s, "Record Stats Limit", component.NonNegativeInt,
			"How many of the most frequent values get an attribute, over all categories together. Ties go by name.").
			Default("10").Formerly("record-stats-limit")
		properties := component.DynamicExpr(s, "Category", recordpath.Kind, "Selects the values to count.")
		s.Writes(recordio.RecordCount, "The number of records.")
		s.Writes(statsPrefix+"CATEGORY", "How many of the category's values are not null.")
		s.Writes(statsPrefix+"CATEGORY.VALUE", "How often the value occurs. Null is `<null>`.")
		success := s.Relationship("success", "FlowFiles with their counts.")
		s.Failure("failure", "FlowFiles that could not be read.")
		return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
			most, err := limit.Eval(f)
			if err != nil {
				return nil, err
			}
			paths, err := pathsFor(f, properties.All())
			if err != nil {
				return nil, err
			}
			categories := make([]category, len(paths))
			for i, path := range paths {
				categories[i] = category{name: properties.All()[i].Name, path: path, counts: map[string]*int64{}}
			}
			in, err := openFor(ctx, reader.Get(), f, paths)
			if err != nil {
				return nil, err
			}
			defer in.Close()
			records, err := countValues(ctx, in, categories)
			if err != nil {
				return nil, err
			}
			setCounts(f, categories, most)
			f.Set(recordio.RecordCount, strconv.FormatInt(records, 10))
			return success, nil
		}
	})

type category struct {
	name    string
	path    *recordpath.Path
	notNull int64
	counts  map[string]*int64
}

// openFor opens a reader that may skip the fields which no path looks at.
func openFor(ctx context.Context, factory record.ReaderFactory, f component.FlowFile, paths []*recordpath.Path) (record.Reader, error) {
	var needed []string
	for _, path := range paths {
		names, all := path.Reads()
		if all {
			return factory.NewReader(ctx, f, record.ReadOptions{})
		}
		needed = append(needed, names...)
	}
	isNeeded := func(name string) bool { return slices.Contains(needed, name) }
	reader, err := factory.NewReader(ctx, f, record.ReadOptions{Only: isNeeded})
	if err != nil {
		return nil, err
	}
	// Only the schema tells that a path names a field by its alias.
	if slices.ContainsFunc(reader.Schema().Fields, func(field record.Field) bool { return slices.ContainsFunc(field.Aliases, isNeeded) }) {
		reader.Close()
		return factory.NewReader(ctx, f, record.ReadOptions{})
	}
	return reader, nil
}

func countValues(ctx context.Context, in record.Reader, categories []category) (records int64, err error) {
	w := borrowWorkspace()
	defer w.giveBack()
	err = record.Each(ctx, in, func(batch []record.Record) error {
		w.arena.Reset()
		for i := range batch {
			records++
			for j := range categories {
				if err := categories[j].count(w, &batch[i]); err != nil {
					return inRecord(records, categories[j].name, err)
				}
			}
		}
		return nil
	})
	return records, err
}

func (c *category) count(w *workspace, r *record.Record) error {
	w.Reset()
	fields, err := w.Select(c.path, r)
	for _, f := range fields {
		text := "<null>"
		if !f.Value.IsNull() {
			text = w.Spelled(f.Value)
			c.notNull++
		}
		switch n := c.counts[text]; {
		case n != nil:
			*n++
		case len(c.counts) == maxCountedValues:
			return fmt.Errorf("there are more than %d different values; split the FlowFile first, or count with QueryRecord", maxCountedValues)
		default:
			c.counts[strings.Clone(text)] = new(int64(1))
		}
	}
	return err
}

func setCounts(f component.FlowFile, categories []category, most int) {
	type count struct {
		category, value string
		n               int64
	}
	var counts []count
	for _, c := range categories {
		if c.notNull > 0 {
			f.Set(statsPrefix+c.name, strconv.FormatInt(c.notNull, 10))
		}
		for value, n := range c.counts {
			counts = append(counts, count{c.name, value, *n})
		}
	}
	slices.SortFunc(counts, func(a, b count) int {
		return cmp.Or(cmp.Compare(b.n, a.n), strings.Compare(a.category, b.category), strings.Compare(a.value, b.value))
	})
	for _, c := range counts[:min(most, len(counts))] {
		f.Set(statsPrefix+c.category+"."+c.value, strconv.FormatInt(c.n, 10))
	}
}
