package spatial

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

type rationalVec [3]*big.Rat

func rationalOf(v Vec3F) (r rationalVec) {
	for i := range v {
		r[i] = new(big.Rat).SetFloat64(float64(v[i]))
	}
	return r
}

func (a rationalVec) minus(b rationalVec) (r rationalVec) {
	for i := range a {
		r[i] = new(big.Rat).Sub(a[i], b[i])
	}
	return r
}

func rationalTriple(a, b, c rationalVec) *big.Rat {
	sum := new(big.Rat)
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		m := new(big.Rat).Mul(a[j], b[k])
		m.Sub(m, new(big.Rat).Mul(a[k], b[j]))
		sum.Add(sum, m.Mul(m, c[i]))
	}
	return sum
}

// solveRay solves from + t·dir = a + u(b-a) + v(c-a) by Cramer's rule, with no rounding.
func solveRay(from, dir Vec3F, tri *Triangle) (distance float64, hit, onEdge bool) {
	a, d := rationalOf(tri[0]), rationalOf(dir)
	ab, ac, s := rationalOf(tri[1]).minus(a), rationalOf(tri[2]).minus(a), rationalOf(from).minus(a)
	det := rationalTriple(ab, ac, d)
	if det.Sign() == 0 {
		return 0, false, false
	}
	u, v := new(big.Rat).Quo(rationalTriple(s, ac, d), det), new(big.Rat).Quo(rationalTriple(ab, s, d), det)
	t := new(big.Rat).Quo(rationalTriple(ac, ab, s), det)
	least := min(u.Sign(), v.Sign(), big.NewRat(1, 1).Cmp(new(big.Rat).Add(u, v)))
	along, _ := t.Float64()
	return along * dir.D().Len(), least >= 0 && t.Sign() >= 0, least == 0
}

func TestRayTriangleEqualsExactArithmetic(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	hits, edges := 0, 0
	for round := range 6000 {
		scale, offset := float32(math.Ldexp(1, rng.IntN(120)-60)), []float32{0, 0, 10000}[rng.IntN(3)]
		point := func() (p Vec3F) {
			for i := range p {
				p[i] = float32(rng.IntN(9) - 4)
				if round%2 == 0 {
					p[i] = float32(rng.NormFloat64())
				}
				p[i] = (p[i] + offset) * scale
			}
			return p
		}
		tri, from := Triangle{point(), point(), point()}, point()
		switch rng.IntN(6) {
		case 0: // a sliver
			tri[2] = tri[0].Lerp(tri[1], 0.25)
		case 1: // a ray that grazes the plane
			from = tri[2].Lerp(tri[1], 3)
		case 2: // one that starts on the face
			from = tri.Center()
		case 3: // corners of very different sizes
			tri[2] = tri[2].Scale(0x1p-40)
		}
		i := rng.IntN(3)
		dir := []Vec3F{tri[i], tri[i].Lerp(tri[(i+1)%3], 0.5), tri.Center(), point()}[rng.IntN(4)].Sub(from)
		if rng.IntN(4) == 0 {
			dir[i] = math.Nextafter32(dir[i], point()[0])
		}
		want, wantHit, onEdge := solveRay(from, dir, &tri)
		ray := NewRay(from, dir)
		for _, order := range []Triangle{tri, {tri[1], tri[2], tri[0]}, {tri[2], tri[1], tri[0]}} {
			got, hit := ray.Triangle(&order)
			if hit != wantHit || hit && math.Abs(float64(got)-want) > want*0x1p-23+0x1p-149 {
				t.Fatalf("from %v along %v at %v: got %v, %v; want %v, %v", from, dir, order, got, hit, want, wantHit)
			}
		}
		if wantHit {
			hits++
			if onEdge {
				edges++
			}
		}
	}
	if hits < 1000 || edges < 300 {
		t.Errorf("only %d hits, %d of them on an edge: the test proves little", hits, edges)
	}
}

func TestRayWithNoDirectionHitsNothing(t *testing.T) {
	tri := Triangle{{-1, 0, -1}, {1, 0, -1}, {0, 0, 1}}
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, c := range [][2]Vec3F{{{}, {}}, {{0, nan, 0}, {0, -1, 0}}, {{0, 1, 0}, {0, -inf, 0}}} {
		ray := NewRay(c[0], c[1])
		_, onTriangle := ray.Triangle(&tri)
		if _, onBox := tri.Bounds().Ray(c[0], c[1]); onTriangle || onBox {
			t.Errorf("from %v along %v: triangle %v, box %v", c[0], c[1], onTriangle, onBox)
		}
	}
}

func TestRayBox(t *testing.T) {
	box := AABB2D{Vec2D{3, 4}, Vec2D{5, 6}}
	for _, c := range []struct {
		from, dir Vec2D
		want      float64 // negative for a miss
	}{
		{Vec2D{}, Vec2D{3, 4}, 5}, {Vec2D{}, Vec2D{0x3p900, 0x4p900}, 5}, {Vec2D{}, Vec2D{0x3p-900, 0x4p-900}, 5},
		{Vec2D{9, 6}, Vec2D{-2, 0}, 4}, {Vec2D{4, 5}, Vec2D{1, 1}, 0},
		{Vec2D{}, Vec2D{-3, -4}, -1}, {Vec2D{9, 7}, Vec2D{-2, 0}, -1},
	} {
		if got, hit := box.Ray(c.from, c.dir); hit != (c.want >= 0) || hit && got != c.want {
			t.Errorf("from %v along %v: got %v, %v; want %v", c.from, c.dir, got, hit, c.want)
		}
	}
}

func TestClosestPointOfATriangle(t *testing.T) {
	right, line := Triangle{{0, 0, 0}, {4, 0, 0}, {0, 0, 4}}, Triangle{{0, 0, 0}, {4, 0, 0}, {4, 0, 0}}
	for _, c := range []struct {
		tri  *Triangle
		p    Vec3F
		want Vec3D
	}{
		{&right, Vec3F{1, 5, 2}, Vec3D{1, 0, 2}}, {&right, Vec3F{1, -5, 2}, Vec3D{1, 0, 2}},
		{&right, Vec3F{4, 1, 4}, Vec3D{2, 0, 2}}, {&right, Vec3F{9, 1, -1}, Vec3D{4, 0, 0}},
		{&right, Vec3F{-3, 0, 1}, Vec3D{0, 0, 1}}, {&line, Vec3F{3, 2, 1}, Vec3D{3, 0, 0}},
	} {
		if got := c.tri.Closest(c.p); got != c.want {
			t.Errorf("the point of %v nearest to %v: got %v, want %v", *c.tri, c.p, got, c.want)
		}
	}
}
