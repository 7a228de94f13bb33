// Package wire speaks NiFi's cache protocol, as a server and as a client. docs/caches.md describes it.
package wire

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
)

const magic = "NiFi"

// The answers to a proposed version.
const (
	accepted, otherVersion, aborted = 20, 21, 255
)

// The versions of the protocol.
const (
	firstVersion  = 1
	atomicVersion = 2 // adds fetch and replace
	newestVersion = 3
	// ownVersion is version 3 with removeRevision, which only Runnel has. A NiFi that is offered it asks for an older one.
	ownVersion = 100
)

// The requests.
const (
	opClose, opRemove = "close", "remove"

	opAdd, opContains = "addIfAbsent", "contains"

	opGet, opContainsKey, opSubMap, opKeySet   = "get", "containsKey", "subMap", "keySet"
	opPut, opPutIfAbsent, opGetAndPutIfAbsent  = "put", "putIfAbsent", "getAndPutIfAbsent"
	opFetch, opReplace                         = "fetch", "replace"
	opRemoveAndGet, opRemoveRevision           = "removeAndGet", "removeRevision"
	opRemoveByPattern, opRemoveByPatternAndGet = "removeByPattern", "removeByPatternAndGet"
)

const bufferSize = 64 << 10

var order = binary.BigEndian

// message is fields that are waiting to be sent.
type message []byte

func (m *message) putInt(n int)    { *m = order.AppendUint32(*m, uint32(n)) }
func (m *message) putLong(n int64) { *m = order.AppendUint64(*m, uint64(n)) }

func (m *message) putName(name string) {
	*m = append(order.AppendUint16(*m, uint16(len(name))), name...)
}

func (m *message) putKey(key string) {
	m.putInt(len(key))
	*m = append(*m, key...)
}

func (m *message) putValue(value []byte) {
	m.putInt(len(value))
	*m = append(*m, value...)
}

func (m *message) putBool(yes bool) {
	if *m = append(*m, 0); yes {
		(*m)[len(*m)-1] = 1
	}
}

// reader reads fields. It keeps its first error, and gives zeros from then on.
type reader struct {
	in  *bufio.Reader
	err error
	// limit bounds a key or a value, and limitName says where it comes from.
	limit     int
	limitName string
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

// next returns up to bufferSize bytes, which are valid until the next read.
func (r *reader) next(n int) []byte {
	if r.err == nil {
		var data []byte
		if data, r.err = r.in.Peek(n); r.err == nil {
			_, _ = r.in.Discard(n) // they were just peeked at
			return data
		}
	}
	return make([]byte, n)
}

func (r *reader) int() int     { return int(int32(order.Uint32(r.next(4)))) }
func (r *reader) long() int64  { return int64(order.Uint64(r.next(8))) }
func (r *reader) name() string { return string(r.next(int(order.Uint16(r.next(2))))) }

func (r *reader) bool() bool {
	b := r.next(1)[0]
	if b > 1 {
		r.fail("a reply of %d is neither true nor false", b)
	}
	return b == 1
}

func (r *reader) length() int {
	n := r.int()
	if n < 0 || n > r.limit {
		r.fail("a length of %d bytes is more than %s of %d", uint32(n), r.limitName, r.limit)
		return 0
	}
	return n
}

func (r *reader) key() string { return string(r.value()) }

// value is nil if it is empty.
func (r *reader) value() []byte {
	n := r.length()
	if n == 0 {
		return nil
	}
	if n <= bufferSize {
		return bytes.Clone(r.next(n))
	}
	// Memory is taken as the bytes come, and not on the word of a length.
	value := make([]byte, min(n, 16*bufferSize))
	for got := 0; ; {
		if _, r.err = io.ReadFull(r.in, value[got:]); r.err != nil {
			return nil
		}
		if got = len(value); got == n {
			return value
		}
		value = append(make([]byte, 0, min(n, 4*got)), value...)
		value = value[:cap(value)]
	}
}
