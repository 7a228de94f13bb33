package flow

// Connection is a queue between two processors, ports, funnels or remote ports.
type Connection struct {
	Meta
	SourceID, DestinationID string
	// Relationships is a sorted set. It is empty unless the source is a processor.
	Relationships []string `key:"relationships,set" nifi:"selectedRelationships"`
	// A back pressure limit or an expiration of zero is off.
	BackPressureCount int64  `key:"backPressureCount" nifi:"backPressureObjectThreshold"`
	BackPressureSize  string `key:"backPressureSize" nifi:"backPressureDataSizeThreshold"`
	Expiration        string `key:"expiration" nifi:"flowFileExpiration"`
	// Prioritizers holds full class names, the deciding one first.
	Prioritizers           []string    `key:"prioritizers" nifi:"prioritizers"`
	LoadBalance            LoadBalance `key:"loadBalance" nifi:"loadBalanceStrategy"`
	PartitionAttribute     string      `key:"partitionAttribute" nifi:"partitioningAttribute"`
	LoadBalanceCompression Compression `key:"loadBalanceCompression" nifi:"loadBalanceCompression"`
	LabelIndex             int         `key:"labelIndex,canvas" nifi:"labelIndex"`
	ZIndex                 int64       `key:"zIndex,canvas" nifi:"zIndex"`
	Bends                  []Point
}

// NewConnection returns a connection in g, with that group's defaults.
func NewConnection(g *Group) *Connection {
	return &Connection{
		Meta:              Meta{GroupID: g.ID},
		BackPressureCount: g.DefaultBackPressureCount, BackPressureSize: g.DefaultBackPressureSize,
		Expiration:  g.DefaultExpiration,
		LoadBalance: DoNotLoadBalance, LoadBalanceCompression: DoNotCompress,
	}
}

// Kind returns KindConnection.
func (*Connection) Kind() Kind { return KindConnection }

// NiFi's prioritizers.
const (
	FirstInFirstOut   = "org.apache.nifi.prioritizer.FirstInFirstOutPrioritizer"
	NewestFirst       = "org.apache.nifi.prioritizer.NewestFlowFileFirstPrioritizer"
	OldestFirst       = "org.apache.nifi.prioritizer.OldestFlowFileFirstPrioritizer"
	PriorityAttribute = "org.apache.nifi.prioritizer.PriorityAttributePrioritizer"
)

// LoadBalance says how a connection spreads FlowFiles over a cluster.
type LoadBalance string

// The load balance strategies.
const (
	DoNotLoadBalance     LoadBalance = "DO_NOT_LOAD_BALANCE"
	RoundRobin           LoadBalance = "ROUND_ROBIN"
	SingleNode           LoadBalance = "SINGLE_NODE"
	PartitionByAttribute LoadBalance = "PARTITION_BY_ATTRIBUTE"
)

// Choices lists the valid values.
func (LoadBalance) Choices() []string {
	return choices(DoNotLoadBalance, RoundRobin, SingleNode, PartitionByAttribute)
}

// Compression says what a load-balanced connection compresses.
type Compression string

// The load balance compressions.
const (
	DoNotCompress      Compression = "DO_NOT_COMPRESS"
	CompressAttributes Compression = "COMPRESS_ATTRIBUTES_ONLY"
	CompressAll        Compression = "COMPRESS_ATTRIBUTES_AND_CONTENT"
)

// Choices lists the valid values.
func (Compression) Choices() []string { return choices(DoNotCompress, CompressAttributes, CompressAll) }
