package socket

import (
	"bytes"
	"errors"
)

var (
	errTooLong  = errors.New("the message is larger than the Receive Buffer Size")
	errCutShort = errors.New("the connection ended in the middle of the message")
)

// maxCountDigits keeps an octet count within an int.
const maxCountDigits = 9

// framer finds the messages of a stream. What it finds does not depend on how the
// bytes arrive. A message over the limit comes in pieces, each with errTooLong.
type framer struct {
	delimiter []byte
	limit     int
	// counts allows the octet counting of RFC 6587, which is recognised message by message.
	counts bool

	owed     int  // bytes still to come of a counted message
	overlong bool // the present message is over the limit
	searched int  // bytes known to start no delimiter
}

// next returns the first message in data, and how many bytes it used. If it used
// none, it must be called again with the same bytes and more.
func (f *framer) next(data []byte) (message []byte, used int, fault error) {
	if f.counts && f.owed == 0 && !f.overlong {
		count, header, undecided := octetCount(data)
		switch {
		case undecided:
			return nil, 0, nil
		case header > 0 && len(data)-header < min(count, f.limit):
			return nil, 0, nil
		case header > 0:
			f.owed, f.overlong, data, used = count, count > f.limit, data[header:], header
		}
	}
	if f.owed > 0 {
		n := min(f.owed, f.limit)
		if len(data) < n {
			return nil, 0, nil
		}
		f.owed -= n
		return data[:n], used + n, f.verdict(f.owed == 0)
	}
	window := data[:min(len(data), f.limit+len(f.delimiter))]
	if at := bytes.Index(window[f.searched:], f.delimiter); at >= 0 {
		at, f.searched = at+f.searched, 0
		return data[:at], at + len(f.delimiter), f.verdict(true)
	}
	if len(window) < f.limit+len(f.delimiter) {
		f.searched = max(0, len(window)-len(f.delimiter)+1)
		return nil, 0, nil
	}
	f.overlong, f.searched = true, 0
	return data[:f.limit], f.limit, errTooLong
}

func (f *framer) verdict(ends bool) error {
	if !f.overlong {
		return nil
	}
	f.overlong = !ends
	return errTooLong
}

// last judges the bytes that are left at the end. A sender that closes its connection
// in good order needs no delimiter after its last message.
func (f *framer) last(data []byte, orderly bool) error {
	_, header, _ := octetCount(data)
	switch {
	case f.overlong:
		return errTooLong
	case !orderly, f.counts && header > 0:
		return errCutShort
	case len(data) > f.limit:
		return errTooLong
	}
	return nil
}

// octetCount reads the "27 " of "27 <13>...". Asking for the start of a priority keeps
// a stray line that begins with a number from swallowing those after it.
func octetCount(data []byte) (count, header int, undecided bool) {
	n := 0
	for ; n < len(data) && n < maxCountDigits && isDigit(data[n]); n++ {
		count = 10*count + int(data[n]-'0')
	}
	switch rest := data[n:]; {
	case count == 0 || data[0] == '0':
		return 0, 0, false
	case len(rest) < len(" <1"):
		return 0, 0, string(rest) == " <"[:len(rest)]
	case rest[0] == ' ' && rest[1] == '<' && isDigit(rest[2]):
		return count, n + 1, false
	}
	return 0, 0, false
}

func isDigit(c byte) bool { return c-'0' <= 9 }
