package files

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"

	"runnel.example/runnel/component"
)

// errBusy means that a file is not finished, and may be read later.
var errBusy = errors.New("it is still being written")

// usage says how finished a file must be.
type usage int

const (
	// peek lets the file grow meanwhile, as a log does.
	peek usage = iota
	// snapshot lets it not change at all.
	snapshot
	// consume is for a file that will be taken away. It must also have no writer,
	// whose next bytes would be lost.
	consume
)

// readFile makes a file the content, and fails with errBusy unless it was the
// wanted version throughout.
func readFile(f component.FlowFile, path string, want version, use usage) error {
	// Without O_NONBLOCK, a named pipe put in the file's place would hang the task.
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if use == consume && hasWriter(file) {
		return &fs.PathError{Op: "read", Path: path, Err: errBusy}
	}
	if _, err := f.Write().ReadFrom(file); err != nil {
		return err
	}
	after, err := statOpen(file)
	grew := after.identity == want.identity && after.size > want.size
	if err == nil && after.version != want && (use != peek || !grew) {
		return &fs.PathError{Op: "read", Path: path, Err: errBusy}
	}
	return err
}
