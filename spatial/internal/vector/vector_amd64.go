//go:build !purego

package vector

// Enabled reports whether the processor has AVX2, with the bit instructions of its generation.
var Enabled = hasAVX2()

// Packed lists, for each set of eight lanes, their numbers from the lowest, a byte each. Permuting a register by it
// moves the chosen lanes to the front with no branch.
var Packed = func() (table [256]uint64) {
	for set := range table {
		for lane := 7; lane >= 0; lane-- {
			if set>>lane&1 != 0 {
				table[set] = table[set]<<8 | uint64(lane)
			}
		}
	}
	return table
}()

func hasAVX2() bool
