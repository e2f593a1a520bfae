package overlays

import (
	"image/color"

	"plumbline/internal/render"
	"plumbline/internal/render/palette"
	"plumbline/internal/world"
	"plumbline/spatial"
)

// Entities draws each entity as a body, tinted by the light that its own query found.
type Entities struct{}

// Draw implements Painter.
func (*Entities) Draw(s *Stage, c *Canvas) {
	for id, e := range s.World.Entities() {
		target := Target{Kind: Entity, ID: id}
		feet := spatial.Vec3F{e.Center[0], e.Center[1] - e.Half[1], e.Center[2]}
		chosen := target == s.Selected || target == s.Hovered
		if !chosen && !s.Shows(feet[1], e.Room) {
			continue
		}
		c.Capsule(feet, e.Half[0], 2*e.Half[1], e.Step.XZ(), render.Style{Color: tint(e), XRay: chosen, ID: target.mark()})
		if chosen {
			ring := render.Style{Color: palette.Accent, Width: 2, XRay: true}
			c.Ring(feet, 2*e.Half[0], ring)
			c.Label(e.Center.Add(spatial.Vec3F{0, e.Half[1], 0}), s.AskerName(id), ring)
		}
	}
}

// tint is an entity's light, lifted a little so that one in the dark can still be found.
func tint(e *world.Entity) color.NRGBA { return palette.Mix(render.SRGB(e.Light), palette.Text, .12) }
