package overlays

// Cache is an overlay.
type Cache struct{}

// Draw implements Painter.
func (*Cache) Draw(*Stage, *Canvas) {}
