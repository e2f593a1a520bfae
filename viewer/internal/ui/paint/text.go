package paint

import (
	"image"
	"math"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"plumbline/viewer/internal/ui"
)

// phases is the number of places across a pixel at which a glyph can start.
const phases = 4

type glyphKey struct {
	font  ui.Font
	r     rune
	size  fixed.Int26_6
	phase int
}

func (p *Painter) text(cmd *ui.Cmd, clip image.Rectangle) {
	size := cmd.Size * p.scale
	x := float32(round(cmd.Rect.X * p.scale))
	baseline := round(cmd.Rect.Center().Y*p.scale + 0.35*size)
	for _, r := range cmd.Text {
		if at := round(x * phases); x+2*size > float32(clip.Min.X) && x-size < float32(clip.Max.X) {
			phase := at & (phases - 1)
			mask := p.glyph(glyphKey{cmd.Font, r, fixed.Int26_6(size * 64), phase})
			p.stamp(mask, image.Pt((at-phase)/phases, baseline), cmd.Color, clip)
		}
		x += cmd.Font.Advance(r) * size
	}
}

// glyph returns a mask whose origin is the pen's place on the baseline.
func (p *Painter) glyph(key glyphKey) *image.Alpha {
	if mask := p.glyphs[key]; mask != nil {
		return mask
	}
	if p.glyphs == nil || len(p.glyphs) > 1<<14 {
		p.glyphs = map[glyphKey]*image.Alpha{}
	}
	// A glyph that cannot be loaded has no segments, and draws nothing.
	index, _ := key.font.Outlines().GlyphIndex(&p.outlines, key.r)
	segments, _ := key.font.Outlines().LoadGlyph(&p.outlines, index, key.size, nil)
	b := segments.Bounds()
	mask := image.NewAlpha(image.Rect(b.Min.X.Floor(), b.Min.Y.Floor(), b.Max.X.Ceil()+1, b.Max.Y.Ceil()+1))
	p.raster.Reset(mask.Rect.Dx(), mask.Rect.Dy())
	for _, s := range segments {
		var x, y [3]float32
		for i, a := range s.Args {
			x[i] = float32(a.X)/64 - float32(mask.Rect.Min.X) + float32(key.phase)/phases
			y[i] = float32(a.Y)/64 - float32(mask.Rect.Min.Y)
		}
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			p.raster.MoveTo(x[0], y[0])
		case sfnt.SegmentOpLineTo:
			p.raster.LineTo(x[0], y[0])
		case sfnt.SegmentOpQuadTo:
			p.raster.QuadTo(x[0], y[0], x[1], y[1])
		case sfnt.SegmentOpCubeTo:
			p.raster.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	p.trace(mask)
	for i, a := range mask.Pix { // blending in sRGB thins light text on a dark ground
		mask.Pix[i] = uint8(255*math.Pow(float64(a)/255, 0.8) + 0.5)
	}
	p.glyphs[key] = mask
	return mask
}
