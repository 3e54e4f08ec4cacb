package main

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of any descendant that loses its own. A sandbox, or a test that timed out,
// is not waited for by what started it, and its time would otherwise go uncounted.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// descendantsCPU waits for every descendant to end, and returns all the CPU time that they have used so far.
func descendantsCPU() (time.Duration, error) {
	for {
		if _, err := unix.Wait4(-1, nil, 0, nil); errors.Is(err, unix.ECHILD) {
			break
		} else if err != nil && !errors.Is(err, unix.EINTR) {
			return 0, err
		}
	}
	var usage unix.Rusage
	err := unix.Getrusage(unix.RUSAGE_CHILDREN, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), err
}
