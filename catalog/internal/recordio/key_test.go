package recordio

import (
	"testing"
	"time"

	"runnel.example/runnel/record"
)

func TestValuesThatPrintAlikeHaveOtherKeys(t *testing.T) {
	seen := map[string]bool{}
	for _, v := range []record.Value{
		record.String("1"), record.Int(1), record.Timestamp(time.Unix(0, 1000)), record.Timestamp(time.Unix(0, 2000)),
		record.Array([]record.Value{record.String("a, b")}), record.Array([]record.Value{record.String("a"), record.String("b")}),
	} {
		key := string(AppendKey(nil, v))
		if seen[key] {
			t.Errorf("%v is taken for an earlier value", v)
		}
		seen[key] = true
	}
}
