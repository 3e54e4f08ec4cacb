-- Messages that never stop the typing: one that overflowed its line would raise the hit-enter prompt.
local M = {}

---The whole of the latest message, if it had to be cut. The status shows it.
---@type string?
M.overflow = nil

---@param text string
---@return string
function M.one_line(text)
  return (text:gsub("%c+", " "))
end

---A statusline may take "%" for the start of an item, even of one that runs code. Doubling it would show in those
---that do not, so it becomes a look-alike.
---@param text string
---@return string
function M.without_percent(text)
  return (text:gsub("%%", "٪"))
end

---@param n integer
---@param noun string
---@return string
function M.count(n, noun)
  return ("%d %s%s"):format(n, noun, n == 1 and "" or "s")
end

---Gives "12s" and "20 min 5s".
---@param ms number
---@return string
function M.duration(ms)
  local seconds = math.floor(ms / 1000)
  return (seconds >= 60 and ("%d min "):format(seconds / 60) or "") .. ("%ds"):format(seconds % 60)
end

---Cuts text to a number of screen cells.
---@param text string
---@param width integer
---@return string
function M.fit(text, width)
  if vim.api.nvim_strwidth(text) <= width then
    return text
  end
  repeat
    text = vim.fn.strcharpart(text, 0, math.min(vim.fn.strchars(text), width) - 1)
  until text == "" or vim.api.nvim_strwidth(text) < width
  return text .. "…"
end

---Tells of something that happened in the background.
---@param text string
---@param level? integer
---@param next_step? string A command to suggest, which survives the cut.
function M.say(text, level, next_step)
  text = "Goal: " .. M.one_line(text)
  local tail = next_step and "  " .. next_step or ""
  local fits = vim.api.nvim_strwidth(text .. tail) <= vim.v.echospace
  M.overflow = not fits and text .. tail or nil
  if not fits or vim.api.nvim_get_mode().mode ~= "n" then
    require("goal.progress").linger(text, next_step, level) -- The mode's name writes over the message line.
  end
  local line = M.fit(text, math.max(1, vim.v.echospace - vim.api.nvim_strwidth(tail))) .. tail
  vim.notify(M.fit(line, vim.v.echospace), level or vim.log.levels.INFO)
end

---Turns down what the user has just asked for, in full.
---@param text string
function M.refuse(text)
  vim.notify("Goal: " .. M.one_line(text), vim.log.levels.WARN)
end

return M
