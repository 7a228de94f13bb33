package wire

// SystemDiagnosticsEntity is the envelope of the system diagnostics.
type SystemDiagnosticsEntity struct {
	SystemDiagnostics SystemDiagnostics `json:"systemDiagnostics"`
}

// SystemDiagnostics is the state of all nodes.
type SystemDiagnostics struct {
	AggregateSnapshot SystemDiagnosticsSnapshot `json:"aggregateSnapshot"`
}

// SystemDiagnosticsSnapshot is the state of the process and the machine. The heap is Go's.
type SystemDiagnosticsSnapshot struct {
	TotalNonHeap      string `json:"totalNonHeap"`
	TotalNonHeapBytes int64  `json:"totalNonHeapBytes"`
	UsedNonHeap       string `json:"usedNonHeap"`
	UsedNonHeapBytes  int64  `json:"usedNonHeapBytes"`
	FreeNonHeap       string `json:"freeNonHeap"`
	FreeNonHeapBytes  int64  `json:"freeNonHeapBytes"`
	MaxNonHeap        string `json:"maxNonHeap"`
	MaxNonHeapBytes   int64  `json:"maxNonHeapBytes"`
	TotalHeap         string `json:"totalHeap"`
	TotalHeapBytes    int64  `json:"totalHeapBytes"`
	UsedHeap          string `json:"usedHeap"`
	UsedHeapBytes     int64  `json:"usedHeapBytes"`
	FreeHeap          string `json:"freeHeap"`
	FreeHeapBytes     int64  `json:"freeHeapBytes"`
	MaxHeap           string `json:"maxHeap"`
	MaxHeapBytes      int64  `json:"maxHeapBytes"`
	HeapUtilization   string `json:"heapUtilization"`

	AvailableProcessors  int     `json:"availableProcessors"`
	ProcessorLoadAverage float64 `json:"processorLoadAverage"`
	TotalThreads         int64   `json:"totalThreads"`
	// DaemonThreads equals TotalThreads, since no thread keeps a Go process alive.
	DaemonThreads int64  `json:"daemonThreads"`
	Uptime        string `json:"uptime"`

	FlowFileRepositoryStorageUsage   StorageUsage        `json:"flowFileRepositoryStorageUsage"`
	ContentRepositoryStorageUsage    []StorageUsage      `json:"contentRepositoryStorageUsage"`
	ProvenanceRepositoryStorageUsage []StorageUsage      `json:"provenanceRepositoryStorageUsage"`
	GarbageCollection                []GarbageCollection `json:"garbageCollection"`
	StatsLastRefreshed               string              `json:"statsLastRefreshed"`
	VersionInfo                      SystemVersionInfo   `json:"versionInfo"`
}

// StorageUsage is the volume that a repository is on.
type StorageUsage struct {
	Identifier      string `json:"identifier,omitempty"`
	FreeSpace       string `json:"freeSpace"`
	TotalSpace      string `json:"totalSpace"`
	UsedSpace       string `json:"usedSpace"`
	FreeSpaceBytes  int64  `json:"freeSpaceBytes"`
	TotalSpaceBytes int64  `json:"totalSpaceBytes"`
	UsedSpaceBytes  int64  `json:"usedSpaceBytes"`
	Utilization     string `json:"utilization"`
}

// GarbageCollection is how often the collector has run, and how long it paused the process.
type GarbageCollection struct {
	Name             string `json:"name"`
	CollectionCount  int64  `json:"collectionCount"`
	CollectionTime   string `json:"collectionTime"`
	CollectionMillis int64  `json:"collectionMillis"`
}

// SystemVersionInfo says what runs, and on what.
type SystemVersionInfo struct {
	// NiFiVersion is the release whose API is served, and BuildTag names Runnel's own.
	NiFiVersion string `json:"niFiVersion"`
	BuildTag    string `json:"buildTag"`
	// JavaVendor and JavaVersion name the Go runtime.
	JavaVendor     string `json:"javaVendor"`
	JavaVersion    string `json:"javaVersion"`
	OSName         string `json:"osName"`
	OSVersion      string `json:"osVersion"`
	OSArchitecture string `json:"osArchitecture"`
}

// JMXMetricsResults is always empty, as it is in a NiFi that allows no bean to be read.
type JMXMetricsResults struct {
	Results []struct{} `json:"jmxMetricsResults"`
}

// MetricSample is one value of /flow/metrics/json.
type MetricSample struct {
	Name        string   `json:"name"`
	LabelNames  []string `json:"labelNames"`
	LabelValues []string `json:"labelValues"`
	Value       float64  `json:"value"`
	// Exemplar and TimestampMs are always null.
	Exemplar    *string `json:"exemplar"`
	TimestampMs *int64  `json:"timestampMs"`
}

// NodeDiagnostics is the state of the process and its disks, in Go's terms. Sizes are in bytes.
type NodeDiagnostics struct {
	Version   string `json:"version"`
	GoVersion string `json:"goVersion"`
	// NiFiVersion is the release whose API and components it follows.
	NiFiVersion  string `json:"nifiVersion"`
	System       string `json:"system"`
	Started      string `json:"started"`
	UptimeMillis int64  `json:"uptimeMillis"`

	// Resident is 0 where the system does not say. MemoryLimit is the least of the
	// machine's memory, the container's limit and GOMEMLIMIT.
	Resident    int64 `json:"resident"`
	MemoryLimit int64 `json:"memoryLimit"`
	HeapUsed    int64 `json:"heapUsed"`
	HeapHeld    int64 `json:"heapHeld"`
	// RuntimeUsed is stacks and the runtime's own structures.
	RuntimeUsed int64 `json:"runtimeUsed"`
	Collections int64 `json:"collections"`
	PauseMillis int64 `json:"pauseMillis"`

	Cores        int     `json:"cores"`
	CPUSeconds   float64 `json:"cpuSeconds"`
	LoadAverage  float64 `json:"loadAverage"`
	Goroutines   int64   `json:"goroutines"`
	Threads      int64   `json:"threads"`
	OpenFiles    int64   `json:"openFiles"`
	MaxOpenFiles int64   `json:"maxOpenFiles"`

	// DiskFull says that sources are paused for lack of room.
	DiskFull bool `json:"diskFull"`
	// Volumes has the data folder, and then any further folders for content.
	Volumes []VolumeUsage `json:"volumes"`
	// Folders is what each folder in the data folder takes. The files beside them are under "".
	Folders map[string]int64 `json:"folders"`
}

// VolumeUsage is the volume that a folder is on, and how much of it that folder takes.
type VolumeUsage struct {
	Path  string `json:"path"`
	Own   int64  `json:"own"`
	Free  int64  `json:"free"`
	Total int64  `json:"total"`
}
