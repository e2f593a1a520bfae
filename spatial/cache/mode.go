package cache

import (
	"fmt"
	"slices"
	"strings"
)

// Mode says which tiers are in use.
type Mode uint8

// The modes.
const (
	Shared Mode = iota // both tiers
	Local              // each worker's private tier alone
	Off                // every value is computed
)

var modeNames = []string{"shared", "local", "off"}

func (m Mode) String() string {
	if m > Off {
		return fmt.Sprintf("Mode(%d)", m)
	}
	return modeNames[m]
}

// ParseMode reads "shared", "local" or "off".
func ParseMode(name string) (Mode, error) {
	i := slices.Index(modeNames, strings.ToLower(name))
	if i < 0 {
		return 0, fmt.Errorf("unknown cache mode %q: use off, local or shared", name)
	}
	return Mode(i), nil
}
