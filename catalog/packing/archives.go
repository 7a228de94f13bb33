package packing

import (
	"archive/tar"
	"archive/zip"
	"io"
	"math"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"

	"runnel.example/runnel/catalog/internal/archive"
	"runnel.example/runnel/component"
)

const (
	permissionsAttr = "tar.permissions"
	// defaultMode has the bit for a regular file, as NiFi writes it.
	defaultMode = 0o100644
)

// entryName is a member's name in an archive, which unpacking cannot take outside its directory.
func entryName(member component.FlowFile, keepPath bool) (string, error) {
	name := member.Get(filenameAttr)
	if name == "" || strings.HasSuffix(name, "/") || strings.Contains(name, "\x00") {
		return "", refuse("%q is not a name for a file", name)
	}
	if keepPath {
		name = member.Get("path") + "/" + name
	}
	name = path.Clean(strings.TrimLeft(name, "/"))
	if name == "." || archive.Climbs(name) {
		return "", refuse("the name %q leads out of the archive", name)
	}
	return name, nil
}

type tarFormat struct {
	keepPath bool
	modified *component.Expression[string]
}

func (t tarFormat) write(out component.ContentWriter, members *members) error {
	w, now := tar.NewWriter(out), time.Now()
	err := members.each(func(member component.FlowFile) error {
		name, err := entryName(member, t.keepPath)
		if err != nil {
			return err
		}
		modified, err := t.modified.Eval(member)
		if err != nil {
			return err
		}
		entry := tar.Header{Name: name, Size: member.Size(), Mode: defaultMode, ModTime: timeOr(modified, now).Truncate(time.Second)}
		if mode, err := strconv.ParseUint(member.Get(permissionsAttr), 8, 9); err == nil {
			entry.Mode = int64(mode)
		}
		if err := w.WriteHeader(&entry); err != nil {
			return err
		}
		_, err = member.Open().WriteTo(w)
		return err
	})
	if err != nil {
		return err
	}
	return w.Close()
}

// timeOr reads ISO 8601, also with the offset as file.lastModifiedTime has it.
func timeOr(text string, fallback time.Time) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t
		}
	}
	return fallback
}

type zipFormat struct {
	keepPath bool
	level    int
	deflater *flate.Writer // shared by all entries, as it is large
}

func (z *zipFormat) compressor(out io.Writer) (_ io.WriteCloser, err error) {
	if z.deflater == nil {
		z.deflater, err = flate.NewWriter(out, z.level)
		return z.deflater, err
	}
	z.deflater.Reset(out)
	return z.deflater, nil
}

func (z *zipFormat) write(out component.ContentWriter, members *members) error {
	w, now, taken := zip.NewWriter(out), time.Now(), map[string]bool{}
	w.RegisterCompressor(zip.Deflate, z.compressor)
	err := members.each(func(member component.FlowFile) error {
		name, err := entryName(member, z.keepPath)
		switch {
		case err != nil:
			return err
		case taken[name]:
			return refuse("the archive already has an entry named %q", name)
		case len(name) > math.MaxUint16:
			return refuse("the name is longer than the %d bytes of a ZIP entry", math.MaxUint16)
		}
		name = strings.Clone(name)
		taken[name] = true
		entry, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: now})
		if err == nil {
			_, err = member.Open().WriteTo(entry)
		}
		return err
	})
	if err != nil {
		return err
	}
	return w.Close()
}
