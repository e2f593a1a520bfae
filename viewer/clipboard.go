package viewer

import (
	"github.com/atotto/clipboard"

	"plumbline/viewer/internal/ui"
)

// systemClipboard is the desktop's clipboard. Where that is out of reach (Linux with none of
// xclip, xsel and wl-clipboard), copy and paste still work within the window.
type systemClipboard struct{ fallback ui.MemoryClipboard }

func (c *systemClipboard) Read() string {
	if text, err := clipboard.ReadAll(); err == nil {
		return text
	}
	return c.fallback.Read()
}

func (c *systemClipboard) Write(text string) {
	c.fallback.Write(text)
	_ = clipboard.WriteAll(text) // the fallback has it
}
