-- Runs tests/*_test.lua, each of which returns its tests by name. An argument picks tests by a Lua pattern.
local here = vim.fn.fnamemodify(arg[0], ":p:h")
package.path = here .. "/?.lua;" .. package.path

local Project = require("support.project")

local ran, failed = 0, 0
for _, file in ipairs(vim.fn.glob(here .. "/*_test.lua", true, true)) do
  for name, test in vim.spairs(dofile(file)) do
    name = vim.fn.fnamemodify(file, ":t:r"):gsub("_test$", "") .. ": " .. name
    if name:find(arg[1] or "") then
      local began, project = vim.uv.hrtime(), Project.new()
      local passed, failure = xpcall(function()
        test(project)
        project:verify()
      end, debug.traceback)
      io.write(("%s %s (%.1fs)\n"):format(passed and "ok  " or "FAIL", name, (vim.uv.hrtime() - began) / 1e9))
      if not passed then
        io.write(failure, "\n", project:describe(), "\n")
      end
      io.flush()
      project:close()
      ran, failed = ran + 1, failed + (passed and 0 or 1)
    end
  end
end
io.write(("%d tests, %d failed, on Neovim %s\n"):format(ran, failed, vim.version()))
vim.cmd.cquit({ count = (ran == 0 or failed > 0) and 1 or 0 })
