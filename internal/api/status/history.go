package status

import (
	"slices"
	"time"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/monitor"
)

// NiFi's formatters.
const (
	asCount    = "COUNT"
	asSize     = "DATA_SIZE"
	asDuration = "DURATION"
	asFraction = "FRACTION"
)

// field is one figure of a history whose points are of type P.
type field[P any] struct {
	name, label, description, formatter string
	value                               func(*P) int64
}

type pointField = field[monitor.Point]

func figure(f engine.Figure) func(*monitor.Point) int64 {
	return func(p *monitor.Point) int64 { return p.Recent[f] }
}

func millis(f engine.Figure) func(*monitor.Point) int64 {
	return func(p *monitor.Point) int64 { return time.Duration(p.Recent[f]).Milliseconds() }
}

func averageLineage(f *engine.Figures) int64 {
	return f[engine.LineageMillis] / max(1, f[engine.CountOut]+f[engine.Removed])
}

var (
	contentFields = []pointField{
		{"bytesRead", "Bytes Read (5 mins)", "Content that was read.", asSize, figure(engine.BytesRead)},
		{"bytesWritten", "Bytes Written (5 mins)", "Content that was written.", asSize, figure(engine.BytesWritten)},
		{"bytesTransferred", "Bytes Transferred (5 mins)", "Content that was read or written.", asSize,
			func(p *monitor.Point) int64 { return p.Recent[engine.BytesRead] + p.Recent[engine.BytesWritten] }},
	}
	trafficFields = []pointField{
		{"inputBytes", "Bytes In (5 mins)", "The size of the FlowFiles that came in.", asSize, figure(engine.BytesIn)},
		{"inputCount", "FlowFiles In (5 mins)", "FlowFiles that came in.", asCount, figure(engine.CountIn)},
		{"outputBytes", "Bytes Out (5 mins)", "The size of the FlowFiles that went on.", asSize, figure(engine.BytesOut)},
		{"outputCount", "FlowFiles Out (5 mins)", "FlowFiles that went on.", asCount, figure(engine.CountOut)},
	}
	queueFields = []pointField{
		{"queuedBytes", "Queued Bytes", "The size of what was queued.", asSize, func(p *monitor.Point) int64 { return p.Queued.Bytes }},
		{"queuedCount", "Queued Count", "FlowFiles that were queued.", asCount, func(p *monitor.Point) int64 { return p.Queued.Count }},
	}
	taskMillis = pointField{"taskMillis", "Total Task Duration (5 mins)", "The time that tasks took.", asDuration, millis(engine.TaskNanos)}

	connectionFields = slices.Concat(trafficFields, queueFields)
	groupFields      = slices.Concat(contentFields, trafficFields, queueFields, []pointField{taskMillis})
	processorFields  = slices.Concat(contentFields, trafficFields, []pointField{
		{"taskCount", "Tasks (5 mins)", "Batches, polls and requests that were worked on.", asCount, figure(engine.Tasks)},
		taskMillis,
		{"flowFilesRemoved", "FlowFiles Removed (5 mins)", "FlowFiles that left the flow here.", asCount, figure(engine.Removed)},
		{"averageLineageDuration", "Average Lineage Duration (5 mins)", "How long before it left this processor the data had entered the flow.", asDuration,
			func(p *monitor.Point) int64 { return averageLineage(&p.Recent) }},
		{"averageTaskNanos", "Average Task Duration (nanoseconds)", "The time that one task took.", asCount,
			func(p *monitor.Point) int64 { return p.Recent[engine.TaskNanos] / max(1, p.Recent[engine.Tasks]) }},
		{"sessionCommitTime", "Session Commit Time (5 mins)", "The time that tasks spent committing.", asDuration, millis(engine.CommitNanos)},
		{"sessionCommitPercentage", "Session Commit Percentage (5 mins)", "The share of their time that tasks spent committing.", asCount,
			func(p *monitor.Point) int64 {
				return monitor.Percent(p.Recent[engine.CommitNanos], p.Recent[engine.TaskNanos])
			}},
	})
)

// nodePoint has the vitals of five points before, too.
type nodePoint struct {
	monitor.NodePoint
	earlier monitor.Vitals
}

func vital(v monitor.Vital) func(*nodePoint) int64 {
	return func(p *nodePoint) int64 { return p.Vitals[v] }
}

func unused(held, used monitor.Vital) func(*nodePoint) int64 {
	return func(p *nodePoint) int64 { return p.Vitals[held] - p.Vitals[used] }
}

// growth is of a vital that only a restart lowers.
func growth(v monitor.Vital) func(*nodePoint) int64 {
	return func(p *nodePoint) int64 {
		if p.Vitals[v] < p.earlier[v] {
			return p.Vitals[v]
		}
		return p.Vitals[v] - p.earlier[v]
	}
}

var nodeFields = []field[nodePoint]{
	{"freeHeap", "Free Heap", "Heap that the process holds and does not use.", asSize, unused(monitor.HeapHeld, monitor.HeapUsed)},
	{"usedHeap", "Used Heap", "Heap in use, garbage included.", asSize, vital(monitor.HeapUsed)},
	{"heapUtilization", "Heap Utilization", "Used heap, as a percentage of the memory limit.", asCount,
		func(p *nodePoint) int64 {
			return monitor.Percent(p.Vitals[monitor.HeapUsed], p.Vitals[monitor.MemoryLimit])
		}},
	{"freeNonHeap", "Free Non Heap", "Other memory that the runtime holds and does not use.", asSize, unused(monitor.NonHeapHeld, monitor.NonHeapUsed)},
	{"usedNonHeap", "Used Non Heap", "Stacks, and the runtime's own structures.", asSize, vital(monitor.NonHeapUsed)},
	{"openFileHandles", "Open File Handles", "Open files and sockets.", asCount, vital(monitor.OpenFiles)},
	{"processorLoadAverage", "Processor Load Average", "The machine's load over one minute.", asFraction, vital(monitor.LoadMillionths)},
	{"totalThreads", "Number of total threads", "Threads of the process.", asCount, vital(monitor.Threads)},
	{"timeDrivenThreads", "Number of time driven threads", "Tasks at work.", asCount, vital(monitor.ActiveTasks)},
	{"flowFileRepositoryFreeSpace", "FlowFile Repository Free Space", "Free on the data folder's volume.", asSize, vital(monitor.DataFree)},
	{"flowFileRepositoryUsedSpace", "FlowFile Repository Used Space", "Used on the data folder's volume.", asSize, vital(monitor.DataUsed)},
	{"contentRepositoryFreeSpace", "Sum content Repository Free Space", "Free on all volumes for content.", asSize, vital(monitor.ContentFree)},
	{"contentRepositoryUsedSpace", "Sum content Repository Used Space", "Used on all volumes for content.", asSize, vital(monitor.ContentUsed)},
	{"provenanceRepositoryFreeSpace", "Sum provenance Repository Free Space", "Free on the data folder's volume.", asSize, vital(monitor.DataFree)},
	{"provenanceRepositoryUsedSpace", "Sum provenance Repository Used Space", "Used on the data folder's volume.", asSize, vital(monitor.DataUsed)},
	{"contentStorage0Free", "Content Repository (default) Free Space", "Free on the data folder's volume.", asSize, vital(monitor.DataFree)},
	{"contentStorage0Used", "Content Repository (default) Used Space", "Used on the data folder's volume.", asSize, vital(monitor.DataUsed)},
	{"provenanceStorage0Free", "Provenance Repository (default) Free Space", "Free on the data folder's volume.", asSize, vital(monitor.DataFree)},
	{"provenanceStorage0Used", "Provenance Repository (default) Used Space", "Used on the data folder's volume.", asSize, vital(monitor.DataUsed)},
	{"gc0Time", "Go Collection Time (milliseconds)", "Pauses for garbage collection since the start.", asCount, vital(monitor.PauseMillis)},
	{"gc0Count", "Go Collection Count", "Garbage collections since the start.", asCount, vital(monitor.Collections)},
	{"gc0TimeDifference", "Go Collection Time (5 mins, in milliseconds)", "Pauses for garbage collection.", asCount, growth(monitor.PauseMillis)},
	{"gc0CountDifference", "Go Collection Count (5 mins)", "Garbage collections.", asCount, growth(monitor.Collections)},
}

func (h handlers) routeHistory(r *rest.Router) {
	const below, summary = "status/history", "Gives one point a minute, for the last 24 hours."
	route(h, r, flow.KindProcessor, below, summary, func(v resource.View, _ *rest.Call, p *flow.Processor) wire.StatusHistoryEntity {
		return componentHistory(v, p, processorFields, map[string]string{"Group Id": p.GroupID, "Type": typeOf(v, p)})
	})
	route(h, r, flow.KindConnection, below, summary, func(v resource.View, _ *rest.Call, c *flow.Connection) wire.StatusHistoryEntity {
		source, destination := endNames(v, c)
		return componentHistory(v, c, connectionFields, map[string]string{"Group Id": c.GroupID, "Source Name": source, "Destination Name": destination})
	})
	route(h, r, flow.KindGroup, below, summary, func(v resource.View, _ *rest.Call, g *flow.Group) wire.StatusHistoryEntity {
		return componentHistory(v, g, groupFields, map[string]string{})
	})
	rest.Get(r, "/controller/"+below, summary, h.nodeHistory)
}

func componentHistory(v resource.View, c flow.Component, fields []pointField, details map[string]string) wire.StatusHistoryEntity {
	id := c.Info().ID
	details["Id"], details["Name"] = id, nameOf(v, c)
	when := func(p *monitor.Point) time.Time { return p.Time }
	return wire.StatusHistoryEntity{StatusHistory: history(details, fields, v.Node.Monitor.History(id), when), CanRead: canRead(v, id)}
}

func (h handlers) nodeHistory(c *rest.Call) (out wire.StatusHistoryEntity, err error) {
	if err := h.allow(c, control.Component.Read("")); err != nil {
		return out, err
	}
	stored := h.Monitor.NodeHistory()
	points := make([]nodePoint, len(stored))
	for i, p := range stored {
		points[i] = nodePoint{p, stored[max(0, i-5)].Vitals}
	}
	when := func(p *nodePoint) time.Time { return p.Time }
	return wire.StatusHistoryEntity{StatusHistory: history(map[string]string{}, nodeFields, points, when), CanRead: true}, nil
}

func history[P any](details map[string]string, fields []field[P], points []P, when func(*P) time.Time) wire.StatusHistory {
	h := wire.StatusHistory{Generated: clock(), ComponentDetails: details, AggregateSnapshots: make([]wire.StatusSnapshot, len(points))}
	for _, f := range fields {
		h.FieldDescriptors = append(h.FieldDescriptors, wire.StatusDescriptor{Field: f.name, Label: f.label, Description: f.description, Formatter: f.formatter})
	}
	for i := range points {
		values := make(map[string]int64, len(fields))
		for _, f := range fields {
			values[f.name] = f.value(&points[i])
		}
		h.AggregateSnapshots[i] = wire.StatusSnapshot{Timestamp: when(&points[i]).UnixMilli(), StatusMetrics: values}
	}
	return h
}
