"""Checks binary_gap(n) in the file that the first argument names."""

import runpy
import subprocess
import sys
import unittest

path = sys.argv.pop(1)
binary_gap = runpy.run_path(path)["binary_gap"]


class BinaryGap(unittest.TestCase):
    def test_finds_the_longest_gap(self):
        self.assertEqual([binary_gap(n) for n in (9, 529, 1041)], [2, 4, 5])

    def test_needs_a_one_on_both_sides(self):
        self.assertEqual([binary_gap(n) for n in (1, 15, 20, 32)], [0, 0, 1, 0])

    def test_rejects_other_input(self):
        for other in (0, -9, 9.0, "9", None):
            with self.subTest(other), self.assertRaises(ValueError):
                binary_gap(other)

    def test_prints_examples(self):
        printed = subprocess.check_output([sys.executable, path], text=True)
        self.assertGreaterEqual(len(printed.splitlines()), 3)


unittest.main()
