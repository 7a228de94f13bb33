package wire

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"time"

	"runnel.example/runnel/expression/javaregex"
)

type stream interface {
	io.ReadWriter
	SetDeadline(time.Time) error
}

// conversation is a server's side of one connection.
type conversation struct {
	*Server
	reader
	peer    stream
	replies message
	// resting is set between requests, when the client may be silent for ever.
	resting bool
}

func (s *Server) converse(peer stream) error {
	c := &conversation{Server: s, peer: peer}
	c.reader = reader{in: bufio.NewReaderSize(c, bufferSize), limit: s.MaxRead, limitName: "the Maximum Read Size"}
	c.greet()
	for c.err == nil {
		c.resting = true
		_, c.err = c.in.Peek(1)
		c.resting = false
		switch op := c.name(); {
		case c.err != nil:
		case op == opClose:
			return c.flush()
		case c.IsSet:
			c.answerSet(op)
		default:
			c.answerMap(op)
		}
	}
	return cmp.Or(c.err, c.flush())
}

// Read replies only when it must wait for more, so requests that come together share a sync.
func (c *conversation) Read(p []byte) (int, error) {
	if err := c.flush(); err != nil {
		return 0, err
	}
	var deadline time.Time
	if !c.resting {
		deadline = time.Now().Add(stall)
	}
	if err := c.peer.SetDeadline(deadline); err != nil {
		return 0, err
	}
	return c.peer.Read(p)
}

func (c *conversation) flush() error {
	replies := c.replies
	if c.replies = replies[:0]; cap(replies) > 4*bufferSize {
		c.replies = nil
	}
	if len(replies) == 0 {
		return nil
	}
	if err := c.Table.Commit(); err != nil {
		return fmt.Errorf("the cache could not be saved: %w", err)
	}
	if err := c.peer.SetDeadline(time.Now().Add(stall)); err != nil {
		return err
	}
	_, err := c.peer.Write(replies)
	return err
}

// sendValue keeps few replies in memory, however many a client asks for at once.
func (c *conversation) sendValue(value []byte) {
	if c.replies.putValue(value); len(c.replies) > bufferSize && c.err == nil {
		c.err = c.flush()
	}
}

func (c *conversation) greet() {
	if string(c.next(len(magic))) != magic {
		c.fail("the client does not speak the cache protocol, or it uses TLS and this server does not")
	}
	newest := newestVersion
	if c.IsSet {
		newest = firstVersion
	}
	for version := c.int(); c.err == nil; version = c.int() {
		switch {
		case version < firstVersion:
			c.fail("the client asked for version %d of the protocol", version)
			c.replies = append(c.replies, aborted)
			c.replies.putName(c.err.Error())
		case version <= newest, version == ownVersion && !c.IsSet:
			c.replies = append(c.replies, accepted)
			return
		default:
			c.replies = append(c.replies, otherVersion)
			c.replies.putInt(newest)
		}
	}
}

func (c *conversation) answerSet(op string) {
	if op != opAdd && op != opContains && op != opRemove {
		c.fail("a set server has no request %.40q", op)
	}
	switch member := c.key(); {
	case c.err != nil:
	case op == opAdd:
		_, found := c.Table.PutIfAbsent(member, nil)
		c.replies.putBool(!found)
	case op == opContains:
		c.answerKey(opContainsKey, member)
	default:
		c.answerKey(opRemove, member)
	}
}

func (c *conversation) answerMap(op string) {
	switch op {
	case opGet, opContainsKey, opFetch, opRemove, opRemoveAndGet:
		if key := c.key(); c.err == nil {
			c.answerKey(op, key)
		}
	case opPut, opPutIfAbsent, opGetAndPutIfAbsent:
		if key, value := c.key(), c.value(); c.err == nil {
			c.answerPut(op, key, value)
		}
	case opReplace:
		if key, revision, value := c.key(), c.long(), c.value(); c.err == nil {
			c.replies.putBool(c.Table.Replace(key, revision, value))
		}
	case opRemoveRevision:
		if key, revision := c.key(), c.long(); c.err == nil {
			c.replies.putBool(c.Table.RemoveRevision(key, revision))
		}
	case opSubMap:
		for left := c.int(); left > 0 && c.err == nil; left-- {
			c.answerMap(opGet)
		}
	case opKeySet:
		keys := c.Table.Keys()
		c.replies.putInt(len(keys))
		for i := 0; i < len(keys) && c.err == nil; i++ {
			c.sendValue([]byte(keys[i]))
		}
	case opRemoveByPattern, opRemoveByPatternAndGet:
		if keys := c.matching(c.name()); c.err == nil {
			c.removeAll(keys, op == opRemoveByPatternAndGet)
		}
	default:
		c.fail("a map server has no request %.40q", op)
	}
}

func (c *conversation) answerKey(op, key string) {
	var value []byte
	var revision int64
	var found bool
	if op == opRemove || op == opRemoveAndGet {
		value, found = c.Table.Remove(key)
	} else {
		value, revision = c.Table.Get(key)
		found = revision > 0
	}
	switch op {
	case opContainsKey, opRemove:
		c.replies.putBool(found)
	case opFetch:
		c.replies.putLong(revision)
		fallthrough
	default:
		c.sendValue(value)
	}
}

func (c *conversation) answerPut(op, key string, value []byte) {
	if op == opPut {
		c.Table.Put(key, value)
		c.replies.putBool(true)
	} else if present, found := c.Table.PutIfAbsent(key, value); op == opPutIfAbsent {
		c.replies.putBool(!found)
	} else {
		c.sendValue(present)
	}
}

func (c *conversation) matching(pattern string) (keys []string) {
	re, err := javaregex.Compile(pattern, 0)
	if c.err = cmp.Or(c.err, err); c.err != nil {
		return nil
	}
	for _, key := range c.Table.Keys() {
		var matches bool
		if matches, c.err = re.Matches(key); c.err != nil {
			return nil
		} else if matches {
			keys = append(keys, key)
		}
	}
	return keys
}

func (c *conversation) removeAll(keys []string, sendEntries bool) {
	var removed [][2][]byte
	for _, key := range keys {
		if value, found := c.Table.Remove(key); found {
			removed = append(removed, [2][]byte{[]byte(key), value})
		}
	}
	if !sendEntries {
		c.replies.putLong(int64(len(removed)))
		return
	}
	c.replies.putInt(len(removed))
	for i := 0; i < len(removed) && c.err == nil; i++ {
		c.sendValue(removed[i][0])
		c.sendValue(removed[i][1])
	}
}
