package flow

import (
	"strings"

	"runnel.example/runnel/internal/secret"
)

// Extension is what processors and services share: a type and its configuration.
type Extension struct {
	// Type is NiFi's full type name. A YAML type that the catalog lacks stays as written.
	Type   string
	Bundle Bundle
	// Properties holds values as written: under older names, with references unresolved.
	Properties Properties
	// Secrets holds the sensitive values that [Conceal] has taken out of Properties.
	Secrets map[string]secret.Value `json:"-"`
	// Descriptors holds what the file says about properties. Most properties need no entry.
	Descriptors map[string]Descriptor
	// AnnotationData is XML, such as UpdateAttribute's rules.
	AnnotationData string `key:"annotationData" nifi:"annotationData,omitempty"`
	BulletinLevel  Level  `key:"bulletinLevel" nifi:"bulletinLevel"`
}

// Level is how grave a line of the log must be to become a bulletin.
type Level string

// Choices lists the valid values.
func (Level) Choices() []string {
	return []string{"TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL", "NONE"}
}

// Configurable is a *Processor or a *Service.
type Configurable interface {
	Component
	Config() *Extension
}

// Config returns e, and so gives processors and services the method.
func (e *Extension) Config() *Extension { return e }

// FromNiFi1 reports whether NiFi 1.x saved the component, whose cron dialect is then Quartz.
// A third party's bundle has its own version numbers, which say nothing: see Document.FromNiFi1.
func (e *Extension) FromNiFi1() bool {
	return e.Bundle.Group == apacheGroup && strings.HasPrefix(e.Bundle.Version, "1.")
}

const apacheGroup = "org.apache.nifi"

// Bundle names the NiFi archive that a type came from.
type Bundle struct {
	Group    string `nifi:"group"`
	Artifact string `nifi:"artifact"`
	Version  string `nifi:"version"`
}

// String returns group:artifact:version, or "" for no bundle.
func (b Bundle) String() string {
	if b == (Bundle{}) {
		return ""
	}
	return b.Group + ":" + b.Artifact + ":" + b.Version
}

// Properties maps names to values. A nil value is NiFi's null: like a missing name it means
// unset, so that the default applies. The empty string is a value.
type Properties map[string]*string

// Get returns a property's value, and whether it is set.
func (p Properties) Get(name string) (string, bool) {
	if value := p[name]; value != nil {
		return *value, true
	}
	return "", false
}

// Descriptor is what a file says about a property. It is the only source for types that the
// catalog lacks, and for dynamic properties that a user marked sensitive.
type Descriptor struct {
	// DisplayName is empty when it is the property's name.
	DisplayName string `key:"displayName" nifi:"displayName"`
	Sensitive   bool   `key:"sensitive" nifi:"sensitive"`
	// Service says that the value is the id of a controller service.
	Service bool `key:"service" nifi:"identifiesControllerService"`
	Dynamic bool `key:"dynamic" nifi:"dynamic"`
	Extra   Extra
}

// Processor is a configured processor.
type Processor struct {
	Meta
	Extension
	Strategy Strategy `key:"strategy" nifi:"schedulingStrategy"`
	// Schedule is a duration or a cron expression, and may refer to parameters.
	Schedule          string        `key:"schedule" nifi:"schedulingPeriod"`
	ConcurrentTasks   int           `key:"concurrentTasks" nifi:"concurrentlySchedulableTaskCount"`
	RunDurationMillis int64         `key:"runDurationMillis" nifi:"runDurationMillis"`
	ExecutionNode     ExecutionNode `key:"executionNode" nifi:"executionNode"`
	Penalty           string        `key:"penalty" nifi:"penaltyDuration"`
	Yield             string        `key:"yield" nifi:"yieldDuration"`
	// AutoTerminated and Retried are sorted sets of relationships.
	AutoTerminated []string          `key:"terminate,set" nifi:"autoTerminatedRelationships"`
	Retried        []string          `key:"retry,set" nifi:"retriedRelationships"`
	RetryCount     int               `key:"retryCount" nifi:"retryCount"`
	Backoff        Backoff           `key:"backoff" nifi:"backoffMechanism"`
	MaxBackoff     string            `key:"maxBackoff" nifi:"maxBackoffPeriod"`
	State          State             `key:"state" nifi:"scheduledState"`
	Style          map[string]string `key:"style,canvas" nifi:"style"`
}

// NewProcessor returns a processor with NiFi's defaults, and those of its type unless t is nil.
func NewProcessor(t *Type) *Processor {
	p := &Processor{
		Extension: newExtension(t),
		Strategy:  TimerDriven, Schedule: "0 sec", ConcurrentTasks: 1, ExecutionNode: AllNodes,
		Penalty: "30 sec", Yield: "1 sec",
		RetryCount: 10, Backoff: PenalizeFlowFile, MaxBackoff: "10 mins", State: Enabled,
	}
	if t != nil {
		t.Scheduling.applyTo(p)
	}
	return p
}

func newExtension(t *Type) Extension {
	e := Extension{BulletinLevel: "WARN"}
	if t != nil {
		e.Type, e.Bundle = t.Name, t.Bundle
	}
	return e
}

// Kind returns KindProcessor.
func (*Processor) Kind() Kind { return KindProcessor }

// Strategy says what Processor.Schedule means.
type Strategy string

// The scheduling strategies. The last two exist only in NiFi 1.x, and both take a duration.
const (
	TimerDriven     Strategy = "TIMER_DRIVEN"
	CronDriven      Strategy = "CRON_DRIVEN"
	EventDriven     Strategy = "EVENT_DRIVEN"
	PrimaryNodeOnly Strategy = "PRIMARY_NODE_ONLY"
)

// Choices lists the valid values.
func (Strategy) Choices() []string {
	return choices(TimerDriven, CronDriven, EventDriven, PrimaryNodeOnly)
}

// ExecutionNode says where in a cluster a processor runs.
type ExecutionNode string

// The execution nodes.
const (
	AllNodes    ExecutionNode = "ALL"
	PrimaryNode ExecutionNode = "PRIMARY"
)

// Choices lists the valid values.
func (ExecutionNode) Choices() []string { return choices(AllNodes, PrimaryNode) }

// Backoff says what waits between retries.
type Backoff string

// The backoff mechanisms.
const (
	PenalizeFlowFile Backoff = "PENALIZE_FLOWFILE"
	YieldProcessor   Backoff = "YIELD_PROCESSOR"
)

// Choices lists the valid values.
func (Backoff) Choices() []string { return choices(PenalizeFlowFile, YieldProcessor) }

// Service is a configured controller service.
type Service struct {
	Meta
	Extension
	State State `key:"state" nifi:"scheduledState"`
}

// NewService returns a service with NiFi's defaults, of type t unless that is nil.
func NewService(t *Type) *Service { return &Service{Extension: newExtension(t), State: Disabled} }

// Kind returns KindService.
func (*Service) Kind() Kind { return KindService }
