-- The status and the history, in a window at the bottom that keeps up with the server.
local message = require("goal.message")
local rows = require("goal.rows")
local scratch = require("goal.scratch")
local server = require("goal.server")

local M = {}

---@alias goal.Layout fun(status: goal.Status, history: goal.Report[]): goal.Row[]

---@param source integer
---@param done fun(status: goal.Status, history: goal.Report[])
local function fetch(source, done)
  server.execute(source, "goal.status", nil, function(status)
    server.execute(source, "goal.history", nil, function(history)
      done(status, history)
    end)
  end)
end

---@param source integer
---@param name string
---@param layout goal.Layout
local function open(source, name, layout)
  fetch(source, function(...)
    scratch.close_named("status")
    scratch.close_named("history")
    local buf = scratch.create(name, source)
    local win = scratch.panel(buf, "below")
    local shown, asked = {}, 0

    local function draw(status, history)
      shown = layout(status, history)
      scratch.paint(buf, shown)
      if vim.api.nvim_win_is_valid(win) and vim.api.nvim_win_get_buf(win) == buf then
        scratch.fit(win, 0.4)
      end
    end
    draw(...)

    scratch.map(buf, "<CR>", "Open what is on this line", function()
      local row = shown[vim.fn.line(".")]
      if row.open then
        row.open()
      else
        message.say("This line has nothing to open.")
      end
    end)
    vim.api.nvim_create_autocmd("User", {
      group = vim.api.nvim_create_augroup("goal.panel", {}),
      pattern = "GoalChanged",
      callback = function(event)
        if not vim.api.nvim_buf_is_valid(buf) then
          return true
        elseif event.data.buf ~= source or not require("goal.standing").of(source) then
          return false
        end
        asked = asked + 1
        local mine = asked
        fetch(source, function(status, history)
          if mine == asked and vim.api.nvim_buf_is_valid(buf) then
            draw(status, history)
          end
        end)
        return false
      end,
    })
  end)
end

---@param source integer
---@param report goal.Report
---@return goal.Row[]
local function run_rows(source, report)
  local _, stage = require("goal.standing").of(source)
  return rows.run(source, report, stage)
end

---@param source integer
function M.status(source)
  local overflow, shown_run = message.overflow, nil
  message.overflow = nil
  open(source, "status", function(status, history)
    local all = rows.status(source, status)
    if history[1] then
      vim.list_extend(all, run_rows(source, history[1]))
    end
    if shown_run and history[1] and history[1].run ~= shown_run then
      overflow = nil -- It was about an earlier run.
    end
    shown_run = history[1] and history[1].run
    if overflow then
      all[#all + 1] = { { overflow, "GoalDim" } }
    end
    return all
  end)
end

---@param source integer
function M.history(source)
  open(source, "history", function(status, history)
    if #history == 0 then
      return { { { status.file .. " has had no runs." } } }
    end
    local all = { { { status.file .. " · <CR> previews an attempt or opens a run's report · q closes", "GoalDim" } } }
    for _, report in ipairs(history) do
      vim.list_extend(all, run_rows(source, report))
    end
    return all
  end)
end

return M
