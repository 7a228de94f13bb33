// Package integration tests the built binary on the real disk. Its tests have the
// build tag "integration", and find the binary through RUNNEL_BINARY.
package integration
