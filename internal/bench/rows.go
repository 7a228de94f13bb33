package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	megabyte  = 1 << 20
	gigabyte  = 1 << 30
	diskLimit = 20 * gigabyte
)

// A line is one line of the table. Most rows have one.
type line struct {
	row, name, unit string
	isTime          bool // less is better
	method          string
	sides           []string
	nifi, bento     string // tunings, over the defaults
	cold            bool   // NiFi gets no warm-up
	input           func(dir, side string) (*input, error)
	measure         func(context.Context, trial) (sample, error)
	done            func()
	targets         []target
	// figures, if set, are measured together, and each is a line of the table.
	figures []figure
	// once is for a line whose one run repeats its own measurements.
	once bool
}

// A figure is one of several that a run gives. Less is better, unless its unit is a rate.
type figure struct {
	name, unit string
	targets    []target
}

func allLines(o *options) []line {
	s := newShape(o.seed)
	engines := []string{sideRunnel, sideNiFi, sideNiFiSync}
	// amount gives NiFi its share of a fixed input.
	amount := func(nominal float64, side string) float64 {
		if isNiFi(side) {
			nominal *= o.nifiShare
		}
		return nominal * o.scale
	}
	splitMerge := func(name, method string, defragment bool) line {
		return line{
			row: "split-merge", name: name, unit: "lines/s", method: method, sides: engines, nifi: "heap=8g,tasks=4",
			input:   func(dir, side string) (*input, error) { return linesInput(dir, s, amount(1e6, side), defragment) },
			measure: measureFiles(flow{Template: "split-merge", Defragment: defragment}, true),
			targets: []target{faster(sideNiFi, 10), memory(300)},
		}
	}
	backlog := func(name, method string, count float64, sides []string, targets ...target) line {
		l := line{row: "backlog", name: name, unit: "s", isTime: true, method: method, sides: sides, cold: true, targets: targets}
		l.measure, l.done = measureBacklog(int64(count), o.fill)
		return l
	}
	queued := 20e6 * min(o.scale, 5) // any more would pass the disk limit
	const smallBacklog = "backlog, a tenth"

	return append([]line{{
		row: "hops", name: "hops", unit: "FlowFiles/s", sides: append(engines, sideBento), nifi: "tasks=2", bento: "batch=256",
		method: fmt.Sprintf("GenerateFlowFile (%d bytes, batches of 1,000) > UpdateAttribute (3 expressions) > RouteOnAttribute > UpdateAttribute > UpdateCounter. "+
			"The counter's name comes from the expressions, and is checked. Bento works in memory, with all the hops in one mapping.", s.Size),
		measure: measureHops,
		targets: []target{faster(sideNiFi, 10), faster(sideBento, 2), contentWritten(s.Size)},
	}, {
		row: "ingest", name: "ingest", unit: "requests/s", sides: append(engines, sideBento), nifi: "run=100", bento: "batch=256,gogc=3200",
		method: fmt.Sprintf("POSTs of %d bytes from %d kept connections into ListenHTTP, then the same hops. The rate is of requests that reached the counter, "+
			"and every 200 must be accounted for. A 503 is retried after 10 ms. Bento uses its SQLite buffer. The load runs on the same cores.", s.Size, connections),
		measure: measureIngest,
		targets: []target{faster(sideNiFi, 2), faster(sideBento, 2)},
	}, {
		row: "json", name: "json", unit: "records/s", sides: engines, nifi: "tasks=4",
		method: "GetFile > SplitJson > EvaluateJsonPath (3 paths) > RouteOnAttribute (keeps half) > ReplaceText (a regular expression) > MergeContent (bins of 1,000) > " +
			"UpdateAttribute (names each bin) > PutFile. Every output line is checked.",
		input:   func(dir, side string) (*input, error) { return jsonInput(dir, s, amount(1e6, side)) },
		measure: measureFiles(flow{Template: "json"}, true),
		targets: []target{faster(sideNiFi, 8)},
	},
		splitMerge("split-merge", "GetFile > SplitText (1 line) > ExtractText (2 groups) > MergeContent (bins of 1,000) > UpdateAttribute (names each bin) > PutFile. "+
			"Every output line is checked.", false),
		splitMerge("split-merge, Defragment", "The same, but MergeContent puts the whole file together again, and it must equal the original. "+
			"The connection into MergeContent has no back pressure, which would stop NiFi for good.", true),
		{
			row: "bulk", name: "bulk", unit: "MB/s", sides: append(engines, sideCopy), nifi: "run=0,tasks=2",
			method: "GetFile > PutFile, in one pass over input that is in the page cache; the disk limit allows no longer run. Content is checked. " +
				"`cp` copies all files, syncs them, copies the copies and syncs those. NiFi's PutFile never syncs.",
			input: func(dir, _ string) (*input, error) {
				size := s.vary(256 * megabyte)
				room := diskLimit * 0.95 / float64(size) / float64(o.runs+3) // input, output, and NiFi's archive of the warm-up and each run
				return bulkInput(dir, s, max(1, int(min(12*o.scale, room))), size)
			},
			measure: measureFiles(flow{Template: "bulk"}, false),
			targets: []target{faster(sideNiFi, 1), faster(sideCopy, 0.7)},
		}, {
			row: "latency", name: "latency", unit: "ms, p99", isTime: true, sides: engines, nifi: "run=0,bored=1ms",
			method: "The five hops, with one FlowFile every 20 ms. Each side's own provenance gives the time from making a FlowFile to dropping it. " +
				"NiFi's clock counts whole milliseconds.",
			measure: measureLatency,
			targets: []target{faster(sideNiFi, 10)},
		}, {
			row: "latency", name: "latency, HTTP to HTTP", unit: "ms, p99", isTime: true, sides: engines, nifi: "run=0,bored=1ms",
			method: "ListenHTTP > the three middle hops > InvokeHTTP, which posts the content back to the harness. The harness times each FlowFile on its own clock, " +
				"from sending to receiving, and pauses up to " + longestPause.String() + " before the next. The time includes both HTTP calls and, on Runnel, a sync.",
			measure: measureRoundTrip,
		},
		backlog(smallBacklog, "The same as the next, with a tenth as many.", queued/10, []string{sideRunnel}),
		backlog("backlog", fmt.Sprintf("FlowFiles of %d bytes queue before a disabled processor. The engine gets SIGKILL while it still fills the queue, and starts with the consumer enabled. "+
			"The time is from starting the process until InvokeHTTP, which gets one in 1,000 of the consumed FlowFiles, calls the harness. The page cache stays warm. "+
			"Memory is the peak of filling and restarting; Runnel's figures also cover draining the whole queue to count it. NiFi fills for %v at most, and for %v more before each later kill.",
			s.vary(backlogSize), o.fill.Round(time.Second), topUpTime),
			queued, []string{sideRunnel, sideNiFi}, faster(sideNiFi, 10), memory(500), atMostTwice(smallBacklog)),
	}, slices.Concat(csvToJSONLines(s, amount), logsLines(s, amount), []line{joltLine(s, amount), toDatabaseLine(s, amount), kafkaLine(o, s, amount), formatsLine(o, s, amount), sweepLine(o)}, serverLines(o), []line{canvasLine()})...)
}
