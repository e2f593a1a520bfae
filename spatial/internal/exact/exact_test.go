package exact

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// The large products cancel, so all that is left is what plain float64 would have lost.
func TestSumEqualsBig(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() float64 { return math.Ldexp(random.Float64()-.5, random.IntN(120)-60) }
	wide := func(v float64) *big.Float { return big.NewFloat(v).SetPrec(2000) }
	for range 500 {
		var sum Sum
		total := wide(0)
		for range 16 {
			a, b := number(), number()
			sum.AddProduct(a, b)
			sum.Add(-float64(a * b))
			total.Add(total, wide(0).Mul(wide(a), wide(b))).Sub(total, wide(a*b))
		}
		if want, _ := total.Float64(); math.Abs(sum.Value()-want) > math.Abs(want)*0x1p-48 {
			t.Fatalf("got %g, want %g", sum.Value(), want)
		}
	}
}
