-- Drives goal-lsp from Neovim with no plugin: code action, progress, diagnostics, edit and one undo.
--
--   nvim --clean -n --headless -l neovim.lua BINARY FILE
--
-- FILE has failing tests, and is not written. The server takes its model from the environment, as it always does.
local binary, file = vim.fs.abspath(arg[1]), vim.fs.abspath(arg[2])
local patience = 20 * 60 * 1000

local function await(what, condition)
  assert(vim.wait(patience, condition, 10), "waited in vain for " .. what)
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

-- An error in a callback would not fail the script, so callbacks only take notes.
local progress, diagnostics, finished, failure = {}, {}, nil, nil
vim.api.nvim_create_autocmd("LspProgress", {
  callback = function(event)
    local value = event.data.params.value
    table.insert(progress, value.kind)
    io.write(("progress: %s\n"):format(value.message or value.title))
  end,
})
vim.api.nvim_create_autocmd("DiagnosticChanged", {
  callback = function(event)
    for _, diagnostic in ipairs(event.data.diagnostics) do
      table.insert(diagnostics, diagnostic.code)
      io.write(("diagnostic: %d %s\n"):format(diagnostic.lnum + 1, diagnostic.message))
    end
  end,
})
vim.notify = function(message, level)
  if level == vim.log.levels.ERROR or message:find("No code actions") then
    failure = message
  end
end

vim.cmd.edit(vim.fn.fnameescape(file))
local original = text()
local client = vim.lsp.get_client_by_id(assert(vim.lsp.start({
  name = "goal",
  cmd = { binary, "serve" },
  root_dir = vim.fs.dirname(file),
  handlers = {
    ["goal/finished"] = function(_, params)
      finished = params
    end,
  },
  on_exit = function(code)
    failure = "the server ended with " .. code
  end,
})))
await("the server", function()
  return client.initialized or failure
end)

vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return vim.startswith(action.title, "Goal: Make the tests pass")
  end,
})
await("the end of the run", function()
  return finished or failure
end)
assert(finished, failure)
io.write(("finished: %s\n%s\n"):format(finished.message, text()))

assert(finished.applied and text() ~= original, "the buffer was not edited")
assert(progress[1] == "begin" and progress[2] == "report" and progress[#progress] == "end", "progress was not shown")
assert(vim.list_contains(diagnostics, "personal/tests"), "the failing test was never a diagnostic")
assert(#vim.diagnostic.get() == 0, "a diagnostic is left")
vim.cmd("silent undo")
assert(text() == original and not vim.bo.modified, "one undo did not bring the text back")

client:stop()
await("the server to end", function()
  return failure
end)
assert(failure == "the server ended with 0", failure)
io.write("undone\n")
