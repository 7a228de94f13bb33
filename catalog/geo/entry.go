package geo

import "runnel.example/runnel/record"

// entry is what any of the GeoIP2 databases has on a network.
type entry struct {
	City         place   `maxminddb:"city"`
	Continent    place   `maxminddb:"continent"`
	Country      place   `maxminddb:"country"`
	Subdivisions []place `maxminddb:"subdivisions"`
	Postal       struct {
		Code string `maxminddb:"code"`
	} `maxminddb:"postal"`
	Location struct {
		Accuracy  *uint16  `maxminddb:"accuracy_radius"`
		Latitude  *float64 `maxminddb:"latitude"`
		Longitude *float64 `maxminddb:"longitude"`
		TimeZone  string   `maxminddb:"time_zone"`
	} `maxminddb:"location"`

	ISP             string  `maxminddb:"isp"`
	Organization    string  `maxminddb:"organization"`
	ASN             *uint32 `maxminddb:"autonomous_system_number"`
	ASNOrganization string  `maxminddb:"autonomous_system_organization"`
	Domain          string  `maxminddb:"domain"`
	ConnectionType  string  `maxminddb:"connection_type"`

	Anonymous       bool `maxminddb:"is_anonymous"`
	AnonymousVPN    bool `maxminddb:"is_anonymous_vpn"`
	HostingProvider bool `maxminddb:"is_hosting_provider"`
	PublicProxy     bool `maxminddb:"is_public_proxy"`
	TorExitNode     bool `maxminddb:"is_tor_exit_node"`
}

type place struct {
	ISOCode string `maxminddb:"iso_code"`
	Names   struct {
		English string `maxminddb:"en"`
	} `maxminddb:"names"`
}

// text, degrees and whole give null for what the database lacks.
func text(s string) record.Value {
	if s == "" {
		return record.Null()
	}
	return record.String(s)
}

func degrees(f *float64) record.Value {
	if f == nil {
		return record.Null()
	}
	return record.Double(*f)
}

func whole[N uint16 | uint32](n *N) record.Value {
	switch {
	case n == nil:
		return record.Null()
	case int32(*n) < 0: // as private AS numbers are
		return record.Long(int64(*n))
	}
	return record.Int(int32(*n))
}
