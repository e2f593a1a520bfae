//go:build !darwin

package recording

import (
	"os"
	"strings"
)

func cpuName() string {
	text, _ := os.ReadFile("/proc/cpuinfo") // Linux alone has it
	for line := range strings.Lines(string(text)) {
		if key, name, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return name
		}
	}
	return os.Getenv("PROCESSOR_IDENTIFIER") // Windows
}
