package column

import (
	"math"

	"plumbline/spatial"
	"plumbline/spatial/internal/exact"
)

// addArea adds twice the signed area of a triangle in XZ. Each product of two float32 is exact in float64.
func addArea(sum *exact.Sum, a, b, c spatial.Vec3F) {
	for range 3 {
		sum.Add(float64(float64(a[0]) * float64(b[2])))
		sum.Add(-float64(float64(a[2]) * float64(b[0])))
		a, b, c = b, c, a
	}
}

// exactHeight is Height with no rounding before the last.
func exactHeight(t *spatial.Triangle, x, z float32) (float32, bool) {
	p := spatial.Vec3F{x, 0, z}
	if !p.Finite() || !t[0].Finite() || !t[1].Finite() || !t[2].Finite() {
		return 0, false
	}
	var weight, moment, area exact.Sum
	var positive, negative bool
	level := t[0][1] == t[1][1] && t[1][1] == t[2][1]
	for i := range t {
		weight.Reset()
		addArea(&weight, p, t[(i+1)%3], t[(i+2)%3])
		w := weight.Value()
		positive, negative = positive || w > 0, negative || w < 0
		if !level {
			moment.AddScaled(&weight, float64(t[i][1]))
		}
	}
	if positive == negative {
		return 0, false
	}
	if level {
		return t[0][1] + 0, true
	}
	addArea(&area, t[0], t[1], t[2])
	h := moment.Value() / area.Value()
	slack := float64(math.Abs(h) * 64 * roundoff)
	below, above := float32(h-slack), float32(h+slack)
	if below == above {
		return below + 0, true
	}
	middle := (float64(below) + float64(above)) / 2
	moment.AddScaled(&area, -middle)
	switch over := moment.Value(); {
	case over == 0:
		return float32(middle) + 0, true
	case (over > 0) == positive:
		return above + 0, true
	}
	return below + 0, true
}
