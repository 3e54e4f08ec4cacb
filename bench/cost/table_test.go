package main

import (
	"strings"
	"testing"
	"time"
)

func TestPercentilesGoByNearestRank(t *testing.T) {
	var readings []int
	for n := 200; n > 0; n-- {
		readings = append(readings, n)
	}
	if got := [...]int{median(readings), p99(readings), p99([]int{7})}; got != [...]int{100, 198, 7} {
		t.Errorf("got %v", got)
	}
}

func TestARatioIsToTheFastestPeer(t *testing.T) {
	var times samples[time.Duration]
	times.add("goal-lsp", 100*time.Millisecond, time.Second, 90*time.Millisecond)
	times.add("slow", 4*time.Second)
	times.add("quick", 400*time.Millisecond)
	var table strings.Builder
	printTable(&table, []row{compareTimes("Time", times.figures(median)).against("a fifth", false)})
	if want := "| Time | 100 ms | slow 4.00 s; quick 400 ms | 0.25 | a fifth | **no** |\n"; !strings.HasSuffix(table.String(), want) {
		t.Errorf("got\n%s", &table)
	}
}
