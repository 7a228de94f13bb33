package main

import (
	"archive/zip"
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/avro"
	"runnel.example/runnel/catalog/parquet"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// A content is a format of input.
type content struct {
	name string
	// nominal is the records of a pass, and perFile the most that one file has.
	nominal, perFile float64
	// write leaves errors of w to the caller.
	write func(w *bufio.Writer, columns []column, rows [][]string) error
	// oneRecord says that a file's rows are nested in one record.
	oneRecord bool
}

var (
	csvContent        = content{name: "csv", nominal: 2e6, perFile: 1e5, write: writeCSV}
	jsonContent       = content{name: "json", nominal: 1e6, perFile: 1e5, write: writeJSON}
	avroContent       = content{name: "avro", nominal: 2e6, perFile: 1e5, write: writtenBy(avro.RecordSetWriter, nil)}
	parquetContent    = content{name: "parquet", nominal: 2e6, perFile: 1e5, write: writtenBy(parquet.RecordSetWriter, properties{"Compression Type": "SNAPPY"})}
	xmlContent        = content{name: "xml", nominal: 1e6, perFile: 5e4, write: writeXML}
	yamlContent       = content{name: "yaml", nominal: 2e5, perFile: 5e3, write: writeYAML} // NiFi's parser stops at 3 MB
	excelContent      = content{name: "excel", nominal: 4e5, perFile: 2e4, write: writeExcel}
	protobufContent   = content{name: "protobuf", nominal: 1e6, perFile: 1e4, write: writeProtobuf, oneRecord: true}
	logContent        = logLines("log", "%[10]s INFO [%[4]s-%[6]s] com.example.%[5]s Order %[1]s of %[3]s: %[12]s")
	syslogContent     = logLines("syslog", "<34>Oct 11 22:14:15 %[4]s %[5]s[%[6]s]: Order %[1]s of %[3]s: %[12]s")
	syslog5424Content = logLines("syslog5424", `<165>1 %[10]s %[4]s %[5]s %[6]s ID47 [order@32473 id="%[1]s" user="%[2]s"] Order of %[3]s: %[12]s`)
	cefContent        = logLines("cef", "CEF:0|Example|%[5]s|1.0|%[6]s|Order placed|5|src=10.0.0.1 spt=%[6]s suser=%[2]s dhost=%[4]s cnt=%[11]s msg=%[12]s")
)

const logPattern = `%{TIMESTAMP_ISO8601:time} %{LOGLEVEL:level} \[%{DATA:thread}\] %{NOTSPACE:logger} %{GREEDYDATA:message}`

// input writes one file, and links to it until there are enough: at least two, for two cores.
func (c content) input(dir string, s shape, about float64) (*input, error) {
	files := 2 * int(math.Ceil(about/c.perFile/2))
	rows := sampleRows(s, multiple(about, files)/files)
	in := &input{dir: dir, units: float64(files * len(rows)), files: files, want: digest{Parts: int64(files)}}
	in.about = fmt.Sprintf("%s records in %d files", number(in.units), files)
	in.fold = func(d *digest, _ io.Reader) error {
		d.add(0, 0)
		return nil
	}
	var failed error
	err := errors.Join(os.Mkdir(dir, 0o755), writeFile(dir, 0, func(w *bufio.Writer) { failed = c.write(w, s.Columns(), rows) }))
	for i := 1; err == nil && i < files; i++ {
		err = os.Link(filepath.Join(dir, "input-000000"), filepath.Join(dir, fmt.Sprint("again-", i)))
	}
	return in, errors.Join(err, failed)
}

// sampleRows have no character that any format must escape.
func sampleRows(s shape, count int) [][]string {
	r, rows := s.random(), make([][]string, count)
	fraction := func(below int) string { return fmt.Sprintf("%d.%d%d", r.IntN(below), r.IntN(10), 1+r.IntN(9)) }
	for i := range rows {
		user := word(r, 4, 12)
		rows[i] = []string{
			strconv.Itoa(i), "u" + user, user + "@example.com", "c" + word(r, 4, 12), s.Word, strconv.Itoa(r.IntN(1000)), fraction(10_000), fraction(100),
			strconv.FormatBool(r.IntN(2) == 0), fmt.Sprintf("2027-%02d-%02dT%02d:%02d:00Z", 1+r.IntN(12), 1+r.IntN(28), r.IntN(24), r.IntN(60)),
			strconv.Itoa(r.IntN(1e6)), "r" + word(r, 5, 15) + " " + word(r, 5, 15),
		}
	}
	return rows
}

func avroSchema(columns ...column) string {
	var fields []string
	for _, c := range columns {
		fields = append(fields, fmt.Sprintf(`{"name":%q,"type":%q}`, c.Name, c.Type))
	}
	return `{"type":"record","name":"row","fields":[` + strings.Join(fields, ",") + "]}"
}

func logLines(name, layout string) content {
	return content{name: name, nominal: 1e6, perFile: 5e4, write: func(w *bufio.Writer, columns []column, rows [][]string) error {
		cells := make([]any, len(columns))
		for _, row := range rows {
			for i, cell := range row {
				cells[i] = cell
			}
			fmt.Fprintf(w, layout+"\n", cells...)
		}
		return nil
	}}
}

func columnNames(columns []column) (names []string) {
	for _, c := range columns {
		names = append(names, c.Name)
	}
	return names
}

func writeCSV(w *bufio.Writer, columns []column, rows [][]string) error {
	for _, row := range append([][]string{columnNames(columns)}, rows...) {
		fmt.Fprintln(w, strings.Join(row, ","))
	}
	return nil
}

func writeJSON(w *bufio.Writer, columns []column, rows [][]string) error {
	before := "["
	for _, row := range rows {
		fmt.Fprintf(w, "%s\n%s", before, appendObject(nil, columns, row))
		before = ","
	}
	fmt.Fprintln(w, "]")
	return nil
}

func writeXML(w *bufio.Writer, columns []column, rows [][]string) error {
	fmt.Fprintln(w, "<rows>")
	for _, row := range rows {
		fmt.Fprint(w, "<row>")
		for i, c := range columns {
			fmt.Fprintf(w, "<%s>%s</%[1]s>", c.Name, row[i])
		}
		fmt.Fprintln(w, "</row>")
	}
	fmt.Fprintln(w, "</rows>")
	return nil
}

func writeYAML(w *bufio.Writer, columns []column, rows [][]string) error {
	for _, row := range rows {
		before := "-"
		for i, c := range columns {
			fmt.Fprintf(w, "%s %s: %s\n", before, c.Name, row[i])
			before = " "
		}
	}
	return nil
}

// writtenBy is for the formats that only Runnel's own writer can make here.
func writtenBy(service *component.Type, p properties) func(*bufio.Writer, []column, [][]string) error {
	return func(w *bufio.Writer, columns []column, rows [][]string) error {
		schema, err := avroschema.Parse(avroSchema(columns...))
		if err != nil {
			return err
		}
		instance, problems := service.Configure(component.Config{Name: service.Name(), Properties: p, Log: slog.New(slog.DiscardHandler)})
		if len(problems) > 0 {
			return fmt.Errorf("%s: %v", service.Name(), problems)
		}
		out, err := instance.Service.(record.WriterFactory).NewWriter(context.Background(), w, expression.Map{}, schema, record.WriteOptions{})
		batch := []record.Record{record.New(schema)}
		for i := 0; err == nil && i < len(rows); i++ {
			for at, cell := range rows[i] {
				batch[0].Values[at] = record.String(cell)
			}
			err = out.Write(batch)
		}
		if err == nil {
			_, err = out.Finish()
		}
		return err
	}
}

// writeExcel makes the least workbook that has its text in shared strings, as Excel does.
func writeExcel(w *bufio.Writer, columns []column, rows [][]string) error {
	var sheet, texts strings.Builder
	places := map[string]int{}
	for n, row := range append([][]string{columnNames(columns)}, rows...) {
		fmt.Fprintf(&sheet, `<row r="%d">`, n+1)
		for i, cell := range row {
			kind := "n"
			if n == 0 || columns[i].Type == "string" {
				if _, known := places[cell]; !known {
					places[cell] = len(places)
					fmt.Fprintf(&texts, "<si><t>%s</t></si>", cell)
				}
				kind, cell = "s", strconv.Itoa(places[cell])
			} else if columns[i].Type == "boolean" {
				kind, cell = "b", map[string]string{"true": "1", "false": "0"}[cell]
			}
			fmt.Fprintf(&sheet, `<c r="%c%d" t="%s"><v>%s</v></c>`, 'A'+i, n+1, kind, cell)
		}
		sheet.WriteString("</row>")
	}
	const (
		schemas   = "http://schemas.openxmlformats.org/"
		inMain    = ` xmlns="` + schemas + `spreadsheetml/2006/main"`
		relations = schemas + "officeDocument/2006/relationships"
	)
	link := func(kind, target string) string {
		return fmt.Sprintf(`<Relationship Id="%s" Type="%s/%[1]s" Target="%[3]s"/>`, kind, relations, target)
	}
	links := func(all ...string) string {
		return `<Relationships xmlns="` + schemas + `package/2006/relationships">` + strings.Join(all, "") + "</Relationships>"
	}
	typed := func(name, kind string) string {
		return fmt.Sprintf(`<Override PartName="/xl/%s.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.%s+xml"/>`, name, kind)
	}
	archive := zip.NewWriter(w)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` + typed("workbook", "sheet.main") +
			typed("worksheets/sheet1", "worksheet") + typed("sharedStrings", "sharedStrings") + typed("styles", "styles") + "</Types>"},
		{"_rels/.rels", links(link("officeDocument", "xl/workbook.xml"))},
		{"xl/_rels/workbook.xml.rels", links(link("worksheet", "worksheets/sheet1.xml"), link("sharedStrings", "sharedStrings.xml"), link("styles", "styles.xml"))},
		{"xl/workbook.xml", "<workbook" + inMain + ` xmlns:r="` + relations + `"><sheets><sheet name="rows" sheetId="1" r:id="worksheet"/></sheets></workbook>`},
		{"xl/styles.xml", "<styleSheet" + inMain + `><cellXfs count="1"><xf numFmtId="0"/></cellXfs></styleSheet>`},
		{"xl/sharedStrings.xml", "<sst" + inMain + ">" + texts.String() + "</sst>"},
		{"xl/worksheets/sheet1.xml", "<worksheet" + inMain + "><sheetData>" + sheet.String() + "</sheetData></worksheet>"},
	} {
		file, err := archive.Create(part[0])
		if err == nil {
			_, err = io.WriteString(file, `<?xml version="1.0" encoding="UTF-8"?>`+part[1])
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

func protoSchema(columns []column) string {
	types := map[string]string{"long": "int64", "int": "int32", "boolean": "bool", "double": "double", "string": "string"}
	text := `syntax = "proto3"; package bench; message Rows { string source = 1; repeated Row rows = 2; } message Row {`
	for i, c := range columns {
		text += fmt.Sprintf(" %s %s = %d;", types[c.Type], c.Name, i+1)
	}
	return text + " }"
}

func writeProtobuf(w *bufio.Writer, columns []column, rows [][]string) error {
	const varint, fixed64, delimited = 0, 1, 2
	tag := func(dst []byte, field, wire int) []byte { return binary.AppendUvarint(dst, uint64(field<<3|wire)) }
	text := func(dst []byte, field int, s string) []byte {
		return append(binary.AppendUvarint(tag(dst, field, delimited), uint64(len(s))), s...)
	}
	message := text(nil, 1, "bench")
	for _, row := range rows {
		var nested []byte
		for i, cell := range row {
			x, _ := strconv.ParseFloat(strings.Replace(cell, "true", "1", 1), 64) // false is 0
			switch columns[i].Type {
			case "string":
				nested = text(nested, i+1, cell)
			case "double":
				nested = binary.LittleEndian.AppendUint64(tag(nested, i+1, fixed64), math.Float64bits(x))
			default:
				nested = binary.AppendUvarint(tag(nested, i+1, varint), uint64(x))
			}
		}
		message = text(message, 2, string(nested))
	}
	_, err := w.Write(message)
	return err
}
