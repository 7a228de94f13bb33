package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"runnel.example/runnel/component"
)

// DeleteFile removes the file that a FlowFile names.
var DeleteFile = component.Transform(nifiPackage+"DeleteFile", "Deletes a file, such as the source of a FlowFile that has been delivered.", deleteFile)

const deleteFileDetails = `The file must be directly in the directory: a Filename that leads elsewhere, by ` + "`..`" + ` or otherwise, goes to failure.
So does an empty Directory Path. Of a symbolic link, the link is deleted and never its target. An empty directory is deleted as a file is.

Nothing is deleted until all earlier work on the FlowFile is durable. If Runnel crashes just after deleting, the FlowFile goes to ` + "`not found`."

func deleteFile(s *component.Spec) component.TransformFunc {
	directory := component.Expr(s, "Directory Path", absolutePath, "The directory that has the file.").Default("${absolute.path}")
	filename := component.Expr(s, "Filename", component.NonEmpty, "The name of the file.").Default("${filename}")
	success := s.Relationship("success", "FlowFiles whose file was deleted.")
	notFound := s.Relationship("not found", "FlowFiles whose file or directory does not exist.")
	s.Failure("failure", "FlowFiles whose file was not deleted for another reason, penalized.").Penalizing()
	s.Tags("local", "files", "filesystem", "delete", "remove")
	s.Details(deleteFileDetails)
	s.Validate(func() error {
		if dir, literal := directory.Literal(); literal {
			if about, err := stat(dir); err != nil || !about.isDir() {
				return directory.Invalidf("%q is not an existing directory", dir)
			}
		}
		return nil
	})
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		dir, dirErr := directory.Eval(f)
		name, err := filename.Eval(f)
		if err := cmp.Or(dirErr, err); err != nil {
			return nil, err
		}
		path, err := directChild(dir, name)
		if err == nil {
			err = os.Remove(path)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return notFound, nil
		} else if err != nil {
			return nil, err
		}
		f.Report(component.Event{Type: component.RemoteInvocation, URI: fileURI(path), Details: "File deleted"})
		return success, nil
	}
}

// directChild returns the path of a name in a directory. The name may be a path that leads there.
func directChild(dir, name string) (string, error) {
	parent, base := filepath.Split(name)
	inside := base != "" && base != "." && base != ".."
	if inside && parent != "" {
		if !filepath.IsAbs(parent) {
			parent = join(dir, parent)
		}
		given, givenErr := stat(dir)
		reached, err := stat(parent)
		if err := cmp.Or(givenErr, err); err != nil {
			return "", err
		}
		inside = reached.identity == given.identity
	}
	if !inside {
		return "", fmt.Errorf("%q is not a file directly in %q", name, dir)
	}
	return join(dir, base), nil
}
