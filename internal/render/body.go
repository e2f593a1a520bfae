package render

// visorRadius is the radius in pixels under which a body shows no heading.
const visorRadius = 2.8

// form is a body's outline in pixels: all within a radius of the line from zero to x, y.
// The distance from that line gives a normal and a depth, so a body needs no triangles.
type form struct {
	x, y, radius float32
	square       bool // a box too small to show its sides
}

// texel is one pixel of a body.
type texel struct {
	x, y            int16   // from the pixel that holds the start of its line
	light, coverage uint16  // in 256ths
	along, bulge    float32 // where on the line it is, and how many pixels in front of it
}

// stampKey names the texels of a small body: its line in pixels, and its radius and place within a pixel in halves.
type stampKey struct {
	x, y                     int16
	radius, offsetX, offsetY int8
	square                   bool
}

// Bodies up to this size in pixels share stamps, of which a worker keeps so many.
const stampRadius, stampLength, maxStamps = 6, 30, 4096

func (c *canvas) body(top, bottom int) {
	s := c.sprite
	a, b := &s.at[0], &s.at[1]
	f := form{float32(b.x - a.x), float32(b.y - a.y), s.size, s.kind == boxMark}
	if f.radius <= stampRadius && f.x*f.x+f.y*f.y <= stampLength*stampLength {
		const shift = 256 // makes truncating round down
		halfX, halfY := int(2*a.x+shift+0.5)-shift, int(2*a.y+shift+0.5)-shift
		key := stampKey{
			x: int16(int(f.x+shift+0.5) - shift), y: int16(int(f.y+shift+0.5) - shift), radius: int8(2*f.radius + 0.5),
			offsetX: int8(halfX & 1), offsetY: int8(halfY & 1), square: f.square,
		}
		c.texels(c.worker.stamp(key), halfX>>1, halfY>>1)
		return
	}
	left := roundWithin(a.x+float64(min(f.x, 0)-f.radius)-0.5, c.width)
	right := roundWithin(a.x+float64(max(f.x, 0)+f.radius)+0.5, c.width)
	for y := top; y < bottom; y++ {
		c.worker.texels = f.appendRow(c.worker.texels[:0], left, right, 0, float32(a.x), float32(a.y)-float32(y))
		c.texels(c.worker.texels, 0, y)
	}
}

func (w *worker) stamp(key stampKey) []texel {
	texels, known := w.stamps[key]
	if known {
		return texels
	}
	if w.stamps == nil || len(w.stamps) >= maxStamps {
		w.stamps = map[stampKey][]texel{}
	}
	f, pad := form{float32(key.x), float32(key.y), float32(key.radius) / 2, key.square}, int(key.radius)/2+2
	for y := min(0, int(key.y)) - pad; y < max(0, int(key.y))+pad; y++ {
		texels = f.appendRow(texels, min(0, int(key.x))-pad, max(0, int(key.x))+pad, y, float32(key.offsetX)/2, float32(key.offsetY)/2)
	}
	w.stamps[key] = texels
	return texels
}

// appendRow appends the texels of row y, for a form whose line starts at fromX, fromY.
func (f form) appendRow(out []texel, left, right, y int, fromX, fromY float32) []texel {
	length, py := f.x*f.x+f.y*f.y, float32(y)+0.5-fromY
	for x := left; x < right; x++ {
		px, along := float32(x)+0.5-fromX, float32(1) // seen along its line, the upper end shows
		if length > 0.01 {
			along = unit((px*f.x + py*f.y) / length)
		}
		dx, dy := px-along*f.x, py-along*f.y
		d := sqrt(dx*dx + dy*dy)
		if f.square {
			d = max(abs(dx), abs(dy))
		}
		if inside := f.radius + 0.5 - d; inside > 0.1 {
			nx, ny, nz := dx/f.radius, dy/f.radius, sqrt(unit(1-d*d/(f.radius*f.radius)))
			light := unit(0.58+0.42*nz-0.16*nx-0.24*ny) * (0.55 + 0.45*unit(inside-0.6))
			out = append(out, texel{int16(x), int16(y), uint16(256 * light), uint16(256 * unit(inside)), along, nz * f.radius})
		}
	}
	return out
}

// texels paints those of a body's texels that lie in the band.
func (c *canvas) texels(texels []texel, fromX, fromY int) {
	s := c.sprite
	w0, dw, step := s.at[0].z, s.at[1].z-s.at[0].z, c.view.step(s.at[0].z)
	faces, width, cover := s.heading != [3]float32{}, c.width, c.cover
	for i := range texels {
		t := &texels[i]
		x, y := fromX+int(t.x), fromY+int(t.y)
		at, w := (y-c.top)*width+x, w0+dw*float64(t.along)+step*float64(t.bulge)
		if uint(x) >= uint(width) || uint(at) >= uint(len(cover)) || w > 0 && float32(w) < cover[at].nearness {
			continue
		}
		color := c.color.dim(pixel(t.light))
		if faces {
			color = color.mix(sky, pixel(225*s.visor(float32(float64(x)+0.5-s.at[1].x)/s.size, float32(float64(y)+0.5-s.at[1].y)/s.size)))
		}
		c.plotSolid(x, y, w, color, pixel(t.coverage))
	}
}

// visor returns how much of a pixel the dark patch on a capsule's head covers. X and y are in radii from the head's
// centre. The patch is the front of a ball set into the head, so it shows from the side and from above.
func (s *sprite) visor(x, y float32) float32 {
	h := &s.heading
	x, y = x-0.68*h[0], y-0.68*h[1]+0.1
	size := 0.6 * unit(1+1.6*h[2]) // it shrinks as the body turns away
	return unit((size-sqrt(x*x+y*y*(1+2.5*h[2]*h[2])))*s.size+0.5) * unit(size*8)
}
