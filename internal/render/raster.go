package render

import (
	"math"
	"math/bits"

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
}

func (r *Renderer) rasterizeBand(_ *worker, top, bottom int) {
	b := band{r.samples, r.raster.width, top, bottom}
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

func (r *Renderer) drawCluster(b *band, seen *visible) {
	item := &r.scene.Items[seen.item]
	m, v, base := item.Mesh, &r.raster, r.bases[seen.item]
	c := &m.clusters[seen.cluster]
	members := m.members(c)
	twoSided := func(t int32) bool { return r.scene.BackFaces || m.twoSided && m.parts[m.faces[t].part()].DoubleSided }
	switch {
	case seen.clipped:
		for _, t := range members {
			if !item.hides(t) {
				r.drawClipped(b, &m.triangles[t], base+int(t), twoSided(t))
			}
		}
	case seen.coarse:
		var lattice [27]point
		var known uint32
		for _, s := range m.standIns[c.coarse:][:c.coarseCount] {
			for _, i := range s.corners {
				if known>>i&1 == 0 {
					known |= 1 << i
					lattice[i] = v.flatten(v.place(c.latticePoint(i)))
				}
			}
			if t := members[s.source]; !item.hides(t) {
				b.draw(&lattice[s.corners[0]], &lattice[s.corners[1]], &lattice[s.corners[2]], base+int(t), twoSided(t))
			}
		}
	default:
		// Projecting in a loop of its own keeps the processor busy: it has no branch to mispredict.
		var corners [clusterSize][3]point
		v.projectAll(m.triangles, members, &corners)
		for i, t := range members {
			if p := &corners[i]; !item.hides(t) {
				b.draw(&p[0], &p[1], &p[2], base+int(t), twoSided(t))
			}
		}
	}
}

// projectAll is flatten after place, for each corner of each member.
func (v *View) projectAll(triangles []spatial.Triangle, members []int32, out *[clusterSize][3]point) {
	m := &v.rows
	for i, t := range members {
		from, to := &triangles[t], &out[i]
		for k := range from {
			x, y, z := float64(from[k][0]), float64(from[k][1]), float64(from[k][2])
			to[k] = v.flatten(point{
				m[0][0]*x + m[0][1]*y + (m[0][2]*z + m[0][3]),
				m[1][0]*x + m[1][1]*y + (m[1][2]*z + m[1][3]),
				m[2][0]*x + m[2][1]*y + (m[2][2]*z + m[2][3]),
			})
		}
	}
}

func (r *Renderer) drawClipped(b *band, t *spatial.Triangle, id int, twoSided bool) {
	var p polygon
	p.set(&r.raster, t)
	if r.scene.Cut {
		cut := float64(r.scene.CutHeight)
		p.clip(&[5]float64{cut - float64(t[0][1]), cut - float64(t[1][1]), cut - float64(t[2][1])})
	}
	p.flatten(&r.raster)
	for i := 2; i < p.n; i++ {
		b.draw(&p.at[0], &p.at[i-1], &p.at[i], id, twoSided)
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
func (b *band) draw(p, q, r *point, id int, twoSided bool) {
	area := (q.x-p.x)*(r.y-p.y) - (r.x-p.x)*(q.y-p.y)
	if !(area < 0) {
		if !twoSided || !(area > 0) {
			return
		}
		id |= backFace
	}
	yp, yq, yr := int(p.y+0.5), int(q.y+0.5), int(r.y+0.5)
	top, bottom := max(min(yp, yq, yr), b.top), min(max(yp, yq, yr), b.bottom)
	if top >= bottom {
		return
	}
	k := 1 / area
	dx := ((q.z-p.z)*(r.y-p.y) - (r.z-p.z)*(q.y-p.y)) * k
	dy := ((r.z-p.z)*(q.x-p.x) - (q.z-p.z)*(r.x-p.x)) * k

	// Sort the corners by row without branching: the row is above two bits that name the corner.
	corners := [4]*point{p, q, r, r}
	kp, kq, kr := yp<<2, yq<<2|1, yr<<2|2
	first, last := min(kp, kq, kr), max(kp, kq, kr)
	middle := kp ^ kq ^ kr ^ first ^ last
	p, q, r = corners[first&3], corners[middle&3], corners[last&3]
	middle >>= 2

	long := (r.x - p.x) / (r.y - p.y)
	short := [2]struct{ x, y, slope float64 }{{p.x + 0.5, p.y, (q.x - p.x) / (q.y - p.y)}, {q.x + 0.5, q.y, (r.x - q.x) / (r.y - q.y)}}
	origin, tag, width := p.z+(0.5-p.x)*dx, sample(id), b.width
	centre := float64(top) + 0.5
	for y := top; y < bottom; y++ {
		e := &short[uint(middle-1-y)>>(bits.UintSize-1)]
		down := centre - p.y
		x0, x1 := int(short[0].x+down*long), int(e.x+(centre-e.y)*e.slope)
		centre++
		x0, x1 = max(min(x0, x1), 0), min(max(x0, x1), width)
		w := origin + down*dy + float64(x0)*dx
		for at := y*width + x0; x0 < x1; x0, at = x0+1, at+1 {
			b.samples[at] = sample(max(int64(b.samples[at]), int64(sampleAt(w)|tag)))
			w += dx
		}
	}
}
