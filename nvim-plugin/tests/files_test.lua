local Editor = require("support.editor")
local Terminal = require("support.terminal")
local expect = require("support.expect")

local tests = {}

local shop = {
  ["cart.py"] = "from total import total\n\n\ndef cart():\n    return total([1, 2])\n",
  ["bill.py"] = "from total import total\n\n\ndef bill():\n    return total([3, 4])\n",
  ["total.py"] = "def total(prices):\n    return sum(prices)\n",
}

local renamed = {
  ["cart.py"] = "from money.amount import amount\n\n\ndef cart():\n    return amount([1, 2])\n",
  ["bill.py"] = "from money.amount import amount\n\n\ndef bill():\n    return amount([3, 4])\n",
  ["money/amount.py"] = "def amount(prices):\n    return sum(prices)\n",
}

local shop_test = [[
import unittest

from bill import bill
from cart import cart
%s

class Shop(unittest.TestCase):
    def test_cart(self):
        self.assertEqual(cart(), 3)

    def test_bill(self):
        self.assertEqual(bill(), 7)
]]

local function fenced(files)
  return vim
    .iter(files)
    :map(function(name, text)
      return ("%s\n```\n%s```\n"):format(name, text)
    end)
    :join("")
end

local function stock(project, files, import)
  vim.fn.delete(project.root .. "/factorial.py")
  vim.fn.delete(project.root .. "/test_factorial.py")
  project:write(".gitignore", "__pycache__\n")
  project:write("test_shop.py", shop_test:format(import or ""))
  for name, text in pairs(vim.tbl_extend("keep", files, shop)) do
    project:write(name, text)
  end
end

local function make_the_tests_pass(editor)
  editor:command("Goal")
  editor:answer("Goal", "Make the tests pass")
end

local function offer_rename(project)
  stock(project, {}, "from money.amount import amount\n")
  local editor = Editor.open(project, "cart.py")
  make_the_tests_pass(editor)
  project.model:reply(fenced(renamed) .. "DELETE: total.py\n")
  editor:notice("Met, and ready to review: 4 files changed")
  return editor
end

tests["a rename opens as a list of diffs, lands whole, and can be taken back"] = function(project)
  local editor = offer_rename(project)
  editor:command("split total.py | wincmd p")
  editor:command("Goal preview")
  expect.equal(vim.split(editor:shows("preview", "total.py"), "\n", { trimempty = true }), {
    " modified bill.py  +2 -2",
    " modified cart.py  +2 -2",
    " added    money/amount.py  +2 -0",
    " deleted  total.py  +0 -2",
  })
  expect.equal({ editor:text("before"), editor:text("after") }, { shop["bill.py"], renamed["bill.py"] })
  editor:type("j")
  editor:shows("after", "def cart")
  editor:type("<CR><Tab>")
  editor:shows("after", "def amount")
  editor:type("a")
  editor:notice("Applied. Unsaved: bill.py, cart.py, money/amount.py. Deleted: total.py.  :wall")
  expect.equal(editor:lua("return { vim.fn.tabpagenr('$'), vim.fn.bufname(), vim.wo.diff }"), { 1, "cart.py", false })
  editor:await_statusline("Goal 2 tests pass")
  editor:command("wall")
  for name, text in pairs(renamed) do
    expect.equal(project:read(name), text)
  end
  expect.equal(vim.uv.fs_stat(project.root .. "/total.py"), nil)

  editor:command("Goal restore 1 0")
  editor:notice("Deleted: money/amount.py.")
  editor:command("wall")
  for name, text in pairs(shop) do
    expect.equal(project:read(name), text)
  end
end

tests["a buffer that cannot be changed leaves no file changed"] = function(project)
  local editor = offer_rename(project)
  editor:command("setlocal nomodifiable")
  editor:command("Goal apply")
  editor:notice("Not applied")
  for name, text in pairs(shop) do
    editor:command("edit " .. name)
    expect.equal({ editor:text(name), project:read(name) }, { text, text })
  end
  expect.equal(vim.uv.fs_stat(project.root .. "/money"), nil)
end

---Applies the rename, and types in a file just as the edit arrives.
local function apply_while_typing(project, name, with_plugin)
  local editor = offer_rename(project)
  editor:command("split " .. name)
  editor:await("return vim.lsp.get_clients({ bufnr = 0 })[1] ~= nil")
  editor:command("wincmd p")
  editor:lua(
    [[
    local name, with_plugin = ...
    local handlers = vim.lsp.get_clients()[1].handlers
    local apply = (with_plugin and handlers or vim.lsp.handlers)["workspace/applyEdit"]
    handlers["workspace/applyEdit"] = function(...)
      handlers["workspace/applyEdit"] = apply
      vim.fn.appendbufline(name, 0, "# typed")
      return apply(...)
    end]],
    name,
    with_plugin
  )
  editor:command("Goal apply")
  return editor, editor:event("GoalDelivered")
end

for way, with_plugin in pairs({ ["the plugin's"] = true, ["Neovim's own"] = false }) do
  tests["a keystroke in another file survives " .. way .. " handling of the edit"] = function(project)
    local editor, delivered = apply_while_typing(project, "bill.py", with_plugin)
    expect.equal(delivered.message, "applied")
    for name, text in pairs(renamed) do
      expect.equal(editor:text(name), (name == "bill.py" and "# typed\n" or "") .. text)
    end
  end
end

tests["a keystroke in a file that is to be deleted keeps it"] = function(project)
  local editor, delivered = apply_while_typing(project, "total.py", true)
  expect.contains(delivered.message, "conflicts")
  expect.equal(
    { editor:text("total.py"), editor:text("cart.py") },
    { "# typed\n" .. shop["total.py"], shop["cart.py"] }
  )
end

tests["a list of diffs can be closed from any window, and discarded"] = function(project)
  local editor = offer_rename(project)
  editor:command("Goal preview")
  editor:shows("after", "def bill")
  editor:type("<CR>:quit<CR>")
  editor:await("return vim.fn.tabpagenr('$') == 1")
  editor:command("Goal preview")
  editor:shows("after", "def bill")
  local earlier = editor:lua("return vim.fn.bufnr()")
  editor:command("Goal preview")
  editor:await(("return vim.fn.bufnr() > %d and vim.fn.tabpagenr('$') == 2 and vim.fn.winnr('$') == 3"):format(earlier))
  editor:type("D")
  editor:notice("Discarded")
  editor:await("return vim.fn.tabpagenr('$') == 1")
  expect.equal(editor:text("cart.py"), shop["cart.py"])
end

tests["a blocked run can be widened"] = function(project)
  stock(project, { ["total.py"] = "def total(prices):\n    return max(prices)\n" })
  local editor = Editor.open(project, "cart.py")
  editor:lua(
    "require('goal.server').execute(1, 'goal.set', ...)",
    { criteria = { { run = "python3 -m unittest" } }, run = true }
  )
  project.model:reply("BLOCKED: the fault is in total.py")
  editor:notice(":Goal widen")
  editor:command("Goal widen")
  project.model:reply(fenced({ ["total.py"] = shop["total.py"] }))
  editor:notice("Met, and ready to review: total.py changed")
  editor:command("Goal preview")
  expect.equal(editor:shows("after", "sum"), shop["total.py"])
end

tests["a fix in two files, from the test, on 80 columns"] = function(project)
  local mended = { ["cart.py"] = shop["cart.py"], ["bill.py"] = shop["bill.py"] }
  stock(project, { ["cart.py"] = shop["cart.py"]:gsub("2", "1"), ["bill.py"] = (shop["bill.py"]:gsub("4", "3")) })
  local load = ("lua vim.g.loaded_python3_provider = 0 vim.opt.runtimepath:prepend(%q)"):format(project.clone)
  local terminal = Terminal.open(project, { vim.v.progpath, "--clean", "-n", "--cmd", load, "test_shop.py" })
  terminal:shows("import unittest")
  terminal:type(":Goal\r")
  terminal:type(terminal:shows("Make the tests pass"):match("(%d+): Make the tests pass") .. "\r")
  project.model:reply(fenced(mended))
  terminal:shows(":Goal preview")
  terminal:type(":Goal preview\r")
  expect.contains(terminal:shows("a apply all"), "modified cart.py")
  terminal:shows("total([3, 4])")
  terminal:type("\t")
  terminal:shows("total([1, 2])")
  terminal:type("a")
  terminal:shows("Unsaved: bill.py, cart.py.")
  terminal:verify()
  terminal:type(":wall\r")
  expect.eventually("both files to be saved", function()
    return project:read("cart.py") == mended["cart.py"] and project:read("bill.py") == mended["bill.py"]
  end)
end

tests["Helix takes a rename from its code actions"] = function(project)
  stock(project, {}, "from money.amount import amount\n")
  local docs = project.read_file(project.clone .. "/docs/editors.md")
  project:write("../.config/helix/languages.toml", docs:match("```toml\n(.-)```"))
  -- Its diagnostic shows that the server is up.
  project:write(".goals/team.yaml", "files: cart.py\ncriteria: [{forbid: 'import total'}]\n")
  project.env.PATH = project.clone .. "/bin:" .. project.env.PATH
  local terminal = Terminal.open(project, { "hx", "--", "cart.py" })
  terminal:shows("●")
  terminal:type(" a")
  terminal:shows("Make the tests pass")
  terminal:type("\t\t\r")
  project.model:reply(fenced(renamed) .. "DELETE: total.py\n")
  terminal:shows("Met, and ready to review: 4 files")
  terminal:type(" a")
  terminal:shows("Apply the met version (4 files)")
  terminal:type("\t\r")
  terminal:shows("cart.py [+]")
  terminal:type(":write-all\r")
  for name, text in pairs(renamed) do
    expect.eventually(name .. " to be saved", function()
      -- A file is missing for a moment while Helix saves it.
      local exists, saved = pcall(project.read, project, name)
      return exists and saved == text
    end)
  end
  expect.equal(vim.uv.fs_stat(project.root .. "/total.py"), nil)
  expect.eventually("the delivery to be recorded", function()
    local status = vim
      .system(
        { project.clone .. "/bin/goal-lsp", "status", "cart.py", "--json" },
        { cwd = project.root, env = project.env, clear_env = true }
      )
      :wait()
    return status.stdout:find('"done"')
  end)
end

return tests
