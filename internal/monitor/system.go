package monitor

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"syscall"

	"runnel.example/runnel/internal/store/vfs"
)

// Vital is a figure of the process or the machine.
type Vital int

// The vitals. Their numbers are stored, so a new one goes last. Sizes are in bytes.
const (
	// HeapUsed includes garbage that has not been collected, and HeapHeld free space that
	// has not been given back to the system.
	HeapUsed Vital = iota
	HeapHeld
	// MemoryLimit is the least of the machine's memory, the container's and GOMEMLIMIT.
	MemoryLimit
	// NonHeapUsed is stacks and the runtime's own structures.
	NonHeapUsed
	NonHeapHeld
	Threads
	Goroutines
	// ActiveTasks is set only in the history.
	ActiveTasks
	OpenFiles
	// LoadMillionths is the load average of the last minute, times a million.
	LoadMillionths
	// Collections and PauseMillis are the garbage collector's, since the process started.
	Collections
	PauseMillis
	DataFree
	DataUsed
	ContentFree
	ContentUsed
	vitalCount
)

// Vitals has a value for each [Vital].
type Vitals [vitalCount]int64

// System is the state of the process and the machine.
type System struct {
	Vitals
	MaxOpenFiles, ResidentBytes int64
	CPUSeconds                  float64
	// Data is the volume of the data folder. Content is that one, and any further ones for content.
	Data    Disk
	Content []Disk
}

// Disk is the volume that a directory is on.
type Disk struct {
	Name        string
	Free, Total int64
}

// Used is all that is not free, whoever has it.
func (d Disk) Used() int64 { return d.Total - d.Free }

// System returns the state of the process and the machine now. What cannot be found out is zero.
func (m *Monitor) System() (s System) {
	s.readRuntime()
	s.readProcess()
	s.Data = m.disk("default", m.opts.Storage.Dir)
	s.Content = []Disk{s.Data}
	for _, dir := range m.opts.Storage.Volumes {
		s.Content = append(s.Content, m.disk(dir, dir))
	}
	v := &s.Vitals
	v[DataFree], v[DataUsed] = s.Data.Free, s.Data.Used()
	for _, d := range s.Content {
		v[ContentFree], v[ContentUsed] = v[ContentFree]+d.Free, v[ContentUsed]+d.Used()
	}
	return s
}

func (m *Monitor) disk(name, dir string) Disk {
	fs := m.opts.Storage.FS
	if fs == nil {
		fs = vfs.OS
	}
	d := Disk{Name: name}
	d.Free, _ = fs.Free(dir)
	d.Total, _ = fs.Capacity(dir)
	return d
}

func (s *System) readRuntime() {
	var objects, unused, free, released, idleMetadata, idleCache, total, limit int64
	v := &s.Vitals
	wanted := map[string]*int64{
		"/memory/classes/heap/objects:bytes": &objects, "/memory/classes/heap/unused:bytes": &unused,
		"/memory/classes/heap/free:bytes": &free, "/memory/classes/heap/released:bytes": &released,
		"/memory/classes/metadata/mspan/free:bytes": &idleMetadata, "/memory/classes/metadata/mcache/free:bytes": &idleCache,
		"/memory/classes/total:bytes": &total, "/gc/gomemlimit:bytes": &limit, "/gc/cycles/total:gc-cycles": &v[Collections],
		"/sched/threads/total:threads": &v[Threads], "/sched/goroutines:goroutines": &v[Goroutines],
	}
	samples := make([]metrics.Sample, 0, len(wanted))
	for name := range wanted {
		samples = append(samples, metrics.Sample{Name: name})
	}
	metrics.Read(samples)
	for _, sample := range samples {
		if sample.Value.Kind() == metrics.KindUint64 {
			*wanted[sample.Name] = int64(sample.Value.Uint64())
		}
	}
	v[HeapUsed], v[HeapHeld], v[MemoryLimit] = objects, objects+unused+free, min(limit, machineMemory())
	v[NonHeapHeld] = total - released - v[HeapHeld]
	v[NonHeapUsed] = v[NonHeapHeld] - idleMetadata - idleCache
	var gc debug.GCStats
	debug.ReadGCStats(&gc)
	v[PauseMillis] = gc.PauseTotal.Milliseconds()
}

func (s *System) readProcess() {
	s.Vitals[LoadMillionths], s.ResidentBytes = int64(loadAverage()*1e6), residentBytes()
	if open, err := os.ReadDir("/dev/fd"); err == nil {
		s.Vitals[OpenFiles] = int64(len(open)) - 1 // the listing is one of them
	}
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) == nil {
		s.MaxOpenFiles = int64(min(limit.Cur, 1<<62))
	}
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) == nil {
		s.CPUSeconds = float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
	}
}
