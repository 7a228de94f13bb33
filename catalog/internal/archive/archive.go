// Package archive reads the files of tar and zip archives, and notices when one is damaged.
package archive

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"
)

// Entry is one thing in an archive. It is valid until the visit returns.
type Entry struct {
	// Name is as the archive has it, and so not safe to use. See [SplitName].
	Name string
	// Mode has the type and the permissions.
	Mode fs.FileMode
	// Size is exact: Content fails if it has more or less.
	Size int64
	// The times that the archive lacks are zero.
	Modified, Created, Changed, Accessed time.Time
	// Owner and Group are names, in tar only.
	Owner, Group string
	// Encryption is NONE, ZIP_STANDARD or AES, in zip only.
	Encryption string
}

// Walker is an archive that can be read any number of times.
type Walker interface {
	Walk(visit func(*Entry) error) error
	// Content opens the entry being visited. If its bytes are in the archive as they are,
	// offset says where; otherwise it is -1. They are sound once r, unless nil, has been read to its end.
	Content() (r io.Reader, offset int64, err error)
}

var errCutShort = errors.New("it is cut short")

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}

func isSeparator(r rune) bool { return r == '/' || r == '\\' }

func hasDrive(name string) bool {
	return len(name) >= 2 && name[1] == ':' && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z'
}

// Climbs reports whether a path has a step up, on any system.
func Climbs(path string) bool {
	for step := range strings.FieldsFuncSeq(path, isSeparator) {
		if strings.TrimRight(step, " ") == ".." { // Windows ignores the blanks
			return true
		}
	}
	return false
}

// Rooted reports whether a path starts at a root or a drive, on any system.
func Rooted(path string) bool { return path != "" && isSeparator(rune(path[0])) || hasDrive(path) }

// SplitName returns a relative directory, which may be empty, and a file name. On no system do
// they lead out of the directory that they are joined to.
func SplitName(name string) (dir, file string, err error) {
	if Climbs(name) {
		return "", "", fmt.Errorf("the name %.200q leads out of the archive", name)
	}
	steps := strings.FieldsFunc(name, isSeparator)
	if len(steps) > 0 && len(steps[0]) == 2 && hasDrive(steps[0]) {
		steps = steps[1:]
	}
	for i, step := range steps {
		if hasDrive(step) {
			steps[i] = step[:1] + "_" + step[2:]
		}
	}
	last := len(steps) - 1
	if last < 0 || steps[last] == "." || strings.Contains(name, "\x00") {
		return "", "", fmt.Errorf("%.200q is not a name for a file", name)
	}
	return strings.Join(steps[:last], "/"), steps[last], nil
}
