// Package world applies frames to the indexes, and keeps what came of the last one.
//
// [World.Apply] is the only way to change an index or to make a hashed query; everything else reads. It gives
// three kinds of output. Answers are equal on every machine, worker count and tuning. Costs are equal for equal
// settings in a run from tick 0. Observations (times, cache outcomes, the work behind a cache miss) may vary.
//
// A World serves one goroutine, and spreads long runs of queries over the cores by itself.
package world

import (
	"time"

	"plumbline/internal/ground"
	"plumbline/internal/workload"
	"plumbline/loaders"
	"plumbline/spatial"
)

// World is a level, its entities, and the indexes over both. Its fields are for reading.
type World struct {
	Ground        *ground.Ground
	Settings      loaders.Settings
	UnitsPerMetre float64

	Frame   *workload.Frame // the last one applied; it has no events before the first
	Answers workload.Answers
	Costs   []spatial.Cost // by event
	Usage   Usage          // of the last frame
	Paths   PathCounts     // since the world was made
	Ticks   int            // frames applied

	entities  []Entity
	committed []Body  // as long as entities
	pending   []int32 // written since the last commit
	alive     int
	lookAhead *lookAhead
	batch     batch
	watched   []int
	explained map[int]*Explanation
	lastWrite int // the last event of Frame that is not a query, or -1
}

// New returns a world with no entities. Lengths in the settings are multiplied by unitsPerMetre.
// The ground's column index is used as it is, whatever settings.Column says.
func New(g *ground.Ground, settings loaders.Settings, unitsPerMetre float64) (*World, error) {
	w := &World{UnitsPerMetre: unitsPerMetre, Frame: &workload.Frame{}, explained: map[int]*Explanation{}, lastWrite: -1}
	w.Paths.add(spatial.TreeBulkLoad, 1) // the ground's tree
	return w, w.Retune(g, settings)
}

// Retune switches to other index settings between frames. The ground must be of the same level. Entities stay,
// and an index whose settings are unchanged keeps its state. After an error nothing has changed.
func (w *World) Retune(g *ground.Ground, settings loaders.Settings) error {
	if w.lookAhead == nil || settings.Cache != w.Settings.Cache {
		ahead, err := newLookAhead(g.Level, settings.Cache)
		if err != nil {
			return err
		}
		w.lookAhead = ahead
	}
	w.Ground, w.Settings = g, settings
	clear(w.explained)
	return nil
}

// Apply carries out a frame's events in order. The frame and the answers stay in use until the next call.
func (w *World) Apply(f *workload.Frame) *workload.Answers {
	start := time.Now()
	w.Frame, w.Usage, w.lastWrite = f, Usage{}, -1
	w.Answers = workload.Answers{Of: resized(w.Answers.Of, len(f.Events)), Heights: w.Answers.Heights[:0], IDs: w.Answers.IDs[:0]}
	w.Costs = resized(w.Costs, len(f.Events))
	clear(w.explained)

	var explaining time.Duration
	for first, end := 0, 0; first < len(f.Events); first = end {
		asks := f.Events[first].Op.IsQuery()
		for end < len(f.Events) && f.Events[end].Op.IsQuery() == asks {
			end++
		}
		if !asks {
			w.write(first, end)
			w.lastWrite = end - 1
			continue
		}
		w.ask(first, end)
		explaining += w.explainWatched(first, end)
	}
	w.Usage.Time = time.Since(start) - explaining
	w.watched = w.watched[:0]
	w.Ticks++
	return &w.Answers
}

// resized returns s with n elements of any content, in the same memory if that is large enough.
func resized[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/4)
	}
	return s[:n]
}
