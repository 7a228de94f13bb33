package message

import "strings"

// Delimiters are the five characters after MSH.
type Delimiters struct{ FieldSeparator, Component, Repetition, Escape, Subcomponent byte }

// Standard is what nearly every message uses.
var Standard = Delimiters{'|', '^', '~', '\\', '&'}

// escapeLetters name the delimiters in escape sequences, in the order of list.
const escapeLetters = "FSRET"

func (d Delimiters) list() string {
	return string([]byte{d.FieldSeparator, d.Component, d.Repetition, d.Escape, d.Subcomponent})
}

func (d Delimiters) valid() bool {
	list := d.list()
	for i, b := range []byte(list) {
		if b <= ' ' || b > '~' || b|0x20-'a' < 26 || b-'0' < 10 || strings.IndexByte(list, b) != i {
			return false
		}
	}
	return true
}

// Trim drops the delimiters that only empty parts follow, so that equal values are spelled alike.
func (d Delimiters) Trim(value string) string {
	for value != "" && (value[len(value)-1] == d.Component || value[len(value)-1] == d.Subcomponent) {
		value = value[:len(value)-1]
	}
	if strings.IndexByte(value, d.Subcomponent) < 0 {
		return value
	}
	components := strings.Split(value, string(d.Component))
	for i := range components {
		components[i] = strings.TrimRight(components[i], string(d.Subcomponent))
	}
	return strings.Join(components, string(d.Component))
}

// Promote spells a component as a field, whose components are its subcomponents.
func (d Delimiters) Promote(component string) string {
	return strings.ReplaceAll(component, string(d.Subcomponent), string(d.Component))
}

// Unescape replaces the sequences for delimiters and for a carriage return. Others, such as \.br\, stay.
func (d Delimiters) Unescape(value string) string {
	if strings.IndexByte(value, d.Escape) < 0 {
		return value
	}
	var out strings.Builder
	escape, list := string(d.Escape), d.list()
	for {
		before, rest, _ := strings.Cut(value, escape)
		name, after, closed := strings.Cut(rest, escape)
		switch i := strings.Index(escapeLetters, name); {
		case !closed:
			return out.String() + value
		case len(name) == 1 && i >= 0:
			out.WriteString(before + list[i:i+1])
		case name == "X000d":
			out.WriteString(before + "\r")
		default:
			out.WriteString(value[:len(value)-len(after)])
		}
		value = after
	}
}

// Standardize spells a value with the standard delimiters.
func (d Delimiters) Standardize(value string) string {
	if d == Standard {
		return value
	}
	var out []byte
	own, standard := d.list(), Standard.list()
	for _, b := range []byte(value) {
		if i := strings.IndexByte(own, b); i >= 0 {
			out = append(out, standard[i])
		} else if i := strings.IndexByte(standard, b); i >= 0 {
			out = append(out, Standard.Escape, escapeLetters[i], Standard.Escape)
		} else {
			out = append(out, b)
		}
	}
	return string(out)
}
