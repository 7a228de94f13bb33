package status

import (
	"maps"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/monitor"
	"runnel.example/runnel/internal/store"
	"slices"
)

// sorts is a set of the kinds of component that have metrics.
type sorts int

const (
	ofProcessors sorts = 1 << iota
	ofConnections
	ofPorts
	ofGroups
)

// series is a component with its labels. withEnds adds those for a connection's ends.
type series struct {
	monitor.Reading
	sort            sorts
	limit           store.Size
	plain, withEnds *labels
}

type flowMetric struct {
	name, help string
	of         sorts
	value      func(*series) float64
}

func recent(f engine.Figure, unit float64) func(*series) float64 {
	return func(s *series) float64 { return float64(s.Recent[f]) / unit }
}

func total(f engine.Figure, unit float64) func(*series) float64 {
	return func(s *series) float64 { return float64(s.Total[f]) / unit }
}

func truth(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

const (
	workers = ofProcessors | ofPorts | ofGroups
	movers  = ofProcessors | ofPorts | ofConnections
)

// NiFi's gauges. Those of gaugesWithEnds have the labels for ends, whatever the component.
var (
	gauges = []flowMetric{
		{"nifi_amount_flowfiles_received", "FlowFiles received in five minutes.", workers, recent(engine.CountReceived, 1)},
		{"nifi_amount_bytes_received", "Bytes received in five minutes.", workers, recent(engine.BytesReceived, 1)},
		{"nifi_amount_flowfiles_sent", "FlowFiles sent in five minutes.", workers, recent(engine.CountSent, 1)},
		{"nifi_amount_bytes_sent", "Bytes sent in five minutes.", workers, recent(engine.BytesSent, 1)},
		{"nifi_amount_bytes_read", "Bytes read in five minutes.", workers, recent(engine.BytesRead, 1)},
		{"nifi_amount_bytes_written", "Bytes written in five minutes.", workers, recent(engine.BytesWritten, 1)},
		{"nifi_amount_flowfiles_removed", "FlowFiles that left the flow in five minutes.", ofProcessors, recent(engine.Removed, 1)},
		{"nifi_amount_flowfiles_transferred", "FlowFiles into and out of connections in five minutes.", ofGroups, func(s *series) float64 { return float64(s.Transferred.Count) }},
		{"nifi_amount_bytes_transferred", "Bytes into and out of connections in five minutes.", ofGroups, func(s *series) float64 { return float64(s.Transferred.Bytes) }},
		{"nifi_amount_threads_active", "Tasks at work.", workers, func(s *series) float64 { return float64(s.Active) }},
		{"nifi_amount_threads_terminated", "Terminated tasks that have not returned.", ofProcessors | ofGroups, func(s *series) float64 { return float64(s.Abandoned) }},
		{"nifi_total_task_duration", "Milliseconds of tasks in five minutes.", ofGroups, recent(engine.TaskNanos, 1e6)},
	}
	gaugesWithEnds = []flowMetric{
		{"nifi_amount_items_input", "FlowFiles in, in five minutes.", movers | ofGroups, recent(engine.CountIn, 1)},
		{"nifi_amount_items_output", "FlowFiles out, in five minutes.", movers | ofGroups, recent(engine.CountOut, 1)},
		{"nifi_size_content_input_total", "Bytes in, in five minutes.", movers | ofGroups, recent(engine.BytesIn, 1)},
		{"nifi_size_content_output_total", "Bytes out, in five minutes.", movers | ofGroups, recent(engine.BytesOut, 1)},
		{"nifi_amount_items_queued", "FlowFiles queued.", ofConnections | ofGroups, func(s *series) float64 { return float64(s.Queued.Count) }},
		{"nifi_size_content_queued_total", "Bytes queued.", ofConnections | ofGroups, func(s *series) float64 { return float64(s.Queued.Bytes) }},
		{"nifi_average_lineage_duration", "Average age in milliseconds of what left it in five minutes.", ofProcessors, func(s *series) float64 { return float64(averageLineage(&s.Recent)) }},
		{"nifi_backpressure_object_threshold", "FlowFiles at which back pressure starts.", ofConnections, func(s *series) float64 { return float64(s.limit.Count) }},
		{"nifi_backpressure_bytes_threshold", "Bytes at which back pressure starts.", ofConnections, func(s *series) float64 { return float64(s.limit.Bytes) }},
		{"nifi_percent_used_count", "Queued FlowFiles, as a percentage of the limit.", ofConnections, func(s *series) float64 { return 100 * ratio(s.Queued.Count, s.limit.Count) }},
		{"nifi_percent_used_bytes", "Queued bytes, as a percentage of the limit.", ofConnections, func(s *series) float64 { return 100 * ratio(s.Queued.Bytes, s.limit.Bytes) }},
		{"nifi_backpressure_enabled", "1 if a limit has been reached.", ofConnections, func(s *series) float64 { return truth(s.PercentFull == 100) }},
	}
)

// totals are Runnel's own. They only rise, so rate() gives true rates. Groups have none,
// since a sum would fall when a member is deleted.
var totals = []flowMetric{
	{"runnel_flowfiles_in_total", "FlowFiles in.", movers, total(engine.CountIn, 1)},
	{"runnel_flowfiles_out_total", "FlowFiles out.", movers, total(engine.CountOut, 1)},
	{"runnel_in_bytes_total", "Bytes in.", movers, total(engine.BytesIn, 1)},
	{"runnel_out_bytes_total", "Bytes out.", movers, total(engine.BytesOut, 1)},
	{"runnel_read_bytes_total", "Content read.", ofProcessors, total(engine.BytesRead, 1)},
	{"runnel_written_bytes_total", "Content written.", ofProcessors, total(engine.BytesWritten, 1)},
	{"runnel_flowfiles_received_total", "FlowFiles received.", ofProcessors, total(engine.CountReceived, 1)},
	{"runnel_flowfiles_sent_total", "FlowFiles sent.", ofProcessors, total(engine.CountSent, 1)},
	{"runnel_flowfiles_failed_total", "FlowFiles whose work failed.", ofProcessors, total(engine.Failed, 1)},
	{"runnel_tasks_total", "Tasks.", ofProcessors, total(engine.Tasks, 1)},
	{"runnel_task_seconds_total", "Time of tasks.", ofProcessors, total(engine.TaskNanos, 1e9)},
}

// seriesOf returns nil for a component that has no metrics.
func (s *scrape) seriesOf(r *monitor.Reading) *series {
	meta, kind, sort := r.Component.Info(), "ProcessGroup", ofGroups
	switch r.Component.Kind() {
	case flow.KindProcessor:
		kind, sort = "Processor", ofProcessors
	case flow.KindConnection:
		kind, sort = "Connection", ofConnections
	case flow.KindInputPort:
		kind, sort = "InputPort", ofPorts
	case flow.KindOutputPort:
		kind, sort = "OutputPort", ofPorts
	case flow.KindGroup:
		if meta.GroupID == "" {
			kind = "RootProcessGroup"
		}
	default:
		return nil
	}
	if s.groupsOnly && sort != ofGroups {
		return nil
	}
	each := &series{Reading: *r, sort: sort}
	each.plain = s.instance.with("component_type", kind, "component_name", nameOf(s.v, r.Component), "component_id", meta.ID, "parent_id", meta.GroupID)
	var sourceID, source, destinationID, destination string
	if c, ok := r.Component.(*flow.Connection); ok {
		source, destination = endNames(s.v, c)
		sourceID, destinationID, each.limit = c.SourceID, c.DestinationID, limitOf(s.v, c.ID)
	}
	each.withEnds = each.plain.with("source_id", sourceID, "source_name", source, "destination_id", destinationID, "destination_name", destination)
	return each
}

func (s *scrape) flowMetrics() {
	var all []*series
	s.v.Node.Monitor.Walk(s.v.Plan, s.v.Document.Root(), func(r *monitor.Reading) {
		if each := s.seriesOf(r); each != nil {
			all = append(all, each)
		}
	})
	write := func(metrics []flowMetric, kind string, labelsOf func(*series) *labels) {
		for _, m := range metrics {
			s.metric(m.name, kind, m.help)
			for _, each := range all {
				if each.sort&m.of != 0 {
					s.sample(labelsOf(each), m.value(each))
				}
			}
		}
	}
	plain := func(each *series) *labels { return each.plain }
	write(gauges, gaugeMetric, plain)
	write(gaugesWithEnds, gaugeMetric, func(each *series) *labels { return each.withEnds })
	write(totals, counterMetric, plain)
	write([]flowMetric{{"runnel_running", "1 if it is running.", ofProcessors | ofPorts, func(s *series) float64 { return truth(s.RunStatus == monitor.Running) }}}, gaugeMetric, plain)
	write([]flowMetric{{"nifi_processing_performance_session_commit_duration", "Milliseconds spent committing in five minutes.", ofProcessors | ofGroups, recent(engine.CommitNanos, 1e6)}},
		gaugeMetric, func(each *series) *labels { return each.plain.with("repo_identifier", each.Component.Info().ID) })
	s.nodeMetrics(all[len(all)-1].plain)
	if !s.groupsOnly {
		s.counterMetrics()
		s.gaugeMetrics()
	}
}

// nodeMetrics are filed under the root group.
func (s *scrape) nodeMetrics(root *labels) {
	sums := s.v.Node.Monitor.Totals()
	for _, m := range []struct {
		verb   string
		figure engine.Figure
	}{{"read", engine.BytesRead}, {"written", engine.BytesWritten}, {"received", engine.BytesReceived}, {"sent", engine.BytesSent}} {
		s.metric("nifi_total_bytes_"+m.verb, gaugeMetric, "Bytes "+m.verb+" since the node started.").sample(root, float64(sums[m.figure]))
	}
	queues := s.system.Data
	queues.Name = "FlowFile Repository"
	for repository, disks := range map[string][]monitor.Disk{"flow_file": {queues}, "content": s.system.Content, "provenance": {s.system.Data}} {
		for i, part := range []string{"free", "used", "total"} {
			s.metric("nifi_"+repository+"_repo_"+part+"_space_bytes", gaugeMetric, "The "+part+" space of the repository's volume.")
			for _, d := range disks {
				s.sample(root.with("repo_identifier", d.Name), float64([]int64{d.Free, d.Used(), d.Total}[i]))
			}
		}
	}
}

func (s *scrape) counterMetrics() {
	s.metric("nifi_processor_counters", gaugeMetric, "A processor's counter.")
	for _, c := range s.v.Node.Monitor.Counters.List() {
		if s.v.Document.Get(c.ProcessorID) != nil && canRead(s.v, c.ProcessorID) {
			s.sample(s.instance.with("processor_name", c.ProcessorName, "counter_name", c.Name, "processor_id", c.ProcessorID), float64(c.Value))
		}
	}
}

func (s *scrape) gaugeMetrics() {
	s.metric("runnel_processor_gauge", gaugeMetric, "The last value that a processor gave a gauge.")
	all := s.v.Node.Engine.Gauges()
	for _, id := range slices.Sorted(maps.Keys(all)) {
		if p := s.v.Document.Get(id); p != nil && canRead(s.v, id) {
			for _, name := range slices.Sorted(maps.Keys(all[id])) {
				s.sample(s.instance.with("processor_name", p.Info().Name, "gauge_name", name, "processor_id", id), all[id][name])
			}
		}
	}
}
