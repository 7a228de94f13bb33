package wire

// ControllerServiceEntity wraps a controller service.
type ControllerServiceEntity struct {
	Entity
	Bulletins          []BulletinEntity         `json:"bulletins,omitzero"`
	ParentGroupID      string                   `json:"parentGroupId,omitempty"`
	Component          *ControllerService       `json:"component,omitempty"`
	OperatePermissions *Permissions             `json:"operatePermissions,omitempty"`
	Status             *ControllerServiceStatus `json:"status,omitempty"`
}

// ControllerService is a service that processors share. One of the controller's own has no parent group.
type ControllerService struct {
	Component
	Name                  *string                `json:"name,omitempty"`
	Type                  string                 `json:"type,omitempty"`
	Bundle                *Bundle                `json:"bundle,omitempty"`
	ControllerServiceAPIs []ControllerServiceAPI `json:"controllerServiceApis,omitempty"`
	Comments              *string                `json:"comments,omitempty"`
	// State is ENABLED or DISABLED, and in a reply also ENABLING or DISABLING.
	State                              string `json:"state,omitempty"`
	PersistsState                      bool   `json:"persistsState"`
	Restricted                         bool   `json:"restricted"`
	Deprecated                         bool   `json:"deprecated"`
	MultipleVersionsAvailable          bool   `json:"multipleVersionsAvailable"`
	SupportsSensitiveDynamicProperties bool   `json:"supportsSensitiveDynamicProperties"`
	// Properties in a request are only those to change. Null removes one.
	Properties                    map[string]*string                            `json:"properties,omitzero"`
	Descriptors                   map[string]PropertyDescriptor                 `json:"descriptors,omitzero"`
	SensitiveDynamicPropertyNames []string                                      `json:"sensitiveDynamicPropertyNames,omitempty"`
	AnnotationData                *string                                       `json:"annotationData,omitempty"`
	ReferencingComponents         []ControllerServiceReferencingComponentEntity `json:"referencingComponents,omitzero"`
	ValidationErrors              []string                                      `json:"validationErrors,omitempty"`
	ValidationStatus              string                                        `json:"validationStatus,omitempty"`
	BulletinLevel                 *string                                       `json:"bulletinLevel,omitempty"`
	ExtensionMissing              bool                                          `json:"extensionMissing"`
}

// ControllerServiceAPI is an interface that a service provides.
type ControllerServiceAPI struct {
	Type   string `json:"type"`
	Bundle Bundle `json:"bundle"`
}

// ControllerServiceStatus is what even a caller who cannot read a service is told of it.
type ControllerServiceStatus struct {
	RunStatus        string `json:"runStatus"`
	ValidationStatus string `json:"validationStatus"`
}

// ControllerServicesEntity lists services.
type ControllerServicesEntity struct {
	CurrentTime        string                    `json:"currentTime"`
	ControllerServices []ControllerServiceEntity `json:"controllerServices"`
}

// ControllerServiceRunStatus asks for a service to be ENABLED or DISABLED.
type ControllerServiceRunStatus struct {
	RunStatus
	// UIOnly leaves the properties of referencing components out of the reply.
	UIOnly bool `json:"uiOnly,omitempty"`
}

// ActivateControllerServicesEntity enables or disables the services within a group.
type ActivateControllerServicesEntity struct {
	ID    string `json:"id"`
	State string `json:"state"`
	// Components picks some services. Without it, all that are valid and that the caller may operate are meant.
	Components map[string]*Revision `json:"components,omitzero"`
}

// ControllerServiceReferencingComponentsEntity lists what refers to a service.
type ControllerServiceReferencingComponentsEntity struct {
	ControllerServiceReferencingComponents []ControllerServiceReferencingComponentEntity `json:"controllerServiceReferencingComponents"`
}

// ControllerServiceReferencingComponentEntity wraps a component that refers to a service.
type ControllerServiceReferencingComponentEntity struct {
	Entity
	Bulletins          []BulletinEntity                       `json:"bulletins,omitzero"`
	Component          *ControllerServiceReferencingComponent `json:"component,omitempty"`
	OperatePermissions *Permissions                           `json:"operatePermissions,omitempty"`
}

// ControllerServiceReferencingComponent is a processor or a service that refers to a service.
type ControllerServiceReferencingComponent struct {
	GroupID          string                        `json:"groupId,omitempty"`
	ID               string                        `json:"id"`
	Name             string                        `json:"name"`
	Type             string                        `json:"type"`
	State            string                        `json:"state"`
	Properties       map[string]*string            `json:"properties,omitzero"`
	Descriptors      map[string]PropertyDescriptor `json:"descriptors,omitzero"`
	ValidationErrors []string                      `json:"validationErrors,omitempty"`
	// ReferenceType is Processor or ControllerService.
	ReferenceType     string `json:"referenceType"`
	ActiveThreadCount *int   `json:"activeThreadCount,omitempty"`
	// ReferenceCycle marks a service that the reply has already, and whose users it does not repeat.
	ReferenceCycle        *bool                                         `json:"referenceCycle,omitempty"`
	ReferencingComponents []ControllerServiceReferencingComponentEntity `json:"referencingComponents,omitzero"`
}

// UpdateControllerServiceReferenceRequestEntity changes the state of all that refers to a service, directly or not.
type UpdateControllerServiceReferenceRequestEntity struct {
	ID string `json:"id"`
	// State is RUNNING or STOPPED for the processors, and ENABLED or DISABLED for the services.
	State                         string               `json:"state"`
	ReferencingComponentRevisions map[string]*Revision `json:"referencingComponentRevisions"`
	UIOnly                        bool                 `json:"uiOnly,omitempty"`
}
