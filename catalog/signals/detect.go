package signals

import (
	"cmp"
	"context"
	"encoding/binary"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/cacheuse"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// DetectDuplicate parts FlowFiles whose key has been seen from those whose key has not.
var DetectDuplicate = component.Sink(standard+"DetectDuplicate", "Parts FlowFiles whose key a cache has seen before from first ones.", declareDetect)

type detector struct {
	spec             *component.Spec
	key, description *component.Expression[string]
	ageOff           *component.Property[time.Duration]
	cache            *component.Property[service.MapCacheClient]
	remember         *component.Property[bool]
	original         string
	duplicate, first *component.Relationship
	// unsaved is the sightings of a stateless group's run. There the processor has one task.
	unsaved map[string][]byte
}

// suspect is a FlowFile of the batch, and the entry that it would leave.
type suspect struct {
	*component.Parcel
	entry service.CacheEntry
	// earlier is what the cache had, or nil.
	earlier []byte
}

// sighting is a cache's value for a key: NiFi's time and description, then a zero byte and the FlowFile's uuid.
type sighting struct {
	millis            int64
	description, uuid string
}

func (s sighting) encode() []byte {
	return append(binary.BigEndian.AppendUint64(nil, uint64(s.millis)), s.description+"\x00"+s.uuid...)
}

// parseSighting takes any value, since another processor may have stored it. A short one never ages.
func parseSighting(value []byte) sighting {
	const timeSize, uuidSize = 8, 36
	if len(value) < timeSize {
		return sighting{millis: 1 << 62}
	}
	s := sighting{millis: int64(binary.BigEndian.Uint64(value)), description: string(value[timeSize:])}
	if end := len(s.description) - uuidSize - 1; end >= 0 && s.description[end] == 0 {
		s.description, s.uuid = s.description[:end], s.description[end+1:]
	}
	return s
}

func declareDetect(s *component.Spec) component.SinkFunc {
	s.Tags("cache", "duplicate", "dedupe", "hash", "distributed")
	s.Details("A key is stored with the FlowFile's uuid, so a FlowFile that comes again, after a crash or round a retry loop, is no duplicate of itself. " +
		"A stateless group makes new FlowFiles for each attempt, so there keys are stored only once the run has succeeded, and a crash at that moment forgets them.\n\n" +
		"A key that the cache evicts or does not persist is forgotten, and its next FlowFile counts as the first.\n\n" + testedWith)
	d := &detector{spec: s, unsaved: map[string][]byte{}}
	d.key = component.Expr(s, "Cache Entry Identifier", cacheuse.Key, "What duplicates have in common, such as a hash of their content.").Default("${hash.value}")
	d.description = component.Expr(s, "FlowFile Description", component.String, "Stored with the key, and given to the duplicates.").Default("")
	d.ageOff = component.Prop(s, "Age Off Duration", component.Duration, "How long after its first FlowFile a key is forgotten.").Optional()
	d.cache = component.Prop(s, "Distributed Cache Service", service.MapCache, "Holds the keys that have been seen.")
	d.remember = component.Prop(s, "Cache The Entry Identifier", component.Bool, "Whether new keys are put in the cache. If not, something else must put them there.").Default("true").Optional()
	d.original = s.Writes("original.flowfile.description", "For a duplicate: the description of the first FlowFile.")
	d.duplicate = s.Relationship("duplicate", "FlowFiles whose key had been seen.")
	d.first = s.Relationship("non-duplicate", "The other FlowFiles.")
	s.Failure("failure", "FlowFiles that have no key, or for which the cache did not answer.").Penalizing()
	return d.deliver
}

func (d *detector) deliver(ctx context.Context, batch []component.Parcel) error {
	now, suspects := time.Now().UnixMilli(), make([]*suspect, 0, len(batch))
	for i := range batch {
		each, mine := &suspect{Parcel: &batch[i]}, sighting{millis: now, uuid: batch[i].UUID()}
		if each.entry.Key, each.Err = d.key.Eval(each.FlowFile); each.Err != nil {
			continue
		}
		if mine.description, each.Err = d.description.Eval(each.FlowFile); each.Err == nil {
			each.entry.Value, suspects = mine.encode(), append(suspects, each)
		}
	}
	cacheuse.Together(suspects,
		func(suspects []*suspect, _ bool) error { return d.check(ctx, suspects, now) },
		func(each *suspect, err error) { each.Err = err })
	if d.remember.Get() && d.spec.InStatelessGroup() {
		d.saveAfterRun(ctx, batch[0].Session(), suspects)
	}
	for _, each := range suspects {
		if each.Err == nil {
			d.judge(each, now)
		}
	}
	return nil
}

func (d *detector) hasAged(value []byte, now int64) bool {
	return value != nil && d.ageOff.IsSet() && parseSighting(value).millis <= now-d.ageOff.Get().Milliseconds()
}

// check finds what the cache has for each suspect, in place of what has aged off.
func (d *detector) check(ctx context.Context, suspects []*suspect, now int64) error {
	if err := d.ask(ctx, suspects); err != nil {
		return err
	}
	var aged []*suspect
	for _, each := range suspects {
		if d.hasAged(each.earlier, now) {
			aged = append(aged, each)
		}
	}
	if aged == nil {
		return nil
	}
	if err := d.removeAged(ctx, keysOf(aged), now); err != nil {
		return err
	}
	return d.ask(ctx, aged)
}

func keysOf(suspects []*suspect) []string {
	return cacheuse.Column(suspects, func(each *suspect) string { return each.entry.Key })
}

func (d *detector) ask(ctx context.Context, suspects []*suspect) (err error) {
	var values [][]byte
	if d.remember.Get() && !d.spec.InStatelessGroup() {
		values, err = d.cache.Get().PutAllIfAbsent(ctx, cacheuse.Column(suspects, func(each *suspect) service.CacheEntry { return each.entry }))
	} else {
		values, err = d.cache.Get().GetAll(ctx, keysOf(suspects))
	}
	for i := 0; i < len(values) && err == nil; i++ {
		suspects[i].earlier = values[i]
	}
	return err
}

// removeAged leaves a key that another task has renewed meanwhile, if the cache can tell.
func (d *detector) removeAged(ctx context.Context, keys []string, now int64) error {
	cache, isAtomic := d.cache.Get().(service.AtomicMapCacheClient)
	if !isAtomic {
		return d.cache.Get().RemoveAll(ctx, keys)
	}
	entries, err := cache.Fetch(ctx, keys)
	if err != nil {
		return err
	}
	var removals []service.CacheSwap
	for _, entry := range entries {
		if d.hasAged(entry.Value, now) {
			removals = append(removals, service.CacheSwap{Old: entry})
		}
	}
	_, err = cache.Replace(ctx, removals)
	return err
}

// saveAfterRun keeps new keys out of the cache until the group's run has committed.
func (d *detector) saveAfterRun(ctx context.Context, session component.Session, suspects []*suspect) {
	var entries []service.CacheEntry
	for _, each := range suspects {
		if each.Err != nil || each.earlier != nil {
			continue
		}
		if each.earlier = d.unsaved[each.entry.Key]; each.earlier == nil {
			d.unsaved[each.entry.Key], entries = each.entry.Value, append(entries, each.entry)
		}
	}
	if entries == nil {
		return
	}
	forget := func() {
		for _, entry := range entries {
			delete(d.unsaved, entry.Key)
		}
	}
	session.OnRollback(forget)
	session.AfterCommit(func() error {
		defer forget()
		if _, err := d.cache.Get().PutAllIfAbsent(context.WithoutCancel(ctx), entries); err != nil {
			d.spec.Log().Error("The keys of a run were not stored, so their duplicates will pass.", "keys", len(entries), "error", err)
		}
		return nil
	})
}

func (d *detector) judge(each *suspect, now int64) {
	earlier := parseSighting(each.earlier)
	if each.earlier == nil || earlier.uuid == each.UUID() || d.hasAged(each.earlier, now) {
		each.Route = d.first
		each.Report(component.Event{Type: component.Route})
		each.Session().Count("Non-Duplicate Files Processed", 1)
		return
	}
	each.Route = d.duplicate
	each.Set(d.original, strings.ToValidUTF8(earlier.description, "\uFFFD"))
	each.Report(component.Event{Type: component.Route, Details: "Duplicate of " + cmp.Or(earlier.uuid, "an earlier FlowFile")})
	each.Session().Count("Duplicates Detected", 1)
}
