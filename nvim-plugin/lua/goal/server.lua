-- Sends the server's commands.
local message = require("goal.message")

local M = {}

---Neovim 0.12 decodes null as vim.NIL, which is true.
---@param value any
---@return any
local function without_nulls(value)
  if type(value) == "table" then
    return vim.tbl_map(without_nulls, value)
  end
  if value == vim.NIL then
    return nil
  end
  return value
end

---Sends one command, and hands back its answer or its refusal.
---@param client vim.lsp.Client
---@param buf integer
---@param command string
---@param argument? table Its `uri` defaults to the buffer's.
---@param handle fun(err: lsp.ResponseError?, answer: any)
function M.request(client, buf, command, argument, handle)
  argument = argument and argument.uri and argument
    or vim.tbl_extend("keep", argument or {}, { uri = vim.uri_from_bufnr(buf) })
  client:request("workspace/executeCommand", { command = command, arguments = { argument } }, function(err, answer)
    handle(without_nulls(err), without_nulls(answer))
  end, vim.api.nvim_buf_is_valid(buf) and buf or nil)
end

---Whether a command needs no file, but only a project.
---@param command string
---@return boolean
local function takes_project(command)
  return command:lower():find("workspace") ~= nil
    or vim.list_contains({ "goal.approvals", "goal.trust", "goal.report" }, command)
end

---Sends a command for the user. A refusal is shown; one for want of approval asks for it, and then tries again.
---@param buf integer
---@param command string
---@param argument? table
---@param done? fun(answer: any)
function M.execute(buf, command, argument, done)
  require("goal.client")[takes_project(command) and "with_project" or "with"](buf, function(client, uri)
    M.request(client, buf, command, vim.tbl_extend("keep", argument or {}, { uri = uri }), function(err, answer)
      local data = err and type(err.data) == "table" and err.data or {}
      if data.unapproved then
        require("goal.approval").ask(buf, { repository = data.repository, commands = data.unapproved }, function()
          M.execute(buf, command, argument, done)
        end)
      elseif err then
        message.refuse(err.message)
      elseif done then
        done(answer)
      end
    end)
  end)
end

return M
