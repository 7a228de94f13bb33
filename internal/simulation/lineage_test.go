package simulation

import (
	"context"

	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/provenance"
)

// biography is what provenance says of one FlowFile.
type biography struct {
	births, deaths int
	parents        []string
}

// checkLineage demands that each FlowFile was made once, of FlowFiles that were
// made too, and ended once, and that all that the sinks saw are among them.
func (s *simulation) checkLineage() {
	files, lastID := map[string]*biography{}, uint64(0)
	of := func(uuid string) *biography {
		if files[uuid] == nil {
			files[uuid] = &biography{}
		}
		return files[uuid]
	}
	received := map[string]int{}
	for e, err := range provenance.NewReader(s.disk.Start(nil), store.JournalDir(dataDir)).All(context.Background()) {
		if err != nil || e.ID <= lastID {
			s.world.fault("provenance: event %d after %d, %v", e.ID, lastID, err)
			return
		}
		lastID = e.ID
		switch subject := of(e.UUID); e.Type {
		case provenance.Receive:
			subject.births++
			received[e.TransitURI]++
		case provenance.Fork, provenance.Clone, provenance.Join, provenance.Replay:
			for _, child := range e.Children {
				of(child).births++
				of(child).parents = e.Parents
			}
		case provenance.Drop:
			subject.deaths++
		}
	}
	// On a full disk, the oldest provenance rightly gives way.
	whole := !s.wasFull
	for uuid, b := range files {
		if b.births > 1 || b.births == 0 && whole || b.deaths > 1 || b.deaths == 0 && (whole || b.births > 0) {
			s.world.fault("%s was made %d times and ended %d times", uuid, b.births, b.deaths)
		}
		for _, parent := range b.parents {
			if files[parent] == nil && whole {
				s.world.fault("%s has the unknown parent %s", uuid, parent)
			}
		}
	}
	for uuid := range s.world.uuids {
		if files[uuid] == nil && whole {
			s.world.fault("%s left the node, and provenance does not know it", uuid)
		}
	}
	// State commits with the data, so a source that has only its state reads nothing twice.
	for item, times := range received {
		if times > 1 && s.flow.source == "Cursor" && !s.flow.statelessSource {
			s.world.fault("%s was read %d times", item, times)
		}
	}
}
