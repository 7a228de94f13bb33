package flow

// Group is a process group.
type Group struct {
	Meta
	// ParameterContext names the context that the group's own members see. It is not inherited.
	ParameterContext string         `key:"parameterContext" nifi:"parameterContextName,omitempty"`
	Concurrency      Concurrency    `key:"flowFileConcurrency" nifi:"flowFileConcurrency"`
	OutboundPolicy   OutboundPolicy `key:"outboundPolicy" nifi:"flowFileOutboundPolicy"`
	// Engine may be EngineInherited; Document.Engine gives the one in effect.
	Engine             Engine `key:"engine" nifi:"executionEngine"`
	StatelessTimeout   string `key:"statelessTimeout" nifi:"statelessFlowTimeout"`
	MaxConcurrentTasks int    `key:"concurrentTasks" nifi:"maxConcurrentTasks"`
	// State matters only to a stateless group, which starts and stops as a whole.
	State State `key:"state" nifi:"scheduledState"`
	// LossTolerant lets sources acknowledge before the sync. It is Runnel's own.
	LossTolerant bool `key:"lossTolerant" nifi:"runnelLossTolerant,omitempty"`

	// The defaults apply to a connection when it is made. Each Connection holds its own values.
	DefaultBackPressureCount int64  `key:"defaultBackPressureCount" nifi:"defaultBackPressureObjectThreshold"`
	DefaultBackPressureSize  string `key:"defaultBackPressureSize" nifi:"defaultBackPressureDataSizeThreshold"`
	DefaultExpiration        string `key:"defaultExpiration" nifi:"defaultFlowFileExpiration"`

	LogFileSuffix string `key:"logFileSuffix" nifi:"logFileSuffix,omitempty"`
	// Variables come from NiFi 1.x.
	Variables map[string]string `key:"variables" nifi:"variables,omitempty"`
}

// NewGroup returns a group with NiFi's defaults and its parent's connection defaults.
// The parent is nil for a root group.
func NewGroup(parent *Group) *Group {
	g := &Group{
		Concurrency: Unbounded, OutboundPolicy: StreamWhenAvailable,
		Engine: EngineInherited, StatelessTimeout: "1 min", MaxConcurrentTasks: 1, State: Enabled,
		DefaultBackPressureCount: 10000, DefaultBackPressureSize: "1 GB", DefaultExpiration: "0 sec",
	}
	if parent != nil {
		g.GroupID = parent.ID
		g.DefaultBackPressureCount = parent.DefaultBackPressureCount
		g.DefaultBackPressureSize = parent.DefaultBackPressureSize
		g.DefaultExpiration = parent.DefaultExpiration
	}
	return g
}

// Kind returns KindGroup.
func (*Group) Kind() Kind { return KindGroup }

// Concurrency says how much a group's input ports let in at a time.
type Concurrency string

// The FlowFile concurrencies.
const (
	Unbounded      Concurrency = "UNBOUNDED"
	SingleFlowFile Concurrency = "SINGLE_FLOWFILE_PER_NODE"
	SingleBatch    Concurrency = "SINGLE_BATCH_PER_NODE"
)

// Choices lists the valid values.
func (Concurrency) Choices() []string { return choices(Unbounded, SingleFlowFile, SingleBatch) }

// OutboundPolicy says when a group's output ports let data out.
type OutboundPolicy string

// The outbound policies.
const (
	StreamWhenAvailable OutboundPolicy = "STREAM_WHEN_AVAILABLE"
	BatchOutput         OutboundPolicy = "BATCH_OUTPUT"
)

// Choices lists the valid values.
func (OutboundPolicy) Choices() []string { return choices(StreamWhenAvailable, BatchOutput) }

// Engine is a group's execution engine.
type Engine string

// The execution engines.
const (
	EngineInherited Engine = "INHERITED"
	EngineStandard  Engine = "STANDARD"
	EngineStateless Engine = "STATELESS"
)

// Choices lists the valid values.
func (Engine) Choices() []string { return choices(EngineInherited, EngineStandard, EngineStateless) }

// Port is a group's input or output port.
type Port struct {
	Meta
	Output          bool
	Function        PortFunction `key:"function" nifi:"portFunction"`
	ConcurrentTasks int          `key:"concurrentTasks" nifi:"concurrentlySchedulableTaskCount"`
	// AllowRemoteAccess opens the port to Site-to-Site.
	AllowRemoteAccess bool  `key:"allowRemoteAccess" nifi:"allowRemoteAccess"`
	State             State `key:"state" nifi:"scheduledState"`
}

// NewPort returns a port with NiFi's defaults.
func NewPort(output bool) *Port {
	return &Port{Output: output, Function: PortStandard, ConcurrentTasks: 1, State: Enabled}
}

// Kind returns KindInputPort or KindOutputPort.
func (p *Port) Kind() Kind {
	if p.Output {
		return KindOutputPort
	}
	return KindInputPort
}

// PortFunction says what reaching an output port means to a stateless group.
type PortFunction string

// The port functions.
const (
	PortStandard PortFunction = "STANDARD"
	PortFailure  PortFunction = "FAILURE"
)

// Choices lists the valid values.
func (PortFunction) Choices() []string { return choices(PortStandard, PortFailure) }

// Funnel joins connections.
type Funnel struct{ Meta }

// Kind returns KindFunnel.
func (*Funnel) Kind() Kind { return KindFunnel }

// Label is a note on the canvas.
type Label struct {
	Meta
	Text   string            `key:"text" nifi:"label"`
	Width  float64           `key:"width,canvas" nifi:"width"`
	Height float64           `key:"height,canvas" nifi:"height"`
	ZIndex int64             `key:"zIndex,canvas" nifi:"zIndex"`
	Style  map[string]string `key:"style,canvas" nifi:"style"`
}

// NewLabel returns a label of NiFi's default size.
func NewLabel() *Label { return &Label{Width: 150, Height: 150} }

// Kind returns KindLabel.
func (*Label) Kind() Kind { return KindLabel }
