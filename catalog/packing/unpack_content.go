package packing

import (
	"context"
	"fmt"
	"strings"

	"runnel.example/runnel/catalog/internal/archive"
	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/codec"
	"runnel.example/runnel/catalog/internal/flowfilev3"
	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component"
)

// UnpackContent makes a FlowFile of each file in an archive.
var UnpackContent = component.Transform("org.apache.nifi.processors.standard.UnpackContent",
	"Makes a FlowFile of each file in a tar or zip archive, or of each FlowFile in a package.", func(s *component.Spec) component.TransformFunc {
		return declareUnpackContent(s, codec.MaxExpansion, maxEntries)
	})

const (
	unpackTar = "tar"
	unpackZip = "zip"
	unpackV3  = "flowfile-stream-v3"
	unpackV2  = "flowfile-stream-v2"
	unpackV1  = "flowfile-tar-v1"

	maxEntries  = 10_000_000
	octetStream = "application/octet-stream"
)

var packageVersions = map[string]flowfilev3.Version{unpackV1: flowfilev3.V1, unpackV2: flowfilev3.V2, unpackV3: flowfilev3.V3}

const unpackContentDetails = `An archive is unpacked whole or not at all. It goes to failure if it is cut short or damaged, if the password is wrong, or if no file in it passes the filter. Tar and the FlowFile formats have no checksum over content, so a changed byte there does not show.

| Format | mime.type | Reads |
| --- | --- | --- |
| tar | any with "tar" in it | ustar, GNU and pax, with long names, sparse files and hard links; several archives that were joined. Decompress a .tar.gz first. |
| zip | application/zip, application/x-zip-compressed | Stored, Deflate, Deflate64, bzip2, xz and zstd entries; Zip64; ZipCrypto and WinZip AES. Not split archives. |
| flowfile-stream-v3, flowfile-stream-v2, flowfile-tar-v1 | application/flowfile-v3, -v2, -v1 | Every attribute but uuid |

**Names** stay inside the directory that you join path and filename to. A backslash separates directories, a leading slash or drive is taken off, and a step that starts like a drive, as C:name does, becomes C_name. A name with a ".." step fails the archive, unless the filter leaves it out. The attributes in a FlowFile package are never rewritten: it fails if a filename is absolute, or a filename or path has a ".." step. Its path may be absolute, as a listing's is.

Directories make no FlowFile. Symbolic links and devices are left out with a warning.

**Limits.** An archive may unpack to 2,000 times its size or 1 GB, whichever is more, and never to more than 1 TB or 10 million files. Memory does not grow with the archive, except that a tar file with hard links has its names kept.

MergeContent's Defragment strategy puts the files of a tar or zip archive together again.

Tested with archives from GNU tar, Info-ZIP and 7-Zip.`

func declareUnpackContent(s *component.Spec, bound codec.Expansion, entries int) component.TransformFunc {
	s.Tags("unpack", "unzip", "extract", "tar", "zip", "archive", "flowfile-stream")
	s.FreeOfEffects()
	s.Details(unpackContentDetails)
	format := component.Prop(s, "Packaging Format", component.OneOf(byMIMEType, unpackTar, unpackZip, unpackV3, unpackV2, unpackV1),
		"The format, or that mime.type names it. A FlowFile of any other type then goes to success unchanged.").Default(byMIMEType)
	names := component.Prop(s, "Filename Character Set", charset.Kind,
		"That of the names in a zip file that are not marked as UTF-8. Archives from Windows often need IBM437.").
		Default("UTF-8").When(format, unpackZip, byMIMEType)
	u := &unpacker{spec: s, bound: bound, maxEntries: entries}
	u.filter = component.Prop(s, "File Filter", component.Regex,
		"Only the tar and zip entries in whose full name this is found are unpacked.").Default(".*")
	password := component.Prop(s, "Password", component.NonEmpty, "Decrypts the zip entries that are encrypted.").
		Optional().Sensitive().When(format, unpackZip, byMIMEType)
	streamed := component.Prop(s, "Allow Stored Entries With Data Descriptor", component.Bool,
		"Whether to read an uncompressed zip entry whose size only follows it. With a Password it always is.").
		Default("false").Formerly("allow-stored-entries-wdd").When(format, unpackZip, byMIMEType)
	u.success = s.Relationship("success", "The unpacked FlowFiles.")
	original := s.Relationship("original", "The archives that were unpacked.")
	s.Failure("failure", "FlowFiles that could not be unpacked, unchanged.")
	s.Reads(mimeTypeAttr, "Names the format, if Packaging Format says so.")
	declareEntryAttributes(s)

	return func(ctx context.Context, f component.FlowFile) (_ *component.Relationship, err error) {
		kind := format.Get()
		if kind == byMIMEType {
			if kind, err = packagingByType(f); kind == "" {
				return u.success, err
			}
		}
		if version, ok := packageVersions[kind]; ok {
			err = u.unpackPackage(ctx, f, version)
		} else {
			err = u.withMemory(func(m *unpackMemory) error {
				if kind == unpackTar {
					return u.unpackArchive(ctx, f, archive.NewTar(f.Open(), f.Size()), m)
				}
				m.zip.Charset, m.zip.Password = names.Get(), password.Get()
				m.zip.RefuseStreamedStored = !streamed.Get() && !password.IsSet()
				if err := m.zip.Reset(f.Open(), f.Size()); err != nil {
					return err
				}
				return u.unpackArchive(ctx, f, &m.zip, m)
			})
		}
		if err != nil {
			return nil, fmt.Errorf("cannot unpack the content as %s: %w", kind, err)
		}
		return original, nil
	}
}

// packagingByType returns the format that mime.type names, or "".
func packagingByType(f component.FlowFile) (string, error) {
	mimeType, err := mediaType(f)
	for name, version := range packageVersions {
		if mimeType == version.MIMEType() {
			return name, nil
		}
	}
	switch {
	case mimeType == "application/zip", mimeType == "application/x-zip-compressed":
		return unpackZip, nil
	case strings.Contains(mimeType, unpackTar):
		return unpackTar, nil
	}
	return "", err
}

func declareEntryAttributes(s *component.Spec) {
	s.Writes(filenameAttr, "The entry's name, without its directory.")
	s.Writes(pathAttr, "The entry's directory: `a/b/` from tar, `a/b` from zip, and `/` if it has none.")
	s.Writes(mimeTypeAttr, "`application/octet-stream`, unless a packaged FlowFile has its own.")
	s.Writes(fragment.ID, "What the files of one tar or zip archive share. The original gets it too.")
	s.Writes(fragment.Index, "The file's place among them, from 1.")
	s.Writes(fragment.Count, "How many they are. The original gets it too.")
	s.Writes(fragment.OriginalName, "The archive's filename without .tar, .zip or .pkg, which MergeContent adds again.")
	s.Writes(modifiedAttr, "When the file was last written, such as `2024-03-01T09:30:00+0100`.")
	s.Writes(createdAttr, "When it was made, or else when it was last written.")
	s.Writes(changedAttr, "When its metadata last changed, if a tar file says.")
	s.Writes(accessedAttr, "When it was last read, if the archive says.")
	s.Writes(ownerAttr, "The name of its owner, from tar.")
	s.Writes(groupAttr, "The name of its group, from tar.")
	s.Writes(sizeAttr, "Its size in bytes.")
	s.Writes(modeAttr, "Its permissions, such as `rw-r--r--`.")
	s.Writes(encryptionAttr, "NONE, ZIP_STANDARD or AES, from zip.")
}
