package wire

// LiveChange is the reply to a change that was made while the flow ran.
type LiveChange struct {
	// One of these is the component as it now is, unless it was deleted.
	Processor  *ProcessorEntity         `json:"processor,omitempty"`
	Service    *ControllerServiceEntity `json:"controllerService,omitempty"`
	Connection *ConnectionEntity        `json:"connection,omitempty"`
	Port       *PortEntity              `json:"port,omitempty"`
	Group      *ProcessGroupEntity      `json:"processGroup,omitempty"`
	// Affected is what the change reached of the processors, ports and services that are meant to run.
	Affected []Resumption `json:"affected"`
	// Resumed means that all of those run. It is false after a dry run.
	Resumed bool `json:"resumed"`
}

// Resumption says whether a component runs after a change.
type Resumption struct {
	ID string `json:"id"`
	// State is RUNNING; STARTING, which needs only time; FAILED, after which the start is tried again;
	// or INVALID. After a dry run it is VALID or INVALID.
	State string `json:"state"`
	// Name and Reasons are left out for a caller who cannot read the component.
	Name    string   `json:"name,omitempty"`
	Reasons []string `json:"reasons,omitempty"`
}
