package cache

import (
	"sync"
	"time"
)

// No property ties a client to a server, so when a flow stops, the engine stops both at once.
// A server therefore waits a little for the clients in its process, or their last batches would fail.
const clientGrace = 2 * time.Second

// runningClients has the port of each client, by a channel that its stop closes.
var runningClients sync.Map

// announceClient returns what to call when the client has stopped.
func announceClient(port int) (stopped func()) {
	done := make(chan struct{})
	runningClients.Store(done, port)
	return func() {
		runningClients.Delete(done)
		close(done)
	}
}

func awaitClients(port int) {
	patience := time.After(clientGrace)
	for done, itsPort := range runningClients.Range {
		if itsPort != port {
			continue
		}
		select {
		case <-done.(chan struct{}):
		case <-patience:
			return
		}
	}
}
