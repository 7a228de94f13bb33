package xlsx

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"runnel.example/runnel/catalog/internal/xmltext"
)

// maxCellBytes is far above the 32,767 characters that Excel allows, since other programs write more.
const maxCellBytes = 16 << 20

var errLongCell = fmt.Errorf("the text is longer than the limit of %d MB", maxCellBytes>>20)

// text reads to the end of an element that holds only text.
func (p *part) text() (string, error) {
	var first string
	for p.joined = p.joined[:0]; ; {
		switch t, err := p.Next(); {
		case err != nil:
			return "", err
		case t.Kind == xmltext.End && len(p.joined) > 0:
			return first + string(p.joined), nil
		case t.Kind == xmltext.End:
			return first, nil
		case t.Kind == xmltext.Start:
			return "", errors.New("there is an element where a value should be")
		case t.Kind != xmltext.Text && t.Kind != xmltext.CDATA:
		case len(first)+len(p.joined)+len(t.Text) > maxCellBytes:
			return "", errLongCell
		case first == "":
			first = t.Text
		default:
			p.joined = append(p.joined, t.Text...)
		}
	}
}

// richText reads to the end of a shared or inline string. It joins the runs, and leaves out phonetic guides.
func (p *part) richText() (string, error) {
	var first string
	var joined []byte
	for inRun := false; ; {
		t, err := p.child()
		switch {
		case err != nil:
		case t == nil && inRun:
			inRun = false
		case t == nil:
			return first + string(joined), nil
		case t.Name.Local == "r" && !inRun:
			inRun = true
		case t.Name.Local == "t":
			var run string
			if run, err = p.text(); first == "" {
				first = unescape(run)
			} else if joined = append(joined, unescape(run)...); len(first)+len(joined) > maxCellBytes {
				err = errLongCell
			}
		default:
			err = p.skip()
		}
		if err != nil {
			return "", err
		}
	}
}

// A character that XML cannot hold is written like _x000D_.
const escapeBytes = len("_x000D_")

func escapeAt(text string) (rune, bool) {
	if len(text) < escapeBytes || text[:2] != "_x" || text[escapeBytes-1] != '_' {
		return 0, false
	}
	n, err := strconv.ParseUint(text[2:escapeBytes-1], 16, 16)
	return rune(n), err == nil
}

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	out := make([]byte, 0, len(text))
	for text != "" {
		c, ok := escapeAt(text)
		if !ok {
			out, text = append(out, text[0]), text[1:]
			continue
		}
		text = text[escapeBytes:]
		if low, _ := escapeAt(text); utf16.DecodeRune(c, low) != utf8.RuneError {
			c, text = utf16.DecodeRune(c, low), text[escapeBytes:]
		}
		out = utf8.AppendRune(out, c)
	}
	return string(out)
}

// appendEscaped appends the text of a cell, or a sheet's name, as XML.
func appendEscaped(dst []byte, text string) []byte {
	start := 0
	for i, c := range text {
		escaped := c < ' ' && c != '\t' && c != '\n' && c != '\r' || c == 0xfffe || c == 0xffff
		if c == '_' && len(text)-i >= escapeBytes {
			// The escape of the character that follows could supply the closing underscore.
			_, escaped = escapeAt(text[i:i+escapeBytes-1] + "_")
		}
		if escaped {
			dst, start = fmt.Appendf(appendXML(dst, text[start:i]), "_x%04X_", c), i+utf8.RuneLen(c)
		}
	}
	return appendXML(dst, text[start:])
}

// appendXML appends text as that of an element or an attribute.
func appendXML(dst []byte, text string) []byte {
	for i := range len(text) {
		switch c := text[i]; c {
		case '<', '>', '&', '"', '\t', '\n', '\r':
			dst = append(strconv.AppendUint(append(dst, "&#"...), uint64(c), 10), ';')
		default:
			dst = append(dst, c)
		}
	}
	return dst
}
