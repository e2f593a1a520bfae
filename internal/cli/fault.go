package cli

import (
	"fmt"

	"plumbline/internal/world"
)

// faultFlags is embedded by commands that can run a world with a mistake in it.
type faultFlags struct {
	Fault world.Fault `placeholder:"NAME" help:"Make one of the mistakes above on purpose, to see what a miss looks like."`
}

// faultHelp lists the faults, as a section of a command's help.
func faultHelp() string {
	text := "\n\nFaults:\n"
	for f := world.NoFault + 1; f < world.Faults; f++ {
		text += fmt.Sprintf("\n  %-17v %s", f, f.Description())
	}
	return text
}
