package column

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"plumbline/spatial"
)

// rationalHeight is Height in arithmetic that never rounds.
func rationalHeight(t *spatial.Triangle, x, z float32) (float32, bool) {
	rat := func(v float32) *big.Rat { return new(big.Rat).SetFloat64(float64(v)) }
	offset := func(v, from float32) *big.Rat { return new(big.Rat).Sub(rat(v), rat(from)) }
	area, moment := new(big.Rat), new(big.Rat)
	signs := map[int]bool{}
	for i := range t {
		a, b := t[(i+1)%3], t[(i+2)%3]
		w := new(big.Rat).Mul(offset(a[0], x), offset(b[2], z))
		w.Sub(w, new(big.Rat).Mul(offset(a[2], z), offset(b[0], x)))
		signs[w.Sign()] = true
		area.Add(area, w)
		moment.Add(moment, w.Mul(w, rat(t[i][1])))
	}
	if area.Sign() == 0 || signs[1] && signs[-1] {
		return 0, false
	}
	y, _ := moment.Quo(moment, area).Float32()
	return y + 0, true
}

func nudge(r *rand.Rand, v float32) float32 {
	return math.Nextafter32(v, []float32{-math.MaxFloat32, v, v, math.MaxFloat32}[r.IntN(4)])
}

func TestHeightEqualsRationalArithmetic(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	numbers := []func() float32{
		func() float32 { return float32(r.IntN(9) - 4) },
		func() float32 { return float32(r.IntN(21)-10) * 0.1 },
		func() float32 { return r.Float32()*200 - 100 },
		func() float32 { return 1e4 + r.Float32() },
		func() float32 { return 1<<24 - float32(r.IntN(8)) },
		func() float32 { return float32(math.Ldexp(r.Float64()-0.5, r.IntN(80)-60)) },
		func() float32 { return float32(math.Ldexp(r.Float64()-0.5, r.IntN(278)-149)) },
	}
	hits, trials := 0, int(rounds(6000))
	for range trials {
		across, up := numbers[r.IntN(len(numbers))], numbers[r.IntN(len(numbers))]
		var tri spatial.Triangle
		for i := range tri {
			tri[i] = spatial.Vec3F{across(), up(), across()}
		}
		between := func(a, b spatial.Vec3F) spatial.Vec3F {
			return a.D().Lerp(b.D(), []float64{0.5, 0.25, r.Float64()}[r.IntN(3)]).F()
		}
		switch r.IntN(5) {
		case 0: // a sliver
			m := between(tri[0], tri[1])
			tri[2][0], tri[2][2] = nudge(r, m[0]), nudge(r, m[2])
		case 1: // an edge along an axis
			tri[1][0] = tri[0][0]
		case 2: // level
			tri[1][1], tri[2][1] = tri[0][1], tri[0][1]
		}
		p := tri[r.IntN(3)]
		for range r.IntN(4) {
			p = between(p, tri[r.IntN(3)])
		}
		if r.IntN(2) == 0 {
			p[0], p[2] = nudge(r, p[0]), nudge(r, p[2])
		}
		want, covers := rationalHeight(&tri, p[0], p[2])
		hits += int(bit(covers))
		for order := range 6 {
			if y, ok := Height(&tri, p[0], p[2]); ok != covers || math.Float32bits(y) != math.Float32bits(want) {
				t.Fatalf("%v at %v, %v: got %v, %v; want %v, %v", tri, p[0], p[2], y, ok, want, covers)
			}
			tri[1], tri[order%2*2] = tri[order%2*2], tri[1]
		}
		if _, hasArea := rationalHeight(&tri, tri[0][0], tri[0][2]); upright(&tri) == hasArea {
			t.Fatalf("%v: upright is %v", tri, hasArea)
		}
	}
	if hits < trials/4 || hits > trials*9/10 {
		t.Errorf("%d hits in %d trials: the points do not straddle the edges", hits, trials)
	}
}

func TestHeightRefusesWhatIsNotFinite(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		for k := range 11 {
			tri, p := spatial.Triangle{{0, 1, 0}, {0, 1, 4}, {4, 1, 0}}, spatial.Vec2F{1, 1}
			if k < 9 {
				tri[k/3][k%3] = float32(bad)
			} else {
				p[k-9] = float32(bad)
			}
			if y, ok := Height(&tri, p[0], p[1]); ok {
				t.Errorf("%v at %v: got %v", tri, p, y)
			}
		}
	}
}
