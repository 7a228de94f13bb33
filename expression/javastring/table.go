package javastring

// Bucket is where a key of some [Hash] lies in a Java hash table that was made with some capacity
// and has grown to hold so many entries. A table lists its keys in the order of their buckets.
func Bucket(hash uint32, capacity, entries int) int {
	buckets := uint32(2)
	for int(buckets) < capacity || 3*int(buckets) < 4*entries {
		buckets *= 2
	}
	return int((hash ^ hash>>16) & (buckets - 1))
}
