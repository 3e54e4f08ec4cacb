<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="4" skipped="0" tests="7" time="0.074" timestamp="2026-12-27T12:34:51.133099+00:00" hostname="host"><testcase classname="test_cart" name="test_passes" time="0.000" /><testcase classname="test_cart" name="test_total" time="0.001"><failure message="assert 3 == 2&#10; +  where 3 = total([2])">&gt;   def test_total(): assert total([2]) == 2
                      ^^^^^^^^^^^^^^^^^^^^^^
E   assert 3 == 2
E    +  where 3 = total([2])

test_cart.py:4: AssertionError</failure></testcase><testcase classname="test_cart.TestCart" name="test_each" time="0.003"><failure message="AssertionError: 2 != 1">self = &lt;test_cart.TestCart testMethod=test_each&gt;

    def test_each(self):
        for n in (1, 2):
&gt;           with self.subTest(n=n): self.assertEqual(total([n]), n)
                                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
E           AssertionError: 2 != 1

test_cart.py:10: AssertionError</failure><failure message="AssertionError: 3 != 2">self = &lt;test_cart.TestCart testMethod=test_each&gt;

    def test_each(self):
        for n in (1, 2):
&gt;           with self.subTest(n=n): self.assertEqual(total([n]), n)
                                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
E           AssertionError: 3 != 2

test_cart.py:10: AssertionError</failure></testcase><testcase classname="test_cart.TestCart" name="test_empty" time="0.000"><failure message="IndexError: list index out of range">self = &lt;test_cart.TestCart testMethod=test_empty&gt;

&gt;   def test_empty(self): total([])
                          ^^^^^^^^^

test_cart.py:6: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

p = []

    def total(p):
&gt;       return p[0] + 1
               ^^^^
E       IndexError: list index out of range

cart.py:2: IndexError</failure></testcase><testcase classname="test_cart.TestCart" name="test_exists" time="0.000" /></testsuite></testsuites>