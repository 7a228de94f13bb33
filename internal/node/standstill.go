package node

import "runnel.example/runnel/internal/flow"

// maxStandstills bounds the warnings of one start.
const maxStandstills = 20

// warnOfStandstills names what was running and cannot resume, as when a folder is
// not mounted. Nobody is making an edit, so no reply would tell of it.
func (n *Node) warnOfStandstills() {
	now, found := n.Control.Snapshot(), 0
	for c := range now.Document.Components() {
		problems := now.ProblemsOf(c.Info().ID)
		if len(problems) == 0 || !flow.MeantToRun(c) {
			continue
		}
		if found++; found <= maxStandstills {
			n.Log.Warn(now.Document.Describe(c) + " is meant to run, and is invalid: " + problems[0].Message)
		}
	}
	if found > maxStandstills {
		n.Log.Warn("more components are meant to run and are invalid; 'runnel status' lists them", "count", found-maxStandstills)
	}
}
