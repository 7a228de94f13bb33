package status

import (
	"bufio"
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/internal/api/wire"
)

// The types of metric.
const (
	gaugeMetric   = "gauge"
	counterMetric = "counter"
)

// labels is the labels of a series. Each is put into text once, however many metrics have it.
type labels struct {
	names, values []string
	text          string
}

// with returns l and some more names and values, in turn.
func (l *labels) with(pairs ...string) *labels {
	more := &labels{names: slices.Grow(slices.Clip(l.names), len(pairs)/2), values: slices.Grow(slices.Clip(l.values), len(pairs)/2)}
	for pair := range slices.Chunk(pairs, 2) {
		more.names, more.values = append(more.names, pair[0]), append(more.values, pair[1])
	}
	return more
}

var labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func (l *labels) String() string {
	if l.text == "" && len(l.names) > 0 {
		var text strings.Builder
		for i, name := range l.names {
			text.WriteString("," + name + `="` + labelEscapes.Replace(strings.ToValidUTF8(l.values[i], "\uFFFD")) + `"`)
		}
		l.text = "{" + text.String()[1:] + "}"
	}
	return l.text
}

// exposition writes metrics as they come, in Prometheus's text format or in NiFi's JSON.
// The samples of one metric must come together.
type exposition struct {
	out *bufio.Writer
	// jsonField names the list in JSON, and is empty for text.
	jsonField string
	// A sample is written if neither filter is set, or if one that is set matches.
	nameFilter, labelFilter *regexp.Regexp

	name, header string
	samples      int
}

func newExposition(w io.Writer, jsonField string) *exposition {
	e := &exposition{out: bufio.NewWriterSize(w, 64<<10), jsonField: jsonField}
	if jsonField != "" {
		e.write("{")
		e.writeJSON(jsonField)
		e.write(":[")
	}
	return e
}

// write leaves errors alone, since a client that has left needs no answer.
func (e *exposition) write(texts ...string) {
	for _, text := range texts {
		_, _ = e.out.WriteString(text)
	}
}

func (e *exposition) writeJSON(value any) {
	data, _ := json.Marshal(value) // only a value that is not finite could fail
	_, _ = e.out.Write(data)
}

// metric starts the next metric.
func (e *exposition) metric(name, kind, help string) *exposition {
	e.name, e.header = name, "# HELP "+name+" "+help+"\n# TYPE "+name+" "+kind+"\n"
	return e
}

func (e *exposition) wanted(l *labels) bool {
	return e.nameFilter == nil && e.labelFilter == nil ||
		e.nameFilter != nil && e.nameFilter.MatchString(e.name) ||
		e.labelFilter != nil && slices.ContainsFunc(l.values, e.labelFilter.MatchString)
}

func (e *exposition) sample(l *labels, value float64) {
	switch {
	case !e.wanted(l):
		return
	case e.jsonField == "":
		e.write(e.header, e.name, l.String(), " ")
		_, _ = e.out.Write(append(strconv.AppendFloat(e.out.AvailableBuffer(), value, 'f', -1, 64), '\n'))
	default:
		if e.samples > 0 {
			e.write(",")
		}
		e.writeJSON(wire.MetricSample{Name: e.name, LabelNames: append([]string{}, l.names...), LabelValues: append([]string{}, l.values...), Value: value})
	}
	e.header, e.samples = "", e.samples+1
}

func (e *exposition) close() {
	if e.jsonField != "" {
		e.write("]}")
	}
	_ = e.out.Flush()
}
