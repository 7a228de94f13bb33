package sqlrows

import (
	"encoding/hex"
	"strings"

	"runnel.example/runnel/record"
)

// postgresArray reads an array of one dimension, such as {1,NULL,"a b"}, from the start of text.
func postgresArray(text string, element *record.Type) (array record.Value, rest string, ok bool) {
	if rest, ok = strings.CutPrefix(text, "{"); !ok || strings.HasPrefix(rest, "{") {
		return array, "", false
	}
	var elements []record.Value
	for !strings.HasPrefix(rest, "}") {
		var word string
		quoted := strings.HasPrefix(rest, `"`)
		if word, rest, ok = cutElement(rest, quoted); !ok {
			return array, "", false
		}
		value := record.Null()
		if quoted || word != "NULL" {
			value = arrayElement(word, element)
		}
		elements, rest = append(elements, value), strings.TrimPrefix(rest, ",")
	}
	return record.Array(elements), rest[1:], true
}

func cutElement(text string, quoted bool) (word, rest string, ok bool) {
	if !quoted {
		end := strings.IndexAny(text, ",}")
		return text[:max(end, 0)], text[max(end, 0):], end > 0
	}
	var out strings.Builder
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			return out.String(), text[i+1:], true
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		out.WriteByte(text[i])
	}
	return "", "", false
}

func arrayElement(word string, t *record.Type) record.Value {
	switch t.Kind {
	case record.KindBoolean:
		return record.Bool(word == "t")
	case record.KindBytes:
		if data, err := hex.DecodeString(strings.TrimPrefix(word, `\x`)); err == nil {
			return record.Bytes(data)
		}
	}
	return Parse(word, t)
}
