package column

import (
	"math"

	"plumbline/spatial"
)

// expansion is an exact sum of float64 terms that do not overlap, smallest first (Shewchuk, 1997).
type expansion struct {
	n     int
	terms [48]float64 // the longest sum here has this many addends
}

func (e *expansion) add(v float64) {
	n := 0
	for _, term := range e.terms[:e.n] {
		sum := v + term
		part := sum - v
		if lost := (v - (sum - part)) + (term - part); lost != 0 {
			e.terms[n] = lost
			n++
		}
		v = sum
	}
	if v != 0 {
		e.terms[n] = v
		n++
	}
	e.n = n
}

// addScaled adds f times s.
func (e *expansion) addScaled(f *expansion, s float64) {
	for _, term := range f.terms[:f.n] {
		product := float64(term * s)
		e.add(math.FMA(term, s, -product))
		e.add(product)
	}
}

// addArea adds twice the signed area of a triangle in XZ. Each product of two float32 is exact in float64.
func (e *expansion) addArea(a, b, c spatial.Vec3F) {
	for range 3 {
		e.add(float64(float64(a[0]) * float64(b[2])))
		e.add(-float64(float64(a[2]) * float64(b[0])))
		a, b, c = b, c, a
	}
}

// value rounds the sum, keeping its sign.
func (e *expansion) value() (v float64) {
	for i := e.n - 1; i >= 0; i-- { // largest first: partial sums are exact for as long as they cancel
		v += e.terms[i]
	}
	return v
}

// exactHeight is Height with no rounding before the last.
func exactHeight(t *spatial.Triangle, x, z float32) (float32, bool) {
	p := spatial.Vec3F{x, 0, z}
	if !p.Finite() || !t[0].Finite() || !t[1].Finite() || !t[2].Finite() {
		return 0, false
	}
	var weight, moment, area expansion
	var positive, negative bool
	level := t[0][1] == t[1][1] && t[1][1] == t[2][1]
	for i := range t {
		weight.n = 0
		weight.addArea(p, t[(i+1)%3], t[(i+2)%3])
		w := weight.value()
		positive, negative = positive || w > 0, negative || w < 0
		if !level {
			moment.addScaled(&weight, float64(t[i][1]))
		}
	}
	if positive == negative {
		return 0, false
	}
	if level {
		return t[0][1] + 0, true
	}
	area.addArea(t[0], t[1], t[2])
	h := moment.value() / area.value()
	slack := float64(math.Abs(h) * 64 * roundoff)
	below, above := float32(h-slack), float32(h+slack)
	if below == above {
		return below + 0, true
	}
	middle := (float64(below) + float64(above)) / 2
	moment.addScaled(&area, -middle)
	switch over := moment.value(); {
	case over == 0:
		return float32(middle) + 0, true
	case (over > 0) == positive:
		return above + 0, true
	}
	return below + 0, true
}
