package archive

import (
	"bufio"
	"errors"
	"io"
)

const (
	window64    = 1 << 16
	maxCodeBits = 15
	endOfBlock  = 256
)

var errDeflate64 = errors.New("its Deflate64 data is damaged")

// deflate64 reads what Windows writes for large files: deflate with a window of 64 KB, two more
// distance codes, and 16 extra bits for the last length code.
type deflate64 struct {
	in    *bufio.Reader
	bits  uint64
	nbits uint
	err   error

	literals, distances huffman
	inBlock, lastBlock  bool
	// pending bytes are still to be copied: from distance back, or from the input if that is 0.
	pending, distance int
	window            [window64]byte
	written           int64
}

// huffman is a canonical code: how many symbols have each length, and the symbols in the order of their codes.
type huffman struct {
	counts  [maxCodeBits + 1]int
	symbols []uint16
}

func (h *huffman) build(lengths []byte) {
	h.counts, h.symbols = [maxCodeBits + 1]int{}, h.symbols[:0]
	for bits := byte(1); bits <= maxCodeBits; bits++ {
		for symbol, length := range lengths {
			if length == bits {
				h.counts[bits]++
				h.symbols = append(h.symbols, uint16(symbol))
			}
		}
	}
}

func newDeflate64(in *bufio.Reader, last io.Reader) io.Reader {
	d, ok := last.(*deflate64)
	if !ok {
		d = new(deflate64)
	}
	*d = deflate64{in: in}
	return d
}

func (d *deflate64) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *deflate64) take(n uint) int {
	for ; d.nbits < n; d.nbits += 8 {
		b, err := d.in.ReadByte()
		if err != nil {
			d.fail(cutShort(err))
		}
		d.bits |= uint64(b) << d.nbits
	}
	value := d.bits & (1<<n - 1)
	d.bits, d.nbits = d.bits>>n, d.nbits-n
	return int(value)
}

func (d *deflate64) symbol(h *huffman) int {
	code, index := 0, 0 // code counts from the first of its length
	for _, count := range h.counts[1:] {
		if d.nbits == 0 {
			d.bits, d.nbits = uint64(d.take(8)), 8
		}
		code = code<<1 | int(d.bits&1)
		d.bits, d.nbits = d.bits>>1, d.nbits-1
		if code < count {
			return int(h.symbols[index+code])
		}
		code, index = code-count, index+count
	}
	d.fail(errDeflate64)
	return 0
}

func (d *deflate64) Read(p []byte) (n int, err error) {
	for n < len(p) && d.err == nil {
		var b byte
		switch {
		case d.pending > 0 && d.distance == 0:
			b = byte(d.take(8))
			d.pending--
		case d.pending > 0:
			b = d.window[uint16(d.written-int64(d.distance))]
			d.pending--
		case !d.inBlock:
			d.startBlock()
			continue
		default:
			symbol := d.symbol(&d.literals)
			if symbol >= endOfBlock {
				d.startMatch(symbol - endOfBlock - 1)
				continue
			}
			b = byte(symbol)
		}
		p[n], d.window[uint16(d.written)] = b, b
		n, d.written = n+1, d.written+1
	}
	return n, d.err
}

func (d *deflate64) startMatch(code int) {
	switch {
	case code < 0:
		d.inBlock = false
		return
	case code < 8:
		d.pending = 3 + code
	case code < 28:
		extra := uint(code/4 - 1)
		d.pending = 3 + (4+code%4)<<extra + d.take(extra)
	case code == 28:
		d.pending = 3 + d.take(16)
	default:
		d.fail(errDeflate64)
	}
	code = d.symbol(&d.distances)
	if d.distance = 1 + code; code >= 4 {
		extra := uint(code/2 - 1)
		d.distance = 1 + (2+code%2)<<extra + d.take(extra)
	}
	if int64(d.distance) > d.written {
		d.fail(errDeflate64)
	}
}

func (d *deflate64) startBlock() {
	if d.lastBlock {
		d.fail(io.EOF)
		return
	}
	d.lastBlock = d.take(1) == 1
	var lengths [288 + 32]byte
	literals, distances := 288, 32
	switch d.take(2) {
	case 0:
		d.take(d.nbits % 8)
		if d.pending, d.distance = d.take(16), 0; d.take(16) != d.pending^0xffff {
			d.fail(errDeflate64)
		}
		return
	case 1:
		at := 0
		for _, run := range [...]struct{ end, bits int }{{144, 8}, {256, 9}, {280, 7}, {288, 8}, {320, 5}} {
			for ; at < run.end; at++ {
				lengths[at] = byte(run.bits)
			}
		}
	case 2:
		literals = 257 + d.take(5)
		distances = 1 + d.take(5)
		d.readLengths(lengths[:literals+distances])
	default:
		d.fail(errDeflate64)
	}
	d.literals.build(lengths[:literals])
	d.distances.build(lengths[literals:][:distances])
	d.inBlock = true
}

// readLengths reads a block's code lengths, which have a code of their own.
func (d *deflate64) readLengths(lengths []byte) {
	order := [...]int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	var own [len(order)]byte
	for _, symbol := range order[:4+d.take(4)] {
		own[symbol] = byte(d.take(3))
	}
	d.literals.build(own[:])
	for at := 0; at < len(lengths) && d.err == nil; {
		length, repeat := d.symbol(&d.literals), 1
		switch {
		case length == 16 && at > 0:
			length, repeat = int(lengths[at-1]), 3+d.take(2)
		case length == 17:
			length, repeat = 0, 3+d.take(3)
		case length == 18:
			length, repeat = 0, 11+d.take(7)
		}
		if length > maxCodeBits || at+repeat > len(lengths) {
			d.fail(errDeflate64)
			return
		}
		for end := at + repeat; at < end; at++ {
			lengths[at] = byte(length)
		}
	}
}
