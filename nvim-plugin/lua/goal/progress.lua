-- Live work, in a corner window that takes no focus. The message line will not do: Insert mode writes over it.
local message = require("goal.message")
local scratch = require("goal.scratch")

local M = {}

local spinner = { "◐", "◓", "◑", "◒" }
local frame_ms = 250
local linger_ms = 6000
local widest = 72
local shortest_title = 20

---@class goal.Job
---@field client integer
---@field token lsp.ProgressToken
---@field title string
---@field message string
---@field began integer

---@type goal.Job[]
local jobs = {}

---The latest iteration of each live run, by URI.
---@type table<string, goal.Iteration>
local iterations = {}

---A message that the message line could not show.
---@type { row: goal.Row, ends: integer }?
local notice

---@type integer?
local buf

local timer = assert(vim.uv.new_timer())

---@param width integer
---@return goal.Row[]
local function rows(width)
  local all, now = {}, vim.uv.now()
  for _, job in ipairs(jobs) do
    local mark = spinner[math.floor(now / frame_ms) % #spinner + 1]
    local doing, elapsed = "  " .. job.message, "  " .. message.duration(now - job.began)
    -- The title gives way first, but stays readable: an agent's activity can be long, and then the row wraps.
    local title = message.fit(job.title, math.max(shortest_title, width - 2 - vim.api.nvim_strwidth(doing .. elapsed)))
    all[#all + 1] = { { mark .. " ", "GoalActive" }, { title, "GoalTitle" }, { doing }, { elapsed, "GoalDim" } }
  end
  for uri, iteration in vim.spairs(iterations) do
    local file = #jobs > 1 and vim.fs.basename(vim.uri_to_fname(uri)) .. " " or ""
    local head = ("  %sAttempt %d %s "):format(file, iteration.n, iteration.decision)
    local reason = message.fit(iteration.summary, width - vim.api.nvim_strwidth(head))
    all[#all + 1] = { { head, iteration.decision == "kept" and "GoalMet" or "GoalUnmet" }, { reason, "GoalDim" } }
  end
  all[#all + 1] = notice and notice.row
  return all
end

---The screen row under the corner: the last statusline, or the one over the plugin's panel.
---@return integer
local function floor()
  for _, win in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    local top = vim.api.nvim_win_get_position(win)[1]
    if top > 1 and vim.bo[vim.api.nvim_win_get_buf(win)].filetype == "goal" then
      return top - 1
    end
  end
  return vim.o.lines - vim.o.cmdheight - (vim.o.laststatus > 0 and 1 or 0)
end

local function draw()
  if vim.fn.getcmdwintype() ~= "" then
    return -- No window can come or go until the command-line window closes.
  end
  if notice and vim.uv.now() > notice.ends then
    notice = nil
  end
  local width = math.max(1, math.min(widest, vim.o.columns - 4))
  local shown, win = rows(width), buf and vim.fn.bufwinid(buf) or -1
  if buf and (#shown == 0 or win == -1) then
    scratch.close(buf)
    buf = nil
  end
  if #shown == 0 then
    timer:stop()
    return
  end
  buf = buf or vim.api.nvim_create_buf(false, true)
  scratch.paint(buf, shown)
  local widths = vim.tbl_map(vim.api.nvim_strwidth, vim.api.nvim_buf_get_lines(buf, 0, -1, false))
  ---@type vim.api.keyset.win_config
  local place = {
    relative = "editor",
    anchor = "SE",
    row = floor(),
    col = vim.o.columns,
    width = math.min(width, math.max(unpack(widths)) + 1),
    height = #shown,
  }
  if win == -1 then
    local look = { style = "minimal", border = "rounded", focusable = false, noautocmd = true, zindex = 40 }
    win = vim.api.nvim_open_win(buf, false, vim.tbl_extend("error", place, look))
    scratch.plain(win)
  else
    vim.api.nvim_win_set_config(win, place)
  end
  scratch.fit(win, 0.5)
end

---The first frame comes after a moment, so that quick work does not flicker.
local function animate()
  timer:start(frame_ms, frame_ms, vim.schedule_wrap(draw))
end

---@param gone fun(job: goal.Job): boolean
local function remove(gone)
  jobs = vim.tbl_filter(function(job)
    return not gone(job)
  end, jobs)
  if #jobs == 0 then
    iterations = {}
  end
  draw()
end

---@param client integer
---@param token lsp.ProgressToken
---@param value { kind: string, title: string?, message: string? }
function M.update(client, token, value)
  local function is_it(job)
    return job.client == client and job.token == token
  end
  if value.kind == "begin" and require("goal.config").get().progress then
    jobs[#jobs + 1] = { client = client, token = token, title = value.title, message = "", began = vim.uv.now() }
    notice = nil
    animate()
  elseif value.kind == "end" then
    remove(is_it)
  else
    local job = vim.iter(jobs):find(is_it)
    if job then
      job.message = value.message or ""
    end
  end
end

---Shows a message in full for a few seconds.
---@param text string
---@param next_step? string
---@param level? integer
function M.linger(text, next_step, level)
  if require("goal.config").get().progress then
    local group = (level or 0) >= vim.log.levels.WARN and "GoalUnmet" or nil
    notice = {
      row = { { text, group }, { next_step and "  " .. next_step or "", "GoalActive" } },
      ends = vim.uv.now() + linger_ms,
    }
    animate()
  end
end

---Takes down the lingering message, which would cover what the user has asked for since.
function M.dismiss()
  notice = nil
  draw()
end

---@param uri string
---@param iteration? goal.Iteration
function M.set_iteration(uri, iteration)
  iterations[uri] = iteration
end

---@param client integer
function M.forget(client)
  remove(function(job)
    return job.client == client
  end)
end

return M
