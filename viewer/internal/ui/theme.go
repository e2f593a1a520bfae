package ui

import "image/color"

// Color is not premultiplied. The zero Color means "none" or "the default".
type Color = color.NRGBA

// The palette is dark and quiet, so that colour means data.
var (
	Background = rgb(0x14161b)
	Surface    = rgb(0x1c1f26) // panels
	Border     = rgb(0x2c313c)
	Ink        = rgb(0xdfe3ea) // text
	Dim        = rgb(0x8b93a3)
	Accent     = rgb(0x5aa9ff)
	Hit        = rgb(0x3ddc97)
	Rejected   = rgb(0xf2b84b)
	Fault      = rgb(0xff5d73)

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
