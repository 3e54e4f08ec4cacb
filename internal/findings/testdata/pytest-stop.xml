<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="2" time="0.042" timestamp="2026-12-27T12:34:52.949955+00:00" hostname="host"><testcase classname="test_cart" name="test_passes" time="0.000" /><testcase classname="test_cart" name="test_total" time="0.004"><failure message="assert 3 == 2&#10; +  where 3 = total([2])">&gt;   def test_total(): assert total([2]) == 2
                      ^^^^^^^^^^^^^^^^^^^^^^
E   assert 3 == 2
E    +  where 3 = total([2])

test_cart.py:4: AssertionError</failure></testcase></testsuite></testsuites>