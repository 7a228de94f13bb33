package lookup

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/csvtext"
	"runnel.example/runnel/catalog/internal/reload"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression/javastring"
	"runnel.example/runnel/record"
)

// CSVValues is the service SimpleCsvFileLookupService.
var CSVValues = component.Service(servicePackage+"SimpleCsvFileLookupService", "Looks up one column of a CSV file by another, and follows changes to the file.",
	func(s *component.Spec) service.StringFinder {
		c := declareCSV(s)
		column := component.Prop(s, "Lookup Value Column", component.NonEmpty, "The name of the column that holds the values.").Environment().Formerly("lookup-value-column")
		return stringTable(s, c.follow(func(names []string, _ int) (rowValue, error) {
			i, err := findColumn(names, column)
			return func(cells []string) record.Value { return record.String(cells[i]) }, err
		}))
	}).In(serviceBundle)

// CSVRecords is the service CSVRecordLookupService.
var CSVRecords = component.Service(servicePackage+"CSVRecordLookupService",
	"Looks up a row of a CSV file by one column, gives the others as a record of strings, and follows changes to the file.",
	func(s *component.Spec) service.RecordFinder {
		s.Provides(service.LookupAPI, service.RecordLookupAPI)
		return recordFinder{tableFinder{declareCSV(s).follow(otherColumns)}}
	}).In(serviceBundle)

// rowValue makes what a row's key finds.
type rowValue func(cells []string) record.Value

// layout chooses a rowValue, given the header and the place of the key in it.
type layout func(names []string, key int) (rowValue, error)

type csvTable struct {
	spec             *component.Spec
	path, keyColumn  *component.Property[string]
	format           *csvtext.Properties
	charset          *component.Property[*charset.Charset]
	ignoreDuplicates *component.Property[bool]
}

func declareCSV(s *component.Spec) *csvTable {
	c := &csvTable{
		spec:      s,
		path:      component.Prop(s, "CSV File", component.File, "The file. Its first row names the columns.").Environment().Formerly("csv-file"),
		format:    csvtext.DeclareLookupFormat(s),
		charset:   component.Prop(s, "Character Set", charset.Kind, "The file's character set.").Default("UTF-8").Environment(),
		keyColumn: component.Prop(s, "Lookup Key Column", component.NonEmpty, "The name of the column that holds the keys.").Environment().Formerly("lookup-key-column"),
		ignoreDuplicates: component.Prop(s, "Ignore Duplicates", component.Bool, "Takes the last row of a key that comes twice, with a warning. If false, such a file is refused.").
			Default("true").Formerly("ignore-duplicates"),
	}
	c.format.DeclareSeparator()
	c.format.DeclareQuote()
	component.Prop(s, "Quote Mode", component.Choices(
		component.Choice{Value: string(csvtext.QuoteAll), Label: "Quote All Values", Doc: "Every cell."},
		component.Choice{Value: string(csvtext.QuoteMinimal), Label: "Quote Minimal", Doc: "Those that need it."},
		component.Choice{Value: string(csvtext.QuoteNonNumeric), Label: "Quote Non-Numeric Values", Doc: "All but numbers."},
		component.Choice{Value: string(csvtext.QuoteNone), Label: "Do Not Quote Values", Doc: "None."},
	), "Which cells the file has in quotes. All four are read alike.").Default(string(csvtext.QuoteMinimal)).When(c.format.Format, csvtext.Custom)
	c.format.DeclareComment()
	c.format.DeclareEscape()
	c.format.DeclareTrim()
	s.Tags("lookup", "enrich", "join", "csv", "key", "value")
	s.Details(keyDetails + " A row with a blank key, or with more or fewer cells than the header, makes the file faulty.\n\n" + reload.Details)
	return c
}

func (c *csvTable) follow(layOut layout) func() *table {
	return reload.Declare(c.spec, c.path, func(data []byte) (*table, error) { return c.parse(data, layOut) }).Get
}

func (c *csvTable) parse(data []byte, layOut layout) (*table, error) {
	text, err := decode(data, c.charset.Get())
	dialect, badFormat := c.format.Dialect(nil)
	if err = cmp.Or(err, badFormat); err != nil {
		return nil, err
	}
	var scanner csvtext.Scanner
	scanner.Reset(bytes.NewReader(text), int64(len(text)), dialect)
	names, err := scanner.Header()
	if err != nil {
		return nil, err
	}
	key, err := findColumn(names, c.keyColumn)
	if err != nil {
		return nil, err
	}
	value, err := layOut(names, key)
	if err != nil {
		return nil, err
	}
	return c.readRows(&scanner, key, value)
}

func (c *csvTable) readRows(scanner *csvtext.Scanner, key int, value rowValue) (*table, error) {
	rows, repeats, firstRepeat := table{}, 0, ""
	for {
		cells, err := scanner.Row()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if strings.TrimSpace(cells[key]) == "" {
			return nil, fmt.Errorf("line %d: the key is blank", scanner.Line())
		}
		known := len(rows)
		if rows[cells[key]] = value(cells); len(rows) > known {
			continue
		}
		if !c.ignoreDuplicates.Get() {
			return nil, fmt.Errorf("line %d: the key %.100q comes a second time, and %s is false", scanner.Line(), cells[key], c.ignoreDuplicates.Name())
		}
		repeats, firstRepeat = repeats+1, cmp.Or(firstRepeat, cells[key])
	}
	if log := c.spec.Log().With("file", c.path.Get()); repeats > 0 {
		log.Warn("some rows repeat a key, and the last row of each is used", "rows", repeats, "first", fmt.Sprintf("%.100s", firstRepeat))
	} else if len(rows) == 0 {
		log.Warn("the file has no rows, so nothing will be found")
	}
	return &rows, nil
}

func findColumn(names []string, property *component.Property[string]) (int, error) {
	i := slices.Index(names, property.Get())
	if i < 0 {
		return 0, fmt.Errorf("%s is %q, and the first row has only %.60q; check that property and CSV Format", property.Name(), property.Get(), names[:min(len(names), 30)])
	}
	return i, nil
}

// otherColumns makes a record of each row.
func otherColumns(names []string, key int) (rowValue, error) {
	var columns []int
	for i := range names {
		if i != key {
			columns = append(columns, i)
		}
	}
	// They go in the order of NiFi's hash table, since that is the order of the columns that flows write.
	bucket := func(column int) int { return javastring.Bucket(javastring.Hash(names[column]), 16, len(columns)) }
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(bucket(a), bucket(b)) })

	fields := make([]record.Field, len(columns))
	for i, column := range columns {
		fields[i] = record.Field{Name: names[column], Type: record.KindString.Type(), Nullable: true}
	}
	schema := record.NewSchema(fields...)
	return func(cells []string) record.Value {
		r := record.New(schema)
		for i, column := range columns {
			r.Values[i] = record.String(cells[column])
		}
		return record.Nested(&r)
	}, nil
}
