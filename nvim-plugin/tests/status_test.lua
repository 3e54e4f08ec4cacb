local Editor = require("support.editor")
local expect = require("support.expect")

local tests = {}

local function await_place(editor, file, line)
  editor:await("local file, line = ...; return vim.fn.expand('%:t') == file and vim.fn.line('.') == line", file, line)
end

tests["a broken objective is named, and opens from the status and the menu"] = function(project)
  project:write(".goals/docs.yaml", "files: factorial.py\ncriterea:\n  - match: x\n")
  local editor = Editor.open(project, "factorial.py")
  editor:await_statusline("Goal docs.yaml is broken")
  editor:command("Goal status")
  expect.equal(editor:shows("status", ".goals/docs.yaml is broken"):find("no objective"), nil)
  editor:type("<CR>")
  await_place(editor, "docs.yaml", 2)
  expect.contains(editor:text("status"), "criterea")

  editor:command("edit factorial.py")
  editor:command("Goal")
  editor:answer("Goal", "docs.yaml")
  await_place(editor, "docs.yaml", 2)
end

tests["a twin, a missing schema and an empty glob are marked in the objective's file"] = function(project)
  project:write(".goals/twin.yaml", "criteria: [{match: def}]\n")
  local editor = Editor.open(project, "factorial.py")
  for name, case in pairs({
    twin = { "criteria: [{match: def}]\n", "twin.yaml" },
    schema = { "files: '*.py'\ncriteria: [{schema: missing.json}]\n", "missing.json" },
    glob = { "files: 'nowhere/*.py'\ncriteria: [{match: def}]\n", "nowhere/*.py" },
  }) do
    editor:command("edit " .. vim.fn.fnameescape(project:write(".goals/" .. name .. ".yml", case[1])))
    expect.shows(function()
      return editor:marks()
    end, case[2])
  end
end

tests["with met_when any, a criterion that is not needed has no mark"] = function(project)
  project:write(".goals/either.yaml", "files: factorial.py\nmet_when: any\ncriteria: [{match: def}, {match: class}]\n")
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal status")
  expect.equal(editor:shows("status", "✓ Contains `def`"):find("✗"), nil)
  editor:command("quit")
  editor:command("1s/def/fun/")
  editor:await("return #vim.diagnostic.get(0) > 0")
  editor:command("undo")
  editor:await_diagnostics({})
end

tests["a pattern's mark gives the objective's description"] = function(project)
  project:write(
    ".goals/zero.yaml",
    "description: Zero is no product\nfiles: factorial.py\ncriteria: [{forbid: return 0}]\n"
  )
  local editor = Editor.open(project, "factorial.py")
  expect.shows(function()
    return editor:marks()
  end, "Zero is no product")
end

tests["a preset that runs out of attempts is told in plain words"] = function(project)
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal! set")
  editor:answer("Objective", "")
  editor:answer("Goal", "Make the tests pass")
  editor:await_statusline("Goal not checked yet")
  editor:command("Goal run 1")
  project.model:write((project.broken:gsub("return 0", "return 2")))
  local screen = editor:event("GoalFinished").message
  editor:await("return vim.diagnostic.open_float({ scope = 'buffer' })")
  screen = screen .. editor:corner()
  editor:command("Goal status")
  screen = screen
    .. editor:shows("status", "Run 1 out of attempts")
    .. editor:lua("return require('goal').statusline()")
  expect.contains(screen, "Make the tests pass")
  for _, jargon in ipairs({ "ursue", "on offer", "exhausted", "personal/", "0 of 1", "teration", "valuate" }) do
    expect.equal(screen:match("[^\n]*" .. jargon .. "[^\n]*"), nil)
  end
end

tests["an attempt with no text cannot be opened"] = function(project)
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal set factorial(0) is 1")
  editor:answer("Test command", project.check)
  project.model:reply("<<<<<<< SEARCH\nno such line\n=======\nanother\n>>>>>>> REPLACE\n")
  expect.equal(editor:event("GoalIteration").iteration.has_text, false)
  editor:command("Goal history")
  editor:shows("history", "Attempt 1")
  editor:type("/Attempt 1<CR><CR>")
  editor:notice("nothing to open")
  expect.equal(editor:text("preview"), "")
end

return tests
