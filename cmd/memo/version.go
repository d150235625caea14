package main

import (
	"runtime/debug"
	"strings"
)

// next is the version at the top of the changelog.
const next = "0.2.0"

// version is set by the linker in a release build.
var version string

// buildVersion returns the release's version, else the one that the Go tool
// derives from the checkout's tag or commit, else the next one, marked as such.
func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return next + "-dev"
}
