package column_test

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"sort"
	"testing"
	"time"

	"plumbline/loaders"
	"plumbline/spatial"
	"plumbline/spatial/column"
)

var levels = []string{"dungeon", "zdm2", "pandora", "plaza-street", "truck-town", "tower"}

func load(b testing.TB, name string) []spatial.Triangle {
	path := "../../../shared/corpus/levels/" + name + ".glb"
	if name == "truck-town" {
		path = "../../../shared/corpus/levels/truck-town/town_model.gltf"
	}
	if _, err := os.Stat(path); err != nil {
		b.Skip("no corpus")
	}
	level, err := loaders.Load(b.Context(), path, loaders.Options{})
	if err != nil {
		b.Fatal(err)
	}
	return level.Triangles
}

func build(b testing.TB, triangles []spatial.Triangle, opt column.Options) *column.Index {
	ix, err := column.Build(column.Geometry{Triangles: triangles}, opt)
	if err != nil {
		b.Fatal(err)
	}
	return ix
}

const pointCount = 1 << 16

// points lie one unit over random places on the surfaces, weighted by their area from above.
func points(triangles []spatial.Triangle) []spatial.Vec3F {
	sums := make([]float64, len(triangles))
	var sum float64
	for i := range triangles {
		sum += math.Abs(triangles[i].Normal()[1])
		sums[i] = sum
	}
	r := rand.New(rand.NewPCG(1, 2))
	out := make([]spatial.Vec3F, pointCount)
	for i := range out {
		t := &triangles[sort.SearchFloat64s(sums, r.Float64()*sum)]
		out[i] = t[0].Lerp(t[1].Lerp(t[2], r.Float32()), float32(math.Sqrt(r.Float64())))
		out[i][1]++
	}
	return out
}

func benchmarkRoom(b *testing.B, triangles []spatial.Triangle, layout column.Layout) {
	ix, at := build(b, triangles, column.Options{Layout: layout}), points(triangles)
	i, tests := 0, 0
	for b.Loop() {
		_, cost := ix.Room(at[i%pointCount], nil)
		tests += int(cost.Tests)
		i++
	}
	b.ReportMetric(float64(tests)/float64(i), "tests/op")
	b.ReportMetric(float64(ix.Stats().Bytes)/float64(len(triangles)), "B/triangle")
}

func BenchmarkRoom(b *testing.B) {
	for _, layout := range []column.Layout{column.Tuned, column.Flat} {
		for _, name := range levels {
			b.Run(layout.String()+"/"+name, func(b *testing.B) { benchmarkRoom(b, load(b, name), layout) })
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	for _, name := range levels {
		b.Run(name, func(b *testing.B) {
			triangles := load(b, name)
			for b.Loop() {
				build(b, triangles, column.Options{Workers: 1})
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(triangles)), "ns/triangle")
		})
	}
}

// medianQuery returns a function that asks about every point twice, and gives the nanoseconds of a query in the
// median batch of the second pass.
func medianQuery(b *testing.B, triangles []spatial.Triangle) func() float64 {
	const batch = 1024
	ix, at := build(b, triangles, column.Options{}), points(triangles)
	return func() float64 {
		var times []time.Duration
		for some := range slices.Chunk(slices.Concat(at, at), batch) {
			began := time.Now()
			for _, p := range some {
				ix.Room(p, nil)
			}
			times = append(times, time.Since(began))
		}
		times = times[len(times)/2:]
		slices.Sort(times)
		return float64(times[len(times)/2]) / batch
	}
}

// BenchmarkFiveMillion uses thirty copies of a level, side by side.
func BenchmarkFiveMillion(b *testing.B) {
	tile := load(b, "plaza-street")
	size := build(b, tile, column.Options{}).Grid(0).Bounds().Size()
	triangles := make([]spatial.Triangle, 0, 30*len(tile))
	for i := range 30 {
		by := spatial.Vec3F{float32(i%6) * size[0], 0, float32(i/6) * size[2]}
		for _, t := range tile {
			triangles = append(triangles, spatial.Triangle{t[0].Add(by), t[1].Add(by), t[2].Add(by)})
		}
	}
	b.Run("room", func(b *testing.B) {
		one, all := medianQuery(b, tile), medianQuery(b, triangles)
		var ratios []float64
		for b.Loop() {
			ratios = append(ratios, all()/one())
		}
		slices.Sort(ratios)
		b.ReportMetric(all(), "ns/op")
		b.ReportMetric(ratios[len(ratios)/2], "times-one-tile")
	})
	b.Run("build", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			build(b, triangles, column.Options{})
		}
	})
}

func BenchmarkCellAt(b *testing.B) {
	grid := build(b, load(b, "plaza-street"), column.Options{}).Grid(0)
	lo, step := grid.Bounds().Min, grid.Bounds().Size().Scale(1.0/1024)
	for i := 0; b.Loop(); i++ {
		grid.CellAt(lo[0]+float32(i%1024)*step[0], lo[2]+float32(i/1024%1024)*step[2]).Count()
	}
}
