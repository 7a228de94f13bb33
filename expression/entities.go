package expression

import (
	"html"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// The entity names of each standard. Package html knows their characters, but
// it speaks HTML 5, which has many more.
const (
	markupNames = "quot amp lt gt "
	latin1Names = `nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr
		deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest
		Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml
		ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig
		agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml
		eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml `
	html4Names = `Alpha Beta Gamma Delta Epsilon Zeta Eta Theta Iota Kappa Lambda Mu Nu Xi Omicron Pi Rho
		Sigma Tau Upsilon Phi Chi Psi Omega alpha beta gamma delta epsilon zeta eta theta iota kappa lambda
		mu nu xi omicron pi rho sigmaf sigma tau upsilon phi chi psi omega thetasym upsih piv
		fnof bull hellip prime Prime oline frasl weierp image real trade alefsym
		larr uarr rarr darr harr crarr lArr uArr rArr dArr hArr
		forall part exist empty nabla isin notin ni prod sum minus lowast radic prop infin ang and or cap cup
		int there4 sim cong asymp ne equiv le ge sub sup nsub sube supe oplus otimes perp sdot
		lceil rceil lfloor rfloor lang rang loz spades clubs hearts diams
		OElig oelig Scaron scaron Yuml circ tilde ensp emsp thinsp zwnj zwj lrm rlm ndash mdash
		lsquo rsquo sbquo ldquo rdquo bdquo dagger Dagger permil lsaquo rsaquo euro`
)

var (
	xmlEntities   = &entities{names: markupNames + "apos"}
	html3Entities = &entities{names: markupNames + latin1Names}
	html4Entities = &entities{names: markupNames + latin1Names + html4Names}
)

// entities is a set of named character references, indexed on first use.
type entities struct {
	names       string
	once        sync.Once
	byCharacter map[rune]string
	byName      map[string]rune
}

func (e *entities) index() {
	movedInHTML5 := map[string]rune{"lang": 0x2329, "rang": 0x232a}
	e.byCharacter, e.byName = map[rune]string{}, map[string]rune{}
	for name := range strings.FieldsSeq(e.names) {
		reference := "&" + name + ";"
		r, moved := movedInHTML5[name]
		if !moved {
			r, _ = utf8.DecodeRuneInString(html.UnescapeString(reference))
		}
		e.byCharacter[r], e.byName[name] = reference, r
	}
}

func (e *entities) reference(r rune) (string, bool) {
	if '>' < r && r < utf8.RuneSelf {
		return "", false
	}
	e.once.Do(e.index)
	reference, ok := e.byCharacter[r]
	return reference, ok
}

func (e *entities) escape(s string) string { return escapeRunes(s, e.reference) }

func escapeXML(s string) string {
	return escapeRunes(s, func(r rune) (string, bool) {
		switch {
		case r < ' ' && r != '\t' && r != '\n' && r != '\r', r == 0xfffe, r == 0xffff:
			return "", true
		case 0x7f <= r && r <= 0x9f && r != 0x85:
			return "&#" + strconv.Itoa(int(r)) + ";", true
		}
		return xmlEntities.reference(r)
	})
}

// unescape resolves the references that it knows and leaves the rest as they are.
func (e *entities) unescape(s string) string {
	const longest = len("#x000010FFFF;")
	if !strings.Contains(s, "&") {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for {
		before, after, found := strings.Cut(s, "&")
		if out.WriteString(before); !found {
			return out.String()
		}
		name, _, closed := strings.Cut(after[:min(len(after), longest)], ";")
		if r, known := e.character(name); closed && known {
			out.WriteRune(r)
			s = after[len(name)+1:]
		} else {
			out.WriteByte('&')
			s = after
		}
	}
}

func (e *entities) character(name string) (rune, bool) {
	digits, numeric := strings.CutPrefix(name, "#")
	if !numeric {
		e.once.Do(e.index)
		r, ok := e.byName[name]
		return r, ok
	}
	base := 10
	if digits != "" && digits[0]|0x20 == 'x' {
		digits, base = digits[1:], 16
	}
	n, err := strconv.ParseUint(digits, base, 31)
	return rune(n), err == nil && utf8.ValidRune(rune(n))
}
