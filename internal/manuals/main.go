// Manuals writes memo's man pages and shell completions into a folder, for a release.
//
//	go run ./internal/manuals FOLDER VERSION
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"memo/internal/cli"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: manuals FOLDER VERSION")
	}
	if err := write(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func write(dir, version string) error {
	man, completions := filepath.Join(dir, "man"), filepath.Join(dir, "completions")
	if err := errors.Join(os.MkdirAll(man, 0o777), os.MkdirAll(completions, 0o777)); err != nil {
		return err
	}
	root := cli.Commands(version)
	root.DisableAutoGenTag = true
	return errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Source: "memo " + version, Manual: "memo manual"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "memo.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "memo.zsh")),
		root.GenFishCompletionFile(filepath.Join(completions, "memo.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "memo.ps1")),
	)
}
