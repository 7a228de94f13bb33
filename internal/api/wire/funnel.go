package wire

// FunnelEntity is a funnel in its envelope. A funnel has only what all components share.
type FunnelEntity struct {
	Entity
	Component *Component `json:"component,omitempty"`
}

// FunnelsEntity is the funnels of a group.
type FunnelsEntity struct {
	Funnels []*FunnelEntity `json:"funnels"`
}
