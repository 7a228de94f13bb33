package recordedit

import (
	"encoding/hex"
	"hash"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

// recordKeys makes the keys by which records are compared. They are NiFi's, which are names and values
// joined by ~, except where different records would share one: there a zero byte marks what is meant.
type recordKeys struct {
	*workspace
	properties []pathProperty
	paths      []*recordpath.Path
	hash       hash.Hash
	key        []byte
}

var keyEscapes = strings.NewReplacer("~", "\x00-", "\x00", "\x00\x00")

// of returns a key that is valid until the next call.
func (k *recordKeys) of(r *record.Record, number int64) ([]byte, error) {
	k.Reset()
	k.arena.Reset()
	k.key = k.key[:0]
	if len(k.paths) == 0 {
		for _, v := range r.Values {
			k.add(v)
		}
	}
	for i, path := range k.paths {
		fields, err := k.Select(path, r)
		if err != nil {
			return nil, inRecord(number, k.properties[i].Name, err)
		}
		k.add(record.String(k.properties[i].Name))
		for _, f := range fields {
			k.add(f.Value)
		}
		if len(fields) != 1 {
			k.key = append(k.key, "\x00.~"...)
		}
	}
	key := k.key[:max(len(k.key)-1, 0)]
	if k.hash == nil {
		return key, nil
	}
	k.hash.Reset()
	k.hash.Write(key)
	k.key = k.hash.Sum(k.key[:0])
	return k.key, nil
}

func (k *recordKeys) add(v record.Value) {
	switch {
	case v.IsNull() || v.Kind() >= record.KindBytes || isRepeatedHour(v):
		k.key = hex.AppendEncode(append(k.key, "\x00#"...), recordio.AppendKey(nil, v))
	case v.Kind().IsNumber():
		k.key = record.Formats{}.AppendText(k.key, v)
	default:
		k.key = append(k.key, keyEscapes.Replace(k.Spelled(v))...)
	}
	k.key = append(k.key, '~')
}

// isRepeatedHour reports whether a timestamp is spelled like an earlier one, as the clocks have just gone back.
func isRepeatedHour(v record.Value) bool {
	if v.Kind() != record.KindTimestamp || v.IsLocal() {
		return false
	}
	t := v.Time(time.Local)
	change, _ := t.ZoneBounds()
	_, before := change.Add(-time.Second).Zone()
	_, now := t.Zone()
	return !change.IsZero() && t.Sub(change) < time.Duration(before-now)*time.Second
}
