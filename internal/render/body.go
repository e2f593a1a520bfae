package render

// visorRadius is the radius in pixels under which a body shows no heading.
const visorRadius = 2.5

// body shades a capsule from its outline alone: the distance from its axis gives the normal and the depth.
// A box too small to show its sides is the same with square corners.
func (c *canvas) body(top, bottom int) {
	s := c.sprite
	a, b, radius := &s.at[0], &s.at[1], s.size
	ux, uy := float32(b.x-a.x), float32(b.y-a.y)
	perLength, perRadius := 1/(ux*ux+uy*uy+1e-6), 1/radius
	bulge := c.view.step(a.z) * float64(radius)
	left, right := a.x, b.x
	if left > right {
		left, right = right, left
	}
	x0, x1 := roundWithin(left-float64(radius)-0.5, c.width), roundWithin(right+float64(radius)+0.5, c.width)
	outer, square, faces := (radius+0.5)*(radius+0.5), s.kind == boxMark, s.heading != [3]float32{}
	lift := float32(0)
	if ux*ux+uy*uy < 0.01 {
		lift = 1 // seen along its axis: the nearer end shows
	}
	for y := top; y < bottom; y++ {
		py := float32(float64(y) + 0.5 - a.y)
		for x := x0; x < x1; x++ {
			px := float32(float64(x) + 0.5 - a.x)
			along := (px*ux+py*uy)*perLength + lift
			t := unit(along)
			dx, dy := px-t*ux, py-t*uy
			d2 := dx*dx + dy*dy
			if square {
				d2 = max(dx*dx, dy*dy)
			}
			if d2 >= outer {
				continue
			}
			nx, ny := dx*perRadius, dy*perRadius
			nz := sqrt(unit(1 - d2*perRadius*perRadius))
			w := a.z + (b.z-a.z)*float64(t) + bulge*float64(nz)
			if c.behindBody((y-c.top)*c.width+x, w) {
				continue
			}
			inside := radius + 0.5 - sqrt(d2)
			light := unit(0.55+0.42*nz-0.16*nx-0.24*ny) * (0.55 + 0.45*unit(inside-0.6))
			color := c.color.dim(pixel(256 * light))
			if faces {
				color = color.mix(sky, pixel(225*s.visor(float32(float64(x)+0.5-b.x)*perRadius, float32(float64(y)+0.5-b.y)*perRadius)))
			}
			c.plotSolid(x, y, w, color, unit(inside))
		}
	}
}

// visor returns how much of a pixel the dark patch on a capsule's head covers. X and y are in radii from the head's
// centre. The patch is the front of a ball set into the head, so it shows from the side and from above.
func (s *sprite) visor(x, y float32) float32 {
	h := &s.heading
	x, y = x-0.68*h[0], y-0.68*h[1]+0.1
	size := 0.52 * unit(1+1.6*h[2]) // it shrinks as the body turns away
	return unit((size-sqrt(x*x+y*y*(1+h[2]*h[2])))*s.size+0.5) * unit(size*8)
}
