package play

import (
	"context"

	"plumbline/assets"
	"plumbline/loaders"
)

// BuiltIn stands for the built-in level wherever a path is given.
const BuiltIn = "demo"

// IsBuiltIn reports whether a level is the built-in one, and not a file of the same name.
func IsBuiltIn(level *loaders.Level) bool {
	return level.Name == assets.LevelName && level.RulesPath == ""
}

// Load reads the level at a path, or the built-in one for [BuiltIn] and "".
func Load(ctx context.Context, path string, options loaders.Options) (*loaders.Level, error) {
	if path == BuiltIn || path == "" {
		return loaders.LoadBytes(ctx, assets.LevelName, assets.Level, options)
	}
	return loaders.Load(ctx, path, options)
}
