-- What the server tells the editor.
local message = require("goal.message")
local progress = require("goal.progress")
local standing = require("goal.standing")

local M = {}

local levels = { vim.log.levels.ERROR, vim.log.levels.WARN, vim.log.levels.INFO, vim.log.levels.DEBUG }

---@param client vim.lsp.Client
---@param uri string
---@return integer?
local function buffer_of(client, uri)
  local name = vim.uri_to_fname(uri)
  return vim.iter(vim.tbl_keys(client.attached_buffers)):find(function(buf)
    return vim.api.nvim_buf_is_loaded(buf) and vim.uri_to_fname(vim.uri_from_bufnr(buf)) == name
  end)
end

---Makes a handler for a notification about a file, which need not be open any more.
---@param event? string A User event that passes the notification on.
---@param react? fun(params: table, client: vim.lsp.Client, buf: integer?)
---@return lsp.Handler
local function about_file(event, react)
  return function(_, params, context)
    local client = vim.lsp.get_client_by_id(context.client_id)
    if not client then
      return
    end
    local buf = buffer_of(client, params.uri)
    if react then
      react(params, client, buf)
    end
    if event then
      local data = vim.tbl_extend("force", params, { buf = buf })
      vim.api.nvim_exec_autocmds("User", { pattern = event, modeline = false, data = data })
    end
  end
end

---The commands for the server's next steps. The preview has a key for `apply`, and the status one for `report`.
---@param finished goal.Finished
---@return string[]
local function next_commands(finished)
  local commands = {
    preview = "Goal preview",
    show_change = ("Goal preview %d 0"):format(finished.report.run),
    resume = "Goal resume",
    retry = "Goal resume",
    set_up_model = "help goal-model",
  }
  return vim
    .iter(finished.next)
    :map(function(step)
      return commands[step]
    end)
    :totable()
end

---@param finished goal.Finished
---@param buf? integer
local function conclude(finished, buf)
  local outcome = finished.report.outcome
  local level = (outcome == "met" or outcome == "cancelled") and vim.log.levels.INFO or vim.log.levels.WARN
  local text, commands = finished.message, next_commands(finished)
  local steps = commands[1] and ":" .. table.concat(commands, " or :")
  local current, file = require("goal.scratch").source(), vim.uri_to_fname(finished.uri)
  local renamed = not buf and vim.api.nvim_buf_is_valid(current) and vim.b[current].goal_renamed_from == file
  if buf ~= current and not renamed then
    -- :Goal acts on the current file, so the way back to this one comes first.
    local back = vim.uv.fs_stat(file) and ":e " .. vim.fn.fnameescape(vim.fn.fnamemodify(file, ":~:.")) or "Open it"
    text, steps = finished.report.file .. ": " .. text, steps and back .. ", then " .. steps
  end
  message.say(text, level, steps)
end

---Whether the user has typed since the text that the edit was made for. Neovim would drop it, and answer "applied".
---@param change? lsp.TextDocumentEdit
---@return boolean
local function is_stale(change)
  local document = change and change.textDocument or {}
  return type(document.version) == "number"
    and vim.lsp.util.buf_versions[vim.uri_to_bufnr(document.uri)] > document.version
end

---Keeps the edit an undo step of its own. In Insert mode it would join what is being typed.
---@type lsp.Handler
local function apply_edit(err, params, context)
  if is_stale(vim.tbl_get(params.edit, "documentChanges", 1)) then
    return { applied = false, failureReason = "the buffer has changed" }
  end
  local typing, tick = vim.api.nvim_get_mode().mode:match("^[iR]"), vim.b.changedtick
  if typing then
    vim.cmd("let &g:undolevels = &g:undolevels")
  end
  -- Neovim prints the label, which would stack up with the message that follows.
  local answer = vim.lsp.handlers["workspace/applyEdit"](err, { edit = params.edit }, context)
  if typing and vim.b.changedtick ~= tick then
    vim.api.nvim_feedkeys(vim.keycode("<C-g>u"), "in", false)
  end
  return answer
end

---Neovim prints a diagnostic's code, and a personal criterion's id means nothing to its author. The server still
---gets it back with a request for code actions, from the diagnostic's `user_data`.
---@type lsp.Handler
local function publish_diagnostics(err, params, context)
  vim.lsp.handlers["textDocument/publishDiagnostics"](err, params, context)
  if #params.diagnostics == 0 then
    return
  end
  local buf, namespace = vim.uri_to_bufnr(params.uri), vim.lsp.diagnostic.get_namespace(context.client_id)
  local diagnostics, hidden = vim.diagnostic.get(buf, { namespace = namespace }), false
  for _, diagnostic in ipairs(diagnostics) do
    if vim.startswith(tostring(diagnostic.code), "personal/") then
      diagnostic.code, hidden = nil, true
    end
  end
  if hidden then
    vim.diagnostic.set(namespace, buf, diagnostics)
  end
end

---@type table<string, lsp.Handler>
M.handlers = {
  ["workspace/applyEdit"] = apply_edit,
  ["textDocument/publishDiagnostics"] = publish_diagnostics,
  ["window/showMessage"] = function(_, params)
    message.say((params.message:gsub("^Goal: ", "")), levels[params.type])
  end,
  ["$/progress"] = function(err, params, context)
    progress.update(context.client_id, params.token, params.value)
    vim.lsp.handlers["$/progress"](err, params, context)
  end,
  ["goal/changed"] = about_file(nil, function(_, client, buf)
    if buf then
      standing.refresh(client, buf)
    end
  end),
  ["goal/progress"] = about_file("GoalProgress", function(params, client, buf)
    standing.set_stage(client.id, params.uri, buf, params.message)
  end),
  ["goal/iteration"] = about_file("GoalIteration", function(params)
    progress.set_iteration(params.uri, params.iteration)
  end),
  ["goal/finished"] = about_file("GoalFinished", function(params, client, buf)
    progress.set_iteration(params.uri, nil)
    standing.set_stage(client.id, params.uri, buf, nil)
    if buf then
      require("goal.preview").close_outdated(buf, params)
      standing.refresh(client, buf)
    end
    conclude(params, buf)
  end),
  ["goal/evaluated"] = about_file("GoalEvaluated"),
  ["goal/delivered"] = about_file("GoalDelivered", function(params)
    if params.applied then
      message.say("Applied. One undo takes it back.")
    end
  end),
}

---@param client integer
function M.exited(client)
  progress.forget(client)
  standing.forget(client)
end

return M
