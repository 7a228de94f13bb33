package archive

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"time"
)

const (
	blockSize = 512
	// The types of entry that archive/tar has no names for.
	typeVolumeLabel = 'V'
	typeDumpDir     = 'D'
	typeContinued   = 'M'
)

// Tar reads a tar file, or several that were joined. A hard link is a file with its target's content.
type Tar struct {
	in   io.ReaderAt
	size int64

	reader  *tar.Reader
	current span
	// files is nil until a hard link shows that it is needed.
	files map[string]span
}

// span is where a file's bytes are. The offset of a sparse file is -1.
type span struct{ offset, size int64 }

// NewTar returns a reader of a tar file.
func NewTar(in io.ReaderAt, size int64) *Tar { return &Tar{in: in, size: size} }

// Walk visits the entries in order.
func (t *Tar) Walk(visit func(*Entry) error) error {
	var entry Entry
	t.files = nil
	return t.headers(t.size, func(reader *tar.Reader, h *tar.Header, at int64) error {
		t.reader, t.current = reader, spanOf(h, at)
		mode := fs.FileMode(h.Mode).Perm()
		switch h.Typeflag {
		case tar.TypeXGlobalHeader, typeVolumeLabel:
			return nil
		case typeContinued:
			return fmt.Errorf("%.200q is continued from another volume", h.Name)
		case tar.TypeDir, typeDumpDir:
			mode |= fs.ModeDir
		case tar.TypeSymlink:
			mode |= fs.ModeSymlink
		case tar.TypeChar, tar.TypeBlock, tar.TypeFifo:
			mode |= fs.ModeDevice
		case tar.TypeLink:
			target, found, err := t.target(h, at)
			if err != nil {
				return err
			}
			if t.current = target; !found {
				mode |= fs.ModeSymlink
			}
		}
		if t.files != nil && mode.IsRegular() {
			t.files[path.Clean(h.Name)] = t.current
		}
		entry = Entry{
			Name: h.Name, Mode: mode, Size: t.current.size, Owner: h.Uname, Group: h.Gname,
			Modified: h.ModTime, Changed: h.ChangeTime, Accessed: h.AccessTime,
		}
		whole, _, _ := strings.Cut(h.PAXRecords["LIBARCHIVE.creationtime"], ".")
		if whole != "" {
			if seconds, err := strconv.ParseInt(whole, 10, 64); err == nil {
				entry.Created = time.Unix(seconds, 0)
			}
		}
		return visit(&entry)
	})
}

// Content implements [Walker].
func (t *Tar) Content() (io.Reader, int64, error) {
	if t.current.offset < 0 {
		return t.reader, -1, nil
	}
	return nil, t.current.offset, nil
}

func spanOf(h *tar.Header, at int64) span {
	sparse := h.Typeflag == tar.TypeGNUSparse
	for key := range h.PAXRecords {
		sparse = sparse || strings.HasPrefix(key, "GNU.sparse.")
	}
	if sparse {
		at = -1
	}
	return span{at, h.Size}
}

// target finds the file before a hard link that it stands for.
func (t *Tar) target(link *tar.Header, at int64) (target span, found bool, err error) {
	if t.files == nil {
		t.files = map[string]span{}
		err = t.headers(at-1, func(_ *tar.Reader, h *tar.Header, at int64) error {
			if h.FileInfo().Mode().IsRegular() {
				t.files[path.Clean(h.Name)] = spanOf(h, at)
			}
			return nil
		})
	}
	if target, found = t.files[path.Clean(link.Linkname)]; target.offset < 0 {
		err = fmt.Errorf("%.200q is a hard link to a sparse file, which is not supported", link.Name)
	}
	return target, found, err
}

// headers visits the entries whose content starts no later than until.
func (t *Tar) headers(until int64, visit func(reader *tar.Reader, h *tar.Header, at int64) error) error {
	stream := io.NewSectionReader(t.in, 0, t.size)
	reader := tar.NewReader(stream)
	for end := int64(0); ; {
		h, err := reader.Next()
		at, _ := stream.Seek(0, io.SeekCurrent)
		switch {
		case errors.Is(err, io.EOF):
			if end, err = t.afterEnd(end, at); err != nil || end == t.size {
				return err
			}
			_, _ = stream.Seek(end, io.SeekStart)
			reader = tar.NewReader(stream)
			continue
		case end == 0 && at <= blockSize && (errors.Is(err, tar.ErrHeader) || errors.Is(err, io.ErrUnexpectedEOF)):
			return errors.New("it is cut short, or no tar file: its first header is not valid; a .tar.gz must be decompressed first")
		case errors.Is(err, tar.ErrHeader):
			return fmt.Errorf("there is no valid tar header before byte %d", at)
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return cutShort(err)
		case at > until:
			return nil
		}
		if end = at; h.Typeflag != tar.TypeLink && h.FileInfo().Mode().IsRegular() && spanOf(h, at).offset >= 0 {
			if h.Size > t.size-at {
				return errCutShort
			}
			end += h.Size
		}
		if err := visit(reader, h, at); err != nil {
			return err
		}
	}
}

// afterEnd checks for the block of zeros that tells a whole archive from one cut between two
// entries. It returns the first block after it that has data, or the size.
func (t *Tar) afterEnd(lastEntryEnd, at int64) (int64, error) {
	if at-lastEntryEnd < blockSize {
		return 0, errCutShort
	}
	var buffer [4 * blockSize]byte
	for from := at - blockSize; from < t.size; from += int64(len(buffer)) {
		part := buffer[:min(int64(len(buffer)), t.size-from)]
		if n, err := t.in.ReadAt(part, from); n < len(part) {
			return 0, cutShort(err)
		}
		if bytes.Count(part, []byte{0}) < len(part) {
			next := from + int64(len(part)-len(bytes.TrimLeft(part, "\x00")))/blockSize*blockSize
			if next < at {
				return 0, errCutShort
			}
			return next, nil
		}
	}
	return t.size, nil
}
