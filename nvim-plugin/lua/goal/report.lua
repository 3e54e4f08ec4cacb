-- A run's story, in the browser or in a buffer.
local scratch = require("goal.scratch")
local server = require("goal.server")

local M = {}

M.formats = { "html", "markdown", "text" }

local poll_ms = 100
-- An opener that is still going after this many polls is the browser itself.
local polls = 50

---vim.ui.open reports only a missing opener. One that finds no browser, as over SSH, fails a moment later.
---@param path string
---@param failed fun()
local function browse(path, failed)
  local opener, missing = vim.ui.open(path)
  local function watch(left)
    if opener and opener:is_closing() then
      return opener:wait().code ~= 0 and failed()
    elseif opener and left > 0 then
      vim.defer_fn(function()
        watch(left - 1)
      end, poll_ms)
    end
  end
  if missing then
    failed()
  else
    watch(polls)
  end
end

---@param source integer
---@param run? integer Defaults to the last.
---@param format? string Defaults to html.
function M.open(source, run, format)
  server.execute(source, "goal.report", { run = run, format = format }, function(report)
    if report.format == "html" then
      require("goal.message").say(("Opening the report of run %d."):format(report.run))
      return browse(report.path, function()
        M.open(source, report.run, "markdown")
      end)
    end
    local buf = scratch.create("report", source)
    scratch.write(buf, vim.split(report.content, "\n", { trimempty = true }))
    vim.cmd.sbuffer({ buf, mods = { tab = vim.fn.tabpagenr() } })
    vim.bo[buf].filetype = report.format
  end)
end

return M
