import unittest

from orders import repeated_ids


class RepeatedIds(unittest.TestCase):
    def test_none(self):
        self.assertEqual(repeated_ids([]), [])
        self.assertEqual(repeated_ids([1, 2, 3]), [])

    def test_each_is_listed_once(self):
        self.assertEqual(repeated_ids([7, 7, 7]), [7])

    def test_order_of_first_occurrence(self):
        self.assertEqual(repeated_ids([9, 2, 5, 2, 9]), [9, 2])
