package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"runnel.example/runnel/component"
)

// GetFile moves files from a directory into the flow.
var GetFile = component.Source(nifiPackage+"GetFile", "Moves files from a directory into the flow.", getFile)

const getFileDetails = `A file is removed only once its FlowFile is durable, and only if its inode, size and
modification time are still those that were read. A crash between the two gives a duplicate, never a loss.
The file is first renamed to ` + "`.runnel.claim-NUMBER-NAME`" + ` and checked there, so a new version that arrives at that instant is
never removed. If a crash leaves it so, the next listing puts it back, with a UUID before the extension if its name is taken.

A file that changes while it is read is left for a later listing. On a local Linux file system, so is one that a
program still has open for writing, if Runnel runs as the file's owner or as root. Elsewhere a writer that pauses
looks finished: have it write under a name that starts with a dot and then rename, or set Minimum File Age.

Files are taken in order of name, a directory's own before its subdirectories'. Symbolic links are followed, and
removing a linked file removes the link. Pipes, sockets, devices and PutFile's temporary files are passed over.
A file that cannot be read, or whose directory cannot be written to, gets one error and holds up no other.
A data folder of Runnel is never entered. It gets one warning, as does a name that misses File Filter only by a line break.
One that was read but cannot be removed is not read again until it changes or the processor restarts.

The names of one listing are kept in memory until all are taken. One task runs, whatever the flow asks for.`

// backlog is what is left of a listing. It lasts from pass to pass, so that a
// large directory is read once.
type backlog []*folder

func (b backlog) first() (dir *folder, name string) { return b[0], b[0].names[0] }

func (b *backlog) advance() {
	if dir := (*b)[0]; len(dir.names) > 1 {
		dir.names = dir.names[1:]
	} else if dir.names, *b = nil, (*b)[1:]; len(*b) == 0 {
		*b = nil
	}
}

type getter struct {
	filter
	spec      *component.Spec
	batchSize *component.Property[int]
	keep      *component.Property[bool]
	interval  *component.Property[time.Duration]
	success   *component.Relationship

	backlog  backlog
	listAt   time.Time
	warnings warnings
	// missed is set when a file was taken from the backlog and did not commit.
	missed atomic.Bool
	// unremovable maps the paths of files that were read and are still there to their versions.
	unremovable sync.Map
}

func getFile(s *component.Spec) component.SourceFunc {
	g := &getter{spec: s}
	g.declareDirectory(s)
	g.declarePatterns(s)
	g.batchSize = component.Prop(s, "Batch Size", component.PositiveInt,
		"The most files that one run takes. With a run schedule of 0 sec there are no pauses between runs, so it takes as many as there is room for.").Default("10")
	g.keep = component.Prop(s, "Keep Source File", component.Bool,
		"Whether to leave files where they are, so that every listing takes them again.").Default("false")
	g.declareRecurse(s)
	g.interval = component.Prop(s, "Polling Interval", component.Duration,
		"The time between listings. Once the files of a listing have been removed, the next follows without waiting.").Default("30 sec")
	g.declareHidden(s)
	g.declareBounds(s)
	g.success = s.Relationship("success", "One FlowFile for each file.")
	s.Writes("filename", "The file's name.")
	s.Writes("path", "The file's directory relative to the input directory, such as `2024/03/`, or `/` for that directory itself.")
	declareFileAttributes(s)
	s.Writes("absolute.path", "The file's directory in full, ending in a slash.")
	s.Tags("local", "files", "filesystem", "ingest", "get", "source")
	s.Details(getFileDetails)
	s.Verify(listingStep, g.verify)
	s.Serial()
	// Kept files never run out, so a run until idle ends with the first listing.
	s.Endless(func() bool { return g.keep.Get() && len(g.backlog) == 0 && !g.missed.Load() })
	return g.pass
}

func (g *getter) pass(ctx context.Context, out component.Emitter) error {
	// The end of a listing of kept files needs a pass to itself, or a run until idle would miss it.
	ending := g.keep.Get() && len(g.backlog) > 0
	taken, err := g.takeBatch(out)
	// The backlog is finished first, so that a file which always fails holds up no other.
	if taken > 0 || err != nil || (ending || time.Now().Before(g.listAt)) && !g.missed.Load() {
		return err
	}
	if err := g.list(ctx); err != nil {
		return err
	}
	_, err = g.takeBatch(out)
	return err
}

func (g *getter) list(ctx context.Context) error {
	if err := g.checkRemovable(g.directory.Get()); err != nil {
		return err
	}
	g.warnings.NextListing()
	w := walk{filter: &g.filter, log: g.spec.Log(), wants: g.wants, failed: g.warn}
	found, err := w.run(ctx)
	if err != nil {
		return err
	}
	g.missed.Store(false)
	g.backlog, g.listAt = nil, time.Now().Add(g.interval.Get())
	for _, dir := range found {
		if err := g.checkRemovable(dir.absolute); err != nil {
			g.warn(dir.relative, err)
		} else {
			g.backlog = append(g.backlog, dir)
		}
	}
	for path := range g.unremovable.Range {
		if !exists(path.(string)) {
			g.unremovable.Delete(path)
		}
	}
	return nil
}

func (g *getter) checkRemovable(dir string) error {
	if g.keep.Get() {
		return nil
	}
	return checkWritable(dir)
}

// wants follows NiFi, where a Path Filter never matches the input directory itself.
func (g *getter) wants(dir *folder) (bool, error) {
	if dir.relative == "" {
		return !g.filtersPaths(), nil
	}
	return g.matchesPath(dir)
}

func (g *getter) warn(relative string, err error) { g.warnings.add(g.spec.Log(), relative, err) }

func (g *getter) takeBatch(out component.Emitter) (taken int, err error) {
	for ; len(g.backlog) > 0 && (taken < g.batchSize.Get() || !g.spec.Scheduled()); g.backlog.advance() {
		took, err := g.take(out)
		if err != nil {
			return taken, err
		}
		if took {
			taken++
		}
	}
	return taken, nil
}

// take emits the first file of the backlog, if it is fit to. Errors are the flow's, not the file's.
func (g *getter) take(out component.Emitter) (bool, error) {
	dir, name := g.backlog.first()
	path := dir.absolute + name
	file, fileErr := stat(path)
	if fileErr == nil {
		if read, _ := g.unremovable.Load(path); !g.accepts(&file) || read == file.version {
			return false, nil
		}
		err := out.Emit(g.success, func(f component.FlowFile) error {
			if fileErr = readFile(f, path, file.version, g.usage()); fileErr != nil {
				return fileErr
			}
			f.Set("filename", name)
			f.Set("path", cmp.Or(dir.relative, "/"))
			f.Set("absolute.path", dir.absolute)
			file.describe(f)
			f.Report(component.Event{Type: component.Receive, URI: fileURI(path)})
			f.Session().OnRollback(func() { g.missed.Store(true) })
			if !g.keep.Get() {
				g.listAt = time.Time{}
				f.Session().AfterCommit(func() error { return g.remove(path, file.version) })
			}
			return nil
		})
		if !isAbout(fileErr, path) {
			return err == nil, err
		}
	}
	if errors.Is(fileErr, errBusy) || errors.Is(fileErr, fs.ErrNotExist) {
		g.spec.Log().Debug("leaving a file for a later listing", "error", fileErr)
	} else {
		g.warn(dir.relative+name, fileErr)
	}
	return false, nil
}

func (g *getter) usage() usage {
	if g.keep.Get() {
		return snapshot
	}
	return consume
}

func (g *getter) remove(path string, read version) error {
	err := removeIfUnchanged(path, read)
	if err != nil {
		g.unremovable.Store(path, read)
	}
	return err
}

// isAbout reports whether an error is the fault of a file, and not of the store it was copied to.
func isAbout(err error, path string) bool {
	pathErr, ok := errors.AsType[*fs.PathError](err)
	return ok && pathErr.Path == path
}
