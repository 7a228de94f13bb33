package wire

// ConnectionEntity is a connection in its envelope, which has enough to draw it.
type ConnectionEntity struct {
	Entity
	Component          *Connection       `json:"component,omitempty"`
	Status             *ConnectionStatus `json:"status,omitempty"`
	Bends              []Position        `json:"bends,omitzero"`
	LabelIndex         int               `json:"labelIndex"`
	ZIndex             int64             `json:"zIndex"`
	SourceID           string            `json:"sourceId,omitempty"`
	SourceGroupID      string            `json:"sourceGroupId,omitempty"`
	SourceType         string            `json:"sourceType,omitempty"`
	DestinationID      string            `json:"destinationId,omitempty"`
	DestinationGroupID string            `json:"destinationGroupId,omitempty"`
	DestinationType    string            `json:"destinationType,omitempty"`
}

// ConnectionsEntity is the connections of a group.
type ConnectionsEntity struct {
	Connections []*ConnectionEntity `json:"connections"`
}

// Connection is a queue between two components. A request changes only the fields that it has.
type Connection struct {
	Component
	Source                        *Connectable `json:"source,omitempty"`
	Destination                   *Connectable `json:"destination,omitempty"`
	Name                          *string      `json:"name,omitempty"`
	LabelIndex                    *int         `json:"labelIndex,omitempty"`
	ZIndex                        *int64       `json:"zIndex,omitempty"`
	SelectedRelationships         []string     `json:"selectedRelationships,omitzero"`
	AvailableRelationships        []string     `json:"availableRelationships,omitempty"`
	RetriedRelationships          []string     `json:"retriedRelationships,omitempty"`
	BackPressureObjectThreshold   *int64       `json:"backPressureObjectThreshold,omitempty"`
	BackPressureDataSizeThreshold *string      `json:"backPressureDataSizeThreshold,omitempty"`
	FlowFileExpiration            *string      `json:"flowFileExpiration,omitempty"`
	Prioritizers                  []string     `json:"prioritizers,omitzero"`
	Bends                         []Position   `json:"bends,omitzero"`
	LoadBalanceStrategy           *string      `json:"loadBalanceStrategy,omitempty"`
	LoadBalancePartitionAttribute *string      `json:"loadBalancePartitionAttribute,omitempty"`
	LoadBalanceCompression        *string      `json:"loadBalanceCompression,omitempty"`
	LoadBalanceStatus             string       `json:"loadBalanceStatus,omitempty"`
}

// Connectable is an end of a connection.
type Connectable struct {
	ID                   string `json:"id"`
	VersionedComponentID string `json:"versionedComponentId,omitempty"`
	// Type is PROCESSOR, INPUT_PORT, OUTPUT_PORT, FUNNEL, REMOTE_INPUT_PORT or REMOTE_OUTPUT_PORT.
	Type     string  `json:"type"`
	GroupID  string  `json:"groupId,omitempty"`
	Name     string  `json:"name,omitempty"`
	Running  bool    `json:"running"`
	Comments *string `json:"comments,omitempty"`
	// Transmitting and Exists are for remote ports.
	Transmitting *bool `json:"transmitting,omitempty"`
	Exists       *bool `json:"exists,omitempty"`
}

// PrioritizerTypesEntity lists the orders that a queue can have.
type PrioritizerTypesEntity struct {
	PrioritizerTypes []PrioritizerType `json:"prioritizerTypes"`
}

// PrioritizerType is an order that a queue can have.
type PrioritizerType struct {
	Type       string   `json:"type"`
	Bundle     Bundle   `json:"bundle"`
	Restricted bool     `json:"restricted"`
	Tags       []string `json:"tags"`
}
