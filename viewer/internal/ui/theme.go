package ui

import (
	"image/color"

	"plumbline/internal/render/palette"
)

// Color is not premultiplied. The zero Color means "none" or "the default".
type Color = color.NRGBA

// The scene's colours, and the shades that only controls have.
var (
	Background = palette.Background
	Surface    = palette.Panel // panels
	Border     = palette.Border
	Ink        = palette.Text // text
	Dim        = palette.Dim
	Accent     = palette.Accent
	Hit        = palette.Hit
	Rejected   = palette.Rejected
	Fault      = palette.Fault

	raised    = rgb(0x242831)
	hovered   = rgb(0x39404e)
	selection = rgb(0x27405f)
	faint     = rgb(0x596070)
)

// Sizes, in logical pixels.
const (
	Pad       = 8  // the spacing grid
	RowHeight = 24 // a control or a list row
	FontSize  = 13

	lineHeight = 18
	gap        = 4
	radius     = 4
)

func rgb(v uint32) Color { return Color{R: uint8(v >> 16), G: uint8(v >> 8), B: uint8(v), A: 255} }

// Fade returns c with an opacity from 0 to 1.
func Fade(c Color, opacity float32) Color {
	c.A = uint8(clamp(opacity, 0, 1) * 255)
	return c
}

func pick[T any](cond bool, yes, no T) T {
	if cond {
		return yes
	}
	return no
}
