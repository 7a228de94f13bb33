package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"runnel.example/runnel/component"
)

// maxOpenFiles bounds the descriptors that one task holds while it waits for a sync.
const maxOpenFiles = 512

// delivery is one batch of PutFile. Its steps come in this order so that a crash
// at any point leaves either no file of that name or a whole one:
//
//  1. Write each FlowFile to a temporary file.
//  2. Sync those files together.
//  3. Rename them in the order of the batch, which settles conflicts within it.
//  4. Sync each directory once.
type delivery struct {
	*putter
	// entries has the directories that are ready, with their numbers of entries if
	// there is a Maximum File Count.
	entries map[string]int
}

// item is one FlowFile on its way to disk.
type item struct {
	*component.Parcel
	dir, path, temporary string
	// file is open from step 1 to step 2.
	file *os.File
	// written is false for a FlowFile that gave way to an existing file.
	written bool
	// redelivered is true if that file is taken to be its own, from before a crash.
	redelivered bool
}

func (d *delivery) run(ctx context.Context, batch []component.Parcel) error {
	items := make([]item, len(batch))
	for i := range items {
		items[i].Parcel = &batch[i]
	}
	for group := range slices.Chunk(items, maxOpenFiles) {
		for i := range group {
			if group[i].Err = ctx.Err(); group[i].Err == nil {
				group[i].Err = d.write(ctx, &group[i])
			}
		}
		syncAndClose(group)
	}
	// A cancelled batch comes again as a whole, so none of it may be left to conflict.
	cancelled := ctx.Err()
	for i := range items {
		it := &items[i]
		if it.Err = cmp.Or(it.Err, cancelled); it.Err == nil && it.written {
			it.Err = d.publish(it)
		}
		if it.temporary != "" && (it.Err != nil || !it.written) {
			discard(it.temporary)
		}
	}
	d.confirm(items)
	return cancelled
}

func (d *delivery) write(ctx context.Context, it *item) error {
	name := it.Get("filename")
	if name == "" || name == "." || name == ".." || strings.ContainsAny(name, "/\x00") {
		return fmt.Errorf("the filename %q is not a plain name, and could lead out of the directory", name)
	}
	if isTemporary(name) || isClaim(name) {
		return fmt.Errorf("the filename %q is of the form kept for temporary files, which may be removed", name)
	}
	st, err := d.metadata.eval(it.FlowFile)
	if err != nil {
		return err
	}
	if it.dir, err = d.directory.Eval(it.FlowFile); err != nil {
		return err
	}
	if err := d.prepare(ctx, it.dir, &st); err != nil {
		return err
	}
	it.path, it.temporary = join(it.dir, name), temporaryPath(it.dir, it.UUID())
	// Looking first only saves the writing. The rename decides.
	if _, err := d.checkRoom(it); err != nil {
		return err
	}
	if d.conflict.Get() != conflictReplace && exists(it.path) {
		return d.giveWay(it)
	}
	mode := fs.FileMode(0o666)
	if st.permissions.set {
		mode = st.permissions.file
	}
	if it.file, err = createTemporary(it.temporary, mode); err != nil {
		return err
	}
	if err := writeContent(it.FlowFile, it.file); err != nil {
		return err
	}
	it.written = true
	d.warnUnset(it.path, d.metadata.apply(&st, it.file))
	return nil
}

func (d *delivery) warnUnset(path string, err error) {
	if err != nil {
		d.spec.Log().Warn("could not set a time, permissions, an owner or a group", "path", path, "error", err)
	}
}

// prepare makes a directory ready, once for the batch.
func (d *delivery) prepare(ctx context.Context, dir string, st *stamp) error {
	if _, ready := d.entries[dir]; ready {
		return nil
	}
	if d.createDirs.Get() {
		mode := fs.ModePerm
		if st.permissions.set {
			mode = st.permissions.directory
		}
		made, err := d.directories.ensure(dir, mode)
		if err != nil {
			return err
		}
		for _, path := range made {
			d.warnUnset(path, d.metadata.chown(st, func(owner, group int) error { return os.Lchown(path, owner, group) }))
		}
	} else if _, err := stat(dir); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the directory %q does not exist, and %s is false", dir, d.createDirs.Name())
	}
	count := 0
	if d.maxFiles.IsSet() {
		err := eachEntry(ctx, dir, func(entry fs.DirEntry) {
			if !isTemporary(entry.Name()) {
				count++
			}
		})
		if err != nil {
			return err
		}
	}
	d.entries[dir] = count
	return nil
}

// checkRoom applies Maximum File Count, and returns how many entries have other names.
func (d *delivery) checkRoom(it *item) (others int, err error) {
	if !d.maxFiles.IsSet() {
		return 0, nil
	}
	if others = d.entries[it.dir]; exists(it.path) {
		others--
	}
	if others >= d.maxFiles.Get() {
		return others, fmt.Errorf("the directory %q has %d files, and the %s is %d", it.dir, others, d.maxFiles.Name(), d.maxFiles.Get())
	}
	return others, nil
}

func syncAndClose(items []item) {
	var files []*os.File
	for i := range items {
		if it := &items[i]; it.written {
			files = append(files, it.file)
		}
	}
	errs := syncFiles(files)
	for i := range items {
		it := &items[i]
		if it.written {
			it.Err, errs = errs[0], errs[1:]
		}
		if it.file != nil {
			it.Err = cmp.Or(it.Err, it.file.Close())
		}
	}
}

func (d *delivery) publish(it *item) error {
	others, err := d.checkRoom(it)
	if err != nil {
		return err
	}
	replace := d.conflict.Get() == conflictReplace
	switch err = rename(it.temporary, it.path, replace); {
	case err == nil:
		d.entries[it.dir] = others + 1
	case errors.Is(err, fs.ErrExist) && !replace:
		return d.giveWay(it)
	case errors.Is(err, unix.ENAMETOOLONG):
		name := it.Get("filename")
		return fmt.Errorf("the filename is too long, at %d bytes: %q cannot be written to %q", len(name), name, it.dir)
	}
	return err
}

// giveWay leaves an existing file as it is.
func (d *delivery) giveWay(it *item) error {
	it.written = false
	switch {
	case d.conflict.Get() == conflictIgnore:
		return nil
	case !hasContent(it.path, it.FlowFile):
		return fmt.Errorf("the file %q already exists", it.path)
	case !it.Resumed():
		return fmt.Errorf("the file %q already exists, with the same content", it.path)
	}
	it.redelivered = true
	return syncPath(it.path) // another program may have written it, without a sync
}

// confirm syncs the directory of an ignored FlowFile too: the existing file may be
// its own, renamed just before a crash.
func (d *delivery) confirm(items []item) {
	synced := map[string]error{}
	for i := range items {
		it := &items[i]
		if it.Err == nil {
			it.Err = d.directories.sync(it.dir, synced)
		}
		if it.Err != nil {
			continue
		}
		if it.Route = d.success; it.written || it.redelivered {
			it.Report(component.Event{Type: component.Send, URI: fileURI(it.path)})
		}
	}
}
