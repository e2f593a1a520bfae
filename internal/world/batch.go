package world

import (
	"math"
	"math/bits"
	"time"

	"plumbline/internal/parallel"
	"plumbline/internal/workload"
)

const (
	jobSize     = 512  // queries; small enough to balance the cores, large enough to hide the timer
	parallelMin = 1024 // a shorter run is over before a second core has woken
)

// A long run is sorted by tile, so that queries which read the same cells and triangles follow one another and find
// them in the CPU's cache. Tiles wrap round, and are two of the hash grid's cells wide.
const (
	tilesAcross = 64
	tiles       = tilesAcross * tilesAcross
	bins        = Lanes + int(Cache)*tiles // the cache's lanes, and then each other index's tiles
)

// batch is the scratch memory for a run of queries. No write comes between them, so they may be asked in any
// order: they are sorted into jobs of one index each, which lets a job be timed as a whole.
type batch struct {
	jobs  []*job
	used  int
	bin   []uint16 // by event of the run
	ends  []int32  // by bin, in order
	order []int32
	solo  job // asks short runs, straight into the frame's answers
	run   func(worker, job int)
}

type job struct {
	asker
	index  Index
	events []int32
	copies []gathered
	work   Work
	paths  PathCounts
	hash   uint64
}

// gathered is a query fetched ahead of its turn. A job's events lie all over the frame, and a loop that only fetches
// waits for many of them at once.
type gathered struct {
	workload.Event
	ignored int32 // fetched only to warm the cache
}

func (b *batch) newJob(w *World, index Index, events []int32) *job {
	if b.used == len(b.jobs) {
		b.jobs = append(b.jobs, &job{})
	}
	j := b.jobs[b.used]
	b.used++
	*j = job{asker: asker{w: w, heights: j.heights[:0], ids: j.ids[:0], scratch: j.scratch}, index: index, events: events, copies: j.copies}
	return j
}

// sort puts a run's events in order of bin, and keeps their order within one.
func (b *batch) sort(w *World, first, end int) {
	scale := .5 / float64(w.grid.Options().CellSize)
	tile := func(v float32) int { return int(math.Float64bits(float64(float64(v)*scale)+0x1.8p52) % tilesAcross) } // rounds any number
	b.bin, b.order, b.ends = resized(b.bin, end-first), resized(b.order, end-first), resized(b.ends, bins)
	clear(b.ends)
	for i := range b.bin {
		e := &w.Frame.Events[first+i]
		bin := LaneOf(e.ID)
		if index := IndexOf(e.Op); index != Cache {
			bin = Lanes + int(index)*tiles + tile(e.A[2])*tilesAcross + tile(e.A[0])
		}
		b.bin[i] = uint16(bin)
		b.ends[bin]++
	}
	var start int32
	for bin, n := range b.ends {
		b.ends[bin], start = start, start+n
	}
	for i, bin := range b.bin {
		b.order[b.ends[bin]] = int32(first + i)
		b.ends[bin]++
	}
}

// deal sorts a run of queries into jobs. Each cache lane is one job, as its private tier serves one goroutine.
func (b *batch) deal(w *World, first, end int) []*job {
	b.sort(w, first, end)
	b.used = 0
	var from int32
	for lane, to := range b.ends[:Lanes] {
		b.newJob(w, Cache, b.order[from:to]).private = w.lookAhead.private[lane]
		from = to
	}
	for index := range Cache {
		for to := b.ends[Lanes+int(index+1)*tiles-1]; from < to; from = min(from+jobSize, to) {
			b.newJob(w, index, b.order[from:min(from+jobSize, to)])
		}
	}
	return b.jobs[:b.used]
}

// ask answers a run of queries.
func (w *World) ask(first, end int) {
	if b := &w.batch; end-first < parallelMin {
		w.askShort(first, end)
	} else {
		if b.run == nil {
			b.run = func(_, i int) { b.jobs[i].run() }
		}
		jobs := b.deal(w, first, end)
		parallel.For(len(jobs), b.run)
		for _, j := range jobs {
			j.deliver()
		}
		w.lap()
	}
	w.remember(first, end)
}

// askShort answers a run with one pass and one reading of the clock for each index in it. A game's log has a million
// runs of one query each.
func (w *World) askShort(first, end int) {
	events, j := w.Frame.Events, &w.batch.solo
	j.w, j.heights, j.ids = w, w.Answers.Heights, w.Answers.IDs
	var asked uint
	for i := first; i < end; i++ {
		asked |= 1 << IndexOf(events[i].Op)
	}
	for ; asked != 0; asked &= asked - 1 {
		index := Index(bits.TrailingZeros(asked))
		for i := first; i < end; i++ {
			if e := &events[i]; IndexOf(e.Op) == index {
				j.private = w.lookAhead.private[LaneOf(e.ID)]
				w.Answers.Of[i], w.Costs[i] = j.answer(e, w.Frame.DetailOf(e))
			}
		}
		w.Usage.Of[index].Time += w.lap()
	}
	for i := first; i < end; i++ {
		w.Answers.Hash += j.tally(int32(i), &w.Usage.Of[IndexOf(events[i].Op)], &w.Usage.Paths)
	}
	w.Answers.Heights, w.Answers.IDs = j.heights, j.ids
}

func (j *job) run() {
	w := j.w
	j.copies = resized(j.copies, len(j.events))
	for at, i := range j.events {
		j.copies[at].Event = w.Frame.Events[i]
	}
	for at := range j.copies {
		if d := w.Frame.DetailOf(&j.copies[at].Event); d != nil && len(d.Ignore) > 0 {
			j.copies[at].ignored = d.Ignore[0]
		}
	}
	start := time.Now()
	for at, i := range j.events {
		e := &j.copies[at].Event
		w.Answers.Of[i], w.Costs[i] = j.answer(e, w.Frame.DetailOf(e))
	}
	j.work = Work{Time: time.Since(start)}
	for _, i := range j.events {
		j.hash += j.tally(i, &j.work, &j.paths)
	}
}

// tally counts an answered query, and returns its hash.
func (j *job) tally(event int32, work *Work, paths *PathCounts) uint64 {
	if j.w.Frame.Events[event].Op != workload.GameCache {
		work.Queries++
	}
	work.charge(j.w.Costs[event])
	paths.add(j.w.Costs[event].Paths, 1)
	return j.hashOf(event)
}

// deliver adds a finished job to the frame's results.
func (j *job) deliver() {
	w := j.w
	if len(j.heights) > 0 {
		for _, i := range j.events {
			if w.Frame.Events[i].Op.ListsHeights() {
				w.Answers.Of[i].First += int32(len(w.Answers.Heights))
			}
		}
		w.Answers.Heights = append(w.Answers.Heights, j.heights...)
	}
	if len(j.ids) > 0 {
		for _, i := range j.events {
			if w.Frame.Events[i].Op.ListsIDs() {
				w.Answers.Of[i].First += int32(len(w.Answers.IDs))
			}
		}
		w.Answers.IDs = append(w.Answers.IDs, j.ids...)
	}
	w.Answers.Hash += j.hash
	w.Usage.Of[j.index].Add(j.work)
	w.Usage.Paths.Add(&j.paths)
}

// hashOf hashes one answer with its place in the frame. A frame's hash is the sum of these, so the order in which
// the jobs finish cannot change it.
func (j *job) hashOf(event int32) uint64 {
	a := &j.w.Answers.Of[event]
	light := uint64(a.Light[0]) | uint64(a.Light[1])<<16 | uint64(a.Light[2])<<32
	if a.Hit {
		light |= 1 << 48
	}
	if a.Full {
		light |= 1 << 49
	}
	h := mix(uint64(event)+1, light)
	if a.OnEntity {
		h = mix(h, uint64(a.Entity))
	}
	h = mix(h, uint64(math.Float32bits(a.Value+0))<<32|uint64(uint32(a.Triangle)))
	h = mix(h, uint64(uint32(a.Room))<<32|uint64(uint32(a.Count)))
	if j.w.Frame.Events[event].Op.ListsHeights() {
		for _, y := range j.heights[a.First : a.First+a.Count] {
			h = mix(h, uint64(math.Float32bits(y+0))) // adding zero turns -0 into 0
		}
	} else if j.w.Frame.Events[event].Op.ListsIDs() && !a.Full {
		for _, id := range j.ids[a.First : a.First+a.Count] {
			h = mix(h, uint64(id))
		}
	}
	return h
}

// mix folds a word into a hash.
func mix(h, word uint64) uint64 {
	h = (h*0x9e3779b97f4a7c15 ^ word) * 0xd6e8feb86659fd93
	return h ^ h>>32
}
