package geo

import (
	"context"
	"errors"
	"strings"

	"runnel.example/runnel/catalog/internal/reload"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// IPLookup is the service IPLookupService.
var IPLookup = component.Service("org.apache.nifi.lookup.maxmind.IPLookupService",
	"Looks up the place, provider, domain, connection or anonymity of an IP address in a MaxMind database.", declareIPLookup).In("nifi-lookup-services-nar")

const ipLookupDetails = "A lookup needs the coordinate `ip`. The result has these fields, which are null unless asked for. " +
	"A database that is not of the type needed is refused.\n\n" +
	"| Field | Holds | Database |\n| --- | --- | --- |\n" +
	"| `geo` | `city`, `accuracy`, `latitude`, `longitude`, `subdivisions` and `country` (each with `name` and `isoCode`), `postalCode`, `timeZone`, `continent` | City or Enterprise |\n" +
	"| `isp` | `name`, `organization`, `asn`, `asnOrganization` | ISP or ASN |\n| `domainName` | Text | Domain |\n" +
	"| `connectionType` | Text such as `CABLE_DSL` | Connection-Type |\n" +
	"| `anonymousIp` | `anonymous`, `anonymousVpn`, `hostingProvider`, `publicProxy`, `torExitNode` | Anonymous-IP |\n\n" + databaseDetails

func field(name string, t *record.Type) record.Field {
	return record.Field{Name: name, Type: t, Nullable: true}
}

var (
	aString, anInt, aDouble, aBool = record.KindString.Type(), record.KindInt.Type(), record.KindDouble.Type(), record.KindBoolean.Type()

	placeSchema = record.NewSchema(field("name", aString), field("isoCode", aString))
	geoSchema   = record.NewSchema(field("city", aString), field("accuracy", anInt), field("latitude", aDouble), field("longitude", aDouble),
		field("subdivisions", record.ArrayOf(placeSchema.Type())), field("country", placeSchema.Type()), field("postalCode", aString),
		field("timeZone", aString), field("continent", aString))
	ispSchema       = record.NewSchema(field("name", aString), field("organization", aString), field("asn", anInt), field("asnOrganization", aString))
	anonymousSchema = record.NewSchema(field("anonymous", aBool), field("anonymousVpn", aBool), field("hostingProvider", aBool),
		field("publicProxy", aBool), field("torExitNode", aBool))
	resultSchema = record.NewSchema(field("geo", geoSchema.Type()), field("isp", ispSchema.Type()), field("domainName", aString),
		field("connectionType", aString), field("anonymousIp", anonymousSchema.Type()))
)

func nested(s *record.Schema, values ...record.Value) record.Value {
	return record.Nested(&record.Record{Schema: s, Values: values})
}

// aspect is a field of the result, and the property that asks for it.
type aspect struct {
	name, former, doc, byDefault string
	types                        []string
	value                        func(*entry) record.Value
}

// aspects are in the order of resultSchema.
var aspects = []aspect{
	{"Lookup Geo Enrichment", "lookup-city", "Gives `geo`.", "true", cityTypes, geoValue},
	{"Lookup ISP", "lookup-isp", "Gives `isp`.", "false", []string{"ISP", "ASN"}, func(e *entry) record.Value {
		return nested(ispSchema, text(e.ISP), text(e.Organization), whole(e.ASN), text(e.ASNOrganization))
	}},
	{"Lookup Domain Name", "lookup-domain", "Gives `domainName`.", "false", []string{"Domain"}, func(e *entry) record.Value { return text(e.Domain) }},
	{"Lookup Connection Type", "lookup-connection-type", "Gives `connectionType`.", "false", []string{"Connection-Type"}, func(e *entry) record.Value {
		return text(strings.ToUpper(strings.ReplaceAll(e.ConnectionType, "/", "_")))
	}},
	{"Lookup Anonymous IP Information", "lookup-anonymous-ip", "Gives `anonymousIp`.", "false", []string{"Anonymous-IP"}, func(e *entry) record.Value {
		return nested(anonymousSchema, record.Bool(e.Anonymous), record.Bool(e.AnonymousVPN), record.Bool(e.HostingProvider), record.Bool(e.PublicProxy), record.Bool(e.TorExitNode))
	}},
}

func geoValue(e *entry) record.Value {
	named := func(p place) record.Value { return nested(placeSchema, text(p.Names.English), text(p.ISOCode)) }
	subdivisions := make([]record.Value, len(e.Subdivisions))
	for i, p := range e.Subdivisions {
		subdivisions[i] = named(p)
	}
	return nested(geoSchema, text(e.City.Names.English), whole(e.Location.Accuracy), degrees(e.Location.Latitude), degrees(e.Location.Longitude),
		record.Array(subdivisions), named(e.Country), text(e.Postal.Code), text(e.Location.TimeZone), text(e.Continent.Names.English))
}

type ipFinder struct {
	spec *component.Spec
	file *reload.File[database[record.Value]]
	// wanted has the property of each aspect.
	wanted []*component.Property[bool]
}

func declareIPLookup(s *component.Spec) service.RecordFinder {
	f := &ipFinder{spec: s}
	f.file = follow(s, declareFile(s, "database-file"), f.needs, f.result)
	for _, a := range aspects {
		f.wanted = append(f.wanted, component.Prop(s, a.name, component.Bool, a.doc).Default(a.byDefault).Formerly(a.former))
	}
	s.Validate(func() error {
		if f.needs() == nil {
			return errors.New("set at least one of the lookups to true")
		}
		return nil
	})
	s.Provides(service.LookupAPI, service.RecordLookupAPI)
	s.Tags("lookup", "enrich", "ip", "geo", "maxmind")
	s.Details(ipLookupDetails)
	return f
}

func (f *ipFinder) needs() (needs []need) {
	for i, a := range aspects {
		if f.wanted[i].Get() {
			needs = append(needs, need{a.name, a.types})
		}
	}
	return needs
}

func (f *ipFinder) result(e *entry) (found record.Value) {
	r := record.New(resultSchema)
	for i, a := range aspects {
		if r.Values[i] = record.Null(); f.wanted[i].Get() {
			r.Values[i] = a.value(e)
		}
		if !r.Values[i].IsNull() {
			found = record.Nested(&r)
		}
	}
	return found
}

const ipCoordinate = "ip"

func (*ipFinder) RequiredKeys() []string { return []string{ipCoordinate} }
func (*ipFinder) FindsRecords()          {}

func (f *ipFinder) Find(ctx context.Context, at service.Coordinates, _ expression.Attributes) (record.Value, error) {
	address, err := resolve(ctx, f.spec, at.Get(ipCoordinate).String())
	if err != nil {
		return record.Value{}, err
	}
	return f.file.Get().find(address)
}
