// Package javaprops reads Java's properties files.
package javaprops

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const blanks = " \t\f"

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Parse returns every value of each key, in order. Its errors quote nothing of the text.
func Parse(text string) (map[string][]string, error) {
	values := map[string][]string{}
	var entry []byte
	number := 0
	for line := range strings.Lines(lineBreaks.Replace(text) + "\n\n") { // a blank line ends the last entry, whatever that ends in
		number++
		if line = strings.TrimLeft(line[:len(line)-1], blanks); line != "" && len(entry) == 0 && (line[0] == '#' || line[0] == '!') {
			continue
		}
		if trimmed := strings.TrimRight(line, blanks); endsInEscape(trimmed) && !strings.HasPrefix(line[len(trimmed):], " ") {
			entry = append(entry, trimmed[:len(trimmed)-1]...)
			continue
		} else if endsInEscape(trimmed) {
			line = trimmed + " " // an escaped space
		} else {
			line = trimmed
		}
		if entry = append(entry, line...); len(entry) == 0 {
			continue
		}
		key, value, err := splitEntry(string(entry))
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		values[key], entry = append(values[key], value), entry[:0]
	}
	return values, nil
}

func endsInEscape(line string) bool { return (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 }

func splitEntry(entry string) (key, value string, err error) {
	end := 0
	for ; end < len(entry) && strings.IndexByte("=:"+blanks, entry[end]) < 0; end++ {
		if entry[end] == '\\' && end+1 < len(entry) {
			end++
		}
	}
	if value = strings.TrimLeft(entry[end:], blanks); strings.HasPrefix(value, "=") || strings.HasPrefix(value, ":") {
		value = strings.TrimLeft(value[1:], blanks)
	}
	if key, err = unescapeProperty(entry[:end]); err != nil {
		return "", "", err
	}
	if strings.EqualFold(key, "include") || strings.EqualFold(key, "includeoptional") {
		return "", "", errors.New("including other files is not supported; copy their lines here")
	}
	value, err = unescapeProperty(value)
	return key, value, err
}

// unescapeProperty keeps a backslash that starts no escape, as NiFi does.
func unescapeProperty(text string) (string, error) {
	if !strings.Contains(text, `\`) {
		return text, nil
	}
	const escapes, meanings = `tnrf\=:#! "'`, "\t\n\r\f\\=:#! \"'"
	var out []byte
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] != '\\' || i+1 == len(text):
			out = append(out, text[i])
		case text[i+1] == 'u':
			r, size := codeUnit(text[i:]), len(`\u0000`)
			if utf16.IsSurrogate(r) {
				if r, size = utf16.DecodeRune(r, codeUnit(text[i+size:])), 2*size; r == utf8.RuneError {
					r = -1
				}
			}
			if r < 0 {
				return "", errors.New(`\u must be followed by the four hexadecimal digits of a character; write \\ for a backslash`)
			}
			out, i = utf8.AppendRune(out, r), i+size-1
		case strings.IndexByte(escapes, text[i+1]) >= 0:
			out, i = append(out, meanings[strings.IndexByte(escapes, text[i+1])]), i+1
		default:
			out = append(out, '\\')
		}
	}
	return string(out), nil
}

// codeUnit reads \uXXXX, or returns -1.
func codeUnit(text string) rune {
	if digits, found := strings.CutPrefix(text, `\u`); found && len(digits) >= 4 {
		if n, err := strconv.ParseUint(digits[:4], 16, 16); err == nil {
			return rune(n)
		}
	}
	return -1
}
