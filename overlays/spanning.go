package overlays

// Spanning is an overlay.
type Spanning struct{}

// Draw implements Painter.
func (*Spanning) Draw(*Stage, *Canvas) {}
