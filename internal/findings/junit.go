package findings

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

const maxNesting = 100

// junitReport reads one JUnit XML report.
type junitReport struct {
	tally  *tally
	suites []junitSuite
	// test is the open test case. Problems counts its failures and errors, and inProblem says that one is open.
	test               *failure
	problems           int
	skipped, inProblem bool
	fromPytest         bool
	sawSuite           bool
	// allProblems counts every failure and error so far, and uses counts the tests of each name.
	allProblems int
	uses        nameUses
}

type junitSuite struct {
	name, file string
	// declared is how many failures the suite says that it holds, and before is how many had been read when it began.
	declared, before int
}

func (t *tally) readJUnit(content *valueLimit) error {
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = declaredEncoding
	report := junitReport{tally: t}
	for depth := 0; !t.full(); content.next() {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && report.sawSuite:
			return nil
		case errors.Is(err, io.EOF):
			return errors.New("it holds no test suite")
		case err != nil:
			return err
		case depth > maxNesting:
			return errors.New("it is nested too deeply")
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
			report.open(token)
		case xml.EndElement:
			depth--
			report.close(token.Name.Local)
		case xml.CharData:
			if report.inProblem {
				report.readTrace(string(token))
			}
		}
	}
	return nil
}

func declaredEncoding(label string, input io.Reader) (io.Reader, error) {
	switch label = strings.ToLower(label); {
	case strings.HasPrefix(label, "utf"), strings.HasSuffix(label, "ascii"):
		// UTF-16 was decoded by its byte order mark, or else the declaration could not have been read.
		return input, nil
	case label == "iso-8859-1", label == "latin1", strings.HasSuffix(label, "1252"):
		return charmap.Windows1252.NewDecoder().Reader(input), nil
	}
	return nil, errors.New("write it in UTF-8")
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return clip(a.Value, maxLine)
		}
	}
	return ""
}

func (j *junitReport) open(e xml.StartElement) {
	switch e.Name.Local {
	case "testsuites", "testsuite":
		j.sawSuite = true
		j.tally.junit.count(0, 0)
		j.fromPytest = j.fromPytest || attribute(e, "name") == "pytest"
		declared := number(attribute(e, "failures")) + number(attribute(e, "errors"))
		j.suites = append(j.suites, junitSuite{attribute(e, "name"), attribute(e, "file"), declared, j.allProblems})
	case "testcase":
		j.openTest(e)
	case "flakyFailure", "flakyError", "rerunFailure", "rerunError":
		// Surefire adds these to a test that it ran again. They do not say how the test ended.
		j.allProblems++
	case "skipped":
		j.skipped = true
	case "failure", "error":
		if j.test == nil {
			j.tally.stop("a report holds an error outside any test; mend that first")
			return
		}
		message := attribute(e, "message")
		if message == "collection failure" {
			suite := strings.TrimPrefix(j.test.test.Suite+"."+j.test.test.Name, "pytest.")
			j.tally.unload(suite)
			j.test, message = unloadedSuite(suite, j.tally.moduleFile(suite)), ""
		}
		j.problems++
		j.allProblems++
		j.inProblem = j.problems == 1
		if first, _, _ := strings.Cut(strings.TrimSpace(message), "\n"); first != "" && j.inProblem {
			j.test.sayOnly(first)
		}
	}
}

func (j *junitReport) openTest(e xml.StartElement) {
	var suite junitSuite
	if len(j.suites) > 0 {
		suite = j.suites[len(j.suites)-1]
	}
	class := cmp.Or(attribute(e, "classname"), suite.name)
	file := j.tally.file(cmp.Or(attribute(e, "file"), suite.file))
	if !file.found() && j.fromPytest {
		file = j.tally.moduleFile(class)
	} else if !file.found() {
		file = j.tally.classFile(class)
	}
	name := attribute(e, "name")
	// Pytest lists a test again if its teardown fails. Elsewhere, two entries are two tests.
	if !j.fromPytest && name != "" {
		name = j.tally.numbered(&j.uses, class+name)[len(class):]
	}
	j.test, j.problems = failedTest(class, name).in(file), 0
	status := attribute(e, "status")
	// Pytest leaves a case with no name for the test that was interrupted.
	j.skipped = status == "notrun" || status == "disabled" || status == "skipped" || name == ""
}

// classFile finds the file of a class on the Java platform.
func (t *tally) classFile(class string) place {
	class, _, _ = strings.Cut(class, "$")
	if strings.ContainsAny(class, " /") {
		return place{}
	}
	name := strings.ReplaceAll(class, ".", "/")
	return cmp.Or(t.file("src/test/java/"+name+".java"), t.file("src/test/kotlin/"+name+".kt"))
}

func (j *junitReport) readTrace(trace string) {
	const maxLines = 500
	read := 0
	for text := range strings.Lines(trace) {
		if read++; read > maxLines {
			return
		}
		l := line{text: clip(plain(strings.TrimSuffix(text, "\n")), maxLine)}
		if j.tally.locate(&l); j.fromPytest {
			j.test.pytestLine(j.tally, &l)
		} else {
			j.test.stackLine(j.tally, &l)
		}
	}
}

func (j *junitReport) close(element string) {
	t := j.tally
	switch element {
	case "failure", "error":
		j.inProblem = false
	case "testcase":
		switch {
		case j.test == nil:
		case j.problems > 0:
			// Pytest counts each subtest that failed.
			if t.junit.count(0, 1); j.fromPytest {
				t.junit.count(0, j.problems-1)
				t.junit.surplus.Failed += j.problems - 1
			}
			if t.failIn(&t.junit, j.test) != j.test && j.fromPytest {
				t.junit.surplus.Failed++
			}
		case !j.skipped:
			t.junit.count(1, 0)
			t.junit.pass(j.test.test.Suite, j.test.test.Name, j.test.home)
		}
		j.test, j.inProblem = nil, false
	case "testsuites", "testsuite":
		suite := j.suites[len(j.suites)-1]
		j.suites = j.suites[:len(j.suites)-1]
		if j.allProblems-suite.before < suite.declared {
			t.stop("a report counts more failures than it names")
		}
		if j.fromPytest && j.allProblems > 0 && !t.sawPytest {
			t.checkUnseenPytest()
		}
		if len(j.suites) == 0 {
			t.ran(t.junit.total().Passed+t.junit.total().Failed > 0)
		}
	}
}
