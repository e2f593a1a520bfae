package overlays

// Cells is an overlay.
type Cells struct{}

// Draw implements Painter.
func (*Cells) Draw(*Stage, *Canvas) {}
