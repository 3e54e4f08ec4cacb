local Editor = require("support.editor")
local expect = require("support.expect")

local tests = {}

---Ends with the mended text ready to review, since only a judge says that it is met.
local function offered(project)
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal set factorial(0) is 1")
  editor:answer("Test command", "")
  project.model:write((project.broken:gsub("return 0", "return 2")))
  project.model:write(project.mended)
  expect.equal(editor:event("GoalFinished").offered, true)
  editor:notice(":Goal preview")
  editor:await("return require('goal').statusline():find('ready to review$')")
  expect.equal(editor:text("factorial.py"), project.broken)
  return editor
end

local function diff_windows(editor)
  return editor:lua("return vim.tbl_map(function(win) return vim.wo[win].diff end, vim.api.nvim_tabpage_list_wins(0))")
end

tests["preview and apply"] = function(project)
  local editor = offered(project)
  editor:await_diagnostics({ "3 personal/objective" })
  editor:command("Goal preview")
  expect.equal(editor:shows("preview", "return 1"), project.mended)
  expect.equal(diff_windows(editor), { true, true })
  expect.equal(editor:lua("return vim.bo.filetype"), "python")
  editor:type("q")
  editor:await("return vim.bo.buftype == ''")
  expect.equal(diff_windows(editor), { false })
  expect.equal(editor:lua("return vim.wo.winbar"), "")

  editor:command("Goal preview")
  editor:shows("preview", "return 1")
  editor:type("a")
  expect.equal(editor:event("GoalDelivered").applied, true)
  expect.equal(editor:text("factorial.py"), project.mended)
  editor:await_statusline("Goal met")
  expect.equal(diff_windows(editor), { false })
  editor:command("undo")
  expect.equal(editor:text("factorial.py"), project.broken)
end

tests["a warning about an applied text is the last word"] = function(project)
  local editor = offered(project)
  editor:lua("vim.api.nvim_buf_set_lines(0, 0, 0, false, { '# Mine.' })")
  editor:command("Goal apply")
  expect.equal(editor:event("GoalDelivered").applied, true)
  expect.contains(editor:lua("return spy.notices[#spy.notices]"), "Applied. The text was checked again")
end

tests["a conflict applies nothing, and the preview can replace the buffer"] = function(project)
  local editor = offered(project)
  editor:command("3s/0/7/")
  editor:command("Goal apply")
  expect.equal(editor:event("GoalDelivered").applied, false)
  editor:notice("Not applied")
  expect.contains(editor:text("factorial.py"), "return 7")
  editor:command("Goal preview")
  editor:await("return vim.wo.winbar:find('conflicts')")
  editor:type("R")
  expect.equal(editor:event("GoalDelivered").applied, true)
  expect.equal(editor:text("factorial.py"), project.mended)
end

tests["discard, then find every candidate in the history"] = function(project)
  local editor = offered(project)
  editor:command("Goal status")
  expect.contains(
    editor:shows("status", "Ready to review: run 1, attempt 2"),
    "✗ factorial(0) is 1  not met  the base case decides"
  )
  editor:command("Goal discard")
  editor:await_statusline("Goal not met")
  editor:await("return vim.fn.search('Ready to review', 'nw') == 0")
  editor:command("Goal apply")
  editor:notice("nothing is ready to review")

  editor:command("Goal history")
  expect.contains(editor:shows("history", "Run 1 met"), "2 kept")
  editor:type("/1 discarded<CR><CR>")
  editor:shows("preview", "return 2")
  editor:command("Goal apply 1 2")
  editor:shows("factorial.py", "return 1")
  editor:event("GoalDelivered")
  editor:command("Goal restore 1 0")
  expect.equal(editor:shows("factorial.py", "return 0"), project.broken)
end

tests["applying an earlier attempt makes the file that attempt, with the user's edits"] = function(project)
  local editor = offered(project)
  editor:command("Goal apply")
  expect.equal(editor:event("GoalDelivered").applied, true)
  editor:type("ggO# mine<Esc>")
  editor:shows("factorial.py", "# mine")
  editor:command("Goal apply 1 1")
  expect.equal(editor:event("GoalDelivered").applied, true)
  expect.equal(editor:text("factorial.py"), "# mine\n" .. project.broken:gsub("return 0", "return 2"))
end

tests["a finished run closes the preview of an earlier one"] = function(project)
  local editor = offered(project)
  editor:command("Goal preview")
  editor:shows("preview", "return 1")
  editor:command("Goal set factorial(0) is 1")
  editor:answer("Test command", project.check)
  project.model:write(project.mended)
  editor:event("GoalFinished")
  expect.equal(editor:text("preview"), "")
  expect.equal(diff_windows(editor), { false })

  editor:command(editor:notice("applied"):match("  :(Goal preview.*)"))
  editor:shows("preview", project.broken)
end

tests["a met run of another objective leaves the offer and the notes"] = function(project)
  project:write(".goals/named.yaml", "files: factorial.py\ncriteria: [{match: def}]\n")
  local editor = offered(project)
  editor:command("Goal note keep it short")
  editor:notice("Noted")
  editor:command("Goal run named")
  expect.equal(editor:event("GoalFinished").report.outcome, "met")
  editor:command("Goal status")
  expect.contains(editor:shows("status", "Ready to review: run 1"), "keep it short")
end

tests["the report opens in the browser, or else in a buffer"] = function(project)
  local editor = offered(project)
  editor:lua("vim.ui.open = function(path) spy.opened = path; return vim.system({ 'true' }) end")
  editor:command("Goal report")
  expect.contains(project.read_file(editor:await("return spy.opened")), "<svg")

  for _, no_browser in ipairs({ "nil, 'no handler found'", "vim.system({ 'false' })" }) do
    editor:lua("vim.ui.open = function() return " .. no_browser .. " end")
    editor:command("Goal report 1")
    editor:shows("report", "return 1")
    expect.equal(editor:lua("return vim.bo.filetype"), "markdown")
    editor:type("q")
    editor:await("return vim.fn.tabpagenr('$') == 1")
  end
end

return tests
