// Package simulation tests the promise that nothing acknowledged is lost. It runs
// random flows on the real engine and a disk in memory, and at random steps kills
// the process, cuts the power, tears writes, fails calls and fills the disk.
// In every other seed an operator peeks, downloads and replays meanwhile.
//
// A seed fixes the flow, the data and the faults. Goroutines interleave freely, so
// a seed that failed may need several runs to fail again:
//
//	go test ./internal/simulation -seeds 10000
//	go test ./internal/simulation -first 4711 -seeds 1 -count 50
package simulation
