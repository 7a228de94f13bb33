// Package kv is the small transactional store for what is not FlowFiles: the flow
// document, its history, accounts and settings. docs/formats/settings.md lists its tables.
package kv

import "iter"

// Store is tables of keys and values. It is safe for concurrent use.
type Store interface {
	// View reads one consistent state. Keep it short: it can hold up writers.
	View(func(Reader) error) error
	// Update makes all of its changes durable, or none.
	Update(func(Writer) error) error
	Close() error
}

// Reader reads within a transaction. Values are valid only until it ends. A table
// that was never written is empty.
type Reader interface {
	// Get returns nil if there is no such key.
	Get(table, key string) []byte
	// Ascend yields the entries from a key on, in order.
	Ascend(table, from string) iter.Seq2[string, []byte]
	// Descend yields the entries before a key, or all if that is empty, last first.
	Descend(table, before string) iter.Seq2[string, []byte]
}

// Writer changes tables, though not one that it is iterating. Its first error fails the Update.
type Writer interface {
	Reader
	Put(table, key string, value []byte)
	Delete(table, key string)
}
