package draco

import (
	"encoding/binary"
	"fmt"
	"math"
)

// cursor reads forwards. It keeps its first fault, and gives only zeros from then on.
type cursor struct {
	data []byte
	at   int
	err  error
}

func (c *cursor) fail(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("near byte %d, %s", c.at, fmt.Sprintf(format, args...))
	}
}

// take returns the next n bytes, or none.
func (c *cursor) take(n int) []byte {
	if n > len(c.data)-c.at {
		c.fail("the data ends too soon")
	}
	if c.err != nil {
		return nil
	}
	c.at += n
	return c.data[c.at-n : c.at]
}

func littleEndian(b []byte) (v uint32) {
	for i, part := range b {
		v |= uint32(part) << (8 * i)
	}
	return v
}

func (c *cursor) fixed(size int) uint32 { return littleEndian(c.take(size)) }
func (c *cursor) byte() byte            { return byte(c.fixed(1)) }
func (c *cursor) float() float32        { return math.Float32frombits(c.fixed(4)) }

// count reads a number of up to 32 bits, stored seven to a byte.
func (c *cursor) count() int {
	v, size := binary.Uvarint(c.data[c.at:])
	if size <= 0 || v > math.MaxUint32 {
		c.fail("a number is cut short or too large")
	}
	if c.err != nil {
		return 0
	}
	c.at += size
	return int(v)
}

// integers reads n numbers of size bytes each.
func (c *cursor) integers(n, size int) []uint32 {
	data := c.take(n * size)
	out := make([]uint32, len(data)/size)
	for i := range out {
		out[i] = littleEndian(data[i*size:][:size])
	}
	return out
}

// bitCursor reads fields from the low bits of each byte upwards. Past the end it gives zeros.
type bitCursor struct {
	data []byte
	at   int // in bits
}

func (b *bitCursor) field(width int) uint32 {
	var word [8]byte
	if first := b.at / 8; first+8 <= len(b.data) {
		word = [8]byte(b.data[first:])
	} else if first < len(b.data) {
		copy(word[:], b.data[first:])
	}
	v := binary.LittleEndian.Uint64(word[:]) >> (b.at % 8) & (1<<width - 1)
	b.at += width
	return uint32(v)
}

// bytes returns how many have been begun.
func (b *bitCursor) bytes() int { return (b.at + 7) / 8 }
