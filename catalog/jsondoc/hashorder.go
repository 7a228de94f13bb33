package jsondoc

import (
	"slices"
	"unicode/utf16"
)

// NiFi writes attributes in the order of a Java hash table. Later steps turn that
// order into the columns of CSV files and tables, so it is kept.

// sortAsHashed orders members as a table would that was made with some capacity
// and has grown to hold so many entries. Within a bucket the present order stays.
func sortAsHashed(members []member, capacity, entries int) {
	buckets := uint32(2)
	for int(buckets) < capacity || 3*int(buckets) < 4*entries {
		buckets *= 2
	}
	for i := range members {
		hash := javaHash(members[i].name)
		members[i].bucket = int((hash ^ hash>>16) & (buckets - 1))
	}
	slices.SortStableFunc(members, func(a, b member) int { return a.bucket - b.bucket })
}

func javaHash(s string) (hash uint32) {
	for _, r := range s {
		if utf16.RuneLen(r) == 2 {
			high, low := utf16.EncodeRune(r)
			hash, r = 31*hash+uint32(high), low
		}
		hash = 31*hash + uint32(r)
	}
	return hash
}
