package charset

import (
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// The general transformers take a call for each character. These loops do the usual part of
// UTF-16 several times as fast, and leave marks, pairs to decode and errors to them.

// utf16Order says whether the set is UTF-16 and if so, where a unit's low byte is: 0 or 1.
// A set that looks for a byte order mark finds it at start.
func (c *Charset) utf16Order(start []byte) (low int, ok bool) {
	if len(c.standIns) == 0 || len(c.standIns[0]) != 2 {
		return 0, false
	}
	if c.standIns[0][0] == 0xfd || len(c.standIns) == 2 && len(start) >= 2 && string(start[:2]) == "\xff\xfe" {
		return 0, true
	}
	return 1, true
}

// appendUTF16 appends valid UTF-8 as UTF-16.
func appendUTF16(dst, text []byte, low int) []byte {
	shift := uint(8*low) & 8
	for len(text) > 0 {
		if len(text) >= 4 {
			if four := uint64(binary.LittleEndian.Uint32(text)); four&0x80808080 == 0 {
				four = (four | four<<16) & 0x0000ffff0000ffff
				dst, text = binary.LittleEndian.AppendUint64(dst, (four|four<<8)&0x00ff00ff00ff00ff<<shift), text[4:]
				continue
			}
		}
		r, size := utf8.DecodeRune(text)
		var units [2]uint16
		for _, unit := range utf16.AppendRune(units[:0], r) {
			dst = binary.LittleEndian.AppendUint16(dst, unit<<shift|unit>>shift)
		}
		text = text[size:]
	}
	return dst
}

// appendFromUTF16 appends UTF-16 as UTF-8, up to the first surrogate, and returns what is left.
func appendFromUTF16(dst, source []byte, low int) (text, rest []byte) {
	shift := uint(8*low) & 8
	for len(source) >= 2 {
		if len(source) >= 8 {
			if four := binary.LittleEndian.Uint64(source); four&^(0x007f007f007f007f<<shift) == 0 {
				four >>= shift
				four = (four | four>>8) & 0x0000ffff0000ffff
				dst, source = binary.LittleEndian.AppendUint32(dst, uint32(four|four>>16)), source[8:]
				continue
			}
		}
		r := rune(source[low]) | rune(source[1-low])<<8
		if utf16.IsSurrogate(r) {
			break
		}
		dst, source = utf8.AppendRune(dst, r), source[2:]
	}
	return dst, source
}
