package findings

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	"goal-lsp/internal/evidence"
)

// These limits keep a flood of output from filling memory. Past the first two, reading stops and the evidence has not ended.
const (
	maxReported = 210_000
	maxBytes    = 32 << 20
	// Past maxPassedBytes, passing tests are only counted, and reading goes on.
	maxPassedBytes = 12 << 20

	// Each of these is about what one item takes, apart from its name or message.
	reportedBytes = 48
	passedBytes   = 160
	failureBytes  = 900
	nameUseBytes  = 64
)

// A tally gathers what the tools read.
type tally struct {
	command  Command
	resolved map[string]*[]string
	bytes    int
	// transcribed is the size of the failures' transcripts. It is not in bytes, so that it never stops the reading.
	transcribed int
	// exit is known only once the output has ended.
	exit int

	// output holds the tests that the output names, and junit those that the reports name.
	output, junit      results
	reported           []reported
	sarif              []reported
	finished, unloaded []string
	pointedAt          []Place
	unbuilt            bool

	// running names the runners that started and have not printed their summary.
	running map[string]bool
	// summaries counts the closing summaries. Unnamed says that one counted more failures than were named.
	summaries int
	unnamed   bool
	// sawPytest and sawGolangci say that the output shows those tools.
	sawPytest, sawGolangci bool
	// ranNothing and ranSome say that a runner had no test to run, and that one had some.
	ranNothing, ranSome bool
	// statuses lists the exit statuses other than 1 by which the tools that were seen report plain failure.
	statuses map[int]bool
	// stopped says why a tool did not reach its end, and leftOut why a later step did not run. Either becomes the evidence's Gap.
	stopped, leftOut string
	// failFast is an option in the command that makes a runner stop at its first failure.
	failFast string
	// listsFiles says that the command is a formatter, which prints the bare names of the files that it would change.
	listsFiles bool

	step steps
	// failedReports counts the reports that hold a failure.
	failedReports int
}

// results are the tests and crashes that one source names.
type results struct {
	failures []*failure
	passed   []evidence.Test
	// known holds each test under its suite and name, and each crash under its key. A test that passed is nil.
	known map[[2]string]*failure
	// counts are the source's own. Surplus is the part of them that counts a test again, for a subtest or a teardown.
	counts  *evidence.Counts
	surplus evidence.Counts
	// doubtfulPasses may be surplus too, but the output is too short to tell. A report settles it.
	doubtfulPasses int
	passedBytes    int
}

func newTally(command Command) *tally {
	return &tally{
		command: command, resolved: map[string]*[]string{}, running: map[string]bool{}, statuses: map[int]bool{},
		failFast: failFastOption(command.Script), listsFiles: fileLister.MatchString(command.Script),
		output: results{known: map[[2]string]*failure{}}, junit: results{known: map[[2]string]*failure{}},
	}
}

func (t *tally) full() bool { return t.bytes > maxBytes || len(t.reported)+len(t.sarif) > maxReported }

// fail records a failure, and returns it or the one that was recorded under the same name.
func (t *tally) fail(f *failure) *failure {
	t.step.explained()
	return t.failIn(&t.output, f)
}

func (t *tally) failIn(r *results, f *failure) *failure {
	id := [2]string{f.test.Suite, f.test.Name + f.key}
	if earlier := r.known[id]; earlier != nil {
		return earlier
	}
	t.bytes += failureBytes + len(id[0]) + 2*len(id[1])
	r.known[id], r.failures = f, append(r.failures, f)
	return f
}

func (t *tally) pass(suite, name string, file place) { t.output.pass(suite, name, file) }

func (r *results) pass(suite, name string, file place) {
	if r.passedBytes > maxPassedBytes {
		return
	}
	test := newTest(suite, name)
	if file.namesakes() == nil {
		test.File = file.file()
	}
	id := [2]string{test.Suite, test.Name}
	if _, known := r.known[id]; !known {
		r.passedBytes += passedBytes + len(suite) + len(name)
		r.known[id], r.passed = nil, append(r.passed, test)
	}
	// A part of the list would make the rest look lost.
	if r.passedBytes > maxPassedBytes {
		r.passed = nil
		maps.DeleteFunc(r.known, func(_ [2]string, f *failure) bool { return f == nil })
	}
}

// nameUses counts the tests of each name, by its hash.
type nameUses map[uint64]int32

// numbered tells apart the tests of a runner that lets several have one name.
func (t *tally) numbered(uses *nameUses, name string) string {
	if *uses == nil {
		*uses = nameUses{}
	}
	key := hash(name)
	if (*uses)[key]++; (*uses)[key] > 1 {
		return name + " #" + strconv.Itoa(int((*uses)[key]))
	}
	t.bytes += nameUseBytes
	return name
}

func (r *results) count(passed, failed int) {
	if r.counts == nil {
		r.counts = &evidence.Counts{}
	}
	r.counts.Passed += max(passed, 0)
	r.counts.Failed += failed
}

func (r *results) total() evidence.Counts { return *cmp.Or(r.counts, &evidence.Counts{}) }

// tests counts each test once, so that mending a failure does not change how many ran.
func (r *results) tests() evidence.Counts {
	all := r.total()
	return evidence.Counts{Passed: max(all.Passed-r.surplus.Passed, 0), Failed: max(all.Failed-r.surplus.Failed, 0)}
}

// start notes that a runner has begun.
func (t *tally) start(runner string) { t.running[runner] = true }

// restart notes a runner's first line. If it was running already, then that run never ended.
func (t *tally) restart(runner string) {
	if t.running[runner] {
		t.stop(unfinished(runner))
	}
	t.start(runner)
}

// summary notes a runner's closing counts, and how many failures it had named.
func (t *tally) summary(runner string, passed, failed, named int) {
	t.output.count(passed, failed)
	t.unnamed = t.unnamed || named < failed
	t.ran(passed+failed > 0)
	t.end(runner)
	if failed > 0 {
		t.step.explained()
	}
}

func (t *tally) ran(some bool) {
	t.ranSome, t.ranNothing = t.ranSome || some, t.ranNothing || !some
}

// end notes that a runner has reached its end. What could not be read before that was printed by its tests.
func (t *tally) end(runner string) {
	delete(t.running, runner)
	t.summaries++
	t.step.forgetStrays()
}

// finishSuite notes a suite that ran to its end.
func (t *tally) finishSuite(suite string) { t.finished = t.remember(t.finished, suite) }

// unload records a suite that did not build.
func (t *tally) unload(suite string) {
	t.unloaded, t.unbuilt = t.remember(t.unloaded, suite), true
}

func (t *tally) remember(suites []string, suite string) []string {
	if suite == "" || len(suites) > 0 && suites[len(suites)-1] == suite {
		return suites
	}
	t.bytes += reportedBytes + len(suite)
	return append(suites, strings.Clone(suite))
}

// notLoaded records a suite that did not build, as a crash.
func (t *tally) notLoaded(suite string, file place) *failure {
	t.unload(suite)
	return t.fail(unloadedSuite(suite, file))
}

func unloadedSuite(suite string, file place) *failure {
	suite = strings.Clone(suite)
	return &failure{key: suite + " did not load", title: cmp.Or(file.file(), suite), home: file, unbuilt: true}
}

// stop says why the evidence has not ended. The first reason stands.
func (t *tally) stop(gap string) { t.stopped = cmp.Or(t.stopped, gap) }

// leaveOut says why a later step did not run. The first reason stands.
func (t *tally) leaveOut(gap string) { t.leftOut = cmp.Or(t.leftOut, gap) }

func unfinished(runner string) string {
	return runner + " did not reach its closing summary; mend what ends it early"
}
