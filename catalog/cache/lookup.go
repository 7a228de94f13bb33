package cache

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// DistributedMapCacheLookupService looks text up in a cache.
var DistributedMapCacheLookupService = component.Service("org.apache.nifi.lookup.DistributedMapCacheLookupService",
	"Looks text up in a cache, by the coordinate `key`.",
	func(s *component.Spec) service.StringFinder {
		s.Tags("lookup", "enrich", "cache", "map", "distributed")
		s.Provides(service.LookupAPI, service.StringLookupAPI)
		s.Details("A cache that does not answer is an error, and never a missing value. Tested with the MapCacheServer of Runnel and of NiFi 2.11.")
		names := component.OneOf("UTF-8", "US-ASCII", "ISO-8859-1", "UTF-16", "UTF-16LE", "UTF-16BE")
		return &finder{
			cache:   component.Prop(s, "Distributed Cache Service", service.MapCache, "The cache.").Formerly("distributed-map-cache-service"),
			charset: component.Prop(s, "Character Encoding", component.Convert(names, charset.Named), "That of the keys and the values.").Default("UTF-8").Formerly("character-encoding"),
		}
	},
).In("nifi-lookup-services-nar")

const keyCoordinate = "key"

type finder struct {
	cache   *component.Property[service.MapCacheClient]
	charset *component.Property[*charset.Charset]
}

func (*finder) FindsStrings()          {}
func (*finder) RequiredKeys() []string { return []string{keyCoordinate} }

func (f *finder) Find(ctx context.Context, at service.Coordinates, _ expression.Attributes) (record.Value, error) {
	coordinate := at.Get(keyCoordinate)
	if coordinate.IsNull() {
		return record.Value{}, nil
	}
	key, err := f.encode(string(record.Formats{}.AppendText(nil, coordinate)))
	if err != nil {
		return record.Value{}, fmt.Errorf("the key cannot be written in %s: %w", f.charset.Get().Name(), err)
	}
	value, found, err := f.cache.Get().Get(ctx, key)
	if err != nil || !found {
		return record.Value{}, err
	}
	text, err := decode(f.charset.Get(), value)
	return record.String(text), err
}

func (f *finder) encode(key string) (string, error) {
	if f.charset.Get().Native {
		return key, nil
	}
	var encoded strings.Builder
	w := f.charset.Get().Writer(&encoded)
	_, err := io.WriteString(w, key)
	err = errors.Join(err, w.Close())
	return encoded.String(), err
}
