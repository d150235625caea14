package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// npmName is the package that people install, and begins the name of each platform's. It may have a scope.
const npmName = "memo-lessons"

// npmPlatforms has npm's name for each target of a release.
var npmPlatforms = map[string]string{
	"linux/amd64": "linux-x64", "linux/arm64": "linux-arm64",
	"darwin/amd64": "darwin-x64", "darwin/arm64": "darwin-arm64",
	"windows/amd64": "win32-x64", "windows/arm64": "win32-arm64",
}

//go:embed launcher.sh
var launcher string

// A manifest is a package.json. It has no place for a script.
type manifest struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Description string            `json:"description"`
	License     string            `json:"license"`
	Bin         map[string]string `json:"bin,omitempty"`
	OS          []string          `json:"os,omitempty"`
	CPU         []string          `json:"cpu,omitempty"`
	Optional    map[string]string `json:"optionalDependencies,omitempty"`
	// Unplugged has Yarn keep the files on disk, where they can be run.
	Unplugged bool `json:"preferUnplugged"`
}

// pack writes the package of one target's binary, and the one that people install. That is the
// same for every target, so builds that run together may all write it.
func pack(dir, version, target, binary string) error {
	platform, known := npmPlatforms[target]
	if !known {
		return fmt.Errorf("%s has no npm package; add it to npmPlatforms", target)
	}
	program, programErr := os.ReadFile(binary)
	license, licenseErr := os.ReadFile("LICENSE")
	readme, readmeErr := os.ReadFile("README.md")
	if err := errors.Join(programErr, licenseErr, readmeErr, os.MkdirAll(dir, 0o777)); err != nil {
		return err
	}

	front := manifest{Name: npmName, Version: version, Description: description, License: "MIT", Unplugged: true}
	native, command := front, "bin/memo"
	system, cpu, _ := strings.Cut(platform, "-")
	native.Name, native.OS, native.CPU = npmName+"-"+platform, []string{system}, []string{cpu}
	front.Bin, front.Optional = map[string]string{"memo": command}, map[string]string{}
	for _, platform := range npmPlatforms {
		front.Optional[npmName+"-"+platform] = version
	}
	if system == "win32" { // where there may be no sh for the launcher, this one can be installed by itself
		command += ".exe"
		native.Bin = map[string]string{"memo": command}
	}
	script := strings.NewReplacer("\r", "", "@NAME@", npmName, "@FOLDER@", path.Base(npmName),
		"@PLATFORMS@", strings.Join(slices.Sorted(maps.Values(npmPlatforms)), " ")).Replace(launcher)
	return errors.Join(
		writeTarball(dir, native, map[string][]byte{command: program, "LICENSE": license}),
		writeTarball(dir, front, map[string][]byte{"bin/memo": []byte(script), "LICENSE": license, "README.md": readme}),
	)
}

// writeTarball gives the same bytes for the same files.
func writeTarball(dir string, m manifest, files map[string][]byte) error {
	files["package.json"] = []byte(indented(m))
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := tar.Header{Name: "package/" + name, Mode: 0o644, Size: int64(len(files[name])), ModTime: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		if path.Dir(name) == "bin" {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := archive.Write(files[name]); err != nil {
			return err
		}
	}
	if err := errors.Join(archive.Close(), zipper.Close()); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, tarballName(m.Name, m.Version)), packed.Bytes(), 0o666)
}

// tarballName is the one that npm pack would give.
func tarballName(name, version string) string {
	return strings.NewReplacer("@", "", "/", "-").Replace(name) + "-" + version + ".tgz"
}

func indented(value any) string {
	text, _ := json.MarshalIndent(value, "", "  ") // manifests are plain data
	return string(text) + "\n"
}
