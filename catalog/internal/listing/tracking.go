// Package listing is what the processors that list a store have in common: their properties, and
// the memory of what they have listed.
//
// Neither kind of memory goes by the latest time seen, which would miss whatever arrives with an
// older one. A [Tree] keeps each file's name, time and size, and gives the oldest first. A [Bucket]
// keeps eight bytes for each object, and gives them page by page. Both commit with the FlowFiles.
package listing

import (
	"slices"
	"sync/atomic"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// The values of Listing Strategy and Entity Tracking Initial Listing Target.
const (
	ByTimestamps = "timestamps"
	ByEntities   = "entities"
	NoTracking   = "none"

	initialWindow = "window"
	initialAll    = "all"
)

// SettingsKey, which no relative path can be, holds the settings that the rest of the state belongs to.
const SettingsKey = "/settings"

// KeysPerUnit keeps a commit small when a million keys change at once.
const KeysPerUnit = 1024

// Tracking is the properties that say what is remembered. Processors have them in different
// orders and under different conditions, so each has a method that declares it.
type Tracking struct {
	Spec *component.Spec
	// Noun is "file" or "object".
	Noun string
	// Resets names, in a warning, what the settings are made of.
	Resets string
	// Scope says which state is used. If it is nil, the cluster's is.
	Scope func() component.Scope

	Strategy *component.Property[string]
	window   *component.Property[time.Duration]
	initial  *component.Property[string]
	// undone is set when something that a listing in progress rests on did not commit.
	undone atomic.Bool
}

// DeclareStrategy declares Listing Strategy. Any further choice tracks as the default does.
func (t *Tracking) DeclareStrategy(more ...component.Choice) {
	t.Strategy = component.Prop(t.Spec, "Listing Strategy", component.Choices(append([]component.Choice{
		{Value: ByTimestamps, Label: "Tracking Timestamps", Doc: "List each " + t.Noun + " when it is new, and when its time or size changes."},
		{Value: ByEntities, Label: "Tracking Entities", Doc: "The same, but the first listing may leave out old " + t.Noun + "s."},
		{Value: NoTracking, Label: "No Tracking", Doc: "List every " + t.Noun + " on every run."},
	}, more...)...), "Which "+t.Noun+"s a run lists.").Default(ByTimestamps).Formerly("listing-strategy")
}

// DeclareEntities declares the three properties of the entities strategy. With conditional, they
// count only for that strategy, as in the processors of object stores.
func (t *Tracking) DeclareEntities(conditional bool) {
	// NiFi keys the cache by the processor's ID, so no other processor shares the entry. Written
	// outside the commit, it could only fall out of step with the FlowFiles.
	cache := component.Prop(t.Spec, "Entity Tracking State Cache", service.MapCache,
		"Not needed, and never read or written: listed "+t.Noun+"s are kept in the processor's state, which commits with the FlowFiles.").
		Optional().Formerly("et-state-cache")
	t.window = component.Prop(t.Spec, "Entity Tracking Time Window", component.Duration,
		"How far back a first listing of `window` reaches. Later listings take new "+t.Noun+"s of any age.").
		Environment().Default("3 hours").Formerly("et-time-window")
	t.initial = component.Prop(t.Spec, "Entity Tracking Initial Listing Target", component.Choices(
		component.Choice{Value: initialWindow, Label: "Tracking Time Window", Doc: "The " + t.Noun + "s modified within the time window. Older ones count as listed."},
		component.Choice{Value: initialAll, Label: "All Available", Doc: "Every " + t.Noun + "."},
	), "What the first listing of the `entities` strategy takes.").Default(initialAll).Formerly("et-initial-listing-target")
	if conditional {
		cache.When(t.Strategy, ByEntities)
		t.window.When(t.Strategy, ByEntities)
		t.initial.When(t.Strategy, ByEntities)
	} else {
		t.window.Optional()
		t.initial.Optional()
	}
}

// Tracks reports whether anything is remembered.
func (t *Tracking) Tracks() bool { return t.Strategy.Get() != NoTracking }

// horizon is the time, in nanoseconds, before which a first listing takes things as listed already.
func (t *Tracking) horizon() (nanos int64, has bool) {
	return time.Now().Add(-t.window.Get()).UnixNano(), t.Strategy.Get() == ByEntities && t.initial.Get() == initialWindow
}

func (t *Tracking) state(s component.Session) component.State {
	if t.Scope == nil {
		return s.State(component.Cluster)
	}
	return s.State(t.Scope())
}

func (t *Tracking) undo() { t.undone.Store(true) }

// forget drops the keys that are not to be kept or, if this is the first listing with these settings, all.
func (t *Tracking) forget(out component.Emitter, settings string, keep func(key string) bool) (first bool, err error) {
	var gone []string
	var stored string
	err = out.Do(func(s component.Session) error {
		state := t.state(s)
		if stored, _ = state.Get(SettingsKey); stored != settings {
			first = true
			state.Delete(SettingsKey)
		}
		for key := range state.All() {
			if key != SettingsKey && (first || !keep(key)) {
				gone = append(gone, key)
			}
		}
		return nil
	})
	if err != nil {
		return false, err
	}
	if first && stored != "" && len(gone) > 0 {
		t.Spec.Log().Warn(t.Resets+" has changed, so "+t.Noun+"s will be listed again",
			"forgotten", len(gone), "before", stored, "now", settings)
	}
	return first, inUnits(t, out, gone, component.State.Delete)
}

// change is a unit of work on the state, which the listing in progress then rests on.
func (t *Tracking) change(out component.Emitter, edit func(component.State)) error {
	return out.Do(func(s component.Session) error {
		s.OnRollback(t.undo)
		edit(t.state(s))
		return nil
	})
}

// inUnits visits items with the state at hand.
func inUnits[T any](t *Tracking, out component.Emitter, items []T, visit func(component.State, T)) error {
	for some := range slices.Chunk(items, KeysPerUnit) {
		err := out.Do(func(s component.Session) error {
			state := t.state(s)
			for _, item := range some {
				visit(state, item)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
