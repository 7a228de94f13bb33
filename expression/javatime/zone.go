package javatime

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // results must not depend on the host having a database
)

var (
	regionID      = regexp.MustCompile(`^[A-Z][\w+-]{1,20}(/[A-Z][\w+-]{0,20}){0,2}`)
	loadedRegions sync.Map // of *time.Location by ID; the database bounds it
)

// Zone returns the time zone with a Java zone ID: a region such as
// Europe/Paris, UTC, GMT, Z, an offset such as +02:00, or GMT+2 and the like.
func Zone(id string) (*time.Location, error) {
	if loc, ok := loadedRegions.Load(id); ok {
		return loc.(*time.Location), nil
	}
	if loc, length := scanZoneID(id); loc != nil && length == len(id) {
		return loc, nil
	}
	return nil, fmt.Errorf("unknown time zone %.80q; use an ID such as UTC, America/New_York or +02:00", id)
}

// scanZoneID reads the zone ID that s starts with. It returns nil if there is none.
func scanZoneID(s string) (*time.Location, int) {
	for _, prefix := range []string{"UTC", "GMT", "UT", ""} {
		rest, found := strings.CutPrefix(s, prefix)
		if !found {
			continue
		}
		separator := ""
		if len(rest) > 3 && rest[3] == ':' {
			separator = ":"
		}
		if seconds, length, parts := scanOffset(rest, 1, separator, 3); parts > 0 && max(seconds, -seconds) <= maxOffset {
			return offsetZone(prefix, seconds), len(prefix) + length
		}
		if prefix == "GMT" && strings.HasPrefix(rest, "0") {
			break // GMT0 is a region
		}
		if prefix != "" {
			return offsetZone(prefix, 0), len(prefix)
		}
	}
	id := regionID.FindString(s)
	if loc := loadRegion(id); loc != nil {
		return loc, len(id)
	}
	if strings.HasPrefix(s, "Z") {
		return offsetZone("", 0), 1
	}
	return nil, 0
}

func loadRegion(id string) *time.Location {
	if loc, ok := loadedRegions.Load(id); ok {
		return loc.(*time.Location)
	}
	if id == "" || id == "Local" || isAbbreviation(id) {
		return nil
	}
	id = strings.Clone(id)
	loc, err := time.LoadLocation(id)
	if err != nil {
		return nil
	}
	loadedRegions.Store(id, loc)
	return loc
}

// isAbbreviation is true of EST, CEST, PDT and the like, which are not IDs in Java.
func isAbbreviation(id string) bool {
	return len(id) <= 4 && (strings.HasSuffix(id, "ST") || strings.HasSuffix(id, "DT"))
}

// offsetZone returns a fixed zone whose name is its Java ID.
func offsetZone(prefix string, seconds int) *time.Location {
	switch {
	case seconds != 0:
		var buf [16]byte
		return time.FixedZone(string(appendOffset(append(buf[:0], prefix...), seconds, 5)), seconds)
	case prefix == "UTC":
		return time.UTC
	case prefix == "":
		return zulu
	}
	return time.FixedZone(prefix, 0)
}

var zulu = time.FixedZone("Z", 0)

// idOf returns the Java ID of a zone.
func idOf(loc *time.Location) string {
	if id := loc.String(); id != "Local" {
		return id
	}
	return hostZoneID()
}

// hostZoneID names the zone that Go calls Local when it comes from /etc/localtime.
var hostZoneID = sync.OnceValue(func() string {
	target, _ := os.Readlink("/etc/localtime") // without the link, the offset has to do
	if _, id, found := strings.Cut(target, "zoneinfo/"); found {
		return id
	}
	return offsetZone("GMT", offsetOf(time.Now())).String()
})
