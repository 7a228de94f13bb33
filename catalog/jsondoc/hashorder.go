package jsondoc

import (
	"slices"

	"runnel.example/runnel/expression/javastring"
)

// NiFi writes attributes in the order of a Java hash table. Later steps turn that
// order into the columns of CSV files and tables, so it is kept.

// sortAsHashed orders members as a table would that was made with some capacity
// and has grown to hold so many entries. Within a bucket the present order stays.
func sortAsHashed(members []member, capacity, entries int) {
	for i := range members {
		members[i].bucket = javastring.Bucket(javastring.Hash(members[i].name), capacity, entries)
	}
	slices.SortStableFunc(members, func(a, b member) int { return a.bucket - b.bucket })
}
