package wire

// AboutEntity says what the server is.
type AboutEntity struct {
	About About `json:"about"`
}

// About has the version of NiFi that the API follows, since clients choose their calls by it.
type About struct {
	Title            string `json:"title"`
	Version          string `json:"version"`
	URI              string `json:"uri"`
	ContentViewerURL string `json:"contentViewerUrl"`
	Timezone         string `json:"timezone"`
	// BuildTag has Runnel's own version.
	BuildTag string `json:"buildTag"`
}

// RunnelAbout is Runnel's own version, and when the server started.
type RunnelAbout struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	NiFiVersion string `json:"nifiVersion"`
	GoVersion   string `json:"goVersion"`
	Platform    string `json:"platform"`
	// Started is in RFC 3339.
	Started string `json:"started"`
}

// BannerEntity is the texts above and below the canvas.
type BannerEntity struct {
	Banners struct {
		HeaderText string `json:"headerText"`
		FooterText string `json:"footerText"`
	} `json:"banners"`
}

// FlowConfigurationEntity says what the server can do.
type FlowConfigurationEntity struct {
	FlowConfiguration FlowConfiguration `json:"flowConfiguration"`
}

// FlowConfiguration is the server's abilities, clock and defaults.
type FlowConfiguration struct {
	SupportsManagedAuthorizer            bool   `json:"supportsManagedAuthorizer"`
	SupportsConfigurableAuthorizer       bool   `json:"supportsConfigurableAuthorizer"`
	SupportsConfigurableUsersAndGroups   bool   `json:"supportsConfigurableUsersAndGroups"`
	CurrentTime                          string `json:"currentTime"`
	TimeOffset                           int    `json:"timeOffset"`
	DefaultBackPressureObjectThreshold   int64  `json:"defaultBackPressureObjectThreshold"`
	DefaultBackPressureDataSizeThreshold string `json:"defaultBackPressureDataSizeThreshold"`
}

// ClusterSummaryEntity says whether the node is part of a cluster.
type ClusterSummaryEntity struct {
	ClusterSummary struct {
		ConnectedNodeCount int  `json:"connectedNodeCount"`
		TotalNodeCount     int  `json:"totalNodeCount"`
		ConnectedToCluster bool `json:"connectedToCluster"`
		Clustered          bool `json:"clustered"`
	} `json:"clusterSummary"`
}

// ControllerConfigurationEntity is the settings of the whole node.
type ControllerConfigurationEntity struct {
	Revision    *Revision                `json:"revision,omitempty"`
	Permissions *Permissions             `json:"permissions,omitempty"`
	Component   *ControllerConfiguration `json:"component,omitempty"`
}

// ControllerConfiguration is kept for the clients that set it. Runnel has no thread pool to size.
type ControllerConfiguration struct {
	MaxTimerDrivenThreadCount *int32 `json:"maxTimerDrivenThreadCount,omitempty"`
}

// VersionControlInformationEntity is that of a group that is under no version control.
type VersionControlInformationEntity struct {
	ProcessGroupRevision *Revision `json:"processGroupRevision"`
}
