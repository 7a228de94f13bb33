package control

// SetHistoryLimits must not be called while an edit is under way.
func (c *Control) SetHistoryLimits(limits HistoryLimits) { c.opts.History = limits }

var Same = same
