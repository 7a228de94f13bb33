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

// inquiry is one `runnel provenance`.
type inquiry struct {
	catalog    *plan.Catalog
	flowFile   string
	dir        string
	query      provenance.Query
	attributes []string
	event      uint64
	lineage    string
	asJSON     bool
}

func provenanceCommand(catalog *plan.Catalog) *cobra.Command {
	q := &inquiry{catalog: catalog}
	cmd := &cobra.Command{
		Use:   "provenance [FLOW]",
		Short: "Search what happened to FlowFiles",
		Long: `Provenance lists the newest events in a data folder that match all the filters,
shows one event, or draws a FlowFile's lineage. The flow may be running.

Give --data, or the flow file whose default folder to read. A TIME is an age such
as 15m, a local time such as "2026-03-01 09:30", or RFC 3339.`,
		Example: `  runnel provenance flow.json --filename orders.csv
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
	flags.StringVar(&q.query.Component, "component", "", "only events of the component with this id, type or `NAME`")
	choiceFlag(cmd, &q.query.Type, "type", "only events of this `TYPE`, such as RECEIVE, SEND or DROP", eventTypes...)
	flags.Var((*moment)(&q.query.Since), "since", "only events from this time on")
	flags.Var((*moment)(&q.query.Until), "until", "only events up to this time")
	flags.StringVar(&q.query.UUID, "uuid", "", "only events of the FlowFile with this `UUID`")
	flags.StringVar(&q.query.Filename, "filename", "", "only FlowFiles with this `NAME`")
	flags.StringArrayVar(&q.attributes, "attr", nil, "only FlowFiles with this attribute, as `NAME=VALUE`; repeatable")
	flags.IntVar(&q.query.Limit, "limit", 50, "list at most `N` events")
	flags.Uint64Var(&q.query.Before, "before", 0, "only events older than the one with this `ID`")
	flags.Uint64Var(&q.event, "event", 0, "show the event with this `ID`, with the attributes before and after")
	flags.StringVar(&q.lineage, "lineage", "", "draw the ancestors and descendants of the FlowFile with this `UUID`, or of the newest with this filename")
	flags.BoolVar(&q.asJSON, "json", false, "print JSON")
	for _, other := range []string{"component", "type", "since", "until", "uuid", "filename", "attr", "limit", "before"} {
		cmd.MarkFlagsMutuallyExclusive("event", "lineage", other)
	}
	return cmd
}

func (q *inquiry) open(args []string) (*provenance.Reader, error) {
	dir, err := usedDataDir(q.dir, args)
	if err != nil {
		return nil, err
	}
	if len(args) > 0 {
		q.flowFile = args[0]
	}
	return provenance.NewReader(vfs.OS, store.JournalDir(dir)), nil
}

// search, like showLineage, prints what could be read before it returns the damage.
func (q *inquiry) search(ctx context.Context, reader *provenance.Reader) (err error) {
	if q.query.Limit < 1 || q.query.Limit > provenance.MaxLimit {
		return usagef("--limit must be from 1 to %d", provenance.MaxLimit)
	}
	if q.query.Attributes, err = pairs("attr", q.attributes); err != nil {
		return err
	}
	events, damage := reader.Search(ctx, q.query)
	slices.Reverse(events)
	switch {
	case q.asJSON:
		err = sayJSON(eventsForJSON(events), "  ")
	case len(events) > 0:
		err = say(eventTable(events))
		if q.query.Filename != "" {
			tell("to follow the newest FlowFile of this name through splits, merges and new names, use --lineage %q", q.query.Filename)
		}
	case damage == nil:
		tell("no event matches%s%s", q.componentHint(), wildcardHint(append(slices.Collect(maps.Values(q.query.Attributes)), q.query.Filename, q.query.Component)...))
	}
	if len(events) == q.query.Limit {
		tell("these are the newest %d; for older events, add --before %d", len(events), events[0].ID)
	}
	return errors.Join(damage, err)
}

// componentHint suggests a name, if the flow is known and has no component that --component means.
func (q *inquiry) componentHint() string {
	if q.query.Component == "" || q.flowFile == "" {
		return ""
	}
	doc, err := flowio.Load(q.flowFile, q.catalog)
	if err != nil || doc.Get(q.query.Component) != nil {
		return ""
	}
	var names []string
	for p := range flow.All[*flow.Processor](doc) {
		names = append(names, p.Name, component.ShortName(p.Type), p.Type)
	}
	if slices.Contains(names, q.query.Component) {
		return ""
	}
	return fmt.Sprintf("\nThe flow has no processor %q%s", q.query.Component, flow.Hint(q.query.Component, names))
}

func wildcardHint(values ...string) string {
	if !slices.ContainsFunc(values, func(value string) bool { return strings.Contains(value, "*") }) {
		return ""
	}
	return "\nValues are matched exactly: * is not a wildcard."
}

func (q *inquiry) showEvent(ctx context.Context, reader *provenance.Reader) error {
	event, err := reader.Event(ctx, q.event)
	switch {
	case err != nil:
		return err
	case q.asJSON:
		return sayJSON(eventForJSON(event), "  ")
	}
	return say(describeEvent(event))
}

func (q *inquiry) showLineage(ctx context.Context, reader *provenance.Reader) error {
	uuid := q.lineage
	lineage, damage := reader.Lineage(ctx, uuid)
	if len(lineage.Events) == 0 && uuid != "" {
		// A filename may look like a uuid, and by default is one.
		named, err := reader.Search(ctx, provenance.Query{Filename: q.lineage, Limit: 1})
		if len(named) > 0 {
			uuid = named[0].UUID
			lineage, damage = reader.Lineage(ctx, uuid)
		} else if _, _, isUUID := flowfile.ParseUUID(uuid); !isUUID && err == nil {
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
