import unittest

from invoice import cents


class Cents(unittest.TestCase):
    def test_whole_price(self):
        self.assertEqual(cents("12"), 1200)

    def test_no_price(self):
        self.assertEqual(cents("n/a"), 0)

    def test_no_cent_is_lost(self):
        self.assertEqual(cents("19.99"), 1999)
