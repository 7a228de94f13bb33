package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A recordService is a reader or a writer, as a flow file has it.
type recordService struct {
	Type       string     `json:"type"`
	Properties properties `json:"properties,omitempty"`
}

type properties map[string]string

// A conversion times one service, which it is named after, with a cheap one on the other side.
type conversion struct {
	name           string
	reader, writer recordService
	content        content
}

// shareOfDuration is how much of a run, or of the warm-up, each conversion gets.
const shareOfDuration = 5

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
		writer := recordService{"JsonRecordSetWriter", given("Schema Text", avroSchema(column{kept, "string"}), "Output Grouping", "output-oneline")}
		return conversion{name, recordService{name, p}, writer, c}
	}
	writing := func(name string, p properties) conversion {
		return conversion{name, recordService{Type: "AvroReader"}, recordService{name, p}, avroContent}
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

func conversionNames() (names []string) {
	for _, c := range conversions(newShape(defaultSeed)) {
		names = append(names, c.name)
	}
	return names
}

func (c conversion) flow() (flow, error) {
	services, err := json.Marshal(map[string]recordService{"Reader": c.reader, "Writer": c.writer})
	return flow{Template: "formats", Services: string(services)}, err
}

// formatsLine is one line with a figure for each conversion, so that one NiFi serves them all.
func formatsLine(o *options, s shape, amount func(nominal float64, side string) float64) line {
	chosen := slices.DeleteFunc(conversions(s), func(c conversion) bool { return !slices.Contains(o.formats, c.name) })
	inputs := map[string]*input{}
	l := line{
		row: "formats", name: "formats", sides: []string{sideRunnel, sideNiFi}, nifi: "run=0,tasks=2",
		method: "GetFile > ConvertRecord > UpdateCounter > PutFile, for each reader and writer in turn, each for a fifth of the run and of the warm-up. " +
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
		measure: func(ctx context.Context, t trial) (all sample, err error) {
			dir := t.dir
			t.duration /= shareOfDuration
			for _, c := range chosen {
				t.dir, t.input = filepath.Join(dir, c.name), inputs[c.content.name]
				part, err := c.measure(ctx, t)
				if part.err = errors.Join(err, os.RemoveAll(t.dir)); part.err != nil {
					log.Printf("%s: %v", c.name, part.err)
				}
				all.Values, all.parts = append(all.Values, part.Value), append(all.parts, part)
				all.add(part.usage)
			}
			return all, context.Cause(ctx)
		},
	}
	for _, c := range chosen {
		l.figures = append(l.figures, figure{"formats, " + c.name, "records/s", []target{faster(sideNiFi, 2)}})
	}
	return l
}

func (c conversion) measure(ctx context.Context, t trial) (sample, error) {
	if n, ok := t.engine.(*nifiPeer); ok {
		manifest, err := n.RuntimeManifest(ctx)
		if err != nil {
			return sample{}, err
		}
		if !regexp.MustCompile(`"type"\s*:\s*"[\w.]+\.` + c.name + `"`).Match(manifest) {
			return sample{}, fmt.Errorf("%w: this NiFi lacks the bundle", errNotRun)
		}
	}
	f, err := c.flow()
	if err := errors.Join(err, os.Mkdir(t.dir, 0o755)); err != nil {
		return sample{}, err
	}
	want := int64(t.input.units)
	if c.content.oneRecord {
		want = int64(t.input.files)
	}
	t.engine = counting{t.engine.(mover), want}
	return measureFiles(f, true)(ctx, t)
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
