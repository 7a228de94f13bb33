package status

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/monitor"
	"runnel.example/runnel/internal/refusal"
)

// scrape is one call for metrics.
type scrape struct {
	*exposition
	v      resource.View
	system monitor.System
	// instance is the label that all of NiFi's metrics have.
	instance   *labels
	groupsOnly bool
}

// registries is NiFi's sets of metrics. CONNECTION has its forecasts, which are off by default.
var registries = map[string]func(*scrape){
	"NIFI": (*scrape).flowMetrics, "JVM": (*scrape).runtimeMetrics, "BULLETIN": (*scrape).bulletinMetrics,
	"CONNECTION": func(*scrape) {}, "CLUSTER": (*scrape).clusterMetrics, "VERSION_INFO": (*scrape).versionMetrics,
}

func (h handlers) routeMetrics(r *rest.Router) {
	rest.Raw(r, http.MethodGet, "/flow/metrics/{producer}", "Gives metrics. The producer is prometheus or json.", h.metrics).Media("", "text/plain").
		Query("includedRegistries", "NIFI, JVM, BULLETIN, CONNECTION, CLUSTER or VERSION_INFO. It can be repeated, and the default is all.").
		Query("sampleName", "A regular expression for the names to include.").
		Query("sampleLabelValue", "A regular expression for a label's value. With sampleName, a sample that matches either is included.").
		Query("rootFieldName", "What JSON calls the list, if not `samples`.").
		Query("flowMetricsReportingStrategy", "ALL_COMPONENTS, or ALL_PROCESS_GROUPS to leave out all but groups.")
}

func (h handlers) metrics(c *rest.Call) error {
	v, err := resource.Look(h.Node, c)
	if err != nil {
		return err
	}
	names, nameErr := pattern(c, "sampleName", true)
	values, valueErr := pattern(c, "sampleLabelValue", true)
	if err := errors.Join(nameErr, valueErr); err != nil {
		return err
	}
	all, included := slices.Sorted(maps.Keys(registries)), c.Queries("includedRegistries")
	if slices.ContainsFunc(included, func(name string) bool { return registries[name] == nil }) {
		return refusal.Invalid.Errorf("includedRegistries must be one of %s", strings.Join(all, ", "))
	}
	strategy := cmp.Or(c.Query("flowMetricsReportingStrategy"), "ALL_COMPONENTS")
	if strategy != "ALL_COMPONENTS" && strategy != "ALL_PROCESS_GROUPS" {
		return refusal.Invalid.Errorf("flowMetricsReportingStrategy must be ALL_COMPONENTS or ALL_PROCESS_GROUPS")
	}
	var jsonField string
	switch strings.ToLower(c.Var("producer")) {
	case "prometheus":
		c.Reply.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	case "json":
		c.Reply.Header().Set("Content-Type", "application/json")
		jsonField = cmp.Or(c.Query("rootFieldName"), "samples")
	default:
		return refusal.NotFound.Errorf("the producer of metrics must be prometheus or json")
	}
	s := &scrape{
		exposition: newExposition(c.Reply, jsonField), v: v, system: h.Monitor.System(),
		instance: new(labels).with("instance", v.Document.Root().ID), groupsOnly: strategy == "ALL_PROCESS_GROUPS",
	}
	s.nameFilter, s.labelFilter = names, values
	for _, name := range all {
		if len(included) == 0 || slices.Contains(included, name) {
			registries[name](s)
		}
	}
	s.close()
	return nil
}

func (s *scrape) runtimeMetrics() {
	v, started, gc, none := &s.system.Vitals, s.v.Node.Started, s.instance.with("gc_name", collector), &labels{}
	for _, m := range []struct {
		name, kind, help string
		labels           *labels
		value            float64
	}{
		{"nifi_jvm_heap_used", gaugeMetric, "Bytes of heap in use.", s.instance, float64(v[monitor.HeapUsed])},
		{"nifi_jvm_heap_committed", gaugeMetric, "Bytes of heap held.", s.instance, float64(v[monitor.HeapHeld])},
		{"nifi_jvm_heap_usage", gaugeMetric, "Heap in use, as a share of the memory limit.", s.instance, ratio(v[monitor.HeapUsed], v[monitor.MemoryLimit])},
		{"nifi_jvm_non_heap_used", gaugeMetric, "Bytes in use outside the heap.", s.instance, float64(v[monitor.NonHeapUsed])},
		{"nifi_jvm_non_heap_committed", gaugeMetric, "Bytes held outside the heap.", s.instance, float64(v[monitor.NonHeapHeld])},
		{"nifi_jvm_heap_non_usage", gaugeMetric, "The share in use of what is held outside the heap.", s.instance, ratio(v[monitor.NonHeapUsed], v[monitor.NonHeapHeld])},
		{"nifi_jvm_thread_count", gaugeMetric, "Threads.", s.instance, float64(v[monitor.Threads])},
		{"nifi_jvm_daemon_thread_count", gaugeMetric, "Threads that do not keep the process alive, which is all.", s.instance, float64(v[monitor.Threads])},
		{"nifi_jvm_uptime", gaugeMetric, "Seconds since the node started.", s.instance, time.Since(started).Truncate(time.Second).Seconds()},
		{"nifi_jvm_file_descriptor_usage", gaugeMetric, "Open files, as a share of their limit.", s.instance, ratio(v[monitor.OpenFiles], s.system.MaxOpenFiles)},
		{"nifi_jvm_gc_runs", gaugeMetric, "Garbage collections.", gc, float64(v[monitor.Collections])},
		{"nifi_jvm_gc_time", gaugeMetric, "Milliseconds of pauses for garbage collection.", gc, float64(v[monitor.PauseMillis])},
		{"go_info", gaugeMetric, "The Go release.", none.with("version", runtime.Version()), 1},
		{"go_goroutines", gaugeMetric, "Goroutines.", none, float64(v[monitor.Goroutines])},
		{"go_threads", gaugeMetric, "Threads.", none, float64(v[monitor.Threads])},
		{"go_memstats_heap_alloc_bytes", gaugeMetric, "Heap in use.", none, float64(v[monitor.HeapUsed])},
		{"go_gc_cycles_total_gc_cycles_total", counterMetric, "Garbage collections.", none, float64(v[monitor.Collections])},
		{"process_cpu_seconds_total", counterMetric, "CPU time used.", none, s.system.CPUSeconds},
		{"process_open_fds", gaugeMetric, "Open files.", none, float64(v[monitor.OpenFiles])},
		{"process_max_fds", gaugeMetric, "The limit on open files.", none, float64(s.system.MaxOpenFiles)},
		{"process_start_time_seconds", gaugeMetric, "When the node started, in Unix time.", none, float64(started.Unix())},
	} {
		s.metric(m.name, m.kind, m.help).sample(m.labels, m.value)
	}
	if s.system.ResidentBytes > 0 {
		s.metric("process_resident_memory_bytes", gaugeMetric, "Resident memory.").sample(none, float64(s.system.ResidentBytes))
	}
}

func (s *scrape) bulletinMetrics() {
	s.metric("nifi_bulletin", gaugeMetric, "1 for each source, category and level that has a bulletin on the board.")
	// A series for each bulletin, as in NiFi, would fill Prometheus with series that never return.
	seen := map[[3]string]bool{}
	for _, b := range slices.Backward(s.v.Node.Monitor.Board.After(0)) {
		if key := [3]string{b.SourceID, b.Category, levelName(b.Level)}; !seen[key] && canRead(s.v, b.SourceID) {
			seen[key] = true
			s.sample(s.instance.with("component_type", "Bulletin", "component_id", b.SourceID, "parent_id", b.GroupID, "node_address", "",
				"category", b.Category, "source_name", b.Name, "source_id", b.SourceID, "level", levelName(b.Level)), 1)
		}
	}
}

func (s *scrape) clusterMetrics() {
	s.metric("cluster_is_clustered", gaugeMetric, "1 if the node is part of a cluster.").sample(s.instance, 0)
	s.metric("cluster_is_connected_to_cluster", gaugeMetric, "1 if the node is connected to its cluster.").sample(s.instance, 0)
	s.metric("cluster_total_node_count", gaugeMetric, "Nodes in the cluster.").sample(s.instance, 0)
	s.metric("cluster_connected_node_count", gaugeMetric, "Nodes that are connected.").sample(s.instance.with("connected_nodes", "Not clustered"), 0)
}

func (s *scrape) versionMetrics() {
	i := handlers{s.v.Node}.versionInfo()
	s.metric("nifi_version_info", gaugeMetric, "What runs, and on what.").sample(s.instance.with(
		"framework_version", i.NiFiVersion, "java_version", i.JavaVersion, "revision", "", "build_tag", i.BuildTag, "build_branch", "",
		"os_name", i.OSName, "os_version", i.OSVersion, "os_architecture", i.OSArchitecture, "java_vendor", i.JavaVendor), 1)
}
