package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"

	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
)

// FetchFile replaces a FlowFile's content with a file's.
var FetchFile = component.Transform(nifiPackage+"FetchFile",
	"Replaces the content with a file's, and may then move or delete the file.", fetchFile)

const fetchFileDetails = `The file is moved or deleted only once its FlowFile is durable, and only if its inode, size and
modification time are still those that were read. A crash between the two leaves it in place. If moving or deleting
fails, the file stays, the error is logged and the FlowFile still goes to success. So it is when two FlowFiles of
one batch move files to the same name under ` + "`Fail`" + `. A move to another file system syncs the copy before it removes the original.

The file is first renamed to ` + "`.runnel.claim-NUMBER-NAME`" + ` and checked there, so a new version that arrives at that instant is
never touched. If a crash leaves it so, the next listing puts it back, and so does FetchFile when it first misses a file in that directory.

If the file changes while it is read, the FlowFile waits out its penalty and tries again; with no completion, a file
that only grew is taken as far as it was read. On a local Linux file system, a file that is to be moved or deleted also
waits while a program has it open for writing, if Runnel runs as the file's owner or as root.

File to Fetch is taken as it evaluates, so do not build it from attributes that a stranger can set. Anything but a regular
file, or a link to one, goes to failure.`

// The values of Completion Strategy and Move Conflict Strategy.
const (
	completeNone   = "None"
	completeMove   = "Move File"
	completeDelete = "Delete File"

	moveRename  = "Rename"
	moveReplace = "Replace File"
	moveKeep    = "Keep Existing"
	moveFail    = "Fail"
)

type fetcher struct {
	spec                       *component.Spec
	file, destination          *component.Expression[string]
	completion, conflict       *component.Property[string]
	notFoundLevel, deniedLevel *component.Property[string]
	success, notFound, denied  *component.Relationship

	directories directories
	// searched holds the directories that have been searched for claims since the start.
	searched  map[string]bool
	searching sync.Mutex
}

func fetchFile(s *component.Spec) component.TransformFunc {
	c := &fetcher{spec: s}
	c.file = component.Expr(s, "File to Fetch", absolutePath, "The path of the file.").Default("${absolute.path}/${filename}")
	c.completion = component.Prop(s, "Completion Strategy", component.Choices(
		component.Choice{Value: completeNone, Doc: "Leave it."},
		component.Choice{Value: completeMove, Doc: "Move it to Move Destination Directory."},
		component.Choice{Value: completeDelete, Doc: "Delete it."},
	), "What to do with the file once it is safely in the flow.").Default(completeNone)
	c.destination = component.Expr(s, "Move Destination Directory", absolutePath,
		"Where `Move File` puts the file. It is made if it is missing.").Optional()
	c.conflict = component.Prop(s, "Move Conflict Strategy", component.Choices(
		component.Choice{Value: moveRename, Doc: "Move the file under its name with a random UUID before the extension."},
		component.Choice{Value: moveReplace, Doc: "Replace the existing file."},
		component.Choice{Value: moveKeep, Doc: "Keep the existing file, and delete the fetched one."},
		component.Choice{Value: moveFail, Doc: "Fetch nothing, and send the FlowFile to failure."},
	), "What to do when the destination has a file of that name.").Default(moveRename)
	c.notFoundLevel = component.Prop(s, "File not Found Log Level", transfer.LogLevel, "How a missing file is logged.").
		Default("ERROR").Formerly("Log level when file not found")
	c.deniedLevel = component.Prop(s, "Permission Denied Log Level", transfer.LogLevel, "How a file that may not be read is logged.").
		Default("ERROR").Formerly("Log level when permission denied")
	c.success = s.Relationship("success", "FlowFiles with their files' content.")
	c.notFound = s.Relationship("not.found", "FlowFiles whose file does not exist, penalized.")
	c.denied = s.Relationship("permission.denied", "FlowFiles whose file may not be read, penalized.")
	s.Failure("failure", "FlowFiles whose file could not be fetched for another reason, or could not have been moved.")
	s.Tags("local", "files", "filesystem", "ingest", "get", "fetch")
	s.Details(fetchFileDetails)
	s.Verify("Check the file", c.verifyFile)
	s.Verify("Check the destination", c.verifyMove)
	s.Validate(func() error {
		if c.completion.Get() == completeMove && !c.destination.IsSet() {
			return c.destination.Invalidf("is required when %s is %q", c.completion.Name(), completeMove)
		}
		return nil
	})
	return c.fetch
}

func (c *fetcher) fetch(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
	path, err := c.file.Eval(f)
	if err != nil {
		return nil, err
	}
	file, err := c.find(ctx, path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return transfer.TurnAway(ctx, c.spec, f, c.notFound, c.notFoundLevel.Get(), err), nil
	case err != nil:
		return nil, &component.Failure{Err: err, Penalize: true}
	case !file.isRegular():
		return nil, &component.Failure{Err: fmt.Errorf("%q is not a regular file", path), Penalize: true}
	}
	if err := checkReadable(path); errors.Is(err, fs.ErrPermission) {
		return transfer.TurnAway(ctx, c.spec, f, c.denied, c.deniedLevel.Get(), err), nil
	}
	complete, err := c.planCompletion(f, path, &file)
	if err != nil {
		return nil, err
	}
	use := peek
	if complete != nil {
		use = consume
		f.Session().AfterCommit(complete)
	}
	switch err := readFile(f, path, file.version, use); {
	case errors.Is(err, errBusy):
		return nil, component.Retry(err)
	case errors.Is(err, fs.ErrNotExist) && isAbout(err, path):
		return nil, &component.Failure{Err: err, To: c.notFound, Penalize: true}
	case err != nil:
		return nil, &component.Failure{Err: err, Penalize: true}
	}
	f.Report(component.Event{Type: component.Fetch, URI: fileURI(path)})
	return c.success, nil
}

// find looks for a missing file among the claims that a crash left, since the flow may have no listing to do so.
func (c *fetcher) find(ctx context.Context, path string) (info, error) {
	const maxSearched = 10_000
	file, err := stat(path)
	if !errors.Is(err, fs.ErrNotExist) || c.completion.Get() == completeNone {
		return file, err
	}
	c.searching.Lock()
	defer c.searching.Unlock()
	if dir, _ := filepath.Split(path); !c.searched[dir] {
		if c.searched == nil || len(c.searched) >= maxSearched {
			c.searched = map[string]bool{}
		}
		c.searched[dir] = true
		if err := unlessGone(releaseClaims(ctx, c.spec.Log(), dir)); err != nil {
			c.spec.Log().Warn("could not look for files whose removal was cut short", "error", err)
		}
	}
	return stat(path)
}

// planCompletion returns what is to be done with the file, or nil. It checks now all
// that it can, while the FlowFile may still go to failure.
func (c *fetcher) planCompletion(f component.FlowFile, path string, file *info) (func() error, error) {
	switch c.completion.Get() {
	case completeNone:
		return nil, nil
	case completeDelete:
		return func() error { return removeIfUnchanged(path, file.version) }, nil
	}
	dir, err := c.destination.Eval(f)
	if err != nil {
		return nil, err
	}
	if _, err = c.directories.ensure(dir, fs.ModePerm); err == nil {
		err = checkWritable(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("the file could not be moved afterwards: %w", err)
	}
	m := &move{from: path, file: *file, dir: dir, uuid: f.UUID(), conflict: c.conflict.Get(), directories: &c.directories}
	if target := join(dir, filepath.Base(path)); m.conflict == moveFail && exists(target) {
		return nil, fmt.Errorf("the file could not be moved afterwards: %q already exists", target)
	}
	return m.run, nil
}
