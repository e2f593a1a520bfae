package render

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strconv"

	"plumbline/internal/render/palette"
)

// Legend says what colours and shapes mean. Every field is optional; they are drawn in this order.
type Legend struct {
	Title    string
	Scale    Scale // drawn if it has a Ramp
	Swatches []Swatch
	Lines    []string // figures, or a hint
}

// Swatch is one kind of thing in a legend.
type Swatch struct {
	Color color.NRGBA
	Shape Shape
	Label string
	Value string // a count or a share, set to the right in figures
}

// Scale maps values to colours. An overlay that colours with the Scale of its legend cannot disagree with it.
type Scale struct {
	Ramp     *palette.Ramp
	Min, Max float64
	Log      bool   // by the logarithm of the value; of one more than its excess over Min, unless Min is positive
	Whole    bool   // the values are counts, so no tick is a fraction
	Unit     string // as in "tests per query"
}

// Color returns the colour of a value. It clamps.
func (s *Scale) Color(value float64) color.NRGBA { return s.Ramp.At(float32(s.fraction(value))) }

func (s *Scale) fraction(value float64) float64 {
	switch {
	case !(s.Max > s.Min):
		return 0
	case !s.Log:
		return (value - s.Min) / (s.Max - s.Min)
	case s.Min > 0:
		return math.Log(value/s.Min) / math.Log(s.Max/s.Min)
	}
	return math.Log1p(value-s.Min) / math.Log1p(s.Max-s.Min)
}

// ticks appends round values for a scale: its ends first, then the rest by how much they deserve a place.
func (s *Scale) ticks(out []float64) []float64 {
	out = append(out, s.Min)
	if span := s.Max - s.Min; !(span > 0) || math.IsInf(span, 0) {
		return out
	}
	out = append(out, s.Max)
	if s.Log {
		for _, lead := range [2]float64{1, 3} {
			v := lead * math.Pow(10, math.Floor(math.Log10(positiveOr(s.Min, 1))))
			for ; v < s.Max && len(out) < cap(out); v *= 10 {
				if v > s.Min {
					out = append(out, v)
				}
			}
		}
		return out
	}
	rough := (s.Max - s.Min) / 5
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, k := range [3]float64{2, 2.5, 2} {
		if step < rough*0.999 {
			step *= k
		}
	}
	if s.Whole {
		step = max(step, 1)
	}
	for i := 1.0; i <= 6; i++ {
		if v := (math.Floor(s.Min/step) + i) * step; v < s.Max {
			out = append(out, v)
		}
	}
	return out
}

// appendNumber writes v to about three figures, with k or M for large values.
func appendNumber(out []byte, v float64) []byte {
	size := math.Abs(v)
	switch {
	case size >= 1e9 || size < 1e-4:
		return strconv.AppendFloat(out, v, 'g', 3, 64)
	case size >= 1e6:
		return append(appendNumber(out, v/1e6), 'M')
	case size >= 1e4:
		return append(appendNumber(out, v/1e3), 'k')
	}
	k := math.Pow(10, max(0, 2-math.Floor(math.Log10(size))))
	return strconv.AppendFloat(out, math.Round(v*k)/k, 'f', -1, 64)
}

// Sizes in points.
const (
	legendWidth = 216 // the least, inside the padding
	legendLimit = 340
	rampHeight  = 32 // with its numbers
	swatchWidth = 18
	titleRoom   = 28 // kept free at the top of the picture, for the caller's own caption
)

// legends stacks legends upward in columns of one width. One that has no room loses its last rows.
func (w *writer) legends(legends []Legend) {
	gap, size := w.px(margin), w.picture.Rect.Max
	tall, width, total := size.Y-gap-w.px(titleRoom), 0, 0
	for i := range legends {
		width = max(width, w.legendWidth(&legends[i]))
		total += w.legendHeight(&legends[i]) + gap/2
	}
	width = min(width+2*gap, size.X-2*gap)
	if total > tall {
		width = min(width, (size.X-3*gap)/2)
	}
	x, bottom, empty := gap, size.Y-gap, true
	for i := range legends {
		height := w.legendHeight(&legends[i])
		if bottom-height < w.px(titleRoom) && !empty && x+2*(width+gap) <= size.X {
			x, bottom = x+width+gap, size.Y-gap
		}
		for _, box := range w.taken {
			if box.Overlaps(image.Rect(x, bottom-1, x+width, bottom)) {
				bottom = box.Min.Y - gap/2
			}
		}
		if height = min(height, bottom-w.px(titleRoom)); height < w.px(lineHeight+margin) {
			continue
		}
		w.legend(&legends[i], image.Rect(x, bottom-height, x+width, bottom))
		bottom, empty = bottom-height-gap/2, false
	}
}

func (w *writer) legendWidth(l *Legend) int {
	width := w.regular.width(l.Title) + w.px(margin) + w.regular.width(l.Scale.Unit)
	if l.Scale.Ramp != nil {
		width = max(width, w.px(legendWidth))
	}
	for _, s := range l.Swatches {
		width = max(width, w.px(swatchWidth)+w.regular.width(s.Label)+w.px(2*margin)+w.mono.width(s.Value))
	}
	for _, line := range l.Lines {
		width = max(width, w.regular.width(line))
	}
	return min(width, w.px(legendLimit))
}

func (l *Legend) hasHeading() bool { return l.Title != "" || l.Scale.Unit != "" }

func (w *writer) legendHeight(l *Legend) int {
	height := 2*w.px(6) + (len(l.Swatches)+len(l.Lines))*w.px(lineHeight)
	if l.hasHeading() {
		height += w.px(lineHeight + 2)
	}
	if l.Scale.Ramp != nil {
		height += w.px(rampHeight)
	}
	return height
}

func (w *writer) legend(l *Legend, box image.Rectangle) {
	w.panel(box, palette.Alpha(palette.Panel, 0.96))
	x, y, room, line := box.Min.X+w.px(margin), box.Min.Y+w.px(6), box.Dx()-2*w.px(margin), w.px(lineHeight)
	// pair sets a text on the left and another, which keeps up to two thirds of the room, on the right.
	pair := func(indent int, left string, t *typeface, right string, ink color.NRGBA) {
		width := min(t.width(right), room*2/3)
		w.text(&w.regular, left, x+indent, y, room-indent-width-min(width, w.px(margin)), palette.Text)
		w.text(t, right, x+room-width, y, width, ink)
	}
	if l.hasHeading() {
		pair(0, l.Title, &w.regular, l.Scale.Unit, palette.Dim)
		y += w.px(lineHeight + 2)
	}
	if l.Scale.Ramp != nil && y+w.px(rampHeight) <= box.Max.Y {
		w.ramp(&l.Scale, x, y, room)
		y += w.px(rampHeight)
	}
	rows := len(l.Swatches) + len(l.Lines)
	for i := 0; i < rows && y+line <= box.Max.Y; i, y = i+1, y+line {
		switch {
		case i+1 < rows && y+2*line > box.Max.Y:
			w.digits = append(strconv.AppendInt(append(w.digits[:0], "and "...), int64(rows-i), 10), " more"...)
			w.text(&w.regular, string(w.digits), x, y, room, palette.Dim)
		case i < len(l.Swatches):
			s := &l.Swatches[i]
			w.shape(s.Shape, float32(x+w.px(6)), float32(y+w.px(8.5)), float32(5.5*w.scale), palette.Alpha(s.Color, 1))
			pair(w.px(swatchWidth), s.Label, &w.mono, s.Value, palette.Text)
		default:
			w.text(&w.regular, l.Lines[i-len(l.Swatches)], x, y, room, palette.Dim)
		}
	}
}

// ramp draws a colour bar, and under it as many ticks as have room for their numbers.
func (w *writer) ramp(s *Scale, x, y, width int) {
	bar := y + w.px(11)
	for i := range width {
		w.fill(image.Rect(x+i, y+w.px(1), x+i+1, bar), s.Ramp.At(float32(i)/float32(width-1)))
	}
	var values [32]float64
	var room [32]image.Rectangle
	used := room[:0]
	for _, v := range s.ticks(values[:0]) {
		w.digits = appendNumber(w.digits[:0], v)
		at, size := x+int(float32(width-w.px(1))*unit(float32(s.fraction(v)))), w.mono.width(string(w.digits))
		left := max(x, min(x+width-size, at-size/2))
		if box := image.Rect(left-w.px(4), 0, left+size+w.px(4), 1); !slices.ContainsFunc(used, box.Overlaps) {
			used = append(used, box)
			w.fill(image.Rect(at, bar, at+w.px(1), bar+w.px(3)), palette.Dim)
			w.text(&w.mono, string(w.digits), left, bar+w.px(3), size, palette.Text)
		}
	}
}
