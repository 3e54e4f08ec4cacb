package shadow

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"sync"
	"time"
)

const probeTimeout = 10 * time.Second

// probes are kept apart by whether the network is shared, since some containers forbid only a private one.
var probes = map[bool]func() string{
	true:  sync.OnceValue(func() string { return probe(true) }),
	false: sync.OnceValue(func() string { return probe(false) }),
}

// obstacle says what keeps bubblewrap from working here, if anything does.
func obstacle(network bool) string { return probes[network]() }

// canNest reports whether a guest can start bubblewrap itself. AppArmor's profile for bubblewrap forbids that.
var canNest = sync.OnceValue(func() bool {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	inner := []string{"--", "bwrap", "--unshare-user", "--unshare-net", "--ro-bind", "/", "/", "--", "sh", "-c", ":"}
	return exec.CommandContext(ctx, "bwrap", slices.Concat(isolation(true), access{nests: true}.options(), inner)...).Run() == nil
})

func probe(network bool) string {
	program, err := exec.LookPath("bwrap")
	if err != nil {
		return "bubblewrap is not installed; install the bubblewrap package to confine checks"
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	output, err := exec.CommandContext(ctx, program, append(isolation(network), "--", "sh", "-c", ":")...).CombinedOutput()
	if err != nil {
		return fmt.Sprintf("bubblewrap does not work here (%s); allow it to create user namespaces to confine checks",
			cmp.Or(firstLine(string(output)), err.Error()))
	}
	return ""
}
