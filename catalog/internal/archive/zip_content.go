package archive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/flate"

	"runnel.example/runnel/catalog/internal/codec"
)

const methodStore, methodDeflate, methodDeflate64 = 0, 8, 9

var codecsByMethod = map[uint16]string{12: "bzip2", 93: "zstd", 95: "xz-lzma2"}

// decoders is the memory that reading an entry needs.
type decoders struct {
	compressed *bufio.Reader
	last       map[uint16]io.Reader
	checked    checkedReader
}

// Content implements [Walker]. It also adds the times that only the entry's own header has.
func (z *Zip) Content() (_ io.Reader, offset int64, err error) {
	r := &z.record
	if offset, err = z.readLocalHeader(); err != nil {
		return nil, 0, err
	}
	var stored io.Reader = io.NewSectionReader(z.in, offset, r.stored)
	encrypted := r.flags&flagEncrypted != 0
	switch {
	case r.flags&flagStrong != 0:
		err = errors.New("it has PKWARE's strong encryption, which is not supported")
	case encrypted && z.Password == "":
		err = errors.New("it is encrypted, and Password is not set")
	case encrypted && r.aes != nil:
		stored, err = newAESReader(stored, r, z.Password)
	case encrypted:
		stored, err = newZipCryptoReader(stored, r, z.Password)
	case r.method == methodStore && r.flags&flagDescriptor != 0 && z.RefuseStreamedStored:
		err = errors.New("it is stored with a data descriptor; set Allow Stored Entries With Data Descriptor to read it")
	}
	if err != nil {
		return nil, 0, err
	}
	// Version 2 of the AES format has an authentication code in place of the checksum.
	z.checked = checkedReader{stored: stored, left: z.entry.Size, want: r.crc, hasCRC: !encrypted || r.aes == nil || r.aes[0] != 2, encrypted: encrypted}
	if z.checked.content, err = z.decoder(stored); err != nil {
		return nil, 0, err
	}
	if encrypted || r.method != methodStore {
		offset = -1
	}
	return &z.checked, offset, nil
}

// readLocalHeader returns where the entry's bytes start.
func (z *Zip) readLocalHeader() (int64, error) {
	r := &z.record
	header, err := z.read(r.headerAt, localSize)
	if err != nil {
		return 0, err
	}
	if string(header[:4]) != localMagic {
		return 0, errors.New("its header is damaged")
	}
	nameLength, extraLength := int(le.Uint16(header[26:])), int(le.Uint16(header[28:]))
	if header, err = z.read(r.headerAt+localSize, nameLength+extraLength); err != nil {
		return 0, err
	}
	slashed := func(name []byte) []byte { return bytes.ReplaceAll(name, []byte(`\`), []byte("/")) }
	if name := header[:nameLength]; !bytes.Equal(name, r.rawName) && !bytes.Equal(slashed(name), slashed(r.rawName)) {
		return 0, fmt.Errorf("its header has another name, %.200q", name)
	}
	for id, data := range extras(header[nameLength:]) {
		z.entry.readTimes(id, data)
	}
	offset := r.headerAt + localSize + int64(len(header))
	if r.stored > z.directoryAt-offset {
		return 0, errCutShort
	}
	return offset, nil
}

func (z *Zip) decoder(stored io.Reader) (decoder io.Reader, err error) {
	method := z.record.method
	if method == methodStore || z.record.stored == 0 {
		return stored, nil
	}
	if z.compressed == nil {
		z.compressed, z.last = bufio.NewReaderSize(nil, 64<<10), map[uint16]io.Reader{}
	}
	z.compressed.Reset(stored)
	switch decoder = z.last[method]; {
	case method == methodDeflate && decoder == nil:
		decoder = flate.NewReader(z.compressed)
	case method == methodDeflate:
		err = decoder.(flate.Resetter).Reset(z.compressed, nil)
	case method == methodDeflate64:
		decoder = newDeflate64(z.compressed, decoder)
	case codecsByMethod[method] != "":
		decoder, err = codec.Named(codecsByMethod[method]).Decode(z.compressed, decoder)
	default:
		err = fmt.Errorf("its compression method, number %d, is not supported", method)
	}
	if err == nil {
		z.last[method] = decoder
	}
	return decoder, cutShort(err)
}

// checkedReader ends with io.EOF only if the content is what the directory says.
type checkedReader struct {
	content, stored   io.Reader
	left              int64
	crc, want         uint32
	hasCRC, encrypted bool
}

func (c *checkedReader) Read(p []byte) (int, error) {
	n, err := c.content.Read(p)
	c.crc = crc32.Update(c.crc, crc32.IEEETable, p[:n])
	switch c.left -= int64(n); {
	case c.left < 0:
		n, err = 0, errors.New("it is longer than the archive says")
	case err == nil:
		return n, nil
	case err != io.EOF: //nolint:errorlint // a wrapped one is a decoder's complaint, not the end
		err = cutShort(err)
	case c.left > 0:
		err = errCutShort
	case c.hasCRC && c.crc != c.want:
		err = errors.New("its checksum is wrong")
	case !c.encrypted:
		return n, io.EOF
	default: // the authentication code is checked after the last byte
		if _, err = io.Copy(io.Discard, c.stored); err == nil {
			return n, io.EOF
		}
	}
	if c.encrypted {
		err = fmt.Errorf("the Password is wrong, or the entry is damaged: %w", err)
	}
	return n, err
}
