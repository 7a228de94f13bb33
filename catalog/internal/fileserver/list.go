package fileserver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"runnel.example/runnel/catalog/internal/listing"
	"runnel.example/runnel/catalog/internal/listing/listrecords"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// ListDetails is for the page of a processor made with a [Lister].
const ListDetails = `Every tracking strategy remembers the time and size of each file listed, in state that commits with the FlowFiles. So a file is listed
once for each version that a listing sees, even if it arrives with an old time or with the same time as another, and a crash neither repeats
nor skips one. No cache service is needed.

A file that is gone is forgotten, and is new if it comes back. What is below a directory that cannot be read is remembered.
A change of host, directory or strategy forgets everything, with a warning. Files come oldest first, and one whose time is ahead of this machine's clock waits for it.
A listing holds up to 5 million files, 100 directories deep.

A file is listed even if it is still being written, and again once it has changed. To avoid that, have it written under a name that
starts with a dot and then renamed, or set Minimum File Age.

With a Record Writer, a FlowFile holds up to 100,000 records, with the fields ´filename´, ´path´, ´directory´, ´size´, ´lastModified´, ´permissions´, ´owner´ and ´group´.`

// Lister lists new and changed files.
type Lister struct {
	Filter
	listing.Tree[*file]
	client  *Client
	root    *component.Expression[string]
	writer  *component.Property[record.WriterFactory]
	bounds  listing.Bounds
	success *component.Relationship
	// at is where the backlog came from.
	at Login
}

// NewLister declares Listing Strategy.
func NewLister(c *Client) *Lister {
	l := &Lister{Filter: Filter{spec: c.Spec}, client: c}
	l.Tracking = listing.Tracking{Spec: c.Spec, Noun: "file", Resets: "the host, the directory or the strategy"}
	l.DeclareStrategy(component.Choice{Value: "time-window", Label: "Time Window", Doc: "The same as Tracking Timestamps."})
	return l
}

// DeclarePlace declares Remote Path and Record Writer.
func (l *Lister) DeclarePlace() {
	l.root = component.Expr(l.spec, "Remote Path", component.NonEmpty, "The directory to look in.").Default(".").Optional().Environment()
	l.writer = listrecords.DeclareWriter(l.spec)
}

// DeclareBounds declares the ages and sizes.
func (l *Lister) DeclareBounds() { l.bounds = listing.DeclareBounds(l.spec) }

// Finish declares the rest, and returns the processor's function.
func (l *Lister) Finish() component.SourceFunc {
	s, protocol := l.spec, l.client.Protocol.Name()
	s.Obsolete("Remote Poll Batch Size")
	l.success = s.Relationship("success", "One empty FlowFile for each file, or the records of a listing.")
	declareFileAttributes(s)
	s.Writes("path", "The file's directory, which starts as Remote Path does.")
	s.Writes("file.size", "The file's size in bytes.")
	s.Writes(protocol+".remote.host", "The server.")
	s.Writes(protocol+".remote.port", "Its port.")
	s.Writes(protocol+".listing.user", "Who signed in.")
	s.PrimaryNodeOnly()
	s.Tags("list", "ingest", "source")
	l.client.verify("List the directory", func(conn Conn, _ expression.Attributes) (string, error) {
		return l.survey(conn, l.root, l.admits)
	})
	return l.Source(l.list, l.emit)
}

func (l *Lister) admits(f *file) bool { return l.bounds.Admit(f.Version()) }

// survey counts what a listing would find, with no regard to what was taken before.
func (c *Filter) survey(conn Conn, root *component.Expression[string], admits func(*file) bool) (string, error) {
	dir, err := root.Eval(nil)
	if err != nil {
		return "", err
	}
	w, err := c.walk(conn, dir, 0)
	if err != nil {
		return "", err
	}
	count := len(slices.DeleteFunc(w.files, func(f *file) bool { return !admits(f) }))
	if w.unseen != nil {
		return "", fmt.Errorf("files that match the filters: %d; files or directories that cannot be read: %d, the first being %s", count, len(w.unseen), w.unseen[0])
	}
	return fmt.Sprintf("Files that match the filters: %d.", count), nil
}

func (l *Lister) list(ctx context.Context, out component.Emitter) ([]*file, error) {
	login, noLogin := l.client.login(nil)
	root, noRoot := l.root.Eval(nil)
	if err := errors.Join(noLogin, noRoot); err != nil {
		return nil, err
	}
	var w *walk
	err := l.client.useFrom(ctx, out, login, func(conn Conn) (err error) {
		w, err = l.walk(conn, root, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	l.at = login
	names := map[string][]string{}
	for _, f := range w.files {
		names[f.dir.relative] = append(names[f.dir.relative], f.Name)
	}
	settings := fmt.Sprintf("%s %s %q", l.Strategy.Get(), login.Host, root)
	admitted := slices.DeleteFunc(w.files, func(f *file) bool { return !l.admits(f) })
	return l.News(ctx, out, settings, listing.Presence(names, w.unseen), slices.Values(admitted))
}

func (l *Lister) emit(ctx context.Context, out component.Emitter, backlog []*file) (int, error) {
	if l.writer.IsSet() {
		some := backlog[:min(len(backlog), listrecords.Max)]
		return len(some), out.Emit(l.success, func(f component.FlowFile) error {
			l.Remember(f.Session(), some...)
			return listrecords.Write(ctx, f, l.writer.Get(), listSchema(), some, (*file).values)
		})
	}
	return 1, out.Emit(l.success, func(f component.FlowFile) error {
		found, protocol := backlog[0], l.client.Protocol.Name()
		l.Remember(f.Session(), found)
		found.describe(f)
		f.Set("path", strings.TrimRight(found.dir.path, "/"))
		f.Set("file.size", strconv.FormatInt(found.Size, 10))
		f.Set(protocol+".remote.host", l.at.Host)
		f.Set(protocol+".remote.port", strconv.Itoa(l.at.Port))
		f.Set(protocol+".listing.user", l.at.User)
		return nil
	})
}

var listSchema = sync.OnceValue(func() *record.Schema {
	text := record.KindString.Type()
	return record.NewSchema(
		record.Field{Name: "filename", Type: text},
		record.Field{Name: "path", Type: text},
		record.Field{Name: "directory", Type: record.KindBoolean.Type()},
		record.Field{Name: "size", Type: record.KindLong.Type()},
		record.Field{Name: "lastModified", Type: record.KindTimestamp.Type()},
		record.Field{Name: "permissions", Type: text, Nullable: true},
		record.Field{Name: "owner", Type: text, Nullable: true},
		record.Field{Name: "group", Type: text, Nullable: true},
	)
})

func (f *file) values() []record.Value {
	return []record.Value{
		record.String(f.Name), record.String(f.dir.path), record.Bool(false), record.Long(f.Size), record.Timestamp(f.Modified),
		record.String(f.permissions()), record.String(f.Owner), record.String(f.Group),
	}
}
