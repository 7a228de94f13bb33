package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"runnel.example/runnel/catalog/cache/internal/table"
	"runnel.example/runnel/component/service"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newServer(t testing.TB, dir string, maxRead int) *Server {
	log := slog.New(slog.DiscardHandler)
	entries, err := table.Open(table.Options{MaxEntries: 10_000, Dir: dir, Log: log})
	must(t, err)
	t.Cleanup(func() { entries.Close() })
	return &Server{Table: entries, MaxRead: maxRead, Log: log}
}

func serve(t *testing.T, s *Server, address string) (client *MapClient, stop func()) {
	listener, err := net.Listen("tcp", address)
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() { s.Serve(ctx, listener.(*net.TCPListener)) })
	client = &MapClient{Pool{Address: listener.Addr().String(), Timeout: time.Minute}}
	stop = func() { cancel(); serving.Wait() }
	t.Cleanup(func() { client.Close(); stop() })
	return client, stop
}

// script is a client whose requests are all written already.
type script struct {
	io.Reader
	io.Writer
}

func (script) SetDeadline(time.Time) error { return nil }

// encode spells a name as a string, a key or a value as bytes, and a raw byte as a byte.
func encode(fields ...any) []byte {
	var m message
	for _, field := range fields {
		switch field := field.(type) {
		case string:
			m.putName(field)
		case []byte:
			m.putValue(field)
		case int:
			m.putInt(field)
		case int64:
			m.putLong(field)
		case bool:
			m.putBool(field)
		case byte:
			m = append(m, field)
		}
	}
	return m
}

var k, other, v, none = []byte("k"), []byte("other"), []byte("v"), []byte{}

const ok = byte(accepted)

var dialogues = []struct {
	name          string
	isSet         bool
	says, answers []byte
	problem       string
}{
	{name: "version 1", says: encode(1, "put", k, v, "putIfAbsent", k, other, "get", k, "containsKey", other, "getAndPutIfAbsent", other, v, "getAndPutIfAbsent", k, k, "remove", k, "remove", k, "close", "get", k),
		answers: encode(ok, true, false, v, false, none, v, true, false)},
	{name: "version 2", says: encode(2, "fetch", k, "replace", k, int64(0), v, "replace", k, int64(0), other, "get", k),
		answers: encode(ok, int64(-1), none, true, false, v)},
	{name: "version 3", says: encode(3, "put", k, v, "subMap", 2, other, k, "keySet", "removeAndGet", k, "keySet"),
		answers: encode(ok, true, none, v, 1, k, v, 0)},
	{name: "patterns", says: encode(3, "put", k, v, "put", other, v, "removeByPattern", "the", "removeByPattern", "o.*", "removeByPatternAndGet", ".*"),
		answers: encode(ok, true, true, int64(0), int64(1), 1, k, v)},
	{name: "a newer client", says: encode(4, 3), answers: encode(byte(otherVersion), 3, ok)},
	{name: "a set", isSet: true, says: encode(3, 1, "addIfAbsent", k, "addIfAbsent", k, "contains", k, "remove", k, "contains", k),
		answers: encode(byte(otherVersion), 1, ok, true, false, true, true, false)},
	{name: "half a request", says: encode(3, "put", k, 5), answers: encode(ok)},
	{name: "too large", says: encode(3, "get", k, "put", k, 101), answers: encode(ok, none), problem: "101 bytes is more than the Maximum Read Size of 100"},
	{name: "a negative length", says: encode(3, "get", -1), answers: encode(ok), problem: "Maximum Read Size"},
	{name: "the other kind", says: encode(3, "contains", k), answers: encode(ok), problem: `a map server has no request "contains"`},
}

func TestDialogues(t *testing.T) {
	for _, d := range dialogues {
		for _, pace := range []func(io.Reader) io.Reader{iotest.HalfReader, iotest.OneByteReader} {
			s := newServer(t, "", 100)
			s.IsSet = d.isSet
			var answers bytes.Buffer
			err := s.converse(script{pace(bytes.NewReader(append([]byte(magic), d.says...))), &answers})
			if !bytes.Equal(answers.Bytes(), d.answers) {
				t.Errorf("%s: it answered %q, want %q", d.name, answers.Bytes(), d.answers)
			}
			if (err == nil || isHangUp(err)) != (d.problem == "") || !strings.Contains(fmt.Sprint(err), d.problem) {
				t.Errorf("%s: %v", d.name, err)
			}
		}
	}
}

type writerFunc func([]byte)

func (w writerFunc) Write(p []byte) (int, error) {
	w(p)
	return len(p), nil
}

func TestAChangeIsInTheFileBeforeItsReply(t *testing.T) {
	dir, replies := t.TempDir(), 0
	err := newServer(t, dir, 100).converse(script{bytes.NewReader(append([]byte(magic), encode(3, "put", k, other)...)), writerFunc(func([]byte) {
		replies++
		if file, _ := os.ReadFile(filepath.Join(dir, "cache.log")); !bytes.Contains(file, other) {
			t.Error("the reply came first")
		}
	})})
	if !isHangUp(err) || replies != 1 {
		t.Errorf("%d replies, and %v", replies, err)
	}
}

func TestLargeBatchesDoNotDeadlock(t *testing.T) {
	client, _ := serve(t, newServer(t, "", 4<<20), "127.0.0.1:0")
	var entries []service.CacheEntry
	for i := range 200 {
		entries = append(entries, service.CacheEntry{Key: strconv.Itoa(i), Value: bytes.Repeat([]byte{byte(i)}, 100_000+i/199*3_000_000)})
	}
	must(t, client.PutAll(t.Context(), entries))
	present, err := client.PutAllIfAbsent(t.Context(), entries)
	must(t, err)
	for i := range entries {
		if !bytes.Equal(present[i], entries[i].Value) {
			t.Fatalf("value %d differs", i)
		}
	}
	if err := client.Put(t.Context(), "k", make([]byte, 4<<20+1)); !errors.Is(err, service.ErrCacheRefused) {
		t.Errorf("too large a value: %v", err)
	}
}

func TestSwapsLoseNoUpdate(t *testing.T) {
	client, _ := serve(t, newServer(t, t.TempDir(), 1000), "127.0.0.1:0")
	var tasks sync.WaitGroup
	for range 4 {
		tasks.Go(func() {
			for left := 25; left > 0; {
				old, err := client.Fetch(t.Context(), []string{"k"})
				made, errSwap := client.Replace(t.Context(), []service.CacheSwap{{Old: old[0], New: append(slices.Clone(old[0].Value), '.')}})
				if err := errors.Join(err, errSwap); err != nil {
					t.Error(err)
					return
				} else if made[0] {
					left--
				}
			}
		})
	}
	tasks.Wait()
	if value, _, err := client.Get(t.Context(), "k"); len(value) != 100 {
		t.Errorf("%d updates, %v", len(value), err)
	}
}

func TestASwapRemovesOnlyWhatWasFetchedInEveryVersion(t *testing.T) {
	for _, version := range []int{atomicVersion, newestVersion, ownVersion} {
		client, _ := serve(t, newServer(t, "", 1000), "127.0.0.1:0")
		must(t, client.with(t.Context(), version, func(*conn) {})) // leaves the connection that the rest use
		must(t, client.PutAll(t.Context(), []service.CacheEntry{{Key: "a", Value: v}, {Key: "b", Value: v}}))
		old, err := client.Fetch(t.Context(), []string{"a", "b"})
		must(t, err)
		must(t, client.Put(t.Context(), "a", other))
		made, err := client.Replace(t.Context(), []service.CacheSwap{{Old: old[0]}, {Old: old[1]}})
		must(t, err)
		if left, _ := client.GetAll(t.Context(), []string{"a", "b"}); !slices.Equal(made, []bool{false, true}) || left[0] == nil || left[1] != nil {
			t.Errorf("version %d made %v and left %q", version, made, left)
		}
	}
}

func TestAClientOutlivesARestartOfItsServer(t *testing.T) {
	s := newServer(t, "", 1000)
	client, stop := serve(t, s, "127.0.0.1:0")
	must(t, client.Put(t.Context(), "k", v))
	stop()
	for client.idle[0].isQuiet() { // until the end of the connection has arrived
		time.Sleep(time.Millisecond)
	}
	serve(t, s, client.Address)
	if _, found, err := client.Get(t.Context(), "k"); !found {
		t.Errorf("not found: %v", err)
	}
}

func FuzzServer(f *testing.F) {
	for _, d := range dialogues {
		f.Add(d.says, d.isSet)
	}
	f.Fuzz(func(t *testing.T, says []byte, isSet bool) {
		s := newServer(t, "", 100)
		s.IsSet = isSet
		_ = s.converse(script{bytes.NewReader(append([]byte(magic), says...)), io.Discard}) // any error is an answer
		for _, key := range s.Table.Keys() {
			if value, _ := s.Table.Get(key); len(key) > s.MaxRead || len(value) > s.MaxRead {
				t.Errorf("it stored %d and %d bytes", len(key), len(value))
			}
		}
	})
}
