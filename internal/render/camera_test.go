package render

import (
	"math"
	"testing"

	"plumbline/spatial"
)

func cameras() []Camera {
	near := LookAt(spatial.Vec3D{4, 6, 9}, spatial.Vec3D{1, 0, -2})
	far := near.WithTarget(spatial.Vec3D{1e4, 50, -1e4})
	flat := near
	flat.Ortho = true
	return []Camera{near, far, flat, far.Top()}
}

func wantPixel(t *testing.T, what string, c Camera, p spatial.Vec3D, wantX, wantY float64) {
	t.Helper()
	v := c.View(800, 600)
	if x, y, ok := v.Project(p); !ok || math.Hypot(x-wantX, y-wantY) > 1e-5 {
		t.Errorf("%s: at %v, %v (%v), want %v, %v; camera %+v", what, x, y, ok, wantX, wantY, c)
	}
}

func TestMotionsKeepTheirPointInPlace(t *testing.T) {
	for _, c := range cameras() {
		v := c.View(800, 600)
		origin, direction := v.Ray(120, 450)
		p := origin.Add(direction.Scale(7))
		wantPixel(t, "ray", c, p, 120, 450)
		wantPixel(t, "zoom in", c.Zoom(p, 0.3), p, 120, 450)
		wantPixel(t, "zoom out", c.Zoom(p, 5), p, 120, 450)
		wantPixel(t, "focus", c.Focus(p), p, 120, 450)
		wantPixel(t, "orbit", c.Orbit(2, -9), c.Target(), 400, 300)
		wantPixel(t, "pan", c.Pan(30, -20, 600), c.Target(), 430, 280)
		wantPixel(t, "top", c.Top(), c.Target(), 400, 300)
		wantPixel(t, "fly", c.Fly(spatial.Vec3D{0, 0, 2}), c.Target(), 400, 300)
		if got := c.Fly(spatial.Vec3D{0, 3, 0}).Turn(1, 1).Eye.Sub(c.Eye); got.Sub(spatial.Vec3D{0, 3, 0}).Len() > 1e-9 {
			t.Errorf("rising and turning moved the eye by %v", got)
		}
	}
}

func TestTopViewHasXRightAndZDown(t *testing.T) {
	c := cameras()[0].Top()
	v := c.View(800, 600)
	size := v.PixelSize(c.Target())
	wantPixel(t, "top", c, c.Target().Add(spatial.Vec3D{10 * size, 500, 20 * size}), 410, 320)
}

func TestZoomStops(t *testing.T) {
	for _, factor := range []float64{0.1, 10} {
		c := cameras()[1]
		for range 500 {
			c = c.Zoom(c.Target(), factor)
		}
		if !(c.Distance > 1e-3 && c.Distance < 2e9) {
			t.Errorf("zooming by %v ended at distance %v", factor, c.Distance)
		}
	}
}

func TestFrameFitsABox(t *testing.T) {
	box := spatial.AABB3F{Min: spatial.Vec3F{-3000, 0, 10}, Max: spatial.Vec3F{3768, 400, 900}}
	for _, c := range cameras() {
		v, reach := c.Frame(box, 800.0/600).View(800, 600), 0.0
		for i := range 8 {
			x, y, ok := v.Project(corner(box, i).D())
			if !ok {
				t.Fatalf("corner %d is behind %+v", i, c)
			}
			reach = max(reach, math.Abs(x-400)/400, math.Abs(y-300)/300)
		}
		if reach < 0.75 || reach > 1 {
			t.Errorf("the box reaches %.2f of the way to the edge", reach)
		}
		if c.Frame(spatial.NoBounds(), 1) != c {
			t.Error("an empty box moved the camera")
		}
	}
}

func TestFrustumMatchesThePicture(t *testing.T) {
	for _, c := range cameras() {
		v := c.View(800, 600)
		f := v.Frustum(100)
		for _, q := range []struct {
			x, y, distance float64
			inside         bool
		}{
			{2, 2, 20, true}, {798, 598, 20, true}, {400, 300, 101, false},
			{-2, 300, 20, false}, {802, 300, 20, false}, {400, -2, 20, false}, {400, 602, 20, false},
			{400, 300, -1, c.Ortho},
		} {
			origin, direction := v.Ray(q.x, q.y)
			p := origin.Add(direction.Scale(q.distance)).F()
			if f.Touches(spatial.AABB3F{Min: p, Max: p}) != q.inside {
				t.Errorf("%+v with %+v", q, c)
			}
		}
	}
}

func TestOverviewFillsThePictureWithTheDetail(t *testing.T) {
	town := hills(40, 40)
	for name, triangles := range map[string][]spatial.Triangle{"alone": town, "on a vast plane": append(slab(-2e3, -2e3, 2e3, 2e3, -5), town...)} {
		v, seen := NewMesh(triangles, nil, nil).Overview(800.0/600, NoCut).View(800, 600), spatial.NoBounds()
		for _, triangle := range town {
			x, y, _ := v.Project(triangle[0].D())
			seen = seen.Extend(spatial.Vec3F{float32(x), float32(y)})
		}
		if seen.Min[0] < 0 || seen.Max[0] > 800 || seen.Size()[0] < 650 || seen.Center().Sub(spatial.Vec3F{400, 300}).Len() > 25 {
			t.Errorf("%s: the town covers %v", name, seen)
		}
	}
	if c := NewMesh(nil, nil, nil).Overview(1, NoCut); c != firstView {
		t.Errorf("an empty mesh is seen from %+v", c)
	}
}

func TestOverviewLeavesOutWhatIsCutOff(t *testing.T) {
	tower := NewMesh(block(spatial.Vec3F{}, spatial.Vec3F{10, 100, 10}), nil, nil)
	if whole, cut := tower.Overview(1, NoCut), tower.Overview(1, 5); cut.Distance > whole.Distance/4 || cut.Target()[1] > 5 {
		t.Errorf("the cut tower is seen from %+v, and the whole one from %+v", cut, whole)
	}
}
