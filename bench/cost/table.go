package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"
)

// A row is one line of the table. With no target it only informs.
type row struct {
	measure, ours, peers string
	// ratio is our time over the fastest peer's, or 0.
	ratio  float64
	target string
	holds  bool
}

func printTable(out io.Writer, rows []row) {
	fmt.Fprintln(out, "| Measure | goal-lsp | Peers | Ratio to the fastest | Target | Holds |\n|---|---|---|---|---|---|")
	for _, r := range rows {
		var ratio, holds string
		if r.ratio > 0 {
			ratio = fmt.Sprintf("%.2f", r.ratio)
		}
		if r.holds {
			holds = "yes"
		} else if r.target != "" {
			holds = "**no**"
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s | %s | %s |\n", r.measure, r.ours, r.peers, ratio, r.target, holds)
	}
}

// A figure is one contender's result. In a list of them, goal-lsp's comes first.
type figure[T cmp.Ordered] struct {
	name  string
	value T
}

// compare starts a row that shows each contender's figure.
func compare[T cmp.Ordered](measure string, figures []figure[T], format func(T) string) row {
	var others []string
	for _, f := range figures[1:] {
		others = append(others, f.name+" "+format(f.value))
	}
	return row{measure: measure, ours: format(figures[0].value), peers: strings.Join(others, "; ")}
}

func compareTimes(measure string, figures []figure[time.Duration]) row {
	r := compare(measure, figures, duration)
	fastest := slices.MinFunc(figures[1:], func(a, b figure[time.Duration]) int { return cmp.Compare(a.value, b.value) })
	r.ratio = float64(figures[0].value) / float64(fastest.value)
	return r
}

func (r row) against(target string, holds bool) row {
	r.target, r.holds = target, holds
	return r
}

// samples holds each contender's readings, in the order in which the contenders first came.
type samples[T cmp.Ordered] struct {
	names    []string
	readings map[string][]T
}

func (s *samples[T]) add(name string, readings ...T) {
	if s.readings == nil {
		s.readings = map[string][]T{}
	}
	if !slices.Contains(s.names, name) {
		s.names = append(s.names, name)
	}
	s.readings[name] = append(s.readings[name], readings...)
}

func (s *samples[T]) figures(summarize func([]T) T) []figure[T] {
	var all []figure[T]
	for _, name := range s.names {
		all = append(all, figure[T]{name, summarize(s.readings[name])})
	}
	return all
}

func median[T cmp.Ordered](readings []T) T { return percentile(readings, 50) }
func p99[T cmp.Ordered](readings []T) T    { return percentile(readings, 99) }

// percentile goes by nearest rank.
func percentile[T cmp.Ordered](readings []T, percent float64) T {
	rank := int(math.Ceil(percent * float64(len(readings)) / 100))
	return slices.Sorted(slices.Values(readings))[rank-1]
}

func duration(d time.Duration) string {
	switch ms := d.Seconds() * 1000; {
	case math.Abs(ms) < 10:
		return fmt.Sprintf("%.1f ms", ms)
	case math.Abs(ms) < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

// kibibytes is the unit in which the system reports resident memory.
type kibibytes int

const mebibyte kibibytes = 1024

func (k kibibytes) String() string { return fmt.Sprintf("%.0f MiB", float64(k)/float64(mebibyte)) }
