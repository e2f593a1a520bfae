package hashgrid

import (
	"math/rand/v2"
	"testing"
	"time"

	"plumbline/spatial"
)

// BenchmarkTick moves 100,000 points and asks 10,000 circles, each of which finds about eight.
func BenchmarkTick(b *testing.B) {
	const count, side, radius = 100_000, 1000, 5
	rng := rand.New(rand.NewPCG(1, 2))
	at, step := make([]point, count), make([]point, count)
	for i := range at {
		at[i] = point{rng.Float32() * side, rng.Float32() * side}
		step[i] = point{rng.Float32() - 0.5, rng.Float32() - 0.5}
	}
	g := mustNew(b, Options{CellSize: 2 * radius, Buckets: 1 << 15, Limit: count}, at...)
	var out [256]int32
	ticks, found, best := 0, 0, time.Hour
	for ; b.Loop(); ticks++ {
		began := time.Now()
		way := float32(1 - ticks/32%2*2) // there and back, so that the density stays the same
		for i := range at {
			at[i] = point{at[i][0] + way*step[i][0], at[i][1] + way*step[i][1]}
			if _, err := g.Move(int32(i), at[i]); err != nil {
				b.Fatal(err)
			}
		}
		for _, p := range at[:count/10] {
			n, _, _ := g.Circle(spatial.Sphere2F{Center: p, Radius: radius}, everyone, out[:], nil)
			found += n
		}
		best = min(best, time.Since(began))
	}
	b.ReportMetric(best.Seconds()*1000, "best-ms")
	b.ReportMetric(float64(found)/float64(ticks*count/10), "found/query")
}

// BenchmarkSparseCircle asks for the neighbours of each of 10,000 points, with about one to a cell.
func BenchmarkSparseCircle(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	at := make([]point, 10_000)
	for i := range at {
		at[i] = point{rng.Float32() * 200, rng.Float32() * 200}
	}
	g := mustNew(b, Options{CellSize: 2, Buckets: 1 << 14, Limit: len(at)}, at...)
	var out [16]int32
	best := time.Hour
	for b.Loop() {
		began := time.Now()
		for _, p := range at {
			g.Circle(spatial.Sphere2F{Center: p, Radius: 2}, everyone, out[:], nil)
		}
		best = min(best, time.Since(began))
	}
	b.ReportMetric(float64(best)/float64(len(at)), "best-ns/query")
}
