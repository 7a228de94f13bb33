package csvtext

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// After an escape character, these letters stand for these characters.
const escapeLetters, escapeMeanings = "nrtbf", "\n\r\t\b\f"

// backslashes is what the backslashes of a file have been. A program that escapes
// doubles every one, so a file with both sorts was not written by one.
type backslashes struct {
	// idle ones come before a character that needs no escape, and active ones change the text.
	idle, active bool
}

// windowsPath matches what has a drive, a server, a file's name or a domain's account. It has no match where the
// backslashes of a path are doubled, and is applied only to cells that escapes would change.
var windowsPath = regexp.MustCompile(`(^|[\s"'(=])[A-Za-z]:\\\w|^\s*\\\\[\w.-]+\\\w\w|^\s*\.\.?\\\w|[^\\]\\[nrtbf][\w-]*\.[A-Za-z]\w{1,3}\s*$|^\s*[A-Z][A-Z0-9_-]+\\[nrtbf][a-z][a-z0-9._-]*\s*$`)

// decode returns a cell without its escapes, and with doubled quotes single.
func (s *Scanner) decode(raw, quote string) (string, error) {
	d, start, changed := s.dialect, s.rewrite(len(raw)), false
	for rest := raw; rest != ""; {
		size := 1
		if quote != "" && strings.HasPrefix(rest, quote) {
			rest, size = rest[len(quote):], len(quote)
		} else if after, found := strings.CutPrefix(rest, d.Escape); found && d.Escape != "" {
			_, size = utf8.DecodeRuneInString(after)
			next := after[:size]
			switch letter := strings.Index(escapeLetters, next); {
			case next == "":
				return "", s.malformed("the content ends with an escape; if %s is ordinary text, %s", d.Escape, d.noEscapeAdvice())
			case letter >= 0:
				s.rewritten.WriteByte(escapeMeanings[letter])
				rest, changed, s.backslashes.active = after[1:], true, true
				continue
			case next == d.Escape:
				rest, changed, s.backslashes.active = after, true, true
			case next == d.Separator || next == d.Quote || next == d.Comment || strings.Contains(escapeMeanings, next) || strings.HasPrefix(s.ending, next):
				rest, changed = after, true
			default:
				// \N is null to databases, and \u00e9 is from JSON that was left as it is.
				s.backslashes.idle = s.backslashes.idle || raw != `\N` && !strings.HasPrefix(after, "u0") && next != "/"
				size += len(d.Escape)
			}
		}
		s.rewritten.WriteString(rest[:size])
		rest = rest[size:]
	}
	s.marked = true
	if d.format == Custom && d.Escape == `\` && (s.backslashes.idle && s.backslashes.active || changed && mayBePath(raw) && windowsPath.MatchString(raw)) {
		return "", s.malformed("cell %d, %.100q, seems to have ordinary backslashes, and reading them as escapes would change the data; %s",
			len(s.cells)+1, raw, d.noEscapeAdvice())
	}
	return s.rewritten.String()[start:], nil
}

// mayBePath spares most cells the regular expression.
func mayBePath(raw string) bool {
	return strings.Contains(raw, `:\`) || strings.Contains(raw, `\\`) || strings.Contains(raw, ".") || strings.Count(raw, `\`) == 1
}

func (d *Dialect) noEscapeAdvice() string {
	if d.format == Custom {
		return "set Escape Character to the empty string"
	}
	return "choose a CSV Format that has no escapes"
}
