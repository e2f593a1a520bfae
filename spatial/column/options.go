package column

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
)

// Options say how to build an index. The zero value is the fastest index, built on every core.
type Options struct {
	Layout  Layout
	Flat    FlatOptions // used by the Flat layout
	Workers int         // the most goroutines that build at once; zero means one for each core
}

func (o Options) complete() (_ Options, err error) {
	if o.Layout > Scan {
		return o, fmt.Errorf("column: unknown layout %d: use Tuned, Flat or Scan", o.Layout)
	}
	if o.Workers < 0 {
		return o, fmt.Errorf("column: %d workers: use 1 or more, or 0 for every core", o.Workers)
	}
	o.Workers = cmp.Or(o.Workers, runtime.GOMAXPROCS(0))
	o.Flat, err = o.Flat.complete()
	return o, err
}

// Layout is how a room's triangles are arranged. It changes costs, never answers.
type Layout uint8

// The layouts.
const (
	Tuned Layout = iota // exact overlap, cells sorted by height, and finer grids inside crowded cells
	Flat                // the classic grid with a spanning list; see [FlatGrid]
	Scan                // no grid: every triangle of a room is tested
)

var layoutNames = []string{"tuned", "flat", "scan"}

func (l Layout) String() string {
	if l > Scan {
		return fmt.Sprintf("Layout(%d)", l)
	}
	return layoutNames[l]
}

// ParseLayout reads "tuned", "flat" or "scan".
func ParseLayout(name string) (Layout, error) {
	i := slices.Index(layoutNames, strings.ToLower(name))
	if i < 0 {
		return 0, fmt.Errorf("unknown layout %q: use scan, flat or tuned", name)
	}
	return Layout(i), nil
}

// FlatOptions are the constants of a [FlatGrid]. A field left at zero takes its default.
type FlatOptions struct {
	MinCell  float32 // the smallest side of a cell; 0.25
	MaxCells int     // the side doubles while there are more cells than this; 65,536
	MaxSpan  int     // an item over more cells than this goes on the spanning list; 32
	MinItems int     // fewer items than this get no grid; 64
}

const (
	smallRoom    = 64
	maxFlatCells = 1 << 24
)

func (o FlatOptions) complete() (FlatOptions, error) {
	o = FlatOptions{cmp.Or(o.MinCell, 0.25), cmp.Or(o.MaxCells, 1<<16), cmp.Or(o.MaxSpan, 32), cmp.Or(o.MinItems, smallRoom)}
	switch {
	case !(o.MinCell > 0 && o.MinCell <= math.MaxFloat32):
		return o, fmt.Errorf("column: a smallest cell of %v: use a finite size above zero", o.MinCell)
	case o.MaxCells < 0 || o.MaxCells > maxFlatCells:
		return o, fmt.Errorf("column: a limit of %d cells: use 1 to %d", o.MaxCells, maxFlatCells)
	case o.MaxSpan < 0:
		return o, fmt.Errorf("column: a span of %d cells: use 1 or more", o.MaxSpan)
	case o.MinItems < 0:
		return o, fmt.Errorf("column: a grid from %d triangles: use 1 or more", o.MinItems)
	}
	return o, nil
}
