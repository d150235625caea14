// Packaging writes the forms in which memo is installed without Go.
//
//	go run ./internal/packaging plugins
//	go run ./internal/packaging npm FOLDER VERSION GOOS GOARCH BINARY
//
// Both run at the top of the repository. The first rewrites the committed files of the Claude Code
// plugin and the Gemini CLI extension. The second packs one binary of a release for npm.
package main

import (
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 1 && args[0] == "plugins":
		err = writePlugins()
	case len(args) == 6 && args[0] == "npm":
		err = pack(args[1], args[2], args[3]+"/"+args[4], args[5])
	default:
		log.Fatal("usage: packaging plugins | packaging npm FOLDER VERSION GOOS GOARCH BINARY")
	}
	if err != nil {
		log.Fatal(err)
	}
}
