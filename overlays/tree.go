package overlays

// Tree is an overlay.
type Tree struct{}

// Draw implements Painter.
func (*Tree) Draw(*Stage, *Canvas) {}
