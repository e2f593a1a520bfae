package bench

import (
	"runtime"
	"strings"

	"plumbline/internal/world"
)

// allocations counts what was taken from the heap. Go packs objects of under 16 bytes together, and those count as one.
type allocations struct{ objects, bytes int64 }

// countAllocations has the runtime note the stack of every allocation until stop is called. The stacks tell the indexes
// from each other, and the world from the decoder, which a counter could not.
func countAllocations() (stop func() [parts]allocations) {
	rate := runtime.MemProfileRate
	runtime.MemProfileRate = 1
	before := allocated()
	return func() [parts]allocations {
		runtime.MemProfileRate = rate
		after := allocated()
		for part := range after {
			after[part].objects -= before[part].objects
			after[part].bytes -= before[part].bytes
		}
		return after
	}
}

// allocated adds up the heap profile.
func allocated() (sum [parts]allocations) {
	runtime.GC() // publishes it
	var records []runtime.MemProfileRecord
	n, ok := 0, false
	for !ok {
		records = make([]runtime.MemProfileRecord, n+n/4+64)
		n, ok = runtime.MemProfile(records, true)
	}
	for _, r := range records[:n] {
		part, inWorld := ownerOf(r.Stack())
		for i := range sum {
			if inWorld && (i == part || i == whole) {
				sum[i].objects += r.AllocObjects
				sum[i].bytes += r.AllocBytes
			}
		}
	}
	return sum
}

var indexPackages = map[string]world.Index{
	"plumbline/spatial/column": world.Column, "plumbline/spatial/hashgrid": world.HashGrid,
	"plumbline/spatial/rtree": world.RTree, "plumbline/spatial/schema": world.RTree, "plumbline/spatial/cache": world.Cache,
}

// ownerOf returns the index that the world called, or whole if it allocated for itself.
func ownerOf(stack []uintptr) (part int, inWorld bool) {
	part = whole
	for frames, more := runtime.CallersFrames(stack), len(stack) > 0; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		pkg, _, _ := strings.Cut(frame.Function, ".")
		if index, ok := indexPackages[pkg]; ok {
			part = int(index)
		} else if pkg == "plumbline/internal/world" {
			return part, true
		}
	}
	return part, part != whole // a deep stack is cut off before the world
}
