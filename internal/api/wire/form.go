package wire

import (
	"time"

	"runnel.example/runnel/component"
)

// Form is all that a form needs to show a processor or a controller service.
type Form struct {
	Revision  *Revision   `json:"revision"`
	Component OutlineItem `json:"component"`
	// Type is the full name. Declaration is absent if Runnel lacks the type.
	Type        string                 `json:"type"`
	Declaration *component.Description `json:"declaration,omitempty"`
	// Config has only the properties that are set, and no descriptors. A sensitive value is masked,
	// unless it is a reference to a parameter. A service has no scheduling.
	Config ProcessorConfig `json:"config"`
	// MeantToRun is true of a started processor or an enabled service, even while it is invalid.
	MeantToRun bool `json:"meantToRun"`
	CanWrite   bool `json:"canWrite"`
	CanOperate bool `json:"canOperate"`
	// Services are those that its properties can refer to.
	Services []FormService `json:"services"`
	// ParameterContextID is its group's, if the caller may read that.
	ParameterContextID string          `json:"parameterContextId,omitempty"`
	Parameters         []FormParameter `json:"parameters"`
	// Users are the processors and services that use a service, directly or not.
	Users     []OutlineItem    `json:"users"`
	Bulletins []BulletinEntity `json:"bulletins"`
}

// FormService is a service that a property can refer to. One that the caller may not read is named by its id.
type FormService struct {
	Component OutlineItem `json:"component"`
	Provides  []string    `json:"provides"`
	// References are the values by which a property can mean it: its id, and any other that is in use.
	References []string `json:"references"`
}

// FormParameter is a parameter that a property can refer to.
type FormParameter struct {
	Name      string `json:"name"`
	Sensitive bool   `json:"sensitive,omitempty"`
}

// FormChanges is the changes in a form, which are laid over what is saved.
type FormChanges struct {
	Name   *string         `json:"name,omitempty"`
	Config ProcessorConfig `json:"config"`
	// Attributes stand in for a FlowFile's in a verification.
	Attributes map[string]string `json:"attributes,omitempty"`
}

// FormCheck is what a component would be with some changes.
type FormCheck struct {
	Problems      []FormProblem      `json:"problems"`
	Relationships []FormRelationship `json:"relationships"`
	// Attributes are those that its expressions read.
	Attributes []string `json:"attributes"`
	// NextRuns are the next times of a cron schedule.
	NextRuns []time.Time `json:"nextRuns,omitempty"`
}

// FormProblem is a reason why a component would not run, or a change would be refused.
type FormProblem struct {
	// At most one of these says where it is. A setting is named as in a request, such as penaltyDuration.
	Property     string `json:"property,omitempty"`
	Setting      string `json:"setting,omitempty"`
	Relationship string `json:"relationship,omitempty"`
	Message      string `json:"message"`
}

// FormRelationship is a way out of a processor.
type FormRelationship struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Destinations are the names of what it is connected to.
	Destinations []string `json:"destinations"`
	// EndsUnlessConnected means that its type terminates it while it has no connection.
	EndsUnlessConnected bool `json:"endsUnlessConnected,omitempty"`
}

// FormVerification is what the steps of a verification found.
type FormVerification struct {
	Results []ConfigVerificationResult `json:"results"`
}
