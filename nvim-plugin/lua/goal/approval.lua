-- Asks before a repository's commands may run.
local message = require("goal.message")
local scratch = require("goal.scratch")
local server = require("goal.server")

local M = {}

---Groups the commands under their objectives.
---@param approvals goal.Approvals
---@return string[] lines
---@return string[] objectives
local function listing(approvals)
  local lines = { ("The objectives of %s would run these commands as you:"):format(approvals.repository), "" }
  local objectives, source = {}, nil
  for _, check in ipairs(approvals.commands) do
    if check.source ~= source then
      source = check.source
      objectives[#objectives + 1] = check.objective
      lines[#lines + 1] = ("%s (%s)"):format(check.objective, source)
    end
    local prompt = check.dir == "." and "$ " or check.dir .. " $ "
    for n, line in ipairs(vim.split(check.command:gsub("\n$", ""), "\n")) do
      lines[#lines + 1] = "  " .. (n == 1 and prompt or "> ") .. line
    end
  end
  vim.list_extend(lines, { "", "Approval covers their text, not what they call. You are asked again if it changes." })
  return vim.tbl_map(function(line)
    return (line:gsub("\n", " ")) -- A file's name may hold a line break, and a buffer's line may not.
  end, lines),
    objectives
end

---Approves exactly the commands that it shows. They get a window of their own, since pickers cut long prompts.
---@param source integer
---@param approvals goal.Approvals
---@param approved fun()
function M.ask(source, approvals, approved)
  local lines, objectives = listing(approvals)
  local buf = scratch.create("approval", source)
  scratch.write(buf, lines)
  local win = scratch.panel(buf, "above")
  scratch.fit(win, 0.6)
  vim.cmd.redraw()
  local question = ("Approve %s of %s (%s)?"):format(
    message.count(#approvals.commands, "command"),
    approvals.repository,
    message.fit(table.concat(objectives, ", "), 60)
  )

  local function choose()
    vim.ui.select({ "Approve", "Cancel" }, { prompt = message.one_line(question), kind = "goal" }, function(choice)
      scratch.close(buf)
      if choice == "Approve" then
        server.execute(source, "goal.trust", { commands = approvals.commands }, approved)
      end
    end)
  end

  if vim.api.nvim_win_text_height(win, {}).all > vim.api.nvim_win_get_height(win) then
    scratch.map(buf, "<CR>", "Decide", choose)
    message.say("Scroll through the commands, then press <CR> to decide.")
  else
    choose()
  end
end

---Asks once for all that awaits approval in the file's repository.
---@param source integer
function M.ask_for_all(source)
  ---@param approvals goal.Approvals
  server.execute(source, "goal.approvals", nil, function(approvals)
    if #(approvals.commands or {}) == 0 then
      return message.say("This repository's objectives need no approval.")
    end
    M.ask(source, approvals, function()
      message.say("Approved.")
    end)
  end)
end

return M
