if vim.g.loaded_goal then
  return
end
vim.g.loaded_goal = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("Goal: the plugin needs Neovim 0.11 or later", vim.log.levels.WARN)
  return
end

for highlight, link in pairs({
  GoalMet = "DiagnosticOk",
  GoalUnmet = "DiagnosticWarn",
  GoalActive = "DiagnosticInfo",
  GoalTitle = "Title",
  GoalDim = "Comment",
}) do
  vim.api.nvim_set_hl(0, highlight, { link = link, default = true })
end

vim.api.nvim_create_user_command("Goal", function(invocation)
  require("goal.commands").invoke(invocation)
end, {
  desc = "Set, check and run this file's objectives",
  nargs = "*",
  range = true,
  bang = true,
  complete = function(lead, line, cursor)
    return require("goal.commands").complete(lead, line:sub(1, cursor))
  end,
})

local group = vim.api.nvim_create_augroup("goal", {})

-- vim.lsp.enable() goes by file type, and so would miss the files that have none.
vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile", "BufWritePost" }, {
  group = group,
  desc = "Attach goal-lsp",
  callback = function(event)
    require("goal.client").attach_soon(event.buf)
  end,
})

vim.api.nvim_create_autocmd("BufFilePre", {
  group = group,
  desc = "Tell goal-lsp of the new name",
  callback = function(event)
    require("goal.client").follow_rename(event.buf)
  end,
})

-- A plugin manager may load the plugin after the first files.
for _, buf in ipairs(vim.api.nvim_list_bufs()) do
  if vim.api.nvim_buf_is_loaded(buf) and vim.api.nvim_buf_get_name(buf) ~= "" then
    require("goal.client").attach_soon(buf)
  end
end
