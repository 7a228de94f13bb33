// Package avroschema reads and writes Avro's schema language, in which NiFi states the
// schemas of all formats.
//
// [Parse] and [Text] go between text and a [record.Schema]. A [Node] keeps what that
// leaves out and the binary encoding needs, such as the order of a union.
//
// Any text will do for a name, since other formats allow any. Comments are allowed in
// the JSON, and a logical type that is unknown or does not suit its type is ignored.
package avroschema

import (
	"strings"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/lru"
)

// MaxBytes is the longest text that a schema may have.
const MaxBytes = 16 << 20

// Cache remembers the schemas that it has read. It is safe for concurrent use.
type Cache struct {
	byText   *lru.Cache[string, *Node]
	bySchema *lru.Cache[*record.Schema, string]
}

// NewCache returns a cache of so many schemas.
func NewCache(size int) *Cache {
	return &Cache{lru.New[string, *Node](size), lru.New[*record.Schema, string](size)}
}

// Shared is the cache of [Parse] and [Text].
var Shared = NewCache(1000)

// Tree reads a schema of any type. It passes over a default that does not suit its
// field, since files are written with such schemas.
func (c *Cache) Tree(text string) (*Node, error) {
	if n, found := c.byText.Get(text); found {
		return n, nil
	}
	text = strings.Clone(text)
	n, err := parse(text, nil)
	if err == nil {
		c.byText.Put(text, n, len(text))
	}
	return n, err
}

// Text returns the text that a schema was read from, or else the one that NiFi would make for it.
func (c *Cache) Text(s *record.Schema) string {
	if s.Avro != "" {
		return s.Avro
	}
	text, found := c.bySchema.Get(s)
	if !found {
		text = build(s).String()
		c.bySchema.Put(s, text, len(text))
	}
	return text
}

// Text is [Cache.Text] with the shared cache.
func Text(s *record.Schema) string { return Shared.Text(s) }

// Parse reads the schema of a record. The same text usually gives the same pointer.
func Parse(text string) (*record.Schema, error) {
	n, err := Shared.Tree(text)
	if err != nil {
		return nil, err
	}
	if n.flaw != nil {
		return nil, n.flaw
	}
	return n.Schema()
}

// ParseWith is [Parse] for a text that uses types which others define, each after those
// that it needs. The Avro text of the result stands alone.
func ParseWith(text string, imports []string) (*record.Schema, error) {
	n, err := parse(text, imports)
	if err != nil {
		return nil, err
	}
	return n.Schema()
}

// Registered returns a schema as a registry gives it out: with its place there, and its text as it was written.
func Registered(s *record.Schema, id record.SchemaID, text string) *record.Schema {
	identity := record.Identity{Name: s.Name, Namespace: s.Namespace, Avro: text, SchemaID: id}
	return record.Define(identity, func(*record.Schema) []record.Field { return s.Fields })
}
