package spatial

import "math"

// Ray is a half-line, ready to be tested against triangles.
type Ray struct {
	from, dir Vec3D // both hold float32 values, which the exact arithmetic relies on
	length    float64
	extent    float64 // the sum of dir's magnitudes
}

// NewRay returns the ray from a point along dir, which may have any length.
// If dir is zero, or either is not finite, the ray hits nothing.
func NewRay(from, dir Vec3F) Ray {
	if !from.Finite() || !dir.Finite() {
		return Ray{}
	}
	d := dir.D()
	return Ray{from.D(), d, math.Sqrt(d.Dot(d)), taxicab(d[0], d[1], d[2])}
}

func taxicab(x, y, z float64) float64 { return math.Abs(x) + math.Abs(y) + math.Abs(z) }

// Triangle returns the distance at which the ray meets either side of t.
//
// Whether it does is decided exactly, so a mesh is watertight: edges, corners and the ray's own start all count.
// A ray in the triangle's plane misses, as does any ray at a triangle with no area. The distance is within one
// float32 step of the true one, however shallow the angle.
func (r *Ray) Triangle(t *Triangle) (distance float32, hit bool) {
	ax, ay, az := float64(t[0][0])-r.from[0], float64(t[0][1])-r.from[1], float64(t[0][2])-r.from[2]
	bx, by, bz := float64(t[1][0])-r.from[0], float64(t[1][1])-r.from[1], float64(t[1][2])-r.from[2]
	cx, cy, cz := float64(t[2][0])-r.from[0], float64(t[2][1])-r.from[1], float64(t[2][2])-r.from[2]
	dx, dy, dz := r.dir[0], r.dir[1], r.dir[2]

	// The line passes through the triangle if it passes no two edges on opposite sides.
	px, py, pz := minor(dy, cz, dz, cy), minor(dz, cx, dx, cz), minor(dx, cy, dy, cx)
	qx, qy, qz := minor(ay, bz, az, by), minor(az, bx, ax, bz), minor(ax, by, ay, bx)
	u := -(float64(px*bx) + float64(py*by) + float64(pz*bz))
	v := float64(px*ax) + float64(py*ay) + float64(pz*az)
	w := float64(qx*dx) + float64(qy*dy) + float64(qz*dz)
	a, b, c := taxicab(ax, ay, az), taxicab(bx, by, bz), taxicab(cx, cy, cz)
	doubt := (float64(a*b) + float64((a+b)*c)) * r.extent * rounding
	if (u > doubt || v > doubt || w > doubt) && (u < -doubt || v < -doubt || w < -doubt) {
		return 0, false
	}
	approach, volume := u+v+w, float64(qx*cx)+float64(qy*cy)+float64(qz*cz)
	if math.Abs(u) <= doubt {
		u = r.side(t[1], t[2])
	}
	if math.Abs(v) <= doubt {
		v = r.side(t[2], t[0])
	}
	if math.Abs(w) <= doubt {
		w = r.side(t[0], t[1])
	}
	if (u > 0 || v > 0 || w > 0) == (u < 0 || v < 0 || w < 0) {
		return 0, false
	}
	if math.Abs(approach) <= doubt*margin {
		approach = r.approach(t)
	}
	if math.Abs(volume) <= a*b*c*(rounding*margin) {
		volume = r.volume(t)
	}
	along := volume / approach
	if !(along >= 0) {
		return 0, false
	}
	return float32(math.Abs(along) * r.length), true
}

const (
	rounding = 0x1p-49 // bounds a triple product's error, as a share of the product of its vectors' taxicab lengths
	margin   = 0x1p27  // how far a value must be above its error to be good for a float32 distance
)

func minor(a, b, c, d float64) float64 { return float64(a*b) - float64(c*d) }

// side returns (a-from)×(b-from)·dir with its exact sign.
func (r *Ray) side(a, b Vec3F) float64 { return r.approach(&Triangle{r.from.F(), a, b}) }

// approach returns the triangle's normal·dir with its exact sign.
func (r *Ray) approach(t *Triangle) float64 {
	var sum exactSum
	for i := range t {
		sum.addTriple(t[i].D(), t[(i+1)%3].D(), r.dir)
	}
	return sum.value()
}

// volume returns the triangle's normal·(corner-from) with its exact sign.
func (r *Ray) volume(t *Triangle) float64 {
	var sum exactSum
	sum.addTriple(t[0].D(), t[1].D(), t[2].D())
	for i := range t {
		sum.addTriple(t[(i+1)%3].D(), t[i].D(), r.from)
	}
	return sum.value()
}

// exactSum is a sum that never rounds: its parts share no bits, and grow in magnitude.
type exactSum struct {
	parts [48]float64 // four triple products of twelve terms
	n     int
}

// addTriple adds a×b·c for vectors of float32 values. Two such values multiply exactly in float64, and a fused
// multiply-add recovers what the third factor rounds away.
func (s *exactSum) addTriple(a, b, c Vec3D) {
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		for _, pair := range [2]float64{a[j] * b[k], -a[k] * b[j]} {
			product := float64(pair * c[i])
			s.add(math.FMA(pair, c[i], -product))
			s.add(product)
		}
	}
}

func (s *exactSum) add(x float64) {
	if x == 0 {
		return
	}
	kept := 0
	for _, part := range s.parts[:s.n] {
		sum := x + part
		taken := sum - x
		if lost := (x - (sum - taken)) + (part - taken); lost != 0 {
			s.parts[kept] = lost
			kept++
		}
		x = sum
	}
	s.parts[kept] = x
	s.n = kept + int(min(math.Float64bits(x)<<1, 1))
}

func (s *exactSum) value() (sum float64) {
	for _, part := range s.parts[:s.n] {
		sum += part
	}
	return sum
}

// Ray returns the distance at which a ray enters the box, which is zero if it starts inside. Dir may have any length
// but zero. A ray along a face hits.
func (b Box[T, V]) Ray(from, dir V) (distance T, hit bool) {
	var start, d Vec3D
	for i := range len(dir) {
		start[i], d[i] = float64(from[i]), float64(dir[i])
	}
	d, length := d.Direction()
	near, far := 0.0, math.Inf(1)
	for i := range len(dir) {
		lo, hi := float64(b.Min[i])-start[i], float64(b.Max[i])-start[i]
		switch {
		case d[i] > 0:
			near, far = max(near, lo/d[i]), min(far, hi/d[i])
		case d[i] < 0:
			near, far = max(near, hi/d[i]), min(far, lo/d[i])
		case lo > 0 || hi < 0:
			return 0, false
		}
	}
	if near <= far && length > 0 && start.Finite() && d.Finite() {
		return T(near * length), true
	}
	return 0, false
}
