package hl7

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"runnel.example/runnel/catalog/hl7/internal/message"
	"runnel.example/runnel/catalog/hl7/internal/model"
)

// rule is what the values of a type without components must be.
type rule struct {
	what  string
	holds func(value string) bool
}

var rules = sync.OnceValue(func() map[string]rule {
	const (
		clock = `[012]\d([0-5]\d([0-5]\d(\.\d{1,4})?)?)?`
		zone  = `([+-]\d{4})?`
	)
	like := func(what, pattern string) rule {
		return rule{what, regexp.MustCompile("^(?:" + pattern + ")$").MatchString}
	}
	atMost := func(n int) rule {
		return rule{fmt.Sprintf("text of at most %d characters", n), func(value string) bool { return utf8.RuneCountInString(value) <= n }}
	}
	timestamp := like("a time such as 20240301093000+0100", `(\d{4}([01]\d(\d\d(`+clock+`)?)?)?)?`+zone)
	return map[string]rule{
		"NM": like("a number", `[+-]?\d*\.?\d*`), "SI": like("a whole number from 0 up", `\d*`),
		"DT": like("a date such as 20240301", `\d{4}([01]\d(\d\d)?)?`), "TM": like("a time of day such as 0930", "("+clock+")?"+zone),
		"DTM": timestamp, "TSComponentOne": timestamp,
		"TN": like("a phone number such as (555)555-0100", `(\d\d? )?(\(\d{3}\))?\d{3}-\d{4}(X\d{1,5})?(B\d{1,5})?(C.*)?`),
		"ID": atMost(200), "IS": atMost(200), "FT": atMost(32000),
	}
})

// validate names the first value that does not fit its type. It does not quote it, since it may be a patient's.
func validate(m *message.Message, definitions *model.Version) (err error) {
	for i, s := range m.Segments {
		m.Fields(s, func(n int, text string) {
			dataType := definition(definitions.Segments[s.Name], n).Type
			if s.Name == "OBX" && n == 5 {
				dataType = m.Field(s, 2)
			}
			for value := range strings.SplitSeq(text, string(m.Repetition)) {
				if want := misfit(m, definitions, dataType, value); want != "" && err == nil {
					err = fmt.Errorf("%s.%d, in segment %d, has a value that is not %s", s.Name, n, i+1, want)
				}
			}
		})
	}
	return err
}

// misfit returns what a value or a part of it should have been, or "".
func misfit(m *message.Message, definitions *model.Version, dataType, value string) string {
	const explicitNull = `""`
	if value == "" || value == explicitNull {
		return ""
	}
	components := definitions.Types[dataType]
	for i, c := range components {
		if want := misfit(m, definitions, c.Type, m.Promote(message.Part(value, m.Component, i+1))); want != "" {
			return want
		}
	}
	value = message.Part(m.Promote(value), m.Component, 1)
	if r, ok := rules()[dataType]; ok && components == nil && value != "" && !r.holds(m.Unescape(value)) {
		return r.what
	}
	return ""
}
