package cli

import (
	"fmt"
	"io"
	"slices"

	"plumbline/internal/play"
	"plumbline/loaders"
	"plumbline/loaders/gltf"
)

// levelFlags is embedded by commands that load a level.
type levelFlags struct {
	Set          []string `placeholder:"KEY=VALUE" sep:"none" help:"Override a setting of the rules file, such as rtree.margin=0.5. May be repeated."`
	Layout       *string  `placeholder:"scan|flat|tuned" enum:"scan,flat,tuned" help:"Short for --set column.layout=..."`
	AllSolid     bool     `help:"Make every mesh drawn and solid, whatever its name or the rules file say."`
	AllowOutside bool     `help:"Let the level read files outside its own folder tree."`
}

func (f *levelFlags) options() loaders.Options {
	options := loaders.Options{Set: slices.Clone(f.Set), AllSolid: f.AllSolid, AllowOutside: f.AllowOutside}
	if f.Layout != nil {
		options.Set = append(options.Set, "column.layout="+*f.Layout)
	}
	return options
}

// load reads a level from a file, from standard input for "-", or the built-in one for "" and "demo", and prints its warnings.
func (f *levelFlags) load(c *console, path string) (*loaders.Level, error) {
	level, err := f.read(c, path)
	if err != nil {
		return nil, err
	}
	for _, warning := range level.Warnings {
		c.warnf("%s: %s", level.Name, warning)
	}
	return level, nil
}

func (f *levelFlags) read(c *console, path string) (*loaders.Level, error) {
	options := f.options()
	update, done := c.progress()
	defer done()
	options.Progress = update
	if path != "-" {
		return play.Load(c.ctx, path, options)
	}
	file, name, err := c.open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, gltf.MaxFileBytes))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return loaders.LoadBytes(c.ctx, name, data, options)
}
