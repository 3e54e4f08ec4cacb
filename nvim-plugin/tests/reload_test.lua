local Editor = require("support.editor")
local expect = require("support.expect")

local tests = {}

local function running(project)
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal set factorial(0) is 1")
  editor:answer("Test command", project.check)
  project.model:asked()
  editor:await_corner("1/5")
  return editor
end

tests["the run and its progress outlast :edit, however slow"] = function(project)
  local editor = running(project)
  local before = editor:lua("return require('goal').statusline()")
  expect.contains(before, "1/5")
  editor:command("autocmd FileType python lua vim.uv.sleep(2500)")
  expect.equal(editor:lua("vim.cmd.edit() return require('goal').statusline()"), before)
  editor:command("Goal status")
  editor:shows("status", "Run 1 running")
  editor:await_corner("1/5")
  project.model:write(project.mended)
  expect.equal(editor:event("GoalFinished").applied, true)
  expect.equal(editor:text("factorial.py"), project.mended)
end

tests["the run outlasts an autoread, and keeps what the other program wrote"] = function(project)
  local editor = running(project)
  project:write("factorial.py", project.broken .. "\n\n# formatted\n")
  editor:command("checktime")
  editor:shows("factorial.py", "# formatted")
  editor:await_corner("1/5")
  project.model:write(project.mended)
  expect.equal(editor:event("GoalFinished").report.outcome, "met")
  expect.equal(editor:text("factorial.py"), project.mended .. "\n\n# formatted\n")
end

tests["a real close names the cause, and the steps that it gives resume the run"] = function(project)
  local editor = running(project)
  editor:command("Goal status")
  editor:shows("status", "Run 1 running")
  editor:command("bwipeout factorial.py")
  expect.equal(editor:event("GoalFinished").report.outcome, "cancelled")
  local open, resume = editor:notice("the file was closed"):match("  :(e .*), then :(.*)$")
  expect.equal({ open, resume }, { "e factorial.py", "Goal resume" })
  expect.equal(editor:corner(), "")
  editor:command(open)
  editor:command(resume)
  project.model:write(project.mended)
  expect.equal(editor:event("GoalFinished").applied, true)
end

tests["a rename is named as the cause, and the run resumes under the new name"] = function(project)
  local editor = running(project)
  editor:lua("vim.lsp.util.rename(vim.fn.expand('%:p'), vim.fn.expand('%:p:h') .. '/maths.py')")
  expect.equal(editor:event("GoalFinished").report.outcome, "cancelled")
  expect.contains(editor:notice("renamed to maths.py"), ".  :Goal resume")
  editor:command("Goal resume")
  project.model:write(project.mended)
  expect.equal(editor:event("GoalFinished").applied, true)
  expect.equal(editor:text("maths.py"), project.mended)
end

tests["a buffer that takes another name closes its file"] = function(project)
  local editor = running(project)
  editor:command("file copy.py")
  editor:notice("factorial.py: Stopped: the file was closed")
  editor:command("Goal status")
  editor:shows("status", "copy.py has no objective")
end

tests["after quitting, the status names the cause and resumes"] = function(project)
  running(project):quit(project)
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal status")
  editor:shows("status", "the editor was closed")
  editor:type("/:Goal resume<CR><CR>")
  editor:await_corner("1/5")
  project.model:write(project.mended)
  expect.equal(editor:event("GoalFinished").applied, true)
end

return tests
