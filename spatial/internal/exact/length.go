package exact

import "math"

// ScaledLength returns a power of two, and the length of v times it. The power is 1 unless v's own length would overflow
// or vanish. Unlike a unit vector, v times it is not rounded, so a ray along it is the same ray.
func ScaledLength[T float32 | float64, V ~[2]T | ~[3]T](v V) (scale, length float64) {
	x, y, z := float64(v[0]), float64(v[1]), 0.0
	if len(v) == 3 {
		z = float64(v[len(v)-1])
	}
	scale = 1
	if size := math.Abs(x) + math.Abs(y) + math.Abs(z); size > 0x1p300 {
		scale = 0x1p-600
	} else if size < 0x1p-300 {
		scale = 0x1p600
	}
	x, y, z = x*scale, y*scale, z*scale
	return scale, math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z))
}
