package codec

import (
	"encoding/binary"
	"errors"
	"math"
)

// ErrMalformed is the error of bytes that no encoder wrote.
var ErrMalformed = errors.New("its content is malformed")

// Out is a run of bytes that is being written.
type Out []byte

// Byte appends one byte.
func (o *Out) Byte(b byte) { *o = append(*o, b) }

// Bool appends 0 or 1.
func (o *Out) Bool(b bool) { o.Byte(bit(b, 1)) }

// Uint appends a varint.
func (o *Out) Uint(n uint64) { *o = binary.AppendUvarint(*o, n) }

// Int appends a zigzag varint.
func (o *Out) Int(n int64) { *o = binary.AppendVarint(*o, n) }

// Len appends a count.
func (o *Out) Len(n int) { o.Uint(uint64(n)) }

// Word appends eight bytes, lowest first.
func (o *Out) Word(n uint64) { *o = binary.LittleEndian.AppendUint64(*o, n) }

// Floats appends four bytes for each number, lowest first.
func (o *Out) Floats(xs []float32) {
	for _, x := range xs {
		*o = binary.LittleEndian.AppendUint32(*o, math.Float32bits(x))
	}
}

// Text appends a length and then the bytes.
func (o *Out) Text(s string) {
	o.Len(len(s))
	*o = append(*o, s...)
}

// In reads what an [Out] wrote. A read that the bytes cannot satisfy returns zero and sets Failed, as does every later one.
type In struct {
	Rest   []byte
	Failed bool
}

// Fail marks the bytes as malformed.
func (in *In) Fail() { in.Rest, in.Failed = nil, true }

// Take returns the next n bytes, or nil.
func (in *In) Take(n int) []byte {
	if n > len(in.Rest) {
		in.Fail()
		return nil
	}
	taken := in.Rest[:n:n]
	in.Rest = in.Rest[n:]
	return taken
}

// Byte reads one byte.
func (in *In) Byte() byte {
	if len(in.Rest) == 0 {
		in.Failed = true
		return 0
	}
	b := in.Rest[0]
	in.Rest = in.Rest[1:]
	return b
}

// Bool reads 0 or 1.
func (in *In) Bool() bool { return in.Byte() != 0 }

// Uint reads a varint.
func (in *In) Uint() uint64 {
	n, size := binary.Uvarint(in.Rest)
	if size <= 0 {
		in.Fail()
		return 0
	}
	in.Rest = in.Rest[size:]
	return n
}

// Int reads a zigzag varint.
func (in *In) Int() int64 { return unzigzag(in.Uint()) }

// Len reads a count of items that each take at least size of the bytes that are left, and fails if they cannot fit.
func (in *In) Len(size int) int {
	n := in.Uint()
	if n > uint64(len(in.Rest)/size) {
		in.Fail()
		return 0
	}
	return int(n)
}

// Word reads eight bytes.
func (in *In) Word() uint64 {
	if b := in.Take(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// Floats fills xs.
func (in *In) Floats(xs []float32) {
	if b := in.Take(4 * len(xs)); b != nil {
		for i := range xs {
			xs[i] = math.Float32frombits(binary.LittleEndian.Uint32(b[4*i:]))
		}
	}
}

// Text reads a length and then the bytes.
func (in *In) Text() string { return string(in.Take(in.Len(1))) }

func zigzag(n int64) uint64   { return uint64(n<<1 ^ n>>63) }
func unzigzag(n uint64) int64 { return int64(n>>1) ^ -int64(n&1) }

func bit(set bool, mask byte) byte {
	if set {
		return mask
	}
	return 0
}
