package overlays

// Candidates is an overlay.
type Candidates struct{}

// Draw implements Painter.
func (*Candidates) Draw(*Stage, *Canvas) {}
