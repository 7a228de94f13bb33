// Package sqlbind turns statements with JDBC's placeholders, and values, into what each driver takes.
package sqlbind

import (
	"iter"
	"strconv"
	"strings"

	"runnel.example/runnel/component/service"
)

// Placeholder returns the mark for a statement's nth value, counting from 1.
func Placeholder(vendor service.Vendor, n int) string {
	switch vendor {
	case service.PostgreSQL:
		return "$" + strconv.Itoa(n)
	case service.SQLServer:
		return "@p" + strconv.Itoa(n)
	case service.Oracle:
		return ":" + strconv.Itoa(n)
	}
	return "?"
}

// Placeholders rewrites each ? outside quotes and comments, and counts them.
// For PostgreSQL, ?? is the operator ?.
func Placeholders(vendor service.Vendor, sql string) (text string, count int) {
	return rewrite(vendor, sql, func(n int) string { return Placeholder(vendor, n) })
}

func rewrite(vendor service.Vendor, sql string, mark func(n int) string) (text string, count int) {
	if !strings.Contains(sql, "?") {
		return sql, 0
	}
	var out strings.Builder
	done := 0
	for i := range code(vendor, sql) {
		if sql[i] != '?' || i < done {
			continue
		}
		out.WriteString(sql[done:i])
		done = i + 1
		if vendor == service.PostgreSQL && strings.HasPrefix(sql[done:], "?") {
			out.WriteByte('?')
			done++
			continue
		}
		count++
		// In LIMIT?OFFSET?, a numbered mark would join the words beside it.
		if i > 0 && isWord(sql[i-1]) {
			out.WriteByte(' ')
		}
		out.WriteString(mark(count))
		if done < len(sql) && isWord(sql[done]) {
			out.WriteByte(' ')
		}
	}
	return out.String() + sql[done:], count
}

// Split cuts a script at each semicolon outside quotes and comments, and leaves out statements
// that have nothing else. A backslash before a semicolon makes it a plain one.
func Split(vendor service.Vendor, script string) (statements []string) {
	start, blank := 0, true
	cut := func(end int) {
		if !blank {
			statements = append(statements, strings.ReplaceAll(strings.TrimSpace(script[start:end]), `\;`, ";"))
		}
		start, blank = end+1, true
	}
	for i := range code(vendor, script) {
		if script[i] == ';' && (i == 0 || script[i-1] != '\\') {
			cut(i)
		} else if script[i] > ' ' {
			blank = false
		}
	}
	cut(len(script))
	return statements
}

// code yields the place of each byte outside quotes and comments, and of each opening quote.
func code(vendor service.Vendor, sql string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < len(sql); {
			if n := commentLength(vendor, sql[i:]); n > 0 {
				i += n
				continue
			}
			if !yield(i) {
				return
			}
			i += max(1, quotedLength(vendor, sql[:i], sql[i:]))
		}
	}
}

func commentLength(vendor service.Vendor, rest string) int {
	mysql := vendor == service.MySQL
	switch {
	case strings.HasPrefix(rest, "--") && (!mysql || len(rest) == 2 || rest[2] <= ' '), mysql && rest[0] == '#':
		return through(rest, 1, "\n")
	case !strings.HasPrefix(rest, "/*"), mysql && strings.HasPrefix(rest, "/*!"): // MySQL runs the latter
		return 0
	case vendor != service.PostgreSQL && vendor != service.SQLServer:
		return through(rest, 2, "*/")
	}
	depth := 0
	for i := 0; i+1 < len(rest); i++ {
		switch rest[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return len(rest)
}

// quotedLength is the length of the string or quoted name that rest starts with, or 0.
func quotedLength(vendor service.Vendor, before, rest string) int {
	backslashes := vendor == service.MySQL || vendor == service.ClickHouse
	switch rest[0] {
	case '\'':
		if vendor == service.Oracle && len(rest) > 1 && (endsInWord(before, "q") || endsInWord(before, "nq")) {
			closing := rest[1]
			if pair := strings.IndexByte("[{(<", closing); pair >= 0 {
				closing = "]})>"[pair]
			}
			return through(rest, 2, string([]byte{closing, '\''}))
		}
		return closed(rest, '\'', backslashes || vendor == service.PostgreSQL && endsInWord(before, "e"))
	case '"':
		return closed(rest, '"', backslashes)
	case '`':
		if backslashes || vendor == service.SQLite {
			return closed(rest, '`', vendor == service.ClickHouse)
		}
	case '[':
		if vendor == service.SQLServer || vendor == service.SQLite {
			return closed(rest, ']', false)
		}
	case '$':
		if vendor == service.PostgreSQL && (before == "" || !isWord(before[len(before)-1])) {
			end := 1
			for end < len(rest) && rest[end] != '$' && isWord(rest[end]) {
				end++
			}
			if end < len(rest) && rest[end] == '$' && rest[1]-'0' > 9 {
				return through(rest, end+1, rest[:end+1])
			}
		}
	}
	return 0
}

// closed is the length up to a closing quote that is neither doubled nor escaped.
func closed(rest string, quote byte, backslashes bool) int {
	for i := 1; i < len(rest); i++ {
		switch {
		case backslashes && rest[i] == '\\', rest[i] == quote && i+1 < len(rest) && rest[i+1] == quote:
			i++
		case rest[i] == quote:
			return i + 1
		}
	}
	return len(rest)
}

// through is the length up to the first end after from, or of all the text.
func through(rest string, from int, end string) int {
	if at := strings.Index(rest[from:], end); at >= 0 {
		return from + at + len(end)
	}
	return len(rest)
}

func endsInWord(text, word string) bool {
	start := len(text) - len(word)
	return start >= 0 && strings.EqualFold(text[start:], word) && (start == 0 || !isWord(text[start-1]))
}

func isWord(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '$' || c >= 0x80 }
