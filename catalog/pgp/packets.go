package pgp

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"

	"github.com/ProtonMail/go-crypto/openpgp/armor"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

// Packet tags, from RFC 9580.
const (
	tagPublicSessionKey, tagSignature, tagPassphraseSessionKey, tagOnePass = 1, 2, 3, 4
	tagCompressed, tagUnprotected, tagMarker, tagLiteral                   = 8, 9, 10, 11
	tagProtected, tagAEAD, tagPadding                                      = 18, 20, 21
)

const (
	// These first bytes begin packets that have no length, and run to the end of the content.
	endlessCompressed, endlessLiteral = 0xa3, 0xaf

	messageType = "PGP MESSAGE"
	armorStart  = "-----BEGIN PGP "
	// maxHeld bounds what is read into memory: a packet other than data, or the head of armor.
	maxHeld = 256 << 10
)

var (
	errNotPGP   = errors.New("the content is not an OpenPGP message")
	errFollowed = errors.New("other data follows the message; were two files joined?")

	readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 32<<10) }}
)

func isPacketStart(b byte) bool { return b&0x80 != 0 }

func tagOf(b byte) byte {
	if b&0x40 != 0 {
		return b & 0x3f
	}
	return b & 0x3f >> 2
}

// buffered calls read with a pooled reader of r.
func buffered(r io.Reader, read func(*bufio.Reader) error) error {
	in := readers.Get().(*bufio.Reader)
	in.Reset(r)
	defer func() {
		in.Reset(nil)
		readers.Put(in)
	}()
	return read(in)
}

// unarmored calls read with the packets of content, which is binary or one block of armor.
func unarmored(content io.Reader, read func(*bufio.Reader) error) error {
	head := &io.LimitedReader{R: content, N: maxHeld}
	return buffered(head, func(in *bufio.Reader) error {
		start, _ := in.Peek(3) // an error comes again with the next read
		if string(start) == "\ufeff" {
			_, _ = in.Discard(len(start))
		} else if len(start) > 0 && isPacketStart(start[0]) {
			head.N = math.MaxInt64
			return read(in)
		}
		block, err := armor.Decode(in)
		switch {
		case errors.Is(err, io.EOF):
			return errNotPGP
		case err != nil:
			return err
		case block.Type != messageType:
			return fmt.Errorf("the content is a %.40q block, not a %q", block.Type, messageType)
		}
		head.N = math.MaxInt64
		if err := buffered(block.Body, read); err != nil {
			return err
		}
		return refuseMoreArmor(in)
	})
}

// refuseMoreArmor passes over text, such as the foot of a mail, but not over a second message.
func refuseMoreArmor(in *bufio.Reader) error {
	for {
		line, err := in.ReadSlice('\n')
		switch {
		case bytes.Contains(line, []byte(armorStart)):
			return errFollowed
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return err
		}
	}
}

// nextPacket returns the next packet of a message, or nil at the end. A session key or a
// signature of an unknown kind is a [packet.UnsupportedPacket]: it may be for someone else.
func nextPacket(in *bufio.Reader) (packet.Packet, error) {
	for {
		start, err := in.Peek(1)
		if errors.Is(err, io.EOF) {
			return nil, nil
		} else if err != nil {
			return nil, damaged(err)
		}
		if !isPacketStart(start[0]) {
			return nil, errNotPGP
		}
		if start[0] == endlessCompressed {
			return readEndless(in)
		}
		switch tagOf(start[0]) {
		case tagCompressed, tagLiteral, tagUnprotected, tagProtected, tagAEAD:
			p, err := packet.Read(in)
			return p, damaged(err)
		case tagPublicSessionKey, tagPassphraseSessionKey, tagSignature, tagOnePass:
			return heldPacket(in)
		case tagMarker, tagPadding:
			if _, err := packet.Read(in); err != nil {
				return nil, damaged(err)
			}
		default:
			return nil, errNotPGP
		}
	}
}

// readEndless opens a compressed packet as gpg writes it. The library would discard
// whatever follows the compressed stream, such as a second message; this leaves it in in.
func readEndless(in *bufio.Reader) (packet.Packet, error) {
	switch head, _ := in.Peek(2); string(head) {
	case "\xa3\x01":
		_, err := in.Discard(2)
		return &packet.Compressed{Body: flate.NewReader(in)}, err
	case "\xa3\x02":
		_, _ = in.Discard(2) // they have been peeked at
		body, err := zlib.NewReader(in)
		return &packet.Compressed{Body: body}, damaged(err)
	}
	p, err := packet.Read(in)
	return p, damaged(err)
}

func heldPacket(in io.Reader) (packet.Packet, error) {
	raw, err := packet.NewOpaqueReader(io.LimitReader(in, maxHeld)).Next()
	if err != nil {
		return nil, damaged(err)
	}
	if raw.Tag == tagPassphraseSessionKey && tooCostly(raw.Contents) {
		return nil, errors.New("the message asks for more than 2 GB, or 8 GB over all passes, to derive its key with Argon2")
	}
	p, err := raw.Parse()
	if unsupported, ok := errors.AsType[pgperrors.UnsupportedError](err); ok {
		return &packet.UnsupportedPacket{Error: unsupported}, nil
	}
	if parsed, ok := p.(*packet.SymmetricKeyEncrypted); ok && err == nil {
		return passphrasePacket{parsed, raw.Contents}, nil
	}
	return p, damaged(err)
}

// tooCostly looks at the Argon2 settings of a passphrase packet, with which the
// sender could ask for two terabytes of memory.
func tooCostly(body []byte) bool {
	const argon2, passesAt, memoryAt = 4, 17, 19
	if len(body) == 0 {
		return false
	}
	at := 2
	switch body[0] { // the version
	case 5:
		at = 3
	case 6:
		at = 5
	}
	if len(body) <= at+memoryAt || body[at] != argon2 {
		return false
	}
	passes, logKB := int64(body[at+passesAt]), body[at+memoryAt]
	return logKB > 21 || passes<<logKB > 8<<20
}

// damaged words an error from reading packets.
func damaged(err error) error {
	if _, ok := errors.AsType[tooLargeError](err); ok || err == nil {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errors.New("the message is cut short or damaged")
	}
	return fmt.Errorf("cannot read the message: %w", err)
}
