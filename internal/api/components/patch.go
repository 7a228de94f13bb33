package components

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/refusal"
)

// Limits on what a request may set.
const (
	maxName    = 1000      // characters
	maxText    = 1_000_000 // characters of a comment or a label
	maxEntries = 10_000    // of a style, or of a list of relationships or bends
)

// patch sets the fields that a request has, and keeps the first thing wrong with them.
// A value that stays as it is always passes, so that what was imported can be sent back.
type patch struct{ err error }

func (p *patch) refuse(format string, args ...any) {
	p.fail(refusal.Invalid.Errorf(format, args...))
}

func (p *patch) fail(err error) { p.err = cmp.Or(p.err, err) }

func (p *patch) text(name string, field, requested *string, limit int) (changed bool) {
	switch {
	case requested == nil || *requested == *field:
		return false
	case utf8.RuneCountInString(*requested) > limit:
		p.refuse("%s is longer than the limit of %d characters", name, limit)
		return false
	}
	*field = *requested
	return true
}

// requiredName is for a component that cannot do without one.
func (p *patch) requiredName(field, requested *string, isNew bool) {
	if changed := p.text("name", field, requested, maxName); (changed || isNew) && strings.TrimSpace(*field) == "" {
		p.refuse("name cannot be missing or blank")
	}
}

func (p *patch) duration(name string, field, requested *string) {
	if p.text(name, field, requested, maxName) {
		if _, err := component.ParseDuration(*field); err != nil {
			p.refuse("%s: %w", name, err)
		}
	}
}

func (p *patch) dataSize(name string, field, requested *string) {
	if p.text(name, field, requested, maxName) {
		if _, err := component.ParseDataSize(*field); err != nil {
			p.refuse("%s: %w", name, err)
		}
	}
}

func (p *patch) count(name string, entries int) bool {
	if entries > maxEntries {
		p.refuse("%s has more than the limit of %d entries", name, maxEntries)
	}
	return entries <= maxEntries
}

// names sets a sorted set.
func (p *patch) names(name string, field *[]string, requested []string) {
	if requested != nil && p.count(name, len(requested)) {
		for _, each := range requested {
			p.text("an entry of "+name, new(string), &each, maxName)
		}
		*field = slices.Compact(slices.Sorted(slices.Values(requested)))
	}
}

// style sets a style to base with the requested entries over it, less those with no value.
func (p *patch) style(field *map[string]string, base, requested map[string]string) {
	if requested == nil {
		return
	}
	style := map[string]string{}
	for _, entries := range []map[string]string{base, requested} {
		for key, value := range entries {
			p.text("an entry of style", new(string), new(key+value), maxName)
			if style[key] = value; value == "" {
				delete(style, key)
			}
		}
	}
	if *field = style; !p.count("style", len(style)) || len(style) == 0 {
		*field = nil
	}
}

func choose[T ~string](p *patch, name string, field *T, requested *string, choices []string) {
	switch {
	case requested == nil || T(*requested) == *field:
	case slices.Contains(choices, *requested):
		*field = T(*requested)
	default:
		p.refuse("%s must be one of %s, not %.100q", name, strings.Join(choices, ", "), *requested)
	}
}

func number[T int | int64 | float64](p *patch, name string, field, requested *T, least, most T) {
	switch {
	case requested == nil || *requested == *field:
	case *requested < least:
		p.refuse("%s must be at least %v, not %v", name, least, *requested)
	case *requested > most:
		p.refuse("%s must be at most %v, not %v", name, most, *requested)
	default:
		*field = *requested
	}
}
