package wire

// Traffic is the FlowFiles that came in and went out in the last five minutes.
type Traffic struct {
	FlowFilesIn  int64  `json:"flowFilesIn"`
	BytesIn      int64  `json:"bytesIn"`
	Input        string `json:"input"`
	FlowFilesOut int64  `json:"flowFilesOut"`
	BytesOut     int64  `json:"bytesOut"`
	Output       string `json:"output"`
}

// ContentUse is the content that was read and written in the last five minutes.
type ContentUse struct {
	BytesRead    int64  `json:"bytesRead"`
	Read         string `json:"read"`
	BytesWritten int64  `json:"bytesWritten"`
	Written      string `json:"written"`
}

// Backlog is what is queued now.
type Backlog struct {
	FlowFilesQueued int64  `json:"flowFilesQueued"`
	BytesQueued     int64  `json:"bytesQueued"`
	Queued          string `json:"queued"`
	QueuedCount     string `json:"queuedCount"`
	QueuedSize      string `json:"queuedSize"`
}

// Exchange is the FlowFiles that came from and went to other systems in the last five minutes.
type Exchange struct {
	FlowFilesReceived int64  `json:"flowFilesReceived"`
	BytesReceived     int64  `json:"bytesReceived"`
	Received          string `json:"received"`
	FlowFilesSent     int64  `json:"flowFilesSent"`
	BytesSent         int64  `json:"bytesSent"`
	Sent              string `json:"sent"`
}

// ProcessorStatusEntity is the envelope of a processor's status.
type ProcessorStatusEntity struct {
	ProcessorStatus *ProcessorStatus `json:"processorStatus"`
	CanRead         bool             `json:"canRead"`
}

// ProcessorStatus is what a processor is doing.
type ProcessorStatus struct {
	GroupID string `json:"groupId"`
	ID      string `json:"id"`
	Name    string `json:"name"`
	// RunStatus is Running, Stopped, Invalid or Disabled.
	RunStatus          string                   `json:"runStatus"`
	StatsLastRefreshed string                   `json:"statsLastRefreshed"`
	AggregateSnapshot  *ProcessorStatusSnapshot `json:"aggregateSnapshot"`
}

// ProcessorStatusSnapshotEntity is the envelope of a processor's figures in its group's.
type ProcessorStatusSnapshotEntity struct {
	ID                      string                   `json:"id"`
	ProcessorStatusSnapshot *ProcessorStatusSnapshot `json:"processorStatusSnapshot"`
	CanRead                 bool                     `json:"canRead"`
}

// ProcessorStatusSnapshot is a processor's figures.
type ProcessorStatusSnapshot struct {
	ID            string `json:"id"`
	GroupID       string `json:"groupId"`
	Name          string `json:"name"`
	Type          string `json:"type"`
	RunStatus     string `json:"runStatus"`
	ExecutionNode string `json:"executionNode"`
	ContentUse
	Traffic
	TaskCount             int64  `json:"taskCount"`
	TasksDurationNanos    int64  `json:"tasksDurationNanos"`
	Tasks                 string `json:"tasks"`
	TasksDuration         string `json:"tasksDuration"`
	ActiveThreadCount     int    `json:"activeThreadCount"`
	TerminatedThreadCount int    `json:"terminatedThreadCount"`
	// ProcessingPerformanceStatus is absent if it has done nothing lately.
	ProcessingPerformanceStatus *ProcessingPerformanceStatus `json:"processingPerformanceStatus,omitempty"`
}

// ProcessingPerformanceStatus splits the time of tasks, in nanoseconds. Only the time
// spent committing is measured, and the others are 0.
type ProcessingPerformanceStatus struct {
	Identifier                string `json:"identifier"`
	CPUDuration               int64  `json:"cpuDuration"`
	ContentReadDuration       int64  `json:"contentReadDuration"`
	ContentWriteDuration      int64  `json:"contentWriteDuration"`
	SessionCommitDuration     int64  `json:"sessionCommitDuration"`
	GarbageCollectionDuration int64  `json:"garbageCollectionDuration"`
}

// ConnectionStatusEntity is the envelope of a connection's status.
type ConnectionStatusEntity struct {
	ConnectionStatus *ConnectionStatus `json:"connectionStatus"`
	CanRead          bool              `json:"canRead"`
}

// ConnectionStatus is what a connection holds and passes.
type ConnectionStatus struct {
	ID                 string                    `json:"id"`
	GroupID            string                    `json:"groupId"`
	Name               string                    `json:"name"`
	StatsLastRefreshed string                    `json:"statsLastRefreshed"`
	SourceID           string                    `json:"sourceId"`
	SourceName         string                    `json:"sourceName"`
	DestinationID      string                    `json:"destinationId"`
	DestinationName    string                    `json:"destinationName"`
	AggregateSnapshot  *ConnectionStatusSnapshot `json:"aggregateSnapshot"`
}

// ConnectionStatusSnapshotEntity is the envelope of a connection's figures in its group's.
type ConnectionStatusSnapshotEntity struct {
	ID                       string                    `json:"id"`
	ConnectionStatusSnapshot *ConnectionStatusSnapshot `json:"connectionStatusSnapshot"`
	CanRead                  bool                      `json:"canRead"`
}

// ConnectionStatusSnapshot is a connection's figures.
type ConnectionStatusSnapshot struct {
	ID              string `json:"id"`
	GroupID         string `json:"groupId"`
	Name            string `json:"name"`
	SourceName      string `json:"sourceName"`
	DestinationName string `json:"destinationName"`
	Traffic
	Backlog
	// The percentages are of the back pressure limits, and absent where there is none.
	PercentUseCount *int64 `json:"percentUseCount,omitempty"`
	PercentUseBytes *int64 `json:"percentUseBytes,omitempty"`
	// FlowFileAvailability is ACTIVE_QUEUE_EMPTY, HEAD_OF_QUEUE_PENALIZED or FLOWFILE_AVAILABLE.
	FlowFileAvailability string `json:"flowFileAvailability"`
	LoadBalanceStatus    string `json:"loadBalanceStatus"`
}

// PortStatusEntity is the envelope of a port's status.
type PortStatusEntity struct {
	PortStatus *PortStatus `json:"portStatus"`
	CanRead    bool        `json:"canRead"`
}

// PortStatus is what a port is doing.
type PortStatus struct {
	ID                 string              `json:"id"`
	GroupID            string              `json:"groupId"`
	Name               string              `json:"name"`
	RunStatus          string              `json:"runStatus"`
	StatsLastRefreshed string              `json:"statsLastRefreshed"`
	AggregateSnapshot  *PortStatusSnapshot `json:"aggregateSnapshot"`
}

// PortStatusSnapshotEntity is the envelope of a port's figures in its group's.
type PortStatusSnapshotEntity struct {
	ID                 string              `json:"id"`
	PortStatusSnapshot *PortStatusSnapshot `json:"portStatusSnapshot"`
	CanRead            bool                `json:"canRead"`
}

// PortStatusSnapshot is a port's figures.
type PortStatusSnapshot struct {
	ID                string `json:"id"`
	GroupID           string `json:"groupId"`
	Name              string `json:"name"`
	ActiveThreadCount int    `json:"activeThreadCount"`
	Traffic
	RunStatus string `json:"runStatus"`
}

// RemoteProcessGroupStatusSnapshotEntity is the envelope of a remote group's figures in its group's.
type RemoteProcessGroupStatusSnapshotEntity struct {
	ID                               string                            `json:"id"`
	RemoteProcessGroupStatusSnapshot *RemoteProcessGroupStatusSnapshot `json:"remoteProcessGroupStatusSnapshot"`
	CanRead                          bool                              `json:"canRead"`
}

// RemoteProcessGroupStatusSnapshot is a remote group's figures.
type RemoteProcessGroupStatusSnapshot struct {
	ID                 string `json:"id"`
	GroupID            string `json:"groupId"`
	Name               string `json:"name"`
	TargetURI          string `json:"targetUri,omitempty"`
	TransmissionStatus string `json:"transmissionStatus"`
	ActiveThreadCount  int    `json:"activeThreadCount"`
	Exchange
}

// ProcessGroupStatusEntity is the envelope of a group's status.
type ProcessGroupStatusEntity struct {
	ProcessGroupStatus *ProcessGroupStatus `json:"processGroupStatus"`
	CanRead            bool                `json:"canRead"`
}

// ProcessGroupStatus is what a group is doing.
type ProcessGroupStatus struct {
	ID                 string                      `json:"id"`
	Name               string                      `json:"name"`
	StatsLastRefreshed string                      `json:"statsLastRefreshed"`
	AggregateSnapshot  *ProcessGroupStatusSnapshot `json:"aggregateSnapshot"`
}

// ProcessGroupStatusSnapshotEntity is the envelope of a group's figures in its parent's.
type ProcessGroupStatusSnapshotEntity struct {
	ID                         string                      `json:"id"`
	ProcessGroupStatusSnapshot *ProcessGroupStatusSnapshot `json:"processGroupStatusSnapshot"`
	CanRead                    bool                        `json:"canRead"`
}

// ProcessGroupStatusSnapshot is a group's figures, which sum all that is in it at any
// depth. The lists of its members are absent where they were not asked for.
type ProcessGroupStatusSnapshot struct {
	ID                                string                                   `json:"id"`
	Name                              string                                   `json:"name"`
	ConnectionStatusSnapshots         []ConnectionStatusSnapshotEntity         `json:"connectionStatusSnapshots,omitzero"`
	ProcessorStatusSnapshots          []ProcessorStatusSnapshotEntity          `json:"processorStatusSnapshots,omitzero"`
	ProcessGroupStatusSnapshots       []ProcessGroupStatusSnapshotEntity       `json:"processGroupStatusSnapshots,omitzero"`
	RemoteProcessGroupStatusSnapshots []RemoteProcessGroupStatusSnapshotEntity `json:"remoteProcessGroupStatusSnapshots,omitzero"`
	InputPortStatusSnapshots          []PortStatusSnapshotEntity               `json:"inputPortStatusSnapshots,omitzero"`
	OutputPortStatusSnapshots         []PortStatusSnapshotEntity               `json:"outputPortStatusSnapshots,omitzero"`
	StatelessActiveThreadCount        int                                      `json:"statelessActiveThreadCount"`
	Traffic
	Backlog
	ContentUse
	Exchange
	FlowFilesTransferred  int64  `json:"flowFilesTransferred"`
	BytesTransferred      int64  `json:"bytesTransferred"`
	Transferred           string `json:"transferred"`
	ActiveThreadCount     int    `json:"activeThreadCount"`
	TerminatedThreadCount int    `json:"terminatedThreadCount"`
	ProcessingNanos       int64  `json:"processingNanos"`

	ProcessingPerformanceStatus ProcessingPerformanceStatus `json:"processingPerformanceStatus"`
}

// ControllerStatusEntity is the envelope of the whole flow's status.
type ControllerStatusEntity struct {
	ControllerStatus ControllerStatus `json:"controllerStatus"`
}

// ControllerStatus sums up the whole flow.
type ControllerStatus struct {
	ActiveThreadCount            int    `json:"activeThreadCount"`
	TerminatedThreadCount        int    `json:"terminatedThreadCount"`
	Queued                       string `json:"queued"`
	FlowFilesQueued              int64  `json:"flowFilesQueued"`
	BytesQueued                  int64  `json:"bytesQueued"`
	RunningCount                 int    `json:"runningCount"`
	StoppedCount                 int    `json:"stoppedCount"`
	InvalidCount                 int    `json:"invalidCount"`
	DisabledCount                int    `json:"disabledCount"`
	ActiveRemotePortCount        int    `json:"activeRemotePortCount"`
	InactiveRemotePortCount      int    `json:"inactiveRemotePortCount"`
	UpToDateCount                int    `json:"upToDateCount"`
	LocallyModifiedCount         int    `json:"locallyModifiedCount"`
	StaleCount                   int    `json:"staleCount"`
	LocallyModifiedAndStaleCount int    `json:"locallyModifiedAndStaleCount"`
	SyncFailureCount             int    `json:"syncFailureCount"`
}

// ConnectionStatisticsEntity is the envelope of a connection's forecast.
type ConnectionStatisticsEntity struct {
	ConnectionStatistics ConnectionStatistics `json:"connectionStatistics"`
	CanRead              bool                 `json:"canRead"`
}

// ConnectionStatistics is a connection's forecast.
type ConnectionStatistics struct {
	ID                 string                       `json:"id"`
	StatsLastRefreshed string                       `json:"statsLastRefreshed"`
	AggregateSnapshot  ConnectionStatisticsSnapshot `json:"aggregateSnapshot"`
}

// ConnectionStatisticsSnapshot says how a queue will fill if it grows as it did in the
// last five minutes. A time or a percentage is -1 where there is none.
type ConnectionStatisticsSnapshot struct {
	ID                                    string `json:"id"`
	PredictedMillisUntilCountBackpressure int64  `json:"predictedMillisUntilCountBackpressure"`
	PredictedMillisUntilBytesBackpressure int64  `json:"predictedMillisUntilBytesBackpressure"`
	PredictedCountAtNextInterval          int64  `json:"predictedCountAtNextInterval"`
	PredictedBytesAtNextInterval          int64  `json:"predictedBytesAtNextInterval"`
	PredictedPercentCount                 int64  `json:"predictedPercentCount"`
	PredictedPercentBytes                 int64  `json:"predictedPercentBytes"`
	PredictionIntervalMillis              int64  `json:"predictionIntervalMillis"`
}

// StatusHistoryEntity is the envelope of a status history.
type StatusHistoryEntity struct {
	StatusHistory StatusHistory `json:"statusHistory"`
	CanRead       bool          `json:"canRead"`
}

// StatusHistory is one point a minute of a component's figures, or of the node's.
type StatusHistory struct {
	Generated          string             `json:"generated"`
	ComponentDetails   map[string]string  `json:"componentDetails"`
	FieldDescriptors   []StatusDescriptor `json:"fieldDescriptors"`
	AggregateSnapshots []StatusSnapshot   `json:"aggregateSnapshots"`
}

// StatusDescriptor explains one of the figures in a history.
type StatusDescriptor struct {
	Field       string `json:"field"`
	Label       string `json:"label"`
	Description string `json:"description"`
	// Formatter is COUNT, DATA_SIZE, DURATION (milliseconds) or FRACTION (millionths).
	Formatter string `json:"formatter"`
}

// StatusSnapshot is one point of a history.
type StatusSnapshot struct {
	// Timestamp is in Unix milliseconds.
	Timestamp     int64            `json:"timestamp"`
	StatusMetrics map[string]int64 `json:"statusMetrics"`
}

// CountersEntity is the envelope of a list of counters.
type CountersEntity struct {
	Counters Counters `json:"counters"`
}

// Counters is the counters of all nodes.
type Counters struct {
	AggregateSnapshot CountersSnapshot `json:"aggregateSnapshot"`
}

// CountersSnapshot is a list of counters.
type CountersSnapshot struct {
	Generated string    `json:"generated"`
	Counters  []Counter `json:"counters"`
}

// CounterEntity is the envelope of a counter.
type CounterEntity struct {
	Counter Counter `json:"counter"`
}

// Counter is what one processor, or all of one type, has counted under a name.
type Counter struct {
	ID         string `json:"id"`
	Context    string `json:"context"`
	Name       string `json:"name"`
	ValueCount int64  `json:"valueCount"`
	Value      string `json:"value"`
}
