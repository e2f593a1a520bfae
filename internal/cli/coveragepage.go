package cli

import (
	"io"

	"plumbline/internal/coverage"
	"plumbline/internal/coveragepage"
	"plumbline/internal/safefile"
	"plumbline/loaders"
)

func (cmd *coverageCommand) writePage(c *console, level *loaders.Level, report *coverage.Report, diff *coverage.Diff) error {
	if cmd.HTML == "" {
		return nil
	}
	update, done := c.progress()
	defer done()
	return safefile.Write(cmd.HTML, func(w io.Writer) error {
		return coveragepage.Write(c.ctx, w, level, report, coveragepage.Options{Axes: cmd.Axes, Diff: diff, Progress: update})
	})
}
