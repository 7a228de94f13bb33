package geo

import (
	"context"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

const processorPackage, enrichBundle = "org.apache.nifi.processors.", "nifi-enrich-nar"

// GeoEnrichIP adds the place of an address to attributes.
var GeoEnrichIP = component.Transform(processorPackage+"GeoEnrichIP",
	"Looks up the IP address in an attribute in a MaxMind City database, and adds its place to the attributes.", declareEnrich).In(enrichBundle)

var logLevel = component.Convert(component.String, func(text string) (level slog.Level, err error) {
	if strings.ContainsAny(text, "+-") || level.UnmarshalText([]byte(text)) != nil {
		return 0, fmt.Errorf("%.20q is not DEBUG, INFO, WARN or ERROR", text)
	}
	return level, nil
})

func declareLogLevel(s *component.Spec) *component.Expression[slog.Level] {
	return component.Expr(s, "Log Level", logLevel, "The level at which a FlowFile with addresses that are not found is logged: DEBUG, INFO, WARN or ERROR.").Default("WARN")
}

func needsCities() []need { return []need{{"this processor", cityTypes}} }

func declareEnrich(s *component.Spec) component.TransformFunc {
	file := follow(s, declareFile(s, "Geo Database File"), needsCities, placeAttributes)
	attribute := component.Expr(s, "IP Address Attribute", component.String, "The name of the attribute that holds the address. It is the X in the names of those written.")
	level := declareLogLevel(s)
	found := s.Relationship("found", "FlowFiles whose address is in the database.")
	notFound := s.Relationship("not found", "The others, unchanged.")
	describeEnrich(s)
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		name, err := attribute.Eval(f)
		if err != nil {
			return nil, err
		}
		address, err := resolve(ctx, s, f.Get(name))
		if err != nil {
			return nil, err
		}
		began := time.Now()
		attributes, err := file.Get().find(address)
		if err != nil {
			return nil, err
		}
		if attributes == nil {
			at, err := level.Eval(f)
			s.Log().Log(ctx, at, "the address is not in the database", "attribute", name, "address", fmt.Sprintf("%.100s", f.Get(name)), "uuid", f.UUID())
			return notFound, err
		}
		f.Set(name+".geo.lookup.micros", strconv.FormatInt(time.Since(began).Microseconds(), 10))
		for suffix, value := range attributes {
			f.Set(name+suffix, value)
		}
		return found, nil
	}
}

// placeAttributes returns an entry's attributes, by the ends of their names.
func placeAttributes(e *entry) map[string]string {
	attributes := map[string]string{}
	add := func(suffix string, v record.Value) {
		if !v.IsNull() {
			attributes[suffix] = v.String()
		}
	}
	add(".geo.city", text(e.City.Names.English))
	add(".geo.latitude", degrees(e.Location.Latitude))
	add(".geo.longitude", degrees(e.Location.Longitude))
	add(".accuracy", whole(e.Location.Accuracy))
	add(".geo.country", text(e.Country.Names.English))
	add(".geo.country.isocode", text(e.Country.ISOCode))
	add(".geo.postalcode", text(e.Postal.Code))
	for i, p := range e.Subdivisions {
		add(".geo.subdivision."+strconv.Itoa(i), text(p.Names.English))
		add(".geo.subdivision.isocode."+strconv.Itoa(i), text(p.ISOCode))
	}
	return attributes
}

func describeEnrich(s *component.Spec) {
	s.Tags("geo", "enrich", "ip", "maxmind")
	s.Writes("X.geo.lookup.micros", "How many microseconds the lookup took.")
	s.Writes("X.geo.city", "The city. Like the others, it is not set if the database lacks it.")
	s.Writes("X.accuracy", "The radius around the coordinates, in kilometres.")
	s.Writes("X.geo.latitude", "The latitude.")
	s.Writes("X.geo.longitude", "The longitude.")
	s.Writes("X.geo.subdivision.N", "Each state, county or the like, from the largest, counted from 0.")
	s.Writes("X.geo.subdivision.isocode.N", "Its ISO code.")
	s.Writes("X.geo.country", "The country.")
	s.Writes("X.geo.country.isocode", "Its ISO code.")
	s.Writes("X.geo.postalcode", "The postal code.")
	s.Details(databaseDetails)
}
