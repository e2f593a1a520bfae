package terrain

import (
	"fmt"
	"math"
	"math/bits"
)

// Hash is a running digest of 64-bit words. It finds accidents, not attacks.
type Hash uint64

func (h *Hash) add(word uint64) {
	*h = Hash(bits.RotateLeft64((uint64(*h)^word)*0x9e3779b97f4a7c15, 29) + 0x2545f4914f6cdd1d)
}

func (h *Hash) addPair(a, b float32) {
	h.add(uint64(math.Float32bits(a))<<32 | uint64(math.Float32bits(b)))
}

func (h Hash) String() string { return fmt.Sprintf("%016x", uint64(h)) }

// MarshalText writes the hash in hexadecimal, since JSON's numbers cannot hold it.
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (h *Hash) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "%x", (*uint64)(h))
	return err
}

// Hashes are the four digests of a tile, or of many.
type Hashes struct {
	Density  Hash `json:"density"`  // the samples
	Mesh     Hash `json:"mesh"`     // the vertices' positions
	Payload  Hash `json:"payload"`  // their normals and materials
	Topology Hash `json:"topology"` // the triangles' corners
}

// HashNames names the four, in the order of [Hashes.List].
var HashNames = [4]string{"density", "mesh", "payload", "topology"}

// List returns the four.
func (h Hashes) List() [4]Hash { return [4]Hash{h.Density, h.Mesh, h.Payload, h.Topology} }

// Differences names those that are not the same in other.
func (h Hashes) Differences(other Hashes) (names []string) {
	for i, hash := range h.List() {
		if hash != other.List()[i] {
			names = append(names, HashNames[i])
		}
	}
	return names
}

func (h *Hashes) include(p Place, tile Hashes) {
	for i, sum := range [4]*Hash{&h.Density, &h.Mesh, &h.Payload, &h.Topology} {
		sum.add(uint64(uint32(p.Level))<<32 | uint64(uint32(p.Y)))
		sum.add(uint64(uint32(p.X))<<32 | uint64(uint32(p.Z)))
		sum.add(uint64(tile.List()[i]))
	}
}
