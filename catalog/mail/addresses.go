package mail

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// splitAddresses cuts a list at the commas and semicolons outside quotes, comments and brackets.
// A group, as in "Team: a@x, b@x;", stays one item.
func splitAddresses(list string) (items []string) {
	start, inAngles, inGroup := 0, false, false
	cut := func(end, next int) {
		if item := strings.TrimSpace(list[start:end]); item != "" {
			items = append(items, item)
		}
		start = next
	}
	lastSemicolon := strings.LastIndexByte(list, ';')
	for i := 0; i < len(list); i++ {
		switch b := list[i]; {
		case b == '"' || b == '(':
			i += closing(list[i:])
		case b == '<' || b == '>':
			inAngles = b == '<'
		case inAngles:
		case b == ':' && i < lastSemicolon:
			inGroup = true
		case b == ';' && inGroup:
			cut(i+1, i+1)
			inGroup = false
		case (b == ',' || b == ';') && !inGroup:
			cut(i, i+1)
		}
	}
	cut(len(list), len(list))
	return items
}

// mailbox splits an item into the name, which may be a comment, and the address.
func mailbox(item string) (name, address string, wellFormed bool) {
	var outside []byte
	for i := 0; i < len(item); i++ {
		switch item[i] {
		case '"', '(':
			end := i + closing(item[i:])
			if end == len(item) {
				return "", item, false
			}
			if item[i] == '"' {
				outside = append(outside, item[i:end+1]...)
			} else if name == "" {
				name = item[i+1 : end]
			}
			i = end
		case '<':
			address, _, closed := strings.Cut(item[i+1:], ">")
			if !closed {
				return "", item, false
			}
			if name = strings.TrimSpace(item[:i]); len(name) > 1 && name[0] == '"' && closing(name) == len(name)-1 {
				name = unquote(name[1 : len(name)-1])
			}
			return name, strings.TrimSpace(address), true
		default:
			outside = append(outside, item[i])
		}
	}
	return unquote(name), strings.TrimSpace(string(outside)), true
}

// validAddress accepts a local name without a domain, as mail within one machine has.
func validAddress(address string) bool {
	local, domain, hasDomain := address, "", false
	if at := strings.LastIndexByte(address, '@'); at >= 0 && !strings.HasSuffix(address, `"`) {
		local, domain, hasDomain = address[:at], address[at+1:], true
	}
	dotted := func(text, forbidden string) bool {
		return text != "" && text[0] != '.' && text[len(text)-1] != '.' && !strings.Contains(text, "..") &&
			!strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r == 0x7f || strings.ContainsRune(forbidden, r) })
	}
	const specials = `()<>,;:\"[]@`
	quoted := strings.HasPrefix(local, `"`) && closing(local) == len(local)-1
	literal := strings.HasPrefix(domain, "[") && strings.HasSuffix(domain, "]")
	return (quoted || dotted(local, specials)) && (!hasDomain || literal || dotted(domain, specials+"!#$%&'*+/=?^_`{|}~"))
}

var quoter = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// addresses spells each address of a list in one way: bare, or as Name <address>.
func addresses(list string, strict bool) ([]string, error) {
	items := splitAddresses(list)
	for i, item := range items {
		if strings.HasSuffix(item, ";") {
			continue
		}
		name, address, wellFormed := mailbox(item)
		if strict && (!wellFormed || !validAddress(address)) {
			return nil, fmt.Errorf("%.200q is not a valid address", item)
		}
		if strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf || strings.ContainsRune(`()<>@,;:\".[]`, r) }) {
			name = `"` + quoter.Replace(name) + `"`
		}
		if items[i] = address; name != "" {
			items[i] = name + " <" + address + ">"
		}
	}
	return items, nil
}
