//go:build !amd64 || purego

package column

import "plumbline/spatial"

func (*pick) scanVector([]entry, uint64, []spatial.Triangle) bool { return false }
