// Package speed holds only benchmarks. They time the built binary as a whole
// process on generated repositories; docs/speed.md has the command and the results.
package speed
