package recording

import "plumbline/internal/workload"

// Frames returns a source of the recording's frames from the first, for an analysis that needs no world.
func (r *Recording) Frames() (workload.Source, error) {
	source := &reader{recording: r}
	return source, source.open(0)
}
