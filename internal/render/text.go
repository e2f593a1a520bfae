package render

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"math"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Sizes in points.
const (
	textSize   = 13
	lineHeight = 17
	margin     = 8
)

// typeface is a font at one size, with the glyphs that have been used.
type typeface struct {
	face   font.Face
	glyphs map[rune]glyph
}

type glyph struct {
	mask    *image.Alpha // placed relative to the pen
	advance fixed.Int26_6
}

var fonts = sync.OnceValue(func() [2]*opentype.Font {
	return [2]*opentype.Font{must(opentype.Parse(goregular.TTF)), must(opentype.Parse(gomono.TTF))}
})

// must is for the embedded fonts, which cannot fail to load.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newTypeface(f *opentype.Font, scale float64) typeface {
	options := opentype.FaceOptions{Size: textSize * scale, DPI: 72, Hinting: font.HintingFull}
	return typeface{must(opentype.NewFace(f, &options)), map[rune]glyph{}}
}

func (t *typeface) glyph(r rune) glyph {
	if unicode.IsControl(r) {
		r = ' '
	}
	g, known := t.glyphs[r]
	if !known {
		bounds, mask, from, advance, _ := t.face.Glyph(fixed.Point26_6{}, r) // a missing glyph is the font's own box
		g = glyph{image.NewAlpha(bounds), advance}
		if mask != nil {
			draw.Draw(g.mask, bounds, mask, from, draw.Src)
		}
		t.glyphs[r] = g
	}
	return g
}

func (t *typeface) width(text string) int {
	var sum fixed.Int26_6
	for _, r := range text {
		sum += t.glyph(r).advance
	}
	return sum.Ceil()
}

// writer draws text and panels straight into the picture.
type writer struct {
	picture       *image.RGBA
	scale         float64
	regular, mono typeface
	taken         []image.Rectangle // by legends and labels
	digits        []byte
	entries       []entry // of the legends
}

func (w *writer) write(r *Renderer, marks *Marks) {
	w.picture, w.taken = &r.picture, w.taken[:0]
	if !marks.Axes && len(marks.legends)+len(marks.labels) == 0 {
		return
	}
	if w.scale != r.viewport.Scale {
		w.scale = r.viewport.Scale
		w.regular, w.mono = newTypeface(fonts()[0], w.scale), newTypeface(fonts()[1], w.scale)
	}
	if top := w.legends(marks.legends); marks.Axes {
		w.axes(&r.view, top)
	}
	w.labels(r, marks.labels)
}

// px converts points to pixels.
func (w *writer) px(points float64) int { return int(math.Round(points * w.scale)) }

// text draws one line whose box starts at x, y, and ends it with an ellipsis if it is wider than room.
func (w *writer) text(t *typeface, text string, x, y, room int, c color.NRGBA) {
	pen, end := fixed.I(x), fixed.I(x+room)
	y += w.px(textSize)
	if t.width(text) > room {
		end -= t.glyph('…').advance
	}
	for _, r := range text {
		g := t.glyph(r)
		if pen+g.advance > end {
			w.stamp(t.glyph('…').mask, pen.Round(), y, c)
			return
		}
		w.stamp(g.mask, pen.Round(), y, c)
		pen += g.advance
	}
}

func (w *writer) stamp(mask *image.Alpha, x, y int, c color.NRGBA) {
	for row := mask.Rect.Min.Y; row < mask.Rect.Max.Y; row++ {
		for i, a := range mask.Pix[mask.PixOffset(mask.Rect.Min.X, row):][:mask.Rect.Dx()] {
			if a != 0 {
				w.blend(x+mask.Rect.Min.X+i, y+row, c, float32(a)/255)
			}
		}
	}
}

func (w *writer) blend(x, y int, c color.NRGBA, coverage float32) {
	if image.Pt(x, y).In(w.picture.Rect) {
		blendBytes(w.picture.Pix[y*w.picture.Stride+4*x:], pack(c), pixel(float32(weight(c.A))*coverage))
	}
}

func blendBytes(to []byte, c, k pixel) {
	binary.LittleEndian.PutUint32(to, uint32(pixel(binary.LittleEndian.Uint32(to)).mix(c, k)))
}

func (w *writer) fill(box image.Rectangle, c color.NRGBA) {
	box = box.Intersect(w.picture.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			blendBytes(w.picture.Pix[y*w.picture.Stride+4*x:], pack(c), weight(c.A))
		}
	}
}

// panel fills a box with rounded corners, and keeps labels off it.
func (w *writer) panel(box image.Rectangle, c color.NRGBA) {
	w.taken = append(w.taken, box)
	r := w.px(4)
	w.fill(image.Rect(box.Min.X, box.Min.Y+r, box.Max.X, box.Max.Y-r), c)
	for row := range r {
		for _, y := range [2]int{box.Min.Y + r - 1 - row, box.Max.Y - r + row} {
			w.fill(image.Rect(box.Min.X+r, y, box.Max.X-r, y+1), c)
			for i := range r {
				coverage := unit(0.5 - Circle.distance(float32(i)+0.5, float32(row)+0.5, float32(r)))
				w.blend(box.Min.X+r-1-i, y, c, coverage)
				w.blend(box.Max.X-r+i, y, c, coverage)
			}
		}
	}
}

func (w *writer) shape(s Shape, x, y, radius float32, c color.NRGBA) {
	for py := int(y - radius - 2); py <= int(y+radius+2); py++ {
		for px := int(x - radius - 2); px <= int(x+radius+2); px++ {
			w.blend(px, py, c, unit(0.5-s.distance(float32(px)+0.5-x, float32(py)+0.5-y, radius)))
		}
	}
}
