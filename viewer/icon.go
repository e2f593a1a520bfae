package viewer

import (
	"image"

	"golang.org/x/image/vector"

	"plumbline/viewer/internal/ui"
)

// windowIcons draws a plumb bob over a floor, in the sizes that desktops ask for.
func windowIcons() []image.Image {
	parts := []struct {
		color   ui.Color
		outline []float32 // x, y pairs on a 32 by 32 grid
	}{
		{ui.Surface, []float32{3, 0, 29, 0, 32, 3, 32, 29, 29, 32, 3, 32, 0, 29, 0, 3}},
		{ui.Ink, []float32{15, 0, 17, 0, 17, 8, 15, 8}},
		{ui.Accent, []float32{13, 7, 19, 7, 19, 9, 24, 13, 16, 27, 8, 13, 13, 9}},
		{ui.Fade(ui.Background, 0.3), []float32{16, 7, 19, 7, 19, 9, 24, 13, 16, 27}},
		{ui.Hit, []float32{6, 28, 26, 28, 26, 30, 6, 30}},
	}
	var icons []image.Image
	for _, size := range []int{16, 32, 48, 128} {
		icon, unit := image.NewRGBA(image.Rect(0, 0, size, size)), float32(size)/32
		for _, part := range parts {
			path := vector.NewRasterizer(size, size)
			path.MoveTo(part.outline[0]*unit, part.outline[1]*unit)
			for xy := part.outline[2:]; len(xy) > 0; xy = xy[2:] {
				path.LineTo(xy[0]*unit, xy[1]*unit)
			}
			path.ClosePath()
			path.Draw(icon, icon.Rect, image.NewUniform(part.color), image.Point{})
		}
		icons = append(icons, icon)
	}
	return icons
}
