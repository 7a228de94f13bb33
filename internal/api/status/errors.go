package status

import (
	"cmp"
	"errors"
	"log/slog"
	"math"
	"strings"
	"time"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/monitor/bulletin"
	"runnel.example/runnel/internal/refusal"
)

const (
	defaultPage = 100
	largestPage = 1000
	// nodeSource stands for the source id of the node's own bulletins, which is empty.
	nodeSource = "node"
)

func (h handlers) routeErrorHistory(r *rest.Router) {
	rest.Get(r, "/bulletins", "Searches past warnings and errors, the latest first.", h.errorHistory).
		Query("board", "Whether to search what is on the board instead, which has all levels.").
		Query("before", "Only those with a lower id: the `next` of the page before.").Query("limit", "The size of a page: 100, or up to 1000.").
		Query("level", "The least level: DEBUG, INFO, WARNING or ERROR.").Query("sourceId", "Only those of this component, or `node` for the node's own.").
		Query("groupId", "Only those from this group, or from a group that is now within it.").Query("flowFile", "Only those about the FlowFile with this uuid.").
		Query("text", "Text to find, in any case, in the message, the filename or the source's path.").
		Query("from", "Only those from this time on, as in 2027-01-31T14:05:09Z.").Query("to", "Only those before this time.")
	rest.Post(r, "/bulletins/clear-requests", "Takes the bulletins of any sources off the board.", h.clearSources).Strict()
}

type errorFilter struct {
	level                         slog.Level
	source, group, flowFile, text string
	from, to                      time.Time
}

func readErrorFilter(v resource.View, c *rest.Call) (f errorFilter, err error) {
	f = errorFilter{source: c.Query("sourceId"), group: c.Query("groupId"), flowFile: c.Query("flowFile"), text: strings.ToLower(c.Query("text"))}
	if f.group == "root" {
		f.group = v.Document.Root().ID
	}
	var errs [3]error
	f.level, errs[0] = parseLevel(cmp.Or(c.Query("level"), "DEBUG"))
	f.from, errs[1] = resource.ParseTime("from", cmp.Or(c.Query("from"), "1970-01-01T00:00:00Z"))
	f.to, errs[2] = resource.ParseTime("to", cmp.Or(c.Query("to"), "9999-01-01T00:00:00Z"))
	return f, errors.Join(errs[:]...)
}

func (f *errorFilter) matches(v resource.View, b *bulletin.Bulletin) bool {
	has := func(text string) bool { return strings.Contains(strings.ToLower(text), f.text) }
	return b.Level >= f.level && !b.Time.Before(f.from) && b.Time.Before(f.to) &&
		(f.source == "" || f.source == cmp.Or(b.SourceID, nodeSource)) &&
		(f.group == "" || f.group == b.GroupID || v.Document.Within(b.GroupID, f.group)) &&
		(f.flowFile == "" || f.flowFile == b.FlowFile) &&
		(f.text == "" || has(b.Message) || has(b.Filename) || has(b.Path))
}

func (h handlers) errorHistory(c *rest.Call) (page wire.BulletinPage, err error) {
	v, err := resource.Look(h.Node, c)
	if err != nil {
		return page, err
	}
	filter, filterErr := readErrorFilter(v, c)
	before, beforeErr := c.Int("before", math.MaxInt64)
	limit, limitErr := c.Int("limit", defaultPage)
	if err := errors.Join(filterErr, beforeErr, limitErr); err != nil {
		return page, err
	}
	if limit < 1 || limit > largestPage {
		return page, refusal.Invalid.Errorf("limit must be from 1 to %d", largestPage)
	}
	page.Bulletins = []wire.BulletinRecord{}
	past := h.Monitor.Board.History
	if c.Bool("board", false) {
		past = h.Monitor.Board.Before
	}
	for b := range past(before) {
		// An id is the time at which it was posted, which is never before it was logged.
		if b.ID < filter.from.UnixMicro() || c.Context().Err() != nil {
			break
		}
		if !filter.matches(v, b) || !canRead(v, b.SourceID) {
			continue
		}
		if len(page.Bulletins) == int(limit) {
			page.Next = page.Bulletins[limit-1].ID
			break
		}
		page.Bulletins = append(page.Bulletins, record(b))
	}
	return page, c.Context().Err()
}

func (h handlers) clearSources(c *rest.Call, in *wire.ClearSourcesRequest) (out wire.ClearBulletinsForGroupResult, err error) {
	v, err := resource.Look(h.Node, c)
	if err != nil {
		return out, err
	}
	for i, id := range in.SourceIDs {
		if id == nodeSource {
			in.SourceIDs[i] = ""
		}
		if err := v.Allow(control.Component.Write(in.SourceIDs[i])); err != nil {
			return out, err
		}
	}
	return h.clearAllowed(c, v, in.SourceIDs, time.Now())
}

func record(b *bulletin.Bulletin) wire.BulletinRecord {
	return wire.BulletinRecord{
		ID: b.ID, Time: wire.ISO(b.Time), Level: levelName(b.Level), Category: b.Category,
		SourceID: b.SourceID, SourceKind: string(b.Kind), SourceName: b.Name, SourcePath: b.Path, GroupID: b.GroupID,
		Message: b.Message, Stack: b.Stack, FlowFile: b.FlowFile, Filename: b.Filename, Repeats: b.Repeats, Skipped: b.Skipped,
	}
}
