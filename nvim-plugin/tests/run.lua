-- Runs tests/*_test.lua, each of which returns its tests by name. An argument picks tests by a Lua pattern.
-- The tests share nothing and spend much of their time waiting, so several copies of this script divide them.
local here = vim.fn.fnamemodify(arg[0], ":p:h")
package.path = here .. "/?.lua;" .. package.path

local Project = require("support.project")

local workers = 3
local pattern, worker = arg[1] or "", tonumber(arg[2])

local picked = {}
for _, file in ipairs(vim.fn.glob(here .. "/*_test.lua", true, true)) do
  for name, test in vim.spairs(dofile(file)) do
    name = vim.fn.fnamemodify(file, ":t:r"):gsub("_test$", "") .. ": " .. name
    picked[#picked + 1] = name:find(pattern) and { name = name, run = test } or nil
  end
end

---@return boolean passed
local function try(test)
  local began, project = vim.uv.hrtime(), Project.new()
  local passed, failure = xpcall(function()
    test.run(project)
    project:verify()
  end, debug.traceback)
  local line = ("%s %s (%.1fs)\n"):format(passed and "ok  " or "FAIL", test.name, (vim.uv.hrtime() - began) / 1e9)
  io.write(passed and line or ("%s%s\n%s\n"):format(line, failure, project:describe()))
  io.flush()
  project:close()
  return passed
end

---@return boolean passed
local function work()
  local passed = true
  for n = worker, #picked, workers do
    passed = try(picked[n]) and passed
  end
  return passed
end

---@return boolean passed
local function supervise()
  local path = vim.system({ Project.clone .. "/scripts/path-without-agents.sh", vim.fn.tempname() }):wait()
  assert(path.code == 0, path.stderr)
  local function pass_on(_, output)
    io.write(output or "")
    io.flush()
  end
  local started, passed = {}, #picked > 0
  for n = 1, math.min(workers, #picked) do
    local command = { vim.v.progpath, "--clean", "-n", "--headless", "-l", arg[0], pattern, tostring(n) }
    started[n] = vim.system(command, { env = { PATH = path.stdout }, stdout = pass_on, stderr = pass_on })
  end
  for _, process in ipairs(started) do
    local ended = process:wait()
    passed = passed and ended.code == 0 and ended.signal == 0
  end
  io.write(("%s: %d tests on Neovim %s\n"):format(passed and "ok" or "FAIL", #picked, vim.version()))
  return passed
end

vim.cmd.cquit({ count = (worker and work or supervise)() and 0 or 1 })
