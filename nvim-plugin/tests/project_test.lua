local Editor = require("support.editor")
local expect = require("support.expect")

local tests = {}

local no_todo = "files: '*.txt'\ncriteria: [{id: todo, forbid: TODO}]\n"

local function add_backlog(project, more)
  project:write(".goals/tidy.yaml", no_todo .. (more or ""))
  project:write("a.txt", "a\nTODO\n")
  project:write("notes é/b.txt", "b\r\n\r\nTODO\r\n")
end

local function quickfix(editor)
  return editor:lua([[return vim.tbl_map(function(item)
    return ("%s:%d"):format(vim.fn.fnamemodify(vim.fn.bufname(item.bufnr), ":t"), item.lnum)
  end, vim.fn.getqflist())]])
end

tests["check fills the quickfix list, and unopened files are marked before it"] = function(project)
  add_backlog(project)
  project:add_team_objective()
  local editor = Editor.open(project, "test_factorial.py")
  editor:await("return #vim.diagnostic.get() == 3")
  expect.equal(editor:lua("return vim.fn.getcompletion('Goal fix t', 'cmdline')"), { "team", "tidy" })
  editor:command("Goal check tidy")
  expect.contains(editor:notice("Checked 2 files: 2 findings in 2 files."), ":Goal fix")
  expect.equal(quickfix(editor), { "a.txt:2", "b.txt:3" })
  expect.equal(editor:lua("return { vim.fn.winnr('$'), vim.bo.buftype }"), { 2, "" })

  editor:command("copen")
  editor:command("Goal check")
  editor:answer("Approve 1 command", "Approve")
  editor:notice("4 findings in 3 files")
  expect.equal(quickfix(editor), { "a.txt:2", "factorial.py:1", "factorial.py:1", "b.txt:3" })
  expect.equal(editor:lua("return vim.fn.getqflist({ nr = '$' }).nr"), 1)
end

tests["fix asks, ends in the diffs, and applies all but what is left out"] = function(project)
  add_backlog(project, 'fix: sed -i s/TODO/done/ "$GOAL_FILE"\n')
  local editor = Editor.open(project, nil)
  editor:command("Goal fix tidy")
  editor:answer("Approve 1 command", "Approve")
  editor:answer("2 files to fix", "Cancel")
  editor:notice("Nothing was started")
  editor:command("Goal fix")
  editor:answer("at most 80 model calls", "Fix")
  editor:shows("preview", "notes é/b.txt  +1 -1")
  editor:notice("Fixed 2 files")
  editor:type("x")
  editor:shows("preview", "left out a.txt")
  editor:type("a")
  expect.contains(editor:notice("Applied to 1 file."), ":wall")
  expect.equal(editor:lua("return vim.fn.tabpagenr('$')"), 1)
  editor:command("wall")
  expect.equal({ project:read("a.txt"), project:read("notes é/b.txt") }, { "a\nTODO\n", "b\r\n\r\ndone\r\n" })
  editor:await("return #vim.diagnostic.get() == 1")
end

tests["a batch shows its progress, stops, and waits for a user who has moved on"] = function(project)
  add_backlog(project)
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal fix")
  editor:answer("2 files to fix", "Fix")
  local first = project.model:asked().prompt:find("b.txt", 1, true) and "b\n\ndone\n" or "a\ndone\n"
  project.model:write(first)
  editor:await_corner("1 done · 1 left")
  editor:command("normal! j")
  editor:command("Goal stop")
  expect.contains(editor:notice("Stopped: fixed 1 of 2 files"), ":Goal preview")
  project.model:await_idle()
  expect.equal(editor:text("preview"), "")

  editor:command("Goal preview")
  editor:shows("preview", ".txt  +1 -1")
  editor:command("Goal discard")
  editor:notice("Discarded")
  editor:command("Goal apply")
  editor:notice("nothing is ready to review")
end

return tests
