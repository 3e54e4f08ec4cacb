-- A change to several files, in a tab page: their list, over the diff of the one at the cursor.
local message = require("goal.message")
local scratch = require("goal.scratch")

local M = {}

local groups = { added = "GoalMet", modified = "GoalActive", deleted = "GoalUnmet" }

---@param text string
---@return string[]
local function lines_of(text)
  return vim.split(text:gsub("\n$", ""), "\n")
end

---@param file goal.FileDiff
---@param is_left_out? boolean
---@return goal.Row
local function file_row(file, is_left_out)
  if is_left_out then
    return { { " left out " .. file.file, "GoalDim" } }
  end
  local added, removed = 0, 0
  -- Neovim 0.11 has only the older name.
  local diff = vim.text.diff or vim.diff ---@diagnostic disable-line: deprecated
  local hunks = diff(file.before, file.after, { result_type = "indices" }) --[[@as integer[][] ]]
  for _, hunk in ipairs(hunks) do
    removed, added = removed + hunk[2], added + hunk[4]
  end
  return {
    { (" %-9s"):format(file.change), groups[file.change] },
    { file.file },
    { ("  +%d -%d"):format(added, removed), "GoalDim" },
    { file.conflict and "  conflicts with your changes" or "", "GoalUnmet" },
  }
end

---Puts one side of a file's diff in its window.
---@param win integer
---@param file goal.FileDiff
---@param text string
---@param title string
local function show_side(win, file, text, title)
  local buf = vim.api.nvim_win_get_buf(win)
  scratch.write(buf, lines_of(text))
  vim.bo[buf].filetype = vim.filetype.match({ filename = file.file, buf = buf }) or ""
  local name = message.one_line(file.file):gsub("%%", "%%%%")
  vim.wo[win][0].winbar = ("%%#GoalTitle# %s %%#GoalDim#%%<%s"):format(title, name)
end

---Closes the whole tab page once any of its buffers goes, and returns to the window that it was opened from.
---@param buffers integer[]
---@param origin integer
local function close_together(buffers, origin)
  local tab, closing = vim.api.nvim_get_current_tabpage(), false
  for _, buf in ipairs(buffers) do
    vim.api.nvim_create_autocmd("BufWipeout", {
      buffer = buf,
      callback = function()
        if closing then
          return
        end
        closing = true
        vim.schedule(function()
          local was_here = vim.api.nvim_get_current_tabpage() == tab
          vim.tbl_map(scratch.close, buffers)
          if was_here and vim.api.nvim_win_is_valid(origin) then
            vim.api.nvim_set_current_win(origin)
          end
        end)
      end,
    })
  end
end

---Returns a function that leaves a file out, or takes it in again.
---@param list integer
---@param files goal.FileDiff[]
---@param choose fun(kept: string[])
---@return fun(n: integer)
local function toggler(list, files, choose)
  local left_out = {}
  return function(toggled)
    left_out[toggled] = not left_out[toggled]
    local rows, kept = {}, {}
    for n, file in ipairs(files) do
      rows[n], kept[#kept + 1] = file_row(file, left_out[n]), not left_out[n] and file.file or nil
    end
    scratch.paint(list, rows)
    choose(kept)
  end
end

---@param source integer
---@param files goal.FileDiff[]
---@param title string The list's bar.
---@param equip fun(buf: integer) Gives a buffer the keys of a preview.
---@param choose? fun(kept: string[]) With it, files can be left out, and it hears of the rest.
function M.open(source, files, title, equip, choose)
  local list, before, after =
    scratch.create("preview", source), scratch.create("before", source), scratch.create("after", source)
  local origin = vim.api.nvim_get_current_win()
  vim.cmd("tab sbuffer " .. before)
  local left = vim.api.nvim_get_current_win()
  local right = vim.api.nvim_open_win(after, false, { split = "right", win = left })
  local top = scratch.panel(list, "above")
  scratch.paint(list, vim.tbl_map(file_row, files))
  vim.wo[top][0].winbar, vim.wo[top][0].cursorline, vim.wo[top][0].wrap = title, true, false
  vim.api.nvim_win_set_height(top, math.min(#files + 1, math.floor(vim.o.lines * 0.3)))
  close_together({ list, before, after }, origin)

  local shown, toggle = 0, choose and toggler(list, files, choose)
  local function show(n)
    if n == shown or not vim.iter({ top, left, right }):all(vim.api.nvim_win_is_valid) then
      return
    end
    shown = n
    local file = files[n]
    vim.api.nvim_win_set_cursor(top, { n, 0 })
    show_side(left, file, file.before, file.change == "added" and "No file yet" or "Now")
    show_side(right, file, file.after, file.change == "deleted" and "Deleted" or "After")
    for _, win in ipairs({ left, right }) do
      vim.api.nvim_win_call(win, vim.cmd.diffthis)
    end
    vim.api.nvim_win_call(right, function()
      vim.cmd("diffupdate | silent! normal! gg]c[c")
    end)
    -- After the file type, whose plugin may map the same keys.
    for _, buf in ipairs({ list, before, after }) do
      equip(buf)
      scratch.map(buf, "<Tab>", "Next file", function()
        show(n % #files + 1)
      end)
      scratch.map(buf, "<S-Tab>", "Previous file", function()
        show((n - 2) % #files + 1)
      end)
      if toggle then
        scratch.map(buf, "x", "Leave this file out, or take it in again", function()
          toggle(buf == list and vim.fn.line(".") or n)
        end)
      end
    end
  end
  show(1)

  scratch.map(list, "<CR>", "Go into this file's diff", function()
    show(vim.fn.line("."))
    vim.api.nvim_set_current_win(right)
  end)
  vim.api.nvim_create_autocmd("CursorMoved", {
    buffer = list,
    nested = true,
    callback = function()
      show(vim.fn.line("."))
    end,
  })
end

return M
