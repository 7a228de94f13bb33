// Package provenance keeps the journal segments that recovery no longer needs,
// as the history of every FlowFile.
package provenance

import (
	"log/slog"
	"sync"
	"sync/atomic"

	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/retention"
	"runnel.example/runnel/internal/store/vfs"
)

// Keeper owns the retired segments of a journal.
type Keeper struct {
	fs      vfs.FS
	dir     string
	current atomic.Uint64

	mu sync.Mutex
}

// NewKeeper looks after the segments in the journal's directory.
func NewKeeper(fs vfs.FS, dir string, _ *slog.Logger) *Keeper { return &Keeper{fs: fs, dir: dir} }

// Retire hands over the segments before current. It does not block.
func (k *Keeper) Retire(current uint64) { k.current.Store(current) }

// Expire deletes retired segments, oldest first, as the policy asks.
func (k *Keeper) Expire(policy retention.Policy) (freed int64, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	entries, err := k.fs.List(k.dir)
	if err != nil {
		return 0, err
	}
	var total int64
	for _, e := range entries {
		total += e.Size
	}
	for _, e := range entries {
		segment, ok := journal.Segment(e.Name)
		if !ok || segment >= k.current.Load() || policy.Keeps(e.Modified, total, freed) {
			break
		}
		if err := k.fs.Remove(journal.Path(k.dir, segment)); err != nil {
			return freed, err
		}
		freed += e.Size
	}
	return freed, nil
}

// Close stops background work without waiting for it to catch up.
func (k *Keeper) Close() {}
