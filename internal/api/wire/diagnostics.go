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
