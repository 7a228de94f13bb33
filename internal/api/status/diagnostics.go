package status

import (
	"cmp"
	"fmt"
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/monitor"
)

// collector is what the one garbage collector is called.
const collector = "Go"

func (h handlers) routeDiagnostics(r *rest.Router) {
	forNodes(rest.Get(r, "/system-diagnostics", "Gives the state of the process and the machine.", h.diagnostics))
	rest.Get(r, "/system-diagnostics/jmx-metrics", "Lists Java's management beans, of which there are none.", func(c *rest.Call) (wire.JMXMetricsResults, error) {
		err := h.allow(c, control.Diagnosis.Read(""))
		return wire.JMXMetricsResults{Results: []struct{}{}}, err
	})
}

func (h handlers) diagnostics(c *rest.Call) (out wire.SystemDiagnosticsEntity, err error) {
	if err := cmp.Or(h.allow(c, control.Diagnosis.Read("")), checkNodes(c)); err != nil {
		return out, err
	}
	system := h.Monitor.System()
	v, s := &system.Vitals, &out.SystemDiagnostics.AggregateSnapshot
	*s = wire.SystemDiagnosticsSnapshot{
		HeapUtilization: utilization(v[monitor.HeapUsed], v[monitor.MemoryLimit]), AvailableProcessors: runtime.GOMAXPROCS(0),
		ProcessorLoadAverage: float64(v[monitor.LoadMillionths]) / 1e6, TotalThreads: v[monitor.Threads], DaemonThreads: v[monitor.Threads],
		Uptime: wire.Elapsed(time.Since(h.Started)), StatsLastRefreshed: clock(), VersionInfo: h.versionInfo(),
		FlowFileRepositoryStorageUsage:   storageUsage(monitor.Disk{Free: system.Data.Free, Total: system.Data.Total}),
		ProvenanceRepositoryStorageUsage: []wire.StorageUsage{storageUsage(system.Data)},
		GarbageCollection: []wire.GarbageCollection{{
			Name: collector, CollectionCount: v[monitor.Collections], CollectionMillis: v[monitor.PauseMillis],
			CollectionTime: wire.Elapsed(time.Duration(v[monitor.PauseMillis]) * time.Millisecond),
		}},
	}
	s.TotalHeap, s.TotalHeapBytes = sized(v[monitor.HeapHeld])
	s.UsedHeap, s.UsedHeapBytes = sized(v[monitor.HeapUsed])
	s.FreeHeap, s.FreeHeapBytes = sized(v[monitor.HeapHeld] - v[monitor.HeapUsed])
	s.MaxHeap, s.MaxHeapBytes = sized(v[monitor.MemoryLimit])
	s.TotalNonHeap, s.TotalNonHeapBytes = sized(v[monitor.NonHeapHeld])
	s.UsedNonHeap, s.UsedNonHeapBytes = sized(v[monitor.NonHeapUsed])
	s.FreeNonHeap, s.FreeNonHeapBytes = sized(v[monitor.NonHeapHeld] - v[monitor.NonHeapUsed])
	s.MaxNonHeap, s.MaxNonHeapBytes = sized(-1) // it has no limit of its own
	for _, d := range system.Content {
		s.ContentRepositoryStorageUsage = append(s.ContentRepositoryStorageUsage, storageUsage(d))
	}
	return out, nil
}

func (h handlers) routeNodeDiagnostics(r *rest.Router) {
	rest.Get(r, "/diagnostics", "Gives the state of the process, and the room that it takes on disk.", h.nodeDiagnostics)
}

func (h handlers) nodeDiagnostics(c *rest.Call) (out wire.NodeDiagnostics, err error) {
	if err := h.allow(c, control.Diagnosis.Read("")); err != nil {
		return out, err
	}
	system, usage, about := h.Monitor.System(), h.Monitor.Usage(), h.versionInfo()
	v := &system.Vitals
	out = wire.NodeDiagnostics{
		Version: cmp.Or(h.Version, "devel"), GoVersion: about.JavaVersion, NiFiVersion: about.NiFiVersion,
		System:  about.OSName + " " + about.OSVersion + ", " + about.OSArchitecture,
		Started: wire.ISO(h.Started), UptimeMillis: time.Since(h.Started).Milliseconds(),

		Resident: system.ResidentBytes, MemoryLimit: v[monitor.MemoryLimit], HeapUsed: v[monitor.HeapUsed], HeapHeld: v[monitor.HeapHeld],
		RuntimeUsed: v[monitor.NonHeapUsed], Collections: v[monitor.Collections], PauseMillis: v[monitor.PauseMillis],

		Cores: runtime.GOMAXPROCS(0), CPUSeconds: system.CPUSeconds, LoadAverage: float64(v[monitor.LoadMillionths]) / 1e6,
		Goroutines: v[monitor.Goroutines], Threads: v[monitor.Threads], OpenFiles: v[monitor.OpenFiles], MaxOpenFiles: system.MaxOpenFiles,

		DiskFull: h.Data.Short(), Folders: usage.Folders,
	}
	for i, d := range system.Content {
		out.Volumes = append(out.Volumes, wire.VolumeUsage{Path: d.Name, Own: usage.Volumes[i], Free: d.Free, Total: d.Total})
	}
	out.Volumes[0].Path = h.Store.Dir
	return out, nil
}

func sized(bytes int64) (string, int64) { return wire.Size(bytes), bytes }

func utilization(part, whole int64) string {
	return fmt.Sprintf("%.0f.0%%", 100*ratio(part, whole))
}

// ratio is 0 of nothing.
func ratio(part, whole int64) float64 {
	if whole <= 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

func storageUsage(d monitor.Disk) wire.StorageUsage {
	u := wire.StorageUsage{Identifier: d.Name, Utilization: utilization(d.Used(), d.Total)}
	u.FreeSpace, u.FreeSpaceBytes = sized(d.Free)
	u.UsedSpace, u.UsedSpaceBytes = sized(d.Used())
	u.TotalSpace, u.TotalSpaceBytes = sized(d.Total)
	return u
}

func (h handlers) versionInfo() wire.SystemVersionInfo {
	var name unix.Utsname
	_ = unix.Uname(&name) // the names then stay empty
	return wire.SystemVersionInfo{
		NiFiVersion: plan.ReferenceVersion, BuildTag: "runnel-" + cmp.Or(h.Version, "devel"), JavaVendor: "Go", JavaVersion: runtime.Version(),
		OSName: unix.ByteSliceToString(name.Sysname[:]), OSVersion: unix.ByteSliceToString(name.Release[:]), OSArchitecture: runtime.GOARCH,
	}
}
