package child

import (
	"bytes"
	"os"
	"strconv"
)

// parents maps the id of each running process to its parent's.
func parents() map[int]int {
	all := map[int]int{}
	entries, _ := os.ReadDir("/proc") // without it, only the child itself is stopped
	for _, entry := range entries {
		name := entry.Name()
		pid, err := strconv.Atoi(name)
		if err != nil {
			continue
		}
		// The line is "PID (NAME) STATE PARENT …", and NAME may hold anything.
		stat, _ := os.ReadFile("/proc/" + name + "/stat")
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) > 1 && string(fields[0]) != "Z" {
			all[pid], _ = strconv.Atoi(string(fields[1]))
		}
	}
	return all
}

// variablesOf returns the variables that a process was started with, each ended by a zero byte.
func variablesOf(pid int) []byte {
	text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ") // Another user's cannot be read.
	return text
}
