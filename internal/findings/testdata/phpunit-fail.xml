<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="CartTest" file="/project/CartTest.php" tests="6" assertions="4" errors="1" warnings="0" failures="3" skipped="1" time="0.003015">
    <testcase name="testPasses" class="CartTest" classname="CartTest" file="/project/CartTest.php" line="4" assertions="1" time="0.002251"/>
    <testcase name="testAddsUp" class="CartTest" classname="CartTest" file="/project/CartTest.php" line="5" assertions="1" time="0.000435">
      <failure type="PHPUnit\Framework\ExpectationFailedException">CartTest::testAddsUp
Failed asserting that 3 is identical to 2.

/project/CartTest.php:5</failure>
    </testcase>
    <testcase name="testEmpty" class="CartTest" classname="CartTest" file="/project/CartTest.php" line="6" assertions="0" time="0.000177">
      <error type="PHPUnit\Framework\Error\Warning">CartTest::testEmpty
Undefined array key 0

/project/Cart.php:2
/project/CartTest.php:6</error>
    </testcase>
    <testsuite name="CartTest::testEach" tests="2" assertions="2" errors="0" warnings="0" failures="2" skipped="0" time="0.000065">
      <testcase name="testEach with data set #0" class="CartTest" classname="CartTest" file="/project/CartTest.php" line="8" assertions="1" time="0.000047">
        <failure type="PHPUnit\Framework\ExpectationFailedException">CartTest::testEach with data set #0 (1)
Failed asserting that 2 is identical to 1.

/project/CartTest.php:8</failure>
      </testcase>
      <testcase name="testEach with data set &quot;two&quot;" class="CartTest" classname="CartTest" file="/project/CartTest.php" line="8" assertions="1" time="0.000017">
        <failure type="PHPUnit\Framework\ExpectationFailedException">CartTest::testEach with data set "two" (2)
Failed asserting that 3 is identical to 2.

/project/CartTest.php:8</failure>
      </testcase>
    </testsuite>
    <testcase name="testWaits" class="CartTest" classname="CartTest" file="/project/CartTest.php" line="10" assertions="0" time="0.000087">
      <skipped/>
    </testcase>
  </testsuite>
</testsuites>
