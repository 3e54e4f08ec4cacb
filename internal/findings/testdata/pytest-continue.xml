<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="1" failures="4" skipped="0" tests="8" time="0.095" timestamp="2026-12-27T12:34:55.517840+00:00" hostname="host"><testcase classname="" name="test_new" time="0.000"><error message="collection failure">ImportError while importing test module '/project/test_new.py'.
Hint: make sure your test modules/packages have valid Python names.
Traceback:
/usr/lib/python3.11/importlib/__init__.py:126: in import_module
    return _bootstrap._gcd_import(name[level:], package, level)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
test_new.py:1: in &lt;module&gt;
    import nothing
E   ModuleNotFoundError: No module named 'nothing'</error></testcase><testcase classname="test_cart" name="test_passes" time="0.001" /><testcase classname="test_cart" name="test_total" time="0.001"><failure message="assert 3 == 2&#10; +  where 3 = total([2])">test_cart.py:4: in test_total
    def test_total(): assert total([2]) == 2
                      ^^^^^^^^^^^^^^^^^^^^^^
E   assert 3 == 2
E    +  where 3 = total([2])</failure></testcase><testcase classname="test_cart.TestCart" name="test_each" time="0.004"><failure message="AssertionError: 2 != 1">test_cart.py:10: in test_each
    with self.subTest(n=n): self.assertEqual(total([n]), n)
                            ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
E   AssertionError: 2 != 1</failure><failure message="AssertionError: 3 != 2">test_cart.py:10: in test_each
    with self.subTest(n=n): self.assertEqual(total([n]), n)
                            ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
E   AssertionError: 3 != 2</failure></testcase><testcase classname="test_cart.TestCart" name="test_empty" time="0.001"><failure message="IndexError: list index out of range">test_cart.py:6: in test_empty
    def test_empty(self): total([])
                          ^^^^^^^^^
cart.py:2: in total
    return p[0] + 1
           ^^^^
E   IndexError: list index out of range</failure></testcase><testcase classname="test_cart.TestCart" name="test_exists" time="0.000" /></testsuite></testsuites>