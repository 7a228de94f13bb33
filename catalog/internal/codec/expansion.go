package codec

// Expansion bounds what content decompresses to, so that a small FlowFile cannot fill the disk.
type Expansion struct{ Ratio, Least, Most int64 }

// MaxExpansion has a ratio above the best that gzip can reach, which is 1,032.
var MaxExpansion = Expansion{Ratio: 2000, Least: 1 << 30, Most: 1 << 40}

// Limit is how many bytes content of some size may give.
func (e Expansion) Limit(size int64) int64 {
	return min(max(min(size, e.Most)*e.Ratio, e.Least), e.Most)
}
