package files

import (
	"errors"
	"io/fs"
	"os"
	"os/user"
	"strconv"
	"strings"
	"sync"
	"time"

	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
)

// permissions is the value of PutFile's property, which may evaluate to nothing.
type permissions struct {
	set             bool
	file, directory fs.FileMode
}

func parsePermissions(text string) (p permissions, err error) {
	if strings.TrimSpace(text) == "" {
		return p, nil
	}
	if p.file, err = transfer.ParsePermissions(text); err != nil {
		return p, err
	}
	if p.set = true; text[0] >= '0' && text[0] <= '7' {
		p.directory = 0o100
	}
	// Whoever may read or write the files must be able to enter their directory.
	p.directory |= p.file | p.file&0o444>>2 | p.file&0o222>>1
	return p, nil
}

// metadata is the properties that say what PutFile sets on a file beside its content.
type metadata struct {
	modified, owner, group *component.Expression[string]
	permissions            *component.Expression[permissions]
	owners, groups         sync.Map // of names to numbers
}

// stamp is those properties' values for one FlowFile. Empty ones set nothing.
type stamp struct {
	modified, owner, group string
	permissions            permissions
}

func (m *metadata) declare(s *component.Spec) {
	text := component.Convert(component.String, func(text string) (string, error) { return strings.TrimSpace(text), nil })
	m.modified = component.Expr(s, "Last Modified Time", text,
		"The file's modification time, such as `2024-03-01T09:30:00+0100` or `${file.lastModifiedTime}`.").Optional()
	m.permissions = component.Expr(s, "Permissions", component.NewKind("text", parsePermissions),
		"The file's permissions, such as `rw-r-----` or `640`. New directories get them too, with the right to enter.").Optional()
	m.owner = component.Expr(s, "Owner", text, "The name or number of the owner of the file and of new directories.").Optional()
	m.group = component.Expr(s, "Group", text, "The name or number of the group of the file and of new directories.").Optional()
}

func (m *metadata) eval(f component.FlowFile) (st stamp, err error) {
	var errs [4]error
	st.modified, errs[0] = m.modified.Eval(f)
	st.permissions, errs[1] = m.permissions.Eval(f)
	st.owner, errs[2] = m.owner.Eval(f)
	st.group, errs[3] = m.group.Eval(f)
	return st, errors.Join(errs[:]...)
}

// apply sets all that it can on a file that has been written.
func (m *metadata) apply(st *stamp, file *os.File) error {
	var timeErr, modeErr error
	if st.modified != "" {
		var at time.Time
		if at, timeErr = time.Parse(transfer.TimeLayout, st.modified); timeErr == nil {
			timeErr = os.Chtimes(file.Name(), time.Time{}, at)
		}
	}
	if st.permissions.set {
		modeErr = file.Chmod(st.permissions.file)
	}
	return errors.Join(timeErr, modeErr, m.chown(st, file.Chown))
}

// chown sets the owner and the group apart, since only one may be allowed.
func (m *metadata) chown(st *stamp, chown func(owner, group int) error) error {
	owner, ownerErr := numberOf(st.owner, &m.owners, func(name string) (string, error) {
		u, err := user.Lookup(name)
		if err != nil {
			return "", err
		}
		return u.Uid, nil
	})
	group, groupErr := numberOf(st.group, &m.groups, func(name string) (string, error) {
		g, err := user.LookupGroup(name)
		if err != nil {
			return "", err
		}
		return g.Gid, nil
	})
	if group >= 0 {
		groupErr = chown(-1, group)
	}
	if owner >= 0 {
		ownerErr = chown(owner, -1)
	}
	return errors.Join(ownerErr, groupErr)
}

// numberOf returns the number of a user or a group, or -1 for none.
func numberOf(name string, known *sync.Map, lookup func(name string) (string, error)) (int, error) {
	if name == "" {
		return -1, nil
	}
	if number, ok := known.Load(name); ok {
		return number.(int), nil
	}
	text, lookupErr := lookup(name)
	if lookupErr != nil {
		text = name
	}
	number, err := strconv.Atoi(text)
	if err != nil || number < 0 {
		return -1, lookupErr
	}
	known.Store(name, number)
	return number, nil
}
