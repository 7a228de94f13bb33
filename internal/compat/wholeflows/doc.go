// Package wholeflows tests that flows made in NiFi run unchanged on Runnel, with the
// same output.
//
// With the build tag compat, five flows are built in a real NiFi one component at a
// time, run there and downloaded. Each downloaded file is then given to `runnel run`
// with the same input. Without the tag, the definitions and NiFi's outcomes come from
// testdata. To write those anew:
//
//	go test ./internal/compat/wholeflows -tags compat -run TestBuiltInNiFi -update
package wholeflows
