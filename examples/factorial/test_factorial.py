import unittest

from factorial import factorial


class FactorialTest(unittest.TestCase):
    def test_zero(self):
        self.assertEqual(factorial(0), 1)

    def test_five(self):
        self.assertEqual(factorial(5), 120)
