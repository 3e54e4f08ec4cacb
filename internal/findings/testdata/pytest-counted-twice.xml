<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="3" failures="14" skipped="0" tests="21" time="0.427" timestamp="2026-12-27T12:54:04.391896+00:00"><testcase classname="test_cart.T" name="test_a" time="0.110"><failure message="AssertionError: 1 != 0">test_cart.py:5: in test_a
    with self.subTest(i=i): self.assertEqual(m.a(i),i)
                            ^^^^^^^^^^^^^^^^^^^^^^^^^^
E   AssertionError: 1 != 0</failure><failure message="AssertionError: 2 != 1">test_cart.py:5: in test_a
    with self.subTest(i=i): self.assertEqual(m.a(i),i)
                            ^^^^^^^^^^^^^^^^^^^^^^^^^^
E   AssertionError: 2 != 1</failure><failure message="AssertionError: 3 != 2">test_cart.py:5: in test_a
    with self.subTest(i=i): self.assertEqual(m.a(i),i)
                            ^^^^^^^^^^^^^^^^^^^^^^^^^^
E   AssertionError: 3 != 2</failure><failure message="AssertionError: 4 != 3">test_cart.py:5: in test_a
    with self.subTest(i=i): self.assertEqual(m.a(i),i)
                            ^^^^^^^^^^^^^^^^^^^^^^^^^^
E   AssertionError: 4 != 3</failure></testcase><testcase classname="test_cart.T" name="test_b" time="0.019"><failure message="AssertionError: 1 != 0">test_cart.py:8: in test_b
    with self.subTest('x',i=i): self.assertEqual(m.b(i),i)
                                ^^^^^^^^^^^^^^^^^^^^^^^^^^
E   AssertionError: 1 != 0</failure><failure message="AssertionError: 2 != 1">test_cart.py:8: in test_b
    with self.subTest('x',i=i): self.assertEqual(m.b(i),i)
                                ^^^^^^^^^^^^^^^^^^^^^^^^^^
E   AssertionError: 2 != 1</failure><failure message="AssertionError: 3 != 2">test_cart.py:8: in test_b
    with self.subTest('x',i=i): self.assertEqual(m.b(i),i)
                                ^^^^^^^^^^^^^^^^^^^^^^^^^^
E   AssertionError: 3 != 2</failure></testcase><testcase classname="test_cart.T" name="test_c" time="0.001" /><testcase classname="test_cart" name="test_a[1-a - b]" time="0.001"><failure message="assert 2 == 1&#10; +  where 2 = &lt;function a at 0x7f755cf37600&gt;(1)&#10; +    where &lt;function a at 0x7f755cf37600&gt; = m.a">test_cart.py:16: in test_a
    def test_a(i,s): assert m.a(i)==i
                     ^^^^^^^^^^^^^^^^
E   assert 2 == 1
E    +  where 2 = &lt;function a at 0x7f755cf37600&gt;(1)
E    +    where &lt;function a at 0x7f755cf37600&gt; = m.a</failure></testcase><testcase classname="test_cart" name="test_a[2-x::y]]" time="0.001"><failure message="assert 3 == 2&#10; +  where 3 = &lt;function a at 0x7f755cf37600&gt;(2)&#10; +    where &lt;function a at 0x7f755cf37600&gt; = m.a">test_cart.py:16: in test_a
    def test_a(i,s): assert m.a(i)==i
                     ^^^^^^^^^^^^^^^^
E   assert 3 == 2
E    +  where 3 = &lt;function a at 0x7f755cf37600&gt;(2)
E    +    where &lt;function a at 0x7f755cf37600&gt; = m.a</failure></testcase><testcase classname="test_cart" name="test_a[3-\xe9]" time="0.006"><failure message="assert 4 == 3&#10; +  where 4 = &lt;function a at 0x7f755cf37600&gt;(3)&#10; +    where &lt;function a at 0x7f755cf37600&gt; = m.a">test_cart.py:16: in test_a
    def test_a(i,s): assert m.a(i)==i
                     ^^^^^^^^^^^^^^^^
E   assert 4 == 3
E    +  where 4 = &lt;function a at 0x7f755cf37600&gt;(3)
E    +    where &lt;function a at 0x7f755cf37600&gt; = m.a</failure></testcase><testcase classname="test_cart" name="test_b" time="0.001"><error message="failed on teardown with &quot;assert 1 == 0&#10; +  where 1 = &lt;function b at 0x7f755cf376a0&gt;(0)&#10; +    where &lt;function b at 0x7f755cf376a0&gt; = m.b&quot;">test_cart.py:14: in fx
    assert m.b(0)==0
E   assert 1 == 0
E    +  where 1 = &lt;function b at 0x7f755cf376a0&gt;(0)
E    +    where &lt;function b at 0x7f755cf376a0&gt; = m.b</error></testcase><testcase classname="test_cart" name="test_bb" time="0.001"><failure message="assert 2 == 1&#10; +  where 2 = &lt;function b at 0x7f755cf376a0&gt;(1)&#10; +    where &lt;function b at 0x7f755cf376a0&gt; = m.b">test_cart.py:18: in test_bb
    def test_bb(fx): assert m.b(1)==1
                     ^^^^^^^^^^^^^^^^
E   assert 2 == 1
E    +  where 2 = &lt;function b at 0x7f755cf376a0&gt;(1)
E    +    where &lt;function b at 0x7f755cf376a0&gt; = m.b</failure></testcase><testcase classname="test_cart" name="test_bb" time="0.000"><error message="failed on teardown with &quot;assert 1 == 0&#10; +  where 1 = &lt;function b at 0x7f755cf376a0&gt;(0)&#10; +    where &lt;function b at 0x7f755cf376a0&gt; = m.b&quot;">test_cart.py:14: in fx
    assert m.b(0)==0
E   assert 1 == 0
E    +  where 1 = &lt;function b at 0x7f755cf376a0&gt;(0)
E    +    where &lt;function b at 0x7f755cf376a0&gt; = m.b</error></testcase><testcase classname="test_cart" name="test_c" time="0.000" /><testcase classname="test_cart" name="test_setup" time="0.001"><error message="failed on setup with &quot;KeyError: 1&quot;">test_cart.py:21: in broken
    def broken(): raise KeyError(1)
                  ^^^^^^^^^^^^^^^^^
E   KeyError: 1</error></testcase><testcase classname="test_cart" name="test_fixture" time="0.042"><failure message="assert 1 == 0&#10; +  where 1 = &lt;function a at 0x7f755cf37600&gt;(0)&#10; +    where &lt;function a at 0x7f755cf37600&gt; = m.a">test_cart.py:25: in test_fixture
    with subtests.test(i=i): assert m.a(i)==i
                             ^^^^^^^^^^^^^^^^
E   assert 1 == 0
E    +  where 1 = &lt;function a at 0x7f755cf37600&gt;(0)
E    +    where &lt;function a at 0x7f755cf37600&gt; = m.a</failure><failure message="assert 2 == 1&#10; +  where 2 = &lt;function a at 0x7f755cf37600&gt;(1)&#10; +    where &lt;function a at 0x7f755cf37600&gt; = m.a">test_cart.py:25: in test_fixture
    with subtests.test(i=i): assert m.a(i)==i
                             ^^^^^^^^^^^^^^^^
E   assert 2 == 1
E    +  where 2 = &lt;function a at 0x7f755cf37600&gt;(1)
E    +    where &lt;function a at 0x7f755cf37600&gt; = m.a</failure><failure message="contains 2 failed subtests">contains 2 failed subtests</failure></testcase></testsuite></testsuites>