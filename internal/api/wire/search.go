package wire

// SearchResultsEntity is the envelope of SearchResults.
type SearchResultsEntity struct {
	Results SearchResults `json:"searchResultsDTO"`
}

// SearchResults is what a search of the flow found, by kind.
type SearchResults struct {
	Processors          []ComponentSearchResult `json:"processorResults"`
	Connections         []ComponentSearchResult `json:"connectionResults"`
	ProcessGroups       []ComponentSearchResult `json:"processGroupResults"`
	InputPorts          []ComponentSearchResult `json:"inputPortResults"`
	OutputPorts         []ComponentSearchResult `json:"outputPortResults"`
	RemoteProcessGroups []ComponentSearchResult `json:"remoteProcessGroupResults"`
	Funnels             []ComponentSearchResult `json:"funnelResults"`
	Labels              []ComponentSearchResult `json:"labelResults"`
	ControllerServices  []ComponentSearchResult `json:"controllerServiceNodeResults"`
	ParameterContexts   []ComponentSearchResult `json:"parameterContextResults"`
	ParameterProviders  []ComponentSearchResult `json:"parameterProviderNodeResults"`
	Parameters          []ComponentSearchResult `json:"parameterResults"`
}

// ComponentSearchResult is a component or a parameter, and what in it matched.
type ComponentSearchResult struct {
	ID      string `json:"id"`
	GroupID string `json:"groupId,omitempty"`
	// ParentGroup is, for a parameter, its context.
	ParentGroup *SearchResultGroup `json:"parentGroup,omitempty"`
	Name        string             `json:"name"`
	Matches     []string           `json:"matches"`
}

// SearchResultGroup is where a result lies.
type SearchResultGroup struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
}
