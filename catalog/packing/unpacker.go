package packing

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"

	"runnel.example/runnel/catalog/internal/archive"
	"runnel.example/runnel/catalog/internal/codec"
	"runnel.example/runnel/catalog/internal/flowfilev3"
	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javaregex"
)

const (
	pathAttr       = "path"
	modifiedAttr   = "file.lastModifiedTime"
	createdAttr    = "file.creationTime"
	changedAttr    = "file.lastMetadataChange"
	accessedAttr   = "file.lastAccessTime"
	ownerAttr      = "file.owner"
	groupAttr      = "file.group"
	sizeAttr       = "file.size"
	modeAttr       = "file.permissions"
	encryptionAttr = "file.encryptionMethod"

	fileTimeLayout = "2006-01-02T15:04:05-0700"
)

// unpacker makes FlowFiles of what an archive or a package holds.
type unpacker struct {
	spec       *component.Spec
	filter     *component.Property[*javaregex.Regexp]
	success    *component.Relationship
	bound      codec.Expansion
	maxEntries int
	memory     sync.Pool
}

type unpackMemory struct {
	zip    archive.Zip
	buffer copyBuffer
}

func (u *unpacker) withMemory(work func(*unpackMemory) error) error {
	m, ok := u.memory.Get().(*unpackMemory)
	if !ok {
		m = new(unpackMemory)
	}
	err := work(m)
	if err == nil { // a decoder's state after an error is not to be relied on
		u.memory.Put(m)
	}
	return err
}

func (u *unpacker) tooMany() error {
	return fmt.Errorf("it has more than %d files, the limit", u.maxEntries)
}

// wanted visits the entries that pass the filter and are not directories.
func (u *unpacker) wanted(ctx context.Context, from archive.Walker, visit func(*archive.Entry) error) error {
	filter := u.filter.Get()
	return from.Walk(func(e *archive.Entry) error {
		if err := ctx.Err(); err != nil || e.Mode.IsDir() {
			return err
		}
		if filter.String() != ".*" {
			if found, err := filter.Find(e.Name); !found {
				return err
			}
		}
		return visit(e)
	})
}

// survey counts the files, and refuses what the headers alone condemn before anything is written.
func (u *unpacker) survey(ctx context.Context, f component.FlowFile, from archive.Walker) (files int, err error) {
	limit := u.bound.Limit(f.Size())
	left, others, other := limit, 0, ""
	err = u.wanted(ctx, from, func(e *archive.Entry) error {
		if !e.Mode.IsRegular() {
			others, other = others+1, e.Name
			return nil
		}
		if files++; files > u.maxEntries {
			return u.tooMany()
		}
		if left -= e.Size; left < 0 {
			return tooLarge(limit)
		}
		_, _, err := archive.SplitName(e.Name)
		return err
	})
	switch {
	case err != nil:
		return 0, err
	case files == 0:
		return 0, errors.New("it has no file, or none that passes the File Filter")
	case others > 0:
		u.spec.Log().Warn("left out links and devices", "archive", f.Get(filenameAttr), "count", others, "last", other)
	}
	return files, nil
}

func (u *unpacker) unpackArchive(ctx context.Context, f component.FlowFile, from archive.Walker, m *unpackMemory) error {
	count, err := u.survey(ctx, f, from)
	if err != nil {
		return err
	}
	split := fragment.Begin(f, count)
	defer split.End()
	for _, extension := range []string{".tar", ".zip", ".pkg"} {
		if stem, ok := strings.CutSuffix(f.Get(filenameAttr), extension); ok {
			f.Set(fragment.OriginalName, stem)
		}
	}
	index := 0
	return u.wanted(ctx, from, func(e *archive.Entry) error {
		if !e.Mode.IsRegular() {
			return nil
		}
		file, err := extract(ctx, f, from, e.Size, &m.buffer)
		if err != nil {
			return fmt.Errorf("the entry %.200q: %w", e.Name, err)
		}
		index++
		file.Set(fragment.Index, strconv.Itoa(index))
		describe(file, e)
		return f.Session().Transfer(file, u.success)
	})
}

// extract shares the archive's bytes where it can, and copies them where it must.
func extract(ctx context.Context, f component.FlowFile, from archive.Walker, size int64, buffer *copyBuffer) (component.FlowFile, error) {
	content, offset, err := from.Content()
	if err != nil {
		return nil, err
	}
	if offset < 0 {
		file := f.Session().Child(f)
		return file, buffer.copy(ctx, file.Write(), content, size)
	}
	if content != nil {
		if err := buffer.copy(ctx, io.Discard, content, size); err != nil {
			return nil, err
		}
	}
	file := f.Session().Clone(f)
	file.Slice(offset, size)
	return file, nil
}

func describe(file component.FlowFile, e *archive.Entry) {
	dir, name, _ := archive.SplitName(e.Name) // the survey has checked it
	isTar := e.Encryption == ""
	if isTar || dir == "" {
		dir += "/"
	}
	file.Set(filenameAttr, name)
	file.Set(pathAttr, dir)
	file.Set(mimeTypeAttr, octetStream)
	file.Set(sizeAttr, strconv.FormatInt(e.Size, 10))
	file.Set(modeAttr, e.Mode.Perm().String()[1:])
	if isTar {
		file.Set(ownerAttr, e.Owner)
		file.Set(groupAttr, e.Group)
	} else {
		file.Set(encryptionAttr, e.Encryption)
	}
	modified := e.Modified.Local().Format(fileTimeLayout)
	file.Set(modifiedAttr, modified)
	file.Set(createdAttr, modified)
	setTime(file, createdAttr, e.Created)
	setTime(file, changedAttr, e.Changed)
	setTime(file, accessedAttr, e.Accessed)
}

func setTime(file component.FlowFile, attribute string, t time.Time) {
	if !t.IsZero() {
		file.Set(attribute, t.Local().Format(fileTimeLayout))
	}
}

func (u *unpacker) unpackPackage(ctx context.Context, f component.FlowFile, version flowfilev3.Version) error {
	content := f.Open()
	reader := flowfilev3.NewReader(content, version)
	var firstID string
	for count := 0; ctx.Err() == nil; count++ {
		header, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF) && count == 0:
			return errors.New("it is empty")
		case errors.Is(err, io.EOF):
			if f.Set(fragment.Count, strconv.Itoa(count)); firstID != "" {
				f.Set(fragment.ID, firstID)
			}
			return nil
		case err != nil:
			return err
		case count == u.maxEntries:
			return u.tooMany()
		}
		offset, err := reader.Skip(content, f.Size())
		if err != nil {
			return err
		}
		file := f.Session().Clone(f)
		file.Slice(offset, header.Size)
		file.Set(mimeTypeAttr, octetStream)
		for _, a := range header.Attributes {
			if a.Name == filenameAttr && archive.Rooted(a.Value) || (a.Name == filenameAttr || a.Name == pathAttr) && archive.Climbs(a.Value) {
				return fmt.Errorf("the %s %.200q leads out of the package", a.Name, a.Value)
			}
			file.Set(a.Name, a.Value)
		}
		if count == 0 {
			firstID = file.Get(fragment.ID)
		}
		if err := f.Session().Transfer(file, u.success); err != nil {
			return err
		}
	}
	return ctx.Err()
}
