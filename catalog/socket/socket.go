// Package socket has the processors that receive and send bare messages over TCP and UDP, syslog among them.
package socket

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"strings"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
)

// All is the family's types.
var All = []*component.Type{ListenTCP, ListenUDP, ListenUDPRecord, ListenSyslog, PutTCP, PutUDP, PutSyslog}

const standard = "org.apache.nifi.processors.standard."

const overTCP, overUDP = "TCP", "UDP"

// maxDatagram is the most that UDP carries over IPv4.
const maxDatagram = 65507

var (
	// bufferSize fits an int on every platform.
	bufferSize = component.Convert(component.DataSize, func(size int64) (int, error) { return int(min(size, math.MaxInt32/2)), nil })

	messageSize = component.Convert(bufferSize, func(size int) (int, error) {
		if size < 1 {
			return 0, errors.New("must be at least 1 B")
		}
		return size, nil
	})

	delimiterText = component.Convert(component.NonEmpty, func(text string) (string, error) {
		return delimiterEscapes.Replace(text), nil
	})
	delimiterEscapes = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t")
)

const escapesDoc = " `\\n`, `\\r` and `\\t` stand for those characters."

// encode appends text in a character set.
func encode(to []byte, text string, set *charset.Charset) ([]byte, error) {
	if set.Native {
		return append(to, text...), nil
	}
	buffer := bytes.NewBuffer(to)
	w := set.Writer(buffer)
	_, err := io.WriteString(w, text)
	err = cmp.Or(err, w.Close())
	return buffer.Bytes(), err
}
