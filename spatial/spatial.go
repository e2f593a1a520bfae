// Package spatial holds the vectors, shapes and cost reports that the indexes in its subpackages share.
//
// Y is up, so columns and 2D structures lie in XZ. Every index keeps these rules:
//
//   - It never changes an answer: each query has a plain scan as its twin.
//   - Queries and steady-state updates allocate nothing; results go into the caller's buffer.
//   - NaN or infinite input is an error on insert and an empty answer on query.
//   - A query returns its [Cost], and takes a [*Trace] that may be nil.
//   - Answers are bit-identical on every CPU. Go may fuse a*b+c unless the product is converted explicitly,
//     so every product that decides an answer is written T(a*b).
package spatial

import "errors"

// The errors that a refused write wraps, in every index.
var (
	ErrNotFinite = errors.New("coordinate is NaN or infinite")
	ErrRange     = errors.New("id is out of range")
	ErrPresent   = errors.New("id is already in the index")
	ErrAbsent    = errors.New("id is not in the index")
)

// Float is either precision.
type Float interface{ float32 | float64 }

// Color is linear red, green and blue, each from 0 to 65535.
type Color [3]uint16

// White is the colour of a vertex that has none.
var White = Color{0xffff, 0xffff, 0xffff}

// RGB returns the nearest Color to channels from 0 to 1. It clamps, and reads NaN as 0.
func RGB(r, g, b float32) Color {
	var c Color
	for i, v := range [3]float32{r, g, b} {
		if v > 0 {
			c[i] = uint16(float32(min(v, 1)*0xffff) + 0.5)
		}
	}
	return c
}

// Floats returns the channels from 0 to 1.
func (c Color) Floats() [3]float32 {
	return [3]float32{float32(c[0]) / 0xffff, float32(c[1]) / 0xffff, float32(c[2]) / 0xffff}
}
