import unittest

from lottery import draws
from tickets import label


class LotteryTest(unittest.TestCase):
    def test_no_balls(self):
        self.assertEqual(draws(0), 1)

    def test_five_balls(self):
        self.assertEqual(draws(5), 120)

    def test_label(self):
        self.assertEqual(label(7), "No. 0007")
