package terrain

import (
	"context"
	"fmt"
	"strings"

	"plumbline/spatial"
)

// small is a view that is quick to build, and has a lake, trees and two islands that overlap.
var small = Request{Config: Config{Seed: 1, Levels: 3, Workers: 2, Slots: 1 << 16}, Focus: spatial.Vec3D{-220, 40, -80}}

// Its hashes. They change only when the generator or the mesher does.
var (
	knownHashes      = Hashes{Density: 0x1cbd1431b04f8f05, Mesh: 0x162eada174994382, Payload: 0xee06fc4e4b5a1f43, Topology: 0x968390d38406697c}
	knownHash   Hash = 0x45d9f6ffeb2d9fe3
)

// CheckKnown streams a small view, and returns its hash. The error says how that differs from the hash that every
// machine should get.
func CheckKnown(ctx context.Context) (Hash, error) {
	v, err := Stream(ctx, small)
	if err != nil {
		return 0, err
	}
	if v.Hash == knownHash {
		return v.Hash, nil
	}
	what := strings.Join(v.Hashes.Differences(knownHashes), ", ")
	if what == "" {
		what = "point queries"
	}
	return v.Hash, fmt.Errorf("the terrain's hash is %s, and should be %s; it differs in: %s", v.Hash, knownHash, what)
}
