package wire

// AuthenticationConfigurationEntity says how to sign in.
type AuthenticationConfigurationEntity struct {
	AuthenticationConfiguration AuthenticationConfiguration `json:"authenticationConfiguration"`
}

// AuthenticationConfiguration says whether the server itself takes passwords.
type AuthenticationConfiguration struct {
	ExternalLoginRequired bool   `json:"externalLoginRequired"`
	LoginSupported        bool   `json:"loginSupported"`
	LoginURI              string `json:"loginUri,omitempty"`
	LogoutURI             string `json:"logoutUri,omitempty"`
}

// CurrentUserEntity is the caller, and the caller's rights over the whole node.
type CurrentUserEntity struct {
	Identity                        string       `json:"identity"`
	Anonymous                       bool         `json:"anonymous"`
	LogoutSupported                 bool         `json:"logoutSupported"`
	ProvenancePermissions           *Permissions `json:"provenancePermissions"`
	CountersPermissions             *Permissions `json:"countersPermissions"`
	TenantsPermissions              *Permissions `json:"tenantsPermissions"`
	ControllerPermissions           *Permissions `json:"controllerPermissions"`
	PoliciesPermissions             *Permissions `json:"policiesPermissions"`
	SystemPermissions               *Permissions `json:"systemPermissions"`
	ParameterContextPermissions     *Permissions `json:"parameterContextPermissions"`
	ConnectorsPermissions           *Permissions `json:"connectorsPermissions"`
	RestrictedComponentsPermissions *Permissions `json:"restrictedComponentsPermissions"`
	ComponentRestrictionPermissions []struct{}   `json:"componentRestrictionPermissions"`
	CanVersionFlows                 bool         `json:"canVersionFlows"`
}
