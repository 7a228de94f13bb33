package sql

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/exec"
	"runnel.example/runnel/record/sql/plan"
	"runnel.example/runnel/record/sql/spill"
)

// Table is records under a name.
type Table struct {
	Name string
	// Open starts a read from the beginning. It is called once, and again for each further time that one query reads the table.
	Open func(opts record.ReadOptions) (record.Reader, error)
}

// Sink takes a result. Write keeps nothing of a batch.
type Sink interface {
	Write(batch []record.Record) error
}

// Job is a query and where its result goes.
type Job struct {
	Query *Query
	// Start is given the schema of the result, before any record is read.
	Start func(schema *record.Schema) (Sink, error)
}

// JobError is the fault of one job, as opposed to one of the input.
type JobError struct {
	// Job is its place in the list.
	Job int
	Err error
}

func (e *JobError) Error() string { return e.Err.Error() }
func (e *JobError) Unwrap() error { return e.Err }

// DefaultMemory is [Options.Memory] unless that is set.
const DefaultMemory = 64 << 20

// Options say how queries run. The zero value is the usual case.
type Options struct {
	// Memory is about how many bytes of rows the queries hold together, before they use temporary files.
	Memory int64
	// Dir is where those go. The default is the system's.
	Dir      string
	Decimals Decimals
}

// Stats is what a run has done.
type Stats struct {
	// Spilled is the bytes that went to temporary files.
	Spilled int64
}

// Run runs some queries side by side, so that they share one read of each table. It stops at the first
// error. It calls no two functions at the same time, and leaves no reader open and no file behind.
func Run(ctx context.Context, tables []Table, jobs []Job, opts Options) (Stats, error) {
	r := &run{ctx: ctx, read: record.ReadOptions{Only: fieldsRead(jobs)}, space: spill.NewSpace(ctx, cmp.Or(opts.Memory, DefaultMemory), opts.Dir)}
	defer r.close()
	schemas := make([]plan.Table, len(tables))
	for i, t := range tables {
		reader, err := t.Open(r.read)
		if err != nil {
			return Stats{}, err
		}
		schemas[i] = plan.Table{Name: t.Name, Schema: reader.Schema()}
		r.shared = append(r.shared, &feed{Table: t, schema: reader.Schema(), reader: reader})
	}
	for i, job := range jobs {
		p, err := job.Query.prepare(schemas, opts.Decimals)
		var sink Sink
		if err == nil {
			sink, err = job.Start(p.schema)
		}
		if err != nil {
			return Stats{}, &JobError{i, err}
		}
		r.tasks = append(r.tasks, &task{run: r, number: i, plan: p, out: newBatcher(p, sink)})
	}
	err := r.all()
	return Stats{Spilled: r.space.Written}, err
}

type run struct {
	ctx    context.Context
	read   record.ReadOptions
	space  *spill.Space
	shared []*feed
	tasks  []*task
}

func (r *run) close() {
	for _, t := range r.tasks {
		t.out.release()
	}
	for _, f := range r.shared {
		f.reader.Close()
	}
	r.space.Close()
}

// all runs each query as a coroutine, which pauses when it needs the next batch of a shared read.
func (r *run) all() error {
	if len(r.tasks) == 1 {
		return r.tasks[0].execute()
	}
	resume := make([]func() (*feed, bool), len(r.tasks))
	for i, t := range r.tasks {
		var stop func()
		resume[i], stop = iter.Pull(func(pause func(*feed) bool) {
			t.pause = pause
			t.err = t.execute()
		})
		defer stop()
	}
	for advanced := (*feed)(nil); ; {
		var wanted *feed
		for i, t := range r.tasks {
			if t.waitsFor == advanced {
				if t.waitsFor, _ = resume[i](); t.err != nil {
					return t.err
				}
			}
			wanted = cmp.Or(wanted, t.waitsFor)
		}
		if wanted == nil {
			return nil
		}
		advanced = wanted
		if err := advanced.advance(r.ctx); err != nil {
			return err
		}
	}
}

// feed is one read of a table.
type feed struct {
	Table
	schema *record.Schema
	reader record.Reader
	// batch is nil before the first and after the last. read counts the records before it.
	batch   []record.Record
	read    int64
	started bool
}

func (f *feed) advance(ctx context.Context) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	f.started, f.read = true, f.read+int64(len(f.batch))
	if f.batch, err = f.reader.Next(); record.AtEnd(err) {
		f.batch = nil
		return nil
	}
	return err
}

// task is one query's part in a run.
type task struct {
	*run
	number int
	plan   *prepared
	out    *batcher
	// open is how many of its scans are under way.
	open int

	// pause is nil if the query runs alone.
	pause    func(*feed) bool
	waitsFor *feed
	err      error
	inputErr error
}

func (t *task) execute() error {
	env := &exec.Env{Ctx: t.ctx, Tables: t, Space: t.space, Slots: make([]exec.Slot, t.plan.Slots)}
	defer env.Close()
	err := t.plan.Root.Run(env, t.out.add)
	if err == nil {
		err = t.out.flush()
	}
	if err != nil && t.inputErr == nil {
		return &JobError{t.number, err}
	}
	return err
}

var errAbandoned = errors.New("another query has failed")

// Scan joins the shared read of a table if that has not begun, and otherwise reads by itself. A scan
// within another does not wait for other queries, since those would move its outer one on meanwhile.
func (t *task) Scan(table int, emit exec.Emit) error {
	f := t.shared[table]
	joins := !f.started && (t.open == 0 || t.pause == nil)
	if !joins {
		f = &feed{Table: f.Table, schema: f.schema}
		if f.reader, t.inputErr = f.Open(t.read); t.inputErr != nil {
			return t.inputErr
		}
		defer f.reader.Close()
	}
	t.open++
	defer func() { t.open-- }()
	aligner := record.Aligner{Schema: f.schema}
	for {
		if joins && t.pause != nil {
			if !t.pause(f) {
				return errAbandoned
			}
		} else if t.inputErr = f.advance(t.ctx); t.inputErr != nil {
			return t.inputErr
		}
		if f.batch == nil {
			return nil
		}
		err := f.each(&aligner, emit)
		// The result may hold parts of this batch, even if a LIMIT has just ended the scan.
		if failed := t.out.flush(); failed != nil || err != nil {
			return cmp.Or(failed, err)
		}
	}
}

func (f *feed) each(aligner *record.Aligner, emit exec.Emit) (err error) {
	for i := range f.batch {
		values := f.batch[i].Values
		if f.batch[i].Schema != f.schema {
			if values, err = aligner.Align(f.batch[i]); err != nil {
				return &record.Malformed{Record: f.read + int64(i) + 1, Err: err}
			}
		}
		if err := emit(values); err != nil {
			if fault, ok := err.(*Error); ok { //nolint:errorlint // a wrapped one has its record already
				return &record.Malformed{Record: f.read + int64(i) + 1, Err: fault}
			}
			return err
		}
	}
	return nil
}
