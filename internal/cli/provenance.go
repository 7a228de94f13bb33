package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/provenance"
	"runnel.example/runnel/internal/store/vfs"
)

// eventTypes are NiFi's.
var eventTypes = []string{
	"ADDINFO", "ATTRIBUTES_MODIFIED", "CLONE", "CONTENT_MODIFIED", "CREATE", "DOWNLOAD", "DROP", "EXPIRE", "FETCH",
	"FORK", "JOIN", "RECEIVE", "REMOTE_INVOCATION", "REPLAY", "ROUTE", "SEND", "UPLOAD",
}

// eventSource is the provenance of a data folder or of a server.
type eventSource interface {
	Search(context.Context, provenance.Query) ([]provenance.Event, error)
	Event(ctx context.Context, id uint64) (provenance.Event, error)
	Lineage(ctx context.Context, uuid string) (provenance.Lineage, error)
	// componentNames is all that --component could mean, or nil if the flow is not known.
	componentNames(context.Context) []string
}

// folderHistory is a data folder, and the flow file that it was found by, if any.
type folderHistory struct {
	*provenance.Reader
	flowFile string
	catalog  *plan.Catalog
}

func (h folderHistory) componentNames(context.Context) (names []string) {
	doc, err := flowio.Load(h.flowFile, h.catalog)
	if err != nil {
		return nil
	}
	for c := range doc.Components() {
		names = append(names, c.Info().ID)
	}
	for p := range flow.All[*flow.Processor](doc) {
		names = append(names, p.Name, component.ShortName(p.Type), p.Type)
	}
	return names
}

// eventFilter is the flags that select events.
type eventFilter struct {
	provenance.Query
	pairs []string
}

// declare returns the names of the flags.
func (f *eventFilter) declare(cmd *cobra.Command) []string {
	flags := cmd.Flags()
	flags.StringVar(&f.Component, "component", "", "only events of the component with this id, type or `NAME`")
	choiceFlag(cmd, &f.Type, "type", "only events of this `TYPE`, such as RECEIVE, SEND or DROP", eventTypes...)
	flags.Var((*moment)(&f.Since), "since", "only events from this time on")
	flags.Var((*moment)(&f.Until), "until", "only events up to this time")
	flags.StringVar(&f.UUID, "uuid", "", "only events of the FlowFile with this `UUID`")
	flags.StringVar(&f.Filename, "filename", "", "only FlowFiles with this `NAME`")
	flags.StringArrayVar(&f.pairs, "attr", nil, "only FlowFiles with this attribute, as `NAME=VALUE`; repeatable")
	return []string{"component", "type", "since", "until", "uuid", "filename", "attr"}
}

func (f *eventFilter) read() (err error) {
	if len(f.pairs) > 0 {
		f.Attributes, err = pairs("attr", f.pairs)
	}
	return err
}

// hints says why nothing may have matched.
func (f *eventFilter) hints(ctx context.Context, source eventSource) (text string) {
	if f.Component != "" {
		if names := source.componentNames(ctx); names != nil && !slices.Contains(names, f.Component) {
			text = fmt.Sprintf("\nThe flow has no processor %q%s", f.Component, flow.Hint(f.Component, names))
		}
	}
	return text + wildcardHint(append(slices.Collect(maps.Values(f.Attributes)), f.Filename, f.Component)...)
}

// inquiry is one `runnel provenance`.
type inquiry struct {
	catalog *plan.Catalog
	dir     string
	server  serverFlags
	query   eventFilter
	event   uint64
	lineage string
	asJSON  bool
}

func provenanceCommand(catalog *plan.Catalog) *cobra.Command {
	q := &inquiry{catalog: catalog}
	cmd := &cobra.Command{
		Use:   "provenance [FLOW]",
		Short: "Search what happened to FlowFiles",
		Long: `Provenance lists the newest events that match all the filters, shows one event, or
draws a FlowFile's lineage. It reads a server, or a data folder, whose flow may be running.

For a folder, give --data, or the flow file whose default folder to read. A TIME is an
age such as 15m, a local time such as "2026-03-01 09:30", or RFC 3339.`,
		Example: `  runnel provenance --filename orders.csv
  runnel provenance --data ./data --type DROP --since 1h
  runnel provenance flow.json --lineage 0c2f6a1e-8d0b-4c57-9a3e-52b1f07d44c9`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFlows,
		RunE: func(cmd *cobra.Command, args []string) error {
			reader, err := q.open(args)
			switch {
			case err != nil:
				return err
			case cmd.Flags().Changed("event"):
				return q.showEvent(cmd.Context(), reader)
			case cmd.Flags().Changed("lineage"):
				return q.showLineage(cmd.Context(), reader)
			}
			return q.search(cmd.Context(), reader)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&q.dir, "data", "", "the data `DIR` to read")
	withVariables(flags, "data")
	must(cmd.MarkFlagDirname("data"))
	q.server.declare(cmd)
	filters := q.query.declare(cmd)
	flags.IntVar(&q.query.Limit, "limit", 50, "list at most `N` events")
	flags.Uint64Var(&q.query.Before, "before", 0, "only events older than the one with this `ID`")
	flags.Uint64Var(&q.event, "event", 0, "show the event with this `ID`, with the attributes before and after")
	flags.StringVar(&q.lineage, "lineage", "", "draw the ancestors and descendants of the FlowFile with this `UUID`, or of the newest with this filename")
	jsonFlag(cmd, &q.asJSON)
	for _, other := range append(filters, "limit", "before") {
		cmd.MarkFlagsMutuallyExclusive("event", "lineage", other)
	}
	return cmd
}

func (q *inquiry) open(args []string) (eventSource, error) {
	if c, err := q.server.connectUnlessFolder(q.dir, args); c != nil || err != nil {
		return serverHistory{c}, err
	}
	dir, err := usedDataDir(q.dir, args)
	if err != nil {
		return nil, err
	}
	h := folderHistory{Reader: provenance.NewReader(vfs.OS, store.JournalDir(dir)), catalog: q.catalog}
	if len(args) > 0 {
		h.flowFile = args[0]
	}
	return h, nil
}

// search, like showLineage, prints what could be read before it returns the damage.
func (q *inquiry) search(ctx context.Context, reader eventSource) (err error) {
	if q.query.Limit < 1 || q.query.Limit > provenance.MaxLimit {
		return usagef("--limit must be from 1 to %d", provenance.MaxLimit)
	}
	if err := q.query.read(); err != nil {
		return err
	}
	events, damage := reader.Search(ctx, q.query.Query)
	slices.Reverse(events)
	switch _, isServer := reader.(serverHistory); {
	case isServer && damage != nil && len(events) == 0:
	case q.asJSON:
		err = sayJSON(eventsForJSON(events), "  ")
	case len(events) > 0:
		err = say(eventTable(events))
		if q.query.Filename != "" {
			tell("to follow the newest FlowFile of this name through splits, merges and new names, use --lineage %q", q.query.Filename)
		}
	case damage == nil:
		tell("no event matches%s", q.query.hints(ctx, reader))
	}
	if len(events) == q.query.Limit {
		tell("these are the newest %d; for older events, add --before %d", len(events), events[0].ID)
	}
	return errors.Join(damage, err)
}

func wildcardHint(values ...string) string {
	if !slices.ContainsFunc(values, func(value string) bool { return strings.Contains(value, "*") }) {
		return ""
	}
	return "\nValues are matched exactly: * is not a wildcard."
}

func (q *inquiry) showEvent(ctx context.Context, reader eventSource) error {
	event, err := reader.Event(ctx, q.event)
	switch {
	case err != nil:
		return err
	case q.asJSON:
		return sayJSON(eventForJSON(event), "  ")
	}
	return say(describeEvent(event))
}

func (q *inquiry) showLineage(ctx context.Context, reader eventSource) error {
	uuid := q.lineage
	lineage, damage := reader.Lineage(ctx, uuid)
	if len(lineage.Events) == 0 && uuid != "" {
		// A filename may look like a uuid, and by default is one.
		named, err := reader.Search(ctx, provenance.Query{Filename: q.lineage, Limit: 1})
		if len(named) > 0 {
			uuid = named[0].UUID
			lineage, damage = reader.Lineage(ctx, uuid)
		} else if err != nil {
			damage = err
		} else if _, _, isUUID := flowfile.ParseUUID(uuid); !isUUID {
			damage = fmt.Errorf("a FlowFile with the uuid or filename %q is %w%s", uuid, provenance.ErrNotFound, wildcardHint(uuid))
		}
	}
	if len(lineage.Events) == 0 {
		return damage
	}
	if lineage.Truncated {
		tell("the lineage is cut off at %d FlowFiles or %d events", provenance.MaxLineageFiles, provenance.MaxLineageEvents)
	}
	if q.asJSON {
		return errors.Join(damage, sayJSON(map[string]any{"events": eventsForJSON(lineage.Events), "truncated": lineage.Truncated}, "  "))
	}
	return errors.Join(damage, say(drawLineage(lineage.Events, uuid)))
}

// moment is a flag's point in time.
type moment time.Time

func (*moment) Type() string { return "TIME" }

func (m *moment) String() string {
	if time.Time(*m).IsZero() {
		return ""
	}
	return time.Time(*m).Format(time.RFC3339Nano)
}

func (m *moment) Set(text string) error {
	if age, err := parseDuration(text); err == nil {
		*m = moment(time.Now().Add(-age.Abs()))
		return nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02 15:04", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			*m = moment(t)
			return nil
		}
	}
	return errors.New(`it must be an age such as 15m, or a time such as "2026-03-01 09:30" or 2026-03-01T09:30:00Z`)
}
