package main

import (
	"math"
	"math/rand/v2"

	"plumbline/spatial"
	"plumbline/spatial/rtree"
)

// squares returns boxes with sides up to 1, in a field 100 across, and then grown on every side.
func squares(n int, grow float32) []spatial.AABB2F {
	rng := rand.New(rand.NewPCG(uint64(n), 1))
	boxes := make([]spatial.AABB2F, n)
	for i := range boxes {
		corner := spatial.Vec2F{rng.Float32() * 99, rng.Float32() * 99}
		boxes[i] = spatial.AABB2F{Min: corner, Max: spatial.Vec2F{corner[0] + rng.Float32(), corner[1] + rng.Float32()}}.Grow(grow)
	}
	return boxes
}

// packed is a million boxes in a static tree, here and in Boost.
type packed struct {
	boxes, queries []spatial.AABB2F
	tree           *rtree.Tree2F
	found          []int32
	near           [10]rtree.Neighbor
	boost          *native
}

func (h *harness) withPacked(work func(*packed) error) error {
	return h.withNative("packed", func(boost *native) error {
		p := &packed{boxes: squares(1_000_000, 0), found: make([]int32, 1_000_000), boost: boost}
		give(boost, "boxes", p.boxes)
		return work(p)
	})
}

func (p *packed) build() { p.tree = must(rtree.Build(p.boxes, nil)) }

func (p *packed) setQueries(n int, grow float32) {
	p.queries = squares(n, grow)
	give(p.boost, "queries", p.queries)
}

func (p *packed) search() {
	for _, q := range p.queries {
		p.tree.Box(q, rtree.All, p.found, nil)
	}
}

func (p *packed) searchAnswers() (answers []float64) {
	for _, q := range p.queries {
		n, _, _ := p.tree.Box(q, rtree.All, p.found, nil)
		answers = append(answers, digest(p.found[:n]))
	}
	return answers
}

func (p *packed) nearest() {
	for _, q := range p.queries {
		p.tree.Nearest(q.Min, rtree.All, p.near[:], nil)
	}
}

// nearestAnswers goes by the neighbours' number and distances, since Boost breaks ties in its own way.
func (p *packed) nearestAnswers() []float64 {
	answers := make([]float64, len(p.queries))
	for i, q := range p.queries {
		n, _ := p.tree.Nearest(q.Min, rtree.All, p.near[:], nil)
		for _, near := range p.near[:n] {
			answers[i] += 1 + math.Sqrt(near.SquaredDistance)
		}
	}
	return answers
}

func bulkLoadJob(h *harness) error {
	return h.withPacked(func(p *packed) error {
		p.setQueries(1000, 0)
		ours := &runner{run: timedAfresh(p.build), answers: p.searchAnswers}
		return h.race(contest{name: "a million boxes", ours: ours, peers: p.boost.runners("build", "search-answers"), settle: 1})
	})
}

func searchJob(h *harness) error {
	return h.withPacked(func(p *packed) error {
		p.build()
		p.boost.build()
		race := func(name string, queries int, grow float32) error {
			p.setQueries(queries, grow)
			ours := &runner{run: timed(p.search), answers: p.searchAnswers}
			return h.race(contest{name: name, ours: ours, peers: p.boost.runners("search", "search-answers"), per: queries, warm: true})
		}
		if err := race("small boxes", 1<<14, 0); err != nil {
			return err
		}
		return race("large boxes", 1<<10, 5)
	})
}

func nearestJob(h *harness) error {
	return h.withPacked(func(p *packed) error {
		p.build()
		p.boost.build()
		p.setQueries(1<<14, 0)
		return h.race(contest{
			name: "10 nearest", ours: &runner{run: timed(p.nearest), answers: p.nearestAnswers},
			peers: p.boost.runners("nearest", "nearest-answers"), per: len(p.queries), warm: true, tolerance: 1e-4,
		})
	})
}
