package recording

import "syscall"

func cpuName() string {
	name, _ := syscall.Sysctl("machdep.cpu.brand_string") // empty if it is not known
	return name
}
