package archive

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"runnel.example/runnel/catalog/internal/charset"
)

const (
	localMagic, localSize         = "PK\x03\x04", 30
	centralMagic, centralSize     = "PK\x01\x02", 46
	endMagic, endSize             = "PK\x05\x06", 22
	end64Magic, end64Size         = "PK\x06\x06", 56
	locator64Magic, locator64Size = "PK\x06\x07", 20

	flagEncrypted, flagDescriptor, flagStrong, flagUTF8 = 1, 1 << 3, 1 << 6, 1 << 11

	extraZip64, extraNTFS, extraTimes, extraUnicodeName, extraAES = 0x0001, 0x000a, 0x5455, 0x7075, 0x9901
)

var (
	le = binary.LittleEndian

	errDirectory = errors.New("its directory of entries is damaged")
)

// Zip reads a zip file. Unlike archive/zip it keeps no list of the entries in memory, and it
// decrypts. It is made once and then reset for each file, since its decoders are large.
type Zip struct {
	// Charset is that of the names that are not marked as UTF-8.
	Charset  *charset.Charset
	Password string
	// RefuseStreamedStored refuses an uncompressed entry whose size only follows it.
	RefuseStreamedStored bool

	in   io.ReaderAt
	size int64
	// base is the length of what comes before the archive, such as a program that extracts it.
	base, directoryAt, directorySize int64
	count                            uint64

	entry            Entry
	record           record
	directory        *bufio.Reader
	central, scratch []byte
	decoders
}

// record is what the directory says of how an entry is stored.
type record struct {
	flags, method, dosTime uint16
	crc                    uint32
	stored, headerAt       int64
	rawName, aes           []byte
}

// Reset starts on a file.
func (z *Zip) Reset(in io.ReaderAt, size int64) error {
	z.in, z.size = in, size
	tailAt := max(size-endSize-math.MaxUint16, 0)
	tail, err := z.read(tailAt, int(size-tailAt))
	if err != nil {
		return err
	}
	i := bytes.LastIndex(tail[:max(len(tail)-endSize+len(endMagic), 0)], []byte(endMagic))
	if i < 0 || int(le.Uint16(tail[i+20:])) > len(tail)-i-endSize {
		return errors.New("it is cut short, or no zip file: the directory at its end is missing")
	}
	end, endAt := tail[i:], tailAt+int64(i)
	if bytes.Contains(end[endSize+int(le.Uint16(end[20:])):], []byte(localMagic)) {
		return errCutShort // what was found is the end of an archive within this one
	}
	disk, length, at := uint32(le.Uint16(end[4:])), uint64(le.Uint32(end[12:])), uint64(le.Uint32(end[16:]))
	z.count = uint64(le.Uint16(end[10:]))
	if end, err := z.read(endAt-locator64Size-end64Size, end64Size+locator64Size); err == nil &&
		string(end[:4]) == end64Magic && string(end[end64Size:][:4]) == locator64Magic {
		endAt -= locator64Size + end64Size
		disk, z.count, length, at = le.Uint32(end[16:]), le.Uint64(end[32:]), le.Uint64(end[40:]), le.Uint64(end[48:])
	}
	switch {
	case disk != 0:
		return errors.New("it is one part of a split archive")
	case length > uint64(endAt) || at > uint64(endAt)-length:
		return errDirectory
	}
	z.directoryAt, z.directorySize = endAt-int64(length), int64(length)
	if z.base = z.directoryAt - int64(at); z.base > 0 {
		if start, err := z.read(0, len(localMagic)); err == nil && string(start) == localMagic {
			return errors.New("its directory does not cover its start: it is damaged, or several archives were joined")
		}
	}
	return nil
}

// read returns bytes that are valid until the next call.
func (z *Zip) read(at int64, n int) ([]byte, error) {
	if at < 0 || int64(n) > z.size-at {
		return nil, errCutShort
	}
	z.scratch = slices.Grow(z.scratch[:0], n)[:n]
	if got, err := z.in.ReadAt(z.scratch, at); got < n {
		return nil, cutShort(err)
	}
	return z.scratch, nil
}

// Walk visits the entries in the order of the directory.
func (z *Zip) Walk(visit func(*Entry) error) error {
	if z.directory == nil {
		z.directory = bufio.NewReaderSize(nil, 16<<10)
	}
	z.directory.Reset(io.NewSectionReader(z.in, z.directoryAt, z.directorySize))
	for seen := uint64(0); ; seen++ {
		fixed, err := z.directory.Peek(centralSize)
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case len(fixed) == 0 && uint16(seen) == uint16(z.count): // some writers let the count wrap
			return nil
		case err != nil || string(fixed[:4]) != centralMagic:
			return errDirectory
		}
		n := centralSize + int(le.Uint16(fixed[28:])) + int(le.Uint16(fixed[30:])) + int(le.Uint16(fixed[32:]))
		z.central = slices.Grow(z.central[:0], n)[:n]
		if _, err := io.ReadFull(z.directory, z.central); err != nil {
			return cutShort(err)
		}
		if err := z.parse(z.central); err != nil {
			return err
		}
		if err := visit(&z.entry); err != nil {
			return err
		}
	}
}

func (z *Zip) parse(b []byte) error {
	r, e := &z.record, &z.entry
	*r = record{flags: le.Uint16(b[8:]), method: le.Uint16(b[10:]), dosTime: le.Uint16(b[12:]), crc: le.Uint32(b[16:])}
	*e = Entry{Modified: dosTime(le.Uint16(b[14:]), r.dosTime), Encryption: "NONE"}
	r.rawName = b[centralSize:][:le.Uint16(b[28:])]
	numbers := [...]int64{int64(le.Uint32(b[24:])), int64(le.Uint32(b[20:])), int64(le.Uint32(b[42:]))}
	name, isUTF8 := r.rawName, r.flags&flagUTF8 != 0
	for id, data := range extras(b[centralSize+len(name):][:le.Uint16(b[30:])]) {
		switch {
		case id == extraZip64:
			for i, n := range numbers {
				if n == math.MaxUint32 && len(data) >= 8 {
					numbers[i], data = int64(le.Uint64(data)), data[8:]
				}
			}
		case id == extraUnicodeName && len(data) > 5 && le.Uint32(data[1:]) == crc32.ChecksumIEEE(r.rawName):
			name, isUTF8 = data[5:], true
		case id == extraAES && len(data) >= 7:
			r.aes, r.method = data, le.Uint16(data[5:])
		default:
			e.readTimes(id, data)
		}
	}
	if e.Size, r.stored, r.headerAt = numbers[0], numbers[1], numbers[2]+z.base; slices.Min(numbers[:]) < 0 {
		return errDirectory
	}
	if r.flags&flagEncrypted != 0 {
		if e.Encryption = "ZIP_STANDARD"; r.aes != nil {
			e.Encryption = "AES"
		}
	}
	var err error
	if !isUTF8 {
		name, err = z.Charset.Decode(name)
	}
	if err != nil || !utf8.Valid(name) {
		return fmt.Errorf("the name %.200q is not valid in the Filename Character Set; archives from Windows often need IBM437", r.rawName)
	}
	e.Name = string(name)
	e.Mode = zipMode(e, b[5], le.Uint32(b[38:]))
	return nil
}

func zipMode(e *Entry, system byte, attributes uint32) fs.FileMode {
	const unix, macOS, typeBits, symlink, dosReadOnly, dosDirectory = 3, 19, 0o170000, 0o120000, 0x01, 0x10
	mode, unixMode := fs.FileMode(0o644), attributes>>16
	if (system == unix || system == macOS) && unixMode != 0 {
		if mode = fs.FileMode(unixMode).Perm(); unixMode&typeBits == symlink {
			mode |= fs.ModeSymlink
		}
	} else if attributes&dosReadOnly != 0 {
		mode = 0o444
	}
	if e.Size == 0 && (attributes&dosDirectory != 0 || strings.HasSuffix(e.Name, "/") || strings.HasSuffix(e.Name, `\`)) {
		mode |= fs.ModeDir
	}
	return mode
}

// extras yields the optional fields of a header. Padding may follow them.
func extras(b []byte) iter.Seq2[uint16, []byte] {
	return func(yield func(uint16, []byte) bool) {
		for len(b) >= 4 {
			end := 4 + int(le.Uint16(b[2:]))
			if end > len(b) || !yield(le.Uint16(b), b[4:end]) {
				return
			}
			b = b[end:]
		}
	}
}

// dosTime has no zone, and is taken to be in this machine's.
func dosTime(date, clock uint16) time.Time {
	return time.Date(1980+int(date>>9), time.Month(cmp.Or(date>>5&15, 1)), int(cmp.Or(date&31, 1)),
		int(clock>>11), int(clock>>5&63), int(clock&31)*2, 0, time.Local)
}

func (e *Entry) readTimes(id uint16, data []byte) {
	const secondsFrom1601To1970, ticksPerSecond = 11644473600, 10_000_000
	for i, t := range [...]*time.Time{&e.Modified, &e.Accessed, &e.Created} {
		switch {
		case id == extraTimes && len(data) >= 5+4*i && data[0]&(2<<i-1) == 2<<i-1:
			*t = time.Unix(int64(le.Uint32(data[1+4*i:])), 0)
		case id == extraNTFS && len(data) >= 32 && le.Uint16(data[4:]) == 1 && le.Uint64(data[8+8*i:]) != 0:
			*t = time.Unix(int64(le.Uint64(data[8+8*i:])/ticksPerSecond)-secondsFrom1601To1970, 0)
		}
	}
}
