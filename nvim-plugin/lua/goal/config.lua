---@class goal.Options
---@field binary? string The server's path or name.
---@field settings? table<string, any> The keys of the server's config file.
---@field progress? boolean Show live work in a corner of the screen.
---@field virtual_text? boolean Show the text of unmet criteria at the end of their lines.

local M = {}

local types = { binary = "string", settings = "table", progress = "boolean", virtual_text = "boolean" }

local clone = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h:h")

---@return goal.Options
function M.get()
  return vim.tbl_extend("keep", type(vim.g.goal) == "table" and vim.g.goal or {}, {
    progress = true,
    virtual_text = true,
  })
end

---What is wrong with the options. The server checks the keys under `settings`.
---@return string?
function M.mistake()
  if vim.g.goal ~= nil and type(vim.g.goal) ~= "table" then
    return "vim.g.goal must be a table: see :help goal-options"
  end
  for key, value in vim.spairs(M.get()) do
    if not types[key] then
      return ("vim.g.goal.%s is not an option: the server's keys go under `settings` (:help goal-options)"):format(key)
    elseif type(value) ~= types[key] then
      return ("vim.g.goal.%s must be a %s"):format(key, types[key])
    end
  end
  return nil
end

---The configured server, else the one built in this clone, else the one on PATH.
---@return string? path
---@return string? problem
function M.binary()
  local chosen = M.get().binary
  for _, name in ipairs(chosen and { vim.fs.normalize(chosen) } or { clone .. "/bin/goal-lsp", "goal-lsp" }) do
    if vim.fn.executable(name) == 1 then
      return vim.fn.exepath(name)
    end
  end
  if chosen then
    return nil, ("vim.g.goal.binary is %s, which is not a program"):format(chosen)
  end
  return nil, ("goal-lsp is not on PATH: run `make build` in %s"):format(clone)
end

return M
