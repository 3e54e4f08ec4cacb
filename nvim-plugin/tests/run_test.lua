local Editor = require("support.editor")
local expect = require("support.expect")

local tests = {}

local function set(project, editor)
  editor:command("Goal set factorial(0) is 1")
  editor:answer("Test command", project.check)
end

tests["from the prompts to a proven fix, with typing on the way and one undo"] = function(project)
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal set")
  editor:answer("Objective", "factorial(0) is 1")
  editor:answer("Further criterion", "It stays recursive")
  editor:answer("Further criterion", "")
  expect.equal(editor:prompt().default, "python3 -m unittest test_factorial.py")
  editor:answer("Test command", editor:prompt().default)

  expect.contains(project.model:asked().prompt, "It stays recursive")
  editor:await_corner("Goal: factorial.py  1/5 generating")
  editor:await("return require('goal').statusline():find('^Goal 1/5 generating · 0 of 3 met')")
  editor:await("return #vim.diagnostic.get(0) == 3")
  editor:type("ggO# typed<Esc>")
  editor:shows("factorial.py", "# typed")

  project.model:write(project.mended)
  expect.equal(editor:event("GoalFinished").applied, true)
  editor:notice("Met and applied")
  expect.equal(editor:text("factorial.py"), "# typed\n" .. project.mended)
  expect.equal(project:read("factorial.py"), project.broken)
  editor:await_diagnostics({})
  editor:await("return require('goal').statusline():find('^Goal 3 of 3 met')")
  expect.equal(editor:corner(), "")

  editor:command("undo")
  expect.equal(editor:text("factorial.py"), "# typed\n" .. project.broken)
  editor:command("Goal status")
  expect.contains(editor:shows("status", "ready to run"), "Fix with model  :Goal run")
  editor:type("/:Goal run<CR><CR>")
  project.model:write("# typed\n" .. project.mended)
  expect.equal(editor:event("GoalFinished").applied, true)
end

tests["an edit that lands in Insert mode is an undo step of its own"] = function(project)
  local editor = Editor.open(project, "factorial.py")
  set(project, editor)
  project.model:asked()
  editor:type("ggO# before")
  editor:shows("factorial.py", "# before")
  project.model:write(project.mended)
  expect.equal(editor:event("GoalFinished").applied, true)
  editor:type(" and after<Esc>")
  expect.equal(editor:shows("factorial.py", "and after"), "# before and after\n" .. project.mended)
  for _, earlier in ipairs({ "# before\n" .. project.mended, "# before\n" .. project.broken, project.broken }) do
    editor:command("undo")
    expect.equal(editor:text("factorial.py"), earlier)
  end
end

tests["an edit that crosses the first keystroke is merged, with the plugin or without"] = function(project)
  for _, with_plugin in ipairs({ true, false }) do
    local editor = Editor.open(project, "factorial.py")
    set(project, editor)
    project.model:asked()
    editor:lua(
      [[
      local handlers = vim.lsp.get_clients()[1].handlers
      local apply = (... and handlers or vim.lsp.handlers)["workspace/applyEdit"]
      handlers["workspace/applyEdit"] = function(...)
        handlers["workspace/applyEdit"] = apply
        vim.fn.append(0, "# typed")
        return apply(...)
      end]],
      with_plugin
    )
    project.model:write(project.mended)
    expect.equal(editor:event("GoalFinished").applied, true)
    expect.equal(editor:text("factorial.py"), "# typed\n" .. project.mended)
  end
end

tests["CRLF, emoji and an odd name survive"] = function(project)
  local function dressed(text)
    return (text:gsub("return (%d)", '"😀é"; return %1  # 🎉'):gsub("\n", "\r\n"))
  end
  local name = "a b+é[1]"
  project:write(name, dressed(project.broken))
  local editor = Editor.open(project, name)
  set(project, editor)
  project.model:asked()
  editor:type("ggO# 🙂🙂<Esc>a typed<Esc>")
  editor:shows(name, "🙂 typed")
  project.model:write((dressed(project.mended):gsub("\r", "")))
  expect.equal(editor:event("GoalFinished").applied, true)
  editor:command("write")
  expect.equal(project:read(name), "# 🙂🙂 typed\r\n" .. dressed(project.mended))
end

tests["note, stop and resume"] = function(project)
  local editor = Editor.open(project, "factorial.py")
  set(project, editor)
  project.model:asked()
  editor:command("Goal note mind the  empty product")
  editor:notice("Noted")
  editor:command("Goal set")
  editor:notice("a run is working on this file")
  project.model:write((project.broken:gsub("return 0", "return 0  # zero")))
  expect.equal(editor:event("GoalIteration").iteration.decision, "discarded")
  expect.contains(project.model:asked().prompt, "mind the  empty product")
  editor:await_corner("1 discarded")
  editor:command("tabnew")
  editor:await_corner("2/5")
  editor:command("tabclose")

  editor:command("Goal stop")
  expect.equal(editor:event("GoalFinished").report.outcome, "cancelled")
  expect.equal(editor:corner(), "")
  expect.equal(editor:text("factorial.py"), project.broken)
  editor:command("Goal stop")
  editor:notice("No run is working")

  editor:command("Goal resume 2")
  editor:await_corner("1/2 generating")
  project.model:write(project.mended)
  expect.equal(editor:event("GoalFinished").applied, true)
end

tests["the code action prompts, and a selection limits the objective"] = function(project)
  local editor = Editor.open(project, "factorial.py")
  editor:await("return #vim.lsp.get_clients({ bufnr = 0 }) == 1")
  editor:type("2GVjgra")
  editor:answer("Code actions", "Set an objective")
  editor:answer("Objective", "factorial(0) is 1")
  editor:answer("Further criterion", "")
  editor:answer("Test command", "")
  expect.contains(project.model:asked().prompt, "Change only lines 2-3")
  editor:type("<Esc>")
  editor:command("Goal")
  editor:answer("Goal", "Stop the run")
  editor:event("GoalFinished")

  editor:command("3,4Goal set factorial(0) is 1")
  editor:answer("Test command", "")
  expect.contains(project.model:asked().prompt, "Change only lines 3-4")
end

tests["a preset chosen in a test file mends the source"] = function(project)
  local editor = Editor.open(project, "test_factorial.py")
  editor:command("Goal set")
  editor:answer("Objective", "")
  editor:answer("Goal", "Make the tests pass")
  project.model:write(project.mended)
  expect.equal(editor:event("GoalFinished").applied, true)
  expect.equal(editor:text("factorial.py"), project.mended)
end

tests["cancelling a prompt sets nothing"] = function(project)
  local editor = Editor.open(project, "factorial.py")
  editor:command("Goal set factorial(0) is 1")
  editor:answer("Test command", nil)
  editor:command("Goal status")
  editor:shows("status", "factorial.py has no objective")
end

tests["a range holds for a preset, a code action and a run"] = function(project)
  local editor = Editor.open(project, "factorial.py")
  local function holds(lines)
    expect.contains(project.model:asked().prompt, "Change only lines " .. lines)
    project.model:write("# far away\n" .. project.mended:gsub("n %* f", "n*f"))
    expect.contains(editor:event("GoalIteration").iteration.summary, "outside the selection")
    editor:command("Goal stop")
    editor:event("GoalFinished")
    expect.equal(editor:text("factorial.py"), project.broken)
    project.model:await_idle()
  end
  editor:command("2,3Goal")
  editor:answer("Goal", "Make the tests pass")
  holds("2-3")
  editor:command("1,3Goal run")
  holds("1-3")
  editor:type("2GVjgra")
  editor:answer("Code actions", "Make the tests pass")
  holds("2-3")
  editor:command("2,3Goal run team")
  editor:notice("a range can limit only your own objective")
end

tests["a result lands after steady typing far from it"] = function(project)
  project:write("factorial.py", project.broken .. "\n\n#\n")
  local editor = Editor.open(project, "factorial.py")
  set(project, editor)
  project.model:asked()
  editor:type("GA")
  project.model:write(project.mended .. "\n\n#\n")
  editor:lua([[
    local left, typist = 60, vim.uv.new_timer()
    typist:start(0, 25, function()
      vim.api.nvim_input("x")
      left = left - 1
      return left == 0 and typist:close()
    end)]])
  expect.equal(editor:event("GoalFinished").applied, true)
  editor:shows("factorial.py", project.mended .. "\n\n#" .. ("x"):rep(60) .. "\n")
end

return tests
