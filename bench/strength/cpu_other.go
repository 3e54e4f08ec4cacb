//go:build !linux

package main

import (
	"errors"
	"time"
)

var errNotLinux = errors.New("only Linux can count the CPU time of every descendant")

func adoptOrphans() error { return errNotLinux }

func descendantsCPU() (time.Duration, error) { return 0, errNotLinux }
