package flowfilev3

import (
	"archive/tar"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/xmltext"
)

// Version 1 is a tar file of these two entries. The first is a list of Java
// properties in XML.
const (
	attributesEntry = "flowfile.attributes"
	contentEntry    = "flowfile.content"
)

// Java's reader insists on this document type, and does not fetch it.
const propertiesStart = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE properties SYSTEM "http://java.sun.com/dtd/properties.dtd">
<properties>
`

func writeTar(out io.Writer, attributes iter.Seq2[string, string], size int64, content io.Reader) error {
	properties := bytes.NewBufferString(propertiesStart)
	for name, value := range attributes {
		if !fitsXML(name) || !fitsXML(value) {
			return fmt.Errorf("the attribute %q has a character that the XML of a version 1 package cannot hold", name)
		}
		properties.WriteString(`<entry key="`)
		_ = xml.EscapeText(properties, []byte(name))
		properties.WriteString(`">`)
		_ = xml.EscapeText(properties, []byte(value))
		properties.WriteString("</entry>\n")
	}
	properties.WriteString("</properties>\n")

	archive := tar.NewWriter(out)
	add := func(name string, size int64, content io.Reader) error {
		if err := archive.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o644, ModTime: time.Now()}); err != nil {
			return err
		}
		_, err := io.Copy(archive, content)
		return err
	}
	if err := add(attributesEntry, int64(properties.Len()), properties); err != nil {
		return err
	}
	if err := add(contentEntry, size, content); err != nil {
		return err
	}
	return archive.Close()
}

func fitsXML(text string) bool {
	_, why := xmltext.Forbidden(text)
	return why == nil
}

// readTarHeader leaves the stream at the first byte of the content.
func (r *Reader) readTarHeader() error {
	archive := tar.NewReader(r.in)
	entry, err := nextEntry(archive, attributesEntry)
	if err != nil {
		return err
	}
	if entry.Size > maxAttributeBytes {
		return errAttributesTooLong
	}
	properties, err := io.ReadAll(archive)
	if err != nil {
		return err
	}
	if err := r.parseProperties(properties); err != nil {
		return err
	}
	if entry, err = nextEntry(archive, contentEntry); err != nil {
		return err
	}
	r.header.Size = entry.Size
	return nil
}

func nextEntry(archive *tar.Reader, name string) (*tar.Header, error) {
	entry, err := archive.Next()
	switch {
	case errors.Is(err, tar.ErrHeader), errors.Is(err, tar.ErrFieldTooLong):
		return nil, malformed("it is not a tar file")
	case err != nil:
		return nil, err
	case entry.Name != name || entry.Typeflag != tar.TypeReg:
		return nil, malformed("it has the entry %.100q where the file %q should be", entry.Name, name)
	}
	return entry, nil
}

func (r *Reader) parseProperties(text []byte) error {
	var s xmltext.Scanner
	for s.Reset(bytes.NewReader(text), int64(len(text))); ; {
		token, err := s.Next()
		switch {
		case err != nil:
			return malformed("%s: %v", attributesEntry, err)
		case token.Kind == xmltext.End:
			return nil
		case token.Kind != xmltext.Start, s.Depth() == 1 && token.Name.Local == "properties":
			continue
		case s.Depth() == 1:
			return malformed("%s is not a list of properties", attributesEntry)
		}
		element, err := s.Element()
		if err != nil {
			return malformed("%s: %v", attributesEntry, err)
		}
		if element.Name.Local == "entry" {
			key, _ := element.Attr("key")
			r.header.Attributes = append(r.header.Attributes, Attribute{strings.Clone(key), element.Content()})
		}
		if len(r.header.Attributes) > maxAttributes {
			return errTooManyAttributes
		}
	}
}

// endTar returns io.EOF if only padding follows the content.
func (r *Reader) endTar() error {
	for {
		b, err := r.in.ReadByte()
		if err != nil {
			return err
		}
		if b != 0 {
			return malformed("there is more after %s, and version 1 holds one FlowFile", contentEntry)
		}
	}
}
