package expression

import (
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// What each part of a URI may hold besides letters and digits, by RFC 2396.
const (
	uriMarks = "_-!.~'()*"
	uriUser  = uriMarks + ";:&=+$,"
	uriPath  = uriUser + "@/"
	uriQuery = uriPath + "?[]"
)

var (
	uriScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*$`)
	uriHost   = regexp.MustCompile(`^([A-Za-z0-9.-]+|\[[[:xdigit:]:.]+(%[\w.]+)?\])$`)
)

func getURI(c *call) node {
	c.subject = constant(emptyText)
	return c.apply(null, func(sc scope, _ value) (value, error) {
		var parts [7]value
		if err := evalAll(sc, c.args, parts[:]); err != nil {
			return null, err
		}
		scheme, path := parts[0], parts[4]
		authority, err := uriAuthority(parts[1], parts[2], parts[3])
		switch {
		case err != nil:
			return null, err
		case !scheme.isNull() && !uriScheme.MatchString(scheme.s):
			return null, fmt.Errorf("%s is not a scheme", excerpt(scheme.s))
		case (!scheme.isNull() || authority != "") && path.s != "" && path.s[0] != '/':
			return null, fmt.Errorf("the path %s must start with /", excerpt(path.s))
		}
		return textValue(uriPart("", scheme, uriUser, ":") + authority + uriPart("", path, uriPath, "") +
			uriPart("?", parts[5], uriQuery, "") + uriPart("#", parts[6], uriQuery, "")), nil
	})
}

func uriAuthority(user, host, port value) (string, error) {
	number, err := strconv.ParseInt(port.s, 10, 32)
	if err != nil || number < -1 {
		return "", fmt.Errorf("the port must be a number, or -1 for none, not %s", excerpt(port.s))
	}
	if host.isNull() {
		return "", nil
	}
	name := host.s
	if name == "" && user.isNull() && number == -1 {
		return "//", nil // as in file:///tmp
	}
	if strings.Contains(name, ":") && name[0] != '[' {
		name = "[" + name + "]"
	}
	if !uriHost.MatchString(name) {
		return "", fmt.Errorf("%s is not a host name or address", excerpt(host.s))
	}
	if number != -1 {
		name += ":" + strconv.FormatInt(number, 10)
	}
	return "//" + uriPart("", user, uriUser, "@") + name, nil
}

// uriPart escapes a part and puts its separators around it, unless it is null.
// Visible characters beyond ASCII stay as they are, as in Java.
func uriPart(before string, part value, allowed, after string) string {
	if part.isNull() {
		return ""
	}
	return before + escapeRunes(part.s, func(r rune) (string, bool) {
		switch {
		case r >= utf8.RuneSelf:
			return url.QueryEscape(string(r)), unicode.In(r, unicode.Z, unicode.Cc)
		case unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(allowed, r):
			return "", false
		}
		return fmt.Sprintf("%%%02X", r), true
	}) + after
}
