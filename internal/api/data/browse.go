package data

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store"
)

// The limits of a search of a queue.
const (
	usualMatches, maxMatches = 1000, 10_000
	maxSearched              = 1_000_000
	maxColumns               = 20
	maxNames                 = 1000
	longestValue             = 256
)

func (h *handlers) routeBrowse(r *rest.Router) {
	rest.Post(r, "/connections/{id}/flowfiles/search", "Find queued FlowFiles by the text of their attributes", h.searchQueue).Strict()
}

func (h *handlers) searchQueue(c *rest.Call, in *wire.QueueSearch) (*wire.QueueMatches, error) {
	v, connection, err := h.queueToRead(c)
	if err != nil {
		return nil, err
	}
	limit := cmp.Or(in.Limit, usualMatches)
	if limit < 0 || limit > maxMatches {
		return nil, refusal.Invalid.Errorf("limit must be from 1 to %d, not %d", maxMatches, limit)
	}
	if len(in.Attributes) > maxColumns {
		return nil, refusal.Invalid.Errorf("at most %d attributes can be listed, not %d", maxColumns, len(in.Attributes))
	}
	sought, reach := strings.ToLower(in.Text), int64(maxSearched)
	if sought == "" {
		reach = int64(limit) + 1
	}
	queue := h.node.Data.Queue(connection.ID)
	size, _ := queue.Size()
	out, names := &wire.QueueMatches{FlowFiles: []wire.QueueMatch{}, Queued: size.Count}, map[string]bool{}
	for f, err := range h.node.Data.Peek(queue, reach) {
		if err := cmp.Or(err, c.Context().Err()); err != nil {
			return nil, err
		}
		if out.Searched++; !hasText(f, sought) {
			continue
		}
		if out.More = len(out.FlowFiles) == limit; out.More {
			break
		}
		match := wire.QueueMatch{FlowFileSummary: summarize(v, connection, f), Values: valuesOf(f, in.Attributes)}
		match.Position, match.Filename, match.MimeType = int(out.Searched), shortened(match.Filename), shortened(match.MimeType)
		out.FlowFiles = append(out.FlowFiles, match)
		for name := range f.All() {
			if len(names) < maxNames && len(name) <= longestValue {
				names[name] = true
			}
		}
	}
	out.AttributeNames = slices.AppendSeq([]string{}, maps.Keys(names))
	slices.Sort(out.AttributeNames)
	return out, h.node.Data.Sync(c.Context())
}

// hasText takes the text in lower case.
func hasText(f store.Queued, text string) bool {
	for name, value := range f.All() {
		if text == "" || strings.Contains(strings.ToLower(name+"="+value), text) {
			return true
		}
	}
	return false
}

func valuesOf(f store.Queued, names []string) []*string {
	values := make([]*string, len(names))
	for i, name := range names {
		if value, ok := f.Attr(name); ok {
			values[i] = new(shortened(value))
		}
	}
	return values
}

func shortened(text string) string {
	if len(text) <= longestValue {
		return text
	}
	return strings.ToValidUTF8(text[:longestValue], "") + "…"
}
