// Package parallel spreads numbered jobs over the machine's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers is the most goroutines that [For] uses.
func Workers() int { return runtime.GOMAXPROCS(0) }

// For calls do once for each job below n and waits for all of them. No two calls with one worker number overlap,
// so a worker may own scratch memory. Which worker gets a job varies, and must not decide a result.
func For(n int, do func(worker, job int)) {
	var next atomic.Int64
	work := func(worker int) {
		for job := int(next.Add(1)) - 1; job < n; job = int(next.Add(1)) - 1 {
			do(worker, job)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(n, Workers()); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
}
