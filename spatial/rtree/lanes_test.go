package rtree

import (
	"math"
	"math/rand/v2"
	"testing"

	"plumbline/spatial"
)

// Costs must be equal on every machine, so the vector code may not even differ where it would be harmless.
func TestVectorCodeEqualsPlainCode(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	value := func() float32 {
		if rng.IntN(3) > 0 {
			return float32(rng.IntN(5) - 2)
		}
		return float32(math.Ldexp(rng.Float64()-0.5, rng.IntN(270)-142))
	}
	for round := range 4000 {
		rows := make([]row[float32], 4+round%2*2)
		for r := range rows {
			for i := range Width {
				rows[r][i] = value()
			}
		}
		l := limits[float32]{value(), value(), value(), value(), value(), value()}
		if touching(rows, &l) != touchingPlain(rows, &l) || within(rows, &l) != withinPlain(rows, &l) {
			t.Fatalf("the box tests differ on %v against %v", rows, l)
		}
		p, limit := widen[float32]([3]float32(l[:3])), float64(value())
		var squares, plainSquares row[float64]
		if gaps(rows, &p, limit, &squares) != gapsPlain(rows, &p, limit, &plainSquares) || squares != plainSquares {
			t.Fatalf("the distances differ on %v from %v", rows, p)
		}
		plane := spatial.Plane{Normal: spatial.Vec3F(l[:3]), Offset: l[3]}
		if back := slots(round / 2 % 2); above(rows, &plane, back) != abovePlain(rows, &plane, back) {
			t.Fatalf("the plane tests differ on %v against %v", rows, plane)
		}
		var c cast[float32, [3]float32]
		c.aim((*[3]float32)(l[:3]), (*[3]float32)(l[3:]))
		var enter, plainEnter row[float32]
		if crossing(rows, &c.ray, 3, &enter) != crossingPlain(rows, &c.ray, 3, &plainEnter) || enter != plainEnter {
			t.Fatalf("the ray tests differ on %v along %v", rows, c.ray)
		}
	}
}
