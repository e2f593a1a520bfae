package overlays

// Cost is an overlay.
type Cost struct{}

// Draw implements Painter.
func (*Cost) Draw(*Stage, *Canvas) {}
