package store

import (
	"cmp"
	"log/slog"
	"math"
	"path/filepath"
	"time"

	"runnel.example/runnel/internal/store/retention"
	"runnel.example/runnel/internal/store/vfs"
)

// The parts of a data folder.
const (
	lockFile    = "runnel.lock"
	idFile      = "runnel.id"
	reserveFile = "runnel.reserve"
	journalDir  = "journal"
	runsDir     = "queues"
	contentDir  = "content"
)

// JournalDir is where a data folder keeps its journal, and so its provenance.
func JournalDir(dir string) string { return filepath.Join(dir, journalDir) }

// Options set up a [Store]. Only Dir is needed.
type Options struct {
	FS  vfs.FS
	Dir string
	// Volumes are directories for content, beside the one in Dir. Data folders may
	// share one, since each uses only a directory of its own there.
	Volumes []string
	Log     *slog.Logger

	// Archive bounds dropped content. The default is 24 hours or 10 GB.
	Archive retention.Policy
	// Provenance bounds the history. The default is 30 days or 10 GB.
	Provenance retention.Policy
	// MinFree is the free space below which both give way.
	MinFree int64
	// Reserve is set aside, to drain the flow from when the disk is full.
	Reserve int64

	Tuning
}

// Tuning is the sizes that only tests change, to reach every path with little data.
type Tuning struct {
	SegmentBytes int64 // of journal between checkpoints
	SegmentFiles int64 // live FlowFiles that replaying a segment would hold in memory
	MaxUnsynced  int64
	Linger       time.Duration
	SpillAt      int // FlowFiles of one queue in memory
	LargeCommit  int // operations of one commit in memory
	ContentFile  int64
	LargeContent int
	Inline       int
	Tidy         time.Duration // between rounds of upkeep, while there is traffic
}

func (o Options) withDefaults() Options {
	const day = 24 * time.Hour
	if o.FS == nil {
		o.FS = vfs.OS
	}
	if o.Log == nil {
		o.Log = slog.New(slog.DiscardHandler)
	}
	o.Archive = cmp.Or(o.Archive, retention.Policy{MaxAge: day, MaxBytes: 10 << 30})
	o.Provenance = cmp.Or(o.Provenance, retention.Policy{MaxAge: 30 * day, MaxBytes: 10 << 30})

	o.SegmentBytes = cmp.Or(o.SegmentBytes, 32<<20)
	o.SegmentFiles = cmp.Or(o.SegmentFiles, 250_000)
	o.MaxUnsynced = cmp.Or(o.MaxUnsynced, 64<<20)
	o.Linger = cmp.Or(o.Linger, 20*time.Millisecond)
	o.SpillAt = cmp.Or(o.SpillAt, 32<<10)
	o.LargeCommit = cmp.Or(o.LargeCommit, 16<<10)
	o.ContentFile = cmp.Or(o.ContentFile, 16<<20)
	o.LargeContent = cmp.Or(o.LargeContent, 1<<20)
	o.Inline = cmp.Or(o.Inline, 64<<10)
	o.Tidy = cmp.Or(o.Tidy, time.Second)
	return o
}

// fitted sets the margins of free space, which are smaller on a small volume.
func (o Options) fitted() Options {
	capacity, err := o.FS.Capacity(o.Dir)
	if err != nil || capacity == 0 {
		capacity = math.MaxInt64
	}
	o.MinFree = cmp.Or(o.MinFree, min(512<<20, capacity/8))
	o.Reserve = cmp.Or(o.Reserve, min(64<<20, capacity/16))
	// A segment cannot expire while it is written, and recovery copies it.
	o.SegmentBytes = min(o.SegmentBytes, capacity/32)
	o.ContentFile = min(o.ContentFile, capacity/32)
	return o
}
