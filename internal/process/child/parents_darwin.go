package child

import "golang.org/x/sys/unix"

// parents maps the id of each running process to its parent's.
func parents() map[int]int {
	const zombie = 5 // SZOMB in sys/proc.h
	all := map[int]int{}
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all") // without it, only the child itself is stopped
	for _, p := range processes {
		if p.Proc.P_stat != zombie {
			all[int(p.Proc.P_pid)] = int(p.Eproc.Ppid)
		}
	}
	return all
}

// variablesOf returns the arguments and variables that a process was started with, each ended by a zero byte.
func variablesOf(pid int) []byte {
	text, _ := unix.SysctlRaw("kern.procargs2", pid) // Another user's cannot be read.
	return text
}
