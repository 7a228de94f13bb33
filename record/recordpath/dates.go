package recordpath

import (
	"cmp"
	"regexp"
	"time"

	"runnel.example/runnel/expression/javatime"
	"runnel.example/runnel/record"
)

var (
	oneDigitHour = regexp.MustCompile(`^(GMT[+-])(\d:?\d\d)$`)
	shortZones   = map[string]string{
		"ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires", "ART": "Africa/Cairo",
		"AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka", "CAT": "Africa/Harare",
		"CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai", "EAT": "Africa/Addis_Ababa",
		"ECT": "Europe/Paris", "EST": "-05:00", "HST": "-10:00", "IET": "America/Indiana/Indianapolis", //nolint:misspell // a zone
		"IST": "Asia/Kolkata", "JST": "Asia/Tokyo", "MIT": "Pacific/Apia", "MST": "-07:00",
		"NET": "Asia/Yerevan", "NST": "Pacific/Auckland", "PLT": "Asia/Karachi", "PNT": "America/Phoenix",
		"PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles", "SST": "Pacific/Guadalcanal", "VST": "Asia/Ho_Chi_Minh",
	}
)

// zoneNamed also knows the spellings of Java's older TimeZone class, such as PST and GMT+8:00.
func zoneNamed(id string) (*time.Location, error) {
	return javatime.Zone(cmp.Or(shortZones[id], oneDigitHour.ReplaceAllString(id, "${1}0${2}")))
}

// dated builds a function whose arguments are a pattern and a zone. As in NiFi, a pattern
// that is empty or malformed leaves the value as it is.
func (c *call) dated(apply func(*Evaluator, record.Value, *javatime.Pattern, *time.Location) record.Value) node {
	pattern, zone := lazily(c, 1, javatime.Compile), lazily(c, 2, zoneNamed)
	return c.each(func(e *Evaluator, at scope, v record.Value) (record.Value, error) {
		p, _ := pattern(e, at)
		named, err := zone(e, at)
		if p == nil || err != nil {
			return v, err
		}
		return apply(e, v, p, cmp.Or(named, e.formats().Location())), nil
	})
}

func toDate(c *call) node {
	return c.dated(func(_ *Evaluator, v record.Value, p *javatime.Pattern, zone *time.Location) record.Value {
		switch k := v.Kind(); {
		case k.IsText():
			if t, err := p.Parse(v.Text(), zone); err == nil {
				return record.Timestamp(t)
			}
		case k.IsInteger():
			// Inference makes a number of 20240131, which would go on as milliseconds.
			digits := v.String()
			if t, err := p.Parse(digits, zone); err == nil && p.Format(t) == digits {
				return record.Timestamp(t)
			}
		}
		return v
	})
}

func formatDate(c *call) node {
	return c.dated(func(e *Evaluator, v record.Value, p *javatime.Pattern, zone *time.Location) record.Value {
		var t time.Time
		switch k := v.Kind(); {
		case k.IsNumber():
			t = time.UnixMilli(truncated(v)).In(zone)
		case k == record.KindTimestamp:
			t = v.Time(e.formats().Location()).In(zone)
		case k.IsTemporal():
			t = v.Time(zone) // a date is the same day in every zone
		default:
			return v
		}
		return e.built(p.Append(e.scratch[:0], t))
	})
}

var spelled = record.Formats{
	Date: javatime.MustCompile("yyyy-MM-dd"),
	Time: javatime.MustCompile("HH:mm:ss"),
}

// Spelled is [Evaluator.Text] for the places where NiFi spells a date out: "2026-01-21 08:30:00.0".
func (e *Evaluator) Spelled(v record.Value) string {
	switch v.Kind() {
	case record.KindMissing, record.KindNull:
		return "null"
	case record.KindDate, record.KindTime:
		return spelled.Text(v)
	case record.KindTimestamp:
		t := v.Time(e.formats().Location())
		if t.Nanosecond() == 0 {
			return t.Format(time.DateTime + ".0")
		}
		return t.Format(time.DateTime + ".999999999")
	}
	return e.Text(v)
}
