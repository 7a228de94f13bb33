package fileserver

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
)

// DeleteDetails is for the page of a processor made with a [Deleter].
const DeleteDetails = `Filename must be a plain name, so that it cannot lead out of the directory. A directory is deleted only if it is empty.

When the server is down or refuses the login, FlowFiles go to failure. If that is terminated, they stay queued.`

// The values of Removal Strategy.
const removeFile, removeDirectory = "FILE", "DIRECTORY"

// Deleter deletes files and empty directories.
type Deleter struct {
	client    *Client
	strategy  *component.Property[string]
	dir, name *component.Expression[string]
}

// NewDeleter declares Removal Strategy, Directory Path and Filename.
func NewDeleter(c *Client) *Deleter {
	s, d := c.Spec, &Deleter{client: c}
	d.strategy = component.Prop(s, "Removal Strategy", component.Choices(
		component.Choice{Value: removeFile, Label: "File"}, component.Choice{Value: removeDirectory, Label: "Directory"},
	), "What to delete.").Default(removeFile)
	d.dir = component.Expr(s, "Directory Path", component.NonEmpty, "The file's directory, or the directory to delete.").Default("${path}")
	d.name = component.Expr(s, "Filename", component.NewKind("text", func(name string) (string, error) {
		if !isPlain(name) || transfer.Climbs(name) {
			return "", fmt.Errorf("%q is not a plain name", name)
		}
		return name, nil
	}), "The file's name.").Default("${filename}").When(d.strategy, removeFile)
	return d
}

// Finish declares the rest, and returns the processor's function.
func (d *Deleter) Finish() component.SinkFunc {
	s := d.client.Spec
	success := s.Relationship("success", "FlowFiles whose file or directory has been deleted.")
	notFound := s.Relationship("not found", "FlowFiles whose file or directory did not exist.")
	failure := s.Failure("failure", "FlowFiles whose file or directory could not be deleted, penalized.")
	s.Tags("delete", "remove")
	d.client.verifySignIn()
	return d.client.deliver(failure, func(f component.FlowFile, login Login) (errand, error) {
		target, noDir := d.dir.Eval(f)
		name, noName := d.name.Eval(f)
		remove, missing := Conn.RemoveDir, false
		if d.strategy.Get() == removeFile {
			target, remove = join(target, name), Conn.Remove
		}
		return errand{
			run: func(conn Conn, _ *io.SectionReader) error {
				err := remove(conn, target)
				if missing = errors.Is(err, fs.ErrNotExist); missing {
					return nil
				}
				return err
			},
			done: func(f component.FlowFile) *component.Relationship {
				if missing {
					return notFound
				}
				f.Report(component.Event{Type: component.RemoteInvocation, URI: d.client.uri(login, target), Details: "Object deleted"})
				return success
			},
		}, errors.Join(noDir, noName)
	})
}
