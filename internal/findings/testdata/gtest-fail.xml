<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="5" failures="2" disabled="1" errors="0" time="0" timestamp="2026-12-27T12:34:59.326" name="AllTests">
  <testsuite name="Cart" tests="3" failures="1" disabled="1" skipped="0" errors="0" time="0" timestamp="2026-12-27T12:34:59.326">
    <testcase name="Passes" file="cart_test.cc" line="3" status="run" result="completed" time="0" timestamp="2026-12-27T12:34:59.326" classname="Cart" />
    <testcase name="AddsUp" file="cart_test.cc" line="4" status="run" result="completed" time="0" timestamp="2026-12-27T12:34:59.326" classname="Cart">
      <failure message="cart_test.cc:4&#x0A;Expected equality of these values:&#x0A;  total(2)&#x0A;    Which is: 4&#x0A;  2" type=""><![CDATA[cart_test.cc:4
Expected equality of these values:
  total(2)
    Which is: 4
  2]]></failure>
      <failure message="cart_test.cc:4&#x0A;Expected equality of these values:&#x0A;  total(3)&#x0A;    Which is: 6&#x0A;  3" type=""><![CDATA[cart_test.cc:4
Expected equality of these values:
  total(3)
    Which is: 6
  3]]></failure>
    </testcase>
    <testcase name="DISABLED_Waits" file="cart_test.cc" line="5" status="notrun" result="suppressed" time="0" timestamp="1970-01-01T00:00:00.000" classname="Cart" />
  </testsuite>
  <testsuite name="Prices/Each" tests="2" failures="1" disabled="0" skipped="0" errors="0" time="0" timestamp="2026-12-27T12:34:59.326">
    <testcase name="Same/0" value_param="0" file="cart_test.cc" line="7" status="run" result="completed" time="0" timestamp="2026-12-27T12:34:59.326" classname="Prices/Each" />
    <testcase name="Same/1" value_param="1" file="cart_test.cc" line="7" status="run" result="completed" time="0" timestamp="2026-12-27T12:34:59.326" classname="Prices/Each">
      <failure message="cart_test.cc:7&#x0A;Expected equality of these values:&#x0A;  total(GetParam())&#x0A;    Which is: 2&#x0A;  GetParam()&#x0A;    Which is: 1" type=""><![CDATA[cart_test.cc:7
Expected equality of these values:
  total(GetParam())
    Which is: 2
  GetParam()
    Which is: 1]]></failure>
    </testcase>
  </testsuite>
</testsuites>
