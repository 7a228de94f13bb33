package enrich

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"time"

	"runnel.example/runnel/catalog/internal/binning"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/catalog/internal/sqlquery"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
	"runnel.example/runnel/record/sql"
)

// JoinEnrichment joins the records of the two FlowFiles that ForkEnrichment made.
var JoinEnrichment = component.Transform("org.apache.nifi.processors.standard.JoinEnrichment",
	"Waits for the two FlowFiles that ForkEnrichment made, and joins their records.", declareJoinEnrichment)

const joinDetails = "| Join Strategy | Pairs records | From `{\"id\":1}` and `{\"id\":1,\"tier\":2}` |\n| --- | --- | --- |\n" +
	"| Wrapper | By position. The shorter side is filled with null. | `{\"original\":{\"id\":1},\"enrichment\":{\"id\":1,\"tier\":2}}` |\n" +
	"| Insert Enrichment Fields | By position. Further originals go on as they are; further enrichments are left out, with a warning. | `{\"id\":1,\"tier\":2}` |\n" +
	"| SQL | By a query over the tables `original` and `enrichment`, in [this SQL](../sql.md) | `{\"id\":1,\"id0\":1,\"tier\":2}` |\n\n" +
	`The result is written in its own schema, whichever the writer would choose, and has the attributes on which the two agree. Expressions see the attributes of both, and the enrichment's win. Records stream; SQL holds about 64 MB, and puts the rest in the data folder.

A FlowFile that waits stays safely queued, and does not count towards back pressure. After a restart its Timeout starts afresh. At the end of a run until idle it goes to timeout.`

// The values of Join Strategy.
const (
	byWrapper   = "Wrapper"
	bySQL       = "SQL"
	byInsertion = "Insert Enrichment Fields"
)

const maxBinsName = "Maximum Number of Bins"

// crowding is how many times Maximum Number of Bins may wait. FlowFiles in bins slow nothing
// upstream, so a mere backlog on the enrichment's way makes more wait than would in NiFi.
const crowding = 10

// pairBin notes the role of its first member.
type pairBin = binning.Bin[string]

type joinEnrichment struct {
	originalReader, enrichmentReader *component.Property[record.ReaderFactory]
	writer                           *component.Property[record.WriterFactory]
	strategy                         *component.Property[string]
	query                            *component.Expression[*sql.Query]
	settings                         sqlquery.Settings
	path                             *component.Expression[*recordpath.Path]
	patience                         *component.Property[time.Duration]
	joined, original, timeout        *component.Relationship

	log  *slog.Logger
	bins *binning.Set[string]
	// usual is how many may wait with no warning, and warned when the last was given.
	usual  int
	warned time.Time
}

func declareJoinEnrichment(s *component.Spec) component.TransformFunc {
	s.Tags("fork", "join", "enrich", "record", "sql", "merge", "wrap")
	s.Details(joinDetails)
	s.FreeOfEffects()
	j := &joinEnrichment{
		originalReader:   component.Prop(s, "Original Record Reader", service.RecordReader, "The service that reads the original."),
		enrichmentReader: component.Prop(s, "Enrichment Record Reader", service.RecordReader, "The service that reads the enrichment."),
		writer:           recordio.DeclareWriter(s, "Record Writer"),
		strategy: component.Prop(s, "Join Strategy", component.Choices(
			component.Choice{Value: byWrapper, Doc: "Puts two records in the fields original and enrichment of a new one."},
			component.Choice{Value: bySQL, Doc: "Runs a query over both sets of records."},
			component.Choice{Value: byInsertion, Doc: "Sets the enrichment's fields in the original, replacing those of the same name."},
		), "How the records are joined.").Default(byWrapper),
		bins: binning.NewSet[string](s.NewBin),
	}
	j.query = component.Expr(s, "SQL", sqlquery.Kind(), "A query over the tables original and enrichment.").
		Default("SELECT original.*, enrichment.* \nFROM original \nLEFT OUTER JOIN enrichment \nON original.id = enrichment.id").When(j.strategy, bySQL)
	j.settings = sqlquery.DeclareSettings(s)
	j.settings.Precision.Optional().When(j.strategy, bySQL)
	j.settings.Scale.Optional().When(j.strategy, bySQL)
	j.path = component.Expr(s, "Insertion Record Path", recordpath.Kind, "The records within the original that get the fields. Whatever else it selects is left alone.").
		Default("/").When(j.strategy, byInsertion)
	maxBins := component.Prop(s, maxBinsName, component.PositiveInt,
		"How many FlowFiles may wait for their partners before a warning is logged. At ten times as many, a new one returns to its queue with a penalty.").
		Default("10000").Formerly("Maximum number of Bins")
	j.patience = component.Prop(s, "Timeout", component.Duration, "How long a FlowFile waits for its partner.").Default("10 min")
	j.joined = s.Relationship("joined", "The joined records.")
	j.original = s.Relationship("original", "Both FlowFiles of each join.").AutoTerminated()
	j.timeout = s.Relationship("timeout", "FlowFiles whose partners did not come in time.")
	s.Failure("failure", "Both FlowFiles of a join that failed, and those without the attributes of ForkEnrichment.")
	s.Reads(groupAttr, "What the two FlowFiles share.")
	s.Reads(roleAttr, "ORIGINAL or ENRICHMENT.")
	s.OnStart(func(context.Context) error {
		j.log, j.usual = s.Log(), maxBins.Get()
		// No bin is pushed out: its member's partner would then wait in vain too.
		j.bins.Limits = binning.Limits{Whole: true, MaxBins: math.MaxInt, MaxAge: max(j.patience.Get(), time.Nanosecond)}
		return nil
	})
	s.AfterBatch(func(ctx context.Context, tick component.Tick) (time.Time, error) {
		if waiting := j.bins.Waiting(); waiting > j.usual && tick.Now.Sub(j.warned) >= time.Minute {
			j.warned = tick.Now
			j.log.Warn("more FlowFiles wait for their partners than "+maxBinsName, "waiting", waiting)
		}
		return j.bins.MergeDue(tick, func(b *pairBin, _ time.Time) error { return j.complete(ctx, b) })
	})
	return j.add
}

func (j *joinEnrichment) add(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
	key := binning.Group{Value: f.Get(groupAttr)}
	role, rank := originalRole, int64(0)
	switch given := f.Get(roleAttr); {
	case key.Value == "":
		return nil, errors.New("the attribute " + groupAttr + " is missing; ForkEnrichment sets it")
	case given == enrichmentRole:
		role, rank = enrichmentRole, 1
	case given != originalRole:
		return nil, fmt.Errorf("the attribute %s is %.40q, not %s or %s", roleAttr, given, originalRole, enrichmentRole)
	}
	b := j.bins.Find(key)
	switch {
	case b == nil && j.bins.Waiting()/crowding >= j.usual:
		return nil, component.Retry(fmt.Errorf("%d FlowFiles wait for their partners already; raise %s", j.bins.Waiting(), maxBinsName))
	case b == nil:
		b = j.bins.Start(key)
		b.Notes = role
	case b.Notes == role:
		j.bins.Seal(b, binning.Terminated)
	default:
		j.bins.Seal(b, binning.FullOfEntries)
	}
	return j.bins.Hold(b, f, rank), nil
}

func (j *joinEnrichment) complete(ctx context.Context, b *pairBin) error {
	switch b.Reason {
	case binning.TimedOut:
		return b.Fail(&component.Failure{To: j.timeout, Err: fmt.Errorf("the %s of the group %.100q got no partner in time", b.Notes, b.Group.Value)})
	case binning.Terminated:
		return b.Fail(fmt.Errorf("two FlowFiles of the group %.100q have the role %s", b.Group.Value, b.Notes))
	default:
	}
	return b.Merge(func(joined component.FlowFile) (*component.Relationship, error) {
		// A member is valid only during its visit, so one visit must lie within the other.
		return j.joined, visitRole(b, originalRole, func(original component.FlowFile) error {
			return visitRole(b, enrichmentRole, func(enrichment component.FlowFile) error {
				return j.join(ctx, original, enrichment, joined)
			})
		})
	}, func(_, _ component.FlowFile) *component.Relationship { return j.original })
}

func visitRole(b *pairBin, role string, visit func(component.FlowFile) error) error {
	return b.Each(func(member component.FlowFile) error {
		if member.Get(roleAttr) != role {
			return nil
		}
		return visit(member)
	})
}

func (j *joinEnrichment) join(ctx context.Context, original, enrichment, joined component.FlowFile) (err error) {
	both := bothAttributes{original, enrichment}
	p := &pair{
		original:   side{"original", original, j.originalReader.Get()},
		enrichment: side{"enrichment", enrichment, j.enrichmentReader.Get()},
		writer:     resultWriter{j.writer.Get(), both}, joined: joined,
	}
	var written int64
	switch j.strategy.Get() {
	case bySQL:
		written, err = j.runQuery(ctx, p, both)
	case byWrapper:
		written, err = p.wrap(ctx)
	default:
		written, err = j.insert(ctx, p, both)
	}
	joined.Session().Count("Records Written", written)
	return err
}

func (j *joinEnrichment) runQuery(ctx context.Context, p *pair, both bothAttributes) (int64, error) {
	query, err := j.query.Eval(both)
	if err != nil {
		return 0, err
	}
	opts, err := j.settings.Options(both)
	if err != nil {
		return 0, err
	}
	var out *recordio.Output
	job := sql.Job{Query: query, Start: func(s *record.Schema) (_ sql.Sink, err error) {
		out, err = recordio.NewOutput(ctx, p.writer, p.joined, s)
		return out, err
	}}
	if _, err := sql.Run(ctx, []sql.Table{p.original.table(ctx), p.enrichment.table(ctx)}, []sql.Job{job}, opts); err != nil {
		return 0, err
	}
	return out.Finish()
}
