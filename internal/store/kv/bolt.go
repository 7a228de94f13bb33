package kv

import (
	"cmp"
	"fmt"
	"iter"
	"path/filepath"
	"runtime"
	"time"

	"go.etcd.io/bbolt"

	"runnel.example/runnel/internal/store/vfs"
)

const (
	formatTable = "format"
	version     = "1"
	// mappedAhead is address space, not memory. Each time that a transaction outgrows the mapping,
	// it copies all that it has written.
	mappedAhead = 256 << 20
	// growth is how much the file grows by, beyond what it needs.
	growth = 256 << 10
)

type boltStore struct{ db *bbolt.DB }

// Open opens the store in a file, making it if need be.
func Open(path string) (Store, error) {
	options := &bbolt.Options{Timeout: time.Second, NoFreelistSync: true, FreelistType: bbolt.FreelistMapType}
	if runtime.GOOS != "windows" { // where the file would be as large as its mapping
		options.InitialMmapSize = mappedAhead
	}
	db, err := bbolt.Open(path, 0o600, options)
	if err == nil {
		db.AllocSize = growth
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	s := boltStore{db}
	err = s.Update(func(w Writer) error {
		if found := w.Get(formatTable, "version"); found != nil && string(found) != version {
			return fmt.Errorf("it has format version %s, and this release reads version %s", found, version)
		}
		w.Put(formatTable, "version", []byte(version))
		return nil
	})
	if err = cmp.Or(err, vfs.OS.SyncDir(filepath.Dir(path))); err != nil {
		_ = db.Close() // the first error is the one to report
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (s boltStore) Close() error { return s.db.Close() }

func (s boltStore) View(read func(Reader) error) error {
	return s.db.View(func(tx *bbolt.Tx) error { return read(&boltTx{tx: tx}) })
}

func (s boltStore) Update(write func(Writer) error) error {
	return s.db.Update(func(tx *bbolt.Tx) error {
		w := &boltTx{tx: tx}
		err := write(w)
		return cmp.Or(err, w.err)
	})
}

type boltTx struct {
	tx  *bbolt.Tx
	err error
}

func (t *boltTx) Get(table, key string) []byte {
	if b := t.tx.Bucket([]byte(table)); b != nil {
		return b.Get([]byte(key))
	}
	return nil
}

func (t *boltTx) Ascend(table, from string) iter.Seq2[string, []byte] {
	return t.walk(table, func(c *bbolt.Cursor) ([]byte, []byte) { return c.Seek([]byte(from)) }, (*bbolt.Cursor).Next)
}

func (t *boltTx) Descend(table, before string) iter.Seq2[string, []byte] {
	return t.walk(table, func(c *bbolt.Cursor) ([]byte, []byte) {
		if key, _ := c.Seek([]byte(before)); key != nil && before != "" {
			return c.Prev()
		}
		return c.Last()
	}, (*bbolt.Cursor).Prev)
}

func (t *boltTx) walk(table string, first, next func(*bbolt.Cursor) (key, value []byte)) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		b := t.tx.Bucket([]byte(table))
		if b == nil {
			return
		}
		c := b.Cursor()
		for key, value := first(c); key != nil && yield(string(key), value); {
			key, value = next(c)
		}
	}
}

func (t *boltTx) Put(table, key string, value []byte) {
	b, err := t.tx.CreateBucketIfNotExists([]byte(table))
	if err == nil {
		b.FillPercent = 0.9 // the default of a half doubles what a large import writes
		err = b.Put([]byte(key), value)
	}
	t.err = cmp.Or(t.err, err)
}

func (t *boltTx) Delete(table, key string) {
	if b := t.tx.Bucket([]byte(table)); b != nil {
		t.err = cmp.Or(t.err, b.Delete([]byte(key)))
	}
}
