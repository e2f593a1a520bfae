// Package meshopt decodes the buffer views of EXT_meshopt_compression and KHR_meshopt_compression.
//
// A stream that passes [Stream.Check] is long enough to hold what it declares, so the output is never more than
// about a thousand times the input. Decoding gives the same bytes on every CPU.
package meshopt

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// Stream is compressed data, with what the extension's JSON says of it.
type Stream struct {
	Mode   string // ATTRIBUTES, TRIANGLES or INDICES
	Filter string // NONE or empty, OCTAHEDRAL, QUATERNION, EXPONENTIAL or COLOR
	Count  int    // of elements
	Stride int    // the bytes in one element
	Data   []byte
}

var (
	le       = binary.LittleEndian
	errShort = errors.New("the data ends before its last element")
	errLong  = errors.New("there is data after the last element")
)

// mode is what differs between the three kinds of stream.
type mode struct {
	kind, newest byte // the halves of the first byte: the high one, and the most that the low one may be
	fits         func(s *Stream) bool
	least        func(s *Stream) int // bytes of data
	decode       func(s *Stream, out []byte) error
}

var modes = map[string]mode{
	"ATTRIBUTES": {
		0xa, 1, func(s *Stream) bool { return s.Stride%4 == 0 && s.Stride >= 4 && s.Stride <= 256 },
		func(s *Stream) int { return 1 + s.tailBytes() + s.Count/s.blockElements()*s.Stride/4 }, (*Stream).attributes,
	},
	"TRIANGLES": {
		0xe, 1, func(s *Stream) bool { return s.plainIndices() && s.Count%3 == 0 },
		func(s *Stream) int { return 1 + s.Count/3 + tableBytes }, (*Stream).triangles,
	},
	"INDICES": {0xd, 1, (*Stream).plainIndices, func(s *Stream) int { return 1 + s.Count + paddingBytes }, (*Stream).sequence},
}

func (s *Stream) filtered() bool     { return s.Filter != "" && s.Filter != "NONE" }
func (s *Stream) plainIndices() bool { return (s.Stride == 2 || s.Stride == 4) && !s.filtered() }
func (s *Stream) version() byte      { return s.Data[0] & 0xf }

// Check finds the faults that need no decoding.
func (s *Stream) Check() error {
	m, known := modes[s.Mode]
	f, knownFilter := filters[s.Filter]
	switch {
	case !known:
		return fmt.Errorf("%.20q is not a mode", s.Mode)
	case s.filtered() && !knownFilter:
		return fmt.Errorf("%.20q is not a filter", s.Filter)
	case s.Count < 0 || s.Count > 1<<48 || !m.fits(s) || s.filtered() && (s.Stride < f.narrowest || s.Stride > f.widest):
		return fmt.Errorf("mode %s with filter %q cannot have %d elements of %d bytes", s.Mode, s.Filter, s.Count, s.Stride)
	case len(s.Data) == 0 || s.Data[0]>>4 != m.kind:
		return fmt.Errorf("the data does not start as mode %s does", s.Mode)
	case s.version() > m.newest:
		return fmt.Errorf("version %d of mode %s is not supported", s.version(), s.Mode)
	case len(s.Data) < m.least(s):
		return fmt.Errorf("%d bytes cannot hold %d elements", len(s.Data), s.Count)
	}
	return nil
}

// Decode returns Count elements of Stride bytes.
func (s *Stream) Decode() ([]byte, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	out := make([]byte, s.Count*s.Stride)
	if err := modes[s.Mode].decode(s, out); err != nil {
		return nil, err
	}
	if s.filtered() {
		filters[s.Filter].undo(out, s.Stride)
	}
	return out, nil
}

// signed undoes the zigzag code, in which 0, 1, 2, 3 stand for 0, -1, 1, -2.
func signed[T uint8 | uint16 | uint32](v T) T { return v>>1 ^ -(v & 1) }
