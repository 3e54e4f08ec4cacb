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

---Makes a handler for a notification about a whole project.
---@param event string A User event that passes the notification on.
---@param react fun(params: table, client: integer)
---@return lsp.Handler
local function about_project(event, react)
  return function(_, params, context)
    react(params, context.client_id)
    vim.api.nvim_exec_autocmds("User", { pattern = event, modeline = false, data = params })
  end
end

---A run's stage for the statusline, where the whole of an agent's activity would leave no room for the rest.
---@param params { message: string, progress: { activity: string? } }
---@return string
local function short_stage(params)
  local activity = params.progress.activity
  return activity and params.message:gsub(vim.pesc(activity), { [activity] = message.fit(activity, 30) }, 1)
    or params.message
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
    widen = "Goal widen",
    set_up_model = "Goal model",
  }
  return vim
    .iter(finished.next)
    :map(function(step)
      return commands[step]
    end)
    :totable()
end

---Says what an edit left to be saved and what it deleted, unless it changed only the file that it was for.
---@param delivered goal.Delivered|goal.Finished
---@return string?
local function aftermath(delivered)
  local files, unsaved, deleted = delivered.files or {}, {}, {}
  if #files == 0 or #files == 1 and files[1].uri == delivered.uri then
    return nil
  end
  for _, file in ipairs(files) do
    if file.change == "deleted" then
      table.insert(deleted, file.file)
    elseif vim.bo[vim.uri_to_bufnr(file.uri)].modified then
      table.insert(unsaved, file.file)
    end
  end
  local function sentence(label, names)
    return names[1] and (" %s: %s."):format(label, table.concat(names, ", ")) or ""
  end
  return sentence("Unsaved", unsaved) .. sentence("Deleted", deleted)
end

---@param finished goal.Finished
---@param buf? integer
local function conclude(finished, buf)
  local outcome = finished.report.outcome
  local level = (outcome == "met" or outcome == "cancelled") and vim.log.levels.INFO or vim.log.levels.WARN
  local text, commands = finished.message, next_commands(finished)
  local left = aftermath(finished)
  if left then
    text = text .. left
    table.insert(commands, 1, "wall")
  end
  local steps = commands[1] and ":" .. table.concat(commands, " or :")
  local current, file = require("goal.scratch").source(), vim.uri_to_fname(finished.uri)
  local renamed = not buf and vim.api.nvim_buf_is_valid(current) and vim.b[current].goal_renamed_from == file
  if buf ~= current and not renamed then
    -- :Goal acts on the current file, so the way back to this one comes first.
    local back = vim.uv.fs_stat(file) and ":e " .. vim.fn.fnameescape(vim.fn.fnamemodify(file, ":~:.")) or "Open it"
    text, steps = vim.fn.fnamemodify(file, ":~:.") .. ": " .. text, steps and back .. ", then " .. steps
  end
  message.say(text, level, steps)
end

---The server has just shown any warning, such as that the text is no longer met. A plain "Applied." would hide it.
---@param delivered goal.Delivered
local function confirm_delivery(delivered)
  local warning = delivered.message ~= "applied" and delivered.message or nil
  local left = aftermath(delivered)
  if left then
    local next_step = left:find("^ Unsaved") and ":wall" or nil
    message.say((warning or "Applied.") .. left, warning and vim.log.levels.WARN or nil, next_step)
  elseif not warning then
    message.say("Applied. One undo takes it back.")
  end
end

---Whether the user has typed since the text that the edit was made for. Neovim checks only an edit's first change,
---makes the others even if it drops that one, and answers "applied". It also empties a file that it is told to create.
---@param change table
---@return boolean
local function is_stale(change)
  if change.kind == "create" then
    return vim.uv.fs_stat(vim.uri_to_fname(change.uri)) ~= nil
  end
  local document = change.textDocument or {}
  return type(document.version) == "number"
    and vim.lsp.util.buf_versions[vim.uri_to_bufnr(document.uri)] > document.version
end

---Keeps the edit an undo step of its own. In Insert mode it would join what is being typed.
---@type lsp.Handler
local function apply_edit(err, params, context)
  if vim.iter(params.edit.documentChanges or {}):any(is_stale) then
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
  ["window/showMessageRequest"] = function(err, params, context)
    params.message = params.message:gsub("%.$", "") -- Neovim adds a colon.
    return vim.lsp.handlers["window/showMessageRequest"](err, params, context)
  end,
  ["$/progress"] = function(err, params, context)
    progress.update(context.client_id, params.token, params.value)
    -- People put vim.lsp.status() in their statuslines.
    params.value.message = params.value.message and message.without_percent(params.value.message)
    vim.lsp.handlers["$/progress"](err, params, context)
  end,
  ["goal/changed"] = about_file(nil, function(_, client, buf)
    if buf then
      standing.refresh(client, buf)
    end
  end),
  ["goal/progress"] = about_file("GoalProgress", function(params, client, buf)
    standing.set_stage(client.id, params.uri, buf, short_stage(params))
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
  ["goal/workspaceChecked"] = about_project("GoalProjectChecked", require("goal.project").checked),
  ["goal/workspaceProgress"] = about_project("GoalProjectProgress", function(params, client)
    standing.set_stage(client, params.root, nil, params.message)
  end),
  ["goal/workspaceFixed"] = about_project("GoalProjectFixed", function(params, client)
    standing.set_stage(client, params.root, nil, nil)
    require("goal.project").fixed(params)
  end),
  ["goal/workspaceDelivered"] = about_project("GoalProjectDelivered", require("goal.batch").delivered),
  ["goal/evaluated"] = about_file("GoalEvaluated"),
  ["goal/delivered"] = about_file("GoalDelivered", confirm_delivery),
}

---@param client integer
function M.exited(client)
  progress.forget(client)
  standing.forget(client)
end

return M
