// Generate writes the built-in level to spire.glb in the current directory.
package main

import (
	"log"
	"os"

	"plumbline/assets/internal/spire"
)

func main() {
	file, _, err := spire.Generate()
	if err == nil {
		err = os.WriteFile("spire.glb", file, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
