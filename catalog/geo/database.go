// Package geo holds the components that look up IP addresses in a MaxMind database.
package geo

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/oschwald/maxminddb-golang/v2"

	"runnel.example/runnel/catalog/internal/reload"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record/lru"
)

// All lists the family's components.
var All = []*component.Type{GeoEnrichIP, GeoEnrichIPRecord, IPLookup}

const databaseDetails = "An address may be IPv4 or IPv6. A host name is first resolved by the system, which may take 10 seconds; " +
	"one that cannot be resolved is logged and not found. Names of places are in English.\n\n" + reload.Details + "\n\n" +
	"Tested against databases made with MaxMind's writer in the layout of GeoIP2, not against one that MaxMind sells."

// cachedEntries is how many decoded entries are kept. Many networks share one.
const cachedEntries = 1 << 16

// database is one version of the file. It is in memory and not mapped, since a mapped file that is
// overwritten crashes the process. T is what its user makes of an entry.
type database[T any] struct {
	reader *maxminddb.Reader
	digest func(*entry) T
	cache  *lru.Cache[uintptr, T]
}

// need is a kind of data that a database must have.
type need struct {
	// property is the one that asks for it, if any.
	property string
	// types are words of which the database's type must have one.
	types []string
}

var cityTypes = []string{"City", "Enterprise"}

func declareFile(s *component.Spec, former string) *component.Property[string] {
	return component.Prop(s, "MaxMind Database File", component.File, "The `.mmdb` file.").Environment().Formerly(former)
}

func follow[T any](s *component.Spec, path *component.Property[string], needs func() []need, digest func(*entry) T) *reload.File[database[T]] {
	return reload.Declare(s, path, func(data []byte) (*database[T], error) {
		reader, err := maxminddb.OpenBytes(data)
		if err != nil {
			return nil, fmt.Errorf("it is not a whole, unpacked MaxMind database: %w", err)
		}
		for _, need := range needs() {
			if kind := reader.Metadata.DatabaseType; !slices.ContainsFunc(need.types, func(word string) bool { return strings.Contains(kind, word) }) {
				return nil, fmt.Errorf("it is a %.60q database, and %s needs one of the type %s", kind, need.property, need.types[0])
			}
		}
		return &database[T]{reader, digest, lru.New[uintptr, T](cachedEntries)}, nil
	})
}

// find returns the zero T for what is not there.
func (d *database[T]) find(address netip.Addr) (found T, err error) {
	if !address.IsValid() || address.Is6() && d.reader.Metadata.IPVersion == 4 {
		return found, nil
	}
	result := d.reader.Lookup(address)
	if !result.Found() {
		return found, damaged(result.Err())
	}
	found, known := d.cache.Get(result.Offset())
	if !known {
		e := new(entry)
		if err := result.Decode(e); err != nil {
			return found, damaged(err)
		}
		found = d.digest(e)
		d.cache.Put(result.Offset(), found, 0)
	}
	return found, nil
}

func damaged(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the MaxMind database is damaged: %w", err)
}

const maxHostName = 254

// hostName wants a letter to start the last label, so that a faulty address is not asked of DNS.
var hostName = regexp.MustCompile(`^([\w-]{1,63}\.)*[A-Za-z][\w-]{0,62}\.?$`)

// lookUpHost is a variable so that tests ask no real resolver.
var lookUpHost = net.DefaultResolver.LookupNetIP

// resolve returns the address that text stands for, which is not valid if there is none.
func resolve(ctx context.Context, s *component.Spec, text string) (netip.Addr, error) {
	text = strings.TrimSpace(text)
	address, err := netip.ParseAddr(strings.TrimSuffix(strings.TrimPrefix(text, "["), "]"))
	if err == nil || len(text) > maxHostName || !hostName.MatchString(text) {
		return address.WithZone("").Unmap(), nil
	}
	limited, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	addresses, err := lookUpHost(limited, "ip", text)
	if len(addresses) == 0 {
		if ctx.Err() == nil {
			s.Log().Warn("a host name cannot be resolved", "name", text, "error", err)
		}
		return netip.Addr{}, ctx.Err()
	}
	firstIPv4 := slices.IndexFunc(addresses, func(a netip.Addr) bool { return a.Unmap().Is4() })
	return addresses[max(firstIPv4, 0)].Unmap(), nil
}
