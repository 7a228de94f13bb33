package jsondoc

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"runnel.example/runnel/expression/jsonpath"
	"runnel.example/runnel/expression/jsontext"
)

// keyStyle is how the keys of flat JSON are spelled.
type keyStyle struct {
	mode, separator string
	// bare joins keys that have reserved characters like any other.
	bare bool
}

type flattener struct {
	keyStyle
	out   []byte
	limit int
	// key is the way to the present value, escaped. That of an object in a kept array starts at base.
	key  []byte
	base int
	// ambiguous says that two keys may be equal. They are then compared, in a second pass.
	ambiguous, compare bool
	seen               map[string]bool
	err                error
}

func flatten(dst []byte, root jsonpath.Value, style keyStyle, limit int) ([]byte, error) {
	f := flattener{keyStyle: style, out: dst, limit: limit, key: make([]byte, 0, 128)}
	if f.value(root); f.ambiguous && f.err == nil {
		f.out, f.compare = f.out[:len(dst)], true
		f.value(root)
	}
	return f.out, f.err
}

// opens reports whether the parts of a value get keys of their own.
func (f *flattener) opens(v jsonpath.Value) bool {
	switch kind := v.Kind(); {
	case kind == jsonpath.Object:
		return v.Len() > 0
	case kind != jsonpath.Array || f.mode == modeKeepArrays:
		return false
	}
	for element := range v.Elements() {
		if f.mode != modePrimitiveArrays || !element.IsScalar() {
			return true
		}
	}
	return false
}

func (f *flattener) value(v jsonpath.Value) {
	switch {
	case f.opens(v):
		base, seen := f.base, f.seen
		f.base, f.seen, f.out = len(f.key), nil, append(f.out, '{')
		if f.compare {
			f.seen = map[string]bool{}
		}
		f.parts(v)
		f.base, f.seen, f.out = base, seen, closeList(f.out, '}')
	case v.Kind() == jsonpath.Array:
		f.out = append(f.out, '[')
		for element := range v.Elements() {
			f.value(element)
			f.out = append(f.out, ',')
		}
		f.out = closeList(f.out, ']')
	case v.Kind() == jsonpath.String:
		f.out = append(appendASCII(append(f.out, '"'), v.View()), '"')
	default:
		f.out = v.AppendJSON(f.out)
	}
}

// closeList puts a bracket in place of the comma that follows the last item.
func closeList(out []byte, bracket byte) []byte {
	if out[len(out)-1] == ',' {
		out = out[:len(out)-1]
	}
	return append(out, bracket)
}

func (f *flattener) parts(v jsonpath.Value) {
	end, index := len(f.key), int64(0)
	for name, member := range v.Members() {
		f.addName(name)
		f.part(member)
		f.key = f.key[:end]
	}
	for element := range v.Elements() {
		if f.mode == modeDotNotation {
			f.key = strconv.AppendInt(appendASCII(f.key, f.separator), index, 10)
		} else {
			f.key = append(strconv.AppendInt(append(f.key, '['), index, 10), ']')
		}
		f.part(element)
		f.key, index = f.key[:end], index+1
	}
}

func (f *flattener) addName(name string) {
	separated := strings.Contains(name, f.separator)
	reserved := separated || strings.IndexByte(name, '[') >= 0 || strings.IndexByte(name, ']') >= 0
	f.ambiguous = f.ambiguous || reserved || name == "" || f.separator[0] >= '0' && f.separator[0] <= '9'
	switch {
	case f.bare || !reserved:
		if len(f.key) > f.base {
			f.key = appendASCII(f.key, f.separator)
		}
		f.key = appendASCII(f.key, name)
	case separated && f.mode == modeDotNotation:
		f.err = fmt.Errorf("the key %.200q has the Separator, which dot notation cannot spell", name)
	default:
		f.key = append(appendASCII(append(f.key, `[\"`...), name), `\"]`...)
	}
}

func (f *flattener) part(v jsonpath.Value) {
	key := f.key[f.base:]
	switch {
	case f.err != nil:
	case f.opens(v):
		f.parts(v)
	case len(f.out) > f.limit:
		f.err = errTooLarge(f.limit)
	case f.compare && f.seen[string(key)]:
		f.err = fmt.Errorf(`two values would have the key "%.200s"`, key)
	default:
		if f.compare {
			f.seen[string(key)] = true
		}
		f.out = append(append(append(f.out, '"'), key...), '"', ':')
		f.value(v)
		f.out = append(f.out, ',')
	}
}

// appendASCII escapes text as NiFi does when it flattens: slashes and all beyond ASCII too.
func appendASCII(dst []byte, text string) []byte {
	const digits = "0123456789ABCDEF"
	start := 0
	for i := 0; i < len(text); {
		if c := text[i]; c >= ' ' && c < utf8.RuneSelf && c != '"' && c != '\\' && c != '/' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		switch dst = append(dst, text[start:i]...); {
		case r == '/':
			dst = append(dst, `\/`...)
		case r < utf8.RuneSelf:
			dst = jsontext.AppendEscaped(dst, r)
		default:
			for _, u := range utf16.AppendRune(make([]uint16, 0, 2), r) {
				dst = append(dst, '\\', 'u', digits[u>>12], digits[u>>8&15], digits[u>>4&15], digits[u&15])
			}
		}
		i += size
		start = i
	}
	return append(dst, text[start:]...)
}
