-- Asks before a repository's commands may run.
local message = require("goal.message")
local scratch = require("goal.scratch")
local server = require("goal.server")

local M = {}

---@param checks goal.Check[]
---@return string[]
local function listing(checks)
  local lines = { "This repository's objectives would run these commands as you:", "" }
  for _, check in ipairs(checks) do
    local prompt = check.dir == "." and "$ " or message.one_line(check.dir) .. " $ "
    for n, line in ipairs(vim.split(check.command:gsub("\n$", ""), "\n")) do
      lines[#lines + 1] = "  " .. (n == 1 and prompt or "> ") .. line
    end
  end
  return vim.list_extend(
    lines,
    { "", "Approval covers their text, not what they call. You are asked again if it changes." }
  )
end

---Approves exactly the commands that it shows. They get a window of their own, since pickers cut long prompts.
---@param source integer
---@param checks goal.Check[]
---@param approved? fun()
function M.ask(source, checks, approved)
  local buf = scratch.create("trust", source)
  scratch.write(buf, listing(checks))
  local win = scratch.panel(buf, "above")
  scratch.fit(win, 0.6)
  vim.cmd.redraw()
  local these = #checks == 1 and "this command" or ("these %d commands"):format(#checks)
  local choices = { "Trust", "Cancel" }
  local overflows = vim.api.nvim_win_text_height(win, {}).all > vim.api.nvim_win_get_height(win)

  local function choose()
    vim.ui.select(
      choices,
      { prompt = ("Trust the repository to run %s?"):format(these), kind = "goal" },
      function(choice)
        scratch.close(buf)
        if choice == "Trust" then
          server.execute(source, "goal.trust", { commands = checks }, approved or function()
            message.say("Approved.")
          end)
        end
      end
    )
  end

  if overflows then
    scratch.map(buf, "<CR>", "Decide", choose)
    message.say("Scroll through the commands, then press <CR> to decide.")
  else
    choose()
  end
end

return M
