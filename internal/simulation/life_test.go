package simulation

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"syscall"
	"time"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/retention"
	"runnel.example/runnel/internal/store/vfs"
)

const (
	dataDir = "data"
	// hangAfter only tells a hang from a slow machine. No result depends on timing.
	hangAfter = time.Minute
)

// simulation is one seed: a flow, a world, and a disk that several processes use in turn.
type simulation struct {
	rng   *rand.Rand
	world *world
	flow  *randomFlow
	disk  *vfs.Disk
	opts  store.Options
	// sabotage is asked about every call of every process.
	sabotage vfs.Fault
	operated bool

	story   []string
	wasFull bool
}

func newSimulation(seed uint64, sabotage vfs.Fault) *simulation {
	rng := rand.New(rand.NewPCG(seed, 0))
	return &simulation{
		rng: rng, world: newWorld(rng), flow: newRandomFlow(rng), disk: vfs.NewDisk(), sabotage: sabotage, operated: seed%2 == 0,
		opts: store.Options{
			// With no archive, content that is freed too early is gone at once.
			Dir: dataDir, Archive: retention.Policy{MaxAge: 1}, MinFree: 1, Reserve: 32 << 10,
			Tuning: store.Tuning{
				SegmentBytes: pick[int64](rng, 1<<10, 8<<10, 1<<20), SegmentFiles: pick[int64](rng, 10, 1000),
				MaxUnsynced: pick[int64](rng, 4<<10, 1<<20), Linger: pick(rng, 100*time.Microsecond, 3*time.Millisecond),
				SpillAt: pick(rng, 2, 8, 1000), LargeCommit: pick(rng, 4, 16, 1000),
				ContentFile: pick[int64](rng, 2<<10, 256<<10), LargeContent: pick(rng, 2<<10, 1<<20), Inline: pick(rng, 1, 1<<10, 64<<10),
				Tidy: time.Millisecond,
			},
		},
	}
}

// misfortune is what happens to one process.
type misfortune struct {
	// killAt and failAt count calls, and calls of the kind failOp.
	killAt, failAt int
	failOp         vfs.Op
	// room is what the disk has left for a while, or 0.
	room int64
}

func (s *simulation) drawMisfortune() misfortune {
	m := misfortune{killAt: 1 + s.rng.IntN(pick(s.rng, 40, 150, 600))}
	switch s.rng.IntN(6) {
	case 0, 1:
		m.failOp, m.failAt = vfs.OpSync, 1+s.rng.IntN(20)
	case 2:
		m.failOp = pick(s.rng, vfs.OpWrite, vfs.OpSyncDir, vfs.OpCreate, vfs.OpRead, vfs.OpOpen, vfs.OpRemove, vfs.OpRename, vfs.OpPunch, vfs.OpList)
		m.failAt = 1 + s.rng.IntN(20)
	case 3:
		m.room, m.killAt = 1+s.rng.Int64N(80<<10), pick(s.rng, m.killAt, 0)
	}
	return m
}

func (s *simulation) fault(m misfortune) vfs.Fault {
	var calls, ofKind int
	return func(op vfs.Op, path string) error {
		if calls++; calls == m.killAt {
			return vfs.ErrKilled
		}
		if op == m.failOp {
			if ofKind++; ofKind == m.failAt {
				return syscall.EIO
			}
		}
		if s.sabotage != nil {
			return s.sabotage(op, path)
		}
		return nil
	}
}

// run returns what went wrong, or nil.
func (s *simulation) run(ctx context.Context) error {
	for lives := 1 + s.rng.IntN(6); lives > 0 && len(s.world.faults) == 0; lives-- {
		s.live(ctx, s.drawMisfortune())
		if s.rng.IntN(3) > 0 {
			s.story = append(s.story, "power cut")
			s.disk.PowerCut(pick(s.rng, s.rng, s.rng, nil))
		}
	}
	if len(s.world.faults) == 0 {
		s.live(ctx, misfortune{})
		s.disk.PowerCut(s.rng)
		s.live(ctx, misfortune{})
	}
	if len(s.world.faults) == 0 {
		s.world.checkDelivered(s.flow.sinks)
		s.checkLeaks()
		s.checkLineage()
	}
	if len(s.world.faults) == 0 {
		return nil
	}
	return fmt.Errorf("%s\nafter: %s", strings.Join(s.world.faults[:min(3, len(s.world.faults))], "\n"), strings.Join(s.story, "; "))
}

// live runs one process until it is killed, fails or has finished the work.
func (s *simulation) live(ctx context.Context, m misfortune) {
	s.story = append(s.story, fmt.Sprintf("%+v", m))
	process := s.disk.Start(s.fault(m))
	defer process.Kill()
	if m.room > 0 {
		s.wasFull = true
		s.disk.SetCapacity(s.disk.Used("") + m.room)
		defer s.disk.SetCapacity(math.MaxInt64)
		defer time.AfterFunc(time.Duration(5+s.rng.IntN(30))*time.Millisecond, func() { s.disk.SetCapacity(math.MaxInt64) }).Stop()
	}
	dead := func() bool {
		select {
		case <-process.Killed():
			return true
		default:
			return false
		}
	}
	err := s.serve(ctx, process, dead)
	if err != nil && !errors.Is(err, vfs.ErrKilled) && !errors.Is(err, syscall.EIO) && (m.room == 0 || !vfs.IsFull(err)) {
		s.world.fault("%v", err)
	}
}

func (s *simulation) serve(ctx context.Context, process *vfs.Process, dead func() bool) (err error) {
	opts := s.opts
	opts.FS = process
	st, err := store.Open(opts)
	if err != nil {
		return err
	}
	e := engine.New(st, engine.Options{UntilIdle: true, StatelessPenalty: time.Millisecond})
	defer func() {
		e.Stop()
		err = errors.Join(err, st.Close())
	}()
	p := plan.New(s.flow.doc, s.world.catalog(dead))
	if len(p.Problems()) > 0 {
		return fmt.Errorf("the random flow is invalid: %v", p.Problems())
	}
	ctx, cancel := context.WithTimeout(ctx, hangAfter)
	defer cancel()
	go func() {
		select {
		case <-process.Killed():
			cancel()
		case <-ctx.Done():
		}
	}()
	if err = e.Apply(ctx, p); err == nil && s.operated {
		s.operate(ctx, st, e)
	}
	for err == nil && ctx.Err() == nil {
		// A listener's last item is acknowledged only after it is queued.
		sent := s.flow.source != "Listener" || len(s.world.unacked()) == 0
		if err = e.Idle(ctx); err == nil && sent && len(e.Unfinished()) == 0 && isEmpty(st) {
			return nil
		}
		time.Sleep(time.Millisecond)
		if len(e.Unfinished()) > 0 {
			e.Poll()
		}
	}
	if dead() {
		return vfs.ErrKilled
	}
	if ctx.Err() != nil {
		return fmt.Errorf("the flow hangs: %v, %+v", e.Unfinished(), e.Status().Connections)
	}
	return err
}

func isEmpty(st *store.Store) bool { return store.AllEmpty(st.Queues()) }

func (s *simulation) checkLeaks() {
	process := s.disk.Start(nil)
	for _, dir := range []string{dataDir + "/content", dataDir + "/queues"} {
		if entries, err := process.List(dir); err != nil || len(entries) > 0 {
			s.world.fault("%s still holds %v (%v)", dir, entries, err)
		}
	}
}
