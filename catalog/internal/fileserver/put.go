package fileserver

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// PutDetails is for the page of a processor made with a [Putter].
const PutDetails = `Each task sends files one after another, in the order of their FlowFiles. With Dot Rename, a file is written as ´.ID.NAME´, where ID is from its
FlowFile's uuid, and renamed when it is whole. So of two uploads to one name, one wins whole.

The ´filename´ attribute may lead into a subdirectory, but not out of Remote Path. That property is taken as it evaluates, so do not
build it from attributes that a stranger can set.

After a crash the last batch is delivered again. A FlowFile that was waiting before the start, and whose file is there with the same content,
then goes to success whatever the Conflict Resolution. What cannot be set of the time, permissions, owner and group gives a warning.

When the server is down, full or refuses the login, FlowFiles go to failure. If that is terminated, they stay queued.`

// The values of Conflict Resolution.
const (
	conflictReplace = "REPLACE"
	conflictIgnore  = "IGNORE"
	conflictRename  = "RENAME"
	conflictReject  = "REJECT"
	conflictFail    = "FAIL"
	conflictNone    = "NONE"
)

// Putter writes FlowFiles to a server.
type Putter struct {
	Directories
	client                 *Client
	dir, temporary         *component.Expression[string]
	conflict               *component.Property[string]
	rejectEmpty, dotRename *component.Property[bool]
	modified, owner, group *component.Expression[string]
	permissions            *component.Expression[*fs.FileMode]
	success, reject        *component.Relationship
	busy                   transfer.Locks
}

// NewPutter declares Remote Path.
func NewPutter(c *Client) *Putter {
	return &Putter{client: c, dir: component.Expr(c.Spec, "Remote Path", component.String, "The directory to write to. Without it, the user's home.").Optional()}
}

// DeclareNaming declares Conflict Resolution, Reject Zero-Byte Files, Dot Rename and Temporary Filename.
func (p *Putter) DeclareNaming() {
	s := p.client.Spec
	p.conflict = component.Prop(s, "Conflict Resolution", component.Choices(
		component.Choice{Value: conflictReplace, Doc: "Replace the existing file."},
		component.Choice{Value: conflictIgnore, Doc: "Keep it, and send the FlowFile to success unwritten."},
		component.Choice{Value: conflictRename, Doc: "Keep it, and write `1.NAME`, or the first free number up to 99."},
		component.Choice{Value: conflictReject, Doc: "Keep it, and send the FlowFile to reject."},
		component.Choice{Value: conflictFail, Doc: "Keep it, and send the FlowFile to failure."},
		component.Choice{Value: conflictNone, Doc: "Do not look, and so replace it."},
	), "What to do when the name is taken.").Default(conflictNone)
	p.rejectEmpty = component.Prop(s, "Reject Zero-Byte Files", component.Bool, "Whether empty FlowFiles go to reject.").Default("true").Optional()
	p.dotRename = component.Prop(s, "Dot Rename", component.Bool,
		"Whether a file is written under a name that starts with a dot, and renamed when it is whole.").Default("true").Optional()
	p.temporary = component.Expr(s, "Temporary Filename", component.NonEmpty, "The name to write under first, in place of the one with a dot.").Optional()
}

// DeclareStamp declares Last Modified Time, Permissions, Remote Owner and Remote Group.
func (p *Putter) DeclareStamp() {
	s, text := p.client.Spec, component.Convert(component.String, func(text string) (string, error) { return strings.TrimSpace(text), nil })
	p.modified = component.Expr(s, "Last Modified Time", text, "The file's modification time, such as `2024-03-01T09:30:00+0100` or `${file.lastModifiedTime}`.").Optional()
	p.permissions = component.Expr(s, "Permissions", component.Convert(text, parsePermissions), "The file's permissions, such as `rw-r-----` or `640`.").Optional()
	p.owner = component.Expr(s, "Remote Owner", text, "The number of the file's owner.").Optional()
	p.group = component.Expr(s, "Remote Group", text, "The number of the file's group.").Optional()
}

func parsePermissions(text string) (*fs.FileMode, error) {
	if text == "" {
		return nil, nil
	}
	if len(text) == len("0640") {
		text = strings.TrimPrefix(text, "0")
	}
	mode, err := transfer.ParsePermissions(text)
	return &mode, err
}

// Finish declares the rest, and returns the processor's function.
func (p *Putter) Finish() component.SinkFunc {
	s := p.client.Spec
	p.success = s.Relationship("success", "FlowFiles whose files are on the server.")
	failure := s.Failure("failure", "FlowFiles that could not be written, penalized.")
	p.reject = s.Relationship("reject", "FlowFiles that are empty, or whose name is taken, if that is how they are to be treated.")
	s.Reads("filename", "The name of the file to write.")
	s.Tags("put", "upload", "archive")
	p.client.verify("Check the directory", p.verify)
	return p.client.deliver(failure, p.plan)
}

func (p *Putter) verify(conn Conn, attributes expression.Attributes) (string, error) {
	dir, err := transfer.ForVerify(p.dir, attributes)
	if err != nil {
		return "The server accepts the login. Remote Path has an expression, and was not tried.", nil //nolint:nilerr // the login is most of the question
	}
	dir = cmp.Or(dir, ".")
	about, err := conn.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) && p.Create.Get():
		return dir + " does not exist, and will be made.", nil
	case err == nil && !about.Mode.IsDir():
		return "", fmt.Errorf("%s is not a directory", dir)
	}
	return dir + " is there.", err
}

// delivery is one FlowFile on its way.
type delivery struct {
	*Putter
	dir, name, uuid string
	// own is the temporary name that the user gave.
	own     string
	stamp   Stamp
	resumed bool

	// written is the path of the file, and rejected why there is none.
	written  string
	rejected error
}

func (p *Putter) plan(f component.FlowFile, login Login) (errand, error) {
	d := &delivery{Putter: p, name: f.Get("filename"), uuid: f.UUID(), resumed: f.Resumed()}
	e := errand{done: func(f component.FlowFile) *component.Relationship {
		if d.rejected != nil {
			p.client.Spec.Log().Warn("rejecting a FlowFile", "reason", d.rejected, "filename", d.name, "uuid", d.uuid)
			if f.Set(component.FailureReason, d.rejected.Error()); f.Size() == 0 {
				f.Penalize()
			}
			return p.reject
		}
		if d.written != "" {
			f.Report(component.Event{Type: component.Send, URI: p.client.uri(login, d.written)})
		}
		return p.success
	}}
	if f.Size() == 0 && p.rejectEmpty.Get() {
		d.rejected = errors.New("it is empty")
		return e, nil
	}
	e.run = func(conn Conn, content *io.SectionReader) error {
		at := login.Address() + " "
		defer p.busy.Lock(at+join(d.dir, d.name), at+join(d.dir, cmp.Or(d.own, d.name)))()
		return d.run(conn, content)
	}
	return e, d.eval(f)
}

func (d *delivery) eval(f component.FlowFile) error {
	var errs [6]error
	var modified string
	d.dir, errs[0] = d.Putter.dir.Eval(f)
	d.own, errs[1] = d.temporary.Eval(f)
	modified, errs[2] = d.modified.Eval(f)
	d.stamp.Permissions, errs[3] = d.permissions.Eval(f)
	d.stamp.Owner, errs[4] = d.owner.Eval(f)
	d.stamp.Group, errs[5] = d.group.Eval(f)
	if modified != "" {
		if at, err := time.Parse(transfer.TimeLayout, modified); err == nil {
			d.stamp.Modified = at
		} else {
			d.warn(err)
		}
	}
	if strings.TrimSpace(d.dir) == "" {
		d.dir = ""
	}
	// Where there is no directory, a name that starts with a slash would be absolute.
	if _, last := path.Split(d.name); !isPlain(last) || transfer.Climbs(d.name) || path.IsAbs(d.name) && d.dir == "" || strings.ContainsRune(d.name+d.dir+d.own, 0) {
		return fmt.Errorf("%q is not the name of a file inside the directory", d.name)
	}
	return errors.Join(errs[:]...)
}

func (d *delivery) warn(err error) {
	d.client.Spec.Log().Warn("a file is delivered without all of its time, permissions, owner and group", "filename", d.name, "error", err)
}

func (d *delivery) run(conn Conn, content *io.SectionReader) error {
	target, err := d.resolve(conn, content)
	if err != nil || target == "" {
		return err
	}
	if err := d.ensure(conn, d.dir); err != nil {
		return err
	}
	first := target
	if d.own != "" {
		first = join(d.dir, d.own)
	} else if d.dotRename.Get() {
		const longestName = 255
		dir, name := path.Split(target)
		if name = fmt.Sprintf(".%.8s.%s", d.uuid, name); len(name) > longestName {
			name = "." + d.uuid
		}
		first = dir + name
	}
	err = conn.Upload(first, content, d.stamp, d.warn)
	if err == nil && first != target {
		err = conn.Rename(first, target, d.replaces())
	}
	if err == nil {
		d.written = target
	} else if first != target {
		_ = conn.Remove(first) // it may not have been made, and another attempt takes its place
	}
	return err
}

func (d *delivery) replaces() bool {
	return d.conflict.Get() == conflictNone || d.conflict.Get() == conflictReplace
}

// resolve returns the path to write to, or "" if nothing is to be written.
func (d *delivery) resolve(conn Conn, content *io.SectionReader) (string, error) {
	const mostRenames = 99
	target := join(d.dir, d.name)
	if d.replaces() {
		return target, nil
	}
	dir, name := path.Split(target)
	for n := 1; ; n++ {
		there, err := conn.Stat(target)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return target, nil
		case err != nil:
			return "", err
		case there.Mode.IsDir() && n == 1:
			return "", fmt.Errorf("%s is a directory", target)
		case d.conflict.Get() == conflictIgnore:
			return "", nil
		case d.resumed && there.Size == content.Size() && holds(conn, target, content):
			d.written = target
			return "", nil
		case d.conflict.Get() == conflictFail:
			return "", fmt.Errorf("%s exists already", target)
		case d.conflict.Get() == conflictReject, n > mostRenames:
			d.rejected = fmt.Errorf("%s exists already", target)
			return "", nil
		}
		target = dir + strconv.Itoa(n) + "." + name
	}
}

// holds reports whether a file is known to have some content.
func holds(conn Conn, name string, content *io.SectionReader) bool {
	ours, theirs := sha256.New(), sha256.New()
	_, err := io.Copy(ours, io.NewSectionReader(content, 0, content.Size()))
	return err == nil && conn.Download(name, content.Size(), func() io.Writer { theirs.Reset(); return theirs }) == nil &&
		bytes.Equal(ours.Sum(nil), theirs.Sum(nil))
}
