-- Starts the server and attaches it to buffers.
local config = require("goal.config")
local message = require("goal.message")

local M = {}

-- The server refuses larger files, so there is no point in sending them.
local largest_file = 1024 * 1024

---Why the server cannot start. Opening a file does not try again; a command does.
---@type string?
M.failure = nil

---What to do once a starting client is up, by its id.
---@type table<integer, fun(client: vim.lsp.Client)[]>
local waiting = {}

---@param buf integer
---@return string? reason Why the buffer can have no objective.
local function unfit(buf)
  local name = vim.api.nvim_buf_is_loaded(buf) and vim.api.nvim_buf_get_name(buf) or ""
  if name == "" or vim.bo[buf].buftype ~= "" or name:match("^%a[%w+.-]*://") or vim.fn.isdirectory(name) == 1 then
    return "this buffer is not a file: open one, or save this one first"
  elseif vim.api.nvim_buf_get_offset(buf, vim.api.nvim_buf_line_count(buf)) > largest_file then
    return "this file is over the limit of 1 MiB"
  end
  return nil
end

---The git work tree, else the working folder. Checks run in a mirror of the root, so it is never home or above.
---@param buf integer
---@return string?
local function root_of(buf)
  local cwd = vim.fn.getcwd()
  local is_project = vim.fs.relpath(cwd, vim.api.nvim_buf_get_name(buf)) and not vim.fs.relpath(cwd, "~")
  return vim.fs.root(buf, ".git") or is_project and cwd or nil
end

---Holds back a close until Neovim is idle or has more to send. :edit closes the file and opens it again, and slow
---autocommands in between would make the server take that for a real close.
---@param rpc vim.lsp.rpc.PublicClient
local function delay_closes(rpc)
  local notify, request, held = rpc.notify, rpc.request, nil
  local function release()
    local params = held
    held = nil
    return params and notify("textDocument/didClose", params)
  end
  rpc.request = function(...)
    release()
    return request(...)
  end
  rpc.notify = function(method, params)
    release()
    if method ~= "textDocument/didClose" then
      return notify(method, params)
    end
    held = params
    vim.schedule(release)
    return true
  end
end

---Starts the process. Neovim would show a refusal to initialize, such as for a bad setting, as a stack trace.
---@param binary string
---@return fun(dispatchers: vim.lsp.rpc.Dispatchers): vim.lsp.rpc.PublicClient
local function launcher(binary)
  return function(dispatchers)
    local rpc = vim.lsp.rpc.start({ binary, "serve" }, dispatchers)
    delay_closes(rpc)
    local request = rpc.request
    rpc.request = function(method, params, callback, ...)
      return request(method, params, function(err, ...)
        if err and method == "initialize" then
          M.failure = err.message
          message.refuse(err.message)
          rpc.terminate()
        else
          callback(err, ...)
        end
      end, ...)
    end
    return rpc
  end
end

---@param client vim.lsp.Client
local function on_init(client)
  local shown = vim.diagnostic.config() or {}
  if config.get().virtual_text and not shown.virtual_text and not shown.virtual_lines then
    vim.diagnostic.config({ virtual_text = true }, vim.lsp.diagnostic.get_namespace(client.id))
  end
  for _, proceed in ipairs(waiting[client.id] or {}) do
    vim.schedule_wrap(proceed)(client) -- By then the buffers are open in the server.
  end
  waiting[client.id] = nil
end

---Neovim maps K for any server that can hover. This one is in every file, where K would stop opening the manual.
---@param buf integer
local function give_back_k(_, buf)
  local alone = #vim.lsp.get_clients({ bufnr = buf, method = "textDocument/hover" }) <= 1
  for _, map in ipairs(vim.api.nvim_buf_get_keymap(buf, "n")) do
    if alone and map.lhs == "K" and map.desc == "vim.lsp.buf.hover()" then
      vim.api.nvim_buf_del_keymap(buf, "n", "K")
    end
  end
end

---@param buf? integer Without one, the client is attached to nothing.
---@param root? string The root of a client with no buffer.
---@return vim.lsp.Client?
local function start(buf, root)
  local binary
  M.failure = config.mistake()
  if not M.failure then
    binary, M.failure = config.binary()
  end
  if not binary then
    return message.refuse(M.failure --[[@as string]])
  end
  local events = require("goal.events")
  local id = vim.lsp.start({
    name = "goal",
    cmd = launcher(binary),
    root_dir = buf and root_of(buf) or root,
    init_options = config.settings(),
    capabilities = { experimental = { goal = { plugin = true } } },
    handlers = events.handlers,
    commands = require("goal.actions").commands,
    on_init = on_init,
    on_attach = give_back_k,
    on_exit = vim.schedule_wrap(function(_, _, client_id)
      waiting[client_id] = nil
      events.exited(client_id)
    end),
  }, { bufnr = buf, attach = buf ~= nil })
  return id and vim.lsp.get_client_by_id(id)
end

---@param buf? integer Without one, any client will do.
---@return vim.lsp.Client?
local function attached(buf)
  return vim.iter(vim.lsp.get_clients({ name = "goal", bufnr = buf, _uninitialized = true })):find(function(client)
    return not client:is_stopped()
  end)
end

---Attaches once the buffer has its final name, type and file type.
---@param buf integer
function M.attach_soon(buf)
  vim.schedule(function()
    if not M.failure and not unfit(buf) and not attached(buf) then
      start(buf)
    end
  end)
end

---Closes the file under its old name, before :file or :saveas changes it. Neovim would wait for the next save, and a
---run's result would land in another buffer. If the old file is then gone, its objective and runs follow the new name.
---@param buf integer
function M.follow_rename(buf)
  local client, old = attached(buf), vim.api.nvim_buf_get_name(buf)
  if not client then
    return
  end
  vim.lsp.buf_detach_client(buf, client.id)
  vim.schedule(function()
    if not unfit(buf) and vim.api.nvim_buf_get_name(buf) ~= old and not vim.uv.fs_stat(old) then
      local rename = { oldUri = vim.uri_from_fname(old), newUri = vim.uri_from_bufnr(buf) }
      vim.b[buf].goal_renamed_from = old
      client:notify("workspace/didRenameFiles", { files = { rename } })
    end
  end)
  M.attach_soon(buf)
end

---@param client? vim.lsp.Client
---@param proceed fun(client: vim.lsp.Client)
local function once_up(client, proceed)
  if client and client.initialized then
    proceed(client)
  elseif client then
    waiting[client.id] = vim.list_extend(waiting[client.id] or {}, { proceed })
  end
end

---Calls back with the buffer's client once it is up, starting it if need be. Otherwise it says why not.
---@param buf integer
---@param proceed fun(client: vim.lsp.Client)
function M.with(buf, proceed)
  local reason = unfit(buf)
  if reason then
    return message.refuse(reason)
  end
  once_up(attached(buf) or start(buf), proceed)
end

---The same for a question that concerns no file, which any client can answer.
---@param proceed fun(client: vim.lsp.Client)
function M.with_any(proceed)
  once_up(attached() or start(), proceed)
end

---The same for a question on the project, with a URI in it. A buffer that is no file, such as the quickfix list,
---stands for the window before it, or else for the working folder.
---@param buf integer
---@param proceed fun(client: vim.lsp.Client, uri: string)
function M.with_project(buf, proceed)
  local file = vim.iter({ buf, vim.fn.winbufnr(vim.fn.winnr("#")) }):find(function(candidate)
    return not unfit(candidate)
  end)
  local cwd = vim.fn.getcwd()
  local root = vim.fs.root(cwd, ".git") or not vim.fs.relpath(cwd, "~") and cwd or nil
  if not file and not root then
    return message.refuse("the working folder is not a project: open one of its files")
  end
  once_up(file and attached(file) or start(file, not file and root or nil), function(client)
    proceed(client, file and vim.uri_from_bufnr(file) or vim.uri_from_fname(cwd))
  end)
end

---Starts afresh with the present options. Live runs are stopped, and their best stays ready to review.
function M.restart()
  for _, client in ipairs(vim.lsp.get_clients({ name = "goal", _uninitialized = true })) do
    client:stop(not client.initialized)
  end
  M.failure = nil
  vim.tbl_map(M.attach_soon, vim.api.nvim_list_bufs())
end

return M
