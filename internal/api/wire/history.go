package wire

import "time"

// HistoryEntity is the envelope of a page of actions.
type HistoryEntity struct {
	History History `json:"history"`
}

// History is a page of the actions that match a query.
type History struct {
	Total         int            `json:"total"`
	LastRefreshed string         `json:"lastRefreshed"`
	Actions       []ActionEntity `json:"actions"`
}

// ActionEntity is the envelope of an action. It lacks the action if the caller cannot read its source.
type ActionEntity struct {
	ID        uint64  `json:"id"`
	Timestamp string  `json:"timestamp"`
	SourceID  string  `json:"sourceId"`
	CanRead   bool    `json:"canRead"`
	Action    *Action `json:"action,omitempty"`
}

// Action is one thing that a user did to one component.
type Action struct {
	ID               uint64            `json:"id"`
	UserIdentity     string            `json:"userIdentity"`
	Timestamp        string            `json:"timestamp"`
	SourceID         string            `json:"sourceId"`
	SourceName       string            `json:"sourceName"`
	SourceType       string            `json:"sourceType"`
	ComponentDetails *ComponentDetails `json:"componentDetails,omitempty"`
	Operation        string            `json:"operation"`
	ActionDetails    *ActionDetails    `json:"actionDetails,omitempty"`
}

// ComponentDetails has the type of a processor or a service, or the address of a remote group.
type ComponentDetails struct {
	Type string `json:"type,omitempty"`
	URI  string `json:"uri,omitempty"`
}

// ActionDetails has the fields of one operation: Configure, Connect or Disconnect, Move, or Purge.
type ActionDetails struct {
	Name          string  `json:"name,omitempty"`
	PreviousValue *string `json:"previousValue,omitempty"`
	Value         *string `json:"value,omitempty"`

	SourceID        string  `json:"sourceId,omitempty"`
	SourceName      *string `json:"sourceName,omitempty"`
	SourceType      string  `json:"sourceType,omitempty"`
	Relationship    *string `json:"relationship,omitempty"`
	DestinationID   string  `json:"destinationId,omitempty"`
	DestinationName *string `json:"destinationName,omitempty"`
	DestinationType string  `json:"destinationType,omitempty"`

	PreviousGroupID string `json:"previousGroupId,omitempty"`
	PreviousGroup   string `json:"previousGroup,omitempty"`
	GroupID         string `json:"groupId,omitempty"`
	Group           string `json:"group,omitempty"`

	EndDate string `json:"endDate,omitempty"`
}

// ComponentHistoryEntity is the envelope of a component's earlier values.
type ComponentHistoryEntity struct {
	ComponentHistory ComponentHistory `json:"componentHistory"`
}

// ComponentHistory has the values that each property or parameter was last given.
type ComponentHistory struct {
	ComponentID     string                     `json:"componentId"`
	PropertyHistory map[string]PropertyHistory `json:"propertyHistory"`
}

// PropertyHistory lists a property's values, newest first.
type PropertyHistory struct {
	PreviousValues []PreviousValue `json:"previousValues"`
}

// PreviousValue is a value that a user gave a property.
type PreviousValue struct {
	PreviousValue *string `json:"previousValue,omitempty"`
	Timestamp     string  `json:"timestamp"`
	UserIdentity  string  `json:"userIdentity"`
}

// EditPage is a page of edits, newest first.
type EditPage struct {
	Edits []Edit `json:"edits"`
	// Next is the value of "before" that gives the next page, if there is one.
	Next uint64 `json:"next,omitempty"`
}

// Edit is one change to the flow, or one operation on it.
type Edit struct {
	Number uint64    `json:"number"`
	Time   time.Time `json:"time"`
	User   string    `json:"user"`
	// Summary is empty if the caller cannot read what the edit changed.
	Summary string `json:"summary"`
	// Kind is edit, undo, redo or operation. An operation cannot be undone.
	Kind string `json:"kind"`
	// Reverts is the edit that this one took back, and RevertedBy the edit that took back this one.
	Reverts    uint64 `json:"reverts,omitempty"`
	RevertedBy uint64 `json:"revertedBy,omitempty"`
	// Components is how many it changed. Changes may list fewer.
	Components int          `json:"components"`
	Changes    []EditChange `json:"changes"`
}

// EditChange is what an edit does to one component. It has no path and no fields if the caller cannot read that.
type EditChange struct {
	ID string `json:"id"`
	// Op is added, removed, changed or moved.
	Op     string      `json:"op"`
	Kind   string      `json:"kind"`
	Path   string      `json:"path,omitempty"`
	Fields []EditField `json:"fields,omitempty"`
}

// EditField is the change in one setting. A side is left out where it is unset, and a secret is masked.
type EditField struct {
	Field  string  `json:"field"`
	Before *string `json:"before,omitempty"`
	After  *string `json:"after,omitempty"`
}

// UndoRequest asks for an undo or a redo.
type UndoRequest struct {
	// Edit is the number of the edit, or of the undo, to take back. By default it is the caller's latest.
	Edit   uint64 `json:"edit,omitempty"`
	DryRun bool   `json:"dryRun,omitempty"`
}

// RestoreRequest asks for the flow as it was. It needs either Edit or Time.
type RestoreRequest struct {
	// Edit is the last edit to keep.
	Edit *uint64 `json:"edit,omitempty"`
	// Time is in the form 2027-01-31T14:05:09Z.
	Time string `json:"time,omitempty"`
	// GroupID limits it to a group and all within.
	GroupID string `json:"groupId,omitempty"`
	// RunStates also starts and stops components as they were.
	RunStates bool `json:"runStates,omitempty"`
	DryRun    bool `json:"dryRun,omitempty"`
}

// Rollback is what an undo, a redo or a restore did, or would do.
type Rollback struct {
	// Edit is the one that is taken back, or restored to. Summary is that of the former.
	Edit    uint64       `json:"edit,omitempty"`
	Summary string       `json:"summary,omitempty"`
	Changes []EditChange `json:"changes"`
	// Starts, Restarts and Stops have the ids of components. One also stops by becoming invalid.
	Starts   []string `json:"starts,omitempty"`
	Restarts []string `json:"restarts,omitempty"`
	Stops    []string `json:"stops,omitempty"`
	// Refusal says why it cannot be done. Only an UndoState has one: elsewhere that is an error.
	Refusal string `json:"refusal,omitempty"`
}

// UndoState is what the caller's undo and redo would do now.
type UndoState struct {
	Undo Rollback `json:"undo"`
	Redo Rollback `json:"redo"`
}
