package csv

import (
	"fmt"
	"io"
	"runtime/debug"
)

// source is where a scanner gets its bytes, which changes when parsing moves to another goroutine.
type source struct{ io.Reader }

// ahead parses on a goroutine of its own while the caller uses the records before. Content may be
// read only by the goroutine of its unit of work, so the caller reads blocks and hands them over.
type ahead struct {
	content io.Reader
	// ended says that the content has no more blocks.
	ended bool

	fullBlocks, freeBlocks chan *block
	fullLots, freeLots     chan *lot
	quit, done             chan struct{}
	// panicked is why the parser ended early. The caller raises it again, where the engine catches it.
	panicked any

	// block is the one that the parser is reading.
	block *block
}

type block struct {
	room, rest []byte
	err        error
}

const blocksAhead, blockSize, lotsAhead = 8, 128 << 10, 4

func startAhead(from *source, fill func(*lot)) *ahead {
	a := &ahead{
		content:    from.Reader,
		fullBlocks: make(chan *block, blocksAhead), freeBlocks: make(chan *block, blocksAhead),
		fullLots: make(chan *lot, lotsAhead), freeLots: make(chan *lot, lotsAhead),
		quit: make(chan struct{}), done: make(chan struct{}),
	}
	for range blocksAhead {
		a.freeBlocks <- new(block)
	}
	for range lotsAhead - 1 { // the caller has one
		a.freeLots <- new(lot)
	}
	from.Reader = a
	go a.parse(fill)
	return a
}

func (a *ahead) parse(fill func(*lot)) {
	defer close(a.done)
	defer func() {
		if cause := recover(); cause != nil {
			a.panicked = fmt.Sprintf("%v\n%s", cause, debug.Stack())
			close(a.fullLots)
		}
	}()
	for ended := false; !ended; {
		select {
		case l := <-a.freeLots:
			fill(l)
			ended = l.err != nil
			a.fullLots <- l
		case <-a.quit:
			return
		}
	}
}

// Read is for the parser.
func (a *ahead) Read(p []byte) (int, error) {
	for a.block == nil || len(a.block.rest) == 0 {
		if a.block != nil {
			if a.block.err != nil {
				return 0, a.block.err
			}
			a.freeBlocks <- a.block
		}
		select {
		case a.block = <-a.fullBlocks:
		case <-a.quit:
			a.block = &block{err: io.ErrClosedPipe}
		}
	}
	n := copy(p, a.block.rest)
	a.block.rest = a.block.rest[n:]
	return n, nil
}

// exchange takes back a lot and returns the next. Meanwhile it keeps the parser supplied.
func (a *ahead) exchange(used *lot) *lot {
	a.freeLots <- used
	for {
		free, full := a.freeBlocks, a.fullLots
		if a.ended {
			free = nil
		} else if len(free) > 0 {
			full = nil
		}
		select {
		case b := <-free:
			a.load(b)
		case l, ok := <-full:
			if !ok {
				panic(a.panicked)
			}
			return l
		}
	}
}

func (a *ahead) load(b *block) {
	if b.room == nil {
		b.room = make([]byte, blockSize)
	}
	size := 0
	for size < len(b.room) && b.err == nil {
		var n int
		n, b.err = a.content.Read(b.room[size:])
		size += n
	}
	b.rest, a.ended = b.room[:size], b.err != nil
	a.fullBlocks <- b
}

func (a *ahead) stop() {
	close(a.quit)
	<-a.done
}
