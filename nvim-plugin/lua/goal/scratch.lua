-- Read-only buffers that show something about a file.
local message = require("goal.message")

local M = {}

local namespace = vim.api.nvim_create_namespace("goal")

---The file that a buffer is about, so that :Goal also works from the plugin's own windows.
---@param buf? integer
---@return integer
function M.source(buf)
  buf = (buf == nil or buf == 0) and vim.api.nvim_get_current_buf() or buf
  return vim.b[buf].goal_source or buf
end

---@param buf integer
function M.close(buf)
  if vim.api.nvim_buf_is_valid(buf) then
    vim.api.nvim_buf_delete(buf, { force = true })
  end
end

---@param name string
---@return integer?
function M.named(name)
  return vim.iter(vim.api.nvim_list_bufs()):find(function(buf)
    return vim.api.nvim_buf_get_name(buf) == "goal://" .. name
  end)
end

---@param name string
function M.close_named(name)
  local buf = M.named(name)
  if buf then
    M.close(buf)
  end
end

---A window that shows the file, which is opened if there is none.
---@param source integer
---@return integer win
function M.window_on(source)
  local win = vim.fn.bufwinid(source)
  return win ~= -1 and win or vim.api.nvim_open_win(source, false, { split = "above", win = -1 })
end

---@param buf integer
---@param key string
---@param description string
---@param action fun()
function M.map(buf, key, description, action)
  vim.keymap.set("n", key, action, { buffer = buf, nowait = true, desc = description })
end

---@param buf integer
---@param lines string[]
function M.write(buf, lines)
  vim.bo[buf].modifiable = true
  vim.api.nvim_buf_set_lines(buf, 0, -1, false, lines)
  vim.bo[buf].modifiable = false
end

---@param buf integer
---@param rows goal.Row[]
function M.paint(buf, rows)
  local lines, marks = {}, {}
  for n, row in ipairs(rows) do
    lines[n] = ""
    for _, chunk in ipairs(row) do
      local from = #lines[n]
      lines[n] = lines[n] .. message.one_line(chunk[1])
      marks[#marks + 1] = { n - 1, from, { end_col = #lines[n], hl_group = chunk[2] } }
    end
  end
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  M.write(buf, lines)
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(buf, namespace, unpack(mark))
  end
end

---Makes the buffer goal://NAME, in place of any earlier one. It goes when its window does, and q closes it.
---@param name string
---@param source integer
---@return integer
function M.create(name, source)
  M.close_named(name)
  local buf = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buf, "goal://" .. name)
  vim.bo[buf].bufhidden = "wipe"
  vim.b[buf].goal_source = source
  M.map(buf, "q", "Close", function()
    M.close(buf)
  end)
  return buf
end

---Makes a panel as tall as its text, up to a share of the screen.
---@param win integer
---@param share number
function M.fit(win, share)
  local needed = vim.api.nvim_win_text_height(win, {}).all
  vim.api.nvim_win_set_height(win, math.max(1, math.min(needed, math.floor(vim.o.lines * share))))
end

---Wraps a new window's lines, and drops what it inherited from a diff.
---@param win integer
function M.plain(win)
  local options = vim.wo[win][0]
  options.diff, options.scrollbind, options.cursorbind, options.foldenable = false, false, false, false
  options.wrap, options.linebreak, options.breakindent, options.breakindentopt = true, true, true, "shift:2"
  options.winbar, options.winfixheight = "", true
end

---Shows a buffer across the whole screen.
---@param buf integer
---@param side "above"|"below"
---@return integer win
function M.panel(buf, side)
  local win = vim.api.nvim_open_win(buf, true, { split = side, win = -1, style = "minimal" })
  M.plain(win)
  vim.bo[buf].filetype = "goal"
  return win
end

return M
