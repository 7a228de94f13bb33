package wire

import "encoding/json"

// FlowDefinition is NiFi's flow definition JSON, or one component of it.
type FlowDefinition = json.RawMessage

// SnippetEntity is the envelope of a snippet.
type SnippetEntity struct {
	Snippet *Snippet `json:"snippet,omitempty"`
}

// Snippet is a selection of one group's members, each by its id and with its revision.
type Snippet struct {
	ID                  string              `json:"id,omitempty"`
	URI                 string              `json:"uri,omitempty"`
	ParentGroupID       string              `json:"parentGroupId,omitempty"`
	ProcessGroups       map[string]Revision `json:"processGroups"`
	RemoteProcessGroups map[string]Revision `json:"remoteProcessGroups"`
	Processors          map[string]Revision `json:"processors"`
	InputPorts          map[string]Revision `json:"inputPorts"`
	OutputPorts         map[string]Revision `json:"outputPorts"`
	Connections         map[string]Revision `json:"connections"`
	Labels              map[string]Revision `json:"labels"`
	Funnels             map[string]Revision `json:"funnels"`
}

// CopySnippetRequestEntity asks for a copy of a snippet, with its top left corner at an origin.
type CopySnippetRequestEntity struct {
	SnippetID string   `json:"snippetId"`
	OriginX   *float64 `json:"originX,omitempty"`
	OriginY   *float64 `json:"originY,omitempty"`
}

// FlowEntity is the components that a request added.
type FlowEntity struct {
	Flow *Flow `json:"flow"`
}

// CopyRequestEntity is the ids of the members of a group to copy.
type CopyRequestEntity struct {
	ProcessGroups       []string `json:"processGroups,omitempty"`
	RemoteProcessGroups []string `json:"remoteProcessGroups,omitempty"`
	Processors          []string `json:"processors,omitempty"`
	InputPorts          []string `json:"inputPorts,omitempty"`
	OutputPorts         []string `json:"outputPorts,omitempty"`
	Connections         []string `json:"connections,omitempty"`
	Labels              []string `json:"labels,omitempty"`
	Funnels             []string `json:"funnels,omitempty"`
}

// CopyResponseEntity is what goes on the clipboard. It holds no secret.
type CopyResponseEntity struct {
	ID                                  string                    `json:"id"`
	ExternalControllerServiceReferences map[string]FlowDefinition `json:"externalControllerServiceReferences"`
	ParameterContexts                   map[string]FlowDefinition `json:"parameterContexts"`
	ParameterProviders                  map[string]FlowDefinition `json:"parameterProviders"`
	CopiedComponents
}

// CopiedComponents is components as a flow definition has them.
type CopiedComponents struct {
	ProcessGroups       []FlowDefinition `json:"processGroups"`
	RemoteProcessGroups []FlowDefinition `json:"remoteProcessGroups"`
	Processors          []FlowDefinition `json:"processors"`
	InputPorts          []FlowDefinition `json:"inputPorts"`
	OutputPorts         []FlowDefinition `json:"outputPorts"`
	Connections         []FlowDefinition `json:"connections"`
	Labels              []FlowDefinition `json:"labels"`
	Funnels             []FlowDefinition `json:"funnels"`
}

// PasteRequestEntity asks for what was copied, here or on another server, to be added to a group.
type PasteRequestEntity struct {
	CopyResponse *CopyResponseEntity `json:"copyResponse,omitempty"`
	// Revision is the group's.
	Revision *Revision `json:"revision,omitempty"`
}

// PasteResponseEntity is the components that were pasted, and their group's new revision.
type PasteResponseEntity struct {
	Flow     *Flow     `json:"flow"`
	Revision *Revision `json:"revision"`
}

// ProcessGroupUploadEntity asks for a flow definition to be added as a new group.
type ProcessGroupUploadEntity struct {
	GroupName    string         `json:"groupName"`
	FlowSnapshot FlowDefinition `json:"flowSnapshot,omitempty"`
	PositionDTO  *Position      `json:"positionDTO,omitempty"`
	RevisionDTO  *Revision      `json:"revisionDTO,omitempty"`
}

// ProcessGroupImportEntity asks for a group's contents to be replaced.
type ProcessGroupImportEntity struct {
	ProcessGroupRevision  *Revision      `json:"processGroupRevision,omitempty"`
	VersionedFlowSnapshot FlowDefinition `json:"versionedFlowSnapshot,omitempty"`
}

// ProcessGroupReplaceRequestEntity is a request to replace a group's contents, and once that is
// done, what the group holds.
type ProcessGroupReplaceRequestEntity struct {
	ProcessGroupRevision  *Revision                  `json:"processGroupRevision"`
	Request               ProcessGroupReplaceRequest `json:"request"`
	VersionedFlowSnapshot FlowDefinition             `json:"versionedFlowSnapshot,omitempty"`
}

// ProcessGroupReplaceRequest says how far a replacement is.
type ProcessGroupReplaceRequest struct {
	RequestID        string `json:"requestId"`
	ProcessGroupID   string `json:"processGroupId"`
	URI              string `json:"uri"`
	LastUpdated      string `json:"lastUpdated"`
	Complete         bool   `json:"complete"`
	FailureReason    string `json:"failureReason,omitempty"`
	PercentCompleted int    `json:"percentCompleted"`
	State            string `json:"state"`
}

// OmittedSecretsHeader has one value for each secret that an export leaves out, up to
// MaxOmittedSecrets: a sentence, percent-encoded. OmittedCountHeader says how many there are.
const (
	OmittedSecretsHeader = "Runnel-Omitted-Secret"
	OmittedCountHeader   = "Runnel-Omitted-Secret-Count"
	MaxOmittedSecrets    = 20
)

// ApplyRequest asks for a group to be made equal to a flow file, or for what that would take.
type ApplyRequest struct {
	// Flow is the text of the file, in JSON or YAML.
	Flow string `json:"flow,omitempty"`
	// File takes the place of Flow for a client that has the file's bytes, which may be UTF-16.
	File []byte `json:"file,omitempty"`
	// FileName is what messages and the history call the file.
	FileName string `json:"fileName,omitempty"`
	// GroupID is the group to change. By default it is the root.
	GroupID string `json:"groupId,omitempty"`
	// Child names a group directly in that one to change instead. It is made if it is missing.
	Child string `json:"child,omitempty"`
	// Parameters are values for the file's parameters, sensitive or not.
	Parameters map[string]string `json:"parameters,omitempty"`
	// KeepParameters lets the values on the server win over those in the file.
	KeepParameters bool `json:"keepParameters,omitempty"`
	// Start runs what is added, and enables its services. StartAll also starts what is stopped.
	Start    bool `json:"start,omitempty"`
	StartAll bool `json:"startAll,omitempty"`
	// AllowInvalid goes ahead though something that is meant to run would not be valid.
	AllowInvalid bool `json:"allowInvalid,omitempty"`
	// Token is that of a plan. If the group has changed since then, the request is refused.
	Token string `json:"token,omitempty"`
}

// ApplyPlan is what applying a file would do, or what it did.
type ApplyPlan struct {
	// GroupID is empty in the plan for a group that has yet to be made.
	GroupID string `json:"groupId,omitempty"`
	// Token stands for the state that the plan was made against, or that the change left.
	Token   string          `json:"token"`
	Changes []PlannedChange `json:"changes"`
	// Diff is the changes as text, as `runnel diff` prints them.
	Diff string `json:"diff"`
	// Starts, Restarts and Stops are the effects on what runs.
	Starts   []NamedComponent `json:"starts"`
	Restarts []NamedComponent `json:"restarts"`
	Stops    []NamedComponent `json:"stops"`
	// Problems are all those of the group afterwards, and any that the change causes outside it.
	Problems []FlowProblem `json:"problems"`
	// Refusals is why the file cannot be applied as things stand. It is empty if it can.
	Refusals []string `json:"refusals"`
}

// NamedComponent is a component as people know it.
type NamedComponent struct {
	// ID is empty in a plan for a component that has yet to be made.
	ID   string `json:"id,omitempty"`
	Kind string `json:"kind"`
	Path string `json:"path"`
}

// PlannedChange is the difference in one component.
type PlannedChange struct {
	NamedComponent
	// Op is added, removed, changed or moved.
	Op     string               `json:"op"`
	Fields []PlannedFieldChange `json:"fields,omitempty"`
}

// PlannedFieldChange is the difference in one setting. A side that is unset is absent, and a secret is masked.
type PlannedFieldChange struct {
	Field  string  `json:"field"`
	Before *string `json:"before,omitempty"`
	After  *string `json:"after,omitempty"`
}

// FlowProblem is one reason why a component is not valid.
type FlowProblem struct {
	NamedComponent
	Property string `json:"property,omitempty"`
	Message  string `json:"message"`
}
