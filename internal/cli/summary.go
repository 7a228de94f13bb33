package cli

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/store"
)

// summary is the file that --summary writes. Scripts rely on its names.
type summary struct {
	Seconds     float64             `json:"seconds"`
	Queued      int64               `json:"queued"`
	QueuedBytes int64               `json:"queuedBytes"`
	Counters    map[string]int64    `json:"counters"`
	Data        string              `json:"data"`
	Processors  []processorSummary  `json:"processors"`
	Connections []connectionSummary `json:"connections"`
}

type processorSummary struct {
	ID        string             `json:"id"`
	Name      string             `json:"name"`
	Type      string             `json:"type"`
	In        amount             `json:"in"`
	Out       map[string]amount  `json:"out"`
	Failed    int64              `json:"failed"`
	Retried   int64              `json:"retried"`
	Expired   int64              `json:"expired"`
	Errors    int64              `json:"errors"`
	LastError string             `json:"lastError,omitempty"`
	Counters  map[string]int64   `json:"counters,omitempty"`
	Gauges    map[string]float64 `json:"gauges,omitempty"`
}

type connectionSummary struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Entered amount `json:"entered"`
	Queued  amount `json:"queued"`
	InBins  amount `json:"inBins"`
}

type amount struct {
	Count int64 `json:"count"`
	Bytes int64 `json:"bytes"`
}

func writeSummary(path string, status engine.Status, took time.Duration, dataDir string) error {
	s := summary{
		Seconds: took.Seconds(), Queued: status.Queued.Count, QueuedBytes: status.Queued.Bytes, Counters: status.Counters,
		Data: dataDir, Processors: []processorSummary{}, Connections: []connectionSummary{},
	}
	for _, p := range status.Processors {
		out := map[string]amount{}
		for relationship, size := range p.Out {
			out[relationship] = amount(size)
		}
		s.Processors = append(s.Processors, processorSummary{
			ID: p.ID, Name: p.Path, Type: p.Type, In: amount(p.In), Out: out,
			Failed: p.Failed, Retried: p.Retried, Expired: p.Expired, Errors: p.Errors, LastError: p.LastError, Counters: p.Counters, Gauges: p.Gauges,
		})
	}
	for _, c := range status.Connections {
		s.Connections = append(s.Connections, connectionSummary{c.ID, c.Path, amount(c.Entered), amount(c.Queued), amount(c.Held)})
	}
	text, err := encodeJSON(s, "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o666)
}

// maxIdleRows is how many processors that did nothing the final table lists by name.
const maxIdleRows = 10

// errorColumns is the width of the final table's last errors.
const errorColumns = 80

func troubled(p engine.ProcessorStatus) bool { return p.Failed+p.Retried+p.Expired+p.Errors > 0 }

// finalReport says what went where.
func finalReport(status engine.Status, took time.Duration) string {
	busy := slices.DeleteFunc(slices.Clone(status.Processors), func(p engine.ProcessorStatus) bool {
		return p.In.Count == 0 && len(p.Out) == 0 && !troubled(p)
	})
	idle := len(status.Processors) - len(busy)
	if idle <= maxIdleRows {
		busy, idle = status.Processors, 0
	}
	processors := console.NewTable("PROCESSOR", "TYPE", ">IN", ">OUT", ">SIZE", "RELATIONSHIP")
	troubles := console.NewTable("PROCESSOR", ">FAILED", ">RETRIED", ">EXPIRED", ">ERRORS", "LAST ERROR")
	for _, p := range busy {
		lead := []string{p.Path, p.Type, console.Count(p.In.Count)}
		if len(p.Out) == 0 {
			processors.Add(append(lead, "0")...)
		}
		for _, name := range slices.Sorted(maps.Keys(p.Out)) {
			processors.Add(append(lead, console.Count(p.Out[name].Count), console.Bytes(p.Out[name].Bytes), name)...)
			lead = []string{"", "", ""}
		}
		if troubled(p) {
			row := []string{p.Path, console.Count(p.Failed), console.Count(p.Retried), console.Count(p.Expired), console.Count(p.Errors)}
			// Wrapped and not cut, since an error ends with its cause.
			for line := range strings.SplitSeq(console.Wrap(console.Line(p.LastError), "", errorColumns), "\n") {
				troubles.Add(append(row, line)...)
				row = make([]string, len(row))
			}
		}
	}
	queues := console.NewTable("CONNECTION", ">QUEUED", ">SIZE")
	for _, c := range status.Connections {
		if c.Queued.Count > 0 {
			queues.Add(c.Path, console.Count(c.Queued.Count), console.Bytes(c.Queued.Bytes))
		}
	}
	counters := console.NewTable("COUNTER", ">VALUE")
	for _, name := range slices.Sorted(maps.Keys(status.Counters)) {
		counters.Add(name, console.Count(status.Counters[name]))
	}
	gauges := console.NewTable("PROCESSOR", "GAUGE", ">VALUE")
	for _, p := range busy {
		for _, name := range slices.Sorted(maps.Keys(p.Gauges)) {
			gauges.Add(p.Path, name, fmt.Sprintf("%.15g", p.Gauges[name]))
		}
	}

	var report strings.Builder
	for _, table := range []*console.Table{processors, troubles, counters, gauges, queues} {
		if !table.Empty() {
			fmt.Fprintln(&report, table)
		}
	}
	if idle > 0 {
		fmt.Fprintf(&report, "%s had no data. ", console.Plural(int64(idle), "processor"))
	}
	fmt.Fprintf(&report, "Ran for %v, and left %s queued.\n", took.Round(time.Millisecond), describeSize(status.Queued))
	return report.String()
}

func describeSize(size store.Size) string {
	if size.Count == 0 {
		return "nothing"
	}
	return fmt.Sprintf("%s (%s)", console.Plural(size.Count, "FlowFile"), console.Bytes(size.Bytes))
}
