package render

import (
	"plumbline/internal/render/palette"
	"plumbline/spatial"
)

// Look says how surfaces are coloured.
type Look struct {
	Muted  bool    // drain the level's own colours, so that those of layers and marks stand out
	Haze   float64 // the depth at which surfaces have faded halfway into the background; 0 for none
	Sky    bool    // the background is an evening sky
	Layers []Layer // painted in order
}

// Layer colours surfaces by where they are.
type Layer struct {
	// Paint is called for every span of every surface in sight, on all cores at once. It must not keep the span.
	Paint func(*Span)
	// Merge says that Paint ignores Span.Triangle. A span may then run on over neighbouring triangles of
	// one part that face about the same way, which is much faster on dense meshes.
	Merge bool
	// Scenery says that the layer lies on scenery, and on nothing else. Other layers never do.
	Scenery bool
}

// worker is one core's scratch memory.
type worker struct {
	number    int
	span      Span
	rows      [2][]pixel
	positions []spatial.Vec3F
	gradients [256]gradient
	texels    []texel
	stamps    map[stampKey][]texel
}

// gradient is the lit colour across a triangle with vertex colours, as a linear function of world position.
type gradient struct {
	tag    int
	varies bool
	origin spatial.Vec3F
	color  spatial.Vec3F
	slopes [3]spatial.Vec3F // by channel
}

var sky = pack(palette.Background) | topByte

// Shade colours what was last rasterised, and keeps the result for [Renderer.Compose].
func (r *Renderer) Shade(look Look) {
	r.look = look
	r.shaded = resize(r.shaded, r.view.width*r.view.height)
	if r.quality.Occlusion && !r.occlusion.fresh {
		r.findOcclusion()
	}
	if r.quality.Resolution < 1 {
		r.sampled = resize(r.sampled, len(r.samples))
		r.inBands(r.raster.height, narrowBands, (*Renderer).shadeBand)
		r.inBands(r.view.height, narrowBands, (*Renderer).enlargeBand)
	} else {
		r.inBands(r.view.height, narrowBands, (*Renderer).shadeBand)
	}
	r.look, r.isShaded = Look{}, true
	r.paintCutEdge()
}

func (r *Renderer) shadeBand(w *worker, top, bottom int) {
	width := r.raster.width
	w.positions = resize(w.positions, width)
	w.rows = [2][]pixel{resize(w.rows[0], width), resize(w.rows[1], width)}
	w.span = Span{Worker: w.number, view: &r.raster, perPoint: float32(r.viewport.Scale * r.quality.Resolution)}
	clear(w.gradients[:])
	for y := top; y < bottom; y++ {
		switch {
		case r.quality.Resolution < 1:
			r.shadeRow(w, y, r.sampled[y*width:][:width])
			continue
		case r.quality.Resolution > 1:
			r.shadeRow(w, 2*y, w.rows[0])
			r.shadeRow(w, 2*y+1, w.rows[1])
			average(r.shadedRow(y), w.rows[0], w.rows[1])
		default:
			r.shadeRow(w, y, r.shadedRow(y))
		}
		r.occlude(y)
	}
}

func (r *Renderer) shadedRow(y int) []pixel { return r.shaded[y*r.view.width:][:r.view.width] }

func (r *Renderer) sampleRow(y int) []sample { return r.samples[y*r.raster.width:][:r.raster.width] }

// maxSpan keeps a span short enough for one footprint to serve all of it.
const maxSpan = 32

// shadeRow cuts a row into runs that a merging layer can take as one span, and colours each.
func (r *Renderer) shadeRow(w *worker, y int, out []pixel) {
	row, s := r.sampleRow(y), &w.span
	s.y = y
	base, end := 0, 0 // the ids of the current item
	located, background := false, r.background(y)
	layered, muted := false, false // the current item
	for x := 0; x < len(row); {
		if row[x] == 0 {
			for ; x < len(row) && row[x] == 0; x++ {
				out[x] = background
			}
			continue
		}
		id := row[x].id()
		if id < base || id >= end {
			s.Item = r.itemOf(id)
			s.Mesh, base, end = r.scene.Items[s.Item].Mesh, r.bases[s.Item], r.bases[s.Item+1]
			layered, muted = r.look.treats(s.Mesh)
		}
		s.Back = row[x]&backFace != 0
		n, blend := fillRun(out[x:], row[x:min(len(row), x+maxSpan)], s.Mesh.faces, base|row[x].tag()&backFace)
		run, colors := row[x:x+n], out[x:x+n]
		blended := blend != 0 && int(blend)+exponent(float32(r.raster.magnification(r.raster.depth(run[0].nearness())))) > 2*127
		if !located && (blended || s.Back || layered) {
			r.raster.locate(w.positions[x:], row[x:], x, y)
			located = true
		}
		if blended || s.Back {
			w.relight(run, colors, w.positions[x:x+n], base)
		}
		if muted {
			for i, c := range colors {
				colors[i] = c.muted()
			}
		}
		for _, layer := range r.look.Layers {
			if layer.Scenery != s.Mesh.scenery {
				continue
			}
			for from, to := 0, n; from < n; from = to {
				if !layer.Merge {
					to = from + sameTriangle(run[from:])
				}
				s.Triangle = int32(run[from].id() - base)
				f := &s.Mesh.faces[s.Triangle]
				s.Part, s.x, s.samples = f.part(), x+from, run[from:to]
				s.Normal[0], s.Normal[1], s.Normal[2] = float32(f.normal[0])*perNormal, float32(f.normal[1])*perNormal, float32(f.normal[2])*perNormal
				s.Pos, s.colors = w.positions[x+from:x+to], colors[from:to]
				layer.Paint(s)
			}
		}
		x += n
	}
	r.outline(y, out)
	if r.look.Haze > 0 && !r.raster.ortho {
		haze(out, row, r.look.Haze, background)
	}
}

// fillRun writes flat colours for as long as the samples stay in one group of faces and at about one depth.
// It returns how many it wrote, and the largest blend among them.
func fillRun(out []pixel, row []sample, faces []face, base int) (n int, blend uint8) {
	const reach = 1 << 50 // about a quarter of the nearness, either way
	group, low := faces[row[0].tag()-base].group, row[0]-reach
	out = out[:len(row)]
	for i, s := range row {
		t := s.tag() - base
		if uint(t) >= uint(len(faces)) || faces[t].group != group || s-low > 2*reach {
			return i, blend
		}
		out[i], blend = faces[t].color, uint8(max(uint32(blend), uint32(faces[t].blend)))
	}
	return len(row), blend
}

func sameTriangle(run []sample) int {
	n := 1
	for n < len(run) && run[n].tag() == run[0].tag() {
		n++
	}
	return n
}

// locate finds the world positions of a row's samples from column x on.
func (v *View) locate(out []spatial.Vec3F, row []sample, x, y int) {
	d, step := v.offset(float64(x)+0.5, float64(y)+0.5), v.right.Scale(1/v.fx)
	out = out[:len(row)]
	if v.ortho {
		o, f := v.eye.Add(d), v.forward
		for i, s := range row {
			z, k := v.back-s.nearness(), float64(i)
			out[i] = spatial.Vec3F{float32(o[0] + k*step[0] + z*f[0]), float32(o[1] + z*f[1]), float32(o[2] + k*step[2] + z*f[2])}
		}
		return
	}
	d = d.Add(v.forward)
	ex, ey, ez, dx, dy, dz, sx, sz := v.eye[0], v.eye[1], v.eye[2], d[0], d[1], d[2], step[0], step[2]
	for i, s := range row { // the camera never rolls, so the row is level
		z, p := 1/s.nearness(), &out[i]
		p[0], p[1], p[2] = float32(ex+dx*z), float32(ey+dy*z), float32(ez+dz*z)
		dx, dz = dx+sx, dz+sz
	}
}

// relight replaces flat colours where they will not do: on back faces, and between vertex colours.
func (w *worker) relight(run []sample, colors []pixel, positions []spatial.Vec3F, base int) {
	m := w.span.Mesh
	for i := 0; i < len(run); {
		t, end := run[i].id()-base, i+sameTriangle(run[i:])
		g := &w.gradients[run[i].id()%len(w.gradients)]
		if g.tag != run[i].tag() {
			g.set(m, t, run[i].tag())
		}
		relief := colors[i] & topByte
		if w.span.Back {
			_, relief = illuminate(m.faces[t].unit().Scale(-1))
		}
		// Exact colours at every eighth sample, and a mix of them between.
		from := g.at(&positions[i]) | relief
		for colors[i] = from; i+1 < end; {
			n := min(8, end-1-i)
			to := g.at(&positions[i+n]) | relief
			step, between := 256/pixel(n), colors[i:i+n]
			for k := range between {
				between[k] = from.mix(to, pixel(k)*step)
			}
			i, from = i+n, to
			colors[i] = to
		}
		i = end
	}
}

func (g *gradient) at(p *spatial.Vec3F) pixel {
	if !g.varies {
		return encode(g.color[0], g.color[1], g.color[2])
	}
	x, y, z, s := p[0]-g.origin[0], p[1]-g.origin[1], p[2]-g.origin[2], &g.slopes
	return encode(g.color[0]+s[0][0]*x+s[0][1]*y+s[0][2]*z, g.color[1]+s[1][0]*x+s[1][1]*y+s[1][2]*z, g.color[2]+s[2][0]*x+s[2][1]*y+s[2][2]*z)
}

func (g *gradient) set(m *Mesh, t, tag int) {
	f, tri := &m.faces[t], &m.triangles[t]
	normal := f.unit()
	if tag&backFace != 0 {
		normal = normal.Scale(-1)
	}
	light, _ := illuminate(normal)
	base, vertex := m.parts[f.part()].Color, [3]spatial.Color{spatial.White, spatial.White, spatial.White}
	if m.colors != nil {
		vertex = m.colors[t]
	}
	*g = gradient{tag: tag, varies: f.blend != 0, origin: tri[0], color: reflect(light, base, vertex[0])}
	if !g.varies {
		return
	}
	u, v, n := tri[1].Sub(tri[0]).D(), tri[2].Sub(tri[0]).D(), tri.Normal()
	n = n.Scale(1 / n.Dot(n))
	alongU, alongV := v.Cross(n).F(), n.Cross(u).F()
	du, dv := reflect(light, base, vertex[1]).Sub(g.color), reflect(light, base, vertex[2]).Sub(g.color)
	for i := range g.slopes {
		g.slopes[i] = alongU.Scale(du[i]).Add(alongV.Scale(dv[i]))
	}
}
