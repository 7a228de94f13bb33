package content

import (
	"time"

	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/vfs"
	"runnel.example/runnel/internal/store/wire"
)

// appendBuffer is how much small content is gathered into one write.
const appendBuffer = 256 << 10

// appender is the end of a shared file. One session at a time has it.
type appender struct {
	file    *file
	handle  vfs.File
	offset  int64 // of the first byte of buffer
	buffer  []byte
	created time.Time
}

// Session reads and writes content for one transaction after another. Its first
// error stands until Release. It is for one goroutine.
type Session struct {
	store *Store
	err   error

	appender *appender
	pinned   []*file
	unsynced int64 // written to shared files since the last Flush
	large    int64 // written to files of their own since the last Release
	inline   []byte

	reader
}

// NewSession returns a session that holds nothing yet.
func (s *Store) NewSession() *Session { return &Session{store: s} }

// Err returns the session's first error from the disk.
func (s *Session) Err() error { return s.err }

// Large is the bytes written to files of their own since the last Release.
func (s *Session) Large() int64 { return s.large }

func (s *Session) fail(err error) error {
	if s.err == nil {
		s.err = err
	}
	return s.err
}

// append adds small content to a shared file.
func (s *Session) append(data []byte) (flowfile.Claim, error) {
	if a := s.appender; a != nil && a.offset+int64(len(a.buffer)) >= s.store.opts.FileSize {
		if err := s.drain(); err != nil {
			return flowfile.Claim{}, err
		}
		s.endFile()
	}
	if s.appender == nil {
		if err := s.takeAppender(); err != nil {
			return flowfile.Claim{}, s.fail(err)
		}
	}
	a := s.appender
	claim := flowfile.Claim{File: a.file.id, Offset: a.offset + int64(len(a.buffer)), Length: int64(len(data))}
	if a.buffer = append(a.buffer, data...); len(a.buffer) >= appendBuffer {
		return claim, s.drain()
	}
	return claim, nil
}

func (s *Session) takeAppender() error {
	store := s.store
	store.mu.Lock()
	if last := len(store.idle) - 1; last >= 0 {
		s.appender, store.idle[last], store.idle = store.idle[last], nil, store.idle[:last]
	}
	store.mu.Unlock()
	if s.appender != nil {
		return nil
	}
	f, handle, err := store.create()
	if err != nil {
		return err
	}
	store.mu.Lock()
	f.handle = handle
	store.mu.Unlock()
	s.appender = &appender{file: f, handle: handle, created: time.Now()}
	return nil
}

// endFile stops appending to the shared file. It stays pinned until Release.
func (s *Session) endFile() {
	f := s.appender.file
	s.appender, s.pinned = nil, append(s.pinned, f)
	s.store.mu.Lock()
	defer s.store.mu.Unlock()
	f.full = true
	s.store.markDirty(f)
}

// drain writes the buffer to the shared file.
func (s *Session) drain() error {
	a := s.appender
	if s.err != nil || a == nil || len(a.buffer) == 0 {
		return s.err
	}
	n, err := a.handle.WriteAt(a.buffer, a.offset)
	a.offset, a.buffer, s.unsynced = a.offset+int64(n), a.buffer[:0], s.unsynced+int64(n)
	s.store.mu.Lock()
	a.file.size = a.offset
	s.store.markDirty(a.file)
	s.store.mu.Unlock()
	if err != nil {
		return s.fail(err)
	}
	return nil
}

// Flush makes the content written so far readable by others, ahead of a commit.
// The commit must either carry inline as a journal frame, or have the journal
// wait for a Sync of the unsynced bytes. inline is valid until the next Flush.
func (s *Session) Flush() (inline []byte, unsynced int64, err error) {
	if a := s.appender; a != nil && s.unsynced == 0 && len(a.buffer) > 0 && len(a.buffer) <= s.store.opts.Inline && a.file.named.Load() {
		s.inline = wire.AppendString(wire.AppendUint(wire.AppendUint(s.inline[:0], a.file.id), uint64(a.offset)), a.buffer)
		inline = s.inline
	}
	err = s.drain()
	if inline == nil {
		unsynced = s.unsynced
	}
	s.unsynced = 0
	return inline, unsynced, err
}

// Release ends a transaction. Content that no commit has referred to is dead.
func (s *Session) Release() {
	s.closeFiles()
	if s.appender != nil && s.err != nil {
		s.endFile()
	}
	if a := s.appender; a != nil {
		a.buffer = a.buffer[:0]
		s.store.mu.Lock()
		s.store.idle = append(s.store.idle, a)
		s.store.mu.Unlock()
	}
	for _, f := range s.pinned {
		s.store.unpin(f)
	}
	clear(s.pinned)
	s.appender, s.pinned, s.unsynced, s.large, s.err = nil, s.pinned[:0], 0, 0, nil
}
