package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strconv"
	"sync/atomic"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// ListFile makes an empty FlowFile for each new or changed file in a directory.
var ListFile = component.Source(nifiPackage+"ListFile",
	"Makes an empty FlowFile for each new or changed file in a directory, for FetchFile to fill.", listFile)

const listFileDetails = `Both tracking strategies remember the modification time and size of every file listed, in state that commits
with the FlowFiles. So a file is listed once for each version that a listing sees, even if it arrives with an old time
or with the same time as another, and a crash neither repeats nor skips one.

No cache service is needed. One that is named is left alone, so what NiFi stored there does not count as listed,
and emptying it lists nothing again. For that, clear the processor's state.

A file that is gone is forgotten, and is new if it comes back. That holds for a whole volume too: do not list a mount point
that may be unmounted, but a directory inside it. What is below a directory that cannot be read is remembered.
A change of directory, filters, ages, sizes or strategy forgets everything, with a warning.

Files come oldest first. A listing that back pressure cuts short goes on where it stopped. State is kept in memory
as well as on disk, one entry for each file. Symbolic links are followed. Pipes, sockets, devices, files that cannot be
read and PutFile's temporary files are passed over, and a data folder of Runnel is never entered. A file that
GetFile or FetchFile was removing at a crash is put back under its name.

A file is listed even if it is still being written, and again once it has changed. To avoid that, write it under a name that
starts with a dot and then rename it, or set Minimum File Age.`

// The values of Listing Strategy, Entity Tracking Initial Listing Target and Target System Timestamp Precision.
const (
	byTimestamps = "timestamps"
	byEntities   = "entities"
	noTracking   = "none"

	initialWindow = "window"
	initialAll    = "all"

	precisionAuto    = "auto-detect"
	precisionMillis  = "millis"
	precisionSeconds = "seconds"
	precisionMinutes = "minutes"
)

type lister struct {
	filter
	spec                                   *component.Spec
	strategy, location, precision, initial *component.Property[string]
	withAttributes                         *component.Property[bool]
	window                                 *component.Property[time.Duration]
	success                                *component.Relationship
	stopwatch                              stopwatch

	// backlog is what the last listing found and has not emitted yet.
	backlog []candidate
	// undone is set when something that the backlog rests on did not commit.
	undone   atomic.Bool
	warnings warnings
}

func listFile(s *component.Spec) component.SourceFunc {
	l := &lister{spec: s}
	l.declareDirectory(s)
	l.strategy = component.Prop(s, "Listing Strategy", component.Choices(
		component.Choice{Value: byTimestamps, Label: "Tracking Timestamps", Doc: "List each file when it is new, and when its time or size changes."},
		component.Choice{Value: byEntities, Label: "Tracking Entities", Doc: "The same, but the first listing may leave out old files."},
		component.Choice{Value: noTracking, Label: "No Tracking", Doc: "List every file on every run."},
	), "Which files a run lists.").Default(byTimestamps).Formerly("listing-strategy")
	l.declareRecurse(s)
	component.Prop(s, "Record Writer", component.ServiceOf[any]("org.apache.nifi.serialization.RecordSetWriterFactory"),
		"Writes a listing as the records of one FlowFile.").Optional().Formerly("record-writer").Unsupported("listing into records")
	l.location = component.Prop(s, "Input Directory Location", component.Choices(
		component.Choice{Value: "Local", Doc: "Each node has its own directory, and its own state."},
		component.Choice{Value: "Remote", Doc: "The nodes share the directory, and the state."},
	), "Whose directory it is.").Default("Local")
	l.declarePatterns(s)
	l.withAttributes = component.Prop(s, "Include File Attributes", component.Bool,
		"Whether to write the owner, group, permissions, and times of creation and access.").Default("true")
	l.declareBounds(s)
	l.declareHidden(s)
	l.precision = component.Prop(s, "Target System Timestamp Precision", component.Choices(
		component.Choice{Value: precisionAuto, Label: "Auto Detect", Doc: "Seconds for a file whose time has no fraction, otherwise milliseconds."},
		component.Choice{Value: precisionMillis, Label: "Milliseconds", Doc: "The listing waits until its files are 20 milliseconds old."},
		component.Choice{Value: precisionSeconds, Label: "Seconds", Doc: "The listing waits until its files are 2 seconds old."},
		component.Choice{Value: precisionMinutes, Label: "Minutes", Doc: "A file less than a minute old is left for a later listing."},
	), "How coarse the file system's times are. A file is listed only once another write would change its time.").
		Default(precisionAuto).Formerly("target-system-timestamp-precision")
	l.declareEntityTracking(s)
	l.stopwatch.declare(s)
	s.Obsolete("Distributed Cache Service")

	l.success = s.Relationship("success", "One empty FlowFile for each file.")
	s.Writes("filename", "The file's name.")
	s.Writes("path", "The file's directory relative to the input directory, such as `2024/03/`, or `./` for that directory itself.")
	s.Writes("absolute.path", "The file's directory in full, ending in a slash.")
	s.Writes("file.size", "The file's size in bytes.")
	declareFileAttributes(s)
	s.Stateful("The time and size of each file listed. The scope follows Input Directory Location.", component.Local, component.Cluster)
	s.Tags("file", "get", "list", "ingest", "source", "filesystem")
	s.Details(listFileDetails)
	s.Verify(listingStep, l.verify)
	s.Serial()
	s.DefaultSchedule("1 min")
	s.Endless(func() bool { return !l.tracks() && len(l.backlog) == 0 })
	return l.pass
}

func (l *lister) declareEntityTracking(s *component.Spec) {
	// NiFi keys the cache by the processor's ID, so no other processor shares the entry. Written
	// outside the commit, it could only fall out of step with the FlowFiles.
	component.Prop(s, "Entity Tracking State Cache", service.MapCache,
		"Not needed, and never read or written: listed files are kept in the processor's state, which commits with the FlowFiles.").
		Optional().Formerly("et-state-cache")
	l.window = component.Prop(s, "Entity Tracking Time Window", component.Duration,
		"How far back a first listing of `window` reaches. Later listings take new files of any age.").
		Environment().Default("3 hours").Optional().Formerly("et-time-window")
	l.initial = component.Prop(s, "Entity Tracking Initial Listing Target", component.Choices(
		component.Choice{Value: initialWindow, Label: "Tracking Time Window", Doc: "Files modified within the time window. Older ones count as listed."},
		component.Choice{Value: initialAll, Label: "All Available", Doc: "Every file."},
	), "What the first listing of the `entities` strategy takes.").Default(initialAll).Optional().Formerly("et-initial-listing-target")
	component.Prop(s, "Entity Tracking Node Identifier", component.String,
		"Not needed, and has no effect: with a Local directory, each node has its own state.").
		Environment().Default("${hostname()}").Optional().Formerly("et-node-identifier")
}

func (l *lister) tracks() bool { return l.strategy.Get() != noTracking }

func (l *lister) state(s component.Session) component.State {
	if l.location.Get() == "Remote" {
		return s.State(component.Cluster)
	}
	return s.State(component.Local)
}

func (l *lister) undo() { l.undone.Store(true) }

// pass lists anew after a rollback. Going on with the backlog would put newer files
// before the undone ones and, after a first listing, give them all a second time.
func (l *lister) pass(ctx context.Context, out component.Emitter) (err error) {
	if l.undone.Swap(false) || len(l.backlog) == 0 {
		if l.backlog, err = l.list(ctx, out); err != nil {
			return err
		}
	}
	for ; len(l.backlog) > 0; l.backlog = l.backlog[1:] {
		if err := l.emit(out, l.backlog[0]); err != nil {
			return err
		}
	}
	l.backlog = nil
	return nil
}

// emit looks at the file again, since back pressure may have held it for long.
func (l *lister) emit(out component.Emitter, c candidate) error {
	file, ok := l.examine(c.dir, c.name)
	if !ok {
		return nil
	}
	if err := checkReadable(c.dir.absolute + c.name); err != nil {
		l.warn(c.key(), err)
		return nil
	}
	return out.Emit(l.success, func(f component.FlowFile) error {
		f.Session().OnRollback(l.undo)
		f.Set("filename", c.name)
		f.Set("path", cmp.Or(c.dir.relative, "./"))
		f.Set("absolute.path", c.dir.absolute)
		f.Set("file.size", strconv.FormatInt(file.size, 10))
		if l.withAttributes.Get() {
			file.describe(f)
		} else {
			f.Set("file.lastModifiedTime", formatTime(file.modified))
		}
		if l.tracks() {
			l.state(f.Session()).Set(c.key(), mark(file.modified, file.size))
		}
		return nil
	})
}

// examine reports whether a file is there and within the bounds.
func (l *lister) examine(dir *folder, name string) (info, bool) {
	file, err := l.stopwatch.stat(dir.absolute + name)
	if err != nil {
		l.warn(dir.relative+name, err)
	}
	return file, err == nil && l.accepts(&file)
}

func (l *lister) warn(relative string, err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		l.warnings.add(l.spec.Log(), relative, err)
	}
}
