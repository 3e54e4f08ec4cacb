-- A candidate beside its file, as a diff, or as a list of diffs if it changes other files.
local message = require("goal.message")
local scratch = require("goal.scratch")
local server = require("goal.server")

local M = {}

-- Counts the requests, so that a preview which arrives after a later one is not shown.
local requests = 0

function M.close()
  scratch.close_named("preview")
end

---Closes the file's preview, unless it shows an attempt of the run that ended and is still to be decided on.
---@param source integer
---@param finished goal.Finished
function M.close_outdated(source, finished)
  local buf = scratch.named("preview")
  if buf and scratch.source(buf) == source and vim.b[buf].goal_candidate then
    if finished.applied or vim.b[buf].goal_candidate.run ~= finished.report.run then
      M.close()
    end
  end
end

---The candidate in the current window, if that is a preview.
---@return { run: integer, iteration: integer }?
function M.current()
  return vim.b.goal_candidate
end

---Merges a candidate into the buffer, or with "goal.restore" puts it in the buffer's place.
---@param source integer
---@param command "goal.apply"|"goal.restore"
---@param candidate? { run: integer?, iteration: integer? } Defaults to the offer.
function M.deliver(source, command, candidate)
  requests = requests + 1
  server.execute(source, command, candidate, M.close)
end

---@param source integer
---@param candidate? { run: integer? }
function M.discard(source, candidate)
  requests = requests + 1
  server.execute(source, "goal.discard", candidate, function()
    M.close()
    message.say("Discarded. It is still in :Goal history.")
  end)
end

---@param left integer
---@param buf integer
---@param title string
local function compare(left, buf, title)
  local source, winbar =
    vim.api.nvim_win_get_buf(left), vim.api.nvim_get_option_value("winbar", { win = left, scope = "local" })
  local right = vim.api.nvim_open_win(buf, true, { split = "right", win = left })
  -- Both sides get a bar, or their lines would not be level.
  vim.wo[left][0].winbar, vim.wo[right][0].winbar = "%#GoalTitle# Your buffer", title
  for _, win in ipairs({ left, right }) do
    vim.api.nvim_win_call(win, vim.cmd.diffthis)
  end
  vim.cmd("silent! normal! gg]c[c")
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = buf,
    callback = function()
      if vim.api.nvim_win_is_valid(left) and vim.api.nvim_win_get_buf(left) == source then
        vim.wo[left][0].winbar = winbar
        vim.api.nvim_win_call(left, vim.cmd.diffoff)
      end
    end,
  })
end

---Makes a buffer a preview of the candidate. It comes after the file type, whose plugin may map the same keys.
---@param buf integer
---@param source integer
---@param preview goal.Preview
local function equip(buf, source, preview)
  local candidate = { run = preview.run, iteration = preview.iteration }
  vim.b[buf].goal_candidate = candidate
  scratch.map(buf, "q", "Close", M.close)
  scratch.map(buf, "a", "Apply", function()
    M.deliver(source, "goal.apply", candidate)
  end)
  scratch.map(buf, "R", "Replace your text", function()
    M.deliver(source, "goal.restore", candidate)
  end)
  scratch.map(buf, "D", "Discard", function()
    M.discard(source, candidate)
  end)
end

---@param preview goal.Preview
---@param count? integer How many files it lists.
---@return string
local function title_of(preview, count)
  local name = preview.iteration == 0 and ("Before run %d"):format(preview.run)
    or ("Run %d, attempt %d"):format(preview.run, preview.iteration)
  local several = count and count > 1
  return table.concat({
    "%#GoalTitle# " .. name .. (count and ": " .. message.count(count, "file") or ""),
    preview.conflict and "  %#GoalUnmet#conflicts %#GoalDim# R replace" or "  %#GoalDim#a apply",
    several and " all" or "",
    preview.iteration > 0 and "  D discard" or "",
    several and "  <Tab> next" or "",
    "  q close%<",
  })
end

---@param source integer
---@param preview goal.Preview
local function show(source, preview)
  local files = preview.files or {}
  local own = vim.api.nvim_buf_get_name(source)
  if #files > 1 or files[1] and (vim.uri_to_fname(files[1].uri) ~= own or files[1].change == "deleted") then
    return require("goal.diffs").open(source, files, title_of(preview, #files), function(buf)
      equip(buf, source, preview)
    end)
  end
  local buf = scratch.create("preview", source)
  scratch.write(buf, vim.split(preview.text:gsub("\n$", ""), "\n"))
  vim.bo[buf].filetype = vim.bo[source].filetype
  equip(buf, source, preview)
  compare(scratch.window_on(source), buf, title_of(preview))
end

---@param source integer
---@param candidate? { run: integer?, iteration: integer? } Defaults to the offer.
function M.open(source, candidate)
  requests = requests + 1
  local own = requests
  server.execute(source, "goal.preview", candidate, function(preview)
    M.close()
    -- By then the windows of an earlier preview have gone.
    vim.schedule(function()
      if own == requests and vim.api.nvim_buf_is_loaded(source) then
        show(source, preview)
      end
    end)
  end)
end

return M
