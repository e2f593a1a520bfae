package render

import (
	"math"

	"plumbline/spatial"
)

// sample is the float64 bits of a nearness, with the low bits replaced by a triangle's id and a flag for its back.
// So the depth test is an integer maximum, which needs no branch and gives one result in any order. Zero is the sky.
type sample uint64

const (
	idBits       = 28
	maxTriangles = 1<<idBits - 1
	backFace     = 1 << idBits
	tagMask      = 2*backFace - 1
)

func (s sample) tag() int          { return int(s & tagMask) }
func (s sample) id() int           { return int(s & maxTriangles) }
func (s sample) nearness() float64 { return math.Float64frombits(uint64(s &^ tagMask)) }

func sampleAt(nearness float64) sample { return sample(math.Float64bits(nearness)) &^ tagMask }

// band is the rows of samples that one worker fills.
type band struct {
	samples            []sample
	width, top, bottom int
	vertices           [256]vertex // of the batch being drawn
}

func (r *Renderer) rasterizeBand(_ *worker, top, bottom int) {
	b := band{samples: r.samples, width: r.raster.width, top: top, bottom: bottom}
	clear(b.samples[top*b.width : bottom*b.width])
	for i := range r.culler.sorted {
		if c := &r.culler.sorted[i]; int(c.top) < bottom && int(c.bottom) > top && !b.hides(c) {
			r.drawCluster(&b, c)
		}
	}
}

// hides reports whether every sample that a cluster may cover holds something nearer.
func (b *band) hides(c *visible) bool {
	limit := sampleAt(float64(c.nearness)) | tagMask
	for y := max(b.top, int(c.top)); y < min(b.bottom, int(c.bottom)); y++ {
		for _, s := range b.samples[y*b.width:][c.left:c.right] {
			if s <= limit {
				return false
			}
		}
	}
	return true
}

func (item *Item) hides(t int32) bool {
	if len(item.Hidden) == 0 {
		return false
	}
	part := item.Mesh.faces[t].part()
	return part < len(item.Hidden) && item.Hidden[part]
}

func (r *Renderer) twoSided(m *Mesh, t int32) bool {
	return r.scene.BackFaces && !m.scenery || m.twoSided && m.parts[m.faces[t].part()].DoubleSided
}

func (r *Renderer) drawCluster(b *band, seen *visible) {
	item := &r.scene.Items[seen.item]
	m, v, base := item.Mesh, &r.raster, r.bases[seen.item]
	c := &m.clusters[seen.cluster]
	members := m.members(c)
	switch {
	case seen.clipped:
		for _, t := range members {
			if !item.hides(t) {
				r.drawClipped(b, &m.triangles[t], base+int(t), r.twoSided(m, t), r.cuts(m))
			}
		}
	case seen.speck:
		for i := 0; i < len(members); i += 5 {
			t := members[i]
			if n := &m.faces[t].normal; float64(n[0])*v.forward[0]+float64(n[1])*v.forward[1]+float64(n[2])*v.forward[2] < 0 && !item.hides(t) {
				b.splat(seen, base+int(t))
				break
			}
		}
	case seen.coarse:
		v.projectLattice(&c.bounds, &b.vertices)
		for _, s := range m.standIns[c.coarse:][:c.coarseCount] {
			if t := members[s.source]; !item.hides(t) {
				b.draw(&b.vertices[s.corners[0]], &b.vertices[s.corners[1]], &b.vertices[s.corners[2]], base+int(t), r.twoSided(m, t))
			}
		}
	default:
		vertices, corners := m.vertices[c.vertex:], m.corners[c.first:]
		for _, n := range c.vertexCounts {
			batch := members[:min(len(members), batchSize)]
			v.projectBatch(m.triangles, batch, vertices[:n], &b.vertices)
			for i, t := range batch {
				if k := &corners[i]; !item.hides(t) {
					b.draw(&b.vertices[k[0]], &b.vertices[k[1]], &b.vertices[k[2]], base+int(t), r.twoSided(m, t))
				}
			}
			members, corners, vertices = members[len(batch):], corners[len(batch):], vertices[n:]
		}
	}
}

// splat draws a cluster as a rectangle that is shaded like one of its triangles.
func (b *band) splat(c *visible, id int) {
	s := sampleAt(float64(c.middle)) | sample(id)
	for y := max(b.top, int(c.top)); y < min(b.bottom, int(c.bottom)); y++ {
		row := b.samples[y*b.width:][c.left:c.right]
		for x := range row {
			row[x] = max(row[x], s)
		}
	}
}

// vertex is a point in the picture, moved half a sample right and down so that truncating a coordinate gives the
// first sample whose centre lies beyond it.
type vertex struct {
	x, y, w float64
	row     int
}

func toVertex(p point) vertex { return vertex{p.x + 0.5, p.y + 0.5, p.z, int(p.y + 0.5)} }

// projectBatch is flatten after place, for each vertex of a batch.
func (v *View) projectBatch(triangles []spatial.Triangle, batch []int32, vertices []uint8, out *[256]vertex) {
	// A loop that does nothing but load has many cache misses in flight at once.
	for i, at := range vertices {
		p, to := &triangles[batch[at>>2]][at&3], &out[uint8(i)]
		to.x, to.y, to.w = float64(p[0]), float64(p[1]), float64(p[2])
	}
	m := &v.rows
	for i := range vertices {
		p := &out[uint8(i)]
		x, y, z := p.x, p.y, p.w
		*p = toVertex(v.flatten(point{
			m[0][0]*x + m[0][1]*y + (m[0][2]*z + m[0][3]),
			m[1][0]*x + m[1][1]*y + (m[1][2]*z + m[1][3]),
			m[2][0]*x + m[2][1]*y + (m[2][2]*z + m[2][3]),
		}))
	}
}

// projectLattice projects the 27 points that the corners of stand-ins lie on.
func (v *View) projectLattice(box *spatial.AABB3F, out *[256]vertex) {
	step := func(i int) point {
		half := float64(box.Max[i]-box.Min[i]) / 2
		return point{v.rows[0][i] * half, v.rows[1][i] * half, v.rows[2][i] * half}
	}
	sx, sy, sz := step(0), step(1), step(2)
	for x, px := 0, v.place(box.Min); x < 3; x, px = x+1, px.add(sx) {
		for y, py := 0, px; y < 3; y, py = y+1, py.add(sy) {
			for z, p := 0, py; z < 3; z, p = z+1, p.add(sz) {
				out[9*x+3*y+z] = toVertex(v.flatten(p))
			}
		}
	}
}

func (r *Renderer) drawClipped(b *band, t *spatial.Triangle, id int, twoSided, isCut bool) {
	var p polygon
	p.set(&r.raster, t)
	if isCut {
		cut := float64(r.scene.CutHeight)
		p.clip(&[5]float64{cut - float64(t[0][1]), cut - float64(t[1][1]), cut - float64(t[2][1])})
	}
	p.flatten(&r.raster)
	for i := range p.n {
		if b.vertices[i] = toVertex(p.at[i]); i >= 2 {
			b.draw(&b.vertices[0], &b.vertices[i-1], &b.vertices[i], id, twoSided)
		}
	}
}

// polygon is what two planes leave of a triangle.
type polygon struct {
	at [6]point
	n  int
}

func (p *polygon) set(v *View, t *spatial.Triangle) {
	p.at[0], p.at[1], p.at[2], p.n = v.place(t[0]), v.place(t[1]), v.place(t[2]), 3
}

// clip keeps the part where a function, given at the corners, is not negative.
func (p *polygon) clip(inside *[5]float64) {
	var out polygon
	for i := range p.n {
		a, b := i, (i+1)%p.n
		if inside[a] >= 0 {
			out.at[out.n] = p.at[a]
			out.n++
		} else {
			a, b = b, a // always from the inside, so that a shared edge is cut at one point
		}
		if inside[a] >= 0 && inside[b] < 0 {
			out.at[out.n] = p.at[a].lerp(p.at[b], inside[a]/(inside[a]-inside[b]))
			out.n++
		}
	}
	*p = out
}

// flatten clips the polygon to the near plane and moves it into the picture.
func (p *polygon) flatten(v *View) {
	var inside [5]float64
	whole := true
	for i := range p.n {
		inside[i] = p.at[i].z - v.near
		whole = whole && inside[i] >= 0
	}
	if !whole {
		p.clip(&inside)
	}
	for i := range p.n {
		p.at[i] = v.flatten(p.at[i])
	}
}

// draw fills a triangle row by row. Each edge is evaluated from its upper end, whichever triangle it belongs to.
func (b *band) draw(p, q, r *vertex, id int, twoSided bool) {
	top, bottom := max(min(p.row, q.row, r.row), b.top), min(max(p.row, q.row, r.row), b.bottom)
	if top >= bottom {
		return
	}
	ux, uy, vx, vy := q.x-p.x, q.y-p.y, r.x-p.x, r.y-p.y
	area := ux*vy - vx*uy
	if !(area < 0) {
		if !twoSided || !(area > 0) {
			return
		}
		id |= backFace
	}
	k := 1 / area
	uw, vw := (q.w-p.w)*k, (r.w-p.w)*k
	dx, dy := uw*vy-vw*uy, vw*ux-uw*vx
	origin := p.w + (1-p.x)*dx + (float64(top+1)-p.y)*dy

	if p.row > q.row {
		p, q = q, p
	}
	if q.row > r.row {
		q, r = r, q
	}
	if p.row > q.row {
		p, q = q, p
	}
	long, centre := (r.x-p.x)/(r.y-p.y), float64(top+1)
	xa, row := p.x+(centre-p.y)*long, top*b.width
	for y, end := top, min(q.row, bottom); y < bottom; p, q, end = q, r, bottom {
		if y >= end {
			continue
		}
		short := (q.x - p.x) / (q.y - p.y)
		xb := p.x + (float64(y+1)-p.y)*short
		for ; y < end; y++ {
			x0, x1 := int(xa), int(xb)
			x0, x1 = max(min(x0, x1), 0), min(max(x0, x1), b.width)
			if x0 < x1 {
				w, span := origin+float64(x0)*dx, b.samples[row+x0:row+x1]
				for i := range span {
					span[i] = sample(max(int64(span[i]), int64(sampleAt(w))|int64(id)))
					w += dx
				}
			}
			xa, xb, origin, row = xa+long, xb+short, origin+dy, row+b.width
		}
	}
}
