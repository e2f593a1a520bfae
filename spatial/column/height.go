package column

import (
	"math"

	"plumbline/spatial"
)

// roundoff bounds the relative error of a few float64 operations, generously.
const roundoff = 0x1p-50

// Height returns the height of a triangle over the point x, z, and whether the point is under or over it at all.
//
// It is exact. Edges and vertices belong to the triangle, either side may be up, and the height is the true one
// rounded to the nearest float32, so neither result depends on the order of the corners. A triangle with no area
// when seen from above, such as a wall, covers no point. Neither does anything that is not finite.
func Height(t *spatial.Triangle, x, z float32) (y float32, ok bool) {
	px, pz := float64(x), float64(z)
	ax, az := float64(t[0][0])-px, float64(t[0][2])-pz
	bx, bz := float64(t[1][0])-px, float64(t[1][2])-pz
	cx, cz := float64(t[2][0])-px, float64(t[2][2])-pz

	// A corner's weight is the area that the point makes with the opposite edge. The point is inside when
	// no two weights differ in sign; float64 decides that unless a weight is within its own error of zero.
	al, ar := float64(bx*cz), float64(bz*cx)
	bl, br := float64(cx*az), float64(cz*ax)
	cl, cr := float64(ax*bz), float64(az*bx)
	a, b, c := al-ar, bl-br, cl-cr
	ea, eb, ec := float64(math.Abs(al+ar)*roundoff), float64(math.Abs(bl+br)*roundoff), float64(math.Abs(cl+cr)*roundoff)
	positive, negative := bit(a > ea)|bit(b > eb)|bit(c > ec), bit(a < -ea)|bit(b < -eb)|bit(c < -ec)
	if positive&negative != 0 {
		return 0, false
	}
	if bit(math.Abs(a) >= ea)&bit(math.Abs(b) >= eb)&bit(math.Abs(c) >= ec) == 0 {
		return exactHeight(t, x, z)
	}
	sum := a + b + c
	if sum-sum != 0 || sum == 0 {
		return 0, false
	}
	y0 := float64(t[0][1])
	up1, up2 := float64(t[1][1])-y0, float64(t[2][1])-y0
	rise := math.Abs(up1) + math.Abs(up2)
	if rise == 0 {
		return t[0][1] + 0, true // adding zero turns -0 into 0
	}
	inverse := 1 / sum
	h := y0 + float64((float64(b*up1)+float64(c*up2))*inverse)
	slack := float64(4*rise*(float64((ea+eb+ec)*math.Abs(inverse))+roundoff)) + float64(math.Abs(y0)*roundoff)
	if y = float32(h - slack); y == float32(h+slack) {
		return y + 0, true
	}
	return exactHeight(t, x, z)
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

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
	level := t[0][1] == t[1][1] && t[0][1] == t[2][1]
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

// upright reports whether a triangle has no area when seen from above, so that no point is over it.
func upright(t *spatial.Triangle) bool {
	ax, az := float64(t[0][0]), float64(t[0][2])
	l := float64((float64(t[1][0]) - ax) * (float64(t[2][2]) - az))
	r := float64((float64(t[1][2]) - az) * (float64(t[2][0]) - ax))
	if math.Abs(l-r) >= math.Abs(l+r)*roundoff {
		return l == r
	}
	if t[0].XZ() == t[1].XZ() || t[1].XZ() == t[2].XZ() {
		return true
	}
	var area expansion
	area.addArea(t[0], t[1], t[2])
	return area.n == 0
}

// blend interpolates the corners' colours at a point that the triangle covers.
func blend(t *spatial.Triangle, colors *[3]spatial.Color, x, z float32) (c spatial.Color) {
	var w [3]float64
	var size float64
	for i := range t {
		a, b := &t[(i+1)%3], &t[(i+2)%3]
		l := float64((float64(a[0]) - float64(x)) * (float64(b[2]) - float64(z)))
		r := float64((float64(a[2]) - float64(z)) * (float64(b[0]) - float64(x)))
		w[i] = math.Abs(l - r)
		size += math.Abs(l + r)
	}
	if w[0]+w[1]+w[2] <= size*0x1p-24 { // a sliver, whose weights were lost to cancellation
		for i := range t {
			var weight expansion
			weight.addArea(spatial.Vec3F{x, 0, z}, t[(i+1)%3], t[(i+2)%3])
			w[i] = math.Abs(weight.value())
		}
	}
	for i := range c {
		sum := float64(w[0]*float64(colors[0][i])) + float64(w[1]*float64(colors[1][i])) + float64(w[2]*float64(colors[2][i]))
		c[i] = uint16(sum/(w[0]+w[1]+w[2]) + 0.5)
	}
	return c
}
