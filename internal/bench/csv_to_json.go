package main

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
)

func csvToJSONLines(s shape, amount func(nominal float64, side string) float64) (lines []line) {
	for _, schema := range []string{"given", "inferred"} {
		lines = append(lines, line{
			row: "csv-to-json", name: "csv-to-json, " + schema + " schema", unit: "rows/s",
			sides: []string{sideRunnel, sideNiFi, sideNiFiSync, sideBento}, nifi: "run=0,tasks=2", bento: "batch=1024",
			method: "GetFile > ConvertRecord (CSVReader with the schema " + schema + ", JsonRecordSetWriter with a line for each object) > PutFile. " +
				"The 12 columns are whole numbers, fractions, a boolean and text, some of it quoted. Every output line is checked. " +
				"Bento infers nothing, so it is told the types on both lines.",
			input:   func(dir, side string) (*input, error) { return csvInput(dir, s, amount(2e6, side)) },
			measure: measureFiles(flow{Template: "csv-to-json", Infer: schema == "inferred"}, true),
			targets: []target{faster(sideNiFi, 5), faster(sideBento, 5)},
		})
	}
	return lines
}

// A column is one of the CSV's, with its type in Avro's words.
type column struct{ Name, Type string }

// Columns are in alphabetical order, which is how Bento writes an object's members.
func (s shape) Columns() (columns []column) {
	r := s.random()
	for i, kind := range strings.Fields("long string string string string int double double boolean string int string") {
		columns = append(columns, column{fmt.Sprintf("%c%s%d", 'a'+i, word(r, 2, 8), i), kind})
	}
	return columns
}

// csvInput writes two files, so that an engine which gives a file one thread can use two cores.
func csvInput(dir string, s shape, about float64) (*input, error) {
	const files = 2
	rows := multiple(about, files)
	in := &input{dir: dir, units: float64(rows), fold: (*digest).addObjects, files: files}
	in.about = fmt.Sprintf("%s rows in %d files", number(in.units), files)
	r, columns, note := s.random(), s.Columns(), s.vary(20)
	// A fraction ends in a digit other than zero, so that every engine prints it as it was.
	fraction := func(below int) string { return fmt.Sprintf("%d.%d%d", r.IntN(below), r.IntN(10), 1+r.IntN(9)) }
	for file := range files {
		err := writeFile(dir, file, func(w *bufio.Writer) {
			cells := make([]string, len(columns))
			for i, c := range columns {
				cells[i] = c.Name
			}
			fmt.Fprintln(w, strings.Join(cells, ","))
			var object []byte
			for i := range rows / files {
				user, remark := word(r, 4, 12), word(r, note/2, note*3/2)
				if r.IntN(4) == 0 {
					remark += ", " + s.Word
				}
				cells = append(cells[:0], strconv.Itoa(file*rows/files+i), "u"+user, user+"@example.com", "c"+word(r, 4, 12), s.Word,
					strconv.Itoa(r.IntN(1000)), fraction(10_000), fraction(100), strconv.FormatBool(r.IntN(2) == 0),
					fmt.Sprintf("2027-%02d-%02dT%02d:%02d:00Z", 1+r.IntN(12), 1+r.IntN(28), r.IntN(24), r.IntN(60)), strconv.Itoa(r.IntN(1e6)), "r"+remark)
				object = appendObject(object[:0], columns, cells)
				in.want.addLine(object)
				if last := &cells[len(cells)-1]; strings.Contains(*last, ",") {
					*last = `"` + *last + `"`
				}
				fmt.Fprintln(w, strings.Join(cells, ","))
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return in, nil
}

func appendObject(object []byte, columns []column, cells []string) []byte {
	before := byte('{')
	for i, c := range columns {
		object, before = append(append(append(object, before, '"'), c.Name...), `":`...), ','
		if c.Type == "string" {
			object = append(append(append(object, '"'), cells[i]...), '"')
		} else {
			object = append(object, cells[i]...)
		}
	}
	return append(object, '}')
}

// addObjects is addLines for files whose last line may have no line break.
func (d *digest) addObjects(r io.Reader) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, megabyte), megabyte)
	for lines.Scan() {
		d.addLine(lines.Bytes())
	}
	return lines.Err()
}
