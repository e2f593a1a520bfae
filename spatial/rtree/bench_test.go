package rtree

import (
	"math/rand/v2"
	"testing"

	"plumbline/spatial"
)

// scattered returns boxes with sides up to 1 in a square of side 100.
func scattered(n int) []spatial.AABB2F {
	rng := rand.New(rand.NewPCG(uint64(n), 1))
	boxes := make([]spatial.AABB2F, n)
	for i := range boxes {
		x, z := rng.Float32()*99, rng.Float32()*99
		boxes[i] = spatial.AABB2F{Min: spatial.Vec2F{x, z}, Max: spatial.Vec2F{x + rng.Float32(), z + rng.Float32()}}
	}
	return boxes
}

func BenchmarkMillion(b *testing.B) {
	boxes, queries := scattered(1_000_000), scattered(1<<14)
	tree, err := Build(boxes, nil)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			_, _ = Build(boxes, nil)
		}
	})
	out, near := make([]int32, len(boxes)), make([]Neighbor, 10)
	for _, job := range []struct {
		name  string
		query func(spatial.AABB2F)
	}{
		{"small-box", func(q spatial.AABB2F) { tree.Box(q, All, out, nil) }},
		{"large-box", func(q spatial.AABB2F) { tree.Box(q.Grow(5), All, out, nil) }},
		{"circle", func(q spatial.AABB2F) { tree.Sphere(spatial.Sphere2F{Center: q.Min, Radius: 0.5}, All, out, nil) }},
		{"nearest-10", func(q spatial.AABB2F) { tree.Nearest(q.Min, All, near, nil) }},
	} {
		b.Run(job.name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				job.query(queries[i%len(queries)])
			}
		})
	}
}
