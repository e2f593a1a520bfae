package render_test

import (
	"fmt"

	"plumbline/internal/render"
	"plumbline/internal/render/palette"
	"plumbline/spatial"
)

func Example() {
	floor := render.NewMesh([]spatial.Triangle{{{-9, 2, -9}, {0, 2, 9}, {9, 2, -9}}}, nil, nil)
	scene := render.Scene{Items: []render.Item{{Mesh: floor}}}

	r := render.New()
	r.Rasterize(&scene, render.Overview(floor.Bounds(), 4.0/3), render.Viewport{Width: 160, Height: 120}, render.Best)
	r.Shade(render.Look{Muted: true, Layers: []render.Layer{{
		Merge: true,
		Paint: func(s *render.Span) { s.Grid(spatial.Vec2F{}, 2, 1, palette.Accent) },
	}}})
	var marks render.Marks
	marks.Marker(spatial.Vec3F{0, 2, 0}, render.Diamond, 10, render.Style{Color: palette.Hit, ID: 7})
	picture := r.Compose(&marks)

	pick := r.Pick(80, 60)
	fmt.Println(picture.Rect.Size(), "mark", pick.Mark, "at height", pick.Position[1])
	// Output: (160,120) mark 7 at height 2
}
