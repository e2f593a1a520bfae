package memory

import (
	"fmt"
	"os"
	"path"
	"runtime/metrics"
	"strconv"
	"strings"
	"syscall"
)

// systemLeft returns what the tightest cap leaves, and that cap: ulimit -v, ulimit -d, or the control group's.
func systemLeft() (free, limit int64) {
	var mapped, resident, data, other int64 // in pages
	if _, err := fmt.Sscan(contents("/proc/self/statm"), &mapped, &resident, &other, &other, &other, &data); err != nil {
		return uncapped, uncapped
	}
	// Go keeps the addresses of what it has freed, and uses them again.
	idle := []metrics.Sample{{Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(idle)
	page, reusable := int64(os.Getpagesize()), int64(idle[0].Value.Uint64())
	free, limit = uncapped, uncapped
	for _, c := range [][2]int64{
		{resourceLimit(syscall.RLIMIT_AS), mapped*page - reusable},
		{resourceLimit(syscall.RLIMIT_DATA), data*page - reusable},
		{groupLimit(), resident * page},
	} {
		if c[0] != uncapped && c[0]-c[1] < free {
			free, limit = c[0]-c[1], c[0]
		}
	}
	return free, limit
}

func contents(name string) string {
	data, _ := os.ReadFile(name) // a missing file sets no cap
	return strings.TrimSpace(string(data))
}

func resourceLimit(resource int) int64 {
	var r syscall.Rlimit
	if syscall.Getrlimit(resource, &r) != nil {
		return uncapped
	}
	return int64(min(r.Cur, uncapped))
}

// groupLimit returns the lowest cap of the process's control group and those above it.
func groupLimit() int64 {
	files := []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}
	for line := range strings.SplitSeq(contents("/proc/self/cgroup"), "\n") {
		if group, unified := strings.CutPrefix(line, "0::/"); unified {
			for ; group != "." && group != "/"; group = path.Dir(group) {
				files = append(files, path.Join("/sys/fs/cgroup", group, "memory.max"))
			}
		}
	}
	limit := int64(uncapped)
	for _, name := range files {
		if v, err := strconv.ParseInt(contents(name), 10, 64); err == nil {
			limit = min(limit, v)
		}
	}
	return limit
}
