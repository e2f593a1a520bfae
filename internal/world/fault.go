package world

import (
	"fmt"
	"strings"
)

// Fault is a classic mistake in an index, which a world can make on purpose to show what a miss looks like.
// Unlike a setting, it changes answers.
type Fault uint8

// The faults, and their number.
const (
	NoFault Fault = iota
	CellTruncation
	NoDedup
	NoSpanning
	StaleFatBox
	OccupancyCentres
	Faults
)

var faultTexts = [Faults]struct{ name, description string }{
	{"none", "The indexes are right."},
	{"cell-truncation", "The hash grid finds cells by floor on insert and by truncation on query, so it misses below zero."},
	{"no-dedup", "The hash grid has 16 buckets and takes all that is in each, so it lists some entities twice."},
	{"no-spanning", "The flat column grid has no spanning list, so its largest triangles vanish."},
	{"stale-fat-box", "A fat box is never refreshed, so the trees lose an entity that walks out of its first one."},
	{"occupancy-centres", "The occupancy filter counts centres, so it rejects a query that meets only an entity's edge."},
}

func (f Fault) String() string { return faultTexts[f].name }

// Description says in one line what goes wrong.
func (f Fault) Description() string { return faultTexts[f].description }

// UnmarshalText reads a fault's name, which makes a Fault a command's flag.
func (f *Fault) UnmarshalText(text []byte) error {
	name := strings.NewReplacer("_", "-", "centers", "centres").Replace(strings.ToLower(string(text)))
	var names []string
	for fault := range Faults {
		if name == fault.String() {
			*f = fault
			return nil
		}
		names = append(names, fault.String())
	}
	return fmt.Errorf("there is no fault %q: choose from %s", text, strings.Join(names, ", "))
}

// Fault returns the mistake that the world is making.
func (w *World) Fault() Fault { return w.fault }

// SetFault starts or stops a mistake between frames, and rebuilds the index that it is in.
// After an error nothing has changed.
func (w *World) SetFault(f Fault) error { return w.rebuild(w.Ground, w.Settings, f) }
