package expression

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"runnel.example/runnel/expression/javastring"
)

var encodingFunctions = []*function{
	text.fn("escapeJson").gives(text, rewrite(emptyText, escapeJSON),
		"The subject escaped for a JSON string, in ASCII."),
	text.fn("unescapeJson").gives(text, unary(emptyText, unescapeJSON),
		"The subject with backslash escapes resolved."),
	text.fn("escapeXml").gives(text, rewrite(emptyText, escapeXML),
		"The subject escaped for XML 1.0, without the control characters that XML cannot hold."),
	text.fn("unescapeXml").gives(text, rewrite(emptyText, xmlEntities.unescape),
		"The subject with XML's five entities and numeric references resolved."),
	text.fn("escapeHtml3").gives(text, rewrite(emptyText, html3Entities.escape),
		"The subject with the entities of HTML 3 for markup and Latin-1 characters."),
	text.fn("unescapeHtml3").gives(text, rewrite(emptyText, html3Entities.unescape),
		"The subject with the entities of HTML 3 and numeric references resolved."),
	text.fn("escapeHtml4").gives(text, rewrite(emptyText, html4Entities.escape),
		"The subject with the entities of HTML 4 for markup, Latin-1 and Greek letters, and symbols."),
	text.fn("unescapeHtml4").gives(text, rewrite(emptyText, html4Entities.unescape),
		"The subject with the entities of HTML 4 and numeric references resolved."),
	text.fn("escapeCsv").gives(text, rewrite(emptyText, escapeCSV),
		"The subject as a CSV field, quoted if it has a comma, a quote or a line break."),
	text.fn("unescapeCsv").gives(text, rewrite(emptyText, unescapeCSV),
		"The text of a CSV field."),
	text.fn("urlEncode").gives(text, rewrite(null, urlEncode),
		"The subject encoded as in an HTML form, with `+` for a space."),
	text.fn("urlDecode").gives(text, unary(null, urlDecode),
		"The subject decoded as in an HTML form, with a space for `+`."),
	text.fn("base64Encode").gives(text, rewrite(null, base64Encode),
		"The subject's UTF-8 bytes in Base64."),
	text.fn("base64Decode").gives(text, unary(null, base64Decode),
		"The subject decoded from Base64, as UTF-8 text. Padding is optional."),
	text.fn("hash", text.arg("algorithm")).gives(text, hashText,
		"The digest in hexadecimal, by MD2, MD5, SHA-1, SHA-224, SHA-256, SHA-384, SHA-512, SHA-512/224, SHA-512/256 or SHA3-224 to SHA3-512."),
	text.fn("UUID3", text.arg("namespace")).gives(text, uuid3,
		"The name-based (MD5) UUID of the subject within a namespace UUID."),
	text.fn("UUID5", text.arg("namespace")).gives(text, uuid5,
		"The name-based (SHA-1) UUID of the subject within a namespace UUID."),
	none.fn("getUri", text.arg("scheme"), text.arg("user"), text.arg("host"), text.arg("port"), text.arg("path"), text.arg("query"), text.arg("fragment")).gives(text, getURI,
		"A URI from its parts, each escaped as needed. `null` leaves a part out, and so does a port of -1."),
}

// escapeRunes replaces the characters that escape has a replacement for. If
// there are none it returns s itself.
func escapeRunes(s string, escape func(r rune) (string, bool)) string {
	var out strings.Builder
	copied := 0
	for i, r := range s {
		if replacement, ok := escape(r); ok {
			if copied == 0 {
				out.Grow(len(s) + len(s)/4 + 16)
			}
			out.WriteString(s[copied:i])
			out.WriteString(replacement)
			_, size := utf8.DecodeRuneInString(s[i:])
			copied = i + size
		}
	}
	if copied == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}

// The characters with a short JSON escape, and those escapes two bytes apiece.
const (
	jsonSpecials = "\"\\/\b\f\n\r\t"
	jsonEscapes  = `\"\\\/\b\f\n\r\t`
)

func escapeJSON(s string) string {
	return escapeRunes(s, func(r rune) (string, bool) {
		if ' ' <= r && r <= '~' && r != '"' && r != '\\' && r != '/' {
			return "", false
		}
		if i := strings.IndexRune(jsonSpecials, r); i >= 0 {
			return jsonEscapes[2*i : 2*i+2], true
		}
		if high, low := utf16.EncodeRune(r); high != unicode.ReplacementChar {
			return fmt.Sprintf(`\u%04X\u%04X`, high, low), true
		}
		return fmt.Sprintf(`\u%04X`, r), true
	})
}

func unescapeJSON(s value) (value, error) {
	if !strings.Contains(s.s, `\`) {
		return s, nil
	}
	return build(func(dst []byte) ([]byte, error) {
		for rest := s.s; ; {
			before, after, _ := strings.Cut(rest, `\`)
			if dst = append(dst, before...); after == "" {
				return dst, nil
			}
			r, length := readEscape(after)
			if length == 0 {
				return dst, fmt.Errorf(`\u must be followed by four hexadecimal digits in %s`, excerpt(s.s))
			}
			dst, rest = utf8.AppendRune(dst, r), after[length:]
		}
	})
}

// readEscape reads what follows a backslash. Like NiFi it knows Java's octal
// escapes too, and takes an unknown escape for the character itself.
func readEscape(s string) (r rune, length int) {
	switch c := s[0]; {
	case c == 'u':
		r, length = readUnit(s)
		if next, ok := strings.CutPrefix(s[length:], `\`); ok {
			low, more := readUnit(next)
			if pair := utf16.DecodeRune(r, low); pair != unicode.ReplacementChar {
				return pair, length + 1 + more
			}
		}
		return r, length
	case '0' <= c && c <= '7':
		for length < min(len(s), 3) && '0' <= s[length] && s[length] <= '7' && r < 0o40 {
			r, length = r*8+rune(s[length]-'0'), length+1
		}
		return r, length
	case c != '\\' && strings.IndexByte(jsonEscapes, c) >= 0:
		return rune(jsonSpecials[strings.IndexByte(jsonEscapes, c)/2]), 1
	}
	return utf8.DecodeRuneInString(s)
}

// readUnit reads u and four hexadecimal digits, or returns a length of 0.
func readUnit(s string) (rune, int) {
	const length = len("u0000")
	if len(s) < length || s[0] != 'u' {
		return 0, 0
	}
	unit, err := strconv.ParseUint(s[1:length], 16, 16)
	if err != nil {
		return 0, 0
	}
	return rune(unit), length
}

const csvSpecials = ",\"\r\n"

func escapeCSV(s string) string {
	if !strings.ContainsAny(s, csvSpecials) {
		return s
	}
	return `"` + strings.ReplaceAll(s, `"`, `""`) + `"`
}

func unescapeCSV(s string) string {
	if inner := unquote(s, `"`); len(inner) < len(s) {
		return strings.ReplaceAll(inner, `""`, `"`)
	}
	return s
}

// javaFormEncoding makes up for the two characters on which Java and Go differ.
var javaFormEncoding = strings.NewReplacer("%2A", "*", "~", "%7E")

func urlEncode(s string) string {
	if strings.ContainsAny(s, "*~") {
		return javaFormEncoding.Replace(url.QueryEscape(s))
	}
	return url.QueryEscape(s)
}

func urlDecode(s value) (value, error) {
	decoded, err := url.QueryUnescape(s.s)
	return textValue(decoded), err
}

func base64Encode(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func base64Decode(s value) (value, error) {
	return build(func(dst []byte) ([]byte, error) { return javastring.DecodeBase64(dst, s.s) })
}
