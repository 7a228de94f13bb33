package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
)

// runner is one `runnel run`.
type runner struct {
	untilIdle   bool
	length      time.Duration
	summaryFile string
	parameters  parameterFlags
	storage     storeFlags
	logging     logFlags
	profiles    profileFlags

	file   string
	screen *console.Screen
	log    *slog.Logger
}

func runCommand(catalog *plan.Catalog) *cobra.Command {
	r := &runner{}
	cmd := &cobra.Command{
		Use:   "run FLOW",
		Short: "Run a flow",
		Long: `Run enables a flow's services and starts every processor that is not disabled.
It runs until Ctrl-C or SIGTERM. What is queued then stays in the data folder,
and the next run goes on with it.`,
		Example: `  runnel run flow.json
  runnel run flow.yaml --until-idle --param in=./orders
  RUNNEL_PARAM_DB_PASSWORD=... runnel run flow.json --data /var/lib/runnel`,
		Args:              needs("FLOW"),
		ValidArgsFunction: completeFlows,
		RunE: func(_ *cobra.Command, args []string) error {
			r.file, r.screen = args[0], console.NewScreen(os.Stderr)
			r.log = r.logging.logger(r.screen)
			defer keepHeapFloor()()
			err := r.profiles.around(func() error { return r.run(catalog) })
			if err != nil && r.logging.format == "json" && !errors.As(err, new(usageError)) {
				r.log.Error(err.Error())
				return errReported
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&r.untilIdle, "until-idle", false, "exit once the sources are empty and no data can move")
	flags.Var((*duration)(&r.length), "for", "exit after this long, such as 10s")
	flags.StringVar(&r.summaryFile, "summary", "", "write the final figures to a JSON `FILE`")
	must(cmd.MarkFlagFilename("summary", "json"))
	r.parameters.declare(cmd)
	r.storage.declare(cmd)
	r.logging.declare(cmd)
	r.profiles.declare(cmd)
	return cmd
}

func (r *runner) run(catalog *plan.Catalog) error {
	if r.untilIdle && r.length > 0 {
		return usagef("give --until-idle or --for, not both")
	}
	// Better to hear of this now than after an hour's run.
	if _, err := os.Stat(filepath.Dir(r.summaryFile)); err != nil {
		return fmt.Errorf("--summary: %w", err)
	}
	p, err := r.prepare(catalog)
	if err != nil {
		return err
	}
	ctx, release := untilSignal(r.log)
	defer release()
	s, err := r.storage.open(r.file, r.log)
	if err != nil {
		return err
	}
	r.warnOfStrayState(s, p.Document)
	e := engine.New(s, engine.Options{Log: r.log, ScratchDir: r.storage.Dir, UntilIdle: r.untilIdle})
	began := time.Now()
	if err := e.Apply(ctx, p); err != nil {
		e.Stop()
		return errors.Join(r.explainStart(err), s.Close())
	}
	r.log.Info("running", "flow", r.file, "data", r.storage.Dir)

	hideProgress := func() {}
	if r.logging.live() {
		hideProgress = showProgress(r.screen, e, began)
	}
	outcome := r.wait(ctx, e, s, p)
	e.Stop()
	hideProgress()
	status := e.Status()
	if err := s.Close(); err != nil {
		outcome = r.explainFailure(err)
	}
	return errors.Join(outcome, r.report(status, time.Since(began)))
}

// prepare loads the flow and refuses one that cannot run. It changes nothing on disk.
func (r *runner) prepare(catalog *plan.Catalog) (*plan.Plan, error) {
	values, err := r.parameters.read()
	if err != nil {
		return nil, err
	}
	p, unused, err := loadPlan(r.file, values, catalog)
	if err != nil {
		return nil, err
	}
	for _, variable := range unused {
		r.log.Warn(variable + " names no parameter of this flow")
	}
	if names := listeners(p); r.untilIdle && len(names) > 0 {
		return nil, usagef("%s: --until-idle cannot tell when a listener is done: %s\nUse --for, or stop the run with a signal.",
			r.file, strings.Join(names, ", "))
	}
	return p, refuseBlocked(p, r.file, r.log)
}

// refuseBlocked fails for the problems that keep a flow from running, and logs the others.
func refuseBlocked(p *plan.Plan, file string, log *slog.Logger) error {
	if blocking := p.Blocking(); len(blocking) > 0 {
		refusal := fmt.Sprintf("the flow was not started, because of %s", console.Plural(int64(len(blocking)), "problem"))
		for _, problem := range blocking {
			refusal += "\n" + console.Line(file+": "+problem.String())
		}
		return errors.New(refusal)
	}
	for _, problem := range p.Problems() {
		log.Warn(file + ": " + problem.String())
	}
	return nil
}

func listeners(p *plan.Plan) (names []string) {
	for each := range p.Processors.All() {
		if each.State == flow.Running && each.Checked != nil && each.Checked.Description.Shape == component.ShapeListener {
			names = append(names, p.Document.Describe(each.Processor))
		}
	}
	slices.Sort(names)
	return names
}

func (r *runner) explainStart(err error) error {
	err = fmt.Errorf("%s: %w", r.file, err)
	if errors.Is(err, engine.ErrOrphans) {
		return advise(err, "The data is kept in "+r.storage.Dir+".\n"+
			"To hand it to a new connection, give that connection the old one's id (in YAML, list it under \"connections\" with \"id\").\n"+
			"To see, export or drop it, use 'runnel queue --data "+r.storage.Dir+"'.\n"+
			"Or run the earlier flow until those connections are empty, or start afresh with another --data.")
	}
	return err
}

func (r *runner) explainFailure(err error) error {
	err = fmt.Errorf("the data folder %s can no longer be written: %w", r.storage.Dir, err)
	if segments, unread := os.ReadDir(store.JournalDir(r.storage.Dir)); errors.Is(unread, os.ErrNotExist) || unread == nil && len(segments) == 0 {
		return advise(err, "The folder or its journal is gone, and with it the queued data and the state.\n"+
			"If it was moved or unmounted, put it back before the next run, which would otherwise start empty.")
	}
	return advise(err, "What was acknowledged is kept, as long as the folder's files are. Mend the cause and run the flow again to go on.")
}

// warnOfStrayState tells of state whose component has gone, or has a new id and so starts afresh.
func (r *runner) warnOfStrayState(s *store.Store, doc *flow.Document) {
	for _, name := range s.StateNames() {
		for _, scope := range []component.Scope{component.Local, component.Cluster} {
			if id, ok := strings.CutSuffix(name, session.StateName("", scope)); ok && doc.Get(id) == nil {
				r.log.Warn("the data folder holds state for a component that the flow no longer has; "+
					"if its key was changed, it starts afresh and may repeat work, unless it is given this id", "id", id)
			}
		}
	}
}

// wait returns when the run should stop. If the store fails, closing it says why.
func (r *runner) wait(ctx context.Context, e *engine.Engine, s *store.Store, p *plan.Plan) error {
	if r.untilIdle {
		if err := e.Idle(ctx); err != nil {
			return advise(fmt.Errorf("the run ended before the flow was idle: %w", err), "Run it again to go on.")
		}
		if reasons := stuck(p, e.Status(), e.Unfinished()); len(reasons) > 0 {
			return advise(fmt.Errorf("%s: the flow is stuck:\n  %s", r.file, strings.Join(reasons, "\n  ")),
				"The data is kept in "+r.storage.Dir+", and the next run goes on with it.")
		}
		return nil
	}
	var elapsed <-chan time.Time
	if r.length > 0 {
		elapsed = time.After(r.length)
	}
	select {
	case <-ctx.Done():
	case <-elapsed:
	case <-s.Failed():
	}
	return nil
}

func (r *runner) report(status engine.Status, took time.Duration) (err error) {
	if r.summaryFile != "" {
		err = writeSummary(r.summaryFile, status, took, r.storage.Dir)
	}
	if !r.logging.quiet {
		err = errors.Join(err, say(finalReport(status, took)))
	}
	return err
}

// untilSignal returns a context that the first SIGINT, SIGTERM or SIGHUP ends. The
// second ends the process, which the store survives as it does a crash.
func untilSignal(log *slog.Logger) (ctx context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		first, ok := <-signals
		if !ok {
			return
		}
		go func() {
			log.Info("stopping; a second signal exits at once")
			cancel(fmt.Errorf("signal: %v", first))
		}()
		for next := range signals {
			if next != syscall.SIGHUP { // a terminal that closes may send two
				os.Exit(exitFailure)
			}
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
		cancel(nil)
	}
}
