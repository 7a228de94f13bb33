package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strconv"

	"runnel.example/runnel/catalog/internal/listing"
	"runnel.example/runnel/component"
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

type lister struct {
	filter
	spec           *component.Spec
	tree           listing.Tree[candidate]
	location       *component.Property[string]
	withAttributes *component.Property[bool]
	success        *component.Relationship
	stopwatch      stopwatch
	warnings       warnings
}

func listFile(s *component.Spec) component.SourceFunc {
	l := &lister{spec: s}
	l.tree.Tracking = listing.Tracking{Spec: s, Noun: "file", Resets: "the directory, a filter or the strategy", Scope: l.scope}
	l.declareDirectory(s)
	l.tree.DeclareStrategy()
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
	l.tree.DeclarePrecision()
	l.tree.DeclareEntities(false)
	component.Prop(s, "Entity Tracking Node Identifier", component.String,
		"Not needed, and has no effect: with a Local directory, each node has its own state.").
		Environment().Default("${hostname()}").Optional().Formerly("et-node-identifier")
	l.stopwatch.declare(s)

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
	return l.tree.Source(l.list, func(_ context.Context, out component.Emitter, backlog []candidate) (int, error) {
		return 1, l.emit(out, backlog[0])
	})
}

func (l *lister) scope() component.Scope {
	if l.location.Get() == "Remote" {
		return component.Cluster
	}
	return component.Local
}

// emit looks at the file again, since back pressure may have held it for long.
func (l *lister) emit(out component.Emitter, c candidate) error {
	file, ok := l.examine(c.dir, c.name)
	if !ok {
		return nil
	}
	if err := checkReadable(c.dir.absolute + c.name); err != nil {
		l.warn(c.Key(), err)
		return nil
	}
	return out.Emit(l.success, func(f component.FlowFile) error {
		l.tree.Remember(f.Session(), candidate{c.dir, c.name, file.modified, file.size})
		f.Set("filename", c.name)
		f.Set("path", cmp.Or(c.dir.relative, "./"))
		f.Set("absolute.path", c.dir.absolute)
		f.Set("file.size", strconv.FormatInt(file.size, 10))
		if l.withAttributes.Get() {
			file.describe(f)
		} else {
			f.Set("file.lastModifiedTime", formatTime(file.modified))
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
