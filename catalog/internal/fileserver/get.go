package fileserver

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// GetDetails is for the page of a processor made with a [Getter].
const GetDetails = `A file is deleted only once its FlowFile is durable, and only if its time and size are still those that were read. A crash between the two
gives it twice. One that changes while it is read is left for the next listing, and one that cannot be read is passed over, with an error in the log.
One that cannot be deleted comes again with each listing.

A file whose writer pauses looks finished. Have files written under a name that starts with a dot, and then renamed.`

// Getter moves files into the flow.
type Getter struct {
	Filter
	client             *Client
	root               *component.Expression[string]
	interval           *component.Property[time.Duration]
	deletes, natural   *component.Property[bool]
	perRun, perListing *component.Property[int]
	success            *component.Relationship

	backlog []*file
	at      Login
	home    string
	// cut is whether the last listing left files out.
	cut bool
	// due is the time of the next listing, in nanoseconds. A rollback resets it.
	due atomic.Int64
}

// NewGetter declares Remote Path.
func NewGetter(c *Client) *Getter {
	g := &Getter{Filter: Filter{spec: c.Spec}, client: c}
	g.root = component.Expr(c.Spec, "Remote Path", component.NonEmpty, "The directory to look in. Without it, the user's home.").Optional()
	return g
}

// DeclareInterval declares Polling Interval.
func (g *Getter) DeclareInterval() {
	g.interval = component.Prop(g.spec, "Polling Interval", component.Duration, "The time between listings.").Default("60 sec")
}

// DeclareDeletion declares Delete Original.
func (g *Getter) DeclareDeletion() {
	g.deletes = component.Prop(g.spec, "Delete Original", component.Bool, "Whether to delete each file. Otherwise every listing gives it again.").Default("true")
}

// DeclareSizes declares Max Selects and Remote Poll Batch Size.
func (g *Getter) DeclareSizes() {
	g.perRun = component.Prop(g.spec, "Max Selects", component.PositiveInt, "The most files that one run takes.").Default("100")
	g.perListing = component.Prop(g.spec, "Remote Poll Batch Size", component.NonNegativeInt,
		"The most files that one listing takes, or 0 for all. If files are deleted, another listing follows a full one at once.").Default("5000")
}

// DeclareOrder declares Use Natural Ordering.
func (g *Getter) DeclareOrder() {
	g.natural = component.Prop(g.spec, "Use Natural Ordering", component.Bool,
		"Whether files come in order of path. Otherwise a directory's own come before those below it.").Default("false")
}

func (g *Getter) sourceAttribute() string { return "get" + g.client.Protocol.Name() + ".remote.source" }

// Finish declares the rest, and returns the processor's function.
func (g *Getter) Finish() component.SourceFunc {
	s := g.spec
	g.success = s.Relationship("success", "One FlowFile for each file.")
	declareFileAttributes(s)
	s.Writes("path", "The file's directory, which starts as Remote Path does and ends in a slash.")
	s.Writes("absolute.path", "That directory in full.")
	s.Writes(g.sourceAttribute(), "The server.")
	s.Tags("get", "ingest", "source")
	s.Serial()
	s.Endless(func() bool { return !g.deletes.Get() && len(g.backlog) == 0 })
	g.client.verify("List the directory", func(conn Conn, _ expression.Attributes) (string, error) {
		return g.survey(conn, g.root, func(*file) bool { return true })
	})
	return g.pass
}

func (g *Getter) pass(ctx context.Context, out component.Emitter) error {
	if len(g.backlog) == 0 && time.Now().UnixNano() >= g.due.Load() {
		if err := g.list(ctx, out); err != nil {
			return err
		}
	}
	for taken := 0; taken < g.perRun.Get() && len(g.backlog) > 0; g.backlog = g.backlog[1:] {
		switch err := g.take(ctx, out, g.backlog[0]); {
		case err == nil:
			if taken++; g.cut && g.deletes.Get() {
				g.due.Store(0)
			}
		case !errors.As(err, new(unusable)):
			return err
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errChanged):
			g.warnings.Add(g.spec.Log().Error, g.backlog[0].Key(), err)
		}
	}
	return nil
}

func (g *Getter) list(ctx context.Context, out component.Emitter) error {
	login, noLogin := g.client.login(nil)
	root, noRoot := g.root.Eval(nil)
	if err := errors.Join(noLogin, noRoot); err != nil {
		return err
	}
	return g.client.useFrom(ctx, out, login, func(conn Conn) error {
		w, err := g.walk(conn, root, g.perListing.Get())
		if err != nil {
			return err
		}
		if g.natural.Get() {
			slices.SortFunc(w.files, (*file).Compare)
		}
		if len(w.files) > 0 && !path.IsAbs(root) {
			g.home, _ = conn.RealPath(".") // a server that will not say has its root for a home
		}
		g.backlog, g.at, g.cut = w.files, login, w.isDone()
		g.due.Store(time.Now().Add(g.interval.Get()).UnixNano())
		return nil
	})
}

// unusable is trouble with one file alone.
type unusable struct{ error }

func (u unusable) Unwrap() error { return u.error }

func (g *Getter) take(ctx context.Context, out component.Emitter, found *file) error {
	name := found.path()
	return out.Emit(g.success, func(f component.FlowFile) error {
		var read Info
		err := g.client.use(ctx, g.at, func(conn Conn) (err error) {
			read, err = download(conn, name, f, g.deletes.Get())
			return err
		})
		if transfer.IsPassing(err) {
			return err
		} else if err != nil {
			return unusable{err}
		}
		read.Name = found.Name
		read.describe(f)
		dir := strings.TrimRight(found.dir.path, "/") + "/"
		f.Set("path", dir)
		if !path.IsAbs(found.dir.path) {
			dir = strings.TrimRight(path.Join(cmp.Or(g.home, "/"), dir), "/") + "/"
		}
		f.Set("absolute.path", dir)
		f.Set(g.sourceAttribute(), g.at.Host)
		f.Report(component.Event{Type: component.Receive, URI: g.client.uri(g.at, name)})
		f.Session().OnRollback(func() { g.due.Store(0) })
		if g.deletes.Get() {
			g.client.afterCommit(ctx, f, g.at, name, read, func(conn Conn) error { return conn.Remove(name) })
		}
		return nil
	})
}
