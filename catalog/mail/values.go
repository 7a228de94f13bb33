package mail

import (
	"io"
	"mime"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"runnel.example/runnel/component"
)

// decoderFor knows the labels that mail programs write, such as ks_c_5601-1987, and IANA's.
func decoderFor(label string) (*encoding.Decoder, error) {
	set, err := htmlindex.Get(label)
	if err != nil || set == encoding.Replacement {
		if set, err = component.ParseCharset(label); err != nil {
			return nil, err
		}
	}
	return set.NewDecoder(), nil
}

var words = mime.WordDecoder{CharsetReader: func(label string, in io.Reader) (io.Reader, error) {
	decoder, err := decoderFor(label)
	if err != nil {
		return nil, err
	}
	return decoder.Reader(in), nil
}}

// decodeWords reads RFC 2047. Text that cannot be decoded stays as it is written.
func decodeWords(text string) string {
	if decoded, err := words.DecodeHeader(text); err == nil {
		return decoded
	}
	return text
}

// mainValue is a header's value without its parameters, in lower case.
func mainValue(header string) string {
	value, _, _ := strings.Cut(header, ";")
	return strings.ToLower(strings.TrimSpace(value))
}

// parameters is more forgiving than mime.ParseMediaType, since mail programs leave out quotes that are needed.
func parameters(header, prefix string) map[string]string {
	var found map[string]string
	for _, rest, _ := strings.Cut(header, ";"); rest != ""; {
		name, value, _ := strings.Cut(rest, "=")
		name = strings.ToLower(strings.TrimSpace(name[strings.LastIndexByte(name, ';')+1:]))
		if value = strings.TrimLeft(value, " \t"); strings.HasPrefix(value, `"`) {
			end := closing(value)
			value, rest = unquote(value[1:end]), value[min(end+1, len(value)):]
		} else {
			value, rest, _ = strings.Cut(value, ";")
			value = strings.TrimSpace(value)
		}
		if strings.HasPrefix(name, prefix) {
			if found == nil {
				found = map[string]string{}
			}
			found[name] = value
		}
	}
	return found
}

// parameter returns one of a header's parameters, which may be in pieces and encoded by RFC 2231.
func parameter(header, name string) string {
	all := parameters(header, name)
	if whole, ok := all[name+"*"]; ok {
		all[name+"*0*"] = whole
	}
	var label string
	var joined strings.Builder
	for i := 0; ; i++ {
		key := name + "*" + strconv.Itoa(i)
		piece, encoded := all[key+"*"]
		if encoded {
			if fields := strings.SplitN(piece, "'", 3); i == 0 && len(fields) == 3 {
				label, piece = fields[0], fields[2]
			}
			if decoded, err := url.PathUnescape(piece); err == nil {
				piece = decoded
			}
		} else if piece = all[key]; piece == "" {
			break
		}
		joined.WriteString(piece)
	}
	if joined.Len() == 0 {
		return all[name]
	}
	if decoder, err := decoderFor(label); err == nil {
		if decoded, err := decoder.String(joined.String()); err == nil {
			return decoded
		}
	}
	return joined.String()
}

// closing returns where the quoted string or comment that starts a text ends, or the text's length.
func closing(text string) int {
	for i, depth := 1, 1; i < len(text); i++ {
		switch b := text[i]; {
		case b == '\\':
			i++
		case text[0] == '"' && b == '"', text[0] == '(' && b == ')' && depth == 1:
			return i
		case b == '(':
			depth++
		case b == ')':
			depth--
		}
	}
	return len(text)
}

// unquoter keeps other backslashes, which are those of a Windows path more often than escapes.
var unquoter = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\(`, `(`, `\)`, `)`)

func unquote(text string) string { return unquoter.Replace(text) }
