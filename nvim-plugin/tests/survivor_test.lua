local Editor = require("support.editor")
local expect = require("support.expect")

local tests = {}

local shipping = "def shipping(cents):\n    if cents >= 5000:\n        return 0\n    return 495\n"
local shipping_test = [[
import unittest

from shipping import shipping


class Shipping(unittest.TestCase):
    def test_orders(self):
        self.assertEqual([shipping(1000), shipping(8000)], [495, 0])
]]
local boundary = "\n    def test_boundary(self):\n        self.assertEqual(shipping(5000), 0)\n"

tests["a fault that the tests miss in a fix is marked, and a code action has a test written for it"] = function(project)
  project:write("shipping.py", (shipping:gsub("5000", "50000")))
  project:write("test_shipping.py", shipping_test)
  local editor = Editor.open(project, "shipping.py")
  editor:command("Goal")
  editor:answer("Goal", "Make the tests pass")
  project.model:write(shipping)
  editor:notice("Met and applied")
  editor:await_diagnostics({ "2 strength", "2 strength" })
  expect.contains(editor:marks(), "the tests still pass with `>` here")

  editor:command("write | call cursor(2, 5) | lua vim.lsp.buf.code_action()")
  editor:answer("Code actions", "Write a test that catches this")
  local call = project.model:write(shipping_test .. boundary)
  expect.contains(call.prompt, "`if cents >= 5000:` becomes `if cents > 5000:`")
  editor:notice("Met and applied")
  expect.equal(editor:text("test_shipping.py"), shipping_test .. boundary)
  editor:await_diagnostics({})
end

return tests
