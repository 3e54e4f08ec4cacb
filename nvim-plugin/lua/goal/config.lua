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

---Where :Goal model keeps its choice. No project can write there.
---@return string
function M.choice_file()
  return vim.fn.stdpath("data") .. "/goal/model.json"
end

---The settings that :Goal model saved, or nil if their file is damaged.
---@return table<string, string>?
function M.choice()
  if not vim.uv.fs_stat(M.choice_file()) then
    return {}
  end
  local readable, saved = pcall(function()
    return vim.json.decode(table.concat(vim.fn.readfile(M.choice_file())))
  end)
  return readable and type(saved) == "table" and saved or nil
end

---@param choice table<string, string> An empty one leaves the choice to the other settings.
function M.save_choice(choice)
  local file = M.choice_file()
  vim.fn.mkdir(vim.fs.dirname(file), "p")
  vim.fn.writefile({ vim.json.encode(choice) }, file .. ".new")
  assert(vim.uv.fs_rename(file .. ".new", file))
end

---The server's settings, or nil if there are none. A choice replaces every key that names a model or an agent.
---@param choice? table<string, string> Defaults to the saved one.
---@return table<string, any>?
function M.settings(choice)
  choice = choice or M.choice() or {}
  local settings = vim.deepcopy(M.get().settings or {})
  for _, key in ipairs(next(choice) and { "agent", "agent_command", "base_url", "api_key_env", "model" } or {}) do
    settings[key], settings["generator." .. key] = choice[key], nil
    if type(settings.generator) == "table" then
      settings.generator[key] = nil
    end
  end
  return next(settings) and settings or nil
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
  if not M.choice() then
    return ("%s is damaged: delete it, and use :Goal model"):format(M.choice_file())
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
