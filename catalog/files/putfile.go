package files

import (
	"context"
	"sync"
	"time"

	"runnel.example/runnel/component"
)

// PutFile writes FlowFiles to a directory.
var PutFile = component.Sink(nifiPackage+"PutFile", "Writes each FlowFile to a file in a directory.", putFile)

const putFileDetails = `A FlowFile goes to success only once its file, its name and the directories above it would survive
a power cut. Each file is written as ` + "`.runnel-UUID.tmp`" + `, synced together with the rest of its batch, and then renamed,
so a reader never sees part of a file, and a file that is being replaced is never missing.

The ` + "`filename`" + ` attribute must be a plain name. One with a slash in it goes to failure, and a symbolic link of that
name counts as an existing file and is never written through. To write into subdirectories, put them in Directory.
That property is taken as it evaluates, so do not build it from attributes that a stranger can set.

After a crash the last batch is delivered again, and reuses its temporary files. A FlowFile that was waiting before the start,
and whose file exists with the same content, goes to success even with ` + "`fail`" + `. Any other duplicate is a conflict.
If Directory has no expression, temporary files more than a day old are
removed from it at the start.

A time, an owner or a group that cannot be set gives a warning, and the file is still delivered.`

// The values of Conflict Resolution Strategy.
const (
	conflictReplace = "replace"
	conflictIgnore  = "ignore"
	conflictFail    = "fail"
)

type putter struct {
	spec       *component.Spec
	directory  *component.Expression[string]
	conflict   *component.Property[string]
	createDirs *component.Property[bool]
	maxFiles   *component.Property[int]
	metadata   metadata
	success    *component.Relationship

	directories directories
	// counting keeps tasks from passing Maximum File Count together.
	counting sync.Mutex
}

func putFile(s *component.Spec) component.SinkFunc {
	p := &putter{spec: s}
	p.directory = component.Expr(s, "Directory", absolutePath, "The directory to write to.")
	p.conflict = component.Prop(s, "Conflict Resolution Strategy", component.Choices(
		component.Choice{Value: conflictReplace, Doc: "Replace the existing file."},
		component.Choice{Value: conflictIgnore, Doc: "Keep the existing file, and send the FlowFile to success unwritten."},
		component.Choice{Value: conflictFail, Doc: "Keep the existing file, and send the FlowFile to failure."},
	), "What to do when the name is taken.").Default(conflictFail)
	p.createDirs = component.Prop(s, "Create Missing Directories", component.Bool,
		"Whether to make the directory and its parents. Otherwise a missing one is a failure.").Default("true")
	p.maxFiles = component.Prop(s, "Maximum File Count", component.Int,
		"A FlowFile goes to failure if its directory already has this many entries with other names.").Optional()
	p.metadata.declare(s)
	p.success = s.Relationship("success", "FlowFiles whose files are on disk.")
	s.Failure("failure", "FlowFiles that could not be written, penalized.").Penalizing()
	s.Reads("filename", "The name of the file to write.")
	s.Tags("local", "files", "filesystem", "put", "copy", "archive")
	s.Details(putFileDetails)
	s.Verify("Check the directory", p.verify)
	s.OnStart(func(ctx context.Context) error {
		if dir, literal := p.directory.Literal(); literal {
			sweep(ctx, dir, time.Now())
		}
		return nil
	})
	return p.deliver
}

func (p *putter) deliver(ctx context.Context, batch []component.Parcel) error {
	if p.maxFiles.IsSet() {
		p.counting.Lock()
		defer p.counting.Unlock()
	}
	d := delivery{putter: p, entries: map[string]int{}}
	return d.run(ctx, batch)
}
