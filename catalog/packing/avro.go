package packing

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"runnel.example/runnel/component"
)

const (
	firstMetadata  = "Use First Metadata"
	commonMetadata = "Keep Only Common Metadata"
	ignoreMetadata = "Ignore Metadata"
	sameMetadata   = "Do Not Merge Uncommon Metadata"

	avroMIMEType  = "application/avro-binary"
	avroMagic     = "Obj\x01"
	avroSchemaKey = "avro.schema"
	avroCodecKey  = "avro.codec"
	maxAvroHeader = 16 << 20
)

var errAvroDamaged = errors.New("the Avro file is damaged")

// avroFormat joins Avro container files by copying their blocks.
type avroFormat struct{ strategy string }

type avroHeader struct {
	metadata map[string]string
	marker   [16]byte // ends the header and each block
}

func (a avroFormat) write(out component.ContentWriter, members *members) error {
	var first *avroHeader
	in := bufio.NewReader(nil)
	return members.each(func(member component.FlowFile) error {
		in.Reset(member.Open())
		header, err := readAvroHeader(in)
		switch {
		case err != nil:
		case first == nil:
			first = header
			_, err = out.Write(a.encode(first))
		default:
			err = a.compare(first, header)
		}
		if err == nil {
			err = copyAvroBlocks(out, in, header.marker, first.marker)
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return errors.New("the Avro file is cut short")
		}
		return err
	})
}

func isCustom(key string) bool { return !strings.HasPrefix(key, "avro.") }

func (h *avroHeader) codec() string { return cmp.Or(h.metadata[avroCodecKey], "null") }

func (a avroFormat) compare(first, other *avroHeader) error {
	if !sameAvroSchema(first.metadata[avroSchemaKey], other.metadata[avroSchemaKey]) {
		return refuse("its Avro schema differs from that of the first file")
	}
	if first.codec() != other.codec() {
		return refuse("its Avro codec is %q, and that of the first file is %q", other.codec(), first.codec())
	}
	for _, key := range slices.Sorted(maps.Keys(other.metadata)) {
		value, shared := first.metadata[key]
		differs := !shared || value != other.metadata[key]
		if isCustom(key) && differs && (a.strategy == sameMetadata || a.strategy == commonMetadata && shared) {
			return refuse("its Avro metadata %q differs from that of the first file", key)
		}
	}
	return nil
}

func (a avroFormat) encode(h *avroHeader) []byte {
	keys := slices.Sorted(maps.Keys(h.metadata))
	if a.strategy == ignoreMetadata {
		keys = slices.DeleteFunc(keys, isCustom)
	}
	data := binary.AppendVarint([]byte(avroMagic), int64(len(keys)))
	for _, key := range keys {
		for _, text := range []string{key, h.metadata[key]} {
			data = append(binary.AppendVarint(data, int64(len(text))), text...)
		}
	}
	return append(append(data, 0), h.marker[:]...)
}

func readAvroHeader(in *bufio.Reader) (*avroHeader, error) {
	if start, _ := in.Peek(len(avroMagic)); string(start) != avroMagic {
		return nil, errors.New("the content is not an Avro container file")
	}
	_, _ = in.Discard(len(avroMagic))
	h, budget := &avroHeader{metadata: map[string]string{}}, int64(maxAvroHeader)
	for {
		count, err := binary.ReadVarint(in)
		if count < 0 && err == nil { // the size in bytes follows
			count = -count
			_, err = binary.ReadVarint(in)
		}
		if err != nil {
			return nil, err
		}
		if count == 0 {
			break
		}
		for range count {
			key, err := readAvroText(in, &budget)
			if err == nil {
				h.metadata[key], err = readAvroText(in, &budget)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	if h.metadata[avroSchemaKey] == "" {
		return nil, errors.New("the Avro file has no schema")
	}
	_, err := io.ReadFull(in, h.marker[:])
	return h, err
}

func readAvroText(in *bufio.Reader, budget *int64) (string, error) {
	const overhead = 16 // of keeping any text, however short
	length, err := binary.ReadVarint(in)
	switch {
	case err != nil:
		return "", err
	case length < 0:
		return "", errAvroDamaged
	case length > *budget:
		return "", fmt.Errorf("the header of the Avro file is larger than %d MB", maxAvroHeader>>20)
	}
	*budget -= length + overhead
	var text strings.Builder
	_, err = io.CopyN(&text, in, length)
	return text.String(), err
}

// copyAvroBlocks copies the rest of a file, with one marker changed for another.
func copyAvroBlocks(out io.Writer, in *bufio.Reader, from, to [16]byte) error {
	var buffer [2 * binary.MaxVarintLen64]byte
	for {
		records, err := binary.ReadVarint(in)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		size, err := binary.ReadVarint(in)
		if err != nil {
			return err
		}
		if records < 0 || size < 0 {
			return errAvroDamaged
		}
		if _, err := out.Write(binary.AppendVarint(binary.AppendVarint(buffer[:0], records), size)); err != nil {
			return err
		}
		if _, err := io.CopyN(out, in, size); err != nil {
			return err
		}
		if _, err := io.ReadFull(in, buffer[:len(from)]); err != nil {
			return err
		}
		if [16]byte(buffer[:]) != from {
			return errAvroDamaged
		}
		if _, err := out.Write(to[:]); err != nil {
			return err
		}
	}
}
