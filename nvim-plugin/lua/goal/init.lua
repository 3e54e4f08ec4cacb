local M = {}

---Optional: the same as setting `vim.g.goal`. The server is restarted with the options.
---@param options? goal.Options
function M.setup(options)
  vim.g.goal = options or {}
  require("goal.client").restart()
end

---Where a file stands, in a few words, or "" when it has no objective. It never waits for the server.
---@param buf? integer Defaults to the current buffer.
---@return string
function M.statusline(buf)
  return require("goal.message").without_percent(require("goal.standing").brief(require("goal.scratch").source(buf)))
end

return M
