package recordio

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/record"
)

// AppendKey appends bytes that only equal values share.
func AppendKey(key []byte, v record.Value) []byte {
	withText := func(text string) { key = append(binary.AppendUvarint(key, uint64(len(text))), text...) }
	const end = 0xff
	switch k := v.Kind(); {
	case v.IsNull():
		return append(key, byte(record.KindNull))
	case k.IsInteger():
		return binary.AppendVarint(append(key, byte(record.KindLong)), v.Int())
	case k.IsTemporal():
		t := v.Time(time.UTC)
		return binary.AppendVarint(binary.AppendVarint(append(key, byte(k)), t.Unix()), int64(t.Nanosecond()))
	case k == record.KindBoolean || k == record.KindFloat || k == record.KindDouble:
		return append(record.Formats{}.AppendText(append(key, byte(k)), v), end)
	}
	key = append(key, byte(v.Kind()))
	withText(v.Text())
	for _, element := range v.Array() {
		key = AppendKey(key, element)
	}
	for _, entry := range byKey(v.Map()) {
		key = AppendKey(key, entry.Value)
		withText(entry.Key)
	}
	if r := v.Record(); r != nil {
		for i, value := range r.Values {
			key = AppendKey(key, value)
			withText(r.Schema.Fields[i].Name)
		}
	}
	return append(key, end)
}

// byKey sorts a copy, since maps are equal in any order.
func byKey(entries []record.Entry) []record.Entry {
	if len(entries) > 1 {
		entries = slices.Clone(entries)
		slices.SortFunc(entries, func(a, b record.Entry) int { return strings.Compare(a.Key, b.Key) })
	}
	return entries
}
