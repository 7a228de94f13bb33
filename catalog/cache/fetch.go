package cache

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"runnel.example/runnel/catalog/internal/cacheuse"
	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// FetchDistributedMapCache reads values from a cache.
var FetchDistributedMapCache = component.Sink(standard+"FetchDistributedMapCache", "Puts values from a cache into a FlowFile's content or attributes.", declareFetch)

// fetchedAtOnce is how many FlowFiles' values are in memory together.
const fetchedAtOnce = 64

type fetcher struct {
	keys, attribute   *component.Expression[string]
	cache             *component.Property[service.MapCacheClient]
	maxLength         *component.Property[int]
	charset           *component.Property[*charset.Charset]
	success, notFound *component.Relationship
}

// inquiry is a FlowFile and the keys that it asks for.
type inquiry struct {
	*component.Parcel
	keys []string
}

func declareFetch(s *component.Spec) component.SinkFunc {
	s.Tags("cache", "map", "fetch", "distributed")
	s.Details("With the keys `id, name` and the attribute `found`, it writes `found.id` and `found.name`. " +
		"If only some keys have a value, the FlowFile gets those and goes to not-found. A key cannot hold a comma.\n\n" +
		"Tested with the MapCacheServer of Runnel and of NiFi 2.11.")
	var c fetcher
	c.keys = component.Expr(s, "Cache Entry Identifier", cacheuse.Key, "The key, or several with commas between them.").Default("${hash.value}")
	c.cache = component.Prop(s, "Distributed Cache Service", service.MapCache, "The cache.")
	c.attribute = component.Expr(s, "Put Cache Value In Attribute", component.NonEmpty, "The attribute that gets the value. If unset, the value replaces the content.").Optional()
	c.maxLength = component.Prop(s, "Max Length To Put In Attribute", component.PositiveInt, "An attribute is cut to this many characters.").Default("256").Optional()
	c.charset = component.Prop(s, "Character Set", charset.Kind, "That of a value which goes into an attribute.").Default("UTF-8").Optional()
	s.Writes("user-defined", "The value, under the name that Put Cache Value In Attribute gives. For several keys, a dot and the key follow the name.")
	c.success = s.Relationship("success", "FlowFiles with their values.")
	c.notFound = s.Relationship("not-found", "FlowFiles with a key that has no value.")
	s.Failure("failure", "FlowFiles that have no key, whose value is not text, or for which the cache did not answer.").Penalizing()
	s.Validate(func() error {
		if keys, fixed := c.keys.Literal(); fixed && strings.Contains(keys, ",") && !c.attribute.IsSet() {
			return c.attribute.Invalidf("is needed for several keys")
		}
		return nil
	})
	return c.deliver
}

func (c *fetcher) deliver(ctx context.Context, batch []component.Parcel) error {
	inquiries := make([]inquiry, 0, len(batch))
	for i := range batch {
		q := inquiry{Parcel: &batch[i]}
		if q.keys, q.Err = c.keysOf(q.FlowFile); q.Err == nil {
			inquiries = append(inquiries, q)
		}
	}
	cacheuse.Together(inquiries, func(inquiries []inquiry, _ bool) error {
		for some := range slices.Chunk(inquiries, fetchedAtOnce) {
			if err := c.fetch(ctx, some); err != nil {
				return err
			}
		}
		return nil
	}, func(q inquiry, err error) {
		if q.Route == nil {
			q.Err = err
		}
	})
	return nil
}

func (c *fetcher) keysOf(f component.FlowFile) ([]string, error) {
	text, err := c.keys.Eval(f)
	if err != nil {
		return nil, err
	}
	keys := strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
	if len(keys) == 1 {
		return []string{text}, nil // as PutDistributedMapCache stored it
	}
	for i := range keys {
		keys[i] = strings.TrimSpace(keys[i])
	}
	if len(keys) == 0 || slices.Contains(keys, "") {
		return nil, fmt.Errorf("%q has an empty key", c.keys.Name())
	}
	return keys, nil
}

func (c *fetcher) fetch(ctx context.Context, inquiries []inquiry) error {
	var keys []string
	for _, q := range inquiries {
		keys = append(keys, q.keys...)
	}
	values, err := c.cache.Get().GetAll(ctx, keys)
	if err != nil {
		return err
	}
	for _, q := range inquiries {
		if q.Route == nil { // or else it was answered before the server refused another
			q.Route, q.Err = c.answer(q, values[:len(q.keys)])
		}
		values = values[len(q.keys):]
	}
	return nil
}

func (c *fetcher) answer(q inquiry, values [][]byte) (*component.Relationship, error) {
	name, err := c.attribute.Eval(q.FlowFile)
	route := c.success
	for i := 0; i < len(values) && err == nil; i++ {
		switch {
		case values[i] == nil:
			route = c.notFound
		case !c.attribute.IsSet() && len(values) > 1:
			err = fmt.Errorf("%q is needed for several keys", c.attribute.Name())
		case !c.attribute.IsSet():
			_, err = q.Write().Write(values[i])
			q.Size() // ends the write before the next FlowFile's begins
		case len(values) > 1:
			err = c.set(q, name+"."+q.keys[i], values[i])
		default:
			err = c.set(q, name, values[i])
		}
	}
	return route, err
}

func (c *fetcher) set(f component.FlowFile, name string, value []byte) error {
	text, err := decode(c.charset.Get(), value)
	if err != nil {
		return err
	}
	room := c.maxLength.Get()
	for i, r := range text {
		if room -= utf16.RuneLen(r); room < 0 {
			text = strings.Clone(text[:i])
			break
		}
	}
	f.Set(name, text)
	return nil
}

func decode(set *charset.Charset, value []byte) (string, error) {
	text, err := set.Decode(value)
	if err != nil || !utf8.Valid(text) {
		return "", errors.New("the cached value is not text in " + set.Name())
	}
	return string(text), nil
}
