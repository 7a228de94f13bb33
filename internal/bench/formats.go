package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A flowService is a controller service, as a flow file has it.
type flowService struct {
	Type       string     `json:"type"`
	Properties properties `json:"properties,omitempty"`
}

type properties map[string]string

// A conversion times one service, which it is named after, with a cheap one on the other side.
type conversion struct {
	name           string
	reader, writer flowService
	content        content
}

func conversions(s shape) []conversion {
	columns := s.Columns()
	given := func(more ...string) properties {
		p := properties{"Schema Access Strategy": "schema-text-property", "Schema Text": avroSchema(columns...)}
		for pair := range slices.Chunk(more, 2) {
			p[pair[0]] = pair[1]
		}
		return p
	}
	// reading keeps one field of text, so that writing costs next to nothing.
	reading := func(name string, c content, kept string, p properties) conversion {
		writer := flowService{"JsonRecordSetWriter", given("Schema Text", avroSchema(column{kept, "string"}), "Output Grouping", "output-oneline")}
		return conversion{name, flowService{name, p}, writer, c}
	}
	writing := func(name string, p properties) conversion {
		return conversion{name, flowService{Type: "AvroReader"}, flowService{name, p}, avroContent}
	}
	paths, text, user := given(), []string{}, columns[1].Name
	for _, c := range columns {
		paths[c.Name], text = "$."+c.Name, append(text, "${"+c.Name+"}")
	}
	return []conversion{
		reading("CSVReader", csvContent, user, given("Treat First Line as Header", "true")),
		reading("JsonTreeReader", jsonContent, user, given()),
		reading("JsonPathReader", jsonContent, user, paths),
		reading("AvroReader", avroContent, user, nil),
		reading("XMLReader", xmlContent, user, given("Expect Records as Array", "true")),
		reading("YamlTreeReader", yamlContent, user, given()),
		reading("ExcelReader", excelContent, user, given("Starting Row", "2")),
		reading("ParquetReader", parquetContent, user, nil),
		reading("GrokReader", logContent, "level", properties{"Grok Expressions": logPattern}),
		reading("SyslogReader", syslogContent, "hostname", nil),
		reading("Syslog5424Reader", syslog5424Content, "hostname", nil),
		reading("CEFReader", cefContent, "deviceVendor", nil),
		reading("StandardProtobufReader", protobufContent, "source", given("Schema Text", protoSchema(columns), "Message Name", "bench.Rows")),
		writing("CSVRecordSetWriter", nil),
		writing("JsonRecordSetWriter", nil),
		writing("AvroRecordSetWriter", nil),
		writing("XMLRecordSetWriter", properties{"Name of Root Tag": "rows", "Name of Record Tag": "row"}),
		writing("ParquetRecordSetWriter", properties{"Compression Type": "SNAPPY"}),
		writing("FreeFormTextRecordSetWriter", properties{"Text": strings.Join(text, " ")}),
	}
}

// timedTypes are the components that the rows formats and sweep time.
func timedTypes() (names []string) {
	for _, c := range conversions(newShape(defaultSeed)) {
		names = append(names, c.name)
	}
	for _, c := range sweepCases() {
		names = append(names, c.Processor)
	}
	return slices.Compact(names)
}

func (c conversion) flow() flow {
	return flow{Template: "formats", Services: asJSON(map[string]flowService{"Reader": c.reader, "Writer": c.writer})}
}

func formatsLine(o *options, s shape, amount func(nominal float64, side string) float64) line {
	chosen := slices.DeleteFunc(conversions(s), func(c conversion) bool { return !slices.Contains(o.types, c.name) })
	inputs := map[string]*input{}
	l := line{
		row: "formats", name: "formats", sides: []string{sideRunnel, sideNiFi}, nifi: "run=0,tasks=2", once: true, // NiFi's archive of more runs would pass the limit on disk
		method: "GetFile > ConvertRecord > UpdateCounter > PutFile, for each reader and writer in turn, each for a fifth of the run and of the warm-up. ConvertRecord has two tasks on both sides. " +
			"A reader's records go to a JSON writer that keeps one field, and a writer's come from Avro. " +
			"They have the 12 columns of csv-to-json, with the schema given, or are log messages. Parquet is compressed with snappy. " +
			"A Protobuf file is one message, and the rows nested in it are what is timed. The sum of record.count is checked.",
		input: func(dir, side string) (*input, error) {
			clear(inputs)
			for _, c := range chosen {
				if inputs[c.content.name] != nil {
					continue
				}
				in, err := c.content.input(filepath.Join(dir, c.content.name), s, amount(c.content.nominal, side))
				if inputs[c.content.name] = in; err != nil {
					return nil, fmt.Errorf("making the input of %s: %w", c.name, err)
				}
			}
			return &input{dir: dir}, nil
		},
	}
	var parts []part
	for _, c := range chosen {
		l.figures = append(l.figures, figure{"formats, " + c.name, "records/s", []target{faster(sideNiFi, 2)}})
		parts = append(parts, part{c.name, c.name, func(ctx context.Context, t trial) (sample, error) {
			t.input = inputs[c.content.name]
			return c.measure(ctx, t)
		}})
	}
	l.measure = measureParts(parts, 0.2)
	return l
}

func (c conversion) measure(ctx context.Context, t trial) (sample, error) {
	want := int64(t.input.units)
	if c.content.oneRecord {
		want = int64(t.input.files)
	}
	t.engine = counting{t.engine.(mover), want}
	return measureFiles(c.flow(), true)(ctx, t)
}

// counting is a mover whose flow must count so many records in each pass.
type counting struct {
	mover
	want int64
}

func (c counting) move(ctx context.Context, dir string, f flow, files int) (outcome, error) {
	o, err := c.mover.move(ctx, dir, f, files)
	if got := o.counters["records"]; err == nil && got != c.want {
		err = fmt.Errorf("wrong output: %d records were converted, want %d", got, c.want)
	}
	return o, err
}
