package listing

// Warnings reports a lasting problem once, instead of at every listing.
type Warnings struct{ previous, current map[string]bool }

// NextListing comes before each listing.
func (w *Warnings) NextListing() { w.previous, w.current = w.current, map[string]bool{} }

// Add reports a file or a directory that cannot be used, unless this listing or the last has.
func (w *Warnings) Add(report func(message string, args ...any), path string, err error) {
	if !w.previous[path] && !w.current[path] {
		report("passing over a file or directory until it can be used", "path", path, "error", err)
	}
	w.current[path] = true
}
