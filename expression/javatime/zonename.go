package javatime

import (
	"slices"
	"strings"
	"time"
)

// The styles of a region's name.
const (
	shortStandard = iota
	shortDaylight
	shortGeneric
	fullStandard
	fullDaylight
	fullGeneric
	styleCount
)

// region is a set of zones that share their names. A zone belongs to it if it
// is listed, or if the database gives it the same abbreviation and offset.
type region struct {
	names    [styleCount]string
	standard int      // the offset in seconds outside daylight saving
	zones    []string // the first is the one that the names are read as
}

// newRegion takes the three short names in one string, and the full names as
// their stem and the word for daylight saving.
func newRegion(short, stem, saving string, hours float64, zones ...string) region {
	r := region{standard: int(hours * 3600), zones: zones}
	copy(r.names[:], strings.Fields(short))
	r.names[fullStandard], r.names[fullDaylight], r.names[fullGeneric] = stem+" Standard Time", stem+" "+saving+" Time", stem+" Time"
	return r
}

// withName replaces one name that does not follow the usual form.
func (r region) withName(style int, name string) region {
	r.names[style] = name
	return r
}

// oneName is a region that goes by the same full name all year.
func oneName(short, full string, hours float64, zones ...string) region {
	return region{[styleCount]string{short, short, short, full, full, full}, int(hours * 3600), zones}
}

// regions has the zones where most people live. Where two share an
// abbreviation, it is read as the first.
var regions = []region{
	oneName("UTC", "Coordinated Universal Time", 0, "UTC"),
	oneName("GMT", "Greenwich Mean Time", 0, "GMT"),
	newRegion("GMT BST BT", "British", "Summer", 0, "Europe/London").withName(fullStandard, "Greenwich Mean Time"),
	newRegion("EST EDT ET", "Eastern", "Daylight", -5, "America/New_York"),
	newRegion("CST CDT CT", "Central", "Daylight", -6, "America/Chicago"),
	newRegion("MST MDT MT", "Mountain", "Daylight", -7, "America/Denver"),
	newRegion("PST PDT PT", "Pacific", "Daylight", -8, "America/Los_Angeles"),
	newRegion("AKST AKDT AKT", "Alaska", "Daylight", -9, "America/Juneau"),
	newRegion("HST HDT HST", "Hawaii-Aleutian", "Daylight", -10, "Pacific/Honolulu"),
	newRegion("AST ADT AT", "Atlantic", "Daylight", -4, "America/Halifax"),
	newRegion("NST NDT NT", "Newfoundland", "Daylight", -3.5, "America/St_Johns"),
	newRegion("BRT BRST BRT", "Brasilia", "Summer", -3, "America/Sao_Paulo"),
	newRegion("ART ARST ART", "Argentina", "Summer", -3, "America/Argentina/Buenos_Aires", "America/Buenos_Aires"),
	newRegion("CLT CLST CLT", "Chile", "Summer", -4, "America/Santiago"),
	newRegion("COT COST COT", "Colombia", "Summer", -5, "America/Bogota"),
	newRegion("PET PEST PET", "Peru", "Summer", -5, "America/Lima"),
	newRegion("WET WEST WET", "Western European", "Summer", 0, "Atlantic/Canary"),
	newRegion("CET CEST CET", "Central European", "Summer", 1, "Europe/Paris"),
	newRegion("EET EEST EET", "Eastern European", "Summer", 2, "Europe/Bucharest"),
	newRegion("MSK MSD MT", "Moscow", "Summer", 3, "Europe/Moscow"),
	oneName("TRT", "Turkey Time", 3, "Europe/Istanbul"),
	newRegion("WAT WAST WAT", "West Africa", "Summer", 1, "Africa/Lagos"),
	oneName("CAT", "Central Africa Time", 2, "Africa/Maputo"),
	oneName("EAT", "East Africa Time", 3, "Africa/Nairobi").withName(fullGeneric, "Eastern Africa Time"),
	newRegion("SAST SAST SAT", "South Africa", "Summer", 2, "Africa/Johannesburg"),
	newRegion("IST IDT IT", "India", "Daylight", 5.5, "Asia/Kolkata"),
	newRegion("GMT IST IT", "Irish", "Standard", 0, "Europe/Dublin").withName(fullStandard, "Greenwich Mean Time"),
	newRegion("IST IDT IT", "Israel", "Daylight", 2, "Asia/Jerusalem"),
	newRegion("AST ADT AT", "Arabian", "Daylight", 3, "Asia/Riyadh", "Asia/Qatar", "Asia/Kuwait", "Asia/Baghdad"),
	newRegion("IRST IRDT IRT", "Iran", "Daylight", 3.5, "Asia/Tehran"),
	newRegion("GST GDT GT", "Gulf", "Daylight", 4, "Asia/Dubai"),
	newRegion("PKT PKST PKT", "Pakistan", "Summer", 5, "Asia/Karachi"),
	oneName("NPT", "Nepal Time", 5.75, "Asia/Kathmandu"),
	newRegion("BDT BDST BDT", "Bangladesh", "Summer", 6, "Asia/Dhaka"),
	oneName("ICT", "Indochina Time", 7, "Asia/Bangkok", "Asia/Ho_Chi_Minh", "Asia/Saigon"),
	oneName("WIB", "Western Indonesia Time", 7, "Asia/Jakarta").withName(fullGeneric, "West Indonesia Time"),
	newRegion("CST CDT CT", "China", "Daylight", 8, "Asia/Shanghai"),
	newRegion("CST CDT CT", "Taipei", "Daylight", 8, "Asia/Taipei"),
	newRegion("HKT HKST HKT", "Hong Kong", "Summer", 8, "Asia/Hong_Kong"),
	newRegion("SGT SGST SGT", "Singapore", "Summer", 8, "Asia/Singapore"),
	oneName("MYT", "Malaysia Time", 8, "Asia/Kuala_Lumpur"),
	newRegion("PST PDT PT", "Philippine", "Summer", 8, "Asia/Manila"),
	newRegion("JST JDT JT", "Japan", "Daylight", 9, "Asia/Tokyo"),
	newRegion("KST KDT KT", "Korean", "Daylight", 9, "Asia/Seoul"),
	newRegion("AWST AWDT AWT", "Australian Western", "Daylight", 8, "Australia/Perth").withName(fullGeneric, "Western Australia Time"),
	newRegion("ACST ACDT ACT", "Australian Central", "Daylight", 9.5, "Australia/Adelaide").withName(fullGeneric, "Central Australia Time"),
	newRegion("AEST AEDT AET", "Australian Eastern", "Daylight", 10, "Australia/Sydney").withName(fullGeneric, "Eastern Australia Time"),
	newRegion("NZST NZDT NZT", "New Zealand", "Daylight", 12, "Pacific/Auckland"),
}

// nameOfZone returns what z or v prints for t. A zone outside the regions gets
// the database's abbreviation if there is one, and otherwise its offset.
func nameOfZone(t time.Time, full, generic bool) string {
	abbreviation, seconds := t.Zone()
	style, standard := shortStandard, seconds
	if t.IsDST() {
		style, standard = shortDaylight, seconds-3600
	}
	id := idOf(t.Location())
	i := slices.IndexFunc(regions, func(r region) bool { return slices.Contains(r.zones, id) })
	if i < 0 {
		i = slices.IndexFunc(regions, func(r region) bool { return r.standard == standard && r.names[style] == abbreviation })
	}
	switch {
	case i >= 0:
		// The abbreviation knows best: to the database, Ireland saves daylight in winter.
		if listed := slices.Index(regions[i].names[:shortGeneric], abbreviation); listed >= 0 {
			style = listed
		}
		if generic {
			style = shortGeneric
		}
		if full {
			style += fullStandard
		}
		return regions[i].names[style]
	case abbreviation == id || !full && abbreviation != "" && !hasSign(abbreviation):
		return abbreviation
	}
	return string(appendGMTOffset(nil, seconds, true))
}
